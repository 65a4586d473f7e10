package hear

import (
	"fmt"
	"slices"
)

// A dayPart is what a caller says to tell one ten o'clock from the other. It may run past midnight.
type dayPart struct{ fromHour, hours int }

var (
	anyPart      = dayPart{0, 24}
	dayPartNames = map[string]dayPart{"morning": {0, 12}, "midday": {10, 6}, "afternoon": {12, 12}, "evening": {16, 9}, "night": {18, 12}}
)

const (
	minutesInHour = 60
	halfDay       = 12 * minutesInHour
	wholeDay      = 2 * halfDay
)

// Time reads a time of day as "15:04". It returns both readings if the caller has not said
// which half of the day, and none if the time is not certain.
func (e *Ear) Time(text string) []string {
	a := e.answer(e.readFluently(text), e.timeLeads)
	minutes, part := e.timeOfDay(a.value)
	for _, earlier := range a.retract {
		// After "two fifteen, sorry", "twenty" may be the minutes.
		if before, _ := e.timeOfDay(earlier); before == nil || before[0]%minutesInHour != 0 && len(a.value) == 1 && part == anyPart {
			return nil
		}
	}
	var found []string
	for _, m := range minutes {
		found = append(found, fmt.Sprintf("%02d:%02d", m/minutesInHour, m%minutesInHour))
	}
	return found
}

// timeOfDay returns the readings of all of ts, in minutes from midnight.
func (e *Ear) timeOfDay(ts []token) ([]int, dayPart) {
	if hour, n := e.fixedTimes.matchAcross(ts); n > 0 && n == len(ts) {
		return []int{hour * minutesInHour}, anyPart
	}
	ts, part := e.cutDayPart(ts)
	if len(ts) == 0 || slices.ContainsFunc(ts, func(t token) bool { return t.gap == "/" }) {
		return nil, part
	}
	if t := ts[0]; t.kind == numeral && (len(t.text) == 3 || len(t.text) == 4) { // "1030"
		cut := len(t.text) - 2
		ts = slices.Concat([]token{{kind: numeral, text: t.text[:cut]}, {kind: numeral, text: t.text[cut:]}}, ts[1:])
	}
	var minutes []int
	readers := slots{"$h": e.hour, "$mm": e.twoDigits, "$past": e.smallNumber, "$to": e.smallNumber}
	e.clock.parse(ts, readers, nil, func(offset int, read map[string]int) {
		hour := read["$h"]
		if hour > 24 || max(read["$mm"], read["$past"], read["$to"]) >= minutesInHour {
			return
		}
		at := (hour*minutesInHour + offset + read["$mm"] + read["$past"] - read["$to"] + wholeDay) % wholeDay
		is24Hour := hour == 0 || hour > 12 || part == anyPart && (ts[0].text[0] == '0' || e.oh.has(ts[0]))
		minutes = append(minutes, inPart(at, part, is24Hour)...)
	})
	slices.Sort(minutes)
	return slices.Compact(minutes), part
}

// inPart returns the readings of a clock time that lie in a part of the day.
func inPart(at int, part dayPart, is24Hour bool) []int {
	readings := []int{at % halfDay, at%halfDay + halfDay}
	return slices.DeleteFunc(readings, func(m int) bool {
		sinceStart := (m - part.fromHour*minutesInHour + wholeDay) % wholeDay
		return is24Hour && m != at || sinceStart >= part.hours*minutesInHour
	})
}

// cutDayPart takes "a.m." or "in the morning" off either end of ts.
func (e *Ear) cutDayPart(ts []token) ([]token, dayPart) {
	if part, n := e.dayParts.matchAcross(ts); n > 0 {
		return skip(ts[n:], e.timeLeads), part
	}
	for i := range ts {
		if part, n := e.dayParts.matchAcross(ts[i:]); i+n == len(ts) {
			return ts[:i], part
		}
	}
	return ts, anyPart
}

func (e *Ear) hour(ts []token) (hour, n int) {
	if hour, n = e.hours.match(ts); n > 0 {
		return hour, n
	}
	if hour, n = e.twoDigits(ts); n > 0 {
		return hour, n
	}
	return e.smallNumber(ts)
}
