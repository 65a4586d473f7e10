package policy

import (
	"testing"
	"time"
)

func sampleScope() Scope {
	return Scope{
		Policy: &Policy{Fields: []*Field{{Name: "plan", Form: Form{Type: TypeText}}}},
		Action: &Action{Inputs: []*Input{
			{Name: "amount", Form: Form{Type: TypeDecimal}, Min: "10.002", Places: 3},
			{Name: "tip", Form: Form{Type: TypeInt}, Min: "5", Optional: true},
			{Name: "day", Form: Form{Type: TypeDate}, Max: "2028-02-29"},
		}},
	}
}

func above(input, limit string) Test { return Above{Subject{Input: input}, limit} }
func planIs(text string) Test        { return Is{Subject{Field: "plan"}, []string{text}} }
func within(d time.Duration) Test    { return Within{Subject{Changed: "email"}, d} }

func TestSamplesFallOnBothSides(t *testing.T) {
	for _, test := range []Test{above("amount", "0.5"), above("tip", "-1"), above("day", "2028-02-28"), planIs("anything else"), within(time.Hour)} {
		seen := map[bool]bool{}
		for _, sample := range test.Samples(sampleScope()) {
			seen[test.Holds(Case{sample.Subject: sample.Value}.Facts)] = true
		}
		if len(seen) != 2 || !test.Holds(Case{}.Facts) {
			t.Errorf("%+v gives %v on its samples, and %t when unknown", test, seen, test.Holds(Case{}.Facts))
		}
	}
}

func TestImplies(t *testing.T) {
	for _, c := range []struct {
		a, b           Test
		forth, reverse bool
	}{
		{above("amount", "20.002"), above("amount", "20.001"), true, false},
		{above("amount", "20"), above("amount", "20.00"), true, true},
		{above("amount", "20"), above("tip", "20"), false, false},
		{planIs("basic"), planIs("gold"), false, false},
		{within(time.Minute), within(time.Hour), true, false},
	} {
		if s := sampleScope(); s.Implies(c.a, c.b) != c.forth || s.Implies(c.b, c.a) != c.reverse {
			t.Errorf("%+v and %+v: want %t, and %t in reverse", c.a, c.b, c.forth, c.reverse)
		}
	}
}

func TestUnavoidable(t *testing.T) {
	for _, c := range []struct {
		test Test
		want bool
	}{
		{above("amount", "10.001"), true},
		{above("amount", "10.002"), false},
		{above("tip", "1"), false}, // it can be left out
		{above("day", "2031-01-01"), false},
		{within(time.Hour), false},
		{planIs("basic"), true}, // it is unknown
	} {
		if got := sampleScope().Unavoidable(c.test, func(s Subject) bool { return s.Field != "" }); got != c.want {
			t.Errorf("%+v: got %t", c.test, got)
		}
	}
}
