package golang

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"time"

	"disclosegen/guard/policy"
)

// The reading of how a value is said.

// spoken returns a value in the spec's words.
func (r *reading) spoken(t policy.Type, v string) string {
	switch w := &r.Words; t {
	case policy.TypeBool:
		return map[string]string{"true": w.Yes, "false": w.No}[v]
	case policy.TypeList:
		return strings.Replace(v, itemSeparator, " "+w.And+" ", 1)
	case policy.TypeDecimal:
		return r.spokenNumber(v)
	case policy.TypeMoney:
		return r.spokenMoney(v)
	case policy.TypeDate:
		return r.spokenDate(v)
	case policy.TypeTime:
		return r.spokenTime(v)
	}
	return v
}

// spokenHeld is spoken for a field, a return or a value of a quote, which may have words for each sign.
func (r *reading) spokenHeld(form policy.Form, v string) string {
	size, negative := strings.CutPrefix(v, "-")
	switch words := form.BySign; {
	case words == nil, v == "":
		return r.spoken(form.Type, v)
	case number(v).Sign() == 0:
		return string(words.Zero)
	case negative:
		return words.Negative.With("amount", r.spokenMoney(size))
	default:
		return words.Positive.With("amount", r.spokenMoney(size))
	}
}

func (r *reading) spokenNumber(v string) string {
	whole, places, _ := strings.Cut(v, ".")
	groups := ""
	for len(strings.TrimPrefix(whole, "-")) > 3 {
		whole, groups = whole[:len(whole)-3], r.Words.GroupMark+whole[len(whole)-3:]+groups
	}
	return whole + groups + only(placesOf(v) > 0, r.Words.DecimalMark+places)
}

func (r *reading) spokenMoney(v string) string {
	m := r.Words.Money
	if m.Many == "" {
		return r.spokenNumber(v) + " " + r.Currency
	}
	if size, negative := strings.CutPrefix(v, "-"); negative {
		return cmp.Or(r.Words.Minus, "-{amount}").With("amount", r.spokenMoney(size))
	}
	if placesOf(v) > 2 || placesOf(v) > 0 && m.Cents == "" {
		return m.Many.With("n", r.spokenNumber(v))
	}
	units, cents, _ := strings.Cut(v, ".")
	cents = strings.TrimLeft(cents, "0")
	var said []string
	if units != "0" || cents == "" {
		said = append(said, cmp.Or(only(units == "1", m.One), m.Many.With("n", r.spokenNumber(units))))
	}
	if cents != "" {
		said = append(said, cmp.Or(only(cents == "1", m.OneCent), m.Cents.With("n", cents)))
	}
	return strings.Join(said, " "+r.Words.And+" ")
}

// today returns the day on which a test runs, in the spec's time zone.
func (r *reading) today(back time.Duration) time.Time {
	year, month, day := testClock.Add(-back).In(r.Location()).Date()
	return time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
}

func (r *reading) spokenDate(v string) string {
	const near = 180 * 24 * time.Hour
	w, layout, weekday := &r.Words, r.Words.Date, ""
	day, _ := time.Parse(time.DateOnly, v)
	if len(w.Months) == 0 {
		return v
	}
	if ahead := day.Sub(r.today(0)); ahead >= -near && len(w.Weekdays) > 0 {
		weekday = w.Weekdays[(day.Weekday()+6)%7] + ", "
		if ahead <= near {
			layout = policy.Text(strings.TrimSpace(yearAndItsWords.ReplaceAllString(string(layout), " ")))
		}
	}
	return weekday + layout.With("day", strconv.Itoa(day.Day()), "month", w.Months[day.Month()-1], "year", strconv.Itoa(day.Year()))
}

var yearAndItsWords = regexp.MustCompile(`[^{}]*\{year\}[^{}]*`)

func (r *reading) spokenTime(v string) string {
	w := &r.Words
	clock, _ := time.Parse("15:04", v)
	layout, hour, half := cmp.Or(w.Time, "{hour}:{minute}"), strconv.Itoa(clock.Hour()), policy.Text("{time}")
	if clock.Minute() == 0 && w.OnTheHour != "" {
		layout = w.OnTheHour
	}
	if w.AM != "" && w.PM != "" {
		hour, half = clock.Format("3"), map[string]policy.Text{"AM": w.AM, "PM": w.PM}[clock.Format("PM")]
	}
	text := strings.Replace(string(layout), " {minute}", " "+clock.Format("4"), 1)
	return half.With("time", policy.Text(text).With("hour", hour, "minute", clock.Format("04")))
}
