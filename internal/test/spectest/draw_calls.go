package spectest

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"pgregory.net/rapid"

	"disclosegen/guard"
	"disclosegen/guard/policy"
	"disclosegen/guard/value"
	"disclosegen/spec"
	"disclosegen/spec/reach"
)

// Calls draws a few calls in a row, mostly about the world's first customer. To
// get deep, each follows a path that the spec allows, with anything else mixed in,
// and they share a few requests. Nothing drawn depends on a reply.
func Calls(s *spec.Spec, w World) *rapid.Generator[[]Op] {
	states := reach.All(s.Policy)
	return rapid.Custom(func(t *rapid.T) []Op {
		c := &caller{t: t, spec: s, world: w, states: states, customer: w.Customers[0]}
		for range min(len(s.Actions), 1) * between(t, 1, 3) {
			c.requests = append(c.requests, c.request(pick(t, s.Actions...)))
		}
		for n := range between(t, 1, 4) {
			c.call(fmt.Sprint("call-", n))
		}
		return c.ops
	})
}

// WithFaults draws a copy of ops in which some meet a failing backend or store.
// Most of those are then tried again.
func WithFaults(ops []Op) *rapid.Generator[[]Op] {
	return rapid.Custom(func(t *rapid.T) (faulty []Op) {
		for _, op := range ops {
			if oneIn(t, 8) || op.Kind == OpAction && oneIn(t, 3) {
				broken := op
				broken.Fault = Fault{At: between(t, 1, 3), Late: oneIn(t, 2)}
				if oneIn(t, 2) {
					broken.Fault.Store, broken.Fault.At = true, between(t, 1, 9)
				}
				if faulty = append(faulty, broken); oneIn(t, 5) {
					continue
				}
			}
			faulty = append(faulty, op)
		}
		return faulty
	})
}

type caller struct {
	t        *rapid.T
	spec     *spec.Spec
	world    World
	states   []reach.State
	requests []Op
	customer *Customer
	id       string
	ops      []Op
}

func (c *caller) add(op Op) {
	op.Call, op.Replica = c.id, between(c.t, 0, 1)
	if op.Kind == OpBegin {
		op.Context = c.world.Context
	}
	c.ops = append(c.ops, op)
}

func (c *caller) call(id string) {
	c.id, c.customer = id, c.world.Customers[0]
	if oneIn(c.t, 8) {
		c.customer = pick(c.t, c.world.Customers...)
	}
	var request Op
	if len(c.requests) > 0 {
		request = pick(c.t, c.requests...)
	}
	if oneIn(c.t, 12) {
		c.add(Op{Kind: OpSignIn, Customer: c.customer.ID, Tier: pick(c.t, c.spec.Tiers...)})
	}
	last := len(c.states) - 1
	for _, step := range c.states[max(between(c.t, 0, last), between(c.t, 0, last))].Steps {
		if c.step(step, request); oneIn(c.t, 5) {
			c.anything()
		}
	}
	if c.spec.Roles != nil && oneIn(c.t, 2) {
		c.add(Op{Kind: OpPeople})
		c.add(Op{Kind: OpActFor})
	}
	if request.Action != "" {
		c.ask(c.reworded(request))
	}
	for range between(c.t, 1, 8) {
		c.anything()
	}
	if oneIn(c.t, 3) {
		c.wait()
	}
}

// step takes a step for a request, sometimes after wrong guesses.
func (c *caller) step(step reach.Step, request Op) {
	for _, op := range StepOps(c.spec.Policy, step, c.customer) {
		switch op.Kind {
		case OpStepUp:
			op.Action, op.Inputs = request.Action, request.Inputs
		case OpVerify:
			for range pick(c.t, 0, 0, 0, 0, 0, 0, 1, 1, 2, 3) {
				c.verify(step.Factor.Name, "")
			}
			c.verify(step.Factor.Name, op.Customer)
			continue
		}
		c.add(op)
	}
}

func (c *caller) verify(factor, knows string) {
	guess := "000000"
	if knows == "" && oneIn(c.t, 4) {
		guess = pick(c.t, "a guess", "#")
	}
	op := Op{Kind: OpVerify, Factor: factor, Secret: guess, Customer: knows, Attempt: fmt.Sprint("attempt-", len(c.ops))}
	f := c.spec.Factor(factor)
	for _, q := range f.Of {
		op.Answers = with(op.Answers, q.Name, cmp.Or(Answer(q.Form, 999), guess))
	}
	if f.Typed() && f.Digits == 0 && guess == "000000" {
		op.Secret = Answer(f.Form, 999)
	}
	c.add(op)
}

func (c *caller) wait() {
	periods := append(recordPeriods(c.spec), c.spec.Idle, c.spec.Lockout.Lasts, time.Minute, 2*time.Minute)
	for _, a := range c.spec.Actions {
		periods = append(periods, max(a.OncePer, time.Second))
	}
	c.add(Op{Kind: OpWait, Wait: pick(c.t, periods...) - maybe(c.t, time.Second)})
}

func (c *caller) anything() {
	t, s := c.t, c.spec
	someone, factor := pick(t, c.world.Customers...), pick(t, s.Factors...)
	switch n := between(t, 0, 23); {
	case n == 0 && s.Handoff != nil:
		c.add(Op{Kind: OpHandoff, Reason: guard.HandoffAsked})
	case n == 23 && s.Roles != nil:
		c.add(pick(t, Op{Kind: OpPeople}, Op{Kind: OpActFor}, Op{Kind: OpActFor, Who: policy.Self}))
	case n == 0:
		c.add(Op{Kind: OpStatus})
	case n == 1:
		c.add(Op{Kind: OpBegin, Number: someone.Number})
	case n <= 3:
		c.add(Op{Kind: OpAnswer, Answer: pick(t, policy.AnswerYes, policy.AnswerUnclear, policy.AnswerJointHolder, policy.AnswerNo)})
	case n == 4:
		c.add(Op{Kind: OpIdentify, Identifier: pick(t, someone.Identifier, SampleIdentifier(s.Policy, 99), "")})
	case n == 5:
		c.add(Op{Kind: OpStepUp, Stage: pick(t, s.Stages[1:]...).Name, Resend: oneIn(t, 2)})
	case n == 6:
		c.add(Op{Kind: OpStepUp, Factor: factor.Name, Resend: true})
	case n == 7:
		c.verify(factor.Name, maybe(t, someone.ID))
	case n == 8:
		c.wait()
	case n == 9:
		c.add(Op{Kind: OpRestart})
	case n == 10:
		c.ops = append(c.ops, pick(t, c.ops...)) // delivered again, perhaps to an earlier call
	case n <= 12 && len(s.Responses) > 0:
		c.add(Op{Kind: OpResponse, Response: pick(t, s.Responses...).Name})
	case n <= 15 && len(s.Fields) > 0:
		c.add(Op{Kind: OpField, Field: pick(t, s.Fields...).Name})
	case len(s.Actions) > 0:
		c.act(factor)
	}
}

func (c *caller) act(factor *policy.Factor) {
	request := c.reworded(pick(c.t, c.requests...))
	if oneIn(c.t, 3) {
		request = c.request(pick(c.t, c.spec.Actions...))
	}
	if oneIn(c.t, 6) {
		c.step(reach.Step{Move: reach.PassesFactor, Factor: factor}, pick(c.t, request, request, pick(c.t, c.requests...)))
	}
	c.ask(request)
}

// ask makes a request, mostly after its read-back.
func (c *caller) ask(request Op) {
	if !oneIn(c.t, 6) {
		c.add(request.ReadBack())
	}
	c.add(request)
}

// reworded returns the request, sometimes in other letters and spacing.
func (c *caller) reworded(request Op) Op {
	request.Inputs = maps.Clone(request.Inputs)
	if !oneIn(c.t, 3) {
		return request
	}
	for name, value := range request.Inputs {
		if said, ok := value.(Stated); ok {
			other := Stated{}
			for part, text := range said {
				other[part] = " " + strings.ToUpper(strings.Replace(text, " ", "", 1))
			}
			request.Inputs[name] = other
		}
	}
	return request
}

func (c *caller) request(a *policy.Action) Op {
	op := Op{Kind: OpAction, Action: a.Name, Inputs: map[string]any{}}
	for _, in := range a.Inputs {
		switch {
		case oneIn(c.t, 24), in.Optional && oneIn(c.t, 3):
		case in.Record != "":
			op.Inputs[in.Name] = c.record(c.spec.Record(in.Record))
		default:
			op.Inputs[in.Name] = c.plain(a, in)
		}
	}
	if len(a.Declines) > 0 && oneIn(c.t, 4) {
		op.Decline = pick(c.t, Declined(pick(c.t, a.Declines...).Name), ErrRefused)
	}
	return op
}

func (c *caller) record(r *policy.Record) any {
	held := pick(c.t, c.customer, c.customer, c.customer, pick(c.t, c.world.Customers...)).Records[r.Name]
	said := Stated{}
	for i, part := range r.Parts {
		said[part] = cmp.Or(Answer(r.Form(i), 799), "New "+part)
	}
	switch n := between(c.t, 0, 5); {
	case n == 5:
		return OnFile{}
	case n < 4 && len(held) > 0:
		one := pick(c.t, held...).Parts
		for i, part := range r.Parts {
			if !oneIn(c.t, 8) {
				said[part] = one[i]
			}
		}
	}
	return said
}

// plain draws a value on or beside one of the input's limits.
func (c *caller) plain(a *policy.Action, in *policy.Input) any {
	switch in.Type {
	case policy.TypeBool:
		return oneIn(c.t, 2)
	case policy.TypeList:
		return pick(c.t, []string{"one"}, []string{"one", "two"}, []string{"Two", "one"})
	case policy.TypeText:
		return pick(c.t, slices.Concat(in.Values, in.Values, []string{"some words", "Other words"})...)
	}
	if in.Type.Base() == policy.TypeText {
		return Answer(in.Form, 797+between(c.t, 0, 1))
	}
	limits := []string{constants[string(in.Type)][1], in.Min, in.Max}
	for _, w := range a.When {
		if test, ok := w.Test.(policy.Above); ok && test.Input == in.Name {
			limits = append(limits, test.Limit)
		}
	}
	for _, bound := range []*policy.Bound{in.MinBy, in.MaxBy} {
		if bound != nil && bound.Field == "" {
			limits = append(limits, new(Clock).Now().AddDate(0, 0, bound.Today).Format(time.DateOnly))
		}
	}
	limits = slices.DeleteFunc(limits, func(limit string) bool { return limit == "" })
	v, nudge := in.Type.ParseText(pick(c.t, limits...)), pick(c.t, 0, 1, -1)
	switch v := v.(type) {
	case value.Decimal:
		cents, _ := v.Cents()
		return value.Cents(cents + int64(nudge))
	case value.Date:
		return value.DateOf(v.Time().AddDate(0, 0, nudge))
	case value.TimeOfDay:
		return in.Type.Samples(v.String())[(nudge+3)%3]
	}
	return v.(int) + nudge
}
