package policy

import (
	"cmp"
	"regexp"
	"strings"

	"disclosegen/guard/value"
)

// The sentences that are said where a spec gives no words of its own.

func (p *Policy) language() string {
	language, _, _ := strings.Cut(p.Language, "-")
	return language
}

// English reports whether names, which are in English letters, can be said.
func (p *Policy) English() bool { return p.language() == "en" }

// Called returns a label or else, in English, a name as words. In another language the
// name has no accents, and may not be in that language at all.
func (p *Policy) Called(label, name string) string {
	if label != "" || !p.English() {
		return label
	}
	return strings.ReplaceAll(name, "_", " ")
}

// Sentence says a value and what it is, such as "The balance is 12 dollars." spoken is the value in words.
func (p *Policy) Sentence(label, name string, v any, spoken string) string {
	return p.sentence(label, name, BaseOf(v), spoken)
}

// NextStep tells a caller who cannot be helped what they can do.
func (p *Policy) NextStep() string {
	if p.Handoff != nil {
		return p.Words.AskForPerson
	}
	return p.Words.NextStep
}

// Nothing says that there is no value, and of what, so that it is not taken for a failed check.
func (p *Policy) Nothing(label, name string) string {
	if called := p.Called(label, name); called != "" {
		return p.Words.NoneOf.With("name", called)
	}
	return p.Words.NoValue
}

func (p *Policy) sentence(label, name string, t Type, spoken string) string {
	called := p.Called(label, name)
	switch {
	case called == "":
		return spoken + "."
	case t == TypeList, t == TypeBool, p.English() && !IsSingularNoun(label, name):
		return p.Words.ListIs.With("name", called, "value", spoken)
	}
	return p.Words.ValueIs.With("name", called, "value", spoken)
}

// actionCalled returns an action by its label or, in English, by its name.
func (p *Policy) actionCalled(a *Action) string {
	if a.Label != "" || !p.English() {
		return a.Label
	}
	return cmp.Or(a.AsVerb(), "your "+p.Called("", strings.TrimSuffix(a.Name, "_request"))+" request")
}

// Summary returns the sentences that say what a request is, with a placeholder for each
// input that it has. With nil inputs, it has them all.
func (p *Policy) Summary(a *Action, inputs map[string]any) Text {
	var sentences []string
	if called := p.actionCalled(a); called != "" {
		sentences = append(sentences, p.Words.RequestIs.With("action", called))
	}
	for _, in := range a.Inputs {
		if inputs == nil || inputs[in.Name] != nil {
			sentences = append(sentences, p.inputSentence(in, inputs[in.Name]))
		}
	}
	for _, q := range a.Quote {
		if q.Type == TypeMoney {
			sentences = append(sentences, p.sentence(q.Label, q.Name, q.Type, "{"+q.Name+"}"))
		}
	}
	return Text(strings.Join(sentences, " "))
}

func (p *Policy) inputSentence(in *Input, v any) string {
	called, spoken := p.Called(in.Label, in.Name), "{"+in.Name+"}"
	record, picked := p.Record(in.Record), value.As[value.Picked](v)
	switch {
	case record == nil, called == "":
	case value.IsTheOneOnFile(v), picked.Parts != nil && picked.Called == record.OnFile:
		spoken = p.Words.OnFile
	case p.Words.RequestFor != "" && record.labelNames(called) && (picked.Parts != nil || len(record.Label.Placeholders()) == len(record.Parts)):
		return p.Words.RequestFor.With("record", spoken) // not "The card is the card ending ..."
	}
	return p.sentence(in.Label, in.Name, in.Type, spoken)
}

func (r *Record) labelNames(noun string) bool {
	return strings.Contains(" "+strings.ToLower(r.Label.Fixed())+" ", " "+strings.ToLower(noun)+" ")
}

// ScriptLine returns the script's words for one of an action's lines. The default ok says what was done.
func (p *Policy) ScriptLine(a *Action, line Line) Text {
	onlyTells := !a.Irreversible && len(a.Returns) > 0
	if called := p.actionCalled(a); line == LineOK && p.Words.Done != "" && called != "" && !onlyTells {
		return Text(p.Words.Done.With("action", called))
	}
	return p.Script[line]
}

// AskPart returns the question for one part of a record, or "" if its name cannot be said.
func (p *Policy) AskPart(part string) string {
	name, question := p.Called("", part), p.Words.AskPart
	if name == "" {
		return ""
	}
	if firstLine.MatchString(part) {
		return question.With("name", "first line of the address")
	}
	if !IsSingularNoun("", part) {
		question = cmp.Or(p.Words.AskOther, question)
	}
	return question.With("name", strings.TrimSpace(digitsAfterLetters.ReplaceAllString(name, "$1 $2")))
}

var (
	digitsAfterLetters = regexp.MustCompile(`([a-z])(\d)`)
	firstLine          = regexp.MustCompile(`^(address_)?line_?1$`)
)
