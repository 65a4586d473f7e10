package reach_test

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"disclosegen/guard"
	"disclosegen/guard/policy"
	"disclosegen/guard/value"
	"disclosegen/internal/test/spectest"
	"disclosegen/internal/test/testenv"
	"disclosegen/spec/reach"
)

func TestReachGivesTheShortestCallToEachTier(t *testing.T) {
	source, err := os.ReadFile("../testdata/bank.cue")
	if err != nil {
		t.Fatal(err)
	}
	p := spectest.Parse(t, string(source)).Policy
	shortest := map[string]string{}
	for _, state := range slices.Backward(reach.All(p)) {
		shortest[p.TierName(state.Tier)] = fmt.Sprint(p.StageName(state.Stage), state.Steps)
	}
	for tier, want := range map[string]string{
		"none":   "always[calls from any number]",
		"low":    "confirmed[calls from the customer's number says yes]",
		"medium": "verified[calls from any number gives the customer's identifier passes passphrase]",
		"high":   "verified[calls from any number gives the customer's identifier passes passphrase passes one_time_code]",
	} {
		if shortest[tier] != want {
			t.Errorf("%s: got %s, want %s", tier, shortest[tier], want)
		}
	}
	for _, state := range reach.Using(p, func(step reach.Step) bool { return step.Move != reach.PassesFactor }) {
		if state.Tier > 1 {
			t.Errorf("%v reaches %s with no factor", state.Steps, p.TierName(state.Tier))
		}
	}
}

func TestReachAgreesWithRealCalls(t *testing.T) {
	testenv.Check(t, 60, func(t *rapid.T) {
		s := spectest.FullDrafts().Draw(t, "spec").Spec(t)
		p, w := s.Policy, spectest.Worlds(s).Draw(t, "world")
		listed := map[[2]string]bool{}
		for _, own := range reach.All(p) {
			listed[[2]string{p.StageName(own.Stage), p.TierName(own.Tier)}] = true
			for i, stage := range p.Stages[:own.Stage+1] {
				if stage.Notice != "" { // one that cannot be said holds the call back
					listed[[2]string{stage.Name, p.TierName(own.Tier)}] = true
					listed[[2]string{p.Stages[i-1].Name, p.TierName(own.Tier)}] = true
				}
			}
			if slices.ContainsFunc(own.Steps, func(step reach.Step) bool { return step.Factor != nil && step.Factor.PerAction }) {
				continue // it needs a request
			}
			for _, state := range append(own.InRoles(p), own) {
				w := complete(p, w)
				player := spectest.NewPlayer(t, p, w, spectest.ViaGate)
				player.Play(opsOf(p, state.Steps, w))
				call := player.Open("call")
				if _, role := call.ActingFor(); call.Stage() != state.Stage || call.Standing() != state.Standing ||
					call.Verified() != state.Verified || role != cmp.Or(state.Role, policy.Self) {
					t.Fatalf("%v should reach %+v, and reaches stage %d with %+v as %s", state.Steps, state, call.Stage(), call.Standing(), role)
				}
			}
		}
		ops := slices.DeleteFunc(spectest.Calls(s, w).Draw(t, "calls"), func(op spectest.Op) bool { return op.Kind == spectest.OpSignIn })
		for _, turn := range spectest.Play(t, s, w, spectest.ViaGate, ops) {
			if got := turn.Reply; got.Stage != "" && !listed[[2]string{got.Stage, got.Tier}] {
				t.Fatalf("a call got to what All does not list: %s", got.Body)
			}
		}
	})
}

// complete gives the first customer every value, a record of each kind that is old enough for
// anything, and someone to act for. No unless that spectest draws holds for the last of a field's values.
func complete(p *policy.Policy, w spectest.World) spectest.World {
	c, context := *w.Customers[0], map[string]string{}
	c.Profile, c.Records = map[string]any{}, map[string][]policy.OnFile{}
	c.Subjects = []guard.Subject{{Customer: "ward", Role: "carer", Label: "Sam"}}
	for _, f := range p.Fields {
		c.Profile[f.Name] = f.Type.Samples(f.Type.Typical())[0]
		if f.Type.Base() == policy.TypeText && f.Typed() {
			c.Profile[f.Name] = f.Example(0)
		}
		if f.Values != nil {
			c.Profile[f.Name], context[f.Name] = f.Values[len(f.Values)-1], f.Values[len(f.Values)-1]
		}
	}
	c.FillAnswerFields(p)
	for _, r := range p.Records {
		var parts value.Parts
		for i := range r.Parts {
			parts = append(parts, r.Form(i).Example(i))
		}
		c.Records[r.Name] = []policy.OnFile{{Parts: parts, Since: new(spectest.Clock).Now().AddDate(-1, 0, 0)}}
	}
	return spectest.World{Facts: c.Profile, Context: context, Customers: []*spectest.Customer{&c}}
}

func opsOf(p *policy.Policy, steps []reach.Step, w spectest.World) (ops []spectest.Op) {
	for _, step := range steps {
		for _, op := range spectest.StepOps(p, step, w.Customers[0]) {
			if op.Call = "call"; op.Kind == spectest.OpBegin {
				op.Context = w.Context
			}
			ops = append(ops, op)
		}
	}
	return ops
}

func TestOnlyAFactorOpensRolesAndEndsBlindness(t *testing.T) {
	p := spectest.Parse(t, `name: "a", service: "A", tiers: ["none", "low", "high"]
stages: [{name: "known", on: "verification", tier: "low"}]
identifier: grants: "low"
factors: pin: {grants: "high", ask: "PIN?"}
roles: parent: about: "A parent."
actions: stop: {about: "Stop.", tier: "none", protective: true}
actions: book: {about: "Book.", tier: "high", roles: ["parent"]}`).Policy
	var got []string
	for _, own := range reach.All(p) {
		for _, s := range append([]reach.State{own}, own.InRoles(p)...) {
			got = append(got, fmt.Sprint(p.TierName(s.Tier), " ", s.Role, " ", s.Blind(p.Action("stop")), s.MayAsk(p, p.Action("book"))))
		}
	}
	if want := []string{"none  true false", "low  true false", "high  false false", "high parent false true"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
