package typed

import (
	"context"

	"disclosegen/guard"
	guardvalue "disclosegen/guard/value"
)

// IdentifyBy is [Call.Identify] for an identifier with parts, by their names in Status.Questions.
func (c *Call) IdentifyBy(ctx context.Context, parts map[string]string) (Status, error) {
	return c.status(ctx, func(call *guard.Call) (guard.Status, error) { return call.Identify(ctx, "", parts) })
}

// VerifyAnswers is [Call.VerifyOnce] for a factor with several questions, by their names in
// Status.Questions. Leave out those that the caller passed over. The attemptID may be empty.
func (c *Call) VerifyAnswers(ctx context.Context, attemptID string, factor Factor, answers map[string]string) (Status, error) {
	return c.status(ctx, func(call *guard.Call) (guard.Status, error) {
		return call.Verify(ctx, attemptID, factor.String(), answers)
	})
}

// OptionalSecret is the answer to a question that the caller may have passed over, and
// which is then neither right nor wrong. It prints redacted.
type OptionalSecret struct {
	guardRedacted
	secret guardvalue.Secret
}

// NewOptionalSecret wraps a text, for testing a backend. The empty text is a question passed over.
func NewOptionalSecret(text string) OptionalSecret {
	return OptionalSecret{secret: guardvalue.NewSecret(text)}
}

// Get returns the answer, and whether the caller gave one.
func (s OptionalSecret) Get() (answer Secret, given bool) {
	return Secret{secret: s.secret}, s.secret.Reveal() != ""
}

// guardMatch reports whether enough of a factor's questions were answered, and each of
// those rightly. It compares them all, so its time does not show which was wrong.
func guardMatch(factor Factor, answers []OptionalSecret, onFile ...string) bool {
	f := guardPolicy.Factor(factor.String())
	right, wrong := 0, 0
	for i, q := range f.Of {
		want := guardvalue.Text(q.Value(onFile[i]))
		if answer, given := answers[i].Get(); answer.Matches(want) {
			right++
		} else if given {
			wrong++
		}
	}
	return wrong == 0 && right >= f.Needed()
}
