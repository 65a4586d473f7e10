package review

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"

	"disclosegen/guard/policy"
	"disclosegen/guard/value"
	"disclosegen/internal/prose"
	"disclosegen/spec/reach"
)

// called returns a label, or else a name as words.
func called(label, name string) string {
	if label = strings.TrimSpace(label); label != "" {
		return label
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
		if letters++; !unicode.IsLower(r) {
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
		if nouns = append(nouns, plain(cmp.Or(called(noun, q.Name), byType[q.Type], "identifying detail"))); len(nouns) == 1 {
			nouns[0] = the(nouns[0].words)
		}
	}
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
func inputLabel(in *policy.Input) string     { return called(in.Label, in.Name) }
func roleLabel(r *policy.Role) string        { return called(r.Label, r.Name) }
func quoteLabel(q *policy.QuoteValue) string { return called(q.Label, q.Name) }
func recordLabel(name string) string         { return called("", name) }

func returnLabel(r *policy.Return) text { return plain(called(r.Label, r.Name)) }
func theField(f *policy.Field) text     { return the(fieldLabel(f)) }
func theFactor(f *policy.Factor) text   { return tagged("factor "+f.Name, the(factorLabel(f))) }
func theInput(in *policy.Input) text    { return the(inputLabel(in)) }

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

// stepsTo tells each step by which a call first meets a goal. It is empty if there is none.
func (v *view) stepsTo(goal func(reach.State) bool) text { return v.stepsWorded(v.taking, goal) }

func (v *view) stepsWorded(word func(reach.Step) text, goal func(reach.State) bool) text {
	var steps []text
	for _, step := range reach.Steps(v.Policy) {
		if slices.ContainsFunc(slices.Concat([]reach.State{{}}, v.states), func(from reach.State) bool {
			next, possible := reach.Take(v.Policy, from, step)
			return possible && goal(next) && !goal(from)
		}) {
			steps = append(steps, tagged(stepID(step), word(step)))
		}
	}
	return joined(steps, ", ", ", or ")
}

func stepID(step reach.Step) string {
	if step.Factor != nil {
		return "factor " + step.Factor.Name
	}
	return "step " + step.String()
}

// taking words a step to follow "after".
func (v *view) taking(step reach.Step) text {
	switch {
	case step == hasPhone:
		return plain("a call from the customer's phone")
	case step.Move == reach.SaysYes:
		return plain("a yes on the customer's phone")
	case step == hasIdentifier:
		return v.identifier
	case step.Factor.PerAction:
		return phrase("% for that request", theFactor(step.Factor))
	}
	return theFactor(step.Factor)
}

// doing words a step to follow "the caller must".
func (v *view) doing(step reach.Step) text {
	switch {
	case step == hasPhone:
		return plain("ring from the customer's phone")
	case step.Move == reach.SaysYes:
		return plain("ring from the customer's phone and say that they are the customer")
	case step == hasIdentifier:
		return phrase("give %", v.identifier)
	}
	return phrase("pass %", theFactor(step.Factor))
}

// from tells when a stage begins, as in "After the passphrase".
func (v *view) from(stage policy.StageID) text {
	switch {
	case stage == policy.Always:
		return claim("from-the-start", "From the start")
	case stage == policy.Never || v.toStage[stage].empty():
		return plain("Never")
	}
	return phrase("After %", v.toStage[stage])
}

// forRoles tells who may use something, if the spec has roles.
func (v *view) forRoles(allows func(role string) bool) text {
	if len(v.Roles) == 0 {
		return text{}
	}
	roles := present(each(v.Roles, func(r *policy.Role) text { return when(allows(r.Name), plain(roleLabel(r))) }))
	switch {
	case len(roles) == 0:
		return claim("self-only", "Not for a caller who acts for someone else.")
	case allows(policy.Self):
		return claim("also-for-roles", "Also for a caller who acts as %.", anyOf(roles))
	}
	return claim("only-for-roles", "Only for a caller who acts as %.", anyOf(roles))
}

// unless tells each condition in a sentence that starts with lead, followed by its notes.
func (v *view) unless(id, lead string, conditions []*policy.Condition) text {
	return lines(each(conditions, func(c *policy.Condition) text {
		return lines(claim(id, lead+" if %.", describe(c.Test, clauseWriter{scope: policy.Scope{Policy: v.Policy}})), notes(&c.Notes))
	})...)
}

func (v *view) brieflyAny(conditions []*policy.Condition) text {
	return joined(each(conditions, func(c *policy.Condition) text {
		return describe(c.Test, clauseWriter{scope: policy.Scope{Policy: v.Policy}, knownOnly: true})
	}), ", ", ", or ")
}

func describe(test policy.Test, w clauseWriter) text {
	switch t := test.(type) {
	case policy.All:
		return joined(each(t.Tests, func(one policy.Test) text { return describe(one, w) }), ", and ", ", and ")
	case policy.Is:
		if w.isFlag(t.Subject) && len(t.Values) == 1 {
			return w.flag(t.Subject, t.Values[0] == "true")
		}
	case policy.Not:
		if w.isFlag(t.Subject) && len(t.Values) == 1 {
			return w.flag(t.Subject, t.Values[0] != "true")
		}
	}
	test.Describe(w.scope, &w)
	return text{parts: present(w.parts)}
}

// isFlag reports whether a subject is a yes or no in the customer's profile.
func (w *clauseWriter) isFlag(s policy.Subject) bool {
	f := w.scope.Policy.Field(s.Field)
	return f != nil && f.Type == policy.TypeBool && f.InProfile()
}

// flag words a test of a flag, as in "the account is marked “in arrears”".
func (w *clauseWriter) flag(s policy.Subject, set bool) text {
	return phrase("the account is %marked %%", when(!set, plain("not ")), quote(fieldLabel(w.scope.Policy.Field(s.Field))),
		when(!w.knownOnly, plain(" or your records leave that blank")))
}

func (a *action) briefly(w *policy.When) text {
	return describe(w.Test, clauseWriter{scope: a.scope, knownOnly: true})
}

// clauseWriter collects a test's description of itself.
type clauseWriter struct {
	text
	scope     policy.Scope
	knownOnly bool        // leave out that the test fails closed
	takes     policy.Type // of the latest subject
}

func (w *clauseWriter) add(t text)             { w.parts = append(w.parts, t) }
func (w *clauseWriter) Period(d time.Duration) { w.add(duration(d)) }
func (w *clauseWriter) IfUnknown(words string) { w.add(when(!w.knownOnly, plain(words))) }

func (w *clauseWriter) Words(words string) {
	if w.takes == policy.TypeMoney && !value.IsInvalid(w.takes.Parse(words)) {
		w.add(literal(words, true, w.scope.Policy.Currency))
	} else {
		w.add(plain(words))
	}
}

func (w *clauseWriter) Name(s policy.Subject) {
	w.takes = declaredType(w.scope, s)
	label := recordLabel(s.Changed)
	if s.Field != "" {
		label = fieldLabel(w.scope.Policy.Field(s.Field))
	} else if s.Changed == "" {
		label = placeholderLabel(w.scope, s.Input+s.Total+s.Quote)
	}
	switch {
	case w.takes == policy.TypeBool: // its label is seldom a noun
		w.add(quote(label))
	case s.Changed != "":
		w.add(plain(label))
	default:
		w.add(the(label))
	}
}

// declaredType tells money from other numbers, which the scope's own Type does not.
func declaredType(scope policy.Scope, s policy.Subject) policy.Type {
	switch name, part, isPart := strings.Cut(s.Input+s.Total, "."); {
	case isPart:
		return scope.Policy.Record(scope.Action.Input(name).Record).Types[part].Type
	case name != "":
		return scope.Action.Input(name).Type
	case s.Quote != "":
		return scope.Action.QuoteValue(s.Quote).Type
	case s.Field != "":
		return scope.Policy.Field(s.Field).Type
	}
	return ""
}

func (w *clauseWriter) Quote(words string) {
	switch w.takes {
	case policy.TypeBool:
		w.Words(map[string]string{"true": "yes", "false": "no"}[words])
	case policy.TypeMoney:
		w.Words(words)
	default:
		w.add(quote(words))
	}
}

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
		if parts = append(parts, plain(words)); found {
			parts = append(parts, text{style: styleBlank, words: "[" + label(placeholder) + "]"})
		}
	}
	return text{style: styleQuote, parts: present(parts), id: "line"}
}
