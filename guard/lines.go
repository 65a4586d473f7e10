package guard

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"disclosegen/guard/evidence"
	"disclosegen/guard/policy"
	"disclosegen/guard/value"
)

// lineValues is what an action's lines may speak of, beside fields. A line that has them
// takes its fields from the person acted for, and not from the caller.
type lineValues struct {
	policy.Request // It has no inputs if they may not be said.
	Receipt
	arriving      bool // A stage's own line does not wait for that stage's notice.
	holdsUp       bool // The call waits for a stage's notice, so a value that once failed to load is asked for again.
	approving     bool // No other line can stand in for a read-back.
	withoutStated bool // What the caller stated is left as its placeholder.
}

// leftOut reports whether a placeholder is for an optional input, or an optional part of one, that has no value.
func (c *Call) leftOut(placeholder string, values *lineValues) bool {
	if values == nil || values.Inputs == nil {
		return false
	}
	name, part, _ := strings.Cut(placeholder, ".")
	in := values.Action.Input(name)
	if in == nil || part == "" {
		return in != nil && values.Inputs[name] == nil
	}
	record := c.policy.Record(in.Record)
	text, known := c.partOf(record, values.Inputs[name], part)
	return known && value.Blank(text) && slices.Contains(record.Optional, part)
}

// fill puts values in place of a text's placeholders, and reports whether it
// had them all. A value is inserted once, and is not scanned again.
func (c *Call) fill(ctx context.Context, t policy.Text, values *lineValues) (string, bool) {
	if c.Aloud {
		t = c.policy.Words.SpellPhoneNumbers(t)
	}
	if !strings.Contains(string(t), "{") {
		return string(t), true
	}
	t = c.nameRecords(t, values)
	if shorter, ok := t.Without(func(placeholder string) bool { return c.leftOut(placeholder, values) }); ok {
		t = shorter
	} else if !values.approving {
		return "", false
	}
	text := string(t)
	stage := c.reached()
	var out strings.Builder
	out.Grow(len(text) + 32)
	for {
		literal, rest, found := strings.Cut(text, "{")
		out.WriteString(literal)
		if !found {
			return out.String(), true
		}
		var placeholder string
		placeholder, text, _ = strings.Cut(rest, "}")
		spoken, ok := c.spoken(ctx, placeholder, values)
		if !ok || c.reached() < stage { // A "no" takes back what is filled in so far.
			return "", false
		}
		out.WriteString(spoken)
		if c.Aloud && policy.EndsInLetterA(spoken) && strings.HasPrefix(text, " ") {
			out.WriteString(",")
		}
	}
}

// nameRecords says a record whole where a text lists its parts, and one of those cannot be said.
// "{address.line1}, {address.postcode}" then becomes "the address on file".
func (c *Call) nameRecords(t policy.Text, values *lineValues) policy.Text {
	if values == nil || values.Inputs == nil {
		return t
	}
	for _, in := range values.Action.Inputs {
		record := c.policy.Record(in.Record)
		if slices.ContainsFunc(t.PartsOf(in.Name), func(part string) bool {
			text, _ := c.partOf(record, values.Inputs[in.Name], part)
			return value.Blank(text)
		}) {
			t = record.Whole(t, in.Name)
		}
	}
	return t
}

// partOf returns a part of a record input, if the caller stated it or may hear it in the record's label.
func (c *Call) partOf(r *policy.Record, input any, part string) (text string, known bool) {
	parts := value.PartsOf(input)
	_, stated := input.(value.Parts)
	if len(parts) != len(r.Parts) || !stated && (!r.InLabel(part) || c.Label(r, parts) == "") {
		return "", false
	}
	return parts[slices.Index(r.Parts, part)], true
}

// spoken returns the words for a placeholder, if it has a value that may be said.
func (c *Call) spoken(ctx context.Context, placeholder string, values *lineValues) (text string, ok bool) {
	words := &c.policy.Words
	if c.leftOut(placeholder, values) {
		return words.None, true
	}
	if values != nil && values.Action != nil {
		name, part, _ := strings.Cut(placeholder, ".")
		if in := values.Action.Input(name); in != nil {
			if _, stored := values.Inputs[name].(value.Picked); values.withoutStated && !stored {
				return placeholder, true
			}
			return c.spokenInput(in, part, values.Inputs[name])
		}
		if values.Action.Return(name) != nil && values.Returns != nil {
			return c.speakHeld(values.Action.Return(name).Form, values.Returns[name]), values.Returns[name] != nil
		}
		if q := values.Action.QuoteValue(name); q != nil && values.Quote != nil {
			return c.Speak(q.Form, values.Quote[name]), values.Quote[name] != nil
		}
		if name == "reference" && values.Reference != "" {
			return c.Speak(policy.Form{}, values.Reference), true
		}
	}
	f := c.policy.Field(placeholder)
	if f == nil {
		return "", false
	}
	var v any
	switch arrived := func() bool { return c.reached() >= f.Speak }; {
	case values == nil:
		v = c.own(ctx, f, c.from(f.Speak), telling)
	case values.holdsUp:
		v = c.release(ctx, f, c.self, arrived)
	case values.arriving:
		v = c.own(ctx, f, arrived, telling)
	default:
		v = c.release(ctx, f, c.subject, c.from(f.Speak))
	}
	if v != nil {
		c.noteRelease(evidence.Field, f.Name, evidence.ToCaller)
	}
	return c.speakHeld(f.Form, v), v != nil
}

func (c *Call) spokenInput(in *policy.Input, part string, v any) (text string, ok bool) {
	record := c.policy.Record(in.Record)
	if part != "" {
		text, _ := c.partOf(record, v, part)
		return c.Speak(record.Types[part], cmp.Or(record.Types[part].Value(text), any(text))), !value.Blank(text)
	}
	switch v := v.(type) {
	case nil, value.Invalid:
		return "", false
	case value.TheOneOnFile:
		return record.OnFile, true
	case value.Picked:
		return v.Called, true
	case value.Parts:
		return c.SayStated(record, v), true
	}
	return c.Speak(in.Form, v), true
}

// SayStated returns a record in the caller's own words, in the form of its label if that says them all.
func (c *Call) SayStated(r *policy.Record, parts value.Parts) string {
	var said []string
	labelled := r.Label != ""
	inDigits := func(i int) bool {
		return i >= 0 && i < len(parts) && (r.Form(i).Digits > 0 || r.Form(i).Type == policy.TypeDigits)
	}
	for i, part := range parts {
		if !value.Blank(part) {
			spoken := c.Speak(r.Form(i), cmp.Or(r.Form(i).Value(part), any(part)))
			if inDigits(i) && (inDigits(i-1) || inDigits(i+1)) { // Without their names, the two would sound like one number.
				spoken = strings.TrimSpace(c.policy.Called("", r.Parts[i]) + " " + spoken)
			}
			said = append(said, spoken)
			labelled = labelled && r.InLabel(r.Parts[i])
		}
	}
	if called := r.Called(parts, c.Speak); labelled && called != "" {
		return called
	}
	return strings.Join(said, ", ")
}

// Label returns a stored record by its label, or "" if the call may not hear that.
func (c *Call) Label(r *policy.Record, parts value.Parts) string {
	if c.Stage() < r.Speak || !r.Roles.Allow(c.subject().Role) || len(parts) != len(r.Parts) {
		return ""
	}
	c.noteRelease(evidence.Label, r.Name, evidence.ToCaller)
	return r.Called(parts, c.Speak)
}

// labelled returns a request in which each record on file is called by its label, where that may be said.
func (c *Call) labelled(j *job) policy.Request { return j.with(c.labels(j)) }

// labels returns, by input, each record on file whose label may be said.
func (c *Call) labels(j *job) (labels map[string]any) {
	for i, found := range j.evidence.Inputs {
		if in := j.Inputs[i]; found.Source >= policy.SourceDated && c.seesOnFile(j.Action, in) {
			parts := value.PartsOf(j.resolved.Inputs[in.Name])
			if label := c.Label(c.policy.Record(in.Record), parts); label != "" {
				labels = with(labels, in.Name, any(value.Picked{Parts: parts, Called: label}))
			}
		}
	}
	return labels
}

// with returns the request as the caller gave it, but for some of its inputs.
func (j *job) with(inputs map[string]any) policy.Request {
	r := policy.Request{Action: j.Action, Inputs: maps.Clone(j.said.Inputs), Quote: j.said.Quote}
	maps.Copy(r.Inputs, inputs)
	return r
}

// Say returns a text in words. It leaves out each sentence with a value that is
// missing or not yet earned, so that the rest is still said.
func (c *Call) Say(ctx context.Context, text policy.Text) string { return c.say(ctx, text, nil) }

func (c *Call) say(ctx context.Context, text policy.Text, values *lineValues) string {
	said, complete := c.fill(ctx, text, values)
	if complete {
		return said
	}
	for _, sentence := range text.Sentences() {
		filled, _ := c.fill(ctx, sentence, values)
		said += filled
	}
	return strings.TrimSpace(said)
}

// SayLine is Say for a line of the script.
func (c *Call) SayLine(ctx context.Context, line policy.Line) string {
	return c.Say(ctx, c.policy.Script[line])
}

func (c *Call) sayLine(ctx context.Context, line policy.Line) []string {
	return Lines(c.SayLine(ctx, line))
}

// Lines returns the texts that are not empty.
func Lines(texts ...string) (lines []string) {
	for _, text := range texts {
		if text != "" {
			lines = append(lines, text)
		}
	}
	return lines
}

func (c *Call) withReference(line, reference string) string {
	if reference == "" {
		return line
	}
	return join(line, c.policy.Words.Reference.With("reference", c.Speak(policy.Form{}, reference)))
}

func join(sentences ...string) string { return strings.Join(Lines(sentences...), " ") }
