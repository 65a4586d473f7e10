package match

import (
	"testing"

	"github.com/nyaruka/phonenumbers"
)

func TestNumbersAreReadByTheRegion(t *testing.T) {
	for _, tc := range []struct {
		region, want string
		raws         []string
	}{
		{"US", "+12025550143", []string{
			"202 555 0143", "2025550143", "1 (202) 555-0143", " tel:+1-202-555-0143;ext=2", "sip:2025550143@host;user=phone", "(+1) 202 555 0143",
			`"Ann <2>" <sip:12025550143@192.0.2.1:5060>;tag=7`, "SIPS:%2B12025550143;npdi@host", "<tel:+12025550143>", "＋１２０２５５５０１４３",
		}},
		{"US", "+442079460000", []string{"+44 (0) 20 7946 0000", "+44 020 7946 0000", "011 44 20 7946 0000", "442079460000"}},
		{"GB", "+442079460000", []string{"020 7946 0000", "0044 (0)20 7946 0000", "sip:02079460000@host", "442079460000"}},
		{"GB", "+447700900123", []string{"07700 900123"}}, // a range that is not in use
		{"GB", "+12025550143", []string{"001 202 555 0143", "12025550143"}},
		{"DE", "+4930901820", []string{"030 901820", "+49 (0)30 901820"}},
		{"IT", "+390212345678", []string{"02 1234 5678"}}, // Italy keeps its 0
		{"", "+442079460000", []string{"+44 (0) 20 7946 0000"}},
		{"", "2025550143", []string{"202 555 0143"}},
		{"", "02079460000", []string{"020 7946 0000", "(0)20 7946 0000"}},
		{"US", "+15550100", []string{"tel:+1-555-0100"}},
		{"US", "2041", []string{"sip:2041@host"}},
		{"US", "", []string{
			"anonymous", "Unknown", "restricted", `"15550100" <sip:anonymous@anonymous.invalid>`, "sip:ann2@host", "sip:192.0.2.10", "client:15550100", "1-800-FLOWERS",
			"0000000000", "+0", "+266696687", "266696687", "+7378742833", "+17378742833", "+2562533", "tel:+8656696", "+86282452253", "+464", "1234567890123456789",
		}},
	} {
		for _, raw := range append(tc.raws, tc.want) {
			if got := Number(raw, tc.region); got != tc.want {
				t.Errorf("Number(%q, %q) = %q, want %q", raw, tc.region, got, tc.want)
			}
		}
	}
}

func TestAFragmentIsNoWholeNumber(t *testing.T) {
	for region, fragments := range map[string][]string{
		"US": {"", "715", "202 555", "555 0143", "202 555 014", "+1 202 5550", "+44 20 7946", "202 555 01433"},
		"GB": {"020", "020 7946 0", "020 7946 000", "07700 900", "07700 90012"},
		"":   {"715", "202 555", "+44 20 7946"},
	} {
		for _, fragment := range fragments {
			if IsWholeNumber(fragment, region) {
				t.Errorf("in %q, %q is taken for %s", region, fragment, Number(fragment, region))
			}
		}
	}
	if !IsWholeNumber("202 555 0143", "") {
		t.Error("with no region, ten digits are refused")
	}
}

func TestEveryRegionsOwnWayOfWritingANumberIsRead(t *testing.T) {
	for region := range phonenumbers.GetSupportedRegions() {
		for _, kind := range []phonenumbers.PhoneNumberType{phonenumbers.FIXED_LINE, phonenumbers.MOBILE} {
			example := phonenumbers.GetExampleNumberForType(region, kind)
			if example == nil || region == "AR" { // the library does not write Argentina's mobiles as they are dialled
				continue
			}
			national, want := phonenumbers.Format(example, phonenumbers.NATIONAL), phonenumbers.Format(example, phonenumbers.E164)
			if got := Number(national, region); got != want || !IsWholeNumber(national, region) {
				t.Errorf("in %s, %q is read as %q, not as all of %q", region, national, got, want)
			}
		}
	}
}

func TestFormerNumber(t *testing.T) {
	for _, tc := range []struct{ number, region, want string }{
		{"+12025550143", "US", "+2025550143"},
		{"+442079460000", "GB", "02079460000"},
		{"+442079460000", "US", "+442079460000"},
		{"2025550143", "", "+2025550143"},
		{"00442079460000", "", "+442079460000"},
		{"2041", "US", "2041"},
		{"", "US", ""},
	} {
		if got := FormerNumber(tc.number, tc.region); got != tc.want {
			t.Errorf("FormerNumber(%q, %q) = %q, want %q", tc.number, tc.region, got, tc.want)
		}
	}
}
