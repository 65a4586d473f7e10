package spec

import (
	"cmp"
	"slices"
	"time"

	"disclosegen/spec/internal/cueload"
	"disclosegen/spec/internal/finding"
)

func (d *decoder) action(v *value) *Action {
	b := d.block(v, actionKeys)
	a := &Action{
		Node:         d.node(v.Key, b),
		Tier:         d.tier(b.need("tier", "the least tier at which a caller may do it")),
		Irreversible: d.flag(b.Member("irreversible")),
		Say:          map[Line]Text{},
	}
	d.str(b.need("about", "what it does, in a sentence, since the model chooses actions by it"))
	// Unless irreversible is plainly false, do not blame the keys that depend on it.
	flag := b.Member("irreversible")
	reversible := !a.Irreversible && !b.unsure && (flag == nil || flag.Kind == cueload.Bool)
	if reversible {
		b.reportIdle(ruleNoEffect, "only an irreversible action is kept from running twice; add irreversible: true, or remove it", "once_per")
	} else {
		a.OncePer = cmp.Or(d.duration(b.Member("once_per")), 24*time.Hour)
	}

	for _, item := range d.entries(b.Member("inputs"), maxMembers) {
		a.Inputs = append(a.Inputs, d.input(item))
	}
	for _, item := range d.entries(b.Member("returns"), maxMembers) {
		rb := d.block(item, returnKeys)
		typ, _ := d.typeAndValues(rb)
		a.Returns = append(a.Returns, &Return{d.node(item.Key, rb), typ})
	}
	in := scope{action: a, reversible: reversible, inputs: newTable("input of "+a.Name, a.Inputs), returns: newTable("return", a.Returns)}
	in.inputs.partial, in.returns.partial = b.unreadable("inputs"), b.unreadable("returns")

	d.readSaves(b.Member("saves"), in.inputs)
	for _, item := range d.entries(b.Member("when"), maxMembers) {
		a.When = append(a.When, d.when(item, in.inputs))
	}
	for _, item := range d.entries(b.Member("declines"), maxMembers) {
		a.Declines = append(a.Declines, d.decline(item, in))
	}
	say := d.block(b.Member("say"), lineKeys(ActionLines))
	if reversible {
		say.reportIdle(ruleNoEffect, "only an irreversible action is read back; add irreversible: true, or remove it", string(LineReadBack))
	}
	for _, in.line = range ActionLines {
		if line := say.Member(string(in.line)); line != nil && (!reversible || in.line != LineReadBack) {
			a.Say[in.line] = d.text(line, in)
		}
	}
	return a
}

func (d *decoder) input(v *value) *Input {
	b := d.block(v, inputKeys)
	in := &Input{Node: d.node(v.Key, b), Ask: d.text(b.Member("ask"), scope{}), Optional: d.flag(b.Member("optional"))}
	if b.has("record") || b.has("provenance") {
		d.readRecordInput(in, b)
	} else if !b.unsure {
		d.readPlainInput(in, b)
	}
	if !b.has("ask") {
		in.Ask = Text{Pos: in.Pos, Default: true, Segments: []Segment{{Literal: defaultAsk(in)}}}
	}
	return in
}

func (d *decoder) readPlainInput(in *Input, b block) {
	in.Type, in.Values = d.typeAndValues(b)
	if !in.Type.ordered() {
		if in.Type != "" {
			b.forbid(`only a number or a date has bounds; write type: "int", "decimal" or "date", or remove it`, "min", "max")
		}
		return
	}
	in.Min, in.Max = d.literal(b.Member("min"), in.Type), d.literal(b.Member("max"), in.Type)
	if in.Min != "" && in.Max != "" && CompareLiterals(in.Min, in.Max) > 0 {
		d.report(ruleSchema, b.Member("min").Pos, "%s has min %s above max %s, so every value would be refused; correct one of them", b.Path(), in.Min, in.Max)
	}
}

func (d *decoder) readRecordInput(in *Input, b block) {
	b.forbid("the input is a record, not a plain value; remove it", "type", "values", "min", "max")
	if in.Optional {
		b.forbid("leaving a record out would pass none of its provenance rows; remove it, or write two actions", "optional")
	}
	in.Record = resolve(d, d.records, b.need("record", "the kind of record that its provenance is looked up in"))
	rows := d.block(b.need("provenance", "the tier that each origin of the value needs, such as provenance: on_file: tier: ..."), provenanceKeys)
	if len(rows.Items) == 0 && !rows.unsure {
		d.report(ruleSchema, rows.Pos, "%s has no row, so every value would be refused; add on_file or stated, with a tier", rows.Path())
	}
	in.OnFile, in.Stated, in.Unknown = d.row(rows.Member(onFile)), d.row(rows.Member("stated")), d.row(rows.Member("unknown"))
}

func (d *decoder) row(v *value) *Row {
	if v == nil {
		return nil
	}
	b := d.block(v, rowKeys)
	row := &Row{Node: d.node(v.Key, b), Tier: d.tier(b.need("tier", "the tier that such a value needs"))}
	if v.Key == onFile {
		row.CoolingOff = d.duration(b.Member("cooling_off"))
	} else {
		b.forbid("only a value with a date on file can be old enough; move it to the on_file row", "cooling_off")
	}
	return row
}

func (d *decoder) readSaves(v *value, inputs table[*Input]) {
	if v != nil && v.Kind == cueload.List && len(v.Items) == 0 {
		return
	}
	for _, item := range d.distinct(v, maxMembers, `["address"]`) {
		switch in := resolve(d, inputs, item); {
		case in == nil:
		case in.Type != "":
			d.report(ruleSchema, item.Pos, "%s lists %s, a plain value, but only a record is kept on file; give that input a record and a provenance", v.Path(), in.Name)
		default:
			in.Saved = true
		}
	}
}

func (d *decoder) when(v *value, inputs table[*Input]) *When {
	b := d.block(v, whenKeys)
	w := &When{Node: d.node(v.Key, b), Tier: d.spec.NeverTier}
	if tier := b.need("tier", `the tier that it raises the action to, or tier: "never"`); tier == nil || tier.Text != never {
		w.Tier = d.tier(tier)
	}
	onInput, onField, onChange := b.has("input") || b.has("above"), b.has("field") || b.has("is"), b.has("changed") || b.has("within")
	switch {
	case onInput && !onField && !onChange:
		d.readInputTest(w, b, inputs)
	case onField && !onInput && !onChange:
		d.readFieldTest(w, b)
	case onChange && !onInput && !onField:
		w.Changed = resolve(d, d.records, b.need("changed", "the kind of record whose change counts"))
		w.Within = d.duration(b.need("within", "how far back a change counts, such as within: days: 30"))
	case !b.unsure:
		d.report(ruleSchema, b.Pos, "%s must make exactly one test; write input with above, field with is, or changed with within", b.Path())
	}
	return w
}

func (d *decoder) readInputTest(w *When, b block, inputs table[*Input]) {
	name, above := b.need("input", "the input to compare"), b.need("above", "the greatest value to which the row does not apply")
	switch w.Input = resolve(d, inputs, name); {
	case w.Input == nil:
	case w.Input.Type.ordered():
		w.Above = d.literal(above, w.Input.Type)
	case w.Input.Type != "" || w.Input.Record != nil:
		d.report(ruleSchema, name.Pos, `%s compares %s, which is not a number or a date; give that input type: "int", "decimal" or "date"`, b.Path(), w.Input.Name)
	}
}

func (d *decoder) readFieldTest(w *When, b block) {
	name, is := b.need("field", "the field to compare"), b.need("is", "the value for which the row applies")
	if w.Field = resolve(d, d.fields, name); w.Field == nil {
		return
	}
	if w.Field.Type == TypeList {
		d.report(ruleSchema, name.Pos, "%s compares %s, which is a list; test a field that holds one value", b.Path(), w.Field.Name)
	}
	w.Is = d.literal(is, w.Field.Type)
	if values := w.Field.Values; w.Is != "" && values != nil && !slices.Contains(values, w.Is) {
		d.report(ruleSchema, is.Pos, "%s would never apply, because %s is not one of the values of %s; %s", b.Path(), finding.Quote(w.Is), w.Field.Name, d.suggest(w.Is, values))
	}
}

// decline takes the line alone, or a block that also says why.
func (d *decoder) decline(v *value, in scope) *Decline {
	in.line = LineRefused
	if v.Kind == cueload.Text {
		return &Decline{newNode(v.Key, v.Pos), d.text(v, in)}
	}
	b := d.block(v, declineKeys)
	return &Decline{d.node(v.Key, b), d.text(b.need("say", "the line that tells the caller"), in)}
}
