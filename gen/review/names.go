package review

import (
	"disclosegen/guard/policy"
)

func (v *view) writeNames(doc *document) {
	doc.paragraph(phrase("This is for reading the rules themselves (the spec) and the decision log. Each entry in the log carries the fingerprint %.", code(v.Fingerprint)))
	t := newTable("In this review", "In the spec and the log")
	t.class = "names"
	row := func(label text, kind, name string) { t.row(label, phrase(kind+" %", code(name))) }
	for i, stage := range v.Stages[1:] {
		row(v.from(policy.StageID(i+1)), "Stage", stage.Name)
	}
	for i, tier := range v.Tiers[1:] {
		if ways := v.toTier[i+1]; !ways.empty() {
			row(phrase("Allowed after %", ways), "Tier", tier)
		}
	}
	for _, f := range v.Factors {
		row(title(factorLabel(f)), "Factor", f.Name)
	}
	for _, r := range v.Roles {
		row(title(roleLabel(r)), "Role", r.Name)
	}
	for _, f := range v.Fields {
		row(title(fieldLabel(f)), "Field", f.Name)
	}
	for _, r := range v.Records {
		row(title(recordLabel(r.Name)), "Record", r.Name)
	}
	for _, r := range v.Responses {
		row(title(called("", r.Name)), "Response", r.Name)
	}
	for _, a := range v.actions {
		row(strong(title(a.label())), "Action", a.Name)
		for _, c := range a.circumstances {
			row(phrase("… if %", c.clause), "Rule", a.Rule(a.decide(aboveAll, &c)))
		}
	}
	doc.table(t)
}
