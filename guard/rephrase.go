package guard

import (
	"disclosegen/guard/policy"
)

// anotherWay returns what is added to a question in a later round. The same words would probably be
// misheard in the same way, so each round asks for others. It goes by the type and the round alone.
func anotherWay(w *policy.Words, form policy.Form, round int) string {
	if round < 2 {
		return ""
	}
	ways := []string{w.LetterByLetter, w.SpellIt}
	switch {
	case form.Digits > 0:
		ways = []string{w.UseKeypad, w.JustTheAnswer}
	case form.Type == policy.TypeDigits, form.IsNumericPostcode():
		ways = []string{w.UseKeypadHash, w.JustTheAnswer}
	case form.Type.Numeric():
		ways = []string{w.UseKeypadStar, w.JustTheAnswer}
	case form.Type == policy.TypeDate:
		ways = []string{w.KeyDate, w.DateExample}
	case form.Type != policy.TypeName:
		ways = []string{w.SpellIt, w.LetterByLetter}
	}
	return ways[round%len(ways)]
}

// roundOf returns the round in which a question is being asked. A part of the identifier is in a later one
// once the call has heard an answer to it.
func (s *callState) roundOf(q *policy.Question, status Status) int {
	if status.Next == PromptIdentifier && len(s.Names[q.Name]) > 0 {
		return 2
	}
	return status.Round
}
