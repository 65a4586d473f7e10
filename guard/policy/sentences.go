package policy

import (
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

// Hears reports whether the runtime knows the number words of the spec's language.
func (p *Policy) Hears() bool { return p.English() || p.language() == "de" }

// Called returns a label or else, in English, a name as words. In another language the
// name has no accents, and may not be in that language at all.
func (p *Policy) Called(label, name string) string {
	if label != "" || !p.English() {
		return label
	}
	return strings.ReplaceAll(name, "_", " ")
}

// Sentence says a value and what it is, such as "The balance is 12.00."
func (p *Policy) Sentence(label, name string, v any) string {
	_, isList := v.([]string)
	_, isBool := v.(bool)
	return p.sentence(p.Called(label, name), p.Words.Speak(v), isList || isBool)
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

func (p *Policy) sentence(name, spoken string, asHeading bool) string {
	switch {
	case name == "":
		return spoken + "."
	case asHeading:
		return p.Words.ListIs.With("name", name, "value", spoken)
	}
	return p.Words.ValueIs.With("name", name, "value", spoken)
}

// Summary returns the sentences that say what a request is, with a placeholder for each
// input that it has. With nil inputs, it has them all.
func (p *Policy) Summary(a *Action, inputs map[string]any) Text {
	var sentences []string
	if called := p.Called(a.Label, withArticle(a.Name)); called != "" {
		sentences = append(sentences, p.Words.RequestIs.With("action", called))
	}
	for _, in := range a.Inputs {
		name, spoken := p.Called(in.Label, in.Name), "{"+in.Name+"}"
		picked := value.As[value.Picked](inputs[in.Name])
		if name != "" && (value.IsTheOneOnFile(inputs[in.Name]) || picked.Parts != nil && picked.Called == p.Record(in.Record).OnFile) {
			spoken = p.Words.OnFile
		}
		if inputs == nil || inputs[in.Name] != nil {
			sentences = append(sentences, p.sentence(name, spoken, in.Type == TypeList || in.Type == TypeBool))
		}
	}
	return Text(strings.Join(sentences, " "))
}

// withArticle makes "reissue_card" read as "reissue the card".
func withArticle(name string) string {
	const verbs = " add block book cancel change close freeze mail move open order pay reissue remove renew replace request reset send ship stop swap update "
	if verb, thing, ok := strings.Cut(name, "_"); ok && strings.Contains(verbs, " "+verb+" ") {
		return verb + " the " + thing
	}
	return name
}

// AskPart returns the question for one part of a record, or "" if its name cannot be said.
func (p *Policy) AskPart(part string) string {
	if name := p.Called("", part); name != "" {
		return p.Words.AskPart.With("name", strings.TrimSpace(digitsAfterLetters.ReplaceAllString(name, "$1 $2")))
	}
	return ""
}

var (
	digitsAfterLetters = regexp.MustCompile(`([a-z])(\d)`)
	code               = regexp.MustCompile(`^\+?[A-Z\d]+([ -][A-Z\d]+)*$`)
)

// Spell says a number or a code one character at a time: "NB-1001" is "N B, 1 0 0 1".
// Any other text is left as it is.
func Spell(text string) string {
	if len(text) < 4 || !code.MatchString(text) || !strings.ContainsAny(text, "0123456789") {
		return text
	}
	groups := strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || r == '-' })
	for i, group := range groups {
		if len(group) > 4 && !strings.ContainsAny(group, "0123456789") {
			return text // a word in capitals
		}
		groups[i] = strings.Join(strings.Split(group, ""), " ")
	}
	return strings.Join(groups, ", ")
}
