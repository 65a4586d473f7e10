package spec_test

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"disclosegen/spec"
	"disclosegen/spec/spectest"
	"disclosegen/templates/guard/policy"
	"disclosegen/templates/guard/value"
)

func TestReachGivesTheShortestCallToEachTier(t *testing.T) {
	s := spectest.Example(t, "bank")
	shortest := map[string]string{}
	for _, state := range slices.Backward(s.Reach()) {
		shortest[state.Tier.Name] = fmt.Sprint(state.Stage.Name, state.Steps)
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
	for _, state := range s.Search().Reach(func(step spec.Step) bool { return step.Move != spec.PassesFactor }) {
		if state.Tier.Rank > 1 {
			t.Errorf("%v reaches %s with no factor", state.Steps, state.Tier.Name)
		}
	}
}

func TestReachAgreesWithRealCalls(t *testing.T) {
	spectest.Check(t, 60, func(t *rapid.T) {
		s := spectest.Drafts().Draw(t, "spec").Spec(t)
		w := spectest.Worlds(s).Draw(t, "world")
		listed := map[[2]string]bool{}
		for _, state := range s.Reach() {
			listed[[2]string{state.Stage.Name, state.Tier.Name}] = true
			if slices.ContainsFunc(state.Steps, func(step spec.Step) bool { return step.Factor != nil && step.Factor.PerAction }) {
				continue // it needs a request
			}
			turns := spectest.Play(t, s, complete(s, w), spectest.ViaGate, opsOf(state.Steps, w.Customers[0]))
			if got := turns[len(turns)-1].Reply; got.Stage != state.Stage.Name || got.Tier != state.Tier.Name {
				t.Fatalf("%v should reach %s at %s, and gives %s", state.Steps, state.Stage.Name, state.Tier.Name, got.Body)
			}
		}
		ops := slices.DeleteFunc(spectest.Calls(s, w).Draw(t, "calls"), func(op spectest.Op) bool { return op.Kind == spectest.OpSignIn })
		for _, turn := range spectest.Play(t, s, w, spectest.ViaGate, ops) {
			if got := turn.Reply; got.Stage != "" && !listed[[2]string{got.Stage, got.Tier}] {
				t.Fatalf("a call got to what Reach does not list: %s", got.Body)
			}
		}
	})
}

// complete gives the first customer every value, and a record of each kind that is old enough for anything.
func complete(s *spec.Spec, w spectest.World) spectest.World {
	c := *w.Customers[0]
	c.Profile, c.Records = map[string]any{}, map[string][]policy.OnFile{}
	for _, f := range s.Fields {
		c.Profile[f.Name] = append(slices.Clone(f.Values), "a value")[0]
	}
	for _, r := range s.Records {
		c.Records[r.Name] = []policy.OnFile{{Parts: value.Parts{"a", "b", "c"}, Since: new(spectest.Clock).Now().AddDate(-1, 0, 0)}}
	}
	return spectest.World{Facts: c.Profile, Customers: []*spectest.Customer{&c}}
}

func opsOf(steps []spec.Step, c *spectest.Customer) (ops []spectest.Op) {
	for _, step := range steps {
		for _, op := range spectest.StepOps(step, c) {
			op.Call = "call"
			ops = append(ops, op)
		}
	}
	return ops
}
