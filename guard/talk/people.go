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
	if t.ear.IsSelf(who) {
		who = policy.Self
	}
	label, role := t.call.ActingFor()
	isCurrent := who == policy.Self && role == policy.Self || role != policy.Self && t.ear.Mentions(label, who)
	r := &request{ActFor: true, Who: who}
	switch {
	case len(t.Queue) > 0 && t.Queue[0].ActFor && t.touched == nil && (alone || who == t.Queue[0].Who || is[*personFrame](t.top())):
		r, from = t.Queue[0], 1
		r.Who = cmp.Or(who, r.Who)
	case alone && len(t.Queue) < maxQueue && !slices.ContainsFunc(t.Queue, t.isProtective):
		t.insert(0, r)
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
	if i := t.ear.Choice(r.Who, labels(options)); i >= 0 {
		r.Who = options[i].Text
	} else if named := slices.DeleteFunc(slices.Clone(options), func(o option) bool { return !t.ear.Mentions(r.Who, o.Label) }); len(named) == 1 {
		r.Who = named[0].Text // "my son Alex"
	}
	if r.Who == self.Text || slices.ContainsFunc(options, func(o option) bool { return o.Text == r.Who }) {
		return t.actFor(ctx, r)
	}
	if _, role := t.call.ActingFor(); role != policy.Self {
		options = append(options, self)
	}
	if len(options) == 0 {
		t.endForNobodyElse(r, guard.ResultRefused, "the caller may act for nobody else")
		return nil
	}
	t.askPerson(r, options)
	return nil
}

func (t *turn) endForNobodyElse(r *request, result guard.Result, why string) {
	t.end(r, result, why, t.word(&t.words.NobodyElse))
	t.say(t.nextStep())
}

// forEachPerson makes "both of them" a change to each person, with that person's requests after it.
func (t *turn) forEachPerson(people []option) {
	t.Queue[0].All = ""
	end := t.nextPerson(0)
	if end == 1 || len(people) == 0 || len(t.Queue)+end*(len(people)-1) > maxQueue {
		return // The caller is then asked to pick one.
	}
	var each []*request
	for _, person := range people {
		each = append(each, &request{ActFor: true, Who: person.Text})
		for _, r := range t.Queue[1:end] {
			each = append(each, r.clone())
		}
	}
	t.remove(t.Queue[:end]...)
	t.insert(0, each...)
}

// actFor changes whom the call is about, and drops the model's history, which is about someone else.
func (t *turn) actFor(ctx context.Context, r *request) error {
	outcome, err := t.call.ActFor(ctx, r.Who)
	if err != nil {
		return err
	}
	if outcome.Result != guard.ResultOK {
		t.end(r, outcome.Result, "the caller may not act for them", line{Text: outcome.Say, Key: scriptKey(policy.LineRefused)})
		return nil
	}
	t.reply.Forget, t.Notes, t.Declined, t.Listed = true, nil, nil, nil
	for _, waiting := range t.Queue { // What was picked or approved was the last person's.
		for name := range waiting.Picked {
			waiting.set(t.policy, name, nil)
		}
		waiting.ApprovedBy = ""
	}
	t.dropIf(func(e *entry) bool { return e.Request != 0 })
	t.end(r, guard.ResultOK, "", line{Text: outcome.Say, Key: t.wordKeys[&t.words.ActingFor]})
	t.Closing = closeWithHowHelp
	return nil
}
