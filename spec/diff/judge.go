package diff

import (
	"time"

	"disclosegen/spec"
	"disclosegen/templates/guard/policy"
	"disclosegen/templates/guard/value"
)

// judge puts requests for one action, or for a slice of one, to the runtime.
type judge struct {
	side   *side
	action *spec.Action
	policy *policy.Policy // with that action alone
}

// judgeOf returns a judge of the whole action or, given an axis, of only the
// input and the when rows that the axis bears on.
func (s *side) judgeOf(a *spec.Action, x *axis) judge {
	whole := s.actionRows[a.Name]
	row, slice := &policy.Action{Name: a.Name}, &spec.Action{Tier: a.Tier}
	if x == nil {
		row.Tier = whole.Tier
	}
	for i, in := range a.Inputs {
		if x == nil || in.Name == x.input {
			row.Inputs, slice.Inputs = append(row.Inputs, whole.Inputs[i]), append(slice.Inputs, in)
		}
	}
	p := &policy.Policy{Tiers: s.policy.Tiers, Stages: s.policy.Stages, Records: s.policy.Records}
	for i, w := range a.When {
		if x != nil && !x.bearsOn(w) {
			continue
		}
		when := whole.When[i]
		if w.Field != nil {
			p.Fields = append(p.Fields, s.fieldRows[w.Field.Name])
		}
		row.When = append(row.When, when)
	}
	p.Actions = []*policy.Action{row}
	return judge{s, slice, p}
}

func (x *axis) bearsOn(w *spec.When) bool {
	return w.Input != nil && w.Input.Name == x.input ||
		w.Field != nil && w.Field.Name == x.field ||
		w.Changed != nil && w.Changed.Name == x.record
}

func (j judge) decide(c Case, standing policy.Standing, held policy.Tier) policy.Verdict {
	a := j.policy.Actions[0]
	var evidence policy.Evidence
	if held >= a.Tier {
		evidence, _ = j.policy.Gather(j.policy.Check(a, c.InputsFor(j.action)), holdings{j.side, c, standing.HasCustomer()})
	}
	return a.Decide(held, &evidence)
}

// holdings is what a backend would hold in one case.
type holdings struct {
	side *side
	c    Case
	tied bool // to a customer
}

// Now is late enough for any age to be a date.
func (holdings) Now() time.Time { return time.Date(2200, time.January, 1, 0, 0, 0, 0, time.UTC) }

func (h holdings) Field(f *policy.Field) any {
	if !h.tied && !f.IsFact() {
		return nil
	}
	return value.Among(f.Values, value.Present(h.c.ValueOf(h.side.fields[f.Name])))
}

func (h holdings) Records(r *policy.Record) []policy.OnFile {
	if !h.tied {
		return nil
	}
	return h.c.OnFile(h.side.records[r.Name], h.Now())
}

// ruling is what an option needs.
type ruling struct {
	needs policy.Tier // policy.Never if no tier will do
	rule  string      // the key of the action that asks for it
	valid bool        // whether the input is well formed
}

// rulings holds a ruling for a call with a customer, and for one with nothing on file.
type rulings struct{ tied, untied ruling }

func (j judge) rulings(c Case) rulings {
	rule := func(standing policy.Standing) ruling {
		v := j.decide(c, standing, policy.Never-1)
		r := ruling{needs: v.Needs, rule: j.policy.Actions[0].Rule(v)}
		r.valid = len(j.action.Inputs) == 0 || r.rule != path("inputs", j.action.Inputs[0].Name)
		if v.Ruling != policy.Allow {
			r.needs = policy.Never
		}
		return r
	}
	r := rulings{tied: rule(j.side.policy.SignedIn(1))}
	if j.action.Tier.Rank == 0 { // no other is open to a call with no customer
		r.untied = rule(j.side.policy.Start(false))
	}
	return r
}

func (r rulings) at(p place) ruling {
	if p.Standing.HasCustomer() {
		return r.tied
	}
	return r.untied
}

func (r rulings) allow(p place) bool { return r.at(p).needs <= p.held }
