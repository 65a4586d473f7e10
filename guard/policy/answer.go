package policy

import (
	"cmp"
	"regexp"
	"strings"
	"unicode"

	"disclosegen/guard/match"
	"disclosegen/guard/value"
)

// Form is the type of an answer, or of a part of a record.
type Form struct {
	Type   Type
	Digits int // 0 for any length
}

// Form returns the form of the question's answer.
func (q *Question) Form() Form { return Form{q.Type, q.Digits} }

// Typed reports whether the runtime can tell an answer from other words.
func (f Form) Typed() bool { return f.Digits > 0 || f.Type != "" && f.Type != TypeText }

// Written returns an answer in its type's one written form, and whether it is a whole one.
// Only a whole answer is checked, or costs an attempt.
func (f Form) Written(answer string) (written string, whole bool) {
	if !value.Sayable(answer) {
		return "", false
	}
	switch {
	case f.Digits > 0, f.Type == TypeDigits:
		written, _ = match.Digits(answer)
		return written, written != "" && (f.Digits == 0 || len(written) == f.Digits)
	case f.Type == TypeCode:
		written = strings.ToUpper(strings.Join(strings.FieldsFunc(match.Plain(answer), notAlphanumeric), ""))
	case f.Type == TypeEmail:
		written = strings.ToLower(strings.ReplaceAll(match.Plain(answer), " ", ""))
		return written, email.MatchString(written)
	case f.Type == TypePhone:
		written = match.Number(answer)
	case f.Type == TypeDate, f.Type == TypeDecimal:
		if !thousands.MatchString(answer) {
			written = value.Canonical(f.Type.Parse(answer))
		}
	default:
		written = answer
	}
	return written, written != ""
}

var email = regexp.MustCompile(`^[^@]+@[^@]+\.[^@]+$`)

func notAlphanumeric(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// Value returns an answer as a date, a decimal or a text, or nil if it is not a whole one.
func (f Form) Value(answer string) any {
	switch written, whole := f.Written(answer); {
	case !whole:
		return nil
	case f.Type == TypeDate, f.Type == TypeDecimal:
		return f.Type.Parse(written)
	default:
		return written
	}
}

// Questions returns the factor's questions. A plain factor has one, with no name.
func (f *Factor) Questions() []*Question {
	if len(f.Of) > 0 {
		return f.Of
	}
	return []*Question{{Type: f.Type, Digits: f.Digits, Ask: f.Ask}}
}

// Needed returns how many of the factor's questions must be answered.
func (f *Factor) Needed() int { return cmp.Or(f.Any, len(f.Of), 1) }

// IdentifierQuestions returns the identifier's parts. A plain identifier has one, with no name.
func (p *Policy) IdentifierQuestions() []*Question {
	if id := &p.Identifier; len(id.Parts) == 0 {
		return []*Question{{Type: id.Type, Digits: id.Digits, Ask: p.Script[LineIdentify]}}
	}
	return p.Identifier.Parts
}

// Answers holds what a caller has answered, by the name of each question.
type Answers map[string]string

// Written returns the answers to the questions in their written forms, and whether there are
// enough of them, all whole. A question may be passed over with a blank.
func (given Answers) Written(questions []*Question, needed int) (written Answers, whole bool) {
	written = Answers{}
	for _, q := range questions {
		if value.Blank(given[q.Name]) {
			continue
		}
		if written[q.Name], whole = q.Form().Written(given[q.Name]); !whole {
			return nil, false
		}
	}
	return written, len(written) >= needed
}
