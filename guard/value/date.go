package value

import (
	"errors"
	"time"
)

// Date is a day in the calendar. The zero Date is no value.
type Date struct{ midnight time.Time }

var errDate = errors.New("a date is written as 2027-01-31")

// DateOf returns the day of t in its own time zone, or no value for the zero time.
func DateOf(t time.Time) Date {
	if t.IsZero() {
		return Date{} // west of Greenwich its day would be in the year 0
	}
	year, month, day := t.Date()
	return Date{time.Date(year, month, day, 0, 0, 0, 0, time.UTC)}
}

// ParseDate reads a date such as "2027-01-31".
func ParseDate(text string) (Date, error) {
	t, err := time.Parse(time.DateOnly, text)
	if err != nil {
		return Date{}, errDate // the parser's own error repeats the text
	}
	return DateOf(t), nil
}

// MustDate is ParseDate for constants. It panics on a bad one.
func MustDate(text string) Date {
	d, err := ParseDate(text)
	if err != nil {
		panic(err)
	}
	return d
}

// Time returns the start of the day in UTC.
func (d Date) Time() time.Time { return d.midnight }

// IsZero reports whether d has no value.
func (d Date) IsZero() bool { return d.midnight.IsZero() }

// String returns d as "2027-01-31", or "" for no value.
func (d Date) String() string {
	if d.IsZero() {
		return ""
	}
	return d.midnight.Format(time.DateOnly)
}

// MarshalText implements [encoding.TextMarshaler].
func (d Date) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler]. An empty text is no value.
func (d *Date) UnmarshalText(text []byte) (err error) {
	*d = Date{}
	if len(text) > 0 {
		*d, err = ParseDate(string(text))
	}
	return err
}
