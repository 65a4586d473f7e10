package policy

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"disclosegen/guard/value"
)

// Speak returns a value of a form as a person would say it on the day of now.
func (p *Policy) Speak(form Form, v any, now time.Time) string {
	switch v := v.(type) {
	case value.Date:
		return p.Words.speakDay(v, value.DateOf(now.In(p.Location())))
	case value.Decimal:
		if form.Type == TypeMoney {
			return p.Words.speakAmount(v, form)
		}
	}
	return p.Words.Speak(v)
}

// Speak returns a value as a person would say it, if they knew neither its form nor the day.
func (w *Words) Speak(v any) string {
	switch v := v.(type) {
	case string:
		return v
	case int:
		return strconv.Itoa(v) // ungrouped, since it may be a year
	case bool:
		if v {
			return w.Yes
		}
		return w.No
	case value.Decimal:
		return w.speakDecimal(v)
	case value.Date:
		return w.fillDate(w.Date, v)
	case value.TimeOfDay:
		return w.speakTime(v)
	case []string:
		return w.speakList(v, w.And)
	case value.Parts:
		return strings.Join(slices.DeleteFunc(slices.Clone(v), value.Blank), ", ")
	}
	return w.None
}

// Ago says when something happened. A day is one in the time zone of now.
func (w *Words) Ago(then, now time.Time) string {
	switch since := now.Sub(then); {
	case since < 2*time.Minute:
		return w.JustNow
	case since < 2*time.Hour:
		return w.MinutesAgo.With("n", strconv.Itoa(int(since/time.Minute)))
	case since < 48*time.Hour:
		return w.HoursAgo.With("n", strconv.Itoa(int(since/time.Hour)))
	}
	return w.OnDate.With("date", w.speakDay(value.DateOf(then.In(now.Location())), value.DateOf(now)))
}

// speakDecimal leaves out ".00", which a synthesiser would read as "point zero zero".
func (w *Words) speakDecimal(d value.Decimal) string {
	whole, places, _ := strings.Cut(d.String(), ".")
	if d.Places() == 0 {
		return w.grouped(whole)
	}
	return w.grouped(whole) + w.DecimalMark + places
}

func (w *Words) grouped(whole string) string {
	for i := len(whole) - 3; i > 0 && whole[i-1] != '-'; i -= 3 {
		whole = whole[:i] + w.GroupMark + whole[i:]
	}
	return whole
}

// speakMoney says an amount in units and cents, or else as a number and the currency's code.
func (w *Words) speakMoney(d value.Decimal, currency string) string {
	m := w.Money
	if m.Many == "" {
		return w.speakDecimal(d) + " " + currency
	}
	digits, negative := strings.CutPrefix(d.String(), "-")
	whole, cents, _ := strings.Cut(digits, ".")
	count := func(n, one string, many Text) string {
		if n == "1" && one != "" {
			return one
		}
		return many.With("n", w.grouped(n))
	}
	said := count(whole, m.One, m.Many)
	switch {
	case d.Places() == 0:
	case d.Places() > 2, m.Cents == "":
		said = m.Many.With("n", w.grouped(whole)+w.DecimalMark+cents)
	case whole == "0":
		said = count(strings.TrimPrefix(cents, "0"), m.OneCent, m.Cents)
	default:
		said += " " + w.And + " " + count(strings.TrimPrefix(cents, "0"), m.OneCent, m.Cents)
	}
	if negative {
		return cmp.Or(w.Minus, "-{amount}").With("amount", said)
	}
	return said
}

// nearDays is how far from today a date is said with no year. Two such dates cannot sound the same.
const nearDays = 180

// speakDay starts with the weekday, by which a caller can catch a wrong date. A day long past has none.
func (w *Words) speakDay(d, today value.Date) string {
	day := d.Time()
	if len(w.Weekdays) == 0 || day.Before(today.Time().AddDate(0, 0, -nearDays)) {
		return w.fillDate(w.Date, d)
	}
	layout := w.Date
	if !day.After(today.Time().AddDate(0, 0, nearDays)) {
		layout = withoutYear(layout)
	}
	return w.Weekdays[(day.Weekday()+6)%7] + ", " + w.fillDate(layout, d)
}

// withoutYear also drops the words that join the year to the rest, as in "{day} de {month} de {year}".
func withoutYear(layout Text) Text {
	before, after, _ := strings.Cut(string(layout), "{year}")
	before = before[:strings.LastIndexByte(before, '}')+1]
	if next := strings.IndexByte(after, '{'); next >= 0 {
		return Text(strings.TrimSpace(before + " " + after[next:]))
	}
	return Text(before)
}

func (w *Words) fillDate(layout Text, d value.Date) string {
	year, month, day := d.Time().Date()
	if len(w.Months) < int(month) {
		return d.String() // a language with no months is allowed while no line says a date
	}
	return layout.With("day", strconv.Itoa(day), "month", w.Months[month-1], "year", strconv.Itoa(year))
}

func (w *Words) speakTime(t value.TimeOfDay) string {
	hour, minute := t.Clock()
	half := Text("{time}")
	if w.AM != "" && w.PM != "" {
		half, hour = [...]Text{w.AM, w.PM}[hour/12], (hour+11)%12+1
	}
	layout := cmp.Or(w.Time, "{hour}:{minute}")
	if minute == 0 {
		layout = cmp.Or(w.OnTheHour, layout)
	}
	minutes := strconv.Itoa(minute)
	if !strings.Contains(string(layout), " {minute}") {
		minutes = fmt.Sprintf("%02d", minute)
	}
	return half.With("time", layout.With("hour", strconv.Itoa(hour), "minute", minutes))
}

// SpeakOr lists choices.
func (w *Words) SpeakOr(choices []string) string { return w.speakList(choices, w.Or) }

func (w *Words) speakList(items []string, beforeLast string) string {
	switch last := len(items) - 1; last {
	case -1:
		return w.None
	case 0:
		return items[0]
	default:
		return strings.Join(items[:last], ", ") + " " + beforeLast + " " + items[last]
	}
}
