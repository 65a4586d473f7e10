package spectest

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"pgregory.net/rapid"

	"disclosegen/spec"
	"disclosegen/templates/guard/policy"
	"disclosegen/templates/guard/value"
)

// World is the data behind a backend. Playing a call does not change it.
type World struct {
	Facts     map[string]any
	Customers []*Customer
	Returns   map[string]map[string]any
}

// Worlds draws two customers for a spec. Their values lie on and beside the spec's
// limits, or else are found nowhere else, so that a test can look for them in
// what is said. Some are missing.
func Worlds(s *spec.Spec) *rapid.Generator[World] {
	return rapid.Custom(func(t *rapid.T) World {
		w := World{Facts: drawProfile(t, s, true, 0), Returns: map[string]map[string]any{}}
		for n := 1; n <= 2; n++ {
			w.Customers = append(w.Customers, Customers(s, n).Draw(t, "customer"))
		}
		for i, a := range s.Actions {
			w.Returns[a.Name] = map[string]any{}
			for j, r := range a.Returns {
				w.Returns[a.Name][r.Name] = unique(r.Type, 900+10*i+j)
			}
		}
		return w
	})
}

// Customers draws sample customer n, from 1 to 8. No two share a number, an
// identifier, a secret or a record.
func Customers(s *spec.Spec, n int) *rapid.Generator[*Customer] {
	return rapid.Custom(func(t *rapid.T) *Customer {
		c := &Customer{
			ID: string(fmt.Sprint("customer-", n)), Number: fmt.Sprint("+1555010", n), Identifier: fmt.Sprint("ID-40", n),
			Profile: drawProfile(t, s, false, n),
			Secrets: map[string]string{}, Records: map[string][]policy.OnFile{},
		}
		for i, f := range s.Factors {
			if !f.Sent && f.Digits > 0 {
				c.Secrets[f.Name] = fmt.Sprintf("%0*d", f.Digits, 5100+100*n+i)
			} else if !f.Sent {
				c.Secrets[f.Name] = fmt.Sprintf("secret %d of %s", n, f.Name)
			}
		}
		for _, r := range s.Records {
			for i := range pick(t, 0, 1, 1, 1, 1, 2, 2) {
				held := policy.OnFile{Since: drawSince(t, s)}
				for _, part := range r.Parts {
					mark := strings.Repeat(string(rune('a'+2*n+i)), 12) // so that none is a near miss of another
					held.Parts = append(held.Parts, fmt.Sprintf("Held %s %s %s", r.Name, part, mark))
				}
				c.Records[r.Name] = append(c.Records[r.Name], held)
			}
		}
		return c
	})
}

func drawProfile(t *rapid.T, s *spec.Spec, facts bool, n int) map[string]any {
	profile := map[string]any{}
	for i, f := range s.Fields {
		switch tested := testedValues(s, f); {
		case oneIn(t, 16) || f.IsFact() != facts:
		case f.Values != nil:
			profile[f.Name] = pick(t, f.Values...)
		case f.Type == policy.TypeBool:
			profile[f.Name] = oneIn(t, 2)
		case tested != nil && oneIn(t, 3):
			profile[f.Name] = Constant(f.Type, pick(t, tested...))
		default:
			profile[f.Name] = unique(f.Type, 100*n+i)
		}
	}
	return profile
}

func testedValues(s *spec.Spec, f *policy.Field) (values []string) {
	for _, a := range s.Actions {
		for _, w := range a.When {
			if test, ok := w.Test.(policy.Is); ok && test.Field == f.Name {
				values = append(values, test.Values[0])
			}
		}
	}
	return values
}

// unique returns a value whose spoken form holds digits that only n, below 1000, gives.
func unique(typ policy.Type, n int) any {
	switch typ {
	case policy.TypeInt:
		return 8_640_000 + n
	case policy.TypeDecimal:
		return value.MustDecimal(fmt.Sprintf("7.864%03d1", n))
	case policy.TypeDate:
		return value.MustDate(fmt.Sprintf("%d-03-09", 6000+n))
	case policy.TypeBool:
		return n%2 == 0
	case policy.TypeList:
		return []string{fmt.Sprintf("first%03d", n), "last"}
	}
	return fmt.Sprintf("text%03d", n)
}

// Constant returns one of a policy's literals, such as Input.Min, as a value.
func Constant(typ policy.Type, text string) any {
	switch typ {
	case policy.TypeInt:
		cents, _ := value.MustDecimal(text).Cents()
		return int(cents / 100)
	case policy.TypeDecimal:
		return value.MustDecimal(text)
	case policy.TypeDate:
		return value.MustDate(text)
	case policy.TypeBool:
		return text == "true"
	}
	return text
}

// drawSince dates a record, for a Clock that has not moved: long ago, on or just
// short of one of the spec's periods, in the future, or not at all.
func drawSince(t *rapid.T, s *spec.Spec) time.Time {
	now := new(Clock).Now()
	limit := now.Add(-pick(t, append(recordPeriods(s), time.Second)...))
	old := now.AddDate(-1, 0, 0)
	return pick(t, old, old, old, limit, limit, limit.Add(time.Second), now.Add(time.Hour), time.Time{})
}

// recordPeriods lists the ages at which the spec treats a record differently.
func recordPeriods(s *spec.Spec) (ages []time.Duration) {
	for _, f := range s.Factors {
		if f.SentTo != nil {
			ages = append(ages, f.SentTo.CoolingOff)
		}
	}
	for _, a := range s.Actions {
		for _, in := range a.Inputs {
			ages = append(ages, in.CoolingOff())
		}
		for _, w := range a.When {
			if test, ok := w.Test.(policy.Within); ok {
				ages = append(ages, test.Period)
			}
		}
	}
	return slices.DeleteFunc(ages, func(age time.Duration) bool { return age == 0 })
}
