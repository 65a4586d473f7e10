package value

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// Decimal is an exact number, for money, with up to 18 digits on each side of
// the point. Equal numbers are ==. The zero Decimal is not 0 but no value.
type Decimal struct {
	whole    int64
	fraction int64 // in 10^-18, with the sign of the number
	set      bool
}

const (
	decimalDigits = 18
	oneCent       = 1e16
)

var errDecimal = errors.New("a decimal is digits with an optional point, such as 42.50")

// ParseDecimal reads a number such as "42.50" or "-3".
func ParseDecimal(text string) (Decimal, error) {
	digits, negative := strings.CutPrefix(text, "-")
	before, after, hasPoint := strings.Cut(digits, ".")
	if len(before) > decimalDigits || len(after) > decimalDigits || hasPoint && after == "" {
		return Decimal{}, errDecimal
	}
	whole, wholeErr := strconv.ParseUint(before, 10, 63)
	fraction, fractionErr := strconv.ParseUint(after+strings.Repeat("0", decimalDigits-len(after)), 10, 63)
	if wholeErr != nil || fractionErr != nil {
		return Decimal{}, errDecimal
	}
	if negative {
		return Decimal{-int64(whole), -int64(fraction), true}, nil
	}
	return Decimal{int64(whole), int64(fraction), true}, nil
}

// MustDecimal is ParseDecimal for constants. It panics on a bad one.
func MustDecimal(text string) Decimal {
	d, err := ParseDecimal(text)
	if err != nil {
		panic(err)
	}
	return d
}

// Cents returns n hundredths: Cents(4250) is 42.50.
func Cents(n int64) Decimal { return Decimal{n / 100, n % 100 * oneCent, true} }

// Cents returns d in hundredths, and whether that is exact.
func (d Decimal) Cents() (int64, bool) {
	n := d.whole*100 + d.fraction/oneCent
	return n, Cents(n) == d
}

// IsZero reports whether d has no value.
func (d Decimal) IsZero() bool { return !d.set }

// Compare returns -1, 0 or +1 as d is less than, equal to or more than other.
func (d Decimal) Compare(other Decimal) int {
	return cmp.Or(cmp.Compare(d.whole, other.whole), cmp.Compare(d.fraction, other.fraction))
}

// Abs returns d without its sign.
func (d Decimal) Abs() Decimal {
	return Decimal{max(d.whole, -d.whole), max(d.fraction, -d.fraction), d.set}
}

// AsDecimal returns an int or a Decimal as a Decimal, and anything else as 0.
func AsDecimal(v any) Decimal {
	if d, ok := v.(Decimal); ok {
		return d
	}
	return Decimal{whole: int64(As[int](v)), set: true}
}

// Plus adds e if it is above zero, so that no request lowers a total. A sum that is too large has no value,
// and nor has one with no value in it.
func (d Decimal) Plus(e Decimal) Decimal {
	const one = 1e18
	if e.whole < 0 || e.fraction < 0 {
		return d
	}
	fraction := d.fraction + e.fraction
	whole := d.whole + e.whole + fraction/one
	if !d.set || !e.set || whole >= one || e.whole >= one { // an int can be larger, and overflow
		return Decimal{}
	}
	return Decimal{whole, fraction % one, true}
}

// Places returns how many decimal places d needs.
func (d Decimal) Places() int {
	places := decimalDigits
	for f := d.fraction; places > 0 && f%10 == 0; f /= 10 {
		places--
	}
	return places
}

// String returns d with at least two places, such as "42.50", or "" for no value.
func (d Decimal) String() string {
	if !d.set {
		return ""
	}
	sign := ""
	if d.whole < 0 || d.fraction < 0 {
		sign, d.whole, d.fraction = "-", -d.whole, -d.fraction
	}
	places := fmt.Sprintf("%018d", d.fraction)
	return sign + strconv.FormatInt(d.whole, 10) + "." + places[:2] + strings.TrimRight(places[2:], "0")
}

// MarshalText implements [encoding.TextMarshaler].
func (d Decimal) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler]. An empty text is no value.
func (d *Decimal) UnmarshalText(text []byte) (err error) {
	if *d = (Decimal{}); len(text) > 0 {
		*d, err = ParseDecimal(string(text))
	}
	return err
}
