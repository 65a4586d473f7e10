package policy

import (
	"cmp"
	"maps"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"time"

	"disclosegen/guard/value"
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

// Type returns the base type of a subject's value, which is empty for an age.
func (s Scope) Type(subject Subject) Type {
	switch name, part, isPart := strings.Cut(cmp.Or(subject.Input, subject.Total), "."); {
	case isPart:
		return s.Policy.Record(s.Action.Input(name).Record).Types[part].Type.Base()
	case name != "":
		return s.Action.Input(name).Type.Base()
	case subject.Quote != "":
		return s.Action.QuoteValue(subject.Quote).Type.Base()
	case subject.Field != "":
		return s.Policy.Field(subject.Field).Type.Base()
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

// Cases returns each combination of the tests' samples.
func (s Scope) Cases(tests ...Test) []Case {
	all, cases := All{tests}, []Case{{}}
	subjects := all.Subjects()
	for i, subject := range subjects {
		if !slices.Contains(subjects[:i], subject) {
			cases = combine(cases, subject, s.values(all, subject))
		}
	}
	return cases
}

// values returns a test's samples of one subject. An input is also tried at its
// bounds, and left out if it is optional.
func (s Scope) values(t Test, subject Subject) (values []any) {
	for _, sample := range t.Samples(s) {
		if sample.Subject == subject {
			values = append(values, sample.Value)
		}
	}
	if subject.Input == "" || s.Action.Input(subject.Input) == nil {
		return WithMidpoints(values, AnyPlaces)
	}
	in := s.Action.Input(subject.Input)
	values = append(values, in.Type.Samples(append([]string{in.Min, in.Max, in.Type.Typical()}, in.Literals()...)...)...)
	if in.Optional {
		values = append(values, nil)
	}
	return WithMidpoints(values, in.Places)
}

func combine(cases []Case, subject Subject, values []any) (combined []Case) {
	for _, v := range values {
		for _, c := range cases {
			c = maps.Clone(c)
			c[subject] = v
			combined = append(combined, c)
		}
	}
	return combined
}

// Invalid returns the first input whose value in a case the action does not accept, or nil.
func (s Scope) Invalid(c Case) *Input {
	return find(s.Action.Inputs, func(in *Input) bool {
		v := c[Subject{Input: in.Name}]
		return v != nil && !s.Policy.Accepts(in, v)
	})
}

// Implies reports whether b holds whenever a does.
func (s Scope) Implies(a, b Test) bool {
	return !slices.ContainsFunc(s.Cases(a, b), func(c Case) bool { return a.Holds(c.Facts) && !b.Holds(c.Facts) })
}

// Unavoidable reports whether a test holds for every valid request, given the
// subjects that are unknown. Tests are joined only by all, so one subject is enough to avoid it.
func (s Scope) Unavoidable(t Test, unknown func(Subject) bool) bool {
	return !slices.ContainsFunc(t.Subjects(), func(subject Subject) bool {
		return !unknown(subject) && slices.ContainsFunc(s.values(t, subject), func(v any) bool {
			c := Case{subject: v}
			return (subject.Input == "" || s.Invalid(c) == nil) && !t.Holds(c.Facts)
		})
	})
}

// Typical returns a literal to sample around where a spec gives none. It is empty
// unless the type is ordered.
func (t Type) Typical() string {
	return map[Type]string{TypeInt: "1", TypeDecimal: "1", TypeDate: "2030-01-01", TypeTime: "12:00"}[t.Base()]
}

// Literals returns texts to sample where not every text fits: the form's values, or else one that no spec would name.
func (f Form) Literals() []string {
	const unlikely = 7_654_321
	if f.Type.Base() == TypeText && f.Typed() && f.Values == nil {
		return []string{f.Example(unlikely)}
	}
	return f.Values
}

// Samples returns values of the type at each literal and on each side of it. It
// skips an empty literal. For text, the last sample is none of the literals.
func (t Type) Samples(literals ...string) []any {
	t = t.Base()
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

// AnyPlaces is the places of a decimal that is not an input.
const AnyPlaces = -1

// WithMidpoints adds a value of so many places between each two neighbouring decimals.
func WithMidpoints(values []any, places int) []any {
	var sorted []*big.Rat
	for _, v := range values {
		if d, isDecimal := v.(value.Decimal); isDecimal {
			number, _ := new(big.Rat).SetString(value.Canonical(d))
			sorted = append(sorted, number)
		}
	}
	slices.SortFunc(sorted, (*big.Rat).Cmp)
	sorted = slices.CompactFunc(sorted, func(a, b *big.Rat) bool { return a.Cmp(b) == 0 })
	for i := 1; i < len(sorted); i++ {
		mid := new(big.Rat).Add(sorted[i-1], sorted[i])
		digits, _ := mid.Quo(mid, big.NewRat(2, 1)).FloatPrec()
		if places != AnyPlaces {
			digits = min(digits, places)
		}
		if d, err := value.ParseDecimal(mid.FloatString(digits)); err == nil {
			values = append(values, d)
		}
	}
	return values
}

// shift adds a step to a number, a date or a time.
func shift(literal string, step int) string {
	if date, err := time.Parse(time.DateOnly, literal); err == nil {
		return date.AddDate(0, 0, step).Format(time.DateOnly)
	}
	if clock, err := time.Parse("15:04", literal); err == nil {
		return clock.Add(time.Duration(step) * time.Minute).Format("15:04")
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
