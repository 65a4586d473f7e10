package hear

import (
	"slices"
	"strings"
)

// fewestPhoneDigits is the length below which no region's telephone number is whole.
const fewestPhoneDigits = 7

// Phone reads the digits of a telephone number, or of part of one, with a "+" if one was said.
// Whether a number that is not Partial is whole is for its region's rules to say.
func (e *Ear) Phone(text string) Heard {
	ts, rest := e.cutClause(text, e.readFluently(text))
	var digits []token
	plus := ""
	for _, t := range ts {
		switch {
		case e.plus.has(t) && !slices.ContainsFunc(digits, e.isNumberWord):
			plus = "+"
		case plus != "" && t.text == "0" && strings.Contains(t.gap, "(") && strings.Contains(t.after, ")"):
			// The 0 of "+44 (0) 20" is dialled only from within the country.
		default:
			digits = append(digits, t)
		}
	}
	a := e.answer(digits, e.phoneLeads)
	h := e.digits(a, 0)
	if a.paused != nil {
		h = e.beforeWait(a, 0)
	}
	h.Partial = h.Partial || len(h.Value) < fewestPhoneDigits
	if h.Value == "" || h.Partial && rest != "" {
		return Heard{}
	}
	h.Value, h.Rest = plus+h.Value, rest
	return h
}
