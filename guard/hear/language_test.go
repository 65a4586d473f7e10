package hear

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestEveryLanguageFileLoads(t *testing.T) {
	for name, source := range sources() {
		if _, err := parseLanguage(source); err != nil {
			t.Errorf("%s.txt: %v", name, err)
		}
	}
	for tag, want := range map[string]bool{"en": true, "de_CH": true, "es-MX": true, "fr": false, otherLanguage: false, "": false} {
		if Knows(tag) != want {
			t.Errorf("Knows(%q) = %v", tag, !want)
		}
	}
}

const madeUp = `// A language that nobody speaks.
meaning yes: zog [zog]
meaning no: nix
meaning courtesy: pliz
leads: ba su

<units>: ka; lo; mi; nu; po; ru; sa; ti; vu
numbers 0: zil; <units>; dek; dek <units>;
	lodek; lodek <units>
scale 100: hek
decimal_mark: ,
currency XTS: glim[s]

months 1: frost; thaw; bloom
weekdays 0: sola; luna
days_ahead 1: morra
clock 30: $h demi
day_part afternoon: vespa

emergency: aiuta mi
secret digits: krypta
copulas: su
`

func TestMadeUpLanguageNeedsNoCode(t *testing.T) {
	// An editor on Windows may save the file with other line endings.
	l, err := parseLanguage(strings.ReplaceAll(madeUp, "\n", "\r\n"))
	if err != nil {
		t.Fatal(err)
	}
	e, today := newEar(l, "", "", ""), time.Date(2027, time.January, 1, 0, 0, 0, 0, time.UTC)
	amount, foreign := e.Money("lo hek lodek po glims", "XTS")
	masked, _ := e.MaskVolunteered("krypta su ka lo mi nu", nil)
	got := slices.Concat([]string{e.Digits("Ba su ka zil dek mi.", 4).Value, amount, masked},
		e.Date("dek lo bloom 1990", today, true), e.Date("luna", today, false), e.Date("morra", today, false), e.Time("mi demi vespa"))
	want := []string{"1013", "225.00", "krypta su [secret]", "1990-03-12", "2027-01-04", "2027-01-02", "15:30"}
	if !slices.Equal(got, want) || foreign {
		t.Errorf("read %q, want %q", got, want)
	}
	if !e.Approves("Zog zog, pliz.", "") || e.Approves("Zog, nix.", "") || e.Approves("yes", "") || !e.Emergency("Oh, aiuta mi!") {
		t.Error("its whole utterances are misread")
	}
}

func TestTheManualsLanguageWorks(t *testing.T) {
	page, err := os.ReadFile("../../docs/architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	_, section, _ := strings.Cut(string(page), "Adding a language")
	l, err := parseLanguage(strings.TrimPrefix(strings.Split(section, "```")[1], "text"))
	if err != nil {
		t.Fatal(err)
	}
	if e := newEar(l, "", "", ""); e.Meaning("Oui, c’est ça.") != Yes || e.Digits("C'est douze zéro neuf", 4).Value != "1209" {
		t.Error("it is misread")
	}
}

func TestMistakesInALanguageFileAreNamed(t *testing.T) {
	for source, want := range map[string]string{
		"filers: um":                        "line 1: filers is not a key",
		"\nfillers um":                      `line 2: a line must be "key: pattern"`,
		"fillers: um[m)":                    "line 1: the brackets do not match",
		"fillers: <ums>":                    "line 1: <ums> is not defined above",
		"<ums>: <ums>":                      "line 1: <ums> is not defined above",
		"numbers: one":                      "line 1: numbers needs a number",
		"meaning aye: aye":                  `line 1: "aye" is not a value of meaning`,
		"meaning yes: ja\nmeaning no: j[a]": `line 2: "ja" already has another value`,
	} {
		if _, err := parseLanguage(source); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: the error is %v, want %q", source, err, want)
		}
	}
}

func BenchmarkLoad(b *testing.B) {
	for b.Loop() {
		if _, err := parseLanguage(sources()["en"]); err != nil {
			b.Fatal(err)
		}
	}
}
