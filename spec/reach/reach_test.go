package reach_test

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"disclosegen/internal/testenv"
	"disclosegen/spec/reach"
	"disclosegen/spec/spectest"
	"disclosegen/templates/guard/policy"
	"disclosegen/templates/guard/value"
)

func TestReachGivesTheShortestCallToEachTier(t *testing.T) {
	p := spectest.Example(t, "bank").Policy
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
		s := spectest.Drafts().Draw(t, "spec").Spec(t)
		p, w := s.Policy, spectest.Worlds(s).Draw(t, "world")
		listed := map[[2]string]bool{}
		for _, state := range reach.All(p) {
			listed[[2]string{p.StageName(state.Stage), p.TierName(state.Tier)}] = true
			if slices.ContainsFunc(state.Steps, func(step reach.Step) bool { return step.Factor != nil && step.Factor.PerAction }) {
				continue // it needs a request
			}
			turns := spectest.Play(t, s, complete(p, w), spectest.ViaGate, opsOf(p, state.Steps, w.Customers[0]))
			if got := turns[len(turns)-1].Reply; got.Stage != p.StageName(state.Stage) || got.Tier != p.TierName(state.Tier) {
				t.Fatalf("%v should reach %s at %s, and gives %s", state.Steps, p.StageName(state.Stage), p.TierName(state.Tier), got.Body)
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

// complete gives the first customer every value, and a record of each kind that is old enough for anything.
func complete(p *policy.Policy, w spectest.World) spectest.World {
	c := *w.Customers[0]
	c.Profile, c.Records = map[string]any{}, map[string][]policy.OnFile{}
	for _, f := range p.Fields {
		c.Profile[f.Name] = append(slices.Clone(f.Values), "a value")[0]
	}
	for _, r := range p.Records {
		c.Records[r.Name] = []policy.OnFile{{Parts: value.Parts{"a", "b", "c"}, Since: new(spectest.Clock).Now().AddDate(-1, 0, 0)}}
	}
	return spectest.World{Facts: c.Profile, Customers: []*spectest.Customer{&c}}
}

func opsOf(p *policy.Policy, steps []reach.Step, c *spectest.Customer) (ops []spectest.Op) {
	for _, step := range steps {
		for _, op := range spectest.StepOps(p, step, c) {
			op.Call = "call"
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
