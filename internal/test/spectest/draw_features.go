package spectest

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
)

// The fields that conditions test. Each holds one of valueNames.
const (
	riskField   = "risk"
	originField = "origin"
)

var formNames = []string{"digits", "code", "email", "postcode", "phone", "int", "decimal", "money", "date", "time"}

// drawFeatures adds the rest of the format to a spec that has only its core.
func (d *drafter) drawFeatures() {
	d.drawIdentifier()
	for i := range d.Records {
		d.recordFeatures(&d.Records[i])
	}
	for i := range d.Factors {
		d.factorFeatures(&d.Factors[i])
	}
	for i := range d.Actions {
		d.actionFeatures(&d.Actions[i])
	}
	if oneIn(d.T, 2) {
		d.Actions = append(d.Actions, d.protective())
	}
	for i := range d.Stages {
		d.stageFeatures(&d.Stages[i], i+1)
	}
	if oneIn(d.T, 2) {
		d.Handoff = Handoff{"tel:+15550142", maybe(d.T, d.text("handoff", d.speakable(0)...)), maybe(d.T, "put_through")}
	}
	d.Fields = append(d.Fields,
		Field{Key: Key{Name: "guarded"}, Speak: pick(d.T, d.earnedStages()...), Memory: d.Stages[len(d.Stages)-1].Name, Unless: d.unless()},
		Field{Key: Key{Name: "contact"}, Speak: pick(d.T, d.earnedStages()...), Type: pick(d.T, "name", "digits", "code", "postcode", "email", "phone")},
		Field{Key: Key{Name: riskField}, Speak: "never", Values: valueNames},
		Field{Key: Key{Name: originField}, Speak: pick(d.T, "never", "always"), Values: valueNames, From: "call"})
	d.Fields = append(d.Fields, d.answerFields...)
	if oneIn(d.T, 2) {
		d.drawRole()
	}
}

// test draws one that needs no request, and holds for about a third of calls.
func (d *drafter) test() When {
	risky, spoofed := When{Field: riskField, Is: "red"}, When{Field: originField, Not: valueNames[1:]}
	tests := []When{risky, risky, spoofed, {All: []When{{Field: riskField, Not: "green"}, {Field: originField, Is: valueNames[:2]}}}}
	for _, r := range d.Records {
		tests = append(tests, When{Changed: r.Name, Within: periods[0]})
	}
	return pick(d.T, tests...)
}

func (d *drafter) unless() Table[When] {
	test := d.test()
	test.Key = d.key("bar", 0)
	return Table[When]{test}
}

func (d *drafter) question(name string) Question {
	q := Question{Key: Key{Name: name}, Ask: d.text(name), Type: maybe(d.T, formNames...), Label: maybe(d.T, "answer to "+name)}
	if q.Type == "" {
		q.Digits = maybe(d.T, 6)
	}
	return q
}

// compared gives a question a field of its own, which the runtime compares its answer with.
func (d *drafter) compared(q *Question, typ string) {
	q.Field, q.Type, q.Digits = "key_"+q.Name, "", 0
	d.answerFields = append(d.answerFields, Field{Key: Key{Name: q.Field}, Speak: "never", Type: typ})
}

func (d *drafter) drawIdentifier() {
	switch between(d.T, 0, 2) {
	case 1:
		q := d.question("")
		d.Identifier.Type, d.Identifier.Digits = q.Type, q.Digits
	case 2:
		d.Identifier.Parts = Table[Question]{d.question("who_b"), d.question("who_a")}
	}
	if oneIn(d.T, 5) && d.held > 1 {
		d.Identifier.Grants = d.Tiers[1]
	} else if d.Identifier.Parts != nil && oneIn(d.T, 2) {
		d.compared(&d.Identifier.Parts[0], "name")
	}
}

func (d *drafter) recordFeatures(r *Record) {
	if r.Parts != nil && oneIn(d.T, 2) {
		r.Types = map[string]any{"town": pick[any](d.T, pick(d.T, formNames...), pick(d.T, formNames...), map[string]any{"digits": 4})}
	}
	if len(r.Parts) == 3 && r.Match != nil {
		r.Optional = maybe(d.T, []string{"zone"})
		r.Types = with(r.Types, "zone", pick[any](d.T, "name", "bool", "digits", map[string]any{"values": valueNames}))
	}
	if !oneIn(d.T, 3) {
		r.Speak, r.Label = pick(d.T, d.earnedStages()[0], pick(d.T, d.earnedStages()...)), "the one at {value}"
		if r.Parts != nil {
			r.Label = "the one at {line}"
		}
	}
}

func (d *drafter) factorFeatures(f *Factor) {
	f.Label = maybe(d.T, "label of "+f.Name)
	if oneIn(d.T, 6) {
		f.Unless = d.unless()
	}
	switch {
	case f.Sent:
	case oneIn(d.T, 3):
		f.Digits, f.Any, f.Ask = 0, maybe(d.T, 2), maybe(d.T, f.Ask)
		f.Of = Table[Question]{d.question(f.Name + "_x"), d.question(f.Name + "_y"), d.question(f.Name + "_z")}
		if oneIn(d.T, 2) {
			for i := range f.Of {
				d.compared(&f.Of[i], pick(d.T, "name", "code", "date", "digits", "decimal"))
			}
		}
	case f.Digits == 0:
		f.Type = maybe(d.T, formNames...)
	}
}

func (d *drafter) stageFeatures(s *Stage, rank int) {
	if s.On == "lookup" {
		rank, s.Unless = 0, maybe(d.T, nil, d.unless())
	}
	if oneIn(d.T, 4) {
		s.Notice = d.text("notice of "+s.Name, d.withService(rank)...)
	}
}

func (d *drafter) actionFeatures(a *Action) {
	a.Repeatable = a.Irreversible && oneIn(d.T, 3)
	stage, tests := d.stageWith(a.Tier), []When{d.test()}
	for i := range a.Inputs {
		d.bounds(&a.Inputs[i], stage)
		tests = append(tests, d.inputTests(a, a.Inputs[i])...)
	}
	if oneIn(d.T, 2) {
		w := pick(d.T, tests[len(tests)-1], pick(d.T, tests...))
		w.Key, w.Tier = d.key("case", len(a.When)+2), pick(d.T, append(slices.Clone(d.Tiers[d.rank(a.Tier)+1:]), "never")...)
		// A row's line is heard only if the row asks for more than the best provenance of each input does.
		if w.Tier == "never" || !slices.ContainsFunc(a.Inputs, func(in Input) bool {
			return in.Record != "" && d.rank(cmp.Or(in.Provenance.OnFile.Tier, in.Provenance.Stated.Tier)) >= d.rank(w.Tier)
		}) {
			w.Say = maybe(d.T, d.text(w.Name))
		}
		a.When = append(a.When, w)
	}
	for _, r := range d.Records {
		if r.Speak != "" && d.stageRank(r.Speak) <= stage && oneIn(d.T, 3) {
			a.Returns = append(a.Returns, Return{Key: Key{Name: "found_" + r.Name}, Record: r.Name, Many: oneIn(d.T, 2)})
		}
	}
	if oneIn(d.T, 2) {
		label(a)
	}
}

func label(a *Action) {
	a.Label = "do " + a.Name
	for i := range a.Inputs {
		a.Inputs[i].Label = "label of " + a.Inputs[i].Name
	}
	for i := range a.Returns {
		a.Returns[i].Label = "label of " + a.Returns[i].Name
	}
}

func (d *drafter) bounds(in *Input, stage int) {
	if in.Type == "date" && oneIn(d.T, 2) {
		in.Min, in.Max, in.MinBy, in.MaxBy = "", "", &Bound{Today: new(0)}, &Bound{Today: new(30)}
	}
	for _, f := range d.Fields {
		if constants[in.Type] == nil || f.Type != in.Type || d.stageRank(f.Speak) > stage {
			continue
		}
		if in.Type == "decimal" || in.Type == "money" { // the sample values of that type are small
			in.Min, in.MinBy = "", &Bound{Field: f.Name}
		} else {
			in.Max, in.MaxBy = "", &Bound{Field: f.Name}
		}
	}
}

func (d *drafter) inputTests(a *Action, in Input) (tests []When) {
	if in.Values != nil {
		tests = append(tests, When{Input: in.Name, Is: "red"})
	}
	if rising := constants[in.Type]; rising != nil {
		tests = append(tests, When{Input: in.Name, Below: rising[1]}, When{All: []When{{Input: in.Name, Above: rising[0]}, d.test()}})
		if a.Irreversible && in.Type != "date" && in.Type != "time" && !strings.HasPrefix(in.Min, "-") {
			tests = append(tests, When{Total: in.Name, Per: Day, Above: rising[2]})
		}
	}
	for _, r := range d.Records {
		if r.Name == in.Record && r.Parts != nil && in.Provenance.OnFile.Tier != "" {
			tests = append(tests, When{Input: in.Name + ".line", Not: "Held " + r.Name + " line cccccccccccc"})
			if _, hasValues := r.Types["zone"].(map[string]any); hasValues {
				tests = append(tests, When{Input: in.Name + ".zone", Is: "red"})
			} else if r.Types["zone"] == "bool" {
				tests = append(tests, When{Input: in.Name + ".zone", Is: true})
			}
		}
	}
	if in.Provenance.OnFile.Tier != "" && in.Provenance.Stated.Tier != "" {
		tests = append(tests, pick(d.T, When{Stated: in.Name}, When{All: []When{{Stated: in.Name}, d.test()}}))
	}
	return tests
}

func (d *drafter) protective() Action {
	a := Action{Key: Key{Name: "protect"}, Tier: d.Tiers[0], Protective: true, Irreversible: oneIn(d.T, 2)}
	a.About, a.Say = "Makes things safer.", maybe(d.T, map[string]string{"noted": "Line own noted."})
	for _, r := range d.Records {
		if a.Inputs == nil && !d.saved[r.Name] && !oneIn(d.T, 4) {
			a.Inputs = Table[Input]{{Key: d.key("arg", 0), Ask: d.text("arg_a"), Record: r.Name, Provenance: Provenance{OnFile: Row{Tier: a.Tier}}}}
			a.When = maybe(d.T, Table[When]{{Key: d.key("case", 0), Tier: "never", Field: riskField, Is: "red"}})
		}
	}
	label(&a)
	return a
}

// drawRole lets a role do some actions, with all that they use, and hear some other fields.
func (d *drafter) drawRole() {
	d.Roles = Table[Role]{{Key{Name: "carer"}, maybe(d.T, "a carer")}}
	roles, used := []string{"self", "carer"}, "guarded"
	for i := range d.Actions {
		if !oneIn(d.T, 3) {
			source, _ := json.Marshal(d.Actions[i])
			d.Actions[i].Roles, used = roles, used+string(source)
		} else if d.Actions[i].Protective {
			d.Actions[i].Roles = roles[:1]
		}
	}
	for i, f := range d.Fields {
		if f.Speak != "always" && f.From == "" && (strings.Contains(used, f.Name) || oneIn(d.T, 3)) {
			d.Fields[i].Roles = roles
		}
	}
	for i, r := range d.Records {
		if strings.Contains(used, r.Name) {
			d.Records[i].Roles = roles
		}
	}
}
