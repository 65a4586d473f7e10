package review

import (
	"disclosegen/guard/policy"
)

func (v *view) writeNames(doc *document) {
	doc.paragraph(claim("log-fingerprint", "This is for reading the rules themselves (the spec) and the evidence log. Each entry in the log carries the fingerprint %.", code(v.Fingerprint)))
	t := newTable("In this review", "In the spec and the log")
	t.class = "names"
	row := func(label text, kind, name string) {
		t.row(tagged(kind+" "+name, label), phrase("% %", title(kind), code(name)))
	}
	for i, stage := range v.Stages[1:] {
		row(v.from(policy.StageID(i+1)), "stage", stage.Name)
	}
	for i, tier := range v.Tiers[1:] {
		if steps := v.toTier[i+1]; !steps.empty() {
			row(phrase("Allowed after %", steps), "tier", tier)
		}
	}
	t.row(capital(v.identifier), code("identifier"))
	for _, f := range v.Factors {
		row(title(factorLabel(f)), "factor", f.Name)
	}
	for _, r := range v.Roles {
		row(title(roleLabel(r)), "role", r.Name)
	}
	for _, f := range v.Fields {
		row(title(fieldLabel(f)), "field", f.Name)
	}
	for _, r := range v.Records {
		row(title(recordLabel(r.Name)), "record", r.Name)
	}
	for _, r := range v.Responses {
		row(title(called("", r.Name)), "response", r.Name)
	}
	for _, e := range v.Exits {
		row(title(exitLabel(e)), "exit", e.Name)
	}
	for _, a := range v.actions {
		row(strong(title(a.label())), "action", a.Name)
		for _, former := range a.Was {
			row(plain("… in earlier records"), "action", former)
		}
		for _, c := range a.circumstances {
			logged := claim("logged-rule", "Rule %", code(a.Rule(a.decide(aboveAll, &c))))
			if c.when != nil && c.when.Notice != "" {
				logged = lines(logged, phrase("Notice %", code(a.RowNoticePlace(c.when))))
			}
			t.row(tagged(a.Name+" "+c.id(), phrase("… if %", c.clause)), logged)
		}
	}
	doc.table(t)

	t = newTable("For", "The model is told")
	for _, a := range v.actions {
		t.row(title(a.label()), plain(a.About))
	}
	for _, e := range v.Exits {
		if e.About != "" {
			t.row(title(exitLabel(e)), plain(e.About))
		}
	}
	doc.titledTable("Instructions to the language model", plain("The model chooses among the requests, and when to leave the script, by these words."), t)
}
