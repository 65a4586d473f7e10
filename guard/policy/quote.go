package policy

import (
	"slices"

	"disclosegen/guard/value"
)

// QuoteValue is something that the backend works out from a request's inputs, before the caller approves it.
type QuoteValue struct {
	Name  string
	Label string `spec:"label"`
	Form
	Notes
}

// DeclineChanged is the decline with which a backend says that an approved quote no longer holds.
const DeclineChanged = "changed"

// QuoteValue returns the value of the action's quote that has this name, or nil.
func (a *Action) QuoteValue(name string) *QuoteValue {
	return find(a.Quote, func(q *QuoteValue) bool { return q.Name == name })
}

// MayLack reports whether a quote is whole without one of its values. That is so for a text which only a when
// row's notice says, such as the name on a payee's account, since there is nothing to give unless the row holds.
func (a *Action) MayLack(q *QuoteValue) bool {
	says := func(t Text) bool { return slices.Contains(t.Placeholders(), q.Name) }
	tests := func(w *When) bool { return slices.Contains(w.Test.Subjects(), Subject{Quote: q.Name}) }
	return q.Type.Base() == TypeText && !says(a.Notice) && !says(a.Say[LineReadBack]) && !slices.ContainsFunc(a.When, tests) &&
		slices.ContainsFunc(a.When, func(w *When) bool { return says(w.Notice) })
}

// WriteQuote returns a quote as it is stored. It returns nil for no quote.
func WriteQuote(quote map[string]any) map[string]string {
	if quote == nil {
		return nil
	}
	written := make(map[string]string, len(quote))
	for name, v := range quote {
		written[name] = value.Text(v)
	}
	return written
}

// ReadQuote reads what WriteQuote wrote. It is not whole if the spec has changed since, so that a value is missing.
func (a *Action) ReadQuote(written map[string]string) (quote map[string]any, whole bool) {
	quote = make(map[string]any, len(a.Quote))
	whole = true
	for _, q := range a.Quote {
		if v := q.Value(written[q.Name]); v != nil {
			quote[q.Name] = v
		} else if !a.MayLack(q) {
			whole = false
		}
	}
	return quote, whole
}

// TestsQuote reports whether the row can be decided only once there is a quote.
func (w *When) TestsQuote() bool {
	return w.Test != nil && slices.ContainsFunc(w.Test.Subjects(), func(s Subject) bool { return s.Quote != "" })
}
