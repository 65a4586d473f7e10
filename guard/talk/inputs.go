package talk

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"disclosegen/guard/match"
	"disclosegen/guard/policy"
	"disclosegen/guard/value"
)

// maxTries is how many bad inputs a request may have.
const maxTries = 3

// collect asks for the first input that is missing or bad, and reports whether there is none.
func (t *turn) collect(ctx context.Context, r *request, a *policy.Action) (complete bool, err error) {
	for _, in := range a.Inputs {
		given := r.inputs(t.policy)[in.Name]
		switch {
		case in.Record != "":
			complete, err = t.collectRecord(ctx, r, a, in, given)
		case given == nil && in.Optional && slices.Contains(r.Asked, in.Name):
			complete = true
		case given == nil:
			complete = t.askFor(ctx, question{About: in.Name, Optional: in.Optional}, in.Ask)
		case !t.policy.Accepts(in, given), t.outOfBounds(ctx, in, given) != "":
			complete = t.reject(ctx, r, in, false)
		default:
			complete = true
		}
		if !complete {
			return false, err
		}
	}
	if r.All != "" {
		return false, t.forEach(ctx, r, a, a.Input(r.All))
	}
	return true, nil
}

// askFor puts the question for an input. It returns false, as the inputs are not complete.
func (t *turn) askFor(ctx context.Context, q question, text policy.Text) bool {
	if q.Expects = ExpectsInput; q.Text == "" {
		q.Text = t.call.Say(ctx, text)
	}
	if !t.put(q) {
		t.giveUp("the caller did not give the " + q.About)
	}
	return false
}

func (t *turn) collectRecord(ctx context.Context, r *request, a *policy.Action, in *policy.Input, given any) (bool, error) {
	record := t.policy.Record(in.Record)
	held, known, err := t.call.OnFile(ctx, a, in)
	if err != nil {
		return false, err
	}
	stated, isStated := given.(value.Parts)
	if r.All == in.Name && (len(held) < 2 || len(t.Queue)+len(held) > maxQueue) {
		r.All = ""
	}
	switch {
	case r.All == in.Name:
		return true, nil
	case value.IsInvalid(given):
		return t.reject(ctx, r, in, false), nil
	case given == nil && known && len(held) == 1 && !slices.Contains(a.Saves, in.Name) && !slices.Contains(r.Asked, in.Name):
		r.set(t.policy, in.Name, value.TheOneOnFile{})
		r.Proposed = true
		return true, nil
	case known && len(held) == 0 && in.Provenance.Stated == nil:
		return t.nothingOnFile(), nil
	case given == nil, value.IsTheOneOnFile(given) && (known && len(held) != 1 || t.call.Blind(a)):
		if r.set(t.policy, in.Name, nil); slices.Contains(r.Asked, noneListed(in.Name)) {
			held = nil
		}
		return t.askFor(ctx, t.offer(in.Name, t.optionsOf(record, held, a, in)), in.Ask), nil
	case !isStated:
		return true, nil
	}
	fitting := record.Fitting(stated, held, t.ears.Mentions)
	options := t.optionsOf(record, fitting, a, in)
	// "Do you mean Max Sample?" would tell a caller who has said just that nothing new.
	byLabel := len(options) == 1 && !record.Complete(stated) && !slices.Contains(r.Asked, noneListed(in.Name)) &&
		match.Same(options[0].Label, t.call.SayStated(record, stated))
	if len(options) > 0 && !record.Has(stated, held) && (in.Provenance.Stated == nil || byLabel) {
		if len(options) > 1 {
			return t.askFor(ctx, t.offer(in.Name, options), in.Ask), nil
		}
		r.set(t.policy, in.Name, value.Picked{Parts: options[0].Parts, Called: options[0].Label})
		r.Proposed = true
		return true, nil
	}
	near := record.NearMisses(stated, held)
	if len(options) == 1 && !record.Complete(stated) {
		near = fitting // "to Max" may mean the payee who is saved
	}
	if len(near) == 1 && !slices.Contains(a.Saves, in.Name) && !record.Has(stated, held) && !slices.Contains(r.Asked, nearMiss(in, stated)) {
		meant := option{Label: cmp.Or(t.call.Label(record, near[0].Parts), record.OnFile), Parts: near[0].Parts}
		return t.askFor(ctx, t.offer(in.Name, []option{meant}), ""), nil
	}
	needsAll := in.Provenance.Stated != nil && !record.Has(stated, held)
	listed := in.Provenance.Stated == nil && t.optionsOf(record, held, a, in) != nil // so more parts would find nothing
	for i, part := range record.Parts {
		if !listed && value.Blank(stated[i]) && (record.Compares(i) || needsAll && record.Requires(i)) {
			return t.askFor(ctx, question{About: in.Name, Part: part, Text: t.policy.AskPart(part)}, in.Ask), nil
		}
	}
	if known && in.Provenance.Stated == nil && !record.Has(stated, held) {
		return t.reject(ctx, r, in, true), nil
	}
	return true, nil
}

// optionsOf returns records by their labels, if each has one that may be said.
func (t *turn) optionsOf(record *policy.Record, held []policy.OnFile, a *policy.Action, in *policy.Input) (options []option) {
	for _, one := range held {
		label := t.call.Label(record, one.Parts)
		if label == "" || slices.Contains(a.Saves, in.Name) {
			return nil
		}
		options = append(options, option{Label: label, Parts: one.Parts})
	}
	return options[:min(len(options), maxQueue)]
}

// maxListed is how many options a caller can keep in their head. More can still be picked by label.
const maxListed = 5

// offer returns the question that lists options. It has no words if there are none, or too many.
func (t *turn) offer(about string, options []option) question {
	q := question{About: about, Options: options}
	switch {
	case len(options) == 1:
		q.Text = t.words.DidYouMean.With("record", options[0].Label)
	case len(options) > 1 && (len(options) <= maxListed || options[0].Parts == nil):
		q.Text = t.words.Which.With("choices", t.words.SpeakOr(labels(options)))
	}
	return q
}

// partAsked returns the part of a record that a bare answer is for, or -1.
func partAsked(record *policy.Record, part string) int {
	if part == "" && len(record.Match) == 1 {
		part = record.Match[0]
	}
	return slices.Index(record.Parts, part)
}

func noneListed(input string) string { return input + "#" }

func nearMiss(in *policy.Input, stated value.Parts) string {
	return in.Name + "~" + value.Canonical(stated)
}

func (t *turn) nothingOnFile() bool {
	t.say(t.words.NoValue)
	t.giveUp("nothing of that kind is on file")
	return false
}

// reject drops a bad input, so that it alone is asked for again. The caller is told why:
// an input is looked at only once the call holds the action's tier, or needs no fact.
func (t *turn) reject(ctx context.Context, r *request, in *policy.Input, lookedUp bool) bool {
	given := r.inputs(t.policy)[in.Name]
	t.say(t.reason(ctx, in, given, lookedUp))
	r.set(t.policy, in.Name, nil)
	if in.Record != "" {
		r.askOnce(in.Name) // the one on file is not proposed in place of what the caller meant
	}
	t.Question = question{}
	if r.Tries++; r.Tries >= maxTries {
		t.giveUp("the " + in.Name + " could not be used")
	}
	return false
}

func (t *turn) reason(ctx context.Context, in *policy.Input, given any, lookedUp bool) string {
	w := t.words
	if parts, stated := given.(value.Parts); stated && lookedUp {
		record := t.policy.Record(in.Record)
		said := t.call.SayStated(record, parts)
		if first, _ := utf8.DecodeRuneInString(said); record.Label == "" || unicode.IsDigit(first) && len(record.Match) == 1 {
			said = strings.TrimSpace(t.policy.Called(in.Label, in.Record) + " " + said)
		}
		return w.NotFound.With("record", said)
	}
	if _, isText := given.(string); isText && len(in.Values) > 0 {
		return w.OneOf.With("choices", w.SpeakOr(in.Values))
	}
	return cmp.Or(t.outOfBounds(ctx, in, given), w.NotValid)
}

// outOfBounds says which bound a value is past, or "" if none.
func (t *turn) outOfBounds(ctx context.Context, in *policy.Input, given any) string {
	switch w := t.words; given.(type) {
	case int, value.Decimal, value.Date:
		least, most := w.AtLeast, w.AtMost
		if in.Type == policy.TypeDate {
			least, most = w.Earliest, w.Latest
		}
		if limit := t.limit(ctx, in, in.Min, in.MinBy); limit != nil && value.Order(given, limit) < 0 {
			return least.With("value", w.Speak(limit))
		}
		if limit := t.limit(ctx, in, in.Max, in.MaxBy); limit != nil && value.Order(given, limit) > 0 {
			return most.With("value", w.Speak(limit))
		}
	}
	return ""
}

func (t *turn) limit(ctx context.Context, in *policy.Input, literal string, by *policy.Bound) any {
	if by != nil {
		return t.call.Limit(ctx, by)
	}
	return value.Present(in.Type.Parse(literal))
}
