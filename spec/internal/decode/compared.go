package decode

import (
	"slices"

	"disclosegen/guard/compare"
	"disclosegen/guard/policy"
	"disclosegen/internal/prose"
	"disclosegen/spec"
)

// readAnswerField reads the field that holds a question's right answer. The question takes that field's type.
func (d *decoder) readAnswerField(q *policy.Question, b block) {
	v := b.Member("field")
	b.forbid("the question has its field's type; remove it", formKeys...)
	i := d.resolve(d.fields, v)
	if i == spec.Unreadable {
		return
	}
	switch f := d.Fields[i]; {
	case f.Type == "": // it could not be read
	case !compare.Supports(f.Type):
		d.report(spec.RuleSchema, v.Pos, "%s names %s, of type %s, which cannot be compared with speech; give that field the type %s, or remove field and let the backend check the answer",
			v.Path(), f.Name, f.Type, prose.Or(asStrings(compare.Types())))
	case f.From != "":
		d.report(spec.RuleSchema, v.Pos, "%s names %s, which comes from the call and not from the customer's profile; name a field that the backend holds", v.Path(), f.Name)
	default:
		q.Field, q.Form = f.Name, f.Form
		q.BySign = nil // Those words are for the field's own lines.
	}
}

func hasField(question *value) bool { return question.Member("field") != nil }

// checkAllOrNoFields refuses a factor that the runtime and the backend would each check a part of.
func (d *decoder) checkAllOrNoFields(of *value) {
	with := slices.IndexFunc(of.Items, hasField)
	without := slices.IndexFunc(of.Items, func(q *value) bool { return !hasField(q) && q.Member("ask") != nil })
	if with >= 0 && without >= 0 {
		d.report(spec.RuleSchema, of.Items[without].Pos, "%s has no field, but %s has; give every question of the factor a field, or none",
			of.Items[without].Path(), of.Items[with].Path())
	}
}

// checkComparedParts makes sure that the backend has something to search by, and that a near miss earns nothing.
func (d *decoder) checkComparedParts(b block) {
	parts := b.Member("parts")
	i := slices.IndexFunc(parts.Items, hasField)
	if i < 0 {
		return
	}
	at := parts.Items[i].Member("field")
	if !slices.ContainsFunc(parts.Items, func(part *value) bool { return !hasField(part) }) {
		d.report(spec.RuleSchema, at.Pos, `%s has a field in every part, which leaves the backend nothing to search by; add a part such as born: {type: "date", ask: "..."}`, parts.Path())
	}
	if d.Identifier.Grants > 0 && d.Identifier.Grants != spec.Unreadable {
		d.report(spec.RuleSchema, at.Pos, "%s would let a near miss earn the tier in identifier.grants; remove field, or remove grants and ask a factor", at.Path())
	}
}
