package compare

import (
	"cmp"
	"regexp"
	"strings"
	"time"

	"disclosegen/guard/policy"
)

// laterReadingDoubt puts a transcript's second reading after the first readings of the alternatives.
const laterReadingDoubt = maxTranscripts * alternativeDoubt

// readExact reads a date, digits, an amount, or anything keyed. These match only when they are exactly right.
func (r *Reader) readExact(form policy.Form, text string, keyed bool, today time.Time) (readings []reading) {
	for _, candidate := range r.candidates(form, text, keyed, today) {
		if written, whole := form.Written(candidate); whole {
			readings = append(readings, reading{Value{Text: written}, len(readings) * laterReadingDoubt})
		}
	}
	return readings
}

func (r *Reader) candidates(form policy.Form, text string, keyed bool, today time.Time) []string {
	_, isWritten := form.Written(text)
	switch {
	case form.Type == policy.TypeDate && keyed && !isWritten:
		return r.ear.Date(text, today, true)
	case form.Type.Numeric() && keyed:
		return []string{strings.Replace(text, "*", ".", 1)} // the star key is the decimal point
	case keyed, isWritten:
		return []string{text}
	case form.Type == policy.TypeDate:
		return r.withMisheardYear(r.dates(text, today), today)
	case form.Type == policy.TypeDigits:
		return r.ear.DigitReadings(text, form.Digits)
	}
	return []string{r.ear.Amount(text)}
}

// impossibleTens finds a number that can be neither a day nor a recent year, such as 50 or 2040.
var impossibleTens = regexp.MustCompile(`\b(20)?[4-9]0\b`)

// dates reads a date. If there is none, a number such as 50 may be the 15 that it sounds like.
func (r *Reader) dates(text string, today time.Time) []string {
	if dates := r.ear.DateReadings(text, today); len(dates) > 0 {
		return dates
	}
	mended := impossibleTens.ReplaceAllStringFunc(text, func(number string) string {
		century, tens := number[:len(number)-2], number[len(number)-2:]
		return century + cmp.Or(r.years[tens], tens)
	})
	if mended == text {
		return nil
	}
	return r.ear.DateReadings(mended, today)
}

// withMisheardYear adds, last, the likeliest date in a year that sounds the same, as 1916 does to 1960.
// The day gets no such allowance, since it is the part that others are least likely to know.
func (r *Reader) withMisheardYear(dates []string, today time.Time) []string {
	if len(dates) == 0 {
		return nil
	}
	century, year, rest := dates[0][:2], dates[0][2:4], dates[0][4:]
	if other := r.years[year]; other != "" && century+other+rest <= today.Format(time.DateOnly) {
		return append(dates, century+other+rest)
	}
	return dates
}
