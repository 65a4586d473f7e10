package diff

import (
	"math/big"
	"slices"
	"time"

	"disclosegen/guard/policy"
	"disclosegen/guard/value"
)

// A bound or a total matters only beside an input's value, so these options are
// worked out from that value, and stay few however many values there are.

// bounded is an input that a field or the date bounds, so many days on.
type bounded struct {
	input string
	days  int
}

// boundSubjects returns the fields that bound an input, and the zero Subject if the date does.
func boundSubjects(in *policy.Input) (subjects []policy.Subject) {
	for _, b := range boundsOf(in) {
		subjects = append(subjects, policy.Subject{Field: b.Field})
	}
	return subjects
}

func boundsOf(in *policy.Input) []*policy.Bound {
	if in == nil {
		return nil
	}
	return slices.DeleteFunc([]*policy.Bound{in.MaxBy, in.MinBy}, func(b *policy.Bound) bool { return b == nil })
}

func (c *comparison) dateAxis() *axis {
	return &axis{options: []*option{{words: "when today is " + c.today.String()}}}
}

// around adds the options that put a bound at each input's value, and on each side of it.
func (x *axis) around(inputs []bounded) *axis {
	var options []*option
	ordinary := x.options[0].Values[x.subject.Field] // This stands in for an input that is left out.
	for _, b := range inputs {
		x.follows = append(x.follows, b.input)
		for side := range 3 {
			options = append(options, &option{derive: func(c *Case) string {
				v, given := c.Inputs[b.input]
				if !given {
					v = ordinary
				}
				if date, isDate := v.(value.Date); isDate {
					day := date.Time().AddDate(0, 0, -b.days)
					if day.Year() < 0 || day.Year() > 9999 { // no date can be written for it
						return ""
					}
					v = value.DateOf(day)
				}
				if samples := policy.BaseOf(v).Samples(value.Canonical(v)); side < len(samples) {
					v = samples[side]
				}
				if x.subject.Field != "" {
					c.Values[x.subject.Field] = v
					return "while " + x.subject.Field + " is " + show(v)
				}
				if date, isDate := v.(value.Date); isDate && date.Time().After(c.Today.Time()) {
					c.Today = date
				}
				return "when today is " + c.Today.String()
			}})
		}
	}
	if x.subject.Field == "" {
		x.options = append(x.options, options...)
	} else {
		x.options = append(options, x.options...)
	}
	return x
}

func (s *samples) totals(in *policy.Input) []policy.Subject {
	return slices.DeleteFunc(slices.Clone(s.subjects), func(subject policy.Subject) bool {
		return subject.Total != in.Name || !in.Type.Numeric()
	})
}

// totalAxis has earlier requests that bring an input to each total that is tested.
// They were made just now, or just too long ago for one of the periods.
func totalAxis(in *policy.Input, totals []policy.Subject, tested *samples) *axis {
	x := &axis{subject: policy.Subject{Total: in.Name}, options: []*option{{}}}
	ages, sums := []time.Duration{0}, []any{}
	for _, total := range totals {
		ages, sums = append(ages, total.Per), append(sums, tested.of[total]...)
	}
	slices.Sort(ages)
	ages = slices.Compact(ages)
	for _, age := range ages[:len(ages)-1] {
		for _, sum := range valuesOf(in.Type, in.Places, nil, sums) {
			x.options = append(x.options, &option{derive: func(c *Case) string {
				rest := difference(sum, c.Inputs[in.Name])
				amount, err := value.ParseDecimal(rest)
				if err != nil || value.Compare(amount, "0") <= 0 {
					return ""
				}
				c.Earlier = append(c.Earlier, Earlier{in.Name, amount, age})
				return "on top of a total of " + rest + " that was asked for " + ago(age)
			}})
		}
	}
	return x
}

func difference(a, b any) string {
	x, _ := new(big.Rat).SetString(value.AsDecimal(a).String())
	y, _ := new(big.Rat).SetString(value.AsDecimal(b).String())
	places, _ := x.Sub(x, y).FloatPrec()
	return x.FloatString(places)
}
