package spectest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"pgregory.net/rapid"

	"disclosegen/guard"
	"disclosegen/guard/policy"
	"disclosegen/guard/value"
	"disclosegen/spec"
)

// World is the data behind a backend. Playing a call does not change it.
type World struct {
	Facts     map[string]any
	Context   map[string]string // what the channel says of each call
	Customers []*Customer
	Returns   map[string]map[string]any
	Quotes    map[string]map[string]any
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
		for _, f := range s.Fields {
			if f.From == policy.FromCall && f.Values != nil && !oneIn(t, 16) {
				w.Context = with(w.Context, f.Name, pick(t, f.Values...))
			}
		}
		for i, a := range s.Actions {
			for j, q := range a.Quote {
				w.Quotes = with(w.Quotes, a.Name, with(w.Quotes[a.Name], q.Name, returned(s, &policy.Return{Form: q.Form}, 800+10*i+j)))
			}
			w.Returns[a.Name] = map[string]any{}
			for j, r := range a.Returns {
				w.Returns[a.Name][r.Name] = returned(s, r, 900+10*i+j)
			}
		}
		return w
	})
}

func returned(s *spec.Spec, r *policy.Return, n int) any {
	switch {
	case r.Many:
		return []value.Parts{heldParts(s.Record(r.Record), 22), heldParts(s.Record(r.Record), 23)}
	case r.Record != "":
		return heldParts(s.Record(r.Record), 22)
	}
	return unique(r.Form, n)
}

// heldParts returns record n of a kind, from 0 to 25. None is a near miss of another.
func heldParts(r *policy.Record, n int) (parts value.Parts) {
	for i, part := range r.Parts {
		parts = append(parts, cmp.Or(Answer(r.Form(i), 700+n), fmt.Sprintf("Held %s %s %s", r.Name, part, strings.Repeat(string(rune('a'+n)), 12))))
	}
	return parts
}

// Answer returns sample n of a form, below 1000, as it is written. It is "" for plain text.
func Answer(form policy.Form, n int) string {
	if form.Digits > 0 {
		return fmt.Sprintf("%0*d", form.Digits, 5100+n)
	}
	if form.Values != nil || form.Type == policy.TypeBool {
		return form.Example(n)
	}
	return map[policy.Type]string{
		policy.TypePostcode: fmt.Sprintf("QY%03dW", n),
		policy.TypeInt:      fmt.Sprintf("57%03d", n),
		policy.TypeMoney:    fmt.Sprintf("4%03d.37", n),
		policy.TypeTime:     fmt.Sprintf("%02d:%02d", 6+n/59, 1+n%59),
		policy.TypeDigits:   fmt.Sprintf("38%03d", n),
		policy.TypeCode:     fmt.Sprintf("QZ%03dX%03[1]d", n), // any two are more than a slip apart
		policy.TypeName:     sampleName(n),
		policy.TypeEmail:    fmt.Sprintf("sample%03d@example.org", n),
		policy.TypePhone:    fmt.Sprintf("+12025559%03d", n),
		policy.TypeDate:     fmt.Sprintf("%d-%02d-%d", 1930+n/12, 1+n%12, 13+n%15),
		policy.TypeDecimal:  fmt.Sprintf("4%03d.37", n),
	}[form.Type]
}

// sampleName returns a name that sounds like no other.
func sampleName(n int) string {
	syllables := strings.Fields("bork flim gusp nant selk trov drex plun shab kweed")
	word := syllables[n/100] + syllables[n/10%10] + syllables[n%10]
	return "Ja" + word + " Mo" + word
}

// SampleIdentifier returns identifier n, from 1 to 99.
func SampleIdentifier(p *policy.Policy, n int) string {
	parts := policy.Answers{}
	for _, q := range p.IdentifierQuestions() {
		parts[q.Name] = cmp.Or(Answer(q.Form, n), fmt.Sprint("ID-", 400+n))
	}
	return Joined(parts)
}

// Customers draws sample customer n, from 1 to 8. No two share a number, an
// identifier, a secret or a record.
func Customers(s *spec.Spec, n int) *rapid.Generator[*Customer] {
	return rapid.Custom(func(t *rapid.T) *Customer {
		c := &Customer{
			ID: fmt.Sprint("customer-", n), Number: fmt.Sprint("+1555010", n), Identifier: SampleIdentifier(s.Policy, n),
			Profile: drawProfile(t, s, false, n),
			Secrets: map[string]string{}, Records: map[string][]policy.OnFile{},
		}
		for i, f := range s.Factors {
			for j, q := range f.Questions() {
				if name := secretName(f, q); !f.Sent {
					c.Secrets[name] = cmp.Or(Answer(q.Form, 100*n+10*j+i), fmt.Sprintf("secret %d of %s", n, name))
				}
			}
		}
		c.FillAnswerFields(s.Policy)
		for _, role := range s.Roles {
			if n%2 == 1 && !oneIn(t, 6) {
				c.Subjects = append(c.Subjects, guard.Subject{Customer: "customer-2", Role: role.Name, Label: fmt.Sprintf("Ward text%d99", n)})
			}
		}
		for _, r := range s.Records {
			for i := range pick(t, 0, 1, 1, 1, 1, 2, 2) {
				c.Records[r.Name] = append(c.Records[r.Name], policy.OnFile{Parts: heldParts(r, 2*n+i), Since: drawSince(t, s)})
			}
		}
		return c
	})
}

// FillAnswerFields gives each field that a question names the customer's answer to that question.
func (c *Customer) FillAnswerFields(p *policy.Policy) {
	for _, q := range p.Identifier.ComparedParts() {
		c.Profile[q.Field] = q.Value(Split(p, c.Identifier)[q.Name])
	}
	for _, f := range p.Factors {
		for _, q := range f.Of {
			if q.Compared() {
				c.Profile[q.Field] = q.Value(c.Secrets[secretName(f, q)])
			}
		}
	}
}

// secretName is a question's key in Customer.Secrets.
func secretName(f *policy.Factor, q *policy.Question) string {
	return strings.TrimSuffix(f.Name+"."+q.Name, ".")
}

func drawProfile(t *rapid.T, s *spec.Spec, facts bool, n int) map[string]any {
	profile := map[string]any{}
	for i, f := range s.Fields {
		switch tested := testedValues(s, f); {
		case oneIn(t, 16) || f.IsFact() != facts || f.From != "":
		case f.Values != nil:
			profile[f.Name] = pick(t, f.Values...)
		case f.Type == policy.TypeBool:
			profile[f.Name] = oneIn(t, 2)
		case tested != nil && oneIn(t, 3):
			profile[f.Name] = f.Type.ParseText(pick(t, tested...))
		default:
			profile[f.Name] = unique(f.Form, 100*n+i)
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
func unique(form policy.Form, n int) any {
	switch form.Type.Base() {
	case policy.TypeInt:
		return 8_640_000 + n
	case policy.TypeDecimal:
		if form.Type == policy.TypeMoney {
			return value.MustDecimal(fmt.Sprintf("5397%03d.31", n))
		}
		return value.MustDecimal(fmt.Sprintf("7.864%03d1", n))
	case policy.TypeDate:
		return value.MustDate(fmt.Sprintf("%d-03-09", 6000+n))
	case policy.TypeBool:
		return n%2 == 0
	case policy.TypeList:
		return []string{fmt.Sprintf("first%03d", n), "last"}
	}
	return cmp.Or(Answer(form, 999-n), fmt.Sprintf("text%03d", n))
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

// Markers returns a record's parts, with "" for each that has too few values to tell where it came from.
func Markers(r *policy.Record, parts value.Parts) []string {
	markers := slices.Clone(parts)
	for i := range r.Parts {
		if form := r.Form(i); form.Values != nil || form.Type == policy.TypeBool {
			markers[i] = ""
		}
	}
	return markers
}
