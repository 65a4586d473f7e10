package guard_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	typed "disclosegen/generated/bank"
	"disclosegen/guard"
	"disclosegen/guard/policy"
	"disclosegen/guard/value"
	"disclosegen/internal/test/spectest"
)

func TestTheCustomersCall(t *testing.T) {
	l := line{newRig(t), "call"}
	opening := l.begin(jordanNumber)
	want(t, opening, reply{
		Stage: "matched", Tier: "none", Next: guard.PromptConfirmation, Name: "Jordan",
		Ask: "Is this Jordan this morning, or someone else?", Memory: map[string]spectest.Said{"time_of_day": {Spoken: "morning"}},
	})
	want(t, l.do(welcome), reply{Say: say("Welcome.")})
	want(t, l.answer(policy.AnswerUnclear), reply{Stage: "matched", Ask: "Again: Jordan, or not?"})
	want(t, l.verify("passphrase", passphrase), reply{Result: guard.ResultRefused, Next: guard.PromptConfirmation})

	want(t, l.answer(policy.AnswerYes), reply{Stage: "confirmed", Tier: "low", Say: say("This call is recorded."), Memory: map[string]spectest.Said{
		"time_of_day": {Spoken: "morning"}, "customer_name": {Spoken: "Jordan"}, "account_id": {Spoken: "acc_main", Masked: true},
	}})
	equal(t, "a stage's line the second time", l.status().Say, nil)
	want(t, l.do(welcome), reply{Say: say("Jordan, good morning.")})
	want(t, l.field("balance"), reply{Result: guard.ResultStepUpRequired})

	want(t, l.stepUp("high"), reply{Next: guard.PromptFactor, Ask: "Your passphrase?", Choices: say("passphrase", "pin")})
	want(t, l.do(op{Kind: spectest.OpStepUp, Stage: "verified", Factor: "pin"}), reply{Ask: "Your PIN?", Choices: say("pin", "passphrase")})
	want(t, l.verify("passphrase", " Blue  HERON"), reply{Result: guard.ResultOK, Stage: "verified", Say: say("You have 2,150 this morning.")})
	want(t, l.field("balance"), reply{Spoken: "2,150"})
	want(t, l.field("account_id"), reply{Result: guard.ResultRefused})
	want(t, l.stepUp("medium"), reply{Result: guard.ResultOK})
}

func TestNoClosesACallAtAnyPointAndOnEveryReplica(t *testing.T) {
	for name, start := range map[string]func(*rig, string) line{
		"anonymous": func(r *rig, id string) line { return r.dial(id, "") },
		"matched":   func(r *rig, id string) line { return r.dial(id, jordanNumber) },
		"confirmed": (*rig).confirmed, "verified": (*rig).verified, "high": (*rig).high,
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			want(t, start(r, "call").answer(policy.AnswerNo), reply{Closed: true, Say: say("Thanks.")})
			l := line{r.replica(), "call"}
			for _, got := range []reply{
				l.answer(policy.AnswerNo), l.answer(policy.AnswerYes), l.begin(jordanNumber), l.identify(jordanID), l.stepUp("medium"),
				l.verify("passphrase", passphrase), l.field("customer_name"), l.do(leaflet), l.do(readBack(pay(5))), l.do(pay(5)),
			} {
				want(t, got, reply{Closed: true, Stage: "always", Tier: "none", Say: say("Not on this call.")})
				lacks(t, got.Body, "Jordan", "acc_main")
			}
			want(t, l.field("time_of_day"), reply{Spoken: "morning"})
			equal(t, "deeds", len(r.backend.Deeds()), 0)
		})
	}
}

func TestNoIsHeardWithTheBackendDown(t *testing.T) {
	l := newRig(t).verified("call")
	l.failing("Facts")
	want(t, l.answer(policy.AnswerNo), reply{Closed: true, Say: say("Thanks.")})
}

func TestJointHolder(t *testing.T) {
	r := newRig(t)
	l := r.dial("before a yes", jordanNumber)
	want(t, l.answer(policy.AnswerJointHolder), reply{Stage: "always"})
	want(t, l.answer(policy.AnswerYes), reply{Stage: "always", Tier: "none"})
	want(t, l.stepUp("medium"), reply{Next: guard.PromptIdentifier})
	want(t, l.identify(samID), reply{Stage: "always", Tier: "none"})
	want(t, l.verify("passphrase", passphrase), reply{Result: guard.ResultWrong})
	want(t, l.verify("passphrase", "red kite"), reply{Say: say("This call is recorded.", "You have 7.77 this morning.")})
	l.identify(jordanID)
	want(t, l.field("customer_name"), reply{Spoken: "Sam"})
	want(t, l.answer(policy.AnswerJointHolder), reply{Closed: true})

	want(t, r.confirmed("after a yes").answer(policy.AnswerJointHolder), reply{Closed: true})
}

func TestBeginningAgainResetsNothing(t *testing.T) {
	r := newRig(t)
	l := r.verified("call")
	want(t, l.begin("+15550101"), reply{Tier: "medium"})
	want(t, l.field("customer_name"), reply{Spoken: "Jordan"})

	l = r.dial("anonymous", "")
	_, err := r.service.BeginSignedIn(t.Context(), l.id, r.jordan.ID, 3)
	must(t, err)
	want(t, l.begin(jordanNumber), reply{Stage: "always", Tier: "none", Say: say("Hello.")})
}

func TestACallClosesWhenIdleOrUnknown(t *testing.T) {
	l := newRig(t).verified("call")
	for range 2 {
		l.clock.Advance(time.Hour - time.Second)
		want(t, l.field("balance"), reply{Result: guard.ResultOK})
	}
	l.clock.Advance(time.Hour)
	want(t, l.field("balance"), reply{Closed: true, Result: guard.ResultRefused})
	l.clock.Advance(-time.Hour)
	want(t, l.begin(jordanNumber), reply{Closed: true})

	want(t, line{l.rig, "never begun"}.answer(policy.AnswerYes), reply{Closed: true})
}

func TestSignedIn(t *testing.T) {
	for _, tc := range []struct {
		customer string
		tier     policy.Tier
		holds    string
	}{{"c1", 2, "medium"}, {"c1", 0, "none"}, {"c1", 5, "none"}, {"c1", -1, "none"}, {"", 2, "none"}} {
		r := newRig(t)
		_, err := r.service.BeginSignedIn(t.Context(), "call", tc.customer, tc.tier)
		must(t, err)
		got := line{r, "call"}.field("balance")
		want(t, got, reply{Tier: tc.holds})
		equal(t, "the balance is given", got.Spoken != "", tc.holds == "medium")
	}
}

func TestAStagesLineOutlastsAFailure(t *testing.T) {
	for _, method := range []string{"Profile", "Facts"} {
		l := newRig(t).dial("call", jordanNumber)
		l.failing(method)
		want(t, l.answer(policy.AnswerYes), reply{Error: "unavailable"})
		l.failing("")
		want(t, l.answer(policy.AnswerYes), reply{Say: say("This call is recorded.")})
	}
}

func TestMissingValues(t *testing.T) {
	r := newRig(t, `say: "This call is recorded."`, `say: "Hello {customer_name}. This call is recorded."`)
	l := r.dial("call", jordanNumber)
	r.jordan.Profile["customer_name"], r.jordan.Profile["balance"] = " ", value.Decimal{}
	want(t, l.status(), reply{Error: "unavailable"})
	want(t, l.answer(policy.AnswerYes), reply{Say: say("This call is recorded.")})
	want(t, l.do(welcome), reply{Say: say("Welcome.")})
	l.verify("passphrase", passphrase)
	want(t, l.field("balance"), reply{Result: "missing"})
	want(t, l.do(readBack(reissue(card, home))), unavailable)

	want(t, line{r, "no name to ask about"}.begin(jordanNumber), reply{Stage: "always", Say: say("Hello.")})
}

func TestAQuestionIsNeverEmpty(t *testing.T) {
	l := newRig(t, "Your passphrase?", "Your passphrase this {time_of_day}?").confirmed("call")
	l.backend.CallFacts = nil
	want(t, l.stepUp("medium"), reply{Error: "unavailable"})
}

func TestTheGoAPIGivesNothingForZeroValues(t *testing.T) {
	r, ctx := newRig(t), t.Context()
	call := r.verified("call").open()
	if _, err := call.Field(ctx, "no_such_field"); !errors.Is(err, guard.ErrWithheld) {
		t.Errorf("an unknown field gave %v", err)
	}
	for _, factor := range []string{"", "no_such_factor"} {
		status, err := call.Verify(ctx, "", factor, policy.Answers{"": passphrase})
		must(t, err)
		equal(t, "an unknown factor", status.Result, guard.ResultRefused)
	}
	for _, goal := range []guard.Goal{{Tier: 99}, {Tier: -1}, {Stage: 99}} {
		status, err := call.StepUp(ctx, goal)
		must(t, err)
		equal(t, "an unknown goal", status.Result, guard.ResultRefused)
	}
	for name, misuse := range map[string]func() (any, error){
		"a zero request":   func() (any, error) { return call.Do(ctx, guard.Request{}) },
		"a zero read-back": func() (any, error) { return call.ReadBack(ctx, guard.Request{}) },
		"a zero call":      func() (any, error) { return new(typed.Call).Status(ctx) },
		"a nil call":       func() (any, error) { return (*typed.Call)(nil).Status(ctx) },
		"no service":       func() (any, error) { return (*guard.Service)(nil).Open(ctx, "call") },
		"an empty call ID": func() (any, error) { return r.service.Begin(ctx, "", guard.Start{Number: jordanNumber}) },
		"a long call ID": func() (any, error) {
			return r.service.Begin(ctx, strings.Repeat("x", 257), guard.Start{Number: jordanNumber})
		},
		"no backend": func() (any, error) { return guard.New(ctx, r.policy, nil, guard.Options{}) },
		"no store":   func() (any, error) { return guard.New(ctx, r.policy, r.backend, guard.Options{Key: sampleKey}) },
		"a store and no key": func() (any, error) {
			return guard.New(ctx, r.policy, r.backend, guard.Options{Store: r.store})
		},
	} {
		if _, err := misuse(); err == nil {
			t.Errorf("%s is accepted", name)
		}
	}
}
