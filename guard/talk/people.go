package talk

import (
	"cmp"
	"context"
	"slices"

	"disclosegen/guard"
	"disclosegen/guard/policy"
)

// takePerson queues a change of person, and returns where in the queue that person's requests begin.
// Alone, it is a correction: what waits is for them.
func (t *turn) takePerson(who string, alone bool) (from int) {
	if t.ears.IsSelf(who) {
		who = policy.Self
	}
	label, role := t.call.ActingFor()
	isCurrent := who == policy.Self && role == policy.Self || role != policy.Self && t.ears.Mentions(label, who)
	r := &request{ActFor: true, Who: who}
	switch {
	case len(t.Queue) > 0 && t.Queue[0].ActFor && t.touched == nil && (alone || who == t.Queue[0].Who || t.Question.Expects == ExpectsInput):
		r, from = t.Queue[0], 1
		r.Who = cmp.Or(who, r.Who)
	case alone && len(t.Queue) < maxQueue && !slices.ContainsFunc(t.Queue, t.isProtective):
		t.Queue = slices.Insert(t.Queue, 0, r)
	case isCurrent && !slices.ContainsFunc(t.Queue, func(r *request) bool { return r.ActFor }):
		return 0
	default:
		t.enqueue(r, len(t.Queue))
		from = len(t.Queue)
	}
	t.touched = append(t.touched, r)
	return from
}

// nextPerson returns where the requests that begin at from give way to another person's.
func (t *turn) nextPerson(from int) int {
	end := min(max(from, 1), len(t.Queue))
	for end < len(t.Queue) && !t.Queue[end].ActFor {
		end++
	}
	return end
}

// changePerson has the caller verified as themself, and then pick whom they act for.
func (t *turn) changePerson(ctx context.Context, r *request) error {
	people, outcome, err := t.call.People(ctx)
	switch {
	case err != nil || t.call.Standing().Closed():
		return err
	case outcome.Result == guard.ResultStepUpRequired:
		_, err := t.reach(ctx, r, guard.Goal{Tier: outcome.Needs})
		return err
	}
	var options []option
	for _, person := range people {
		options = append(options, option{Label: person.Label, Text: person.Who})
	}
	if r.All != "" {
		t.forEachPerson(options)
		return nil
	}
	self := option{Label: t.words.Yourself, Text: policy.Self}
	if i := t.ears.Choice(r.Who, labels(options)); i >= 0 {
		r.Who = options[i].Text
	} else if named := slices.DeleteFunc(slices.Clone(options), func(o option) bool { return !t.ears.Mentions(r.Who, o.Label) }); len(named) == 1 {
		r.Who = named[0].Text // "my son Alex"
	}
	if r.Who == self.Text || slices.ContainsFunc(options, func(o option) bool { return o.Text == r.Who }) {
		return t.actFor(ctx, r.Who)
	}
	if _, role := t.call.ActingFor(); role != policy.Self {
		options = append(options, self)
	}
	if len(options) == 0 {
		t.end(guard.ResultRefused, "", "the caller may act for nobody else", t.words.NobodyElse)
		t.say(t.policy.NextStep())
		return nil
	}
	t.askFor(ctx, t.offer("person", options), "")
	return nil
}

// forEachPerson makes "both of them" a change to each person, with that person's requests after it.
func (t *turn) forEachPerson(people []option) {
	t.Queue[0].All = ""
	end := t.nextPerson(0)
	if end == 1 || len(people) == 0 || len(t.Queue)+end*(len(people)-1) > maxQueue {
		return // so the caller is asked to pick one
	}
	var each []*request
	for _, person := range people {
		each = append(each, &request{ActFor: true, Who: person.Text})
		for _, r := range t.Queue[1:end] {
			each = append(each, r.clone())
		}
	}
	t.Queue = slices.Replace(t.Queue, 0, end, each...)
}

// actFor drops the model's history, which is about someone else.
func (t *turn) actFor(ctx context.Context, who string) error {
	outcome, err := t.call.ActFor(ctx, who)
	if err != nil {
		return err
	}
	if outcome.Result == guard.ResultOK {
		t.reply.Forget, t.Notes, t.Declined = true, nil, nil
		for _, r := range t.Queue { // what was picked or approved was the last person's
			for name := range r.Picked {
				r.set(t.policy, name, nil)
			}
			r.Approved = false
		}
	}
	t.end(outcome.Result, "", "the caller may not act for them", outcome.Say)
	if outcome.Result == guard.ResultOK {
		t.hasEnded = false
		t.prompt()
	}
	return nil
}

// pickPerson takes the caller's answer to "Who is it for?".
func (t *turn) pickPerson(m move) {
	switch r := t.Queue[0]; {
	case m.options != nil:
		r.Who = m.options[0].Text
	case m.kind == moveValue:
		r.Who = m.value
	case m.kind == moveAll:
		r.All = t.Question.About
	case m.kind == moveNo, m.kind == moveSkip:
		t.end(ResultCancelled, "", "the caller meant someone else", t.words.NobodyElse)
		t.say(t.policy.NextStep())
	default:
		t.say(t.words.NotHeard)
	}
}
