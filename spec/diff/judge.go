package diff

import (
	"encoding/binary"
	"slices"
	"time"

	"disclosegen/guard/policy"
	"disclosegen/guard/value"
)

// judge puts requests for one action to the runtime.
type judge struct {
	policy *policy.Policy
	action *policy.Action
}

func (j judge) gather(c Case, hasCustomer bool) *policy.Evidence {
	request := j.policy.Check(j.action, c.InputsFor(j.policy, j.action))
	evidence, _ := j.policy.Gather(request, holdings{c, hasCustomer, j.policy.Location()})
	return &evidence
}

// holdings is what a backend would hold in one case.
type holdings struct {
	Case
	hasCustomer bool
	zone        *time.Location
}

// Now is noon, which every day has in every zone.
func (h holdings) Now() time.Time {
	year, month, day := h.Today.Time().Date()
	return time.Date(year, month, day, 12, 0, 0, 0, h.zone)
}

func (h holdings) HasCustomer() bool { return h.hasCustomer }

func (h holdings) Total(_ *policy.Action, input string, per time.Duration) (value.Decimal, bool) {
	sum := value.Cents(0)
	for _, e := range h.Earlier {
		if e.Input == input && e.Age < per {
			sum = sum.Plus(e.Sum)
		}
	}
	return sum, true
}

func (h holdings) Field(f *policy.Field) any {
	if !h.hasCustomer && f.InProfile() {
		return nil
	}
	if v := f.Fit(h.ValueOf(f)); !value.IsInvalid(v) {
		return v
	}
	return nil // the request fails, so it gains no more than if the value were missing
}

func (h holdings) Records(r *policy.Record) []policy.OnFile {
	if !h.hasCustomer {
		return nil
	}
	return h.OnFile(r, h.Now())
}

// rule is one input of an action, or one of its when rows. A request is allowed if each rule allows it.
type rule struct {
	judge
	input   int // the axis of the input, if row is nil
	row     *policy.When
	axes    []int // The axes on which the rule depends.
	rulings map[string]ruling
}

// ruling is what a rule makes of a request.
type ruling struct {
	needs policy.Tier // policy.Never if no tier will do
	key   string      // The key in the action that asks for that tier.
	valid bool        // whether the input is well formed
}

// ruling decides a rule on the options chosen so far. While one of its axes
// is open, it gives the worst that may come of it.
func (s *search) ruling(r *rule, hasCustomer bool) ruling {
	id := []byte{0}
	if hasCustomer {
		id[0] = 1
	}
	for _, i := range r.axes {
		id = binary.AppendVarint(id, int64(s.chosen[i]))
	}
	found, known := r.rulings[string(id)]
	switch {
	case known:
		return found
	case r.row != nil:
		found = s.ruleOnRow(r, hasCustomer)
	default:
		found = s.ruleOnInput(r, hasCustomer)
	}
	r.rulings[string(id)] = found
	return found
}

func (s *search) ruleOnInput(r *rule, hasCustomer bool) ruling {
	name := s.axes[r.input].subject.Input
	invalid, in := ruling{needs: policy.Never, key: path("inputs", name)}, r.action.Input(name)
	switch {
	case !s.decided(r), r.judge == s.less.judge && s.option(r.input).unsupported:
		return invalid
	case in == nil:
		return ruling{valid: true}
	case r.action.Protective && !hasCustomer && in.Provenance.OnFile != nil: // The caller is asked for the identifier first.
		return invalid
	}
	a := &policy.Action{Tier: r.action.Tier, Inputs: []*policy.Input{in}}
	c, _ := s.caseOf(r.axes)
	v := a.Decide(policy.Never-1, judge{r.policy, a}.gather(c, hasCustomer))
	if v.Ruling != policy.Allow {
		v.Needs = policy.Never
	}
	return ruling{v.Needs, a.Rule(v), a.Rule(v) != invalid.key}
}

func (s *search) ruleOnRow(r *rule, hasCustomer bool) ruling {
	a, test := &policy.Action{}, partial{Test: r.row.Test}
	for _, i := range r.axes {
		if x := s.axes[i]; s.chosen[i] == open {
			test.open = append(test.open, x)
		} else if in := r.action.Input(x.subject.Input); in != nil {
			a.Inputs = append(a.Inputs, in)
		}
	}
	a.When = []*policy.When{{Test: test}}
	if c, _ := s.caseOf(r.axes); !(judge{r.policy, a}).gather(c, hasCustomer).When[0] {
		return ruling{valid: true}
	}
	return ruling{r.row.Tier, path("when", r.row.Name), true}
}

// partial is a test to which some axes are unknown, so that it holds if it still can.
type partial struct {
	policy.Test
	open []*axis
}

func (t partial) Holds(facts policy.Facts) bool {
	return t.Test.Holds(func(s policy.Subject) (any, bool) {
		if slices.ContainsFunc(t.open, func(x *axis) bool { return x.varies(s) }) {
			return nil, false
		}
		return facts(s)
	})
}
