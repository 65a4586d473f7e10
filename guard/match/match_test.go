package match

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"
	"unicode"
)

// Users have stored hashes of these. If one changes, an old request looks new and runs again.
func TestKeysAreFrozen(t *testing.T) {
	for text, want := range map[string]string{
		"2, Sample Lane.":              "2samplelane",
		"Flat 1, 12 Mill Lane":         "flat1 12milllane",
		"BS1-4TR":                      "bs14tr",
		"GB29 NWBK 6016 1331 9268 19":  "gb29nwbk60161331926819",
		"Große Mühle ７":                "grossemu\u0308hle7",
		"O’Neil’s ﬁrst":                "oneilsfirst",
		"ΟΔΌΣ ٤٢":                      "οδο\u0301σ42",
		"Việt":                         "vie\u0323\u0302t",
		"İstanbul":                     "istanbul",
		"ｶﾞ":                           "カ\u3099",
		"한":                            "\u1112\u1161\u11ab",
		"£5":                           "£5",
		" <J.Smith+x @ Example.com>. ": "j.smith+x@example.com",
		"":                             "",
		"?! — $ + 🙂\u200b":             "",
		"a\u2e5e":                      "a\u2e5e", // unassigned in Unicode 15, whatever it becomes
	} {
		if got := Key(text); got != want {
			t.Errorf("Key(%q) = %+q, want %+q", text, got, want)
		}
	}

	all := sha256.New()
	for r := rune(0); r < 0x20000; r++ {
		fmt.Fprintln(all, Key(string(r)), Key("ab"+string(r)+"1"+string(r)+"2"))
	}
	if got, want := fmt.Sprintf("%x", all.Sum(nil)[:8]), "58f0f171cdf81538"; got != want {
		t.Errorf("the keys of all characters hash to %s, want %s (Go has Unicode %s)", got, want, unicode.Version)
	}
}

func TestSameAndNear(t *testing.T) {
	const same, near, other = "the same", "near", "different"
	for want, pairs := range map[string][][2]string{
		same: {
			{"Rent", "Rent."}, {"BS1 4TR", "bs14tr"}, {"99-31", "9931"}, {"4 4 1 7", "4417"}, {"Visa 4 4 1 7", "visa 4417"},
			{"STRASSE", "Straße"}, {"STRAẞE", "straße"}, {"Mu\u0308ller", "Müller"}, {"O´Neil", "O`Neil"}, {"Oʼneil", "O'Neil"},
			{"１４ Wixley Row", "14 Wixley Row"}, {"Flat 1/12 Mill Lane", "FLAT 1, 12 MILL LANE"}, {"1\u200b4 Wixley Row", "14 Wixley Row"},
			{"12½ Mill Lane", "12 1/2 Mill Lane"}, {"KADIKÖY", "Kadıköy"},
			{"GB82 WEST 1234 5698 7654 32", "gb82west12345698765432"}, {"IBAN GB82 WEST 1234 5698 7654 32", "iban GB82WEST12345698765432"},
			{"MT84 MALT 0110 0001 2345 MTLC AST0 01S", "MT84MALT011000012345MTLCAST001S"},
			{"j.smith@example.com", "J . Smith @ example.com."}, {"o’neil@example.com", "'o'neil@example.com'"}, {"Rent @ no. 5", "rent no 5"},
		},
		near: {
			{"Flat 1 12 Mill Lane", "Flat 11 2 Mill Lane"}, {"Flat 1 2 Mill Lane", "Flat 12 Mill Lane"}, {"Apt 1 12", "APT 11 2"},
			{"No 12 3 Mill Lane East", "No 1 23 Mill Lane East"}, {"Flat 1/2, 3 Mill Lane", "Flat 123 Mill Lane"}, {"港区1-12", "港区11-2"},
			{"j.smith@example.com", "js.mith@example.com"}, {"_j@example.com", "j@example.com"}, {"j@a-b.example", "j@ab.example"},
			{"Müller", "Muller"}, {"Müller", "Mueller"}, {"Öl", "Oel"}, {"Zoë", "Zoe"}, {"A+", "A-"},
			{"14 Wixley Row", "14 Wixly Row"}, {"14 Wixley Row", "14 Vixly Row"}, {"Jonh", "John"}, {"BS1 4TR", "BS1 4TP"},
			{"2 Sample Ln", "2 Sample Lane"}, {"2 Sampel Ln.", "2, Sample Lane"}, {"1 Oak St", "1 Oak Street"}, {"9 N Park Blvd", "9 North Park Boulevard"},
			{"Hauptstr. 5", "Hauptstraße 5"}, {"Haupt Str. 5", "Hauptstraße 5"}, {"Münchner Str. 5", "Muenchner Straße 5"},
			{"3 St Mary Road", "3 Saint Mary Rd"}, {"3 St John St", "3 Saint John Street"}, {"3 St John St", "3 St John Street"}, {"3 Station St", "3 Station Street"},
			{"YO1 7HH", "Y01 7HH"}, {"BS1 0TR", "bs1otr"}, {"014 Wixley Row", "14 Wixley Row"}, {"Fourteen Wixley Row", "14 Wixley Row"},
			{"Flat two, 21 Mill Lane", "Flat 2, 21 Mill Lane"}, {"Hauptstraße fünf", "Hauptstraße 5"}, {"YO one seven HH", "YO1 7HH"},
		},
		other: {
			{"10 Mill Lane", "100 Mill Lane"}, {"Rent", "9931"}, {"Flat two, 22 Mill Lane", "Flat 2, 21 Mill Lane"}, {"jo.2@example.com", "jo.king@example.com"},
			{"14 Wixley Row", "15 Wixley Row"}, {"14 Wixley Row", "41 Wixley Row"}, {"14 Wixley Row", "Wixley Row"}, {"14 Wixley Row", "14 Vexly Row"},
			{"Ann", "Ian"}, {"Rent", "Bank"}, {"Rent", ""}, {"J S", "John Smith"}, {"9931", "9913"}, {"Rent", "Rentokil"},
			{"2 Sample Lane", "2 Sample Street"}, {"2 Sample Rd", "2 Sample Avenue"}, {"2 Mill Lane", "2 Marshall Lane"}, {"2 Oak Ln", "2 Oak Boulevard"},
		},
	} {
		for _, pair := range pairs {
			for _, p := range [][2]string{pair, {pair[1], pair[0]}} {
				if isSame, isNear := Same(p[0], p[1]), Near(p[0], p[1]); isSame != (want == same) || isNear != (want != other) {
					t.Errorf("%q and %q: Same is %t and Near is %t, but they are %s", p[0], p[1], isSame, isNear, want)
				}
			}
		}
	}
}

// The work is linear, so these take no time.
func TestLongTexts(t *testing.T) {
	for _, unit := range []string{"a", "ab ", "1 a", "\u0301\u0323", "'", "a@b."} {
		text := "word" + strings.Repeat(unit, 50_000)
		if !Near(text+"b", text+"c") || Near("bbbbb"+text, "ccccc"+text) || !Secret(Plain(text), text) {
			t.Errorf("a long text of %q is judged wrongly", unit)
		}
	}
}

func TestSecret(t *testing.T) {
	for _, tc := range []struct {
		want         string
		right, wrong []string
	}{
		{"café", []string{"Cafe\u0301.", "CAFÉ"}, []string{"cafe", ""}},
		{"246810", []string{"246-810", "2 4 6, 8 1 0.", "２４６８１０", "246,810"}, []string{"24681", "0246810"}},
		{"room 101", []string{"Room 1 0 1"}, []string{"room 110", "101"}},
		{"1/12/1980", []string{"01/12/1980", "1.12.1980.", "01121980", "0 1 1 2 1 9 8 0"}, []string{"11/2/1980", "1121980", "12/1/1980", ""}},
		{"1980-01-12", []string{"1980/1/12", "19800112"}, []string{"1980-11-2"}},
		{"born 1 12 1980", []string{"Born 01/12/1980"}, []string{"born 11 2 1980", "1 12 1980"}},
		{"20-45-77", []string{"204577", "2 0 4 5 7 7"}, []string{"204578"}},
		{"45.00", []string{"45.00", "45", "45.", "45,00", "£45", "4 5"}, []string{"4500", "4.50", "450", "4,500", "4 5 0 0"}},
		{"£1,245.50", []string{"1245.5", "1.245,50", "1245 50"}, []string{"124550", "1245", "1245.05"}},
		{"4,500", []string{"4500", "4500.00"}, []string{"45.00"}},
		{"$4500", []string{"4,500"}, []string{"45.00"}},
		{"0.00", []string{"0"}, []string{"", "."}},
		{"a1.2@example.com", []string{"A1.2@example.com."}, []string{"a.1.2@example.com"}},
		{"", nil, []string{"", "a"}},
		{"?!", nil, []string{"", "?!"}},
	} {
		for want, answers := range map[bool][]string{true: tc.right, false: tc.wrong} {
			for _, answer := range answers {
				if Secret(answer, tc.want) != want {
					t.Errorf("Secret(%q, %q) is not %t", answer, tc.want, want)
				}
			}
		}
	}
}

func TestDigits(t *testing.T) {
	for text, want := range map[string]string{
		"0 4-2.": "042", "２４６#": "246", "٤٢ ४२": "4242", "𝟡𝟘": "90", "4\u200b2": "42", "": "", "#": "", "4a": "", "$4": "",
	} {
		if got, ok := Digits(text); got != want || ok != (want != "") {
			t.Errorf("Digits(%q) = %q, %t, want %q", text, got, ok, want)
		}
	}
}

func TestPlain(t *testing.T) {
	for text, want := range map[string]string{
		" ＡＢ－１２\u3000 c. ": "AB-12 c", "“Mu\u0308ller.”": "Müller", `"A 1".`: "A 1", "J.Smith@example.com.": "J.Smith@example.com",
		"a\u200bb\tc": "ab c", "O'Neil": "O'Neil", "'t Hart": "'t Hart", "ｶﾞ": "ガ", "ﬁ²": "ﬁ²", `"`: `"`, ".": "", "": "",
	} {
		if got := Plain(text); got != want {
			t.Errorf("Plain(%q) = %q, want %q", text, got, want)
		}
	}
}

func BenchmarkKey(b *testing.B) {
	for _, text := range []string{"9931", "14 Wixley Row", "Große Mühle 7"} {
		b.Run(text, func(b *testing.B) {
			for range b.N {
				Key(text)
			}
		})
	}
}
