package value

import (
	"errors"
	"fmt"
	"time"
)

// TimeOfDay is a time on the clock, to the minute, with no day and no zone.
// The zero TimeOfDay is not midnight but no value.
type TimeOfDay struct {
	hour, minute int
	set          bool
}

var errTimeOfDay = errors.New("a time is written as 14:30")

// TimeOfDayOf returns the hour and minute of t in its own time zone, or no value for the zero time.
func TimeOfDayOf(t time.Time) TimeOfDay {
	if t.IsZero() {
		return TimeOfDay{}
	}
	return TimeOfDay{t.Hour(), t.Minute(), true}
}

// ParseTimeOfDay reads a time such as "14:30". It takes "14:30:00" too, which is how databases write one.
func ParseTimeOfDay(text string) (TimeOfDay, error) {
	for _, layout := range []string{"15:04", time.TimeOnly} {
		if t, err := time.Parse(layout, text); err == nil && t.Second() == 0 && t.Nanosecond() == 0 {
			return TimeOfDay{t.Hour(), t.Minute(), true}, nil
		}
	}
	return TimeOfDay{}, errTimeOfDay
}

// MustTimeOfDay is ParseTimeOfDay for constants. It panics on a bad one.
func MustTimeOfDay(text string) TimeOfDay {
	t, err := ParseTimeOfDay(text)
	if err != nil {
		panic(err)
	}
	return t
}

// Clock returns the hour, from 0 to 23, and the minute.
func (t TimeOfDay) Clock() (hour, minute int) { return t.hour, t.minute }

// IsZero reports whether t has no value.
func (t TimeOfDay) IsZero() bool { return !t.set }

// String returns t as "09:30", or "" for no value.
func (t TimeOfDay) String() string {
	if !t.set {
		return ""
	}
	return fmt.Sprintf("%02d:%02d", t.hour, t.minute)
}

// MarshalText implements [encoding.TextMarshaler].
func (t TimeOfDay) MarshalText() ([]byte, error) { return []byte(t.String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler]. An empty text is no value.
func (t *TimeOfDay) UnmarshalText(text []byte) (err error) {
	*t = TimeOfDay{}
	if len(text) > 0 {
		*t, err = ParseTimeOfDay(string(text))
	}
	return err
}
