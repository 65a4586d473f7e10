package talk

import (
	"context"
	"slices"

	"disclosegen/guard"
	"disclosegen/guard/evidence"
)

// end ends a request, with the lines that tell the caller so. The reason is for the model.
func (t *turn) end(r *request, result guard.Result, why string, lines ...line) {
	t.endWith(r, guard.Ended{Result: string(result)}, why, lines)
}

func (t *turn) endWith(r *request, ended guard.Ended, why string, lines []line) {
	t.remove(r)
	t.say(lines...)
	t.Closing, t.Stalled = closeWithOffer, 0
	result := guard.Result(ended.Result)
	ended.Action = r.Action
	if r.Action != "" {
		t.Done = appendLast(t.Done, ended, maxQueue)
		if result == guard.ResultNotDone { // Only a hand-off is told which requests the caller still wants.
			ended.Result = string(ResultCancelled)
		}
		t.reply.Results = append(t.reply.Results, ended)
		t.call.Note(evidence.Step{Kind: evidence.Result, Name: r.Action, Result: ended.Result})
	}
	t.note(describeEnd(r, result, why, lines))
	if r.ActFor && result != guard.ResultOK {
		t.abandonRequests(result, "it was for someone else")
	}
}

// endRequests ends some of the requests, and says nothing.
func (t *turn) endRequests(which func(*request) bool, result guard.Result, why string) {
	kept := slices.DeleteFunc(slices.Clone(t.Queue), which)
	t.Queue = slices.DeleteFunc(t.Queue, func(r *request) bool { return !which(r) })
	said := len(t.lines)
	for len(t.Queue) > 0 {
		t.end(t.Queue[0], result, why)
	}
	t.Queue, t.lines = kept, t.lines[:said]
}

// abandonRequests ends all of the requests, and tells the caller if there were any.
func (t *turn) abandonRequests(result guard.Result, why string) {
	if len(t.Queue) > 0 {
		t.say(t.word(&t.words.NotDone))
	}
	t.endRequests(func(*request) bool { return true }, result, why)
}

// cancel withdraws the request that is being worked on, or the one whose place the model has given.
func (t *turn) cancel(_ context.Context, c command) error {
	t.replan()
	t.Closing = closeWithOffer
	if len(t.Queue) == 0 {
		if slices.ContainsFunc(t.Done, t.mayHaveChangedSomething) {
			t.say(t.word(&t.words.CannotUndo), t.nextStep())
		}
		return nil
	}
	r := t.Queue[0]
	if !c.cancelsCurrent() && c.calls.withdrawn <= len(t.Queue) && !t.Queue[c.calls.withdrawn-1].ActFor {
		r = t.Queue[c.calls.withdrawn-1]
	}
	t.end(r, ResultCancelled, "the caller withdrew it", t.word(&t.words.Cancelled))
	return nil
}

func (t *turn) mayHaveChangedSomething(e guard.Ended) bool {
	a := t.policy.Action(e.Action)
	ran := slices.Contains([]guard.Result{guard.ResultOK, guard.ResultNoted, guard.ResultPending, guard.ResultDuplicate}, guard.Result(e.Result))
	return ran && a != nil && (a.Irreversible || len(a.Returns) == 0)
}

// giveUpOnQuestion ends the request whose question the caller cannot answer.
func (t *turn) giveUpOnQuestion(context.Context, command) error {
	t.replan()
	if len(t.Queue) == 0 {
		t.wayOut(guard.HandoffCannotAnswer)
	} else {
		t.giveUp(t.Queue[0], "the caller gave no answer that could be used")
	}
	return nil
}

// giveUp ends a request, and gives the caller a way out.
func (t *turn) giveUp(r *request, why string) {
	t.end(r, guard.ResultNotDone, why, t.word(&t.words.NotDone))
	t.wayOut(guard.HandoffCannotAnswer)
}

// allDone reports whether this event has ended actions, each as the caller wanted.
func (t *turn) allDone() bool {
	return t.reply.Results != nil && !slices.ContainsFunc(t.reply.Results, func(e guard.Ended) bool {
		return e.Result != string(guard.ResultOK) && e.Result != string(guard.ResultNoted)
	})
}
