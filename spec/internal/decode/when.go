package decode

import (
	"slices"

	"disclosegen/spec"
	"disclosegen/spec/internal/finding"
	"disclosegen/templates/guard/policy"
)

// when leaves the test nil if it cannot be read.
func (d *decoder) when(v *value, in scope) *policy.When {
	w := &policy.When{Name: v.Key, Tier: policy.Never}
	b := d.read(v, w, "tier")
	if tier := b.need("tier", `the tier that it raises the action to, or tier: "never"`); tier == nil || tier.Text != never {
		w.Tier = d.tier(tier)
	}
	onInput, onField, onChange := b.has("input") || b.has("above"), b.has("field") || b.has("is"), b.has("changed") || b.has("within")
	switch {
	case onInput && !onField && !onChange:
		w.Test = d.inputTest(b, in)
	case onField && !onInput && !onChange:
		w.Test = d.fieldTest(b)
	case onChange && !onInput && !onField:
		w.Test = d.changeTest(b)
	case !b.unsure:
		d.report(spec.RuleSchema, b.Pos, "%s must make exactly one test; write input with above, field with is, or changed with within", b.Path())
	}
	return w
}

func (d *decoder) inputTest(b block, in scope) policy.Test {
	name, above := b.need("input", "the input to compare"), b.need("above", "the greatest value to which the row does not apply")
	switch input := in.action.Input(d.resolveName(in.inputs, name)); {
	case input == nil:
	case isOrdered(input.Type):
		if limit := d.literal(above, input.Type); limit != "" {
			return policy.Above{Subject: policy.Subject{Input: input.Name}, Limit: limit}
		}
	case input.Type != "" || input.Record != "":
		d.report(spec.RuleSchema, name.Pos, `%s compares %s, which is not a number or a date; give that input type: "int", "decimal" or "date"`, b.Path(), input.Name)
	}
	return nil
}

func (d *decoder) fieldTest(b block) policy.Test {
	name, is := b.need("field", "the field to compare"), b.need("is", "the value for which the row applies")
	i := d.resolve(d.fields, name)
	if i == spec.Unreadable {
		return nil
	}
	f := d.Fields[i]
	if f.Type == policy.TypeList {
		d.report(spec.RuleSchema, name.Pos, "%s compares %s, which is a list; test a field that holds one value", b.Path(), f.Name)
	}
	wanted := d.literal(is, f.Type)
	if wanted != "" && f.Values != nil && !slices.Contains(f.Values, wanted) {
		d.report(spec.RuleSchema, is.Pos, "%s would never apply, because %s is not one of the values of %s; %s", b.Path(), finding.Quote(wanted), f.Name, d.suggest(wanted, f.Values))
	}
	return policy.Is{Subject: policy.Subject{Field: f.Name}, Values: []string{wanted}}
}

func (d *decoder) changeTest(b block) policy.Test {
	record := d.resolveName(d.records, b.need("changed", "the kind of record whose change counts"))
	period := d.duration(b.need("within", "how far back a change counts, such as within: days: 30"))
	if record == "" || period == 0 {
		return nil
	}
	return policy.Within{Subject: policy.Subject{Changed: record}, Period: period}
}
