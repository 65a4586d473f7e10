package guardtest

import (
	"reflect"
	"testing"
)

func (p *player) playCase(t *testing.T, a Action, row Case) {
	said := Lines{}
	for i, tier := range p.Tiers {
		t.Run(tier.String(), func(t *testing.T) {
			got := p.playRequest(t, a, row, tier, row.Want[i])
			said[got.result] = got.says
		})
	}
	for result, line := range row.Says {
		if words, played := said[result]; played { // -run may have left its tier out
			expectWords(t, words, line)
		}
	}
}

func (p *player) playRequest(t *testing.T, a Action, row Case, tier Constant, want string) outcome {
	s := p.newScene(t, row)
	s.returns = a.Returns
	request := build(reflect.TypeOf(a.Request), a.Inputs, row.Inputs)
	if row.Again > 0 {
		perform(s.signIn(p.topTier()), a, request)
		s.wait(row.Again)
		s.acted = nil
	}
	readBack, got, output := perform(s.signIn(tier), a, request)
	if want != Denied {
		expect(t, "result", got.summary, want)
	}
	if backendSaidNo := row.Backend != nil && want != Denied && len(s.acted) > 0; want != "ok" && !backendSaidNo {
		expect(t, "times that the backend acted", len(s.acted), 0)
		return got
	}
	if len(s.acted) != 1 {
		t.Fatalf("the backend acted %d times, want once", len(s.acted))
	}
	if row.Stored {
		request = build(reflect.TypeOf(a.Request), a.Inputs)
	}
	act := s.acted[0]
	expect(t, "the backend's method", act.action, a.Name)
	expect(t, "the backend's inputs", act.request, request)
	expect(t, "the permit is for the customer", act.customer == sampleCustomer, rank(tier) > 0)
	expect(t, "the permit has a key", act.key != "", a.Irreversible)
	if row.Inputs == nil && row.Fields == nil && tier == p.topTier() {
		expectWords(t, readBack.says, a.ReadBack)
	}
	if want == "ok" {
		expect(t, "it has the reference", got.reference == reference, a.Irreversible)
		for _, returned := range output {
			expect(t, "returns", returned.Interface(), build(returned.Type(), a.Returns))
		}
	}
	return got
}

// perform makes a request through the action's own method. The output is empty if it has no returns.
func perform(call object, a Action, request any) (readBack, got outcome, output []reflect.Value) {
	call.t.Helper()
	if a.Irreversible {
		readBack = outcomeOf(call.must("ReadBack", request))
	}
	var args []any
	if len(a.Inputs) > 0 {
		args = []any{request}
	}
	out, err := invoke(call.MethodByName(a.Method), args...)
	if err != nil {
		call.t.Fatal(err)
	}
	return readBack, outcomeOf(out[len(out)-1]), out[:len(out)-1]
}
