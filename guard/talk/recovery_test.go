package talk_test

import (
	"errors"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"disclosegen/guard/talk"
)

func count(list []string, item string) int {
	return len(slices.DeleteFunc(slices.Clone(list), func(s string) bool { return s != item }))
}

func TestASlowEventThatClosesTheCallGetsTheSameReplyWhenRepeated(t *testing.T) {
	r := newRig(t, handoff)
	for _, slow := range []string{"Check", "Handoff"} {
		r := r.afresh(t)
		synctest.Test(t, func(t *testing.T) {
			c := r.asks(t, "view_transactions", `{}`).do(answers("red kite")...).do(says("green finch"))
			r.backend.Before = func(name string) error {
				if name == slow {
					time.Sleep(6 * time.Second)
				}
				return nil
			}
			e := c.next(answers("green finch")[1])
			var first talk.Reply
			var delivery sync.WaitGroup
			delivery.Go(func() { first, _ = r.Turn(t.Context(), c.id, e) })
			time.Sleep(time.Second / 2)
			c.send(e).hears("couldn't verify you")
			delivery.Wait()
			if !reflect.DeepEqual(first, c.reply) || c.reply.Transfer == nil || count(r.backend.Asked(), "Handoff") != 1 {
				t.Errorf("with a slow %s the replies are\n%+v and\n%+v\nafter %v", slow, first, c.reply, r.backend.Asked())
			}
		})
	}
}

func TestARepeatedReplyLosesWhatClosingWithdrew(t *testing.T) {
	r := newRig(t)
	c := r.verifiedAsks(t, "view_transactions", `{}`).hears("rent")
	call, err := r.service.Open(t.Context(), c.id)
	if err == nil {
		_, err = call.Answer(t.Context(), "no")
	}
	if c.send(c.last); err != nil || c.heard() != "" || !c.reply.Forget {
		t.Errorf("after a no, the repeat gets %+v, %v", c.reply, err)
	}
}

func TestAnOutageIsNotTheCallersFailure(t *testing.T) {
	r := newRig(t)
	r.backend.Before = func(name string) error {
		if name == "Check" && count(r.backend.Asked(), "Check") <= 2 {
			return errors.New("down")
		}
		return nil
	}
	c := r.verifiedAsks(t, "view_transactions", `{}`).hears("can't reach our systems")
	for _, want := range []string{"can't reach our systems", "rent"} {
		c.do(says("Try again."), uses("view_transactions", `{}`)).do(answers("blue heron")...).hears(want)
	}
}

func exitAt(method string) func(string) error {
	return func(name string) error {
		if name == method {
			runtime.Goexit()
		}
		return nil
	}
}

// crash sends an event whose process stops dead in the backend, and returns that event.
func (c *caller) crash(hook *func(string) error, at string, e talk.Event) talk.Event {
	*hook = exitAt(at)
	e = c.next(e)
	var process sync.WaitGroup
	process.Go(func() { _, _ = c.Turn(c.t.Context(), c.id, e) })
	process.Wait()
	*hook = nil
	return e
}

func TestAfterACrashInACheckTheQuestionIsAskedAgain(t *testing.T) {
	r := newRig(t)
	synctest.Test(t, func(t *testing.T) {
		c := r.verifiedAsks(t, "reissue_card", toNewAddress)
		c.send(c.crash(&r.backend.Before, "Check", presses("246810"))).hears("What is it?").expects(talk.ExpectsFactor)
		c.do(presses("246810")).expects(talk.ExpectsApproval)

		// The attempt was counted before it was checked, so a crash gives no free guess.
		c = r.verifiedAsks(t, "reissue_card", toNewAddress)
		c.send(c.crash(&r.backend.Before, "Check", presses("111111"))).do(presses("222222")).hears("couldn't verify you")
	})
}

func TestAfterACrashInAnActionTheCallGoesOnAndTheRequestIsPending(t *testing.T) {
	r := newRig(t)
	for name, next := range map[string]func(*caller, talk.Event){
		"the same event": func(c *caller, yes talk.Event) { c.send(yes) },
		"a silence":      func(c *caller, _ talk.Event) { c.do(talk.Event{Type: talk.EventSilence}) },
		"a no":           func(c *caller, _ talk.Event) { c.do(says("No.")) },
	} {
		r := r.afresh(t)
		synctest.Test(t, func(t *testing.T) {
			c := r.verifiedAsks(t, "reissue_card", `{}`)
			yes := c.crash(&r.backend.After, "reissue_card", says("Yes."))
			crashed := time.Now()
			next(c, yes)
			if waited := time.Since(crashed); waited > 4*time.Second {
				t.Errorf("%s waits %v", name, waited)
			}
			if results := c.reply.Results; len(results) != 1 || results[0].Result != "pending" || len(r.backend.Deeds()) != 1 {
				t.Errorf("%s gets %+v, and the backend has acted %d times", name, c.reply, len(r.backend.Deeds()))
			}
		})
	}
}

func TestACallerIsToldOfAnActionThatWasRemoved(t *testing.T) {
	r := newRig(t, `actions: order: {about: "Orders cheques.", tier: "medium", irreversible: true}`)
	c := r.verifiedAsks(t, "order", `{}`).expects(talk.ExpectsApproval)
	r.deploy(t)
	c.do(says("Yes.")).hears("can't do that", "haven't been able")
	if len(r.backend.Deeds()) > 0 || c.reply.Model != nil {
		t.Errorf("the yes leads to %+v", c.reply)
	}
}

func TestARewordedReadBackIsReadAgain(t *testing.T) {
	order := `actions: order: {about: "Orders cheques.", tier: "medium", irreversible: true, say: read_back: "I'll order cheques. Shall I?"}`
	r := newRig(t, order)
	c := r.verifiedAsks(t, "order", `{}`)
	r.deploy(t, strings.Replace(order, "order cheques", "order cheques, for a fee", 1))
	c.do(says("Yes.")).hears("for a fee").expects(talk.ExpectsApproval)
	if c.do(says("Yes.")); len(r.backend.Deeds()) != 1 {
		t.Errorf("the backend has acted %d times", len(r.backend.Deeds()))
	}
}

func TestTheAnswerToAFactorThatWasRemovedStaysSecret(t *testing.T) {
	r := newRig(t, `factors: word: {grants: "medium", digits: 5, ask: "What is your number?"}`)
	c := r.asks(t, "view_transactions", `{}`).do(says("I don't know.")).hears("What is your number?")
	r.deploy(t)
	if c.do(says("It's 55123, I think, unless it changed")); strings.Contains(c.exposed(), "55123") {
		t.Errorf("the model gets %q", c.exposed())
	}
}

func TestAnyEventCanFindItsActionRemoved(t *testing.T) {
	r := newRig(t)
	plain, withOrder := r.policy, parse(t, `actions: order: {about: "Orders cheques.", tier: "medium", irreversible: true}`)
	late := uses(talk.ToolAnswer, `{"meaning":"joint_holder"}`)
	late.Seq = 1
	for _, e := range []talk.Event{{Type: talk.EventPlayed}, {Type: talk.EventResume}, presses("1"), late} {
		r.policy = withOrder
		r.start(t)
		c := r.dial(t, jordanRings, talk.Event{Type: talk.EventPlayed, Seq: 5}, says("I need cheques."), uses("order", `{}`))
		r.policy = plain
		r.start(t)
		c.do(e).hears("can't do that")
	}
}
