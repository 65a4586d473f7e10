package sample

import (
	"slices"
	"strings"
	"time"

	"disclosegen/guard"
	"disclosegen/guard/policy"
	"disclosegen/guard/value"
)

// InRole returns the first person for whom the customer acts in a role.
func (c *Customer) InRole(role string) (_ guard.Subject, found bool) {
	if i := slices.IndexFunc(c.ActsFor, func(s guard.Subject) bool { return s.Role == role }); i >= 0 {
		return c.ActsFor[i], true
	}
	return guard.Subject{}, false
}

// Input returns what a customer might give for an input: a value that the sample has an answer for, their first record
// of its kind, a choice that sets off no rule, or a modest value within its bounds.
func (s *Sample) Input(customer string, a *policy.Action, in *policy.Input, now time.Time) any {
	c := s.customer(customer)
	answered := c.answeredInputs(a)
	if text, named := answered[in.Name]; named && in.Value(text) != nil {
		return in.Value(text)
	}
	if held := c.Records[in.Record]; len(held) > 0 {
		fits := func(one policy.OnFile) bool {
			return hasParts(s.policy.Record(in.Record), in.Name, one.Parts, answered)
		}
		return held[max(0, slices.IndexFunc(held, fits))].Parts
	}
	v := inventValue(in.Name, in.Label, in.Form, otherPerson)
	if in.Type == policy.TypeBool || in.Values != nil {
		return newInventor(s.policy).quiet(a.Name+" "+in.Name, v, in.Form)
	}
	switch in.Type.Base() {
	case policy.TypeDecimal:
		v = value.MustDecimal("25")
	case policy.TypeDate:
		v = value.DateOf(now.AddDate(0, 0, 14))
	}
	keepWithin := func(literal string, by *policy.Bound, beyond int) {
		limit := value.Present(in.Type.Parse(literal))
		if by != nil && by.Field == "" {
			limit = value.DateOf(now.AddDate(0, 0, by.Today))
		} else if by != nil {
			limit = c.fields[by.Field]
			if limit == nil {
				limit = s.facts[by.Field]
			}
		}
		if (literal != "" || by != nil) && limit != nil && value.Order(v, limit) == beyond {
			v = limit
		}
	}
	keepWithin(in.Min, in.MinBy, -1)
	keepWithin(in.Max, in.MaxBy, +1)
	return v
}

// answeredInputs returns the inputs of the least particular reply that is no decline.
func (c *Customer) answeredInputs(a *policy.Action) (inputs map[string]string) {
	for _, one := range c.replies[a.Name] {
		if one.receipt.Decline == "" && (inputs == nil || len(one.inputs) <= len(inputs)) {
			inputs = one.inputs
		}
	}
	return inputs
}

// hasParts reports whether a record has each part that a reply's inputs name.
func hasParts(record *policy.Record, input string, parts value.Parts, wanted map[string]string) bool {
	for i, part := range record.Parts {
		if want, named := wanted[input+"."+part]; named && want != value.Canonical(record.Form(i).Value(parts[i])) {
			return false
		}
	}
	return true
}

var guesses = map[policy.Type]string{
	policy.TypeName: "Chris Guess", policy.TypeDigits: "1111", policy.TypeCode: "XY99", policy.TypeEmail: "guess@example.com",
	policy.TypePhone: "+12025550111", policy.TypeDate: "1990-06-15", policy.TypeDecimal: "50.00",
}

// Guess returns a whole answer that no invented customer has.
func Guess(form policy.Form) string {
	switch {
	case form.Digits > 0:
		return strings.Repeat("1", form.Digits)
	case guesses[form.Type] != "":
		return guesses[form.Type]
	case form.Typed():
		return form.Example(1)
	}
	return "1111"
}
