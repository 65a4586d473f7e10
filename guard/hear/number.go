package hear

import (
	"strconv"
	"strings"
)

// cardinal reads a whole number in words from the front of ts, and returns how
// many tokens it took.
func (l *language) cardinal(ts []token) (value, n int) {
	return l.below(noLimit, ts, l.bareScales)
}

const noLimit = 1_000_000_000

// below reads a number whose scale words are all less than limit. If bare is set, it may open with one.
func (l *language) below(limit int, ts []token, bare bool) (value, n int) {
	value, n = l.small.match(ts)
	if n == 0 && len(ts) > 1 && l.articles.has(ts[0]) && l.scales.has(ts[1]) {
		value, n = 1, 1
	}
	if n == 0 && bare && l.scales.span(ts) > 0 {
		value = 1
	}
	for least := 0; value > 0 && n < len(ts) && (n == 0 || !isPause(ts[n].gap)); {
		scale, k := l.scales.match(ts[n:])
		if k == 0 || scale >= limit || scale <= least || value >= scale {
			break
		}
		value, n, least = value*scale, n+k, scale
		next := n + l.and.span(ts[n:])
		if next == len(ts) || isPause(ts[n].gap) {
			break
		}
		// In "two hundred one hundred" the "one" begins the next number.
		rest, k := l.below(scale, ts[next:], l.bareScales)
		if following, _ := l.scales.match(ts[next+k:]); k > 0 && rest > 0 && rest < scale && following != scale {
			value, n = value+rest, next+k
		}
	}
	return value, n
}

// group reads one group of digits from the front of ts: "417", "oh", "forty-four"
// or "double seven".
func (l *language) group(ts []token) (digits string, n int) {
	times, k := l.repeats.match(ts)
	if k == len(ts) {
		return "", 0
	}
	switch t := ts[k]; {
	case t.kind == numeral:
		digits, n = t.text, 1
	case l.oh.has(t):
		digits, n = "0", 1
	default:
		var value int
		if value, n = l.cardinal(ts[k:]); n == 0 || k > 0 && value > 9 {
			return "", 0
		}
		digits = strconv.Itoa(value)
	}
	if k > 0 {
		digits = strings.Repeat(digits[:1], times-1) + digits
	}
	return digits, k + n
}

// groups reads all of ts as digits. It returns "" if there is anything else.
func (l *language) groups(ts []token) string {
	if l.mayOpenOnScale(ts) {
		return ""
	}
	var all strings.Builder
	for len(ts) > 0 {
		digits, n := l.group(ts)
		// "4 hundred" is not a 4 and then 100.
		if n == 0 || ts[n-1].kind == numeral && l.scales.span(ts[n:]) > 0 {
			return ""
		}
		all.WriteString(digits)
		ts = ts[n:]
	}
	return all.String()
}

// mayOpenOnScale reports whether a "hundred" in ts may begin a number of its own: "zwölf hundertdrei" may be 12 and 103.
func (l *language) mayOpenOnScale(ts []token) bool {
	for i := 1; l.bareScales && i < len(ts); i++ {
		scale, _ := l.scales.match(ts[i:])
		if scale == 100 && ts[i].start != ts[i-1].start && !isPause(ts[i].gap) && !l.scales.has(ts[i-1]) {
			return true
		}
	}
	return false
}

// ordinal reads "third" or "3rd".
func (l *language) ordinal(ts []token) (value, n int) {
	if len(ts) > 1 && ts[0].kind == numeral && len(ts[0].text) <= 2 && ts[1].gap == "" && l.ordinalEndings.has(ts[1]) {
		value, _ = strconv.Atoi(ts[0].text)
		return value, 2
	}
	return l.ordinals.match(ts)
}
