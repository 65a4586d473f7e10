package review

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"disclosegen/guard/policy"
	"disclosegen/internal/prose"
)

// called returns a label, or else a name as words.
func called(label, name string) string {
	if trimmed := strings.TrimSpace(label); trimmed != "" {
		return trimmed
	}
	return strings.Join(prose.Words(numberApart(name)), " ")
}

// numberApart makes a word of the number in a name such as line1, but not in one such as w2.
func numberApart(name string) string {
	var out strings.Builder
	letters := 0
	for _, r := range name {
		if letters >= 3 && unicode.IsDigit(r) {
			out.WriteByte('_')
		}
		letters++
		if !unicode.IsLower(r) {
			letters = 0
		}
		out.WriteRune(r)
	}
	return out.String()
}

// askedFor finds the noun in a question such as "What is your customer number?".
var askedFor = regexp.MustCompile(`(?i)(?:what is|what's|and|tell me|enter|say|have) (?:your|the) (?:own )?([^?,.{}]+)(?:, please)?[?.]$`)

// identifierLabel names the identifier in the words by which callers are asked for it. The
// first table quotes the questions too, so a reader can tell what is meant.
func identifierLabel(p *policy.Policy) text {
	var nouns []text
	for _, q := range p.IdentifierQuestions() {
		noun := q.Label
		if found := askedFor.FindStringSubmatch(string(q.Ask)); noun == "" && found != nil {
			noun = strings.ReplaceAll(found[1], " your ", " the ")
		}
		byType := map[policy.Type]string{policy.TypeEmail: "e-mail address", policy.TypePhone: "phone number", policy.TypeDigits: "identifying number"}
		nouns = append(nouns, plain(cmp.Or(called(noun, q.Name), byType[q.Type], "identifying detail")))
	}
	nouns[0] = the(nouns[0].words)
	return allOf(nouns)
}

// the puts an article before a label that has none.
func the(label string) text {
	if first, _, _ := strings.Cut(label, " "); slices.Contains([]string{"a", "an", "the", "your", "their"}, strings.ToLower(first)) {
		return plain(label)
	}
	return plain("the " + label)
}

func fieldLabel(f *policy.Field) string      { return called(f.Label, f.Name) }
func factorLabel(f *policy.Factor) string    { return called(f.Label, f.Name) }
func roleLabel(r *policy.Role) string        { return called(r.Label, r.Name) }
func quoteLabel(q *policy.QuoteValue) string { return called(q.Label, q.Name) }
func recordLabel(name string) string         { return called("", name) }

func returnLabel(r *policy.Return) text { return plain(called(r.Label, r.Name)) }
func theField(f *policy.Field) text     { return the(fieldLabel(f)) }
func theFactor(f *policy.Factor) text   { return tagged("factor "+f.Name, the(factorLabel(f))) }
func theInput(in *policy.Input) text    { return the(inputLabel(in)) }

// inputLabel adds what an input holds to a name that is no noun, as in “to” account.
func inputLabel(in *policy.Input) string {
	label := called(in.Label, in.Name)
	switch {
	case !slices.Contains([]string{"to", "from", "into", "on", "at", "by", "for", "until", "new", "old"}, label):
		return label
	case in.Record != "":
		return "“" + label + "” " + recordLabel(in.Record)
	}
	return "“" + label + "” value"
}

// partLabel names a part of a record. The only part is the record itself, or its number.
func partLabel(r *policy.Record, part string) string {
	switch {
	case len(r.Parts) > 1 || part != "value":
		return called("", part)
	case r.Form(0).Type == policy.TypeDigits:
		return "digits"
	}
	return recordLabel(r.Name)
}

// aRecord reads "an address" or "a payee".
func aRecord(name string) text { return indefinite(recordLabel(name)) }

func indefinite(label string) text {
	if strings.ContainsAny(label[:1], "aeioAEIO") {
		return plain("an " + label)
	}
	return plain("a " + label)
}

func (a *action) label() string { return called(a.Label, a.Name) }

// named sets an action's label off from the sentence that it stands in.
func (a *action) named() text { return tagged("action "+a.Name, quote(a.label())) }

// placeholderLabel returns the label of an input, a part of one, a return, a quoted value or a field.
func placeholderLabel(s policy.Scope, placeholder string) string {
	name, part, isPart := strings.Cut(placeholder, ".")
	switch a := s.Action; {
	case isPart:
		return placeholderLabel(s, name) + "'s " + called("", part)
	case a != nil && a.Input(name) != nil:
		return inputLabel(a.Input(name))
	case a != nil && a.Return(name) != nil:
		return called(a.Return(name).Label, name)
	case a != nil && a.QuoteValue(name) != nil:
		return quoteLabel(a.QuoteValue(name))
	case s.Policy.Field(name) != nil:
		return fieldLabel(s.Policy.Field(name))
	}
	return called("", name)
}

func (v *view) said(line policy.Text) text { return said(policy.Scope{Policy: v.Policy}, line) }

// said quotes a line, with a label in each placeholder.
func said(s policy.Scope, line policy.Text) text {
	return quoteLine(line, func(placeholder string) string { return placeholderLabel(s, placeholder) })
}

func quoteLine(line policy.Text, label func(placeholder string) string) text {
	var parts []text
	for rest := string(line); rest != ""; {
		words, placeholder, found := strings.Cut(rest, "{")
		placeholder, rest, _ = strings.Cut(placeholder, "}")
		parts = append(parts, plain(words))
		if found {
			parts = append(parts, text{style: styleBlank, words: "[" + label(placeholder) + "]"})
		}
	}
	return text{style: styleQuote, parts: present(parts), id: "line"}
}
