package policy

import (
	"disclosegen/templates/guard/match"
	"disclosegen/templates/guard/value"
)

// Written returns an answer as the backend gets it, and whether it is a whole one.
// Only a whole answer is checked, or costs an attempt.
func (f *Factor) Written(answer string) (written string, whole bool) {
	if f.Digits == 0 {
		return answer, !value.Blank(answer)
	}
	digits, _ := match.Digits(answer)
	return digits, len(digits) == f.Digits
}
