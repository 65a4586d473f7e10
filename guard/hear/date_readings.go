package hear

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// DateReadings returns each day up to today that text may plausibly be, as ISO dates, best first. Each
// is a guess that a caller gets, so a reading never has a day, month or year that was not said.
func (e *Ear) DateReadings(text string, today time.Time) []string {
	found := e.Date(text, today, true)
	if len(found) > 1 {
		found = nil // they are in the calendar's order
	}
	add := func(dates []date) {
		var usual, unusual []string
		for _, d := range dates {
			day, exists := d.resolve(midnight(today), bygone)
			switch {
			case !exists:
			case e.region == "" || e.isUsual(d) || d.order[0] == 'Y' || slices.Contains([]byte(d.order), 'M'):
				usual = append(usual, day.Format(time.DateOnly))
			default:
				unusual = append(unusual, day.Format(time.DateOnly))
			}
		}
		found = append(found, usual...)
		if len(found) == 0 {
			found = unusual
		}
	}
	stretches := e.stretches(text)
	for i, ts := range stretches {
		stretches[i] = e.joinYear(ts)
		add(e.inAnyOrder(stretches[i]))
	}
	for _, ts := range stretches {
		if len(found) == 0 {
			add(e.runTogether(ts))
		}
	}
	return distinct(found)
}

// yearInThree is "two thousand and sixteen", written as 200 and 16.
var yearInThree = regexp.MustCompile(`^200([1-9]\d)$`)

// joinYear mends a year whose end the recogniser wrote apart, as in "1980 4", "1970 3rd" or "20016".
func (e *Ear) joinYear(ts []token) []token {
	if last := len(ts) - 1; last > 0 && yearInThree.MatchString(ts[last].text) {
		return append(slices.Clone(ts[:last]), token{kind: numeral, text: yearInThree.ReplaceAllString(ts[last].text, "20$1")})
	}
	for i := len(ts) - 2; i > 0; i-- {
		if !isYear(ts[i]) || ts[i].text[3] != '0' {
			continue
		}
		rest := skip(ts[i+1:], e.and)
		unit := e.groups(rest)
		if value, n := e.ordinal(rest); n > 0 && n == len(rest) {
			unit = strconv.Itoa(value)
		} else if digit, n := e.soundedDigit(rest); n > 0 && n == len(rest) {
			unit = digit
		}
		if len(unit) == 1 || len(unit) == 2 && ts[i].text == "2000" {
			return append(slices.Clone(ts[:i]), token{kind: numeral, text: ts[i].text[:4-len(unit)] + unit})
		}
	}
	return ts
}

// numerals is what was said of a date, with its ordinals in digits.
type numerals struct {
	before, after []token // the month's name, if it has one
	month         int
	year          string // if it was written whole, at the end
	ordinals      int
}

func (e *Ear) numeralsOf(ts []token) (d numerals) {
	side := &d.before
	for len(ts) > 0 {
		value, n := e.ordinal(ts)
		if n > 0 {
			d.ordinals++
			*side = append(*side, token{kind: numeral, text: strconv.Itoa(100 + value)[1:]})
		} else if value, n = e.months.matchAcross(ts); n > 0 {
			d.month, side = value, &d.after
		} else if t := ts[0]; len(ts) == 1 && isYear(t) {
			d.year = t.text
		} else if !e.dateGlue.has(t) {
			t.glued = false
			*side = append(*side, t)
		}
		ts = ts[max(n, 1):]
	}
	// In "the 6th May 4th 1981", the month's name is a misheard "of the".
	if d.ordinals == 2 && len(d.before) == 1 && len(d.after) == 1 {
		d.before, d.after, d.month = append(d.before, d.after...), nil, 0
	}
	return d
}

// maxDateCost is how many unlikely turns the digits of a date may take.
const maxDateCost = 2

// runTogether reads a date whose numbers the recogniser has joined or split wrongly, as in "1506 1984".
func (e *Ear) runTogether(ts []token) (dates []date) {
	d := e.numeralsOf(ts)
	for _, before := range e.digitReadings(d.before, true) {
		for _, after := range e.digitReadings(d.after, true) {
			if before.cost+after.cost <= maxDateCost {
				dates = append(dates, d.split(before.digits, after.digits)...)
			}
		}
	}
	return dates
}

// miswritten mends what a recogniser does to a date that it takes for one long number.
var miswritten = []struct {
	digits *regexp.Regexp
	mended string
}{
	{regexp.MustCompile(`^([23])0([1-9]\d{6})$`), "$1$2"},                  // "twenty seven" as 207
	{regexp.MustCompile(`^(\d{3,4})210(\d\d)$`), "${1}20$2"},               // "two thousand and five" as 2 1005
	{regexp.MustCompile(`^(\d\d)00([1-9](\d\d|(19|20)\d\d))$`), "${1}0$2"}, // the "oh" of a month as "hundred" or "o'clock"
	{regexp.MustCompile(`^(\d{4})1(19\d\d)$`), "$1$2"},                     // the start of "nineteen" twice
}

// minDateDigits is the fewest digits that can be told from a day and a month, or from a year alone.
const minDateDigits = 6

func (d numerals) split(before, after string) []date {
	switch {
	case d.month > 0 && before != "":
		day, _ := strconv.Atoi(before)
		if strings.HasPrefix(d.year, after) { // The caller began the year twice: "14 May 19 1970".
			after = ""
		}
		return splitDigits(after+d.year, date{month: d.month, day: day, order: "dMy"}, "y")
	case d.month > 0 && d.year != "":
		day, _ := strconv.Atoi(after)
		return splitDigits(d.year, date{month: d.month, day: day, order: "Mdy"}, "Y")
	case d.month > 0:
		return splitDigits(after, date{month: d.month, order: "Mdy"}, "dy")
	case d.year != "" && len(before) < len("103"), len(before+d.year) < minDateDigits:
		return nil
	}
	digits := before + d.year
	for _, m := range miswritten {
		digits = m.digits.ReplaceAllString(digits, m.mended)
	}
	orders := []string{"dmy", "mdy", "Ymd"}
	if d.year != "" {
		orders = []string{"dmY", "mdY"}
	}
	var dates []date
	for _, order := range orders {
		dates = append(dates, splitDigits(digits, date{order: order}, order)...)
	}
	return dates
}

// splitDigits returns each way to cut digits into the fields that d still lacks.
func splitDigits(digits string, d date, fields string) (dates []date) {
	if fields == "" {
		if _, exists := d.in(2000); exists && d.month <= 12 && digits == "" {
			return []date{d}
		}
		return nil
	}
	field, widths := &d.day, []int{2, 1}
	switch fields[0] {
	case 'm':
		field = &d.month
	case 'y':
		field, widths = &d.year, []int{4, 2}
	case 'Y':
		field, widths = &d.year, []int{4}
	}
	for _, width := range widths {
		if width > len(digits) || width == 4 && !years.MatchString(digits[:width]) {
			continue
		}
		*field, _ = strconv.Atoi(digits[:width])
		dates = append(dates, splitDigits(digits[width:], d, fields[1:])...)
	}
	return dates
}
