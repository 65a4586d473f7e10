package decode

import (
	"cmp"
	"math/big"
	"strconv"
	"strings"
	"time"

	"disclosegen/guard/policy"
	"disclosegen/spec/internal/cueload"
)

// literal reads a value that is compared with a field or an input of the given
// type, and returns it as the policy holds it.
func (r *reader) literal(v *value, form policy.Form) string {
	if v == nil || v.Kind == cueload.Broken {
		return ""
	}
	if form.Type == policy.TypeText {
		return r.str(v) // its caller checks it against any values, and suggests one
	}
	switch form.Type.Base() {
	case policy.TypeText, policy.TypeTime:
		text := r.str(v)
		written, whole := form.Written(text)
		if whole {
			return written
		} else if text != "" {
			r.mismatch(v, form.Describe())
		}
	case policy.TypeBool:
		return strconv.FormatBool(r.flag(v))
	case policy.TypeDate:
		if _, err := time.Parse(time.DateOnly, v.Text); err == nil {
			return v.Text
		}
		r.mismatch(v, `a date such as "2027-01-31"`)
	case policy.TypeInt:
		if digits, ok := plainDigits(v); ok && !strings.Contains(digits, ".") {
			return digits
		}
		r.mismatch(v, "a whole number of at most "+strconv.Itoa(maxDigits)+" digits")
	case policy.TypeDecimal:
		if digits, ok := plainDigits(v); ok {
			return digits
		}
		r.mismatch(v, "a number such as 1000.50, of at most "+strconv.Itoa(maxDigits)+" digits")
	}
	return ""
}

// plainDigits writes a number without an exponent. It keeps the zeros that end
// 1000.50, and takes the same digits in quotes.
func plainDigits(v *value) (string, bool) {
	mantissa, exponent, _ := strings.Cut(strings.ToLower(v.Text), "e")
	shift, err := strconv.Atoi(cmp.Or(exponent, "0"))
	if err != nil || shift < -2*maxDigits || shift > 2*maxDigits || len(mantissa) > 4*maxDigits ||
		strings.Trim(mantissa, "-.0123456789") != "" {
		return "", false
	}
	number, ok := new(big.Rat).SetString(v.Text)
	if !ok {
		return "", false
	}
	_, fraction, _ := strings.Cut(mantissa, ".")
	digits := number.FloatString(max(len(fraction)-shift, 0))
	return digits, len(strings.Replace(strings.TrimLeft(digits, "-0"), ".", "", 1)) <= maxDigits
}

// compareLiterals orders two numbers, two dates or two times.
func compareLiterals(a, b string) int {
	x, isNumber := new(big.Rat).SetString(a)
	y, _ := new(big.Rat).SetString(b)
	if !isNumber {
		return strings.Compare(a, b)
	}
	return x.Cmp(y)
}
