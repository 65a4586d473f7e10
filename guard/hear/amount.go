package hear

import (
	"math/big"
	"regexp"
	"slices"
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

	// pointRegions write a decimal point, whatever their language does elsewhere.
	pointRegions = []string{"us", "mx", "pr", "do", "gt", "hn", "ni", "pa", "pe", "sv"}
)

func notationOf(decimalMark string) notation {
	switch decimalMark {
	case ".":
		return pointNotation
	case ",":
		return commaNotation
	}
	return neutralNotation
}

// Money reads a sum as Amount does. It is foreign if the caller names a currency that is not
// the given one, an ISO 4217 code. With no code, none is foreign.
func (e *Ear) Money(text, currency string) (amount string, foreign bool) {
	if amount = e.Amount(text); amount == "" || currency == "" {
		return amount, false
	}
	for ts := e.answer(e.readFluently(text), e.amountLeads).value; len(ts) > 0; {
		codes, n := e.currencies.matchAcross(ts)
		if n > 0 && !strings.Contains(codes, strings.ToUpper(currency)) {
			return amount, true
		}
		ts = ts[max(n, 1):]
	}
	return amount, false
}

// Amount reads a sum of money in any currency, with at least two decimal places. It returns ""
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
	a := e.answer(e.readFluently(text), leads)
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
	signed := len(ts) > 1 && e.currencies.has(ts[0]) && ts[1].kind == numeral
	if signed {
		ts = ts[1:]
		gap := strings.TrimSpace(ts[0].gap)
		if gap == "." && len(ts) == 1 && len(ts[0].text) == 2 && ts[0].gap == gap {
			cents, _ := new(big.Rat).SetString("0." + ts[0].text)
			return cents
		}
		if gap != "" {
			return nil
		}
	}
	sum, ts := e.quantity(ts)
	_, unit := e.currencies.matchAcross(ts)
	switch {
	case sum == nil || len(ts) == unit:
		return sum
	case len(ts) == 1 && e.cents.has(ts[0]) && !signed:
		return inCents(sum)
	}
	ts = ts[unit:]
	link := e.centLinks.span(ts)
	if unit == 0 && (link == 0 || !signed && e.and.span(ts) > 0) {
		return nil // "two fifty" and "twenty and fifty" may be anything
	}
	cents, rest := e.quantity(ts[link:])
	if _, n := e.currencies.matchAcross(rest); unit == 0 && !signed {
		rest = rest[n:] // "veinte con cincuenta euros"
	}
	if cents == nil || !sum.IsInt() || inCents(cents) == nil {
		return nil
	}
	// With no unit, "twelve pounds five" may be 12.05 or 12.50.
	named := len(rest) == 1 && e.cents.has(rest[0])
	if !named && (len(rest) > 0 || isPause(ts[0].gap) || signed && unit == 0 || cents.Num().Int64() < 10) {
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
	words, n := e.below(noLimit, ts, true)
	value = big.NewRat(int64(words), 1)
	switch {
	case n > 0:
	case ts[0].kind == numeral:
		if value, n = e.written(ts); value == nil {
			return nil, nil
		}
	case len(ts) > 1 && e.articles.has(ts[0]) && (e.currencies.has(ts[1]) || e.cents.has(ts[1]) && !ts[1].isLetter() || e.thousands.has(ts[1]) && !ts[1].isLetter()):
		value, n = big.NewRat(1, 1), 1
	default:
		return nil, nil
	}
	scaled := e.scales.within(ts[:n])
	if e.bareScales && n+1 < len(ts) && e.scales.has(ts[n-1]) && e.articles.has(ts[n]) && e.currencies.has(ts[n+1]) {
		value, n = value.Add(value, big.NewRat(1, 1)), n+1 // "ciento un euros"
	}
	ts = ts[n:]
	if n := e.half.span(ts); n > 0 && value.IsInt() && !scaled {
		value, ts = value.Add(value, big.NewRat(1, 2)), ts[n:]
	} else if n := e.point.span(ts); n > 0 && value.IsInt() {
		end := n
		limit := slices.IndexFunc(ts, e.scales.has)
		if limit < 0 {
			limit = len(ts)
		}
		for end < limit {
			_, k := e.group(ts[end:limit])
			if k == 0 {
				break
			}
			end += k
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
	style := e.notation
	switch {
	case e.region == "ch":
		style = neutralNotation
	case style == commaNotation && slices.Contains(pointRegions, e.region):
		style = pointNotation
	}
	for n = 1; n < len(ts) && ts[n].kind == numeral; n++ {
		gap := ts[n].gap
		if style == commaNotation && len(ts[n].text) == 3 && strings.TrimSpace(gap) == "" {
			gap = "." // "12 500"
		}
		if !isTight(gap) {
			break
		}
		text += gap + ts[n].text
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
