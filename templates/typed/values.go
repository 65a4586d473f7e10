package typed

import (
	"cmp"
	"context"
	"errors"
	"time"

	"disclosegen/guard"
	guardpolicy "disclosegen/guard/policy"
	guardvalue "disclosegen/guard/value"
)

// guardRedacted keeps the struct that embeds it out of fmt, slog and JSON output.
type guardRedacted = guardvalue.Redacted

// CustomerID is the backend's own key for a customer. It is stored with each
// call, so it should say nothing about them. The empty ID is nobody.
type CustomerID string

// ErrNotFound is what a backend may return, in place of an empty CustomerID,
// when a number or an identifier matches nobody.
var ErrNotFound = guard.ErrNotFound

// CallInfo is what a backend can know of the call that it is asked about. It prints redacted.
type CallInfo struct {
	guardRedacted
	ID, Number string
	Tier       Tier
	Passed     []Factor
	Caller     CustomerID // empty until the call is tied to a customer
	info       guard.CallInfo
}

// CallInfoFrom reads the call from the context that a backend's method is given.
func CallInfoFrom(ctx context.Context) CallInfo {
	c := guard.CallFrom(ctx)
	return CallInfo{ID: c.ID, Number: c.Number, Tier: ParseTier(c.Tier), Passed: guardEach(c.Passed, guardFactor), Caller: CustomerID(c.Caller), info: c}
}

func guardEach[From, To any](from []From, convert func(From) To) (to []To) {
	for _, one := range from {
		to = append(to, convert(one))
	}
	return to
}

// Permit is the guard's leave to do one action. Only the guard can fill one in.
type Permit guard.Permit

// Customer returns whom the action is for. It is empty only for an action at the
// weakest tier, on a call that is not tied to a customer.
func (p Permit) Customer() CustomerID { return CustomerID(guard.Permit(p).Customer()) }

// Key returns the idempotency key of an irreversible action. Given a key that
// it has acted on before, a backend must do nothing and return the same reference.
func (p Permit) Key() string { return guard.Permit(p).Key() }

// Approval is the request that a per-action code is sent for.
type Approval struct {
	// ID is passed again when the code is checked. A backend must accept a code
	// only under the ID that it was sent for.
	ID string
	// Request holds the action's input type, as the caller gave it. Show it
	// beside the code, so that the customer knows what they approve.
	Request Request
}

// Decline is an error with which a backend says that it did not act, and will
// not. After any other error, an irreversible action is taken to be pending.
type Decline string

func (d Decline) Error() string { return "declined: " + string(d) }

// ErrRefused is the Decline that any action may return. The result is ResultRefused.
const ErrRefused Decline = "refused"

// ErrQuoteChanged is the Decline with which an action says that the quote it was given no longer
// holds. The caller then hears a new quote, and is asked again.
const ErrQuoteChanged Decline = guardpolicy.DeclineChanged

func guardQuote(values map[string]any, err error) (guard.Quote, error) {
	receipt, err := guardReceipt("", values, err)
	return guard.Quote{Values: receipt.Returns, Decline: receipt.Decline}, err
}

func guardReceipt(reference string, returns map[string]any, err error) (guard.Receipt, error) {
	if decline := ErrRefused; errors.As(err, &decline) {
		return guard.Receipt{Decline: string(cmp.Or(decline, ErrRefused))}, nil
	}
	return guard.Receipt{Reference: reference, Returns: returns}, err
}

// OnFile is a record that is held for a customer.
type OnFile[T any] struct {
	guardRedacted
	Record T
	// Since is when the record was added or last changed. Leave it zero if that
	// is not known: the record is then never taken for an old one.
	Since time.Time
}

func guardRecords[T interface{ guardParts() guardvalue.Parts }](held []OnFile[T], err error) ([]guardpolicy.OnFile, error) {
	records := make([]guardpolicy.OnFile, len(held))
	for i, one := range held {
		records[i] = guardpolicy.OnFile{Parts: one.Record.guardParts(), Since: one.Since}
	}
	return records, err
}

// Secret is a caller's answer to a factor. It prints redacted.
type Secret struct {
	guardRedacted
	secret guardvalue.Secret
}

// NewSecret wraps a text, for testing a backend.
func NewSecret(text string) Secret { return Secret{secret: guardvalue.NewSecret(text)} }

// Reveal returns the answer, in its type's one written form if the factor has a type.
func (s Secret) Reveal() string { return s.secret.Reveal() }

// Matches compares the answer with want in constant time. It ignores case, white
// space and punctuation, except within a date or an amount. Nothing matches an empty want.
func (s Secret) Matches(want string) bool { return s.secret.Matches(want) }

// Value is a value that a call has earned.
type Value struct {
	// Value is a string, an int, a Decimal, a Date, a TimeOfDay, a bool or a []string.
	Value any `json:"value"`
	// Spoken is the value as a person would say it, in the spec's language.
	Spoken string `json:"spoken"`
	// Masked means that the model may know only that the value is set.
	Masked bool `json:"masked,omitempty"`
	// Say is the field's own line, if the spec gives it one.
	Say string `json:"say,omitempty"`
}

func guardValue(v guard.Value) Value {
	switch untyped := v.Value.(type) {
	case guardvalue.Decimal:
		v.Value = Decimal(untyped)
	case guardvalue.Date:
		v.Value = Date(untyped)
	case guardvalue.TimeOfDay:
		v.Value = TimeOfDay(untyped)
	}
	return Value(v)
}

func guardValues(untyped map[string]guard.Value) map[string]Value {
	values := make(map[string]Value, len(untyped))
	for name, v := range untyped {
		values[name] = guardValue(v)
	}
	return values
}

// Decimal is an exact number, for money, with up to 18 digits on each side of
// the point. Equal numbers are ==. The zero Decimal is not 0 but no value.
type Decimal guardvalue.Decimal

// ParseDecimal reads a number such as "42.50" or "-3".
func ParseDecimal(text string) (Decimal, error) {
	d, err := guardvalue.ParseDecimal(text)
	return Decimal(d), err
}

// MustDecimal is ParseDecimal for constants. It panics on a bad one.
func MustDecimal(text string) Decimal { return Decimal(guardvalue.MustDecimal(text)) }

// Cents returns n hundredths: Cents(4250) is 42.50.
func Cents(n int64) Decimal { return Decimal(guardvalue.Cents(n)) }

// Cents returns d in hundredths, and whether that is exact.
func (d Decimal) Cents() (int64, bool) { return guardvalue.Decimal(d).Cents() }

// IsZero reports whether d has no value.
func (d Decimal) IsZero() bool { return guardvalue.Decimal(d).IsZero() }

// Compare returns -1, 0 or +1 as d is less than, equal to or more than e.
func (d Decimal) Compare(e Decimal) int { return guardvalue.Decimal(d).Compare(guardvalue.Decimal(e)) }

// String returns d with at least two places, such as "42.50", or "" for no value.
func (d Decimal) String() string { return guardvalue.Decimal(d).String() }

// MarshalText implements [encoding.TextMarshaler].
func (d Decimal) MarshalText() ([]byte, error) { return guardvalue.Decimal(d).MarshalText() }

// UnmarshalText implements [encoding.TextUnmarshaler]. An empty text is no value.
func (d *Decimal) UnmarshalText(b []byte) error { return (*guardvalue.Decimal)(d).UnmarshalText(b) }

// Date is a day in the calendar. The zero Date is no value.
type Date guardvalue.Date

// DateOf returns the day of t in its own time zone, or no value for the zero time.
func DateOf(t time.Time) Date { return Date(guardvalue.DateOf(t)) }

// ParseDate reads a date such as "2027-01-31".
func ParseDate(text string) (Date, error) {
	d, err := guardvalue.ParseDate(text)
	return Date(d), err
}

// MustDate is ParseDate for constants. It panics on a bad one.
func MustDate(text string) Date { return Date(guardvalue.MustDate(text)) }

// Time returns the start of the day in UTC.
func (d Date) Time() time.Time { return guardvalue.Date(d).Time() }

// IsZero reports whether d has no value.
func (d Date) IsZero() bool { return guardvalue.Date(d).IsZero() }

// String returns d as "2027-01-31", or "" for no value.
func (d Date) String() string { return guardvalue.Date(d).String() }

// MarshalText implements [encoding.TextMarshaler].
func (d Date) MarshalText() ([]byte, error) { return guardvalue.Date(d).MarshalText() }

// UnmarshalText implements [encoding.TextUnmarshaler]. An empty text is no value.
func (d *Date) UnmarshalText(b []byte) error { return (*guardvalue.Date)(d).UnmarshalText(b) }

// TimeOfDay is a time on the clock, to the minute. The zero TimeOfDay is not midnight but no value.
type TimeOfDay guardvalue.TimeOfDay

// TimeOfDayOf returns the hour and minute of t in its own time zone, or no value for the zero time.
func TimeOfDayOf(t time.Time) TimeOfDay { return TimeOfDay(guardvalue.TimeOfDayOf(t)) }

// ParseTimeOfDay reads a time such as "14:30".
func ParseTimeOfDay(text string) (TimeOfDay, error) {
	t, err := guardvalue.ParseTimeOfDay(text)
	return TimeOfDay(t), err
}

// MustTimeOfDay is ParseTimeOfDay for constants. It panics on a bad one.
func MustTimeOfDay(text string) TimeOfDay { return TimeOfDay(guardvalue.MustTimeOfDay(text)) }

// Clock returns the hour, from 0 to 23, and the minute.
func (t TimeOfDay) Clock() (hour, minute int) { return guardvalue.TimeOfDay(t).Clock() }

// IsZero reports whether t has no value.
func (t TimeOfDay) IsZero() bool { return guardvalue.TimeOfDay(t).IsZero() }

// String returns t as "09:30", or "" for no value.
func (t TimeOfDay) String() string { return guardvalue.TimeOfDay(t).String() }

// MarshalText implements [encoding.TextMarshaler].
func (t TimeOfDay) MarshalText() ([]byte, error) { return guardvalue.TimeOfDay(t).MarshalText() }

// UnmarshalText implements [encoding.TextUnmarshaler]. An empty text is no value.
func (t *TimeOfDay) UnmarshalText(b []byte) error { return (*guardvalue.TimeOfDay)(t).UnmarshalText(b) }
