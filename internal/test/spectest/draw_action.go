package spectest

import (
	"slices"
	"strings"

	"disclosegen/guard/policy"
)

func (d *drafter) action(i int) Action {
	a := Action{Key: d.key("task", i), Irreversible: !oneIn(d.T, 3), Say: map[string]string{}}
	a.About = "Does " + a.Name + "."
	least := 0
	if a.Irreversible {
		least, a.OncePer = d.yes+1, maybe(d.T, 10*Minute, Hour, 7*Day)
	}
	a.Tier = pick(d.T, d.Tiers[least], d.tierFrom(least))
	for j := range between(d.T, 0, 3) {
		in := d.input(j, d.rank(a.Tier))
		if d.saved[in.Record] && in.Provenance.Stated.Tier != "" {
			a.Saves = append(a.Saves, in.Name)
		}
		a.Inputs = append(a.Inputs, in)
	}
	for j := range pick(d.T, 0, 0, 1, 2) {
		a.Returns = append(a.Returns, Return{Key: d.key("output", j), Type: pick(d.T, typeNames...)})
	}
	for j := range pick(d.T, 0, 1, 1, 2) {
		if w, drawn := d.when(j, &a); drawn {
			a.When = append(a.When, w)
		}
	}
	for j := range pick(d.T, 0, 0, 1, 2) {
		key := d.key("reason", j)
		a.Declines = append(a.Declines, Decline{key, d.text(key.Name, d.placeholders(&a, policy.LineRefused)...)})
	}
	for _, line := range policy.ActionLines {
		if (a.Irreversible || line != policy.LineReadBack) && oneIn(d.T, 2) {
			a.Say[string(line)] = d.text("own "+string(line), d.placeholders(&a, line)...)
		}
	}
	for _, in := range a.Inputs { // a read-back must say each input
		line := string(policy.LineReadBack)
		if text := a.Say[line]; text != "" && !strings.Contains(text, "{"+in.Name+"}") {
			a.Say[line] += " With {" + in.Name + "}."
		}
	}
	return a
}

func (d *drafter) input(i, least int) Input {
	in := Input{Key: d.key("arg", i)}
	in.Ask = d.written(d.text(in.Name))
	if len(d.Records) > 0 && oneIn(d.T, 2) {
		in.Record = pick(d.T, d.Records...).Name
		in.Provenance = d.provenance(in.Record, least)
		return in
	}
	in.Type, in.Values = d.typeAndValues()
	if oneIn(d.T, 5) {
		in.Type, in.Values = pick(d.T, formNames...), nil
	}
	in.Optional = oneIn(d.T, 4)
	if rising := constants[in.Type]; rising != nil {
		in.Min, in.Max = maybe(d.T, rising[0]), maybe(d.T, rising[2:]...)
	}
	if in.Type == "decimal" || in.Type == "money" {
		in.Places = maybe(d.T, 3)
	}
	return in
}

// provenance draws rows whose tiers never fall.
func (d *drafter) provenance(record string, least int) (p Provenance) {
	row := func() Row {
		least = d.rank(pick(d.T, d.Tiers[least], d.tierFrom(least)))
		return Row{Notes: d.notes(), Tier: d.Tiers[least]}
	}
	onFile := !oneIn(d.T, 8)
	if onFile {
		p.OnFile = row()
		p.OnFile.CoolingOff = d.coolingOff(record)
	}
	if !onFile || !oneIn(d.T, 3) {
		p.Stated = row()
	}
	if p.OnFile.CoolingOff > 0 && oneIn(d.T, 2) {
		p.Unknown = row()
	}
	return p
}

// when draws a row of any kind for which the action has something to test.
func (d *drafter) when(i int, a *Action) (When, bool) {
	var onInput, onField, onChange []When
	for _, in := range a.Inputs {
		if rising := constants[in.Type]; rising != nil {
			onInput = append(onInput, When{Input: in.Name, Above: rising[1]})
		}
	}
	for _, f := range d.Fields {
		switch rising := constants[f.Type]; {
		case rising != nil:
			onField = append(onField, When{Field: f.Name, Is: rising[1]})
		case f.Type == "bool":
			onField = append(onField, When{Field: f.Name, Is: oneIn(d.T, 2)})
		case f.Type != "list":
			onField = append(onField, When{Field: f.Name, Is: pick(d.T, valueNames...)})
		}
	}
	for _, r := range d.Records {
		onChange = append(onChange, When{Changed: r.Name, Within: pick(d.T, periods...)})
	}
	kinds := slices.DeleteFunc([][]When{onInput, onInput, onField, onChange}, func(rows []When) bool { return rows == nil })
	if len(kinds) == 0 {
		return When{}, false
	}
	w := pick(d.T, pick(d.T, kinds...)...)
	w.Key, w.Tier = d.key("case", i), pick(d.T, slices.Concat(d.Tiers[d.rank(a.Tier)+1:], []string{"never"})...)
	return w, true
}

// placeholders lists what one of an action's lines may say.
func (d *drafter) placeholders(a *Action, line policy.Line) []string {
	names := d.speakable(0)
	if line != policy.LineStepUpRequired && line != policy.LineRefused {
		names = d.speakable(d.stageWith(a.Tier))
	}
	for _, in := range a.Inputs {
		names = append(names, in.Name)
		if i := slices.IndexFunc(d.Records, func(r Record) bool { return r.Name == in.Record }); i >= 0 && d.Records[i].Parts != nil {
			names = append(names, partsOf(in, d.Records[i]))
		}
	}
	if a.Irreversible && (line == policy.LineOK || line == policy.LineDuplicate) {
		names = append(names, "reference")
	}
	if line == policy.LineOK {
		for _, r := range a.Returns {
			names = append(names, r.Name)
		}
	}
	return names
}

// partsOf returns what goes between the braces to say an input by its parts. One that may be on file is said by all of them.
func partsOf(in Input, r Record) string {
	if in.Provenance.OnFile.Tier == "" {
		return in.Name + ".town"
	}
	parts := append(slices.DeleteFunc(slices.Clone(r.Parts), func(part string) bool { return part == "line" }), "line")
	return in.Name + "." + strings.Join(parts, "}, {"+in.Name+".")
}

// stageWith returns the rank of the stage that any request at this tier has reached.
func (d *drafter) stageWith(tier string) (stage int) {
	held := d.rank(tier)
	for _, f := range d.Factors {
		if f.PerAction && d.rank(f.Grants) >= d.rank(tier) {
			held = min(held, d.rank(f.Needs))
		}
	}
	for i, s := range d.Stages {
		if s.Tier != "" && d.rank(s.Tier) <= held {
			stage = i + 1
		}
	}
	return stage
}
