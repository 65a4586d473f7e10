package review

import (
	"slices"
	"strings"
	"time"

	"disclosegen/guard/policy"
	"disclosegen/internal/prose"
	"disclosegen/spec/reach"
)

// called returns a label, or else a name as words.
func called(label, name string) string {
	if label = strings.TrimSpace(label); label != "" {
		return label
	}
	return strings.Join(prose.Words(name), " ")
}

// the puts an article before a label that has none.
func the(label string) text {
	if first, _, _ := strings.Cut(label, " "); slices.Contains([]string{"a", "an", "the", "your", "their"}, strings.ToLower(first)) {
		return plain(label)
	}
	return plain("the " + label)
}

func fieldLabel(f *policy.Field) string   { return called(f.Label, f.Name) }
func factorLabel(f *policy.Factor) string { return called(f.Label, f.Name) }
func inputLabel(in *policy.Input) string  { return called(in.Label, in.Name) }
func roleLabel(r *policy.Role) string     { return called(r.Label, r.Name) }
func recordLabel(name string) string      { return called("", name) }

func returnLabel(r *policy.Return) text { return plain(called(r.Label, r.Name)) }
func theField(f *policy.Field) text     { return the(fieldLabel(f)) }
func theFactor(f *policy.Factor) text   { return the(factorLabel(f)) }
func theInput(in *policy.Input) text    { return the(inputLabel(in)) }

func (a *action) label() string { return called(a.Label, a.Name) }

// named sets an action's label off from the sentence that it stands in.
func (a *action) named() text { return quote(a.label()) }

// waysTo tells each step by which a call first meets a goal. It is empty if there is none.
func (v *view) waysTo(goal func(reach.State) bool) text {
	var ways []text
	for _, step := range reach.Steps(v.Policy) {
		if slices.ContainsFunc(slices.Concat([]reach.State{{}}, v.states), func(from reach.State) bool {
			next, possible := reach.Take(v.Policy, from, step)
			return possible && goal(next) && !goal(from)
		}) {
			ways = append(ways, way(step))
		}
	}
	return joined(ways, ", ", ", or ")
}

func way(step reach.Step) text {
	switch {
	case step.Move == reach.CallsFromOwnNumber:
		return plain("a call from the customer's number")
	case step.Move == reach.SaysYes:
		return plain("a yes to the name question")
	case step.Move == reach.GivesIdentifier:
		return plain("the identifier")
	case step.Factor.PerAction:
		return phrase("% for that request", theFactor(step.Factor))
	}
	return theFactor(step.Factor)
}

// from tells when a stage begins, as in "After the passphrase".
func (v *view) from(stage policy.StageID) text {
	switch {
	case stage == policy.Always:
		return plain("From the start")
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
		return plain("Not for a caller who acts for someone else.")
	case allows(policy.Self):
		return phrase("Also for a caller who acts as %.", anyOf(roles))
	}
	return phrase("Only for a caller who acts as %.", anyOf(roles))
}

// unless tells each condition in a sentence that starts with lead, followed by its notes.
func (v *view) unless(lead string, conditions []*policy.Condition) text {
	return lines(each(conditions, func(c *policy.Condition) text {
		return lines(phrase(lead+" if %.", describe(c.Test, clauseWriter{scope: policy.Scope{Policy: v.Policy}})), notes(&c.Notes))
	})...)
}

func describe(test policy.Test, w clauseWriter) text {
	test.Describe(w.scope, &w)
	return text{parts: present(w.parts)}
}

func (a *action) briefly(w *policy.When) text {
	return describe(w.Test, clauseWriter{scope: a.scope, knownOnly: true})
}

// clauseWriter collects a test's description of itself.
type clauseWriter struct {
	text
	scope     policy.Scope
	knownOnly bool // leave out that the test fails closed
	yesOrNo   bool // is what the latest subject takes
}

func (w *clauseWriter) add(t text)             { w.parts = append(w.parts, t) }
func (w *clauseWriter) Words(words string)     { w.add(plain(words)) }
func (w *clauseWriter) Period(d time.Duration) { w.add(duration(d)) }
func (w *clauseWriter) IfUnknown(words string) { w.add(when(!w.knownOnly, plain(words))) }

func (w *clauseWriter) Name(s policy.Subject) {
	w.yesOrNo = w.scope.Type(s) == policy.TypeBool
	label := recordLabel(s.Changed)
	if s.Field != "" {
		label = fieldLabel(w.scope.Policy.Field(s.Field))
	} else if s.Changed == "" {
		label = placeholderLabel(w.scope, s.Input+s.Total)
	}
	switch {
	case w.yesOrNo: // its label is seldom a noun
		w.add(quote(label))
	case s.Changed != "":
		w.add(plain(label))
	default:
		w.add(the(label))
	}
}

func (w *clauseWriter) Quote(words string) {
	if w.yesOrNo {
		w.Words(map[string]string{"true": "yes", "false": "no"}[words])
	} else {
		w.add(quote(words))
	}
}

// placeholderLabel returns the label of an input, a part of one, a return or a field.
func placeholderLabel(s policy.Scope, placeholder string) string {
	name, part, isPart := strings.Cut(placeholder, ".")
	switch a := s.Action; {
	case isPart:
		return placeholderLabel(s, name) + "'s " + called("", part)
	case a != nil && a.Input(name) != nil:
		return inputLabel(a.Input(name))
	case a != nil && a.Return(name) != nil:
		return called(a.Return(name).Label, name)
	case s.Policy.Field(name) != nil:
		return fieldLabel(s.Policy.Field(name))
	}
	return called("", name)
}

func (v *view) said(line policy.Text) text { return said(policy.Scope{Policy: v.Policy}, line) }

// said quotes a line, with a label in each placeholder.
func said(s policy.Scope, line policy.Text) text {
	var parts []text
	for rest := string(line); rest != ""; {
		words, placeholder, found := strings.Cut(rest, "{")
		placeholder, rest, _ = strings.Cut(placeholder, "}")
		parts = append(parts, plain(words), when(found, text{style: styleBlank, words: "{" + placeholderLabel(s, placeholder) + "}"}))
	}
	return text{style: styleQuote, parts: present(parts)}
}
