// Package decode fills a policy from evaluated CUE, and checks its shape. Ordinary
// keys go by the policy's struct tags; the rest are read by hand.
//
// Where the spec is wrong, the decoder reports that and leaves a zero value or
// [spec.Unreadable], which the rules pass over.
package decode

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
	"time"

	"disclosegen/guard/policy"
	"disclosegen/spec"
	"disclosegen/spec/internal/cueload"
	"disclosegen/spec/words"
)

// value is evaluated CUE as plain data. A nil *value is a key that was left out.
type value = cueload.Value

// Reserved names.
const (
	always    = "always"
	never     = "never"
	onFile    = "on_file"
	service   = "service"
	reference = "reference"
)

// decoder looks names up in its own tables, since a Policy must not change after
// its first lookup.
type decoder struct {
	reader
	*policy.Policy
	root                                  block
	tiers, stages, roles, fields, records table
	exits                                 table
	reachUnread, listUnread               bool // see spec.Unread
	currencySettled                       bool // it has been read, or its lack has been reported

	keys        map[reflect.Type][]string
	suggestions int
	ambiguous   map[any]bool // the declarations already reported as sharing a placeholder
}

// Spec decodes as much as it can. The result is nil only if a limit cut the spec short.
func Spec(root *value) (*spec.Spec, spec.Findings) {
	p := &policy.Policy{Idle: 30 * time.Minute, Lockout: policy.Lockout{Attempts: 3, Sends: 3, Lasts: 30 * time.Minute}}
	d := &decoder{Policy: p, keys: map[reflect.Type][]string{}, ambiguous: map[any]bool{}}
	b := d.block(root, Keys(p))
	d.root = b

	p.Name = d.name(b.need("name", `the name of the Go package, such as name: "bank"`))
	p.Service = d.service(b.need("service", `the name that callers hear, such as service: "Northgate Bank"`))
	p.Language = d.language(b.Member("language"))
	p.Words, _ = words.For(p.Language)
	p.TimeZone = d.timeZone(b.Member("time_zone"))
	d.readCurrency(b.Member("currency"))
	d.readTiers(b.need("tiers", `the levels of assurance, weakest first, such as tiers: ["none", "verified"]`))
	stages := d.readStages(b.need("stages", `the points of a call, such as stages: [{name: "verified", on: "verification", tier: "verified"}]`))
	if b.has("service_from") {
		d.set(&p.ServiceFrom, b.Member("service_from"), "")
	}
	d.readRoles(b.Member("roles"))
	fields := d.readFields(b.Member("fields"))
	builtIn := &policy.Policy{Words: p.Words, Script: d.defaultScript()}
	d.readWords(b.Member("words"))
	d.readScript(b.Member("script"), builtIn.Script)
	d.readRecords(b.Member("records"))
	for i, field := range fields {
		p.Fields[i].Unless = d.unless(field.Member("unless"))
		p.Fields[i].Say = d.text(field.Member("say"), scope{})
	}
	for i, stage := range stages {
		d.finishStage(p.Stages[i+1], stage)
	}
	d.readIdentifier(b.Member("identifier"))
	d.readHandoff(b.Member("handoff"))
	d.readExits(b.Member("exits"))
	builtIn.Exits = d.defaultExits()
	d.readFactors(b.Member("factors"))
	d.readResponses(b.Member("responses"))
	for _, v := range d.entries(b.Member("actions"), maxActions) {
		p.Actions = append(p.Actions, d.action(v))
	}
	d.fill(b, reflect.ValueOf(p).Elem(),
		"name", "service", "language", "currency", "time_zone", "tiers", "stages", "fields", "words", "script", "records", "factors", "responses", "actions",
		"service_from", "roles", "identifier", "handoff", "exits")

	if p.Currency != "" && p.Words.Money == (policy.MoneyWords{}) {
		p.Words.Money = words.Money(p.Language, p.Currency)
	}

	if d.overrun != nil {
		return nil, spec.Findings{*d.overrun}
	}
	p.Fingerprint = fingerprint(p, builtIn)
	s := spec.New(p, sourceOf(root))
	s.Unread = spec.Unread{
		Stages: d.stages.partial, Fields: d.fields.partial, Reach: d.reachUnread,
		Lists: d.listUnread || d.tiers.partial || d.stages.partial,
	}
	return s, d.findings
}

// sourceOf returns the positions in v. The items of a list go by name.
func sourceOf(v *value) *spec.Source {
	source := &spec.Source{Pos: v.Pos}
	if len(v.Items) > 0 {
		source.Keys = make(map[string]*spec.Source, len(v.Items))
	}
	for _, item := range slices.Backward(v.Items) { // so that the first of a name wins
		key := item.Key
		if v.Kind == cueload.List {
			key = cmp.Or(item.Member("name"), item).Text
		}
		source.Keys[key] = sourceOf(item)
	}
	return source
}

// name reads a text that declares a name.
func (d *decoder) name(v *value) string {
	name := d.str(v)
	if name != "" {
		d.checkName(name, v.Pos, v.Path())
	}
	return name
}

// plain reads a text that is said, and can hold no placeholder.
func (d *decoder) plain(v *value) string {
	text := d.str(v)
	if strings.ContainsAny(text, "{}") {
		d.report(spec.RuleBadPlaceholder, v.Pos, "%s has a brace, but takes no placeholder, and the caller would hear it; remove the brace", v.Path())
		return ""
	}
	return text
}

func (d *decoder) service(v *value) string {
	if v != nil && !d.fits(v, maxServiceLength) {
		return ""
	}
	return d.plain(v)
}

func (d *decoder) readRoles(v *value) {
	d.roles = table{what: "role", partial: d.root.unreadable("roles")}
	d.roles.add(policy.Self, 0)
	for i, item := range d.entries(v, maxTiers) {
		if item.Key == policy.Self {
			d.report(spec.RuleNameClash, item.Pos, `a role cannot be called "self", which is the caller, and needs no declaring; remove it`)
			continue
		}
		role := &policy.Role{Name: item.Key}
		d.read(item, role)
		d.Roles = append(d.Roles, role)
		d.roles.add(role.Name, i+1)
	}
}

// allowedRoles keeps an unknown role as "", so that the rules can pass over the list.
func (d *decoder) allowedRoles(v *value) (roles policy.Roles) {
	for _, item := range d.distinct(v, maxTiers+1, `["self", "parent"]`) {
		roles = append(roles, d.resolveName(d.roles, item))
	}
	if len(roles) == 0 || len(roles) < len(v.Items) {
		d.listUnread = true
		return policy.Roles{""}
	}
	if len(roles) == 1 && roles[0] == policy.Self {
		return nil
	}
	return roles
}

func (d *decoder) everyRole() (roles policy.Roles) {
	if len(d.Roles) > 0 {
		roles = append(roles, policy.Self)
	}
	for _, role := range d.Roles {
		roles = append(roles, role.Name)
	}
	return roles
}

// readFields returns the block of each field, since its unless and say can name what is not yet read.
func (d *decoder) readFields(v *value) (blocks []block) {
	d.fields = table{what: "field", partial: d.root.unreadable("fields")}
	for i, item := range d.entries(v, maxFields) {
		f := &policy.Field{Name: item.Key, Speak: spec.Unreadable}
		b := d.read(item, f, "from", "unless", "say")
		b.need("speak", `the first stage at which a caller may hear it, or speak: "never"`)
		f.Form = d.heldForm(b)
		f.Masked = f.Masked || b.unreadableFlag("masked") // so that no rule asks for it
		f.From = oneOf(&d.reader, b.Member("from"), policy.FromCall)
		if f.From != "" && f.Type == policy.TypeList {
			d.report(spec.RuleSchema, b.Member("type").Pos, "%s is a list, but a call's context holds single values; write another type", b.Path())
		}
		d.Fields, blocks = append(d.Fields, f), append(blocks, b)
		d.fields.add(f.Name, i)
	}
	return blocks
}

func (d *decoder) readResponses(v *value) {
	for _, item := range d.entries(v, maxRecords) {
		r := &policy.Response{Name: item.Key, Stage: spec.Unreadable, Otherwise: d.Script[policy.LineRefused]}
		b := d.read(item, r)
		b.need("stage", "the first stage at which its text may be said")
		b.need("text", "the words to say")
		d.Responses = append(d.Responses, r)
	}
}
