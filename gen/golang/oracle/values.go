package oracle

import (
	"math/big"
	"slices"
	"strings"
	"time"
	"unicode"

	"disclosegen/spec"
)

func ordered(t spec.Type) bool {
	return t == spec.TypeInt || t == spec.TypeDecimal || t == spec.TypeDate
}

func compare(t spec.Type, a, b string) int {
	if t != spec.TypeInt && t != spec.TypeDecimal {
		return strings.Compare(plain(a), plain(b))
	}
	return number(a).Cmp(number(b))
}

func number(digits string) *big.Rat {
	n, _ := new(big.Rat).SetString(digits)
	return n
}

// plain is a text without the case and the spacing that speech does not carry.
func plain(text string) string {
	visible := strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) })
	return strings.ReplaceAll(strings.ToLower(strings.ToUpper(strings.Join(visible, ""))), "ß", "ss")
}

// maxTextBytes is the most that a caller can say as one input.
const maxTextBytes = 2000

func valid(in *spec.Input, value string) bool {
	switch {
	case value == "":
		return in.Optional
	case len(value) > maxTextBytes, strings.ContainsFunc(value, func(r rune) bool { return unicode.IsControl(r) && !unicode.IsSpace(r) }):
		return false
	case in.Values != nil:
		return slices.Contains(in.Values, value)
	}
	return (in.Min == "" || compare(in.Type, value, in.Min) >= 0) && (in.Max == "" || compare(in.Type, value, in.Max) <= 0)
}

// around returns a number or a date with its two neighbours, in order. It leaves
// out a neighbour that the type cannot hold.
func around(t spec.Type, value string) (values []string) {
	for step := -1; step <= 1; step++ {
		if next, ok := stepped(t, value, step); ok {
			values = append(values, next)
		}
	}
	return values
}

// maxDigits is how many a decimal holds on each side of its point.
const maxDigits = 18

func stepped(t spec.Type, value string, step int) (string, bool) {
	if t == spec.TypeDate {
		day, _ := time.Parse(time.DateOnly, value)
		day = day.AddDate(0, 0, step)
		return day.Format(time.DateOnly), day.After(time.Time{}) && day.Year() <= 9999
	}
	places := 0
	if _, fraction, _ := strings.Cut(value, "."); t == spec.TypeDecimal {
		places = max(len(fraction), 2)
	}
	unit := new(big.Rat).SetFrac(big.NewInt(int64(step)), new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(places)), nil))
	next := unit.Add(unit, number(value)).FloatString(places)
	whole, _, _ := strings.Cut(strings.TrimPrefix(next, "-"), ".")
	return next, len(whole) <= maxDigits
}

// unlisted is a text that is not among the allowed values.
const unlisted = "sample-unlisted"

// samples returns values of a type that no row names.
func samples(t spec.Type, name string) []string {
	switch t {
	case spec.TypeInt:
		return []string{"42", "43"}
	case spec.TypeDecimal:
		return []string{"42.50", "1042.00"}
	case spec.TypeDate:
		return []string{"2031-05-17", "2032-11-02"}
	case spec.TypeBool:
		return []string{"false", "true"}
	case spec.TypeList:
		return []string{"sample-first,sample-second", "sample-third"}
	}
	return []string{"sample-said-" + name, "sample-other-" + name}
}
