package diff

import (
	"time"

	"disclosegen/spec"
	"disclosegen/templates/guard"
)

// judge puts requests for one action, or for a slice of one, to the runtime.
type judge struct {
	side   *side
	action *spec.Action
	policy *guard.Policy // with that action alone
}

// judgeOf returns a judge of the whole action or, given an axis, of only the
// input and the when rows that the axis bears on.
func (s *side) judgeOf(a *spec.Action, x *axis) judge {
	whole := s.actionRows[a.Name]
	row, slice := guard.ActionRow{Name: a.Name}, &spec.Action{Tier: a.Tier}
	if x == nil {
		row.Tier = whole.Tier
	}
	for i, in := range a.Inputs {
		if x == nil || in.Name == x.input {
			row.Inputs, slice.Inputs = append(row.Inputs, whole.Inputs[i]), append(slice.Inputs, in)
		}
	}
	p := &guard.Policy{Tiers: s.policy.Tiers, Stages: s.policy.Stages, Records: s.policy.Records}
	for i, w := range a.When {
		if x != nil && !x.bearsOn(w) {
			continue
		}
		when := whole.When[i]
		if x != nil {
			when.Input = 0
		}
		if w.Field != nil {
			p.Fields = append(p.Fields, *s.fieldRows[w.Field.Name])
		}
		row.When = append(row.When, when)
	}
	p.Actions = []guard.ActionRow{row}
	return judge{s, slice, p}
}

func (x *axis) bearsOn(w *spec.When) bool {
	return w.Input != nil && w.Input.Name == x.input ||
		w.Field != nil && w.Field.Name == x.field ||
		w.Changed != nil && w.Changed.Name == x.record
}

func (j judge) decide(c Case, standing guard.Standing, held guard.Tier) guard.Verdict {
	now := time.Date(2200, time.January, 1, 0, 0, 0, 0, time.UTC) // late enough for any age to be a date
	values := make(guard.Profile, len(j.policy.Fields))
	for _, f := range j.policy.Fields {
		values[f.Name] = c.ValueOf(j.side.fields[f.Name])
	}
	return j.policy.Judge(j.policy.NewRequest(j.policy.Actions[0].Name, c.InputsFor(j.action)), held, guard.Holdings{
		Standing: standing, Values: values, Now: now,
		Records: func(kind string) []guard.OnFile[guard.Parts] { return c.OnFile(j.side.records[kind], now) },
	})
}

// ruling is what an option needs.
type ruling struct {
	needs guard.Tier // guard.Never if no tier will do
	rule  string     // the key of the action that asks for it
	valid bool       // whether the input is well formed
}

// rulings holds a ruling for a call with a customer, and for one with nothing on file.
type rulings struct{ tied, untied ruling }

func (j judge) rulings(c Case) rulings {
	rule := func(standing guard.Standing) ruling {
		v := j.decide(c, standing, guard.Never-1)
		r := ruling{needs: v.Needs, rule: j.policy.RuleOf(0, v)}
		r.valid = len(j.action.Inputs) == 0 || r.rule != path("inputs", j.action.Inputs[0].Name)
		if v.Ruling != guard.Allow {
			r.needs = guard.Never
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
