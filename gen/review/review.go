// Package review explains a spec to a reader who knows neither Go nor CUE. It
// builds one document, and renders it as Markdown and as a web page.
package review

import (
	"disclosegen/gen"
	"disclosegen/spec"
	"disclosegen/spec/reach"
	"disclosegen/templates/guard/policy"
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
	states  []reach.State             // all that any caller can reach
	actions []*action
	callers callers
}

func newView(s *spec.Spec) *view {
	p := s.Policy
	v := &view{Policy: p, written: s.Written, states: reach.All(p), callers: findCallers(p)}
	for _, a := range p.Actions {
		v.actions = append(v.actions, newAction(p, a))
	}
	return v
}

// The headings that other parts link to.
const (
	callersTitle = "Who can hear and do what"
	gapsTitle    = "What this spec does not protect"
	callTitle    = "How a call goes"
	fieldsTitle  = "Fields"
	actionsTitle = "Actions"
	scriptTitle  = "What the agent says"
)

func (v *view) document() *document {
	sections := []struct {
		title string
		write func(*document)
	}{
		{callersTitle, v.writeCallers},
		{gapsTitle, v.writeGaps},
		{callTitle, v.writeCall},
		{fieldsTitle, v.writeFields},
		{actionsTitle, v.writeActions},
		{scriptTitle, v.writeScript},
	}
	var contents []text
	for _, section := range sections {
		contents = append(contents, linkTo(section.title, plain(section.title)))
	}

	doc := &document{title: "Disclosure review: " + v.Service, language: v.Language}
	doc.paragraph(phrase("What the phone agent may say, remember and do, and for whom, worked out from the rules "+
		"(the spec) that it runs on. The fingerprint of these rules is %. Every entry in the decision log carries it.",
		code(v.Fingerprint)))
	doc.paragraph(notes(&v.Notes))
	doc.paragraph(aside(joined(contents, " · ", " · ")))
	for _, section := range sections {
		doc.add(heading{2, section.title})
		section.write(doc)
	}
	return doc
}
