package value_test

import (
	"encoding/json"
	"math/big"
	"reflect"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"disclosegen/guard/value"
	"disclosegen/internal/test/spectest"
	"disclosegen/internal/test/testenv"
)

func TestParseDecimal(t *testing.T) {
	const most = "999999999999999999.999999999999999999"
	for text, expected := range map[string]string{
		"42.5": "42.50", "007": "7.00", "-0": "0.00", "-0.05": "-0.05", "1.2500": "1.25", "0.125": "0.125", most: most, "-" + most: "-" + most,
	} {
		equal(t, text, value.MustDecimal(text).String(), expected)
	}
	for _, text := range []string{"", "-", ".5", "5.", "+5", "--5", "1e3", "1,000", "1_000", "0x10", " 5", "5.-1", "1.2.3", "٣", "9" + most, most + "9"} {
		if d, err := value.ParseDecimal(text); err == nil || !d.IsZero() {
			t.Errorf("%q is read as %v", text, d)
		}
	}
}

func TestDecimalsAgreeWithExactArithmetic(t *testing.T) {
	texts := rapid.StringMatching(`-?[0-9]{1,18}(\.[0-9]{1,18})?`)
	exact := func(text string) *big.Rat {
		r, _ := new(big.Rat).SetString(text)
		return r
	}
	testenv.Check(t, 2000, func(t *rapid.T) {
		x, y := texts.Draw(t, "x"), texts.Draw(t, "y")
		a, b, order := value.MustDecimal(x), value.MustDecimal(y), exact(x).Cmp(exact(y))
		if a.Compare(b) != order || (a == b) != (order == 0) || exact(a.String()).Cmp(exact(x)) != 0 {
			t.Fatalf("%v and %v compare as %d", a, b, a.Compare(b))
		}
		hundredths := new(big.Rat).Mul(exact(x), big.NewRat(100, 1))
		fits := hundredths.IsInt() && hundredths.Num().IsInt64()
		if cents, isExact := a.Cents(); isExact != fits || fits && (cents != hundredths.Num().Int64() || value.Cents(cents) != a) {
			t.Fatalf("%v is %d cents, exactly: %t", a, cents, isExact)
		}
	})
}

func TestDates(t *testing.T) {
	west := time.FixedZone("west", -8*60*60)
	equal(t, "a late evening", value.DateOf(time.Date(2028, 2, 29, 23, 0, 0, 0, west)), value.MustDate("2028-02-29"))
	equal(t, "the zero time, in any zone", value.DateOf(time.Time{}.In(west)), value.Date{})
	for _, text := range []string{"", "2027-02-29", "2027-1-31", "31/01/2027", "2027-01-31T00:00:00Z"} {
		if _, err := value.ParseDate(text); err == nil || strings.Contains(err.Error(), "parsing") {
			t.Errorf("%q gave %v", text, err)
		}
	}
}

func TestDecimalsAndDatesSurviveJSON(t *testing.T) {
	type values struct {
		Amount value.Decimal
		Day    value.Date
	}
	set := values{value.Cents(0), value.MustDate("2027-01-31")}
	for text, expected := range map[string]values{`{"Amount":"0.00","Day":"2027-01-31"}`: set, `{"Amount":"","Day":""}`: {}} {
		written, err := json.Marshal(expected)
		must(t, err)
		equal(t, "written", string(written), text)
		read := set
		must(t, json.Unmarshal(written, &read))
		equal(t, "read", read, expected)
	}
}

func TestSpeech(t *testing.T) {
	english, german := spectest.Example(t, "bank").Words, spectest.Example(t, "bank_de").Words
	for _, tc := range []struct {
		value  any
		en, de string
	}{
		{value.MustDecimal("42.5"), "42.50", "42,50"},
		{value.MustDecimal("-123"), "-123", "-123"},
		{value.MustDecimal("-1234567.125"), "-1,234,567.125", "-1.234.567,125"},
		{2019, "2019", "2019"},
		{true, "yes", "ja"},
		{false, "no", "nein"},
		{value.MustDate("2027-03-01"), "1 March 2027", "1. März 2027"},
		{value.MustDate("2027-12-31"), "31 December 2027", "31. Dezember 2027"},
		{[]string{}, "none", "keine"},
		{[]string{"a"}, "a", "a"},
		{[]string{"a", "b", "c"}, "a, b and c", "a, b und c"},
	} {
		equal(t, "in English", english.Speak(tc.value), tc.en)
		equal(t, "in German", german.Speak(tc.value), tc.de)
	}
}

func TestSecretsMatchAsSpeech(t *testing.T) {
	for _, tc := range []struct {
		said, held string
		matches    bool
	}{
		{"Blue  HERON\n", "blue heron", true}, {"STRASSE", "Straße", true}, {"Blue, heron.", "blue heron", true}, {"246-810", "246810", true},
		{"blue", "blue heron", false}, {"", "", false}, {" ", "\u200b", false}, {"!", "?", false},
	} {
		equal(t, tc.said, value.NewSecret(tc.said).Matches(tc.held), tc.matches)
	}
	equal(t, "the zero secret", value.Secret{}.Matches("x"), false)
}

func equal[T any](t testing.TB, what string, got, expected T) {
	t.Helper()
	if !reflect.DeepEqual(got, expected) {
		t.Errorf("%s: got %+v, want %+v", what, got, expected)
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
