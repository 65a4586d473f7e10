package policy

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"disclosegen/guard/match"
	"disclosegen/guard/value"
)

// Form is a type and what narrows it. Every field, input, return, part and question has one.
type Form struct {
	Type   Type     `spec:"type"`
	Values []string `spec:"values"` // the texts that it may be
	Digits int      `spec:"digits"` // how many it has; 0 for any number
	// BySign words an amount of money that the backend gives. It may be nil.
	BySign *SignWords `spec:"by_sign"`

	// These come from the top of the spec, and are set only for the types that need them.
	Region   string `spec:"-"` // of a phone or a postcode, such as "GB"
	Currency string `spec:"-"` // of money, such as "GBP"
}

// Equal reports whether two forms take the same values.
func (f Form) Equal(other Form) bool {
	return (f.Type == other.Type || f.isText() && other.isText()) && slices.Equal(f.Values, other.Values) &&
		f.Digits == other.Digits && f.Region == other.Region && f.Currency == other.Currency
}

func (f Form) isText() bool { return f.Type == "" || f.Type == TypeText }

// Typed reports whether the runtime can tell a value from other words.
func (f Form) Typed() bool {
	return f.Digits > 0 || len(f.Values) > 0 || !f.isText() && f.Type != TypeName
}

// Written returns a caller's answer in its type's one written form, and whether it is a whole one.
// Only a whole answer is checked, or costs an attempt.
func (f Form) Written(answer string) (written string, whole bool) {
	ambiguous := f.Type.Base() == TypeDecimal && thousands.MatchString(answer)
	if ambiguous || f.Type == TypePhone && !match.IsWholeNumber(answer, f.Region) {
		return "", false
	}
	written = value.Text(f.Value(answer))
	return written, written != ""
}

// Value reads a text as a value of this form. It returns nil if the text is not one. It takes more
// than Written, since a backend may hold an extension, and means 1.200 as it is written.
func (f Form) Value(text string) any {
	if !value.Sayable(text) {
		return nil
	}
	if f.Type.Base() == TypeText {
		return value.Present(f.normalize(text))
	}
	if v := f.Type.ParseText(text); !value.IsInvalid(v) {
		return v
	}
	return nil
}

// Fit returns v in its one written form. It returns nil for no value, and [value.Invalid] for
// one that does not fit.
func (f Form) Fit(v any) any {
	v = value.Present(v)
	text, isText := v.(string)
	switch {
	case v == nil:
		return nil
	case BaseOf(v) != f.Type.Base():
		return value.Invalid{}
	case !isText:
		return v
	}
	if written := f.normalize(text); written != "" {
		return written
	}
	return value.Invalid{}
}

// normalize returns the written form of a value that is held as text, or "" if it does not fit.
func (f Form) normalize(text string) string {
	switch {
	case f.Digits > 0, f.Type == TypeDigits:
		digits, _ := match.Digits(text)
		return keepIf(f.Digits == 0 || len(digits) == f.Digits, digits)
	case f.Type == TypeCode:
		return capitalsAndDigits(text)
	case f.Type == TypePostcode:
		code := capitalsAndDigits(text)
		return keepIf(isPostcode(code, f.Region), code)
	case f.Type == TypeEmail:
		address := strings.ToLower(strings.ReplaceAll(match.Plain(text), " ", ""))
		return keepIf(email.MatchString(address), address)
	case f.Type == TypePhone:
		return match.Number(text, f.Region)
	}
	return value.As[string](value.Among(f.Values, text))
}

var email = regexp.MustCompile(`^[^@]+@[^@]+\.[^@]+$`)

func keepIf(fits bool, text string) string {
	if !fits {
		return ""
	}
	return text
}

func capitalsAndDigits(text string) string {
	isSeparator := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	return strings.ToUpper(strings.Join(strings.FieldsFunc(match.Plain(text), isSeparator), ""))
}

// Describe says in English how a value is written, such as "a date, such as 2027-01-31".
func (f Form) Describe() string {
	switch {
	case len(f.Values) > 0:
		return "one of " + strings.Join(f.Values, ", ")
	case f.Digits == 1:
		return "one digit"
	case f.Digits > 0:
		return strconv.Itoa(f.Digits) + " digits"
	case f.Type == TypeMoney:
		return f.describeMoney()
	case f.Type == TypePostcode && PostcodeShapes(f.Region) != nil:
		return "a postcode of " + f.Region + ", such as " + f.Example(0)
	case f.isText():
		return "a text with a letter or a digit"
	}
	return descriptions[f.Type]
}

var descriptions = map[Type]string{
	TypeName:     "a person's name",
	TypeDigits:   "digits",
	TypeCode:     "letters and digits",
	TypePostcode: "a postcode",
	TypeEmail:    "an email address",
	TypePhone:    "a phone number, such as +12025550143",
	TypeInt:      "a whole number, such as 2019",
	TypeDecimal:  "digits and a point, such as 1200.50",
	TypeDate:     "a date, such as 2027-01-31",
	TypeTime:     "a time on the 24-hour clock, such as 14:30",
	TypeBool:     "true or false",
	TypeList:     "a list of texts",
}

// Hint tells a model how to write a value. It is empty where a JSON schema says all that there is to say.
func (f Form) Hint() string {
	if !f.Typed() || len(f.Values) > 0 || f.Type == TypeInt || f.Type == TypeBool || f.Type == TypeList {
		return ""
	}
	if f.Type == TypePhone {
		return "A phone number, as the caller said it." // a model that adds a country code would be guessing
	}
	hint := f.Describe()
	return strings.ToUpper(hint[:1]) + hint[1:] + "."
}

// IsNumericPostcode reports whether the form is a postcode of a region that has no letters in them.
func (f Form) IsNumericPostcode() bool {
	shapes := PostcodeShapes(f.Region)
	hasLetter := func(shape string) bool { return strings.Trim(shape, "9") != "" }
	return f.Type == TypePostcode && shapes != nil && !slices.ContainsFunc(shapes, hasLetter)
}

// Example returns the nth made-up value of the form, as it is written. Examples differ from
// each other as far as the form has room. A list's example is one item.
func (f Form) Example(n int) string {
	switch {
	case len(f.Values) > 0:
		return f.Values[n%len(f.Values)]
	case f.Digits > 0:
		return fillShape(strings.Repeat("9", f.Digits), n)
	}
	switch f.Type {
	case TypeDigits:
		return fillShape("9999999", n)
	case TypeCode:
		return fillShape("AA9999", n)
	case TypePostcode:
		return fillShape(append(PostcodeShapes(f.Region), "AA9999")[0], n)
	case TypeEmail:
		return fmt.Sprintf("sample%d@example.org", n)
	case TypePhone:
		return fmt.Sprintf("+1202555%04d", (100+n)%10_000)
	case TypeInt:
		return strconv.Itoa(12 + n)
	case TypeDecimal, TypeMoney:
		return strconv.Itoa(12+n) + keepIf(f.UsualPlaces() > 0, ".25")
	case TypeDate:
		return time.Date(1950, time.January, 13+n%20_000, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
	case TypeTime:
		return time.Date(0, 1, 1, 14, 30+n%(24*60), 0, 0, time.UTC).Format("15:04")
	case TypeBool:
		return strconv.FormatBool(n%2 == 1)
	}
	return "sample " + strings.ToLower(fillShape("AAAAAA", n))
}

// fillShape returns the nth text of a shape, in which 9 is a digit and anything else is a letter.
func fillShape(shape string, n int) string {
	text := []byte(shape)
	for i := len(text) - 1; i >= 0; i-- {
		alphabet := "ABCDEFGHJKLMNPRSTUWXYZ"
		if shape[i] == '9' {
			alphabet = "1234567890"
		}
		text[i] = alphabet[(n+i)%len(alphabet)]
		n /= len(alphabet)
	}
	return string(text)
}
