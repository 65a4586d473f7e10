package talk

import (
	"context"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"disclosegen/guard"
	"disclosegen/guard/policy"
	"disclosegen/guard/value"
)

// collect asks for the first input that is missing or bad, and reports whether there is none.
func (t *turn) collect(ctx context.Context, r *request, a *policy.Action) (complete bool, err error) {
	for i, in := range a.Inputs {
		if r.All == in.Name && hasWhole(in) {
			r.All = ""
			r.propose(t.policy, in.Name, t.call.Limit(ctx, in.MaxBy))
		}
		given := r.inputs(t.policy)[in.Name]
		leftOut := given == nil && in.Optional && in.Record == "" && slices.Contains(r.Asked, in.Name)
		if given == nil && !leftOut {
			if refused, err := t.refuseEarly(ctx, r, a.Inputs[:i]); refused || err != nil {
				return false, err
			}
		}
		switch {
		case in.Record != "":
			if complete, err := t.collectRecord(ctx, r, a, in); !complete {
				return false, err
			}
		case leftOut:
		case given == nil:
			t.askInput(ctx, r, in, nil)
			return false, nil
		case !t.accepts(ctx, in, given):
			t.reject(ctx, r, in, false)
			return false, nil
		}
	}
	if r.All != "" {
		return false, t.forEach(ctx, r, a, a.Input(r.All))
	}
	return true, nil
}

// hasWhole reports whether "all of it" means something for an input: the field that is its maximum, such as a balance.
func hasWhole(in *policy.Input) bool {
	return in.Type.Numeric() && in.MaxBy != nil && in.MaxBy.Field != ""
}

// refuseEarly ends a request that the inputs so far already rule out, so that the caller is not asked for the rest.
func (t *turn) refuseEarly(ctx context.Context, r *request, complete []*policy.Input) (refused bool, err error) {
	all, soFar := r.inputs(t.policy), guard.Request{Action: r.Action, Inputs: map[string]any{}}
	for _, in := range complete {
		if v, given := all[in.Name]; given {
			soFar.Inputs[in.Name] = v
		}
	}
	outcome, err := t.call.Screen(ctx, soFar)
	if err != nil || outcome.Result == "" {
		return false, err
	}
	if t.closedTo(r) {
		return true, nil
	}
	return true, t.conclude(ctx, r, outcome)
}

func (t *turn) accepts(ctx context.Context, in *policy.Input, v any) bool {
	return v != nil && t.policy.Accepts(in, v) && t.outOfBounds(ctx, in, v).Text == ""
}

// reject drops a bad input, so that it alone is asked for again. The caller is told why:
// an input is looked at only once the call holds the action's tier, or needs no fact.
func (t *turn) reject(ctx context.Context, r *request, in *policy.Input, lookedUp bool) {
	given := r.inputs(t.policy)[in.Name]
	t.say(t.reason(ctx, in, given, lookedUp))
	r.set(t.policy, in.Name, usableParts(t.policy.Record(in.Record), given))
	if in.Record != "" {
		r.askOnce(in.Name) // The one on file is not proposed in place of what the caller meant.
	}
	t.drop(&inputFrame{})
	r.Tries++
	if r.Tries >= maxTries {
		t.giveUp(r, "the "+in.Name+" could not be used")
	}
}

// usableParts returns a record less the parts that do not fit their types, so that a bad postcode does not cost
// the whole address. It returns nil if no part is to blame, or none is left.
func usableParts(record *policy.Record, given any) any {
	stated, _ := given.(value.Parts)
	usable := slices.Clone(stated)
	for i, part := range stated {
		if record.Form(i).Typed() && record.Form(i).Value(part) == nil {
			usable[i] = ""
		}
	}
	if slices.Equal(usable, stated) || strings.Join(usable, "") == "" {
		return nil
	}
	return usable
}

func (t *turn) reason(ctx context.Context, in *policy.Input, given any, lookedUp bool) line {
	w := t.words
	if parts, stated := given.(value.Parts); stated && lookedUp && in.Provenance.Stated == nil {
		record := t.policy.Record(in.Record)
		said := t.call.SayStated(record, parts)
		if first, _ := utf8.DecodeRuneInString(said); record.Label == "" || unicode.IsDigit(first) && len(record.Match) == 1 {
			said = strings.TrimSpace(t.policy.Called(in.Label, in.Record) + " " + said)
		}
		return t.text(&w.NotFound, "record", said)
	}
	if len(in.Values) > 0 {
		spoken := names(in.Values, func(v string) string { return t.call.Speak(in.Form, v) })
		return t.text(&w.OneOf, "choices", w.SpeakOr(spoken))
	}
	if bound := t.outOfBounds(ctx, in, given); bound.Text != "" {
		return bound
	}
	return t.word(&w.NotValid)
}

// outOfBounds says which bound a value is past, if any.
func (t *turn) outOfBounds(ctx context.Context, in *policy.Input, given any) line {
	if !in.Type.Ordered() || policy.BaseOf(given) != in.Type.Base() {
		return line{}
	}
	least, most := &t.words.AtLeast, &t.words.AtMost
	if !in.Type.Numeric() {
		least, most = &t.words.Earliest, &t.words.Latest
	}
	if limit := t.limit(ctx, in, in.Min, in.MinBy); limit != nil && value.Order(given, limit) < 0 {
		return t.text(least, "value", t.call.Speak(in.Form, limit))
	}
	if limit := t.limit(ctx, in, in.Max, in.MaxBy); limit != nil && value.Order(given, limit) > 0 {
		return t.text(most, "value", t.call.Speak(in.Form, limit))
	}
	return line{}
}

func (t *turn) limit(ctx context.Context, in *policy.Input, literal string, by *policy.Bound) any {
	if by != nil {
		return t.call.Limit(ctx, by)
	}
	return value.Present(in.Type.Parse(literal))
}
