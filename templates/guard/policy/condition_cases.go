package policy

import (
	"maps"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"time"

	"disclosegen/templates/guard/value"
)

// Scope is where a test's subjects are declared. Its methods answer questions
// about tests of any kind by trying them on samples.
type Scope struct {
	Policy *Policy
	Action *Action // may be nil if no subject is an input
}

// Sample is one value of a subject.
type Sample struct {
	Subject
	Value any
}

// Case has a value for each subject that is known.
type Case map[Subject]any

// Facts is the case as [Facts].
func (c Case) Facts(s Subject) (v any, known bool) {
	v, known = c[s]
	return v, known
}

// Type returns the type of a subject's value, which is empty for an age.
func (s Scope) Type(subject Subject) Type {
	switch {
	case subject.Total != "":
		return s.Action.Input(subject.Total).Type
	case subject.Input != "":
		name, part, isPart := strings.Cut(subject.Input, ".")
		if !isPart {
			return s.Action.Input(name).Type
		}
		if t := s.Policy.Record(s.Action.Input(name).Record).Types[part]; t == TypeDate || t == TypeDecimal {
			return t
		}
		return TypeText
	case subject.Field != "":
		return s.Policy.Field(subject.Field).Type
	}
	return ""
}

func (s Scope) around(subject Subject, literals ...string) []Sample {
	var samples []Sample
	for _, v := range s.Type(subject).Samples(literals...) {
		samples = append(samples, Sample{subject, v})
	}
	return samples
}

// Cases returns each combination of the tests' samples. An input is also tried
// at its bounds, and left out if it is optional.
func (s Scope) Cases(tests ...Test) []Case {
	var samples []Sample
	var subjects []Subject
	for _, t := range tests {
		samples, subjects = append(samples, t.Samples(s)...), append(subjects, t.Subjects()...)
	}
	cases := []Case{{}}
	for i, subject := range subjects {
		if slices.Contains(subjects[:i], subject) {
			continue
		}
		if subject.Input != "" && s.Action.Input(subject.Input) != nil {
			in := s.Action.Input(subject.Input)
			samples = append(samples, s.around(subject, append([]string{in.Min, in.Max, in.Type.Typical()}, in.Values...)...)...)
			if in.Optional {
				samples = append(samples, Sample{subject, nil})
			}
		}
		cases = combine(cases, subject, samples)
	}
	return cases
}

func combine(cases []Case, subject Subject, samples []Sample) (combined []Case) {
	for _, sample := range samples {
		if sample.Subject != subject {
			continue
		}
		for _, c := range cases {
			c = maps.Clone(c)
			c[subject] = sample.Value
			combined = append(combined, c)
		}
	}
	return combined
}

// Invalid returns the first input whose value in a case the action does not accept, or nil.
func (s Scope) Invalid(c Case) *Input {
	return find(s.Action.Inputs, func(in *Input) bool {
		v := c[Subject{Input: in.Name}]
		return v != nil && !s.Policy.Accepts(in, value.Among(in.Values, v))
	})
}

// Implies reports whether b holds whenever a does.
func (s Scope) Implies(a, b Test) bool {
	return !slices.ContainsFunc(s.Cases(a, b), func(c Case) bool { return a.Holds(c.Facts) && !b.Holds(c.Facts) })
}

// Unavoidable reports whether a test holds for every valid request, given the
// subjects that are unknown.
func (s Scope) Unavoidable(t Test, unknown func(Subject) bool) bool {
	return !slices.ContainsFunc(s.Cases(t), func(c Case) bool {
		return s.Invalid(c) == nil && !t.Holds(func(subject Subject) (any, bool) { return c[subject], !unknown(subject) })
	})
}

// Typical returns a literal to sample around where a spec gives none. It is empty
// unless the type is ordered.
func (t Type) Typical() string {
	return map[Type]string{TypeInt: "1", TypeDecimal: "1", TypeDate: "2030-01-01"}[t]
}

// Samples returns values of the type at each literal and on each side of it. It
// skips an empty literal. For text, the last sample is none of the literals.
func (t Type) Samples(literals ...string) []any {
	var samples []any
	for _, literal := range literals {
		switch {
		case literal == "", t == TypeBool:
		case t == TypeText:
			samples = append(samples, literal)
		default:
			for _, step := range []int{0, 1, -1} {
				if v := t.ParseText(shift(literal, step)); !value.IsInvalid(v) {
					samples = append(samples, v)
				}
			}
		}
	}
	switch t {
	case TypeBool:
		return []any{true, false}
	case TypeList:
		return []any{[]string{Unlisted(nil)}}
	case TypeText:
		return append(samples, Unlisted(literals))
	}
	return samples
}

// shift adds a step to a number or a date. A step of 1 is fine enough for decimals:
// the values that a spec allows form a closed range, so if one range leaves
// another, it does so at a literal or has no end.
func shift(literal string, step int) string {
	if date, err := time.Parse(time.DateOnly, literal); err == nil {
		return date.AddDate(0, 0, step).Format(time.DateOnly)
	}
	number, _ := new(big.Rat).SetString(literal)
	places, _ := number.FloatPrec()
	return number.Add(number, big.NewRat(int64(step), 1)).FloatString(places)
}

// Unlisted returns a text that is none of the values.
func Unlisted(values []string) string {
	text := "anything else"
	for n := 2; len(values) > 0 && value.Among(values, text) != nil; n++ {
		text = "anything else " + strconv.Itoa(n)
	}
	return text
}
