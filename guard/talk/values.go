package talk

import (
	"slices"
	"strings"

	"disclosegen/guard/hear"
	"disclosegen/guard/policy"
)

// fewestDigits is the shortest whole answer of which the spec gives no length.
const fewestDigits = 4

// readValue reads a value of a form from the caller's words. Plain text is read only if it is plainly
// a number. With past set, a date is one that has been, such as a date of birth.
func (t *turn) readValue(form policy.Form, text string, past bool) reading {
	var heard hear.Heard
	switch {
	case len(form.Values) > 0:
		if i := t.ear.Choice(text, form.Values); i >= 0 {
			heard.Value = form.Values[i]
		}
	case form.Digits > 0, form.Type == policy.TypeDigits:
		digits := t.ear.Digits(text, form.Digits)
		if all := t.ear.Digits(text, 0); digits.Value == "" && len(all.Value) > form.Digits && all.Rest == "" {
			return reading{command: command{kind: cmdIncomplete}} // The model would have to guess which digits to drop.
		}
		return t.joinDigits(form, digits)
	case form.Type == policy.TypePhone:
		return t.joinDigits(form, t.ear.Phone(text))
	case form.Type == policy.TypeCode, form.Type == policy.TypePostcode:
		heard = t.ear.Code(text)
	case form.Type == policy.TypeEmail:
		heard = t.ear.Email(text)
	case form.Type == policy.TypeInt:
		heard.Value = t.ear.Number(text)
	case form.Type == policy.TypeDecimal:
		heard.Value = t.ear.Amount(text)
	case form.Type == policy.TypeMoney:
		return reading{command: t.readMoney(form, text)}
	case form.Type == policy.TypeDate:
		return reading{command: t.readDate(form, text, past)}
	case form.Type == policy.TypeTime:
		return reading{command: t.oneOf(form, t.ear.Time(text))}
	case !form.Typed():
		if heard = t.ear.Digits(text, 0); len(heard.Value) < fewestDigits {
			return reading{}
		}
	}
	if heard.Value == "" {
		return reading{}
	}
	return reading{command: command{kind: cmdValue, value: heard.Value}, rest: heard.Rest}
}

// joinDigits adds digits to those that came before a pause.
func (t *turn) joinDigits(form policy.Form, heard hear.Heard) reading {
	if heard.Value == "" {
		return reading{}
	}
	all := hear.Join(t.top().Digits, heard, form.Digits).Value
	r := reading{command: command{kind: cmdValue, value: all}, rest: heard.Rest}
	switch {
	case all == "", form.Type == policy.TypePhone && len(all) > maxPhoneBytes:
		r.kind = cmdIncomplete
	case !isWhole(form, all) || heard.Wait && form.Digits == 0:
		r.kind, r.waits = cmdDigits, heard.Wait
	}
	return r
}

// maxPhoneBytes is the longest international number, with the longest prefix for dialling abroad.
const maxPhoneBytes = 19

func isWhole(form policy.Form, digits string) bool {
	_, whole := form.Written(digits)
	return whole && (form.Digits > 0 || len(digits) >= fewestDigits)
}

// readMoney asks about an amount in another currency, by offering the same number in ours.
func (t *turn) readMoney(form policy.Form, text string) command {
	amount, foreign := t.ear.Money(text, form.Currency)
	if v := form.Value(amount); foreign && v != nil {
		return command{kind: cmdAmbiguous, options: []option{{Label: t.call.Speak(form, v), Text: amount}}}
	}
	if foreign || amount == "" {
		return command{}
	}
	return command{kind: cmdValue, value: amount}
}

func (t *turn) readDate(form policy.Form, text string, past bool) command {
	now := t.call.Now()
	dates := t.ear.Date(text, now, true)
	coming := t.ear.Date(text, now, false)
	switch {
	case past && dates == nil && coming != nil:
		return command{kind: cmdIncomplete} // It has no year.
	case !past:
		// With a year of two digits, it may be either side of today.
		dates = slices.Concat(coming, slices.DeleteFunc(dates, func(d string) bool { return slices.Contains(coming, d) }))
	}
	return t.oneOf(form, dates)
}

// oneOf returns the command for a value's readings.
func (t *turn) oneOf(form policy.Form, readings []string) command {
	if len(readings) == 1 {
		return command{kind: cmdValue, value: readings[0]}
	}
	var c command
	for _, text := range readings {
		c.kind, c.options = cmdAmbiguous, append(c.options, option{Label: t.call.Speak(form, form.Value(text)), Text: text})
	}
	return c
}

// readOpening reads a date or a code that has more after it, such as the answer to the next question. That one
// is asked for in its turn, since to say which question it answers would be to guess.
func (t *turn) readOpening(form policy.Form, text string) reading {
	if form.Type != policy.TypeDate && form.Type != policy.TypeCode && form.Type != policy.TypePostcode {
		return reading{} // Any words could change it: "a hundred and something".
	}
	isValue := func(text string) bool { return t.readValue(form, text, true).kind == cmdValue }
	head, rest, others := t.ear.CutAfterValue(text)
	if !isValue(head) || slices.ContainsFunc(others, isValue) {
		return reading{}
	}
	r := t.readValue(form, head, true)
	if r.rest = rest; slices.Contains(others, strings.TrimRight(rest, ". ")) {
		r.rest = "" // There is nothing in it for the model.
	}
	return r
}

// pick returns the option that the caller names: any by its label, or one that they have heard listed by its place.
func (t *turn) pick(text string, options, listed []option) []option {
	if i := t.ear.Choice(text, labels(listed)); i >= 0 && len(listed) > 1 {
		return listed[i : i+1]
	}
	i := t.ear.Choice(text, labels(options))
	if i < 0 || len(options) < 2 {
		return nil
	}
	// A label picks the same option in any order, and a place does not.
	rotated := slices.Concat(options[1:], options[:1])
	if j := t.ear.Choice(text, labels(rotated)); j < 0 || (j+1)%len(options) != i {
		return nil
	}
	return options[i : i+1]
}

// withoutUnit drops what an input counts from an answer, so that "three nights" and "one night" are read as numbers.
func withoutUnit(text, unit string) string {
	for _, word := range []string{unit, strings.TrimSuffix(unit, "s")} {
		if rest, found := hear.Without(text, word); found {
			return strings.Replace(rest, " "+masked, "", 1)
		}
	}
	return text
}
