package guard

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode"

	"disclosegen/templates/guard/policy"
	"disclosegen/templates/guard/value"
)

// lineValues is what an action's lines may speak of, beside fields.
type lineValues struct {
	policy.Request // with no inputs if they may not be echoed
	Receipt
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
	stage := c.Stage()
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
		if !ok || c.Stage() < stage { // a "no" takes back what is filled in so far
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
	if values != nil {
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
	v := c.release(ctx, f, f.Speak)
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
		if i := slices.Index(record.Parts, part); i >= 0 {
			return cmp.Or(c.spell(parts[i]), c.policy.Words.None), "", true
		}
		return c.SayStated(record, parts), "", true
	case string:
		return c.spell(parts), "", true
	}
	return c.policy.Words.Speak(v), "", true
}

// SayStated returns a record in the caller's own words.
func (c *Call) SayStated(_ *policy.Record, parts value.Parts) string {
	spelt := make(value.Parts, len(parts))
	for i, part := range parts {
		spelt[i] = c.spell(part)
	}
	return c.policy.Words.Speak(spelt)
}

func (c *Call) spell(text string) string {
	if !c.Aloud {
		return text
	}
	return policy.Spell(text)
}

// Say returns a text in words. It leaves out each sentence with a value that is
// missing or not yet earned, so that the rest is still said.
func (c *Call) Say(ctx context.Context, text policy.Text) string {
	said, complete := c.fill(ctx, text, nil)
	if complete {
		return said
	}
	for _, sentence := range text.Sentences() {
		filled, _ := c.fill(ctx, sentence, nil)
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
