package typed

import (
	"context"

	"disclosegen/guard"
)

// Utterance is one answer in the caller's own words or keys.
type Utterance struct {
	guardRedacted
	Text string
	// Alternatives are the speech recogniser's other readings, best first.
	Alternatives []string
	// Keyed means that Text came from the keypad, and so must be exactly right.
	Keyed bool
}

func guardHeard(utterances map[string]Utterance) map[string]guard.Heard {
	heard := make(map[string]guard.Heard, len(utterances))
	for name, u := range utterances {
		heard[name] = guard.Heard{Text: u.Text, Alternatives: u.Alternatives, Keyed: u.Keyed}
	}
	return heard
}

// IdentifyHeard is [Call.IdentifyBy] with the recogniser's alternatives, which are used for each part that has a field.
func (c *Call) IdentifyHeard(ctx context.Context, parts map[string]Utterance) (Status, error) {
	return c.status(ctx, func(call *guard.Call) (guard.Status, error) { return call.IdentifyHeard(ctx, "", guardHeard(parts)) })
}

// VerifyHeard is [Call.VerifyAnswers] with the recogniser's alternatives, which are used for a factor whose
// questions have fields. It is one round: an answer that matches stays matched for the call's later rounds.
func (c *Call) VerifyHeard(ctx context.Context, attemptID string, factor Factor, answers map[string]Utterance) (Status, error) {
	return c.status(ctx, func(call *guard.Call) (guard.Status, error) {
		return call.VerifyHeard(ctx, attemptID, factor.String(), guardHeard(answers))
	})
}
