package diff

import (
	"slices"
	"time"

	"disclosegen/templates/guard/policy"
	"disclosegen/templates/guard/value"
)

// judge puts requests for one action, or for a slice of one, to the runtime.
type judge struct {
	policy *policy.Policy
	action *policy.Action
}

// slice returns a judge of only the input and the when rows that an axis bears on.
func (j judge) slice(x *axis) judge {
	a := &policy.Action{Name: j.action.Name, Tier: j.action.Tier}
	if in := j.action.Input(x.input); in != nil {
		a.Inputs = []*policy.Input{in}
	}
	for _, w := range j.action.When {
		if slices.ContainsFunc(w.Test.Subjects(), x.varies) {
			a.When = append(a.When, w)
		}
	}
	return judge{j.policy, a}
}

func (j judge) decide(c Case, hasCustomer bool, held policy.Tier) policy.Verdict {
	request := j.policy.Check(j.action, c.InputsFor(j.policy, j.action))
	evidence, _ := j.policy.Gather(request, holdings{c, hasCustomer})
	return j.action.Decide(held, &evidence)
}

// holdings is what a backend would hold in one case.
type holdings struct {
	Case
	hasCustomer bool
}

// Now is late enough for any age to be a date.
func (holdings) Now() time.Time { return time.Date(2200, time.January, 1, 0, 0, 0, 0, time.UTC) }

func (holdings) Total(*policy.Action, string, time.Duration) (value.Decimal, bool) {
	return value.Cents(0), true
}

func (h holdings) HasCustomer() bool { return h.hasCustomer }

func (h holdings) Field(f *policy.Field) any {
	if !h.hasCustomer && !f.IsFact() {
		return nil
	}
	return value.Among(f.Values, value.Present(h.ValueOf(f)))
}

func (h holdings) Records(r *policy.Record) []policy.OnFile {
	if !h.hasCustomer {
		return nil
	}
	return h.OnFile(r, h.Now())
}

// ruling is what an option needs.
type ruling struct {
	needs policy.Tier // policy.Never if no tier will do
	rule  string      // the key of the action that asks for it
	valid bool        // whether the input is well formed
}

// rulings holds a ruling for a call with a customer, and for one with nothing on file.
type rulings struct{ customer, anonymous ruling }

func (j judge) rulings(c Case) rulings {
	rule := func(hasCustomer bool) ruling {
		v := j.decide(c, hasCustomer, policy.Never-1)
		r := ruling{needs: v.Needs, rule: j.action.Rule(v)}
		r.valid = len(j.action.Inputs) == 0 || r.rule != path("inputs", j.action.Inputs[0].Name)
		if v.Ruling != policy.Allow {
			r.needs = policy.Never
		}
		return r
	}
	r := rulings{customer: rule(true)}
	if j.action.Tier == 0 { // no other is open to a call with no customer
		r.anonymous = rule(false)
	}
	return r
}

func (r rulings) at(p place) ruling {
	if p.HasCustomer() {
		return r.customer
	}
	return r.anonymous
}

func (r rulings) allow(p place) bool { return r.at(p).needs <= p.held }
