package match

import (
	"slices"
	"strings"
	"testing"
	"unicode"

	"disclosegen/internal/test/testenv"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"
	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"
	"pgregory.net/rapid"
)

const runs = 2000

// respellings are the oracle: changes of case and form, none by this package.
var respellings = []func(string) string{
	norm.NFC.String, norm.NFD.String, norm.NFKC.String, norm.NFKD.String, width.Widen.String, width.Narrow.String,
	cases.Upper(language.Und).String, cases.Lower(language.Und).String, cases.Upper(language.Turkish).String, cases.Fold().String,
}

// letters holds those of the scripts that the table covers.
var letters = func() (all []rune) {
	for _, block := range [][2]rune{{'A', 0x24F}, {0x386, 0x52F}, {0x1E00, 0x1FFF}, {0x3041, 0x30FA}, {0xAC00, 0xAC80}, {0xFB00, 0xFB06}, {0xFF21, 0xFF9D}} {
		for r := block[0]; r <= block[1]; r++ {
			if unicode.IsLetter(r) {
				all = append(all, r)
			}
		}
	}
	return all
}()

var (
	anyDigit = rapid.RuneFrom([]rune("0123456789"))
	anyText  = rapid.SliceOfN(rapid.OneOf(rapid.RuneFrom(letters), rapid.RuneFrom([]rune("abeilnstuß")), anyDigit), 1, 24)
	anyNoise = rapid.StringOfN(rapid.RuneFrom([]rune(" \t\n\u00a0\u3000\u200b\u00ad\ufeff\ufe0f.,-–'’\"“!?/()、…")), 0, 2, -1)
)

// disguise writes the same characters another way. It puts gaps between digits only if told to.
func disguise(t *rapid.T, runes []rune, digitGaps bool) string {
	zero := rapid.SampledFrom([]rune{'0', '０', '٠', '०'}).Draw(t, "zero")
	var out strings.Builder
	for i, r := range runes {
		if digitGaps || i == 0 || !unicode.IsDigit(r) || !unicode.IsDigit(runes[i-1]) {
			out.WriteString(anyNoise.Draw(t, "noise"))
		}
		if unicode.IsDigit(r) {
			r += zero - '0'
		}
		out.WriteRune(r)
	}
	text := out.String() + anyNoise.Draw(t, "ending")
	for _, i := range rapid.SliceOfN(rapid.IntRange(0, len(respellings)-1), 0, 3).Draw(t, "respellings") {
		text = respellings[i](text)
	}
	return text
}

func TestSpellingNeverChangesTheKey(t *testing.T) {
	testenv.Check(t, runs, func(t *rapid.T) {
		runes := anyText.Draw(t, "text")
		if a, b := string(runes), disguise(t, runes, false); Key(a) != Key(b) || !Near(a, b) || !Secret(b, a) {
			t.Fatalf("%+q and %+q have the keys %+q and %+q", a, b, Key(a), Key(b))
		}
	})
}

func TestGapsBetweenDigitsStayNear(t *testing.T) {
	testenv.Check(t, runs, func(t *rapid.T) {
		runes := anyText.Draw(t, "text")
		if a, b := disguise(t, runes, true), disguise(t, runes, true); !Near(a, b) {
			t.Fatalf("%+q is not near %+q", a, b)
		}
		code := []rune(rapid.StringMatching(`[A-Z]{0,2}[0-9]{2,8}[A-Z]{0,2}|[A-Z]{2}[0-9]{2}[A-Z]{4}[0-9]{14}`).Draw(t, "code"))
		if b := disguise(t, code, true); !Same(string(code), b) {
			t.Fatalf("%q is not the same as %+q", string(code), b)
		}
	})
}

func TestAChangedDigitNeverMatches(t *testing.T) {
	testenv.Check(t, runs, func(t *rapid.T) {
		runes := anyText.Draw(t, "text")
		at, digit := rapid.IntRange(0, len(runes)).Draw(t, "at"), anyDigit.Draw(t, "digit")
		changed := '0' + (digit-'0'+rapid.Int32Range(1, 9).Draw(t, "step"))%10
		a, b := slices.Insert(slices.Clone(runes), at, digit), slices.Insert(slices.Clone(runes), at, changed)
		if a, b := disguise(t, a, true), disguise(t, b, true); Same(a, b) || Near(a, b) {
			t.Fatalf("%+q matches %+q", a, b)
		}
	})
}

func TestEachLetterAgreesWithTheOracle(t *testing.T) {
	owners := map[string]string{}
	for _, r := range letters {
		text := string(r)
		for _, respell := range respellings {
			if other := respell(text); !Same(text, other) {
				t.Errorf("%+q is not the same as %+q", text, other)
			}
		}
		// Nor are letters joined that the oracle tells apart, but for the Turkish i's and the punctuation in ŉ and ŀ.
		folded := norm.NFKD.String(cases.Fold().String(norm.NFKD.String(text)))
		if owner, ok := owners[Key(text)]; ok && owner != folded && !strings.ContainsRune("İıŉĿŀ", r) {
			t.Errorf("%+q has the key of %+q", text, owner)
		} else if !ok {
			owners[Key(text)] = folded
		}
	}
}

func TestPlainComposesAsTheOracleDoes(t *testing.T) {
	marked := rapid.OneOf(rapid.RuneFrom(letters), rapid.RuneFrom([]rune("aeouAα\u0300\u0301\u0302\u0308\u031b\u0323\u0327\u0345\u3099\u1112\u1161\u11ab")))
	testenv.Check(t, runs, func(t *rapid.T) {
		text := rapid.StringOfN(marked, 1, 8, -1).Draw(t, "text")
		if got, want := Plain(text), norm.NFC.String(width.Fold.String(text)); got != want {
			t.Fatalf("Plain(%+q) = %+q, want %+q", text, got, want)
		}
	})
}
