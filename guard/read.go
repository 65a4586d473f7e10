package guard

import (
	"context"
	"errors"

	"disclosegen/guard/evidence"
	"disclosegen/guard/policy"
)

// Errors from reading a field.
var (
	// ErrWithheld means that the call has not reached the field's stage, or has closed.
	ErrWithheld = errors.New("withheld")
	// ErrMissing means that the field may be spoken, but has no value.
	ErrMissing = errors.New("no value")
)

// Value is a value that a call has earned.
type Value struct {
	Value  any    `json:"value"`
	Spoken string `json:"spoken"`
	Masked bool   `json:"masked,omitempty"` // the model may know only that it is set
	// Say is the field's own line, if it has one and each value in it is there.
	Say string `json:"say,omitempty"`
}

// Field reads a field. An unknown name is withheld.
func (c *Call) Field(ctx context.Context, name string) (Value, error) {
	f := c.policy.Field(name)
	if f == nil {
		return Value{}, ErrWithheld
	}
	v := c.release(ctx, f, c.subject, c.from(f.Speak))
	say := ""
	if v != nil {
		say, _ = c.fill(ctx, f.Say, &lineValues{})
	}
	switch {
	case c.Stage() < f.Speak, f.InProfile() && !f.Roles.Allow(c.subject().Role):
		c.log("field", f.Name, ResultRefused, "speak")
		return Value{}, ErrWithheld
	case c.loadErr != nil:
		return Value{}, c.loadErr
	case v == nil:
		return Value{}, ErrMissing
	}
	c.log("field", f.Name, ResultOK, "speak")
	c.noteRelease(evidence.Field, f.Name, evidence.ToModel)
	return Value{Value: v, Spoken: c.speakHeld(f.Form, v), Say: say}, nil
}

// Respond returns a response's text or, if that cannot be said, its otherwise.
func (c *Call) Respond(ctx context.Context, name string) (string, error) {
	r := c.policy.Response(name)
	if r == nil {
		return "", UnknownError("response")
	}
	if c.Stage() >= r.Stage {
		if text, complete := c.fill(ctx, r.Text, nil); complete {
			c.log("response", r.Name, ResultOK, "stage")
			return text, nil
		}
	}
	if c.loadErr != nil {
		return "", c.loadErr
	}
	c.log("response", r.Name, ResultRefused, "stage")
	return c.Say(ctx, r.Otherwise), nil
}

// StageLine returns a stage's own line again.
func (c *Call) StageLine(ctx context.Context, stage policy.StageID) (string, error) {
	text := c.Say(ctx, c.policy.Stages[stage].Say)
	switch {
	case c.Stage() < stage:
		return "", ErrWithheld
	case c.loadErr != nil:
		return "", c.loadErr
	}
	return text, nil
}
