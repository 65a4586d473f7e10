package talk

import (
	"cmp"
	"slices"

	"disclosegen/guard/hear"
	"disclosegen/guard/policy"
)

// Callers often answer two questions at once: "from savings to checking", "Saturday at 9".

// inputValue is what the caller said for one input.
type inputValue struct {
	input   *policy.Input
	command command
}

// pairs reports whether an input's value can be told from another's that is said with it.
func pairs(in *policy.Input) bool {
	types := []policy.Type{policy.TypeDate, policy.TypeTime, policy.TypeMoney}
	return in.Record == "" && in.Type != policy.TypeList && (len(in.Values) > 0 || slices.Contains(types, in.Type))
}

// readOneOrTwo reads the value of the open input and, if the words can be shared out in only one way, that of
// another too. The other is one that is missing or, failing that, a day or a time that the caller says again.
func (t *turn) readOneOrTwo(a *policy.Action, open *policy.Input, text string) command {
	r := t.served()
	if c := t.readFor(open, text); c.kind != "" || r == nil {
		return c
	}
	var missing, repeated []command
	given := r.inputs(t.policy)
	for _, other := range a.Inputs {
		switch {
		case other == open || !pairs(other):
		case given[other.Name] == nil:
			missing = append(missing, t.readPairs(open, other, text)...)
		case open.Type.Chronological() && other.Type.Chronological(): // A stray number must not replace an amount.
			repeated = append(repeated, t.readPairs(open, other, text)...)
		}
	}
	found := missing
	if found == nil {
		found = repeated
	}
	if len(found) == 0 || slices.ContainsFunc(found, func(c command) bool { return !samePair(c, found[0]) }) {
		return command{}
	}
	return found[0]
}

// readPairs returns each way to read words as the values of two inputs.
func (t *turn) readPairs(open, other *policy.Input, text string) (found []command) {
	for _, pair := range t.ear.Pairs(text) {
		for i := range pair {
			first, second := t.readFor(open, pair[i]), t.readFor(other, pair[1-i])
			if first.kind != "" && second.kind != "" {
				first.also = &inputValue{other, second}
				found = append(found, first)
			}
		}
	}
	return found
}

func samePair(a, b command) bool {
	same := func(a, b command) bool {
		return a.value == b.value && slices.Equal(labels(a.options), labels(b.options))
	}
	return a.also.input == b.also.input && same(a, b) && same(a.also.command, b.also.command)
}

// readFor reads words as the whole value of an input. "To savings" is no value for the account that money comes from.
func (t *turn) readFor(in *policy.Input, words string) command {
	if said := t.ear.Direction(words); len(in.Values) > 0 && said != hear.NoDirection {
		if asked := cmp.Or(t.ear.Direction(in.Name), t.ear.Direction(string(in.Ask)), said); asked != said {
			return command{}
		}
	}
	c := t.readValue(in.Form, words, false).command
	if c.kind != "" {
		c.words = words
	}
	return c
}
