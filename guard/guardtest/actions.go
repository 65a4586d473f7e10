package guardtest

import (
	"reflect"
	"strings"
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
	s.wait(-row.Ago)
	for _, inputs := range row.Earlier {
		perform(s.signIn(p.topTier()), a, build(reflect.TypeOf(a.Request), a.Inputs, row.Inputs, inputs), false)
	}
	s.wait(row.Ago)
	expect(t, "earlier requests done", len(s.acted), len(row.Earlier))
	s.acted = nil
	readBack, got, output := perform(s.signIn(tier), a, request, row.Repeat)
	if got.result == "noted" && len(s.acted) == 0 {
		got.summary += ", not done"
	}
	if want != Denied {
		expect(t, "result", got.summary, want)
	}
	if backendSaidNo := row.Backend != nil && want != Denied && len(s.acted) > 0; want != "ok" && want != "noted" && !backendSaidNo {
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
	expect(t, "the permit is for the customer", act.customer == sampleCustomer+s.roleAt(tier), rank(tier) > 0 || a.Protective)
	expect(t, "the permit has a key", act.key != "", a.Irreversible)
	if row.Name == a.Cases[0].Name && tier == p.topTier() {
		expectWords(t, readBack.says, a.ReadBack)
	}
	if want == "ok" {
		expect(t, "it has the reference", got.reference == reference, a.Irreversible)
		for _, returned := range output {
			expect(t, "returns", returned.Interface(), build(returned.Type(), a.Returns, a.Labels))
		}
	}
	return got
}

// playClosed makes the usual request of a protective action after a "no", from a number that is nobody's.
func (p *player) playClosed(t *testing.T, a Action) {
	s := p.newScene(t, Case{})
	call, request := s.begin("Begin", UnknownNumber), build(reflect.TypeOf(a.Request), a.Inputs)
	expect(t, "closed", call.step("Answer", "no").closed, true)
	if a.SearchesRecords {
		_, got, _ := perform(call, a, request, false)
		expect(t, "it needs the identifier", got.needsIdentifier, true)
		p.Identifier.Questions.expectAsked(t, call.step("AskIdentifier"))
	}
	identify(call, p.Identifier.Questions.right())
	_, got, _ := perform(call, a, request, false)
	want, _, notDone := strings.Cut(a.Cases[0].Want[0], ",")
	expect(t, "result", got.result, want)
	expect(t, "the backend acted", len(s.acted) == 1, want == "noted" && !notDone)
}

// perform makes a request through the action's own method. The output is empty if it has no returns.
func perform(call object, a Action, request any, repeat bool) (readBack, got outcome, output []reflect.Value) {
	call.t.Helper()
	if a.Irreversible {
		readBack = outcomeOf(call.must("ReadBack", request))
	}
	if repeat {
		call.Value = call.MethodByName("Repeating").Call([]reflect.Value{reflect.ValueOf(readBack.again)})[0]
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
