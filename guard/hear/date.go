package hear

import (
	"slices"
	"strconv"
	"strings"
	"time"
)

// Unless a date is in the past, a two-digit year is read only this near to today.
const (
	yearsBack  = 1
	yearsAhead = 10
)

// A date is what was said of one. Its year is noYear, two digits or four.
type date struct {
	year, month, day int
	order            string // of the fields, as in dateOrders
}

const noYear = -1

// dateOrders lists the orders that fields come in: d is a day, m a month as a
// number, M a month by name, y a year and Y a year in full.
var dateOrders = []string{"dMy", "Mdy", "YMd", "dM", "Md", "dmy", "mdy", "Ymd", "dm", "md"}

// A tense says which way from today a date lies when its year is not given in full.
type tense int

const (
	upcoming tense = iota // with no year, the next such day
	recent                // with no year, the last such day
	bygone                // a birth date, which needs a year
)

// Date reads a date as ISO dates: none, one, or the two readings of one that could be either,
// such as "3/4" under plain "en" or "next Friday" on a Monday. If past is set the date needs a year
// and is not after today, which decides a two-digit year. If not, a date with no year is the next such day.
func (e *Ear) Date(text string, today time.Time, past bool) []string {
	if past {
		return e.date(text, today, bygone)
	}
	return e.date(text, today, upcoming)
}

// RecentDate reads a date that is not after today. With no year, it is the last such day.
func (e *Ear) RecentDate(text string, today time.Time) []string { return e.date(text, today, recent) }

func (e *Ear) date(text string, today time.Time, when tense) []string {
	today = midnight(today)
	ts := e.readFluently(text)
	a := e.answer(ts, e.dateLeads)
	if len(a.value) == 0 {
		return nil
	}
	var days []time.Time
	if when != bygone {
		days = e.relativeDate(ts, a, today, when)
	}
	if days == nil {
		days = e.calendarDate(a, today, when)
	}
	var found []string
	for _, day := range days {
		if when == upcoming || !day.After(today) {
			found = append(found, day.Format(time.DateOnly))
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

func midnight(t time.Time) time.Time {
	return time.Date(t.Year(), t.Month(), t.Day(), 0, 0, 0, 0, time.UTC)
}

// calendarDate reads a date that has a month, and perhaps a weekday that must agree with it.
func (e *Ear) calendarDate(a answer, today time.Time, when tense) (days []time.Time) {
	ts, q := e.cutQualifier(a.value)
	weekday, n := e.weekdays.match(ts)
	for _, d := range e.dates(ts[n:]) {
		if !e.replaces(d, a.retract) {
			continue
		}
		for _, day := range d.qualified(q, today, when) {
			if n == 0 || day.Weekday() == time.Weekday(weekday) {
				days = append(days, day)
			}
		}
	}
	return days
}

// replaces reports whether d is a whole correction: what came before was only
// part of a date, and gave no year that d lacks.
func (e *Ear) replaces(d date, retracted [][]token) bool {
	for _, ts := range retracted {
		for _, before := range e.dates(ts) {
			if d.year == noYear && before.year != noYear {
				return false
			}
		}
		if slices.ContainsFunc(ts, func(t token) bool {
			return !e.isDateWord(t) && !e.weekdays.has(t)
		}) {
			return false
		}
	}
	return true
}

func (l *language) isDateWord(t token) bool {
	return l.isNumberWord(t) || l.dateGlue.has(t) || l.months.has(t) || l.ordinalEndings.has(t) || l.and.has(t) || l.oh.has(t) ||
		l.repeats.has(t) || l.compoundParts[t.text]
}

// dates returns the readings of ts that the region allows.
func (e *Ear) dates(ts []token) []date {
	// "May nineteen eighty" may have no day in it.
	for _, order := range []string{"MY", "mY"} {
		if _, ok := e.fields(ts, order); ok {
			return nil
		}
	}
	found := e.inAnyOrder(ts)
	if len(found) == 2 && e.region != "" {
		return slices.DeleteFunc(found, func(d date) bool { return !e.isUsual(d) })
	}
	return found
}

func (e *Ear) inAnyOrder(ts []token) (found []date) {
	for _, order := range dateOrders {
		if d, ok := e.fields(e.splitCompact(ts, order), order); ok && e.allows(ts, order) {
			found = append(found, d)
		}
	}
	return found
}

// isUsual reports whether a date in numbers has its day and month in the region's order.
func (e *Ear) isUsual(d date) bool { return (d.order[0] == 'm') == (e.region == "us") }

// allows reports whether ts can be in that order, whatever its numbers are.
func (e *Ear) allows(ts []token, order string) bool {
	if e.months.empty() {
		return order == "Ymd" && len(ts) == 3 && ts[1].gap == "-" && ts[2].gap == "-"
	}
	_, ordinal := e.ordinal(skip(ts, e.dateGlue))
	if order[0] == 'm' && (!e.monthFirst && e.region != "us" || ordinal > 0 || e.dateGlue.within(ts)) {
		return false
	}
	if last := len(ts) - 1; order == "Mdy" && last > 0 && ts[last].gap == "-" && ts[last].kind == numeral && !isYear(ts[last]) && ts[last-1].gap != "-" {
		return false // "July 13-15" is a range
	}
	// Two bare numbers may be a time or a year.
	if order == "dm" || order == "md" {
		ts = skip(ts, e.dateGlue)
		last := ts[len(ts)-1]
		return ordinal > 0 && (e.ordinals.has(last) || e.ordinalEndings.has(last)) ||
			len(ts) == 2 && (ts[1].gap == "/" || !e.monthFirst && strings.HasPrefix(ts[1].gap, "."))
	}
	return true
}

// splitCompact splits six or eight digits, as a date is keyed or said digit by digit, into the fields of an order.
func (e *Ear) splitCompact(ts []token, order string) []token {
	digits := e.groups(ts)
	singly := !slices.ContainsFunc(ts, func(t token) bool { return len(e.groups([]token{t})) != 1 && !e.repeats.has(t) })
	if len(order) != 3 || len(digits) != 6 && len(digits) != 8 || len(ts) > 1 && !singly {
		return ts
	}
	var out []token
	yearDigits := len(digits) - len("0615")
	for _, field := range strings.ToLower(order) {
		n := 2
		if field == 'y' {
			n = yearDigits
		}
		out, digits = append(out, token{kind: numeral, text: digits[:n]}), digits[n:]
	}
	return out
}

// fields reads all of ts as the fields of an order.
func (e *Ear) fields(ts []token, order string) (date, bool) {
	d := date{year: noYear, month: 1, day: 1, order: order}
	for _, field := range order {
		n := 0
		switch ts = skip(ts, e.dateGlue); field {
		case 'd':
			d.day, n = e.dayOrMonth(ts)
		case 'm':
			d.month, n = e.dayOrMonth(ts)
		case 'M':
			d.month, n = e.months.match(ts)
		default:
			if d.year, n = e.year(ts); field == 'Y' && d.year < 100 {
				n = 0
			}
		}
		// A recogniser writes "six fifteen" as a time, which only a year shows to be a date.
		if n == 0 || n < len(ts) && ts[n].gap == ":" && !isYear(ts[len(ts)-1]) {
			return d, false
		}
		ts = ts[n:]
	}
	const leapYear = 2000
	_, exists := d.in(leapYear)
	return d, exists && len(ts) == 0
}

func (e *Ear) dayOrMonth(ts []token) (value, n int) {
	if value, n = e.ordinal(ts); n > 0 {
		return value, n
	}
	if value, n = e.twoDigits(ts); n == 2 && value > 20 && ts[0].kind == word && e.scales.span(ts[n:]) > 0 {
		return e.small.match(ts[:1]) // "July twenty, two thousand"
	}
	if n > 0 {
		return value, n
	}
	if len(ts) > 0 && ts[0].kind == numeral && len(ts[0].text) == 1 {
		return int(ts[0].text[0] - '0'), 1
	}
	return e.small.match(ts)
}

// twoDigits reads "07", "oh seven" or "eighty-four".
func (e *Ear) twoDigits(ts []token) (value, n int) {
	digits, n := e.group(ts)
	if e.scales.within(ts[:n]) {
		value, n = e.small.match(ts)
		digits = strconv.Itoa(value)
	}
	if digits == "0" {
		second, k := e.group(ts[n:min(n+1, len(ts))])
		digits, n = digits+second, n+k
	}
	if len(digits) != 2 {
		return 0, 0
	}
	value, _ = strconv.Atoi(digits)
	return value, n
}

// year reads "1984", "two thousand and two", "nineteen oh five" or "eighty-four".
func (e *Ear) year(ts []token) (year, n int) {
	inRange := func(year int) bool { return year >= 1900 && year < 2100 }
	if len(ts) > 0 && ts[0].kind == numeral && len(ts[0].text) == 4 {
		year, _ = strconv.Atoi(ts[0].text)
		n = 1
	} else {
		year, n = e.cardinal(ts)
	}
	if inRange(year) {
		return year, n
	}
	year, n = e.twoDigits(ts)
	if rest, k := e.twoDigits(ts[n:]); k > 0 && ts[0].kind == word && !isPause(ts[n].gap) && inRange(year*100) {
		return year*100 + rest, n + k
	}
	return year, n
}

// resolve gives d its year.
func (d date) resolve(today time.Time, when tense) (time.Time, bool) {
	year, now, past := d.year, today.Year(), when != upcoming
	switch {
	case year == noYear:
		const leapGap = 8
		for i := 0; when != bygone && i <= leapGap; i++ {
			if day, ok := d.in(now + i*when.step()); ok && day.Compare(today) != -when.step() {
				return day, true
			}
		}
		return time.Time{}, false
	case year < 100 && past:
		year = now - (now-year)%100
		if day, _ := d.in(year); day.After(today) {
			year -= 100
		}
	case year < 100:
		if year = now + yearsAhead - (now+yearsAhead-year)%100; year < now-yearsBack {
			return time.Time{}, false
		}
	}
	day, ok := d.in(year)
	return day, ok && (!past || !day.After(today))
}

// in returns d in a year, and whether that year has such a day.
func (d date) in(year int) (time.Time, bool) {
	day := time.Date(year, time.Month(d.month), d.day, 0, 0, 0, 0, time.UTC)
	return day, day.Day() == d.day && int(day.Month()) == d.month
}
