package talk

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"disclosegen/guard"
	"disclosegen/guard/policy"
	"disclosegen/guard/value"
)

// maxPasses bounds the work of one event, should a rival keep undoing a step.
const maxPasses = 4 * maxQueue

var errStuck = errors.New("a request is getting nowhere")

// advance works on the requests in turn, until there is a question for the caller. The
// question is worked out afresh each time, so it is right whatever has happened since.
func (t *turn) advance(ctx context.Context) (err error) {
	t.ModelOn = false
	if t.Question.About == aboutNotice && !t.call.NoticeDue() {
		t.Question = question{}
	}
	if !t.call.NoticeDue() || !slices.ContainsFunc(t.Queue, t.isProtective) {
		err = t.announce(ctx)
	}
	for pass := 0; len(t.Queue) > 0 && !t.waiting() && err == nil; pass++ {
		t.protectFirst()
		switch r := t.Queue[0]; {
		case pass == maxPasses:
			return errStuck
		case t.shut(r):
			t.refuseClosed(ctx)
		case t.call.NoticeDue() && (!t.isProtective(r) || r.needsOffer() && t.call.Verified()):
			err = t.waitForNotice(ctx)
		case r.Action != "":
			err = t.pursue(ctx, r)
		case r.ActFor:
			err = t.changePerson(ctx, r)
		case r.Field != "":
			err = t.giveField(ctx, r)
		default:
			err = t.meetNeed(ctx, r)
		}
	}
	if err == nil && !t.waiting() && t.call.NoticeDue() {
		err = t.announce(ctx)
	}
	switch {
	case err != nil || t.waiting():
	case t.HandOff != "":
		err = t.putThrough(ctx)
	case t.NameOpen && t.call.Standing().Phase == policy.Asking:
		if _, err = t.reach(ctx, &request{}, guard.Goal{Tier: 1}); err == nil && t.HandOff != "" {
			err = t.putThrough(ctx)
		}
	}
	return err
}

// announce says a notice again until it has been played, and any stage's line that waited for it.
func (t *turn) announce(ctx context.Context) error {
	if !t.call.Due() {
		return nil
	}
	status, err := t.call.Status(ctx)
	t.tell(status)
	return err
}

// waitForNotice gives the caller a turn, by which the agent has reported whether the notice was played.
func (t *turn) waitForNotice(ctx context.Context) error {
	err := t.announce(ctx)
	if err == nil && !t.put(question{About: aboutNotice, Text: t.words.GoOn}) {
		t.giveUp("the caller talked over the notice")
	}
	return err
}

// shut reports whether the call has closed to a request.
func (t *turn) shut(r *request) bool {
	return t.call.Standing().Closed() && (!t.isProtective(r) || !t.call.Blind(t.policy.Action(r.Action)))
}

// protectFirst moves a protective request to the front. One that lacks a record waits for
// a check that another request needs anyway, since the caller's own can then be offered.
func (t *turn) protectFirst() {
	own := t.Queue[:t.nextPerson(0)] // the rest are for someone else
	i := slices.IndexFunc(own, t.isProtective)
	if i < 0 || t.Queue[0].ActFor || t.Queue[0].Approved {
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

// waiting reports whether this event has given the floor to the caller, the model or a skill.
func (t *turn) waiting() bool {
	return t.toModel != nil || t.reply.Skill != "" || len(t.lines) > 0 && t.lines[len(t.lines)-1].kind == asking
}

func (t *turn) refuseClosed(ctx context.Context) {
	closed := t.call.SayLine(ctx, policy.LineClosed)
	if !t.wasClosed && t.closing == nil {
		t.closeWith(closed, t.policy.NextStep())
		return
	}
	t.end(guard.ResultRefused, "", "the call is closed", closed, t.policy.NextStep())
	t.hasEnded = false
}

// meetNeed reaches the stage or tier of a team's skill, and then gives it the floor.
func (t *turn) meetNeed(ctx context.Context, r *request) error {
	var goal guard.Goal
	goal.Stage, _ = t.policy.StageNamed(r.Stage)
	goal.Tier, _ = t.policy.TierNamed(r.Tier)
	if met, err := t.reach(ctx, r, goal); !met {
		return err
	}
	t.end(guard.ResultOK, "", "")
	if t.reply.Skill = r.Skill; r.Skill == "" {
		t.toModel = &Model{}
	}
	return nil
}

// giveField reaches a field's stage, and has the model word it. If a request is waiting
// the runtime says it, so that the call goes on at once.
func (t *turn) giveField(ctx context.Context, r *request) error {
	f := t.policy.Field(r.Field)
	if f == nil || f.Speak == policy.Never {
		t.end(guard.ResultRefused, "", "it may never be said", t.call.SayLine(ctx, policy.LineRefused))
		return nil
	}
	// No check is asked of someone whose role could not hear it anyway.
	if _, role := t.call.ActingFor(); t.call.Stage() < f.Speak && (!f.InProfile() || f.Roles.Allow(role)) {
		_, err := t.reach(ctx, r, guard.Goal{Stage: f.Speak})
		return err
	}
	v, err := t.call.Field(ctx, f.Name)
	open := t.Question
	switch others := slices.ContainsFunc(t.Queue, func(r *request) bool { return r.Field == "" }); {
	case errors.Is(err, guard.ErrWithheld):
		if !t.call.Standing().Closed() {
			t.end(guard.ResultRefused, "", "this role may not hear it", t.call.SayLine(ctx, policy.LineRefused))
		}
	case errors.Is(err, guard.ErrMissing):
		t.end(guard.ResultRefused, "", "it has no value", t.policy.Nothing(f.Label, f.Name))
	case err != nil:
		return err
	case others, t.HandOff != "":
		t.end(guard.ResultOK, "", "", t.policy.Sentence(f.Label, f.Name, v.Value))
		t.Question = open
	default:
		t.end(guard.ResultOK, "", v.Spoken)
		if t.Question = open; len(t.Queue) == 0 {
			t.toModel = &Model{}
		}
	}
	return nil
}

// takeRequests adds what the model has asked for, and reports whether that changed the request being worked on.
func (t *turn) takeRequests(c calls) (changed bool) {
	from := 0 // where the requests for the person in hand begin
	for _, a := range c.requests {
		if a.ActFor {
			alone := a.instead || len(c.requests) == 1 && !slices.ContainsFunc(c.moves, func(m move) bool { return m.kind == moveYes })
			from, changed = t.takePerson(a.Who, alone), changed || alone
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
			fallthrough
		default:
			t.enqueue(r, end)
		}
		t.touched, r.All = append(t.touched, r), cmp.Or(a.All, r.All)
		if t.amend(r, a) && i == 0 && from == 0 {
			changed, t.Question.Played = true, false
			t.dropTwinsOf(r)
		}
	}
	return changed
}

// digress moves each field that was just asked for, and can be given now, to the front. That
// comes after the caller's answer is taken, which is for the request that was there.
func (t *turn) digress() {
	if slices.ContainsFunc(t.Queue, func(r *request) bool { return r.ActFor }) {
		return
	}
	for n := len(t.touched) - 1; n >= 0; n-- { // so that they stay in the order in which they were asked for
		if i := slices.Index(t.Queue, t.touched[n]); i >= 0 && t.isReadyField(t.Queue[i]) {
			t.moveFirst(i)
		}
	}
}

// isReadyField reports whether a request is for a field that can be given, or refused, with no check.
func (t *turn) isReadyField(r *request) bool {
	f := t.policy.Field(r.Field)
	return f != nil && (f.Speak <= t.call.Stage() || f.Speak == policy.Never)
}

func (t *turn) moveFirst(i int) {
	r := t.Queue[i]
	t.Queue = slices.Insert(slices.Delete(t.Queue, i, i+1), 0, r)
}

func (t *turn) enqueue(r *request, at int) {
	if len(t.Queue) >= maxQueue {
		t.say(t.words.NotDone)
	} else {
		if len(t.Queue) == 0 {
			t.Unknown = nil // the caller may have found the answer since
		}
		if len(t.Queue) == 0 && t.AnswersTo != "" {
			t.Answers, t.AnswersTo = nil, ""
		}
		t.Queue = slices.Insert(t.Queue, at, r)
	}
	t.Question.Asked = max(t.Question.Asked-1, 0) // the caller was not failing to answer
}

// dropTwinsOf drops a waiting request that a correction has made the same as r, as when "both" becomes "just the second".
func (t *turn) dropTwinsOf(r *request) {
	identity := func(r *request) []string {
		return t.policy.Identity(policy.Request{Action: t.policy.Action(r.Action), Inputs: r.inputs(t.policy)})
	}
	for i := t.nextPerson(0) - 1; i > 0; i-- {
		if other := t.Queue[i]; other != r && other.Action == r.Action && slices.Equal(identity(other), identity(r)) {
			t.Queue = slices.Delete(t.Queue, i, i+1)
		}
	}
}
