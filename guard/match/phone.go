package match

import (
	"slices"
	"strings"

	"github.com/nyaruka/phonenumbers"
)

// withheld holds what Twilio passes on in place of a number: ANONYMOUS, BLOCKED,
// RESTRICTED (also as a North American number), UNAVAILABLE and UNKNOWN as spelt
// on a keypad, and 464 for none.
var withheld = []string{"266696687", "2562533", "7378742833", "17378742833", "86282452253", "8656696", "464"}

const (
	minPhoneDigits = 7  // of a number whose country is not known
	maxPhoneDigits = 18 // E.164's 15, after a prefix for dialling abroad
	nationalDigits = 10 // a calling number with more may start with a country code
)

// Number returns a telephone number, or the tel or SIP address that holds one, as a plus and digits. The region,
// such as "US", is where a number with no plus belongs. If that does not make it a number, as with an extension or
// with no region, it is only its digits. A number that is withheld, or is no number, gives "".
func Number(raw, region string) string {
	given := digitsOfAddress(raw)
	if given == "" {
		return ""
	}
	number := parse(given, region)
	if region != "" && given[0] != '+' && len(given) > nationalDigits && !isValid(number) {
		if abroad := parse("+"+given, ""); isValid(abroad) {
			number = abroad // many trunks leave the plus out
		}
	}
	if !isWhole(number) {
		return given
	}
	return phonenumbers.Format(number, phonenumbers.E164)
}

// IsWholeNumber reports whether a caller has given all of a telephone number, and not just its start.
func IsWholeNumber(raw, region string) bool {
	given := digitsOfAddress(raw)
	if strings.HasPrefix(given, "+") || phonenumbers.GetCountryCodeForRegion(region) != 0 {
		return isWhole(parse(given, region))
	}
	return len(given) >= minPhoneDigits
}

// NumberGroups returns a number in the groups in which someone in the region would say it.
func NumberGroups(number, region string) []string {
	if parsed := parse(number, region); isWhole(parsed) {
		format := phonenumbers.INTERNATIONAL
		if isFrom(parsed, region) {
			format = phonenumbers.NATIONAL
		}
		number = phonenumbers.Format(parsed, format)
	}
	return strings.FieldsFunc(number, func(r rune) bool { return r != '+' && !isDigit(r) })
}

func isFrom(number *phonenumbers.PhoneNumber, region string) bool {
	return number != nil && int(number.GetCountryCode()) == phonenumbers.GetCountryCodeForRegion(region)
}

// parse returns nil if the text cannot be read as a number.
func parse(text, region string) *phonenumbers.PhoneNumber {
	number, err := phonenumbers.Parse(text, region)
	if err != nil {
		return nil
	}
	return number
}

func isValid(number *phonenumbers.PhoneNumber) bool {
	return number != nil && phonenumbers.IsValidNumber(number)
}

// isWhole also takes a number of the usual length in a range that is not in use, since
// new ranges open between releases of the library.
func isWhole(number *phonenumbers.PhoneNumber) bool {
	if number == nil || phonenumbers.IsPossibleNumberWithReason(number) != phonenumbers.IS_POSSIBLE {
		return false
	}
	if isValid(number) {
		return true
	}
	region := phonenumbers.GetRegionCodeForCountryCode(int(number.GetCountryCode()))
	usual := phonenumbers.GetExampleNumberForType(region, phonenumbers.MOBILE)
	return usual != nil && len(phonenumbers.GetNationalSignificantNumber(number)) >= len(phonenumbers.GetNationalSignificantNumber(usual))
}

// digitsOfAddress returns the digits in a number or an address, after any plus that it has.
func digitsOfAddress(raw string) string {
	text := fold(raw)
	text = text[strings.LastIndexByte(text, '<')+1:] // after a display name
	if scheme, rest, ok := strings.Cut(text, ":"); ok {
		// A SIP address with no user is a host, and 192.0.2.10 is not a number.
		scheme = strings.TrimSpace(scheme)
		sipUser := (scheme == "sip" || scheme == "sips") && strings.ContainsAny(rest, "@+")
		if scheme != "tel" && !sipUser {
			return ""
		}
		text = rest
	}
	if end := strings.IndexAny(text, "@;:>"); end >= 0 {
		text = text[:end]
	}
	text, plus := strings.CutPrefix(strings.TrimLeft(strings.Replace(text, "%2b", "+", 1), " \t("), "+")
	digits, _ := Digits(text)
	switch significant := strings.TrimLeft(digits, "0"); {
	case significant == "", len(digits) > maxPhoneDigits, slices.Contains(withheld, significant):
		return ""
	case plus && digits[0] != '0':
		return "+" + digits
	}
	return digits
}

// FormerNumber returns what store formats 1 and 2 held for a number that was given with no plus. They knew no
// regions, and put a plus before any eight digits that did not start with 0.
func FormerNumber(number, region string) string {
	const fewestAfterPlus = 8
	if parsed := parse(number, region); isFrom(parsed, region) {
		number = digitsIn(phonenumbers.Format(parsed, phonenumbers.NATIONAL))
	}
	if digits := strings.TrimPrefix(number, "00"); len(digits) >= fewestAfterPlus && digits[0] != '0' && digits[0] != '+' {
		return "+" + digits
	}
	return number
}
