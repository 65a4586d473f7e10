package policy_test

import (
	"os/exec"
	"strings"
	"testing"
	"time"

	"disclosegen/guard/policy"
	"disclosegen/guard/value"
	"disclosegen/internal/test/spectest"
	"disclosegen/internal/test/testenv"
	"disclosegen/spec/words"
)

// speaker returns a policy that has the built-in words for a language and a currency.
func speaker(language, currency string) *policy.Policy {
	p := &policy.Policy{Language: language}
	p.Words, _ = words.For(language)
	p.Words.Money = words.Money(language, currency)
	return p
}

var tuesday = time.Date(2030, time.January, 8, 12, 0, 0, 0, time.UTC)

func TestMoneyIsSaidInUnitsAndCents(t *testing.T) {
	for _, tc := range []struct{ language, currency, amount, want string }{
		{"en-US", "USD", "50.00", "50 dollars"},
		{"en-US", "USD", "212.40", "212 dollars and 40 cents"},
		{"en-US", "USD", "1.01", "1 dollar and 1 cent"},
		{"en-US", "USD", "0.05", "5 cents"},
		{"en-US", "USD", "0", "0 dollars"},
		{"en-US", "USD", "-0.50", "minus 50 cents"},
		{"en-US", "USD", "-1200.10", "minus 1,200 dollars and 10 cents"},
		{"en-US", "USD", "3.459", "3.459 dollars"},
		{"en-GB", "GBP", "2.01", "2 pounds and 1 penny"},
		{"en", "JPY", "5000", "5,000 yen"},
		{"en", "CZK", "12.50", "12.50 CZK"},
		{"de", "EUR", "2418.27", "2.418 Euro und 27 Cent"},
		{"es-MX", "MXN", "1.50", "un peso y 50 centavos"},
	} {
		form := policy.Form{Type: policy.TypeMoney, Currency: tc.currency}
		if got := speaker(tc.language, tc.currency).Speak(form, value.MustDecimal(tc.amount), tuesday); got != tc.want {
			t.Errorf("%s %s is said as %q, want %q", tc.amount, tc.currency, got, tc.want)
		}
	}
	if got := speaker("en", "").Speak(policy.Form{Type: policy.TypeDecimal}, value.MustDecimal("50.00"), tuesday); got != "50" {
		t.Errorf("a whole decimal is said as %q", got)
	}
}

func TestMoneyIsSaidInTheWordsForItsSign(t *testing.T) {
	form := policy.Form{Type: policy.TypeMoney, Currency: "GBP", BySign: &policy.SignWords{Positive: "{amount} more", Zero: "free", Negative: "{amount} back"}}
	for amount, want := range map[string]string{
		"120": "120 pounds more", "0.01": "1 penny more", "0": "free", "-0.00": "free", "-0.50": "50 pence back", "-1200.10": "1,200 pounds and 10 pence back",
	} {
		if got := speaker("en-GB", "GBP").Speak(form, value.MustDecimal(amount), tuesday); got != want {
			t.Errorf("%s is said as %q, want %q", amount, got, want)
		}
	}
}

func TestADateHasItsWeekdayAndAYearOnlyIfItIsNotNear(t *testing.T) {
	for _, tc := range []struct{ language, date, want string }{
		{"en-US", "2030-01-15", "Tuesday, January 15"},
		{"en-US", "2029-12-30", "Sunday, December 30"},
		{"en-US", "2030-07-07", "Sunday, July 7"},
		{"en-US", "2030-07-08", "Monday, July 8, 2030"},
		{"en-US", "2029-07-12", "Thursday, July 12"},
		{"en-US", "2029-07-11", "July 11, 2029"},
		{"en-GB", "2030-01-15", "Tuesday, 15 January"},
		{"de", "2030-01-15", "Dienstag, 15. Januar"},
		{"es", "2030-01-15", "martes, 15 de enero"},
		{"nl", "2030-01-15", "15 January 2030"}, // with no weekdays of its own, it borrows none
	} {
		if got := speaker(tc.language, "").Speak(policy.Form{Type: policy.TypeDate}, value.MustDate(tc.date), tuesday); got != tc.want {
			t.Errorf("in %s, %s is said as %q, want %q", tc.language, tc.date, got, tc.want)
		}
	}
}

func TestTimesAreSaidByTheLanguagesClock(t *testing.T) {
	for _, tc := range []struct{ language, clock, want string }{
		{"en", "11:00", "11 AM"}, {"en", "14:05", "2:05 PM"}, {"en", "12:00", "12 PM"}, {"en", "00:30", "12:30 AM"},
		{"de", "14:05", "14 Uhr 5"}, {"de", "09:00", "9 Uhr"}, {"nl", "09:00", "9:00"},
	} {
		if got := speaker(tc.language, "").Speak(policy.Form{Type: policy.TypeTime}, value.MustTimeOfDay(tc.clock), tuesday); got != tc.want {
			t.Errorf("in %s, %s is said as %q, want %q", tc.language, tc.clock, got, tc.want)
		}
	}
}

func TestCodesAndAddressesAreSpelt(t *testing.T) {
	w := speaker("en", "").Words
	for _, tc := range []struct {
		form       policy.Form
		text, want string
	}{
		{policy.Form{Type: policy.TypeCode}, "2ab", "2 A, B"},
		{policy.Form{Type: policy.TypeDigits}, "911", "9 1 1"},
		{policy.Form{Type: policy.TypeDigits}, "40012345", "4 0 0 1, 2 3 4 5"},
		{policy.Form{Type: policy.TypePostcode, Region: "GB"}, "SW1A1AA", "S W 1 A, 1 A, A"},
		{policy.Form{Type: policy.TypePhone, Region: "US"}, "+12025550143", "2 0 2, 5 5 5, 0 1 4 3"},
		{policy.Form{Type: policy.TypePhone, Region: "US"}, "+442079460000", "plus 4 4, 2 0, 7 9 4 6, 0 0 0 0"},
		{policy.Form{Type: policy.TypeEmail}, "Shayne@example.com", "S H A, Y N E, at example dot com"},
		{policy.Form{}, "j.o_4@mail-box.example", "J dot O underscore 4, at mail dash box dot example"},
		{policy.Form{}, "NB-1001", "N B, 1 0 0 1"},
		{policy.Form{}, "2AB", "2 A, B"},
		{policy.Form{}, "11 AM", "11 AM"},
		{policy.Form{}, "14", "14"},
		{policy.Form{}, "14 WEXLEY ROW", "14 WEXLEY ROW"},
		{policy.Form{Values: []string{"PLAN 500"}}, "PLAN 500", "PLAN 500"},
		{policy.Form{Values: []string{"safe_account"}}, "safe_account", "safe account"},
	} {
		if got := w.Spell(tc.form, tc.text); got != tc.want {
			t.Errorf("%q is spelt %q, want %q", tc.text, got, tc.want)
		}
	}
}

func TestPhoneNumbersInALineAreSpeltAndOtherNumbersAreNot(t *testing.T) {
	w := speaker("en", "").Words
	for text, want := range map[policy.Text]policy.Text{
		"Pay 911 dollars, or dial 911.":     "Pay 911 dollars, or dial 9 1 1.",
		"It is 0800 111 999. 24 hours?":     "It is 0 8 0 0, 1 1 1, 9 9 9. 24 hours?",
		"Unter 0800 / 123 45 67.":           "Unter 0 8 0 0, 1 2 3, 4 5, 6 7.",
		"Unter 06108/600 50 12":             "Unter 0 6 1 0 8, 6 0 0, 5 0, 1 2",
		"Until 01/02/2027 10:30":            "Until 01/02/2027 10:30",
		"Ring 0800 1111 or 01632960001":     "Ring 0 8 0 0, 1 1 1 1 or 0 1 6 3, 2 9 6 0, 0 0 1",
		"On +44 20 7946 0001, {name}":       "On plus 4 4, 2 0, 7 9 4 6, 0 0 0 1, {name}",
		"Call (202) 555-0143.":              "Call 2 0 2, 5 5 5, 0 1 4 3.",
		"Call 1-800-555-0199 (free).":       "Call 1, 8 0 0, 5 5 5, 0 1 9 9 (free).",
		"Call us (on 020 7946 0001) today.": "Call us (on 0 2 0, 7 9 4 6, 0 0 0 1) today.",
	} {
		if got := w.SpellPhoneNumbers(text); got != want {
			t.Errorf("%q is said as %q, want %q", text, got, want)
		}
	}
	for _, text := range []policy.Text{
		"Up to 1 050 000 000 or 1,050,000,000.", "From 01-02-2027 or 2027-02-01, 0900-1700.", "At 0.123456789 a unit.",
		"Dial 0 8 0 0 1 1 1 9 9 9.", "{line0123456789}",
	} {
		if got := w.SpellPhoneNumbers(text); got != text {
			t.Errorf("%q is said as %q", text, got)
		}
	}
}

// phonemes returns how espeak-ng says each text, without stress or pauses.
func phonemes(t *testing.T, texts ...string) []string {
	t.Helper()
	cmd := exec.Command(testenv.Synthesiser(t), "-q", "--ipa", "-v", "en-us")
	cmd.Stdin = strings.NewReader(strings.Join(texts, "\nzoo\n"))
	out, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(strings.NewReplacer("ˈ", "", "ˌ", "", "ᵻ", "ɪ", " ", "", "\n", "").Replace(string(out)), "zuː")
}

func TestASynthesiserSaysEachCharacterByItsName(t *testing.T) {
	characters := strings.Split("ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789", "")
	names, w := phonemes(t, characters...), speaker("en", "").Words
	var codes, spelt, want []string
	for i, first := range characters {
		for j, second := range characters {
			codes, want = append(codes, first+second+"7"), append(want, names[i]+names[j]+names[33])
			spelt = append(spelt, w.Spell(policy.Form{Type: policy.TypeCode}, first+second+"7"))
		}
	}
	// In running speech a t is flapped, and an r links two vowels.
	plain := strings.NewReplacer("ɾ", "t", "ɹɹ", "ɹ")
	for i, got := range phonemes(t, spelt...) {
		if plain.Replace(got) != plain.Replace(want[i]) {
			t.Errorf("%s, written %q, is said as %s, want %s", codes[i], spelt[i], got, want[i])
		}
	}
	p := speaker("en-US", "USD")
	said := phonemes(t,
		p.Speak(policy.Form{Type: policy.TypeMoney}, value.MustDecimal("50"), tuesday),
		p.Speak(policy.Form{Type: policy.TypeTime}, value.MustTimeOfDay("11:00"), tuesday),
		string(w.SpellPhoneNumbers("dial 911")), string(w.SpellPhoneNumbers("0800 111 999")))
	for i, words := range phonemes(t, "fifty dollars", "eleven A, M", "dial nine one one", "zero eight zero zero, one one one, nine nine nine") {
		if said[i] != words {
			t.Errorf("got %s, want %s", said[i], words)
		}
	}
}

func TestDefaultLinesFitAnyName(t *testing.T) {
	p := spectest.Parse(t, `
name: "air", service: "Air", tiers: ["none", "known"]
stages: [{name: "known", on: "verification", tier: "known"}]
factors: pin: {grants: "known", ask: "PIN?"}
records: card: {types: value: digits: 4, speak: "known", label: "the card ending {value}"}
actions: [_]: {about: "Does it.", tier: "known", irreversible: true}
actions: replace: inputs: card: {record: "card", provenance: on_file: tier: "known"}
actions: add_bags: inputs: {bags: type: "int", taken: {}, due_date: {}, extras: label: "special meals", to: {record: "card", provenance: on_file: tier: "known"}}
actions: voucher: {}
`).Policy
	for got, want := range map[policy.Text]string{
		p.Summary(p.Action("replace"), nil):                 "Just to check: replace the card. This is for {card}.",
		p.Summary(p.Action("voucher"), nil):                 "Just to check: your voucher request.",
		p.ScriptLine(p.Action("replace"), policy.LineOK):    "That's done: replace the card.",
		p.Action("add_bags").Input("bags").Ask:              "How many bags?",
		p.Action("add_bags").Input("taken").Ask:             "What should I put for taken?",
		p.Action("add_bags").Input("due_date").Ask:          "What is the due date?",
		p.Action("add_bags").Input("extras").Ask:            "What are the special meals?",
		p.Action("add_bags").Input("to").Ask:                "Which card should I use?",
		policy.Text(p.AskPart("line1")):                     "What is the first line of the address?",
		policy.Text(p.AskPart("flown")):                     "What should I put for flown?",
		policy.Text(p.Sentence("", "bags", 0, "0")):         "For bags, I have 0.",
		policy.Text(p.Sentence("", "balance", 12, "12")):    "The balance is 12.",
		policy.Text(p.Sentence("", "member_since", 9, "9")): "For member since, I have 9.",
	} {
		if string(got) != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
