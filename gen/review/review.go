// Package review explains a spec to someone who must approve it, and who knows neither
// Go nor CUE. It builds one document, and renders it as Markdown and as a web page.
package review

import (
	"disclosegen/gen"
	"disclosegen/guard/policy"
	"disclosegen/spec"
	"disclosegen/spec/reach"
)

// Generate returns review.md and review.html.
func Generate(s *spec.Spec) ([]gen.File, error) {
	doc := newView(s).document()
	return []gen.File{
		{Path: "review.md", Content: renderMarkdown(doc)},
		{Path: "review.html", Content: renderHTML(doc)},
	}, nil
}

// view is a spec together with what the runtime decides about it.
type view struct {
	*policy.Policy
	written func(path ...string) bool // false for a key that is left to its default
	states  []reach.State             // all that any caller can reach, in any role
	actions []*action
	callers callers
	// What a caller must do for each stage and each tier, since their names tell a reader nothing.
	toStage, toTier []text
	toCustomer      text // for the call to be about one
}

func newView(s *spec.Spec) *view {
	p := s.Policy
	v := &view{Policy: p, written: s.Written, states: reach.All(p), callers: findCallers(p)}
	for stage := range policy.StageID(len(p.Stages)) {
		v.toStage = append(v.toStage, v.waysTo(func(s reach.State) bool { return s.Stage >= stage }))
	}
	for tier := range policy.Tier(len(p.Tiers)) {
		v.toTier = append(v.toTier, v.waysTo(func(s reach.State) bool { return s.RequestTier() >= tier }))
	}
	v.toCustomer = v.waysTo(reach.State.HasCustomer)
	for _, state := range v.states {
		v.states = append(v.states, state.InRoles(p)...)
	}
	for _, a := range p.Actions {
		v.actions = append(v.actions, newAction(p, a))
	}
	return v
}

// The headings that other parts link to.
const (
	fieldsTitle  = "Information"
	actionsTitle = "Requests"
)

func (v *view) document() *document {
	sections := []struct {
		title string
		write func(*document)
	}{
		{"Who can hear and do what", v.writeCallers},
		{"Risks that remain", v.writeGaps},
		{"Sample calls", v.writeCalls},
		{"Checking the caller", v.writeChecks},
		{fieldsTitle, v.writeFields},
		{actionsTitle, v.writeActions},
		{"Other fixed lines", v.writeScript},
		{"Appendix of names", v.writeNames},
		{"Approval", v.writeApproval},
	}
	var contents []text
	for _, section := range sections {
		contents = append(contents, linkTo(section.title, plain(section.title)))
	}

	doc := &document{title: "Disclosure review: " + v.Service, language: v.Language, fingerprint: v.Fingerprint}
	doc.paragraph(plain("This tells what the phone agent may say and do, and for whom. It is worked out from the rules that the agent runs on."))
	doc.paragraph(sentences(
		when(v.Currency != "", phrase("Amounts of money are in %.", plain(v.Currency))),
		when(v.TimeZone != "", phrase("“Today” is the day in the time zone %.", plain(v.TimeZone)))))
	doc.paragraph(notes(&v.Notes))
	doc.paragraph(aside(joined(contents, " · ", " · ")))
	for _, section := range sections {
		doc.add(heading{2, section.title})
		section.write(doc)
	}
	return doc
}

func (v *view) writeApproval(doc *document) {
	doc.paragraph(phrase("I have read this review of the phone agent of %. I approve its rules, and I accept the risks that are listed. "+
		"A change to a rule gives a new fingerprint, which this approval does not cover.", plain(v.Service)))
	t := newTable("Fingerprint of the rules", v.Fingerprint)
	t.class = "form"
	for _, blank := range []string{"Name", "Position", "Date", "Signature"} {
		t.row(plain(blank), text{})
	}
	doc.table(t)
}
