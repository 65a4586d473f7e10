package review

import (
	"strings"
	"time"

	"disclosegen/guard/policy"
	"disclosegen/guard/value"
)

// unless tells each condition and what then happens, followed by its notes.
func (v *view) unless(id, then string, conditions []*policy.Condition) text {
	return lines(each(conditions, func(c *policy.Condition) text {
		return lines(claim(id, "If %, then "+then+".", describe(c.Test, clauseWriter{scope: policy.Scope{Policy: v.Policy}})), notes(&c.Notes))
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

// flag words a test of a flag, as in "the customer is marked “in arrears”".
func (w *clauseWriter) flag(s policy.Subject, set bool) text {
	return phrase("the customer is %marked %%", when(!set, plain("not ")), quote(fieldLabel(w.scope.Policy.Field(s.Field))),
		when(!w.knownOnly, plain(", or your records leave that blank")))
}

func (a *action) briefly(w *policy.When) text {
	return describe(w.Test, clauseWriter{scope: a.scope, knownOnly: true})
}

// clauseWriter collects a test's description of itself.
type clauseWriter struct {
	text
	scope     policy.Scope
	knownOnly bool        // The clause leaves out that the test holds when a value is missing.
	takes     policy.Type // The type of the subject that was named last.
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
		label = placeholderLabel(w.scope, s.Input+s.Total+s.Quote+s.Stated)
	}
	switch {
	case w.takes == policy.TypeBool: // The label of a yes or no is seldom a noun.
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
