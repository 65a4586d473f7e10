package guard

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"unicode"

	"disclosegen/guard/evidence"
	"disclosegen/guard/policy"
	"disclosegen/guard/value"
)

// lineValues is what an action's lines may speak of, beside fields. A line that has them
// takes its fields from the person acted for, and not from the caller.
type lineValues struct {
	policy.Request // with no inputs if they may not be echoed
	Receipt
	arriving bool // it is a stage's own line, which does not wait for that stage's notice
}

// leftOut reports whether a placeholder is for an optional input that was not given.
func (v *lineValues) leftOut(placeholder string) bool {
	return v != nil && v.Inputs != nil && v.Action.Input(placeholder) != nil && v.Inputs[placeholder] == nil
}

// fill puts values in place of a text's placeholders, and reports whether it
// had them all. A value is inserted once, and is not scanned again.
func (c *Call) fill(ctx context.Context, t policy.Text, values *lineValues) (string, bool) {
	if !strings.Contains(string(t), "{") {
		return string(t), true
	}
	t, ok := t.Without(values.leftOut)
	if !ok {
		return "", false
	}
	text := string(t)
	stage := c.reached()
	var out strings.Builder
	out.Grow(len(text) + 32)
	previous := ""
	for {
		literal, rest, found := strings.Cut(text, "{")
		if !found {
			out.WriteString(literal)
			return out.String(), true
		}
		var placeholder string
		placeholder, text, _ = strings.Cut(rest, "}")
		spoken, onFile, ok := c.spoken(ctx, placeholder, values)
		if !ok || c.reached() < stage { // a "no" takes back what is filled in so far
			return "", false
		}
		// "{address.line1}, {address.city}" is "the address on file" once.
		if onFile == "" || onFile != previous || strings.ContainsFunc(literal, unicode.IsLetter) {
			out.WriteString(literal)
			out.WriteString(spoken)
		}
		previous = onFile
	}
}

// spoken returns the words for a placeholder. If they stand for a record that
// the caller did not state, onFile is that input's name: stored records are never spoken.
func (c *Call) spoken(ctx context.Context, placeholder string, values *lineValues) (text, onFile string, ok bool) {
	words := &c.policy.Words
	who, hears := c.self, c.Stage
	if values != nil && values.arriving {
		hears = c.reached
	} else if values != nil {
		who = c.subject
	}
	if values != nil && values.Action != nil {
		name, part, _ := strings.Cut(placeholder, ".")
		if in := values.Action.Input(name); in != nil {
			if values.Inputs == nil {
				return "", "", false
			}
			return c.spokenInput(in, part, values.Inputs[name])
		}
		if values.Action.Return(name) != nil && values.Returns != nil {
			return words.Speak(values.Returns[name]), "", values.Returns[name] != nil
		}
		if name == "reference" && values.Reference != "" {
			return c.spell(values.Reference), "", true
		}
	}
	f := c.policy.Field(placeholder)
	if f == nil {
		return "", "", false
	}
	v := c.release(ctx, f, who, func() bool { return hears() >= f.Speak })
	if v != nil {
		c.noteRelease(evidence.Field, f.Name, evidence.ToCaller)
	}
	return words.Speak(v), "", v != nil
}

func (c *Call) spokenInput(in *policy.Input, part string, v any) (text, onFile string, ok bool) {
	switch parts := v.(type) {
	case value.Invalid:
		return "", "", false
	case value.TheOneOnFile:
		return c.policy.Record(in.Record).OnFile, in.Name, true
	case value.Picked:
		return parts.Called, in.Name, true
	case value.Parts:
		record := c.policy.Record(in.Record)
		if i := slices.Index(record.Parts, part); i >= 0 && !value.Blank(parts[i]) {
			return c.speakPart(cmp.Or(record.Form(i).Value(parts[i]), any(parts[i]))), "", true
		}
		return c.SayStated(record, parts), "", true
	case string:
		return c.spell(parts), "", true
	}
	return c.policy.Words.Speak(v), "", true
}

// SayStated returns a record in the caller's own words, in the form of its label if that says them all.
func (c *Call) SayStated(r *policy.Record, parts value.Parts) string {
	var said []string
	labelled := r.Label != ""
	for i, part := range parts {
		if !value.Blank(part) {
			said = append(said, c.speakPart(cmp.Or(r.Form(i).Value(part), any(part))))
			labelled = labelled && slices.Contains(r.Label.Placeholders(), r.Parts[i])
		}
	}
	if called := r.Called(parts, c.speakPart); labelled && called != "" {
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
	return r.Called(parts, c.speakPart)
}

// labelled returns a request in which each record on file is called by its label, where that may be said.
func (c *Call) labelled(j *job) policy.Request {
	r := policy.Request{Action: j.Action, Inputs: maps.Clone(j.said.Inputs)}
	for i, found := range j.evidence.Inputs {
		if in := j.Inputs[i]; found.Source >= policy.SourceDated && c.seesOnFile(j.Action, in) {
			parts := value.PartsOf(j.resolved.Inputs[in.Name])
			if label := c.Label(c.policy.Record(in.Record), parts); label != "" {
				r.Inputs[in.Name] = value.Picked{Parts: parts, Called: label}
			}
		}
	}
	return r
}

func (c *Call) speakPart(v any) string {
	if text, isText := v.(string); isText {
		return c.spell(text)
	}
	return c.policy.Words.Speak(v)
}

func (c *Call) spell(text string) string {
	if !c.Aloud {
		return text
	}
	return policy.Spell(text)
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
	return join(line, c.policy.Words.Reference.With("reference", c.spell(reference)))
}

func join(sentences ...string) string { return strings.Join(Lines(sentences...), " ") }
