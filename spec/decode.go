package spec

import (
	"cmp"
	"strings"
	"time"
)

// decoder builds the model. Where the spec is wrong it reports that and leaves
// a nil pointer or a zero value, which the rules pass over.
type decoder struct {
	reader
	spec *Spec
	root block

	tiers   table[*Tier]
	stages  table[*Stage]
	fields  table[*Field]
	records table[*Record]

	// callUnsure is set if a stage or a factor could not be read in full, so that
	// it is not known what a call can reach.
	callUnsure bool

	suggestions int
	ambiguous   map[*Node]bool
}

func decode(root *value) *decoder {
	d := &decoder{spec: &Spec{}, ambiguous: map[*Node]bool{}}
	s, b := d.spec, d.block(root, specKeys)
	d.root = b
	s.KeyPos = map[string]Pos{}
	for _, item := range b.Items {
		s.KeyPos[item.Key] = item.Pos
	}

	name := b.need("name", `the name of the Go package, such as name: "bank"`)
	s.Node = d.node(d.name(name), b)
	if name != nil {
		s.Pos = name.Pos
	}
	s.Service = d.service(b.need("service", `the name that callers hear, such as service: "Northgate Bank"`))
	s.Language = d.language(b.Member("language"))
	d.readWords(b.Member("words"))
	d.readLockout(b.Member("lockout"))
	s.Idle = cmp.Or(d.duration(b.Member("idle")), 30*time.Minute)

	d.readTiers(b.need("tiers", `the levels of assurance, weakest first, such as tiers: ["none", "verified"]`))
	stages := d.readStages(b.need("stages", `the points of a call, such as stages: [{name: "verified", on: "verification", tier: "verified"}]`))
	d.readFields(b.Member("fields"))
	for i, stage := range s.Stages {
		stage.Say = d.text(stages[i].Member("say"), scope{})
	}
	d.readScript(b.Member("script"))
	d.readRecords(b.Member("records"))
	d.readFactors(b.Member("factors"))
	d.readResponses(b.Member("responses"))
	for _, v := range d.entries(b.Member("actions"), maxActions) {
		s.Actions = append(s.Actions, d.action(v))
	}
	s.positions = newPositions(root)
	return d
}

func newNode(name string, pos Pos) Node { return Node{Name: name, GoName: GoName(name), Pos: pos} }

func (d *decoder) node(name string, b block) Node {
	n := newNode(name, b.Pos)
	n.About = d.prose(b.Member("about"))
	n.Why = d.prose(b.Member("why"))
	for _, cite := range d.list(b.Member("cites"), maxItems, `["12 CFR 41.91"]`) {
		n.Cites = append(n.Cites, d.str(cite))
	}
	return n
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
		d.report(ruleBadPlaceholder, v.Pos, "%s has a brace, but takes no placeholder, and the caller would hear it; remove the brace", v.Path())
	}
	return text
}

func (d *decoder) service(v *value) string {
	if v != nil && !d.fits(v, maxServiceLength) {
		return ""
	}
	return d.plain(v)
}

func (d *decoder) readFields(v *value) {
	s := d.spec
	for _, item := range d.entries(v, maxFields) {
		b := d.block(item, fieldKeys)
		f := &Field{
			Node:   d.node(item.Key, b),
			Speak:  d.stage(b.need("speak", `the first stage at which a caller may hear it, or speak: "never"`)),
			Memory: s.Never,
			Masked: d.flag(b.Member("masked")),
		}
		if b.has("memory") {
			f.Memory = d.stage(b.Member("memory"))
		}
		f.Type, f.Values = d.typeAndValues(b)
		s.Fields = append(s.Fields, f)
	}
	d.fields = newTable("field", s.Fields)
	d.fields.partial = d.root.unreadable("fields")
}

func (d *decoder) typeAndValues(b block) (typ Type, values []string) {
	typ = TypeText
	if b.has("type") {
		typ = Type(d.oneOf(b.Member("type"),
			string(TypeText), string(TypeInt), string(TypeDecimal), string(TypeDate), string(TypeBool), string(TypeList)))
	}
	if typ != TypeText && typ != "" {
		b.forbid(`only a text can be limited to values; remove it, or write type: "text"`, "values")
		return typ, nil
	}
	for _, item := range d.distinct(b.Member("values"), maxItems, `["open", "frozen"]`) {
		values = append(values, item.Text)
	}
	return typ, values
}

func (d *decoder) readRecords(v *value) {
	for _, item := range d.entries(v, maxActions) {
		d.spec.Records = append(d.spec.Records, d.record(item))
	}
	d.records = newTable("record", d.spec.Records)
	d.records.partial = d.root.unreadable("records")
}

func (d *decoder) record(v *value) *Record {
	b := d.block(v, recordKeys)
	r := &Record{Node: d.node(v.Key, b), OnFile: d.plain(b.Member(onFile))}
	if r.OnFile == "" && d.spec.isEnglish() {
		r.OnFile = "the " + spoken(r.Name) + " on file"
	}
	r.OnFile = cmp.Or(r.OnFile, d.spec.Words.OnFile)

	if !b.has("parts") && !b.unsure {
		r.Parts = []*Part{{Node: newNode("value", r.Pos)}}
	}
	for _, item := range d.distinct(b.Member("parts"), maxMembers, `["line1", "postcode"]`) {
		r.Parts = append(r.Parts, &Part{Node: newNode(d.name(item), item.Pos)})
		if item.Text == onFile {
			d.report(ruleNameClash, item.Pos, `a part cannot be called on_file, which is how a caller asks for "the one on file"; rename it`)
		}
	}
	if written := b.Member("parts"); written != nil && len(r.Parts) < len(written.Items) {
		r.Parts = nil // any name may have been meant
	}
	parts := r.partTable()
	for _, item := range d.distinct(b.Member("match"), maxMembers, `["postcode"]`) {
		if part := resolve(d, parts, item); part != nil {
			part.Match = true
		}
	}
	if !b.has("match") {
		for _, part := range r.Parts {
			part.Match = true
		}
	}
	return r
}

func (r *Record) partTable() table[*Part] {
	parts := newTable("part of "+r.Name, r.Parts)
	parts.partial = parts.partial || len(r.Parts) == 0
	return parts
}

func (d *decoder) readResponses(v *value) {
	for _, item := range d.entries(v, maxActions) {
		b := d.block(item, responseKeys)
		r := &Response{
			Node:      d.node(item.Key, b),
			Stage:     d.stage(b.need("stage", "the first stage at which its text may be said")),
			Text:      d.text(b.need("text", "the words to say"), scope{}),
			Otherwise: d.text(b.Member("otherwise"), scope{}),
			Rephrase:  d.flag(b.Member("rephrase")),
		}
		if !b.has("otherwise") {
			r.Otherwise = Text{Pos: r.Pos, Default: true, Segments: d.spec.Script[LineRefused].Segments}
		}
		d.spec.Responses = append(d.spec.Responses, r)
	}
}
