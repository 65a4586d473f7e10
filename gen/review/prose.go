package review

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"disclosegen/guard/policy"
	"disclosegen/internal/prose"
)

func allOf(items []text) text { return joined(items, ", ", " and ") }
func anyOf(items []text) text { return joined(items, ", ", " or ") }

func sentences(each ...text) text { return joined(present(each), " ", " ") }

func when(condition bool, t text) text {
	if condition {
		return t
	}
	return text{}
}

func each[T any](things []T, show func(T) text) []text {
	texts := make([]text, len(things))
	for i, thing := range things {
		texts[i] = show(thing)
	}
	return texts
}

func title(label string) text { return capital(plain(label)) }

// capital raises the first letter, unless it is in a quotation or a word such as "iPhone".
func capital(t text) text {
	if t.words != "" && t.style != styleLink {
		first, size := utf8.DecodeRuneInString(t.words)
		if second, _ := utf8.DecodeRuneInString(t.words[size:]); !unicode.IsUpper(second) {
			t.words = string(unicode.ToUpper(first)) + t.words[size:]
		}
		return t
	}
	t.parts = present(slices.Clone(t.parts))
	if len(t.parts) > 0 && t.style != styleQuote {
		t.parts[0] = capital(t.parts[0])
	}
	return t
}

// firstFew keeps the signed pages short. It cuts a list after most items, with a link to the section that has the rest.
func firstFew(items []text, most int, rest section) []text {
	if len(items) <= most+1 {
		return items
	}
	return append(items[:most:most], claim("more", "% more in %", number(len(items)-most), rest.link()))
}

func number(n int) text { return plain(strconv.Itoa(n)) }

// literal shows a limit from the spec. An amount of money has its currency, and its digits in threes.
func literal(written string, isMoney bool, currency string) text {
	shown := written
	if isMoney {
		end := strings.IndexByte(written+".", '.')
		for i := end - 3; i > 0 && written[i-1] != '-'; i -= 3 {
			shown = shown[:i] + "," + shown[i:]
		}
		shown += " " + currency
	}
	return tagged("literal "+written, plain(shown))
}

// destination shows where a transfer goes, without the scheme of its address.
func destination(address string) text {
	_, where, _ := strings.Cut(address, ":")
	return plain(where)
}

func count(n int, unit string) text { return plain(prose.Count(n, unit)) }
func duration(d time.Duration) text { return plain(prose.Duration(d)) }

func quote(words string) text { return text{style: styleQuote, parts: []text{plain(words)}} }

// notes gives what the spec's author wrote about a thing.
func notes(n *policy.Notes) text {
	if n.About == "" && n.Why == "" && len(n.Cites) == 0 {
		return text{}
	}
	why := strings.TrimSpace(n.Why)
	return lines(
		aside(plain(strings.TrimSpace(n.About))),
		when(why != "", aside(phrase("Why: %", plain(why)))),
		when(len(n.Cites) > 0, aside(phrase("Cites: %", joined(each(n.Cites, plain), "; ", "; ")))),
	)
}

// reasons is notes without the about, which for an action or an exit is an order to the model.
func reasons(n policy.Notes) text {
	n.About = ""
	return notes(&n)
}

// kind describes a type, or the texts that are allowed.
func kind(form policy.Form) text {
	switch {
	case len(form.Values) > 0:
		return anyOf(each(form.Values, func(one string) text { return tagged("value "+one, quote(one)) }))
	case form.Digits > 0:
		return count(form.Digits, "digit")
	case form.Type == policy.TypeMoney:
		return tagged("type money", plain("an amount in "+form.Currency))
	}
	return tagged("type "+string(cmp.Or(form.Type, policy.TypeText)), plain(cmp.Or(kinds[form.Type], "free words")))
}

var kinds = map[policy.Type]string{
	policy.TypeInt: "a whole number", policy.TypeDecimal: "an amount", policy.TypeDate: "a date", policy.TypeBool: "yes or no", policy.TypeList: "a list",
	policy.TypeDigits: "digits", policy.TypeCode: "letters and digits", policy.TypeEmail: "an e-mail address", policy.TypePhone: "a phone number",
	policy.TypeName: "a name", policy.TypePostcode: "a postcode", policy.TypeTime: "a time of day",
}
