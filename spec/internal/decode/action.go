package decode

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"disclosegen/guard/policy"
	"disclosegen/spec"
	"disclosegen/spec/internal/cueload"
)

const maxPlaces = 18

func (d *decoder) action(v *value) *policy.Action {
	a := &policy.Action{Name: v.Key, Tier: spec.Unreadable}
	b := d.read(v, a, "once_per", "inputs", "returns", "when", "saves", "say", "declines", "exit", "was", "quote", "notice")
	a.Was = d.formerNames(b.Member("was"))
	b.need("tier", "the least tier at which a caller may do it")
	d.str(b.need("about", "what it does, in a sentence, since the model chooses actions by it"))
	d.reachUnread = d.reachUnread || b.unreadableFlag("protective")
	if a.Protective && !b.has("roles") { // what a stranger may do, a verified carer may too
		a.Roles = d.everyRole()
	}
	// Unless irreversible is plainly false, do not blame the keys that depend on it.
	in := scope{action: a, reversible: !a.Irreversible && !b.unsure && !b.unreadableFlag("irreversible")}
	if in.reversible {
		b.reportUnused(spec.RuleNoEffect, "only an irreversible action is kept from running twice; add irreversible: true, or remove it", "once_per")
		if a.Repeatable {
			b.forbid("only an irreversible action has duplicates; add irreversible: true, or remove it", "repeatable")
		}
	} else {
		a.OncePer = cmp.Or(d.duration(b.Member("once_per")), 24*time.Hour)
	}

	in.inputs = table{what: "input of " + a.Name, partial: b.unreadable("inputs")}
	for i, item := range d.entries(b.Member("inputs"), maxMembers) {
		a.Inputs = append(a.Inputs, d.input(item))
		in.inputs.add(item.Key, i)
	}
	in.returns = table{what: "return", partial: b.unreadable("returns")}
	for i, item := range d.entries(b.Member("returns"), maxMembers) {
		a.Returns = append(a.Returns, d.returned(item))
		in.returns.add(item.Key, i)
	}
	in.quote = d.readQuote(a, b, in.reversible)
	a.Notice = d.text(b.Member("notice"), in.forLine(policy.LineReadBack))
	a.Saves = d.saves(b.Member("saves"), in)
	for _, item := range d.namedTests(b.Member("when")) {
		a.When = append(a.When, d.when(item, in))
	}
	for _, item := range d.entries(b.Member("declines"), maxMembers) {
		a.Declines = append(a.Declines, d.decline(item, in))
	}
	a.Exit = d.resolveName(d.exits, b.Member("exit"))
	a.Say = d.actionLines(b.Member("say"), in)
	if _, written := a.Say[policy.LineNoted]; written && !a.Protective && !b.unsure && !b.unreadableFlag("protective") {
		d.report(spec.RuleNoEffect, b.Member("say").Member(string(policy.LineNoted)).Pos,
			"%s.say.noted has no effect, because only a protective action says it; add protective: true, or remove it", b.Path())
	} else if !written && a.Protective && !a.SearchesRecords() && d.Script[policy.LineNoted] == englishScript[policy.LineNoted] {
		a.Say[policy.LineNoted] = notedWithoutRecords
	}
	return a
}

func (d *decoder) formerNames(v *value) (names []string) {
	for _, item := range d.distinct(v, maxMembers, `["old_name"]`) {
		names = append(names, d.name(item))
	}
	return names
}

// actionLines returns the lines that an action words itself.
func (d *decoder) actionLines(v *value, in scope) policy.Script {
	lines, b := policy.Script{}, d.block(v, asStrings(policy.ActionLines))
	neverReadBack := in.reversible && !in.action.CanSay(policy.LineReadBack)
	if neverReadBack {
		b.reportUnused(spec.RuleNoEffect, "the action is never read back; add irreversible: true, or remove it", string(policy.LineReadBack))
	}
	for _, key := range policy.ActionLines {
		if line := b.Member(string(key)); line != nil && (!neverReadBack || key != policy.LineReadBack) {
			lines[key] = d.text(line, in.forLine(key))
		}
	}
	return lines
}

func (d *decoder) input(v *value) *policy.Input {
	in := &policy.Input{Name: v.Key}
	b := d.read(v, in, "min", "max", "places", "record", "provenance", "was")
	in.Was = d.formerNames(b.Member("was"))
	if b.has("record") || b.has("provenance") {
		d.readRecordInput(in, b)
	} else if !b.unsure {
		d.readPlainInput(in, b)
	}
	if !b.has("ask") {
		in.Ask = d.defaultAsk(in)
	}
	return in
}

func (d *decoder) readPlainInput(in *policy.Input, b block) {
	in.Form = d.form(b)
	if in.Type.Base() == policy.TypeDecimal {
		in.Places = d.places(b.Member("places"), in.UsualPlaces())
	} else if in.Type != "" {
		b.forbid(`only a decimal or money has places; write type: "decimal", or remove it`, "places")
	}
	if !in.Type.Ordered() {
		if in.Type != "" {
			b.forbid(`only a number, a date or a time has bounds; write a type such as "int" or "date", or remove it`, "min", "max")
		}
		return
	}
	in.Min, in.MinBy = d.bound(b.Member("min"), in.Type)
	in.Max, in.MaxBy = d.bound(b.Member("max"), in.Type)
	if low, high := in.MinBy, in.MaxBy; low != nil && high != nil && low.Field == "" && high.Field == "" && low.Today > high.Today {
		d.report(spec.RuleSchema, b.Member("min").Pos, "%s has a min after its max, so every day would be refused; correct one of them", b.Path())
	}
	if in.Min != "" && in.Max != "" && compareLiterals(in.Min, in.Max) > 0 {
		d.report(spec.RuleSchema, b.Member("min").Pos, "%s has min %s above max %s, so every value would be refused; correct one of them", b.Path(), in.Min, in.Max)
	}
}

// bound reads a min or a max: a literal, or one that is worked out for each request.
func (d *decoder) bound(v *value, typ policy.Type) (string, *policy.Bound) {
	switch {
	case v == nil:
		return "", nil
	case v.Kind == cueload.Text && d.fields.has(v.Text):
		d.report(spec.RuleSchema, v.Pos, "%s is a text, but names a field; write %s: field: %q", v.Path(), v.Key, v.Text)
		return "", nil
	case v.Kind == cueload.Text && typ == policy.TypeDate && strings.HasPrefix(strings.ToLower(v.Text), "today"):
		d.report(spec.RuleSchema, v.Pos, "%s is a text, but counts from today; write %s: today: 0, or another number of days", v.Path(), v.Key)
		return "", nil
	case v.Kind != cueload.Block:
		return d.literal(v, policy.Form{Type: typ}), nil
	}
	b := d.block(v, Keys(&policy.Bound{}))
	switch field, today := b.Member("field"), b.Member("today"); {
	case b.unsure:
	case (field == nil) == (today == nil):
		d.report(spec.RuleSchema, v.Pos, `%s must have one of field and today, such as {field: "balance"} or {today: 30}`, v.Path())
	case field != nil:
		return "", d.fieldBound(field, typ)
	case typ != policy.TypeDate:
		d.report(spec.RuleSchema, today.Pos, `%s is a day, but the input is of type %s; write type: "date", or a value as the bound`, today.Path(), typ)
	case today.Kind != cueload.Broken:
		if days, err := strconv.Atoi(today.Text); today.Kind == cueload.Number && err == nil && -maxDays <= days && days <= maxDays {
			return "", &policy.Bound{Today: days}
		}
		d.mismatch(today, "a whole number of days from today, such as 0, 30 or -7")
	}
	return "", nil
}

func (d *decoder) fieldBound(v *value, typ policy.Type) *policy.Bound {
	i := d.resolve(d.fields, v)
	if i == spec.Unreadable || d.Fields[i].Type == "" {
		return nil
	}
	if f := d.Fields[i]; f.Type != typ && (!f.Type.Numeric() || !typ.Numeric()) {
		d.report(spec.RuleSchema, v.Pos, "%s names %s, which is of type %s, but the input is of type %s; give that field type: %[4]q", v.Path(), f.Name, f.Type, typ)
		return nil
	}
	return &policy.Bound{Field: v.Text}
}

func (d *decoder) returned(v *value) *policy.Return {
	r := &policy.Return{Name: v.Key}
	b := d.read(v, r, "record")
	if b.has("record") {
		b.forbid("the return is a record, not a plain value; remove it, and write many: true for a list", formKeys...)
		r.Record = d.resolveName(d.records, b.Member("record"))
		return r
	}
	r.Form = d.heldForm(b)
	if r.Many && !b.unsure {
		b.forbid(`only a record comes as many; add record, or write type: "list" for texts`, "many")
	}
	return r
}

func (d *decoder) places(v *value, usual int) int {
	if v != nil && v.Kind == cueload.Number && v.Text == "0" {
		return 0
	}
	return cmp.Or(d.count(v, maxPlaces), usual)
}

func (d *decoder) readRecordInput(in *policy.Input, b block) {
	b.forbid("the input is a record, not a plain value; remove it", "type", "values", "digits", "min", "max", "places")
	if in.Optional {
		b.forbid("leaving a record out would pass none of its provenance rows; remove it, or write two actions", "optional")
	}
	in.Record = d.resolveName(d.records, b.need("record", "the kind of record that its provenance is looked up in"))
	rows := d.read(b.need("provenance", "the tier that each origin of the value needs, such as provenance: on_file: tier: ..."),
		&in.Provenance, onFile, "stated", "unknown")
	if len(rows.Items) == 0 && !rows.unsure {
		d.report(spec.RuleSchema, rows.Pos, "%s has no row, so every value would be refused; add on_file or stated, with a tier", rows.Path())
	}
	in.Provenance = policy.Provenance{OnFile: d.row(rows.Member(onFile)), Stated: d.row(rows.Member("stated")), Unknown: d.row(rows.Member("unknown"))}
}

func (d *decoder) row(v *value) *policy.Row {
	if v == nil {
		return nil
	}
	row := &policy.Row{Tier: spec.Unreadable}
	b := d.read(v, row, "cooling_off")
	b.need("tier", "the tier that such a value needs")
	if v.Key == onFile {
		row.CoolingOff = d.duration(b.Member("cooling_off"))
	} else {
		b.forbid("only a value with a date on file can be old enough; move it to the on_file row", "cooling_off")
	}
	return row
}

// saves returns the names in the order of the inputs.
func (d *decoder) saves(v *value, in scope) (names []string) {
	if v != nil && v.Kind == cueload.List && len(v.Items) == 0 {
		return nil
	}
	for _, item := range d.distinct(v, maxMembers, `["address"]`) {
		switch input := in.action.Input(d.resolveName(in.inputs, item)); {
		case input == nil:
		case input.Type != "":
			d.report(spec.RuleSchema, item.Pos, "%s lists %s, a plain value, but only a record is kept on file; give that input a record and a provenance", v.Path(), input.Name)
		default:
			names = append(names, input.Name)
		}
	}
	slices.SortFunc(names, func(a, b string) int { return in.inputs.index[a] - in.inputs.index[b] })
	return names
}

// decline takes the line alone, or a block that also says why.
func (d *decoder) decline(v *value, in scope) *policy.Decline {
	decline := &policy.Decline{Name: v.Key}
	if v.Kind != cueload.Text {
		v = d.read(v, decline, "say").need("say", "the line that tells the caller")
	}
	decline.Say = d.text(v, in.forLine(policy.LineRefused))
	return decline
}
