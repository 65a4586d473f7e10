package guard

import (
	"context"
	"errors"
	"strings"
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
	// Value is a string, an int, a Decimal, a Date, a bool or a []string.
	Value any `json:"value"`
	// Spoken is the value as a person would say it, in the spec's language.
	Spoken string `json:"spoken"`
	// Masked means that the model may know only that the value is set.
	Masked bool `json:"masked,omitempty"`
}

// Field reads a field by its name in the spec, for tools that cannot use the
// typed views. An unknown name is withheld.
func (c *Call) Field(ctx context.Context, name string) (Value, error) {
	if c == nil || c.service == nil {
		return Value{}, errNoCall
	}
	id, known := c.service.policy.named().fields[name]
	if !known {
		return Value{}, ErrWithheld
	}
	return c.read(ctx, id)
}

// Memory returns, by name, the fields that may be in the agent's memory by now.
func (c *Call) Memory(ctx context.Context) (map[string]Value, error) {
	t, err := c.open(ctx, nil)
	if err != nil {
		return nil, err
	}
	return t.memory(ctx)
}

func (c *Call) read(ctx context.Context, id field) (Value, error) {
	t, err := c.open(ctx, nil)
	if err != nil {
		return Value{}, err
	}
	return t.read(ctx, id)
}

func (t *turn) read(ctx context.Context, id field) (Value, error) {
	f := &t.policy.Fields[id]
	value := t.release(ctx, id, f.Speak)
	switch {
	case t.stage() < f.Speak:
		t.log(ctx, "field", f.Name, ResultRefused, "speak")
		return Value{}, ErrWithheld
	case t.err != nil:
		return Value{}, t.err
	case value == nil:
		return Value{}, ErrMissing
	}
	t.log(ctx, "field", f.Name, ResultOK, "speak")
	return Value{Value: value, Spoken: t.policy.Words.speak(value)}, nil
}

func (t *turn) memory(ctx context.Context) (map[string]Value, error) {
	t.loadMemory(ctx)
	memory := map[string]Value{}
	for id := range t.policy.Fields {
		f := &t.policy.Fields[id]
		if value := t.release(ctx, field(id), f.Memory); value != nil {
			memory[f.Name] = Value{Value: value, Spoken: t.policy.Words.speak(value), Masked: f.Masked}
		}
	}
	if t.err != nil {
		return nil, t.err
	}
	t.log(ctx, "memory", "", ResultOK, "memory")
	return memory, nil
}

// loadMemory does the slow part of memory, during which the call may close.
func (t *turn) loadMemory(ctx context.Context) {
	for id := range t.policy.Fields {
		t.release(ctx, field(id), t.policy.Fields[id].Memory)
	}
}

func (c *Call) respond(ctx context.Context, id response) (string, error) {
	t, err := c.open(ctx, nil)
	if err != nil {
		return "", err
	}
	return t.respond(ctx, id)
}

func (t *turn) respond(ctx context.Context, id response) (string, error) {
	r := &t.policy.Responses[id]
	if t.stage() >= r.Stage {
		if text, complete := t.fill(ctx, r.Text, nil); complete {
			t.log(ctx, "response", r.Name, ResultOK, "stage")
			return text, nil
		}
	}
	if t.err != nil {
		return "", t.err
	}
	t.log(ctx, "response", r.Name, ResultRefused, "stage")
	return strings.Join(t.sayText(ctx, r.Otherwise), ""), nil
}

// stageLine returns a stage's own line again.
func (c *Call) stageLine(ctx context.Context, stage Stage) (string, error) {
	t, err := c.open(ctx, nil)
	if err != nil {
		return "", err
	}
	text := t.sayText(ctx, t.policy.Stages[stage].Say)
	switch {
	case t.stage() < stage:
		return "", ErrWithheld
	case t.err != nil:
		return "", t.err
	}
	return strings.Join(text, ""), nil
}
