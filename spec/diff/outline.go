package diff

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"disclosegen/spec"
)

// entry is a thing that a spec declares, or one of its keys.
type entry struct {
	path, parent string
	pos          spec.Pos
	kind         entryKind
	value        string // empty for a thing, and for a key that is not set
}

type entryKind uint8

const (
	thing     entryKind = iota
	setting             // its value is fit for a message
	reference           // a setting that names a tier or a stage
	ownProse
	defaultProse
)

// outline is a spec as a flat list, in which order and units leave no trace.
type outline struct {
	entries []entry
	byPath  map[string]int
}

func (o *outline) find(path string) *entry {
	if i, ok := o.byPath[path]; ok {
		return &o.entries[i]
	}
	return nil
}

// section adds keys to one thing.
type section struct {
	*outline
	path string
	pos  spec.Pos
}

func (s section) add(kind entryKind, key, value string, pos spec.Pos) string {
	full := strings.TrimPrefix(path(s.path, key), ".")
	if value != "" || kind == thing {
		s.byPath[full] = len(s.entries)
		s.entries = append(s.entries, entry{full, s.path, cmp.Or(pos, s.pos), kind, value})
	}
	return full
}

func (s section) set(key, value string)   { s.add(setting, key, value, s.pos) }
func (s section) refer(key, name string)  { s.add(reference, key, name, s.pos) }
func (s section) prose(key, words string) { s.add(ownProse, key, words, s.pos) }

func (s section) flag(key string, on bool) {
	if on {
		s.set(key, "true")
	}
}

func (s section) list(key string, items []string, show func(string) string) {
	if len(items) == 0 {
		return
	}
	items = slices.Sorted(slices.Values(items))
	for i := range items {
		items[i] = show(items[i])
	}
	s.set(key, "["+strings.Join(items, ", ")+"]")
}

func bare(name string) string { return name }

func (s section) text(key string, t spec.Text) {
	kind := ownProse
	if t.Default {
		kind = defaultProse
	}
	s.add(kind, key, t.String(), t.Pos)
}

func (s section) declare(group string, n spec.Node) section {
	inner := section{s.outline, s.add(thing, path(group, n.Name), "", n.Pos), n.Pos}
	inner.notes(n)
	return inner
}

func (s section) notes(n spec.Node) {
	s.prose("about", n.About)
	s.prose("why", n.Why)
	s.prose("cites", strings.Join(slices.Sorted(slices.Values(n.Cites)), "; "))
}

func outlineOf(s *spec.Spec) *outline {
	top := section{outline: &outline{byPath: map[string]int{}}, pos: s.Pos}
	top.set("name", s.Name)
	top.notes(s.Node)
	top.add(ownProse, "service", s.Service, s.KeyPos["service"])
	top.add(ownProse, "language", s.Language, s.KeyPos["language"])
	top.add(setting, "idle", span(s.Idle), s.KeyPos["idle"])
	top.add(setting, "lockout.attempts", strconv.Itoa(s.Lockout.Attempts), s.Lockout.Pos)
	top.add(setting, "lockout.sends", strconv.Itoa(s.Lockout.Sends), s.Lockout.Pos)
	top.add(setting, "lockout.lasts", span(s.Lockout.Lasts), s.Lockout.Pos)
	var tiers []string
	for _, tier := range s.Tiers {
		tiers = append(tiers, tier.Name)
	}
	top.add(setting, "tiers", "["+strings.Join(tiers, ", ")+"]", s.Tiers[0].Pos)
	for _, line := range spec.Lines {
		top.text(path("script", string(line)), s.Script[line])
	}
	top.words(s.Words)
	for _, stage := range s.Stages {
		in := top.declare("stages", stage.Node)
		in.set("on", string(stage.On))
		if stage.Tier != nil {
			in.refer("tier", stage.Tier.Name)
		}
		in.text("say", stage.Say)
	}
	for _, f := range s.Factors {
		top.declare("factors", f.Node).factor(f)
	}
	for _, f := range s.Fields {
		in := top.declare("fields", f.Node)
		in.set("type", string(f.Type))
		in.list("values", f.Values, quote)
		in.refer("speak", f.Speak.Name)
		in.refer("memory", f.Memory.Name)
		in.flag("masked", f.Masked)
	}
	for _, r := range s.Responses {
		in := top.declare("responses", r.Node)
		in.refer("stage", r.Stage.Name)
		in.text("text", r.Text)
		in.text("otherwise", r.Otherwise)
		in.flag("rephrase", r.Rephrase)
	}
	for _, r := range s.Records {
		in := top.declare("records", r.Node)
		in.list("parts", partsOnlyIn(r, &spec.Record{}, anyPart), bare)
		in.list("match", partsOnlyIn(r, &spec.Record{}, compared), bare)
		if r.OnFile != s.Words.OnFile {
			in.prose("on_file", r.OnFile)
		}
	}
	for _, a := range s.Actions {
		top.declare("actions", a.Node).action(a)
	}
	return top.outline
}

func (s section) words(w spec.Words) {
	for _, word := range [][2]string{
		{"yes", w.Yes}, {"no", w.No}, {"and", w.And}, {"none", w.None},
		{"decimal_mark", w.DecimalMark}, {"group_mark", w.GroupMark},
		{"date", w.Date}, {"months", strings.Join(w.Months, ", ")},
		{"on_file", w.OnFile}, {"reference", w.Reference},
		{"anything_else", w.AnythingElse}, {"cancelled", w.Cancelled}, {"still_there", w.StillThere},
		{"cannot_help", w.CannotHelp}, {"resume", w.Resume}, {"goodbye", w.Goodbye},
	} {
		s.prose(path("words", word[0]), word[1])
	}
}

func (s section) factor(f *spec.Factor) {
	s.refer("grants", f.Grants.Name)
	s.refer("needs", f.Needs.Name)
	s.text("ask", f.Ask)
	if f.Digits > 0 {
		s.set("digits", strconv.Itoa(f.Digits))
	}
	s.flag("sent", f.Sent)
	s.flag("per_action", f.PerAction)
	if to := f.SentTo; to != nil {
		s.add(setting, "sent_to.record", to.Record.Name, to.Pos)
		s.add(setting, "sent_to.cooling_off", span(to.CoolingOff), to.Pos)
	}
}

func (s section) action(a *spec.Action) {
	s.refer("tier", a.Tier.Name)
	s.flag("irreversible", a.Irreversible)
	s.set("once_per", span(a.OncePer))
	var saves []string
	for _, in := range a.Inputs {
		s.declare("inputs", in.Node).input(in)
		if in.Saved {
			saves = append(saves, in.Name)
		}
	}
	s.list("saves", saves, bare)
	for _, r := range a.Returns {
		s.declare("returns", r.Node).set("type", string(r.Type))
	}
	for _, w := range a.When {
		s.declare("when", w.Node).when(w)
	}
	for _, d := range a.Declines {
		s.declare("declines", d.Node).text("say", d.Say)
	}
	for _, line := range spec.ActionLines {
		s.text(path("say", string(line)), a.Say[line])
	}
}

func (s section) input(in *spec.Input) {
	s.text("ask", in.Ask)
	s.flag("optional", in.Optional)
	s.set("type", string(in.Type))
	s.list("values", in.Values, quote)
	s.set("min", plainNumber(in.Min))
	s.set("max", plainNumber(in.Max))
	if in.Record != nil {
		s.set("record", in.Record.Name)
	}
	for _, row := range in.Rows() {
		inner := s.declare("provenance", row.Node)
		inner.refer("tier", row.Tier.Name)
		inner.set("cooling_off", span(row.CoolingOff))
	}
}

func (s section) when(w *spec.When) {
	s.refer("tier", w.Tier.Name)
	switch {
	case w.Input != nil:
		s.set("input", w.Input.Name)
		s.set("above", plainNumber(w.Above))
	case w.Field != nil && w.Field.Type == spec.TypeText:
		s.set("field", w.Field.Name)
		s.set("is", quote(w.Is))
	case w.Field != nil:
		s.set("field", w.Field.Name)
		s.set("is", plainNumber(w.Is))
	default:
		s.set("changed", w.Changed.Name)
		s.set("within", span(w.Within))
	}
}

// plainNumber drops the zeros that end 1000.50, and leaves a date or a bool alone.
func plainNumber(constant string) string {
	if !strings.Contains(constant, ".") {
		return constant
	}
	return strings.TrimSuffix(strings.TrimRight(constant, "0"), ".")
}
