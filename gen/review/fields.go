package review

import (
	"cmp"
	"slices"

	"disclosegen/spec"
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
	for _, stage := range v.Stages {
		t.head = append(t.head, "From "+stage.Name)
	}
	exposures := map[exposure]text{}
	earliestFirst := func(a, b *spec.Field) int { return cmp.Compare(a.Speak.Rank, b.Speak.Rank) }
	for _, f := range slices.SortedStableFunc(slices.Values(v.Fields), earliestFirst) {
		cells := make([]text, len(t.head))
		cells[0] = describeField(f)
		for rank := range len(v.Stages) + 1 {
			if e := exposureAt(f, rank); rank == 0 || e != exposureAt(f, rank-1) {
				if exposures[e].empty() {
					exposures[e] = e.text()
				}
				cells[rank+1] = exposures[e]
			}
		}
		t.row(cells...)
	}
	doc.table(t)
}

func describeField(f *spec.Field) text {
	name := code(f.Name)
	if f.Type != spec.TypeText || len(f.Values) > 0 {
		name = phrase("% %", name, aside(phrase("· %", kind(f.Type, f.Values))))
	}
	return lines(name, notes(&f.Node))
}

// exposure is where a field's value can be at one stage.
type exposure struct {
	spoken, inMemory, masked bool
	inQuestion               bool // the name, which the model sees while it waits for a yes
}

func exposureAt(f *spec.Field, rank int) exposure {
	inMemory := rank >= f.Memory.Rank
	return exposure{
		spoken:     rank >= f.Speak.Rank,
		inMemory:   inMemory,
		masked:     inMemory && f.Masked,
		inQuestion: rank == f.Speak.Rank && f.Speak.On == spec.OnLookup,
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
