package match

import (
	"crypto/sha256"
	"crypto/subtle"
	"regexp"
	"strings"
)

// Secret reports whether answer is the [Same] as want, whatever gaps it has
// between digits. Where want is a date or an amount, the numbers must agree
// instead: 1/12/1980 is not 11/2/1980, and 45.00 is 45 but not 4500. Nothing
// matches a want whose key is empty.
//
// It compares hashes, so the time taken does not show how much of an answer is right.
func Secret(answer, want string) bool {
	form := withoutGaps
	switch folded := fold(want); {
	case dateShape.MatchString(folded) && !strings.Contains(folded, "@"):
		form = asDate
	case amountShape.MatchString(folded) && !strings.Contains(folded, "@"):
		form = asAmount
	}
	got, wanted := sha256.Sum256([]byte(form(answer))), sha256.Sum256([]byte(form(want)))
	return subtle.ConstantTimeCompare(got[:], wanted[:]) == 1 && Key(want) != ""
}

var (
	dateShape   = regexp.MustCompile(`^\D*(\d\d?[-/. ]+\d\d?[-/. ]+\d{4}|\d{4}[-/. ]+\d\d?[-/. ]+\d\d?|\d\d?[-/.]\d\d?[-/.]\d\d)\D*$`)
	amountShape = regexp.MustCompile(`^\D*(\d+([,.' ]\d{2,3})*[.,]\d\d?|[1-9]\d{0,2}([,.']\d{3})+)\D*$|^\D*[$£€¥] ?\d+\W*$`)
	// An amount's fraction comes after a point or a comma, or alone after a pause: "45 50".
	fractionShape = regexp.MustCompile(`^(.*\d)[.,](\d\d?)\D*$|^(\D*\d+)\D+(\d\d)\D*$`)
)

func withoutGaps(text string) string { return strings.ReplaceAll(Key(text), " ", "") }

// asDate writes the day and the month with two digits, as on a keypad.
func asDate(text string) string {
	folded := fold(text)
	numbers := strings.FieldsFunc(folded, notDigit)
	if len(numbers) == 3 {
		for i, number := range numbers {
			if len(number) == 1 {
				numbers[i] = "0" + number
			}
		}
	}
	return lettersIn(folded) + strings.Join(numbers, "")
}

// asAmount leaves out the currency sign, which callers do not say.
func asAmount(text string) string {
	folded := fold(text)
	whole, fraction := folded, ""
	if m := fractionShape.FindStringSubmatch(folded); m != nil {
		whole, fraction = m[1]+m[3], m[2]+m[4]
	}
	if whole = digitsIn(whole); whole == "" {
		return ""
	}
	return lettersIn(folded) + strings.TrimLeft(whole, "0") + "." + strings.TrimRight(fraction, "0")
}
