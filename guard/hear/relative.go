package hear

import (
	"slices"
	"strconv"
	"time"
)

// A qualifier is a word such as "next" that says which Friday, or which 12 May, is meant.
type qualifier int

const (
	unqualified qualifier = iota
	thisOne
	nextOne
	lastOne
	thisWeek
	nextWeek
	lastWeek
	thisYear
	nextYear
	lastYear
	thisMonth
	nextMonth
	lastMonth
)

var qualifierNames = map[string]qualifier{
	"this": thisOne, "next": nextOne, "last": lastOne,
	"this_week": thisWeek, "next_week": nextWeek, "last_week": lastWeek,
	"this_year": thisYear, "next_year": nextYear, "last_year": lastYear,
	"this_month": thisMonth, "next_month": nextMonth, "last_month": lastMonth,
}

// offset returns how many weeks, months or years from this one q means, if it is of the unit that begins at this.
func (q qualifier) offset(this qualifier) (offset int, ok bool) {
	offset, ok = map[qualifier]int{this: 0, this + 1: 1, this + 2: -1}[q]
	return offset, ok
}

// step is the direction in which to look for a day.
func (when tense) step() int {
	if when == upcoming {
		return 1
	}
	return -1
}

// cutQualifier takes a qualifier off either end of ts.
func (l *language) cutQualifier(ts []token) ([]token, qualifier) {
	for _, rest := range [][]token{ts, skip(ts, l.dateGlue)} {
		if q, n := l.dateQualifiers.match(rest); n > 0 {
			return skip(rest[n:], l.dateGlue), q
		}
	}
	for i := 1; i < len(ts); i++ {
		if q, n := l.dateQualifiers.match(ts[i:]); i+n == len(ts) {
			return ts[:i], q
		}
	}
	return ts, unqualified
}

// relativeDate reads a date that has no month: "tomorrow", "in two weeks", "Friday" or "Tuesday the 8th".
func (e *Ear) relativeDate(all []token, a answer, today time.Time, when tense) (days []time.Time) {
	for _, earlier := range a.retract {
		// After "3 May, sorry", "the 4th" is in May.
		if slices.ContainsFunc(earlier, e.months.has) || len(e.dates(earlier)) > 0 {
			return nil
		}
		if e.relativeDate(all, answer{value: earlier}, today, when) == nil {
			return nil
		}
	}
	if len(a.value) == 0 {
		return nil
	}
	// A phrase such as "in two weeks" may open with a word that was taken for a lead-in.
	withLead := slices.Concat([]token{before(all, a.value[0])}, a.value)
	if e.dayParts.span(withLead) > 1 {
		return nil // "am Morgen" is not tomorrow
	}
	for _, ts := range [][]token{a.value, withLead} {
		e.relativeDays.parse(ts, slots{"$n": e.count}, map[string]int{"$n": 1}, func(unit int, read map[string]int) {
			days = []time.Time{today.AddDate(0, 0, unit*read["$n"])}
		})
	}
	if days != nil {
		return days
	}
	ts, q := e.cutQualifier(a.value)
	marked := e.dayMarkers.has(before(all, a.value[0])) || e.dayMarkers.within(a.value)
	ts = skip(ts, e.dateGlue)
	weekday, n := e.weekdays.match(ts)
	if ts = skip(ts[n:], e.dateGlue); n > 0 && len(ts) == 0 {
		return weekdayFrom(today, time.Weekday(weekday), q, when)
	}
	number, k := e.ordinal(ts)
	if k == 0 && (marked || n > 0 && !e.monthFirst) {
		number, k = e.dayOrMonth(ts)
	}
	if k == 0 || k < len(ts) {
		return nil
	}
	day, ok := dayOfMonthFrom(today, number, q, when)
	if !ok || n > 0 && day.Weekday() != time.Weekday(weekday) {
		return nil
	}
	return []time.Time{day}
}

// count reads the number of "in two weeks" or "a week ago".
func (l *language) count(ts []token) (value, n int) {
	if value, n = l.smallNumber(ts); n == 0 && l.articles.has(ts[0]) {
		return 1, 1
	}
	return value, n
}

// smallNumber reads 0 to 99, in words or numerals.
func (l *language) smallNumber(ts []token) (value, n int) {
	if len(ts) > 0 && ts[0].kind == numeral && len(ts[0].text) <= 2 {
		value, _ = strconv.Atoi(ts[0].text)
		return value, 1
	}
	return l.small.match(ts)
}

// weekdayFrom returns the days that a weekday may mean. Speakers disagree on whether "next Friday" can be in this week.
func weekdayFrom(today time.Time, weekday time.Weekday, q qualifier, when tense) []time.Time {
	const week = 7
	on := func(offsets ...int) (days []time.Time) {
		for _, offset := range offsets {
			days = append(days, today.AddDate(0, 0, offset))
		}
		return days
	}
	fromMonday := func(d time.Weekday) int { return (int(d) + week - 1) % week }
	inThisWeek := fromMonday(weekday) - fromMonday(today.Weekday())
	ahead := (inThisWeek+week-1)%week + 1 // 1 to 7
	back := -((week-1-inThisWeek)%week + 1)
	onSunday := today.Weekday() == time.Sunday // which for some begins the week
	if weeks, ok := q.offset(thisWeek); ok {
		if onSunday {
			return on(inThisWeek+week*weeks, inThisWeek+week*(weeks+1))
		}
		return on(inThisWeek + week*weeks)
	}
	switch {
	case q == nextOne && (inThisWeek > 0 || onSunday && ahead < week):
		return on(ahead, ahead+week)
	case q == nextOne:
		return on(ahead)
	case q == lastOne && inThisWeek < 0:
		return on(back, back-week)
	case q == lastOne:
		return on(back)
	case q > lastOne:
		return nil
	case inThisWeek == 0 && q == thisOne:
		return on(0, week*when.step())
	case when == upcoming:
		return on(ahead)
	}
	return on(back)
}

// dayOfMonthFrom returns the nearest day with that number, in the direction of when.
func dayOfMonthFrom(today time.Time, number int, q qualifier, when tense) (time.Time, bool) {
	in := func(months int) (time.Time, bool) {
		day := time.Date(today.Year(), today.Month()+time.Month(months), number, 0, 0, 0, 0, time.UTC)
		return day, day.Day() == number
	}
	if months, ok := q.offset(thisMonth); ok {
		return in(months)
	}
	for i := 0; q <= thisOne && i <= 2; i++ {
		if day, ok := in(i * when.step()); ok && day.Compare(today) != -when.step() {
			return day, true
		}
	}
	return time.Time{}, false
}

// qualified returns the days that d may be. "This May 12th", said after it, may be this year's or the next.
func (d date) qualified(q qualifier, today time.Time, when tense) (days []time.Time) {
	add := func(day time.Time, ok bool) {
		if ok {
			days = append(days, day)
		}
	}
	years, namesYear := q.offset(thisYear)
	switch {
	case q == unqualified:
		add(d.resolve(today, when))
	case q == thisOne && d.year != noYear:
		add(d.resolve(today, when))
	case d.year != noYear || when == bygone:
	case namesYear:
		add(d.in(today.Year() + years))
	case q == thisOne:
		add(d.in(today.Year()))
		add(d.resolve(today, when))
	case q == nextOne:
		add(d.resolve(today.AddDate(0, 0, 1), upcoming))
	case q == lastOne:
		add(d.resolve(today.AddDate(0, 0, -1), recent))
	}
	return days
}
