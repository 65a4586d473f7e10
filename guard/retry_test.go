package guard_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"disclosegen/guard"
	"disclosegen/guard/policy"
	"disclosegen/internal/test/spectest"
)

const abandoned = "protective request not done"

func blockingRig(t *testing.T, keys string) *rig {
	return newRig(t, adding(`actions: block: {about: "Stops a card.", tier: "none", protective: true, `+keys+`}`,
		`actions: block: inputs: card: {record: "card", provenance: on_file: tier: "none"}`)...)
}

var block = op{Kind: spectest.OpAction, Action: "block", Inputs: map[string]any{"card": card}}

// retryAfter lets time pass, and has a process that has just started take up what is due.
func (r *rig) retryAfter(wait time.Duration) {
	r.t.Helper()
	r.clock.Advance(wait)
	r.restart()
	must(r.t, r.service.RetryDue(r.t.Context()))
}

func TestAProtectiveRequestThatFailedUnseenIsDoneLater(t *testing.T) {
	for _, keys := range []string{"", "irreversible: true"} {
		for _, failing := range []string{"block", "Records"} {
			r := blockingRig(t, keys)
			l := r.claiming("call", jordanID)
			r.failing(failing)
			want(t, l.do(block), reply{Result: noted.Result, Say: say("If those details match our records, that is now in hand.")})
			l.answer(policy.AnswerNo)
			r.retryAfter(time.Minute)
			equal(t, "deeds while it is down", len(r.backend.Deeds()), 0)

			r.failing("")
			r.retryAfter(58 * time.Minute)
			r.retryAfter(time.Hour)
			if deeds := r.backend.Deeds(); len(deeds) != 1 || deeds[0].Customer != r.jordan.ID {
				t.Errorf("with %q and %s failing, the backend did %v", keys, failing, deeds)
			}
			lacks(t, r.log.text.String(), abandoned)
		}
	}
}

func TestAProtectiveRequestIsRetriedUnderOneKey(t *testing.T) {
	r := blockingRig(t, "irreversible: true, repeatable: true")
	l := r.claiming("call", jordanID)
	r.backend.After = func(string) error { return spectest.ErrInjected }
	want(t, l.do(block), noted)
	r.retryAfter(time.Minute)
	r.backend.After = nil
	r.retryAfter(time.Minute)
	r.retryAfter(10 * time.Minute)
	requireOneKey(t, r.backend.Deeds(), 3)
}

func TestARetryDoesNotRepeatWhatTheCustomerHasHadDoneSince(t *testing.T) {
	r := blockingRig(t, "irreversible: true, repeatable: true")
	r.failing("block")
	want(t, r.claiming("call", jordanID).do(block), noted)
	r.failing("")
	want(t, r.verified("redial").do(block), done)
	r.retryAfter(time.Minute)
	equal(t, "deeds", len(r.backend.Deeds()), 1)
}

func TestAfterAnHourAnOperatorIsToldOnce(t *testing.T) {
	r := blockingRig(t, "")
	r.failing("block")
	want(t, r.claiming("call", jordanID).do(block), noted)
	for range 90 {
		r.retryAfter(time.Minute)
	}
	log := r.log.text.String()
	equal(t, "records for the operator", strings.Count(log, abandoned), 1)
	has(t, log, `"call":"call","action":"block","customer":"c1"`)
	if tries := r.timesAsked("block"); tries < 10 || tries > 25 {
		t.Errorf("it was tried %d times in the hour", tries)
	}
}

func TestAnOperatorIsToldAtOnceIfARetryCannotBeStored(t *testing.T) {
	r := blockingRig(t, "")
	r.failing("block")
	r.store.Before = func(key string) error {
		if strings.HasPrefix(key, "retries") {
			return spectest.ErrInjected
		}
		return nil
	}
	want(t, r.claiming("call", jordanID).do(block), noted)
	has(t, r.log.text.String(), abandoned)
}

func TestReplicasDoNotRetryTheSameRequestTogether(t *testing.T) {
	r := blockingRig(t, "")
	r.failing("block")
	want(t, r.claiming("call", jordanID).do(block), noted)
	r.failing("")
	r.clock.Advance(time.Minute)
	together(8, func(int) { must(t, r.replica().service.RetryDue(t.Context())) })
	equal(t, "deeds", len(r.backend.Deeds()), 1)
}

func TestTheRetryLoopStartsAtOnceAndEndsWithItsContext(t *testing.T) {
	r := blockingRig(t, "")
	r.failing("block")
	want(t, r.claiming("call", jordanID).do(block), noted)
	r.failing("")
	r.clock.Advance(time.Minute)
	ctx, stop := context.WithCancel(t.Context())
	r.backend.After = func(string) error { stop(); return nil }
	r.service.RetryProtective(ctx)
	r.retryAfter(10 * time.Minute)
	equal(t, "deeds", len(r.backend.Deeds()), 1)
}

func TestACustomerIsNotErasedWhileARetryIsWaiting(t *testing.T) {
	r := blockingRig(t, "")
	r.failing("block")
	want(t, r.claiming("call", jordanID).do(block), noted)
	_, err := r.service.Erase(t.Context(), r.jordan.ID)
	equal(t, "the refusal", err, guard.ErrPending)
	equal(t, "what an operator sees", r.show().Pending, []guard.Pending{{Action: "block", Since: r.clock.Now().Local()}})
	r.clock.Advance(time.Hour)
	_, err = r.service.Erase(t.Context(), r.jordan.ID)
	must(t, err)
	r.retryAfter(0)
	lacks(t, r.log.text.String(), `"c1"`)
}
