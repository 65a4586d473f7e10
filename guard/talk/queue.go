package talk

import (
	"cmp"
	"context"
	"slices"

	"disclosegen/guard/policy"
	"disclosegen/guard/value"
)

// takeRequests adds what the model has asked for to the queue, or amends what waits there.
func (t *turn) takeRequests(_ context.Context, c command) error {
	t.replan()
	saidYes := slices.ContainsFunc(c.calls.commands, func(c command) bool { return c.kind == cmdYes })
	from := 0 // where the requests for the person in hand begin
	for _, a := range c.calls.requests {
		if a.ActFor {
			alone := a.instead || len(c.calls.requests) == 1 && !saidYes
			from, t.amended = t.takePerson(a.Who, alone), t.amended || alone
			continue
		}
		end := t.nextPerson(from)
		i := slices.IndexFunc(t.Queue[from:end], func(r *request) bool { return a.names(r) && (a.Action == "" || !slices.Contains(t.touched, r)) })
		r := &a.request
		switch {
		case i >= 0:
			r = t.Queue[from+i]
		case t.Declined != nil && a.names(t.Declined):
			r, t.Declined = t.Declined, nil
			t.enqueue(r, end)
		default:
			t.enqueue(r, end)
		}
		t.touched, r.All = append(t.touched, r), cmp.Or(a.All, r.All)
		changed := r.amend(t.policy, a)
		if changed {
			r.Unsure = t.Model.hedged() && len(a.inputs) > 0
		}
		if changed && i == 0 && from == 0 {
			t.amended = true
			t.dropTwinsOf(r)
		}
	}
	return nil
}

func (t *turn) enqueue(r *request, at int) {
	t.replan()
	if len(t.Queue) >= maxQueue {
		t.say(t.word(&t.words.NotDone))
		return
	}
	if len(t.Queue) == 0 {
		t.Unknown = nil // The caller may have found the answer since.
	}
	t.insert(at, r)
}

// insert gives requests their IDs, and a place in the queue.
func (s *state) insert(at int, requests ...*request) {
	for _, r := range requests {
		s.LastID++
		r.ID = s.LastID
	}
	s.Queue = slices.Insert(s.Queue, at, requests...)
}

// remove takes requests out of the queue, and their frames off the stack.
func (t *turn) remove(requests ...*request) {
	for _, r := range slices.Clone(requests) {
		t.Queue = slices.DeleteFunc(t.Queue, func(other *request) bool { return other == r })
		t.dropIf(func(e *entry) bool { return e.Request == r.ID })
	}
}

func (t *turn) moveFirst(i int) {
	r := t.Queue[i]
	t.Queue = slices.Insert(slices.Delete(t.Queue, i, i+1), 0, r)
}

// protectFirst moves a protective request to the front. One that lacks a record waits for
// a check that another request needs anyway, since the caller's own can then be offered.
func (t *turn) protectFirst() {
	own := t.Queue[:t.nextPerson(0)] // The rest are for someone else.
	i := slices.IndexFunc(own, t.isProtective)
	if i < 0 || t.Queue[0].ActFor || t.Queue[0].approved() {
		return
	}
	r, a := t.Queue[i], t.policy.Action(t.Queue[i].Action)
	inputs := r.inputs(t.policy)
	lacks := slices.ContainsFunc(a.Inputs, func(in *policy.Input) bool { return in.Record != "" && value.PartsOf(inputs[in.Name]) == nil })
	checked := slices.IndexFunc(own, func(other *request) bool {
		return other.Action != "" && t.policy.Action(other.Action).Tier >= t.policy.FirstVerifiedTier()
	})
	if lacks && t.call.Blind(a) && checked >= 0 && !t.call.Standing().Closed() {
		i = checked
	}
	t.moveFirst(i)
}

// digress moves each field that was just asked for, and can be given now, to the front. A read-out moves too, if it was
// asked for in place of a yes, a no or an input. That comes after the caller's answer is taken, which is for the request that was there.
func (t *turn) digress(asked *calls) {
	if slices.ContainsFunc(t.Queue, func(r *request) bool { return r.ActFor }) {
		return
	}
	alone := len(asked.requests) == 1 && len(asked.commands) == 0 && slices.Contains([]Expects{ExpectsApproval, ExpectsInput}, t.top().frame.question(t).expects)
	for _, r := range slices.Backward(t.touched) { // They stay in the order in which they were asked for.
		if i := slices.Index(t.Queue, r); i >= 0 && (t.isReadyField(r) || alone && t.isReadyReadOut(r)) {
			t.moveFirst(i)
		}
	}
}

// isReadyReadOut reports whether a request is for an action that only tells the caller something, with no question first.
func (t *turn) isReadyReadOut(r *request) bool {
	a := t.policy.Action(r.Action)
	return a != nil && len(a.Returns) > 0 && !a.Irreversible && len(a.Inputs)+len(a.When) == 0 && a.Notice == "" && a.Exit == "" && a.Tier <= t.call.Standing().Tier
}

// dropTwinsOf drops a waiting request that a correction has made the same as r, as when "both" becomes "just the second".
func (t *turn) dropTwinsOf(r *request) {
	identity := func(r *request) []string {
		return t.policy.Identity(policy.Request{Action: t.policy.Action(r.Action), Inputs: r.inputs(t.policy)})
	}
	for _, other := range slices.Clone(t.Queue[:t.nextPerson(0)]) {
		if other != r && other.Action == r.Action && slices.Equal(identity(other), identity(r)) {
			t.remove(other)
		}
	}
}
