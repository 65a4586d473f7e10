package policy

import (
	"cmp"
	"regexp"
	"strings"

	"disclosegen/guard/match"
	"disclosegen/guard/value"
)

// Spell writes a text of a form so that a speech synthesiser cannot misread it: "NB-1001" is
// "N B, 1 0 0 1". A text with no type is spelt only if it looks like a code or an e-mail address.
func (w *Words) Spell(form Form, text string) string {
	written := value.Text(form.Value(text))
	switch {
	case len(form.Values) > 0:
		return strings.ReplaceAll(text, "_", " ")
	case written == "", form.Type == TypeName:
		return text
	case form.Type == TypeEmail, !form.Typed() && plainEmail.MatchString(text):
		return w.spellEmail(strings.ToLower(written))
	case form.Type == TypePhone:
		return w.spellGroups(match.NumberGroups(written, form.Region))
	case form.Type == TypePostcode:
		return w.spellGroups(postcodeGroups(written, form.Region))
	case form.Typed():
		return w.spellGroups(inGroups(written))
	case looksLikeCode(text):
		return w.spellGroups(strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || r == '-' }))
	}
	return text
}

var (
	plainEmail  = regexp.MustCompile(`^[^@\s]+@[^@\s]+\.\pL+$`)
	code        = regexp.MustCompile(`^\+?[A-Z\d]+([ -][A-Z\d]+)*$`)
	clockTime   = regexp.MustCompile(`^(1[0-2]|0?[1-9]) ?[AP]M$`)
	capitalWord = regexp.MustCompile(`(^|[ -])[A-Z]{5,}([ -]|$)`)
)

// looksLikeCode leaves out a short number, which is more often a count or a house.
func looksLikeCode(text string) bool {
	if !code.MatchString(text) || !strings.ContainsAny(text, "0123456789") {
		return false
	}
	isShortNumber := len(text) < 4 && strings.Trim(text, "0123456789") == ""
	return !isShortNumber && !clockTime.MatchString(text) && !capitalWord.MatchString(text)
}

// inGroups breaks up a text that is too long to follow in one breath.
func inGroups(text string) (groups []string) {
	const longest, size = 6, 4
	rest := []rune(text)
	for len(rest) > longest {
		groups, rest = append(groups, string(rest[:size])), rest[size:]
	}
	return append(groups, string(rest))
}

func (w *Words) spellGroups(groups []string) string {
	var said strings.Builder
	previous := ""
	for _, group := range groups {
		for i, r := range group {
			switch {
			case previous == "":
			case i == 0, previous == "A": // before a space, an A is read as the article
				said.WriteString(", ")
			default:
				said.WriteString(" ")
			}
			previous = w.symbol(r)
			said.WriteString(previous)
		}
	}
	return said.String()
}

// spellEmail spells the mailbox, in which Shayne and Shane sound alike.
func (w *Words) spellEmail(address string) string {
	mailbox, domain, _ := strings.Cut(address, "@")
	for _, r := range ".-" {
		if word := w.symbol(r); word != string(r) {
			domain = strings.ReplaceAll(domain, string(r), " "+word+" ")
		}
	}
	return w.spellGroups([]string{strings.ToUpper(mailbox)}) + ", " + w.symbol('@') + " " + domain
}

func (w *Words) symbol(r rune) string {
	word := ""
	switch r {
	case '@':
		word = w.At
	case '.':
		word = w.Dot
	case '-':
		word = w.Dash
	case '_':
		word = w.Underscore
	case '+':
		word = w.Plus
	}
	return cmp.Or(word, string(r))
}

// EndsInLetterA reports whether a spelt text ends in an A, which needs a pause before the next word.
func EndsInLetterA(spelt string) bool { return strings.HasSuffix(spelt, " A") }
