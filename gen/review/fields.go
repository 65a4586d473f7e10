package review

import (
	"cmp"
	"slices"

	"disclosegen/templates/guard/policy"
)

func (v *view) writeFields(doc *document) {
	if len(v.Fields) == 0 {
		doc.paragraph(plain("The spec has no fields."))
		return
	}
	doc.paragraph(plain("A field is one fact about the customer or the call. The table follows each through the stages, the earliest spoken first."))
	doc.list(
		phrase("%: the caller may hear it. If it is not in the prompt, the language model is given it on request.", strong("Spoken")),
		phrase("%: the agent keeps it with the conversation, and cannot erase it.", strong("In memory")),
		phrase("%: the language model sees it on every turn, until the call closes.", strong("In the prompt")),
		phrase("%: the prompt shows only that it has a value.", strong("Masked")),
	)
	t := newTable("Field", "From the start")
	t.matrix = true
	for _, stage := range v.Stages[1:] {
		t.head = append(t.head, "From "+stage.Name)
	}
	exposures := map[exposure]text{}
	earliestFirst := func(a, b *policy.Field) int { return cmp.Compare(a.Speak, b.Speak) }
	for _, f := range slices.SortedStableFunc(slices.Values(v.Fields), earliestFirst) {
		cells := make([]text, len(t.head))
		cells[0] = describeField(f)
		for stage := range policy.StageID(len(v.Stages)) {
			if e := v.exposureAt(f, stage); stage == 0 || e != v.exposureAt(f, stage-1) {
				if exposures[e].empty() {
					exposures[e] = e.text()
				}
				cells[stage+1] = exposures[e]
			}
		}
		t.row(cells...)
	}
	doc.table(t)
}

func describeField(f *policy.Field) text {
	name := code(f.Name)
	if f.Type != policy.TypeText || len(f.Values) > 0 {
		name = phrase("% %", name, aside(phrase("· %", kind(f.Type, f.Values))))
	}
	return lines(name, notes(&f.Notes))
}

// exposure is where a field's value can be at one stage.
type exposure struct {
	spoken, inMemory, masked bool
	inQuestion               bool // the name, which the model sees while it waits for a yes
}

func (v *view) exposureAt(f *policy.Field, stage policy.StageID) exposure {
	inMemory := stage >= f.Memory
	return exposure{
		spoken:     stage >= f.Speak,
		inMemory:   inMemory,
		masked:     inMemory && f.Masked,
		inQuestion: stage == f.Speak && f == v.NameField(),
	}
}

func (e exposure) text() text {
	speech := plain("Not spoken")
	if e.spoken {
		speech = strong("Spoken")
	}
	switch {
	case e.masked:
		return lines(speech, aside(plain("In memory, masked")))
	case e.inMemory:
		return lines(speech, aside(plain("In memory, in the prompt")))
	case e.inQuestion:
		return lines(speech, aside(plain("In the prompt, not in memory")))
	case e.spoken:
		return lines(speech, aside(plain("On request, not in memory")))
	}
	return aside(plain("Withheld"))
}
