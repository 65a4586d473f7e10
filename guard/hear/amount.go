package hear

import (
	"math/big"
	"regexp"
	"strings"
)

// A notation is how numerals are written. A form that another notation would
// read differently, such as "1.200" in English, is in none of its patterns.
type notation struct {
	grouped *regexp.Regexp // thousands, and then the fraction
	plain   *regexp.Regexp
}

var (
	pointNotation = notation{
		regexp.MustCompile(`^([1-9]\d{0,2}(?:,\d{3})+)(?:\.(\d+))?$`),
		regexp.MustCompile(`^(0|[1-9]\d*)(?:\.(\d{1,2}|\d{4,}))?$`),
	}
	commaNotation = notation{
		regexp.MustCompile(`^([1-9]\d{0,2}(?:\.\d{3})+)(?:,(\d+))?$`),
		neutralNotation.plain,
	}
	neutralNotation = notation{
		regexp.MustCompile(`^([1-9]\d{0,2}(?:['’]\d{3})+)(?:[.,](\d{1,2}))?$`),
		regexp.MustCompile(`^(0|[1-9]\d*)(?:[.,](\d{1,2}))?$`),
	}
	nonDigits = regexp.MustCompile(`\D`)
)

// Amount reads a sum of money, with at least two decimal places. It returns ""
// if the sum is not certain.
func (e *Ear) Amount(text string) string {
	sum := e.corrected(text, e.amountLeads, e.money)
	if sum == nil {
		return ""
	}
	places, _ := sum.FloatPrec()
	return sum.FloatString(max(places, 2))
}

// Number reads a whole number. It returns "" if the number is not certain.
func (e *Ear) Number(text string) string {
	number := e.corrected(text, e.numberLeads, func(ts []token) *big.Rat {
		if value, rest := e.quantity(ts); len(rest) == 0 {
			return value
		}
		return nil
	})
	if number == nil || !number.IsInt() {
		return ""
	}
	return number.Num().String()
}

// corrected reads the number that the caller ends on, unless it may replace only
// part of an earlier one, as in "two hundred and fifty, sorry, sixty".
func (e *Ear) corrected(text string, leads *set, read func([]token) *big.Rat) *big.Rat {
	a := e.answer(e.read(text), leads)
	value := read(a.value)
	if value == nil {
		return nil
	}
	// A sign, a bare decimal point or an accountant's brackets.
	if gap := a.value[0].gap; strings.ContainsAny(gap, "-–(") || strings.TrimRight(gap, ".,") != gap {
		return nil
	}
	for _, earlier := range a.retract {
		before := read(earlier)
		if before == nil || !before.IsInt() {
			return nil
		}
		digits := before.FloatString(0)
		if len(strings.TrimRight(digits, "0")) > 1 && len(value.FloatString(0)) < len(digits) {
			return nil
		}
	}
	return value
}

// money reads all of ts as "£12.50", "twelve pounds fifty" or "fifty pence".
func (e *Ear) money(ts []token) *big.Rat {
	if len(ts) > 1 && e.currencies.has(ts[0]) && ts[1].kind == numeral {
		if gap := strings.TrimSpace(ts[1].gap); gap != "" {
			return nil
		}
		ts = ts[1:]
	}
	sum, ts := e.quantity(ts)
	switch {
	case sum == nil || len(ts) == 0:
		return sum
	case len(ts) == 1 && e.cents.has(ts[0]):
		return inCents(sum)
	case !e.currencies.has(ts[0]):
		return nil
	case len(ts) == 1:
		return sum
	}
	and := e.and.span(ts[1:])
	cents, rest := e.quantity(ts[1+and:])
	if cents == nil || !sum.IsInt() || inCents(cents) == nil {
		return nil
	}
	// With no unit, "twelve pounds five" may be 12.05 or 12.50.
	named := len(rest) == 1 && e.cents.has(rest[0])
	if !named && (len(rest) > 0 || isPause(ts[1].gap) || cents.Num().Int64() < 10) {
		return nil
	}
	return sum.Add(sum, inCents(cents))
}

func inCents(cents *big.Rat) *big.Rat {
	hundred := big.NewRat(100, 1)
	if !cents.IsInt() || cents.Cmp(hundred) >= 0 {
		return nil
	}
	return hundred.Quo(cents, hundred)
}

// quantity reads a number from the front of ts, with its fraction and its scale:
// "1,200", "ten point two five" or "two and a half grand".
func (e *Ear) quantity(ts []token) (value *big.Rat, rest []token) {
	if len(ts) == 0 {
		return nil, nil
	}
	words, n := e.cardinal(ts)
	value = big.NewRat(int64(words), 1)
	switch {
	case n > 0:
	case ts[0].kind == numeral:
		if value, n = e.written(ts); value == nil {
			return nil, nil
		}
	case len(ts) > 1 && e.articles.has(ts[0]) && (e.currencies.has(ts[1]) || e.thousands.has(ts[1])):
		value, n = big.NewRat(1, 1), 1
	default:
		return nil, nil
	}
	scaled := e.scales.within(ts[:n])
	ts = ts[n:]
	if n := e.half.span(ts); n > 0 && value.IsInt() && !scaled {
		value, ts = value.Add(value, big.NewRat(1, 2)), ts[n:]
	} else if n := e.point.span(ts); n > 0 && value.IsInt() {
		end := n
		for end < len(ts) && !e.scales.has(ts[end]) && e.groups(ts[end:end+1]) != "" {
			end++
		}
		fraction, ok := new(big.Rat).SetString("0." + e.groups(ts[n:end]))
		if !ok || end == n {
			return nil, nil
		}
		value, ts = value.Add(value, fraction), ts[end:]
	}
	if len(ts) > 0 && !isPause(ts[0].gap) {
		if scale, n := e.scales.match(ts); n > 0 && !scaled {
			value, ts = value.Mul(value, big.NewRat(int64(scale), 1)), ts[n:]
		} else if e.thousands.has(ts[0]) && value.Cmp(big.NewRat(1000, 1)) < 0 {
			value, ts = value.Mul(value, big.NewRat(1000, 1)), ts[1:]
		}
	}
	return value, ts
}

// written reads numerals and the marks between them.
func (e *Ear) written(ts []token) (value *big.Rat, n int) {
	text := ts[0].text
	for n = 1; n < len(ts) && ts[n].kind == numeral && isTight(ts[n].gap); n++ {
		text += ts[n].gap + ts[n].text
	}
	style := e.notation
	if e.region == "ch" {
		style = neutralNotation
	}
	parts := style.plain.FindStringSubmatch(text)
	if parts == nil {
		parts = style.grouped.FindStringSubmatch(text)
	}
	if parts == nil {
		return nil, 0
	}
	value, _ = new(big.Rat).SetString(nonDigits.ReplaceAllString(parts[1], "") + "." + parts[2] + "0")
	return value, n
}
