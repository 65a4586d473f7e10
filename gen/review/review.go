// Package review explains a spec to someone who must approve it, and who knows neither
// Go nor CUE. It builds one document, and renders it as Markdown and as a web page.
// The document has a few pages to sign, and then an annex.
package review

import (
	"strconv"
	"strings"

	"disclosegen/gen"
	"disclosegen/guard/policy"
	"disclosegen/internal/sample"
	"disclosegen/spec"
	"disclosegen/spec/reach"
)

// Generate returns review.md and review.html. The sample calls are about the first of
// the customers or, if that is nil, about an invented one.
func Generate(s *spec.Spec, customers *sample.Sample) ([]gen.File, error) {
	v := newView(s)
	v.customers = customers
	doc := v.document()
	return []gen.File{
		{Path: "review.md", Content: renderMarkdown(doc)},
		{Path: "review.html", Content: renderHTML(doc)},
	}, nil
}

// view is a spec together with what the runtime decides about it.
type view struct {
	*policy.Policy
	written   func(path ...string) bool // false for a key that is left to its default
	customers *sample.Sample

	states  []reach.State // all that any caller can reach, in any role
	ways    []*way
	actions []*action
	callers []*caller // the rows of the first table
	risks   []risk    // worst first

	// These say what a caller must do to reach each stage, to hold each tier, and to have the call be
	// about a customer. The review uses them because the names of stages and tiers tell a reader nothing.
	toStage, toTier []text
	toCustomer      text

	identifier text // What this spec's callers know the identifier as, such as "the customer number".
}

func newView(s *spec.Spec) *view {
	p := s.Policy
	v := &view{Policy: p, written: s.Written, states: reach.All(p), ways: findWays(p), identifier: identifierLabel(p)}
	for stage := range policy.StageID(len(p.Stages)) {
		v.toStage = append(v.toStage, v.stepsTo(func(s reach.State) bool { return s.Stage >= stage }))
	}
	for tier := range policy.Tier(len(p.Tiers)) {
		v.toTier = append(v.toTier, v.stepsTo(func(s reach.State) bool { return s.RequestTier() >= tier }))
	}
	v.toCustomer = v.stepsTo(reach.State.HasCustomer)
	for _, state := range v.states {
		v.states = append(v.states, state.InRoles(p)...)
	}
	for i, source := range p.Actions {
		a, n := newAction(p, source), strconv.Itoa(i+1)
		a.section = section{requestsSection.number + n, title(a.label()).String(), "request-" + n}
		v.actions = append(v.actions, a)
	}
	v.callers = v.findCallers()
	v.risks = v.findRisks()
	return v
}

// section is a heading that other parts refer to. On paper they do so by its number.
type section struct{ number, title, anchor string }

// The signed parts have numbers, and those of the annex have letters.
var (
	callersSection  = section{"1", "Who can hear and do what", "callers"}
	requiredSection = section{"2", "Words that must be said", "required"}
	risksSection    = section{"3", "Risks that you accept", "risks"}
	approvalSection = section{"4", "Approval", "approval"}

	callsSection    = section{"A", "Sample calls", "calls"}
	checksSection   = section{"B", "Checking the caller", "checks"}
	fieldsSection   = section{"C", "Information", "information"}
	requestsSection = section{"D", "Requests", "requests"}
	exitsSection    = section{"E", "Leaving the script", "exits"}
	scriptSection   = section{"F", "Other fixed lines", "lines"}
	namesSection    = section{"G", "For your engineers", "names"}
)

const annexAnchor = "annex"

func (s section) heading(level int) heading {
	return heading{level, s.number + ". " + s.title, s.anchor}
}

// link reads "part 3" or "annex D2".
func (s section) link() text {
	if _, err := strconv.Atoi(s.number); err == nil {
		return linkTo(s.anchor, plain("part "+s.number))
	}
	return linkTo(s.anchor, plain("annex "+s.number))
}

// mark is a link with only the number, for the end of an item.
func (s section) mark() text { return phrase("(%)", linkTo(s.anchor, plain(s.number))) }

func (s section) entry() text { return linkTo(s.anchor, plain(s.number+". "+s.title)) }

// part is a section with its contents.
type part struct {
	section
	write    func(*document)
	supports section // the signed part that a part of the annex leads back to
}

func (v *view) signedParts() []part {
	return []part{
		{section: callersSection, write: v.writeCallers},
		{section: requiredSection, write: v.writeRequired},
		{section: risksSection, write: v.writeRisks},
		{section: approvalSection, write: v.writeApproval},
	}
}

func (v *view) annexParts() []part {
	return []part{
		{callsSection, v.writeCalls, callersSection},
		{checksSection, v.writeChecks, callersSection},
		{fieldsSection, v.writeFields, callersSection},
		{requestsSection, v.writeActions, callersSection},
		{exitsSection, v.writeExits, requiredSection},
		{scriptSection, v.writeScript, requiredSection},
		{namesSection, v.writeNames, approvalSection},
	}
}

func (v *view) document() *document {
	doc := &document{title: "Disclosure review: " + v.Service, language: v.Language, fingerprint: v.Fingerprint}
	doc.paragraph(phrase("This review says what the phone agent of % can tell a caller, and do for them. It is worked out from the rules that the agent runs on, "+
		"whose fingerprint is %. You sign parts 1 to 4. The % has sample calls and every rule in full.",
		plain(v.Service), strong(plain(v.Fingerprint)), linkTo(annexAnchor, plain("annex"))))
	doc.paragraph(notes(&v.Notes))
	for _, part := range v.signedParts() {
		doc.add(part.heading(2))
		part.write(doc)
	}
	v.writeAnnex(doc)
	return doc
}

func (v *view) writeApproval(doc *document) {
	t := newTable("Name", "Position", "Date", "Signature")
	t.class = "form"
	t.row(text{}, text{}, text{}, text{})
	doc.paragraph(phrase("I have read parts 1 to 3. I approve the rules of the phone agent of % that have the fingerprint %, and I accept the risks in part 3. "+
		"A change to a rule gives a new fingerprint, which this approval does not cover.", plain(v.Service), strong(plain(v.Fingerprint))))
	doc.table(t)
}

func (v *view) writeAnnex(doc *document) {
	parts := v.annexParts()
	var contents []text
	for _, part := range parts {
		contents = append(contents, part.entry())
	}
	doc.add(heading{2, "Annex", annexAnchor})
	doc.paragraph(joined(contents, " · ", " · "))
	doc.paragraph(sentences(
		plain("Words in quotation marks are the agent's own. It puts a value in place of each label in brackets."),
		when(v.Currency != "", phrase("Amounts of money are in %.", plain(v.Currency))),
		when(v.TimeZone != "", phrase("A day is one in the time zone %.", plain(strings.ReplaceAll(v.TimeZone, "_", " "))))))
	for _, part := range parts {
		doc.add(part.heading(2))
		doc.paragraph(aside(phrase("Back to %", part.supports.entry())))
		part.write(doc)
	}
}
