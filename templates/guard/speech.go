package guard

import (
	"context"
	"slices"
	"strings"
	"unicode"
)

// occasion is what an action's lines may speak of, beside fields.
type occasion struct {
	request request // with no inputs if they may not be echoed
	receipt receipt
}

// fill puts values in place of a text's placeholders, and reports whether it
// had them all. A value is inserted once, and is not scanned again.
func (t *turn) fill(ctx context.Context, text string, o *occasion) (string, bool) {
	if !strings.Contains(text, "{") {
		return text, true
	}
	stage := t.stage()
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
		spoken, onFile, ok := t.spoken(ctx, placeholder, o)
		if !ok || t.stage() < stage { // a "no" takes back what is filled in so far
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
func (t *turn) spoken(ctx context.Context, placeholder string, o *occasion) (text, onFile string, ok bool) {
	p := t.policy
	if o != nil {
		a := &p.Actions[o.request.action]
		name, part, _ := strings.Cut(placeholder, ".")
		if i := a.inputNamed(name); i >= 0 {
			if o.request.inputs == nil {
				return "", "", false
			}
			return p.spokenInput(&a.Inputs[i], part, o.request.inputs[i])
		}
		if i := slices.Index(a.Returns, name); i >= 0 && o.receipt.returns != nil {
			value := returned[any](o.receipt.returns, i)
			return p.Words.speak(value), "", value != nil
		}
		if name == "reference" && o.receipt.reference != "" {
			return o.receipt.reference, "", true
		}
	}
	id, known := p.named().fields[placeholder]
	if !known {
		return "", "", false
	}
	value := t.release(ctx, id, p.Fields[id].Speak)
	return p.Words.speak(value), "", value != nil
}

func (p *policy) spokenInput(in *policyInput, part string, value any) (text, onFile string, ok bool) {
	switch v := value.(type) {
	case malformed:
		return "", "", false
	case theOneOnFile:
		return p.Records[in.Record].OnFile, in.Name, true
	case parts:
		if i := p.Records[in.Record].partNamed(part); i >= 0 {
			value = present(v[i])
		}
	}
	return p.Words.speak(value), "", true
}

func (r *policyRecord) partNamed(name string) int {
	return slices.IndexFunc(r.Parts, func(part policyPart) bool { return part.Name == name })
}

// sayLine returns a line of the script, like sayText.
func (t *turn) sayLine(ctx context.Context, id line) []string {
	return t.sayText(ctx, t.policy.Script[id])
}

// sayText returns a text that has no stand-in, as one line or none. It leaves out
// each sentence with a missing value, so that the rest is still said.
func (t *turn) sayText(ctx context.Context, text string) []string {
	said, complete := t.fill(ctx, text, nil)
	if !complete {
		for _, sentence := range sentences(text) {
			filled, _ := t.fill(ctx, sentence, nil)
			said += filled
		}
		said = strings.TrimSpace(said)
	}
	if said == "" {
		return nil
	}
	return []string{said}
}

// sentences splits after each ".", "?" or "!" that a space follows.
func sentences(text string) []string {
	var all []string
	start := 0
	for i := 1; i < len(text); i++ {
		if (text[i] == ' ' || text[i] == '\n') && strings.IndexByte(".?!", text[i-1]) >= 0 {
			all, start = append(all, text[start:i]), i
		}
	}
	return append(all, text[start:])
}

// sayFor returns an action's own words if they can be filled in, or else the script's.
func (t *turn) sayFor(ctx context.Context, own string, fallback line, o *occasion) string {
	if text, complete := t.fill(ctx, own, o); complete && text != "" {
		return text
	}
	said := t.sayLine(ctx, fallback)
	if o.receipt.reference != "" {
		said = append(said, strings.ReplaceAll(t.policy.Words.Reference, "{reference}", o.receipt.reference))
	}
	return strings.Join(said, " ")
}

// placeholders returns the names in a text's braces.
func placeholders(text string) []string {
	names := strings.Split(text, "{")[1:]
	for i, name := range names {
		names[i], _, _ = strings.Cut(name, "}")
	}
	return names
}
