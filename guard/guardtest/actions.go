package guardtest

import (
	"reflect"
	"slices"
	"strings"
	"testing"
)

func (p *player) playCase(t *testing.T, a Action, row Case) {
	said := Lines{}
	for _, tier := range p.Tiers {
		t.Run(tier.String(), func(t *testing.T) {
			got := p.playRequest(t, a, row, tier, row.Want.at(tier))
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
	s.returns, s.quote = a.Returns, a.Quote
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
		expect(t, "the exit", got.exit, row.Exits[got.result])
	}
	if backendSaidNo := row.Backend != nil && want != Denied && len(s.acted) > 0; want != "ok" && want != "noted" && !backendSaidNo {
		expect(t, "times that the backend acted", len(s.acted), 0)
		return got
	}
	if len(s.acted) != 1 {
		t.Fatalf("the backend acted %d times, want once", len(s.acted))
	}
	hasCustomer := rank(tier) > 0 || a.Protective
	if row.Stored && hasCustomer {
		request = build(reflect.TypeOf(a.Request), a.Inputs)
	}
	act := s.acted[0]
	expect(t, "the backend's method", act.action, a.Name)
	expect(t, "the backend's inputs", act.request, request)
	expect(t, "the permit is for the customer", act.customer == sampleCustomer+s.roleAt(tier), hasCustomer)
	expect(t, "the permit has a key", act.key != "", a.Irreversible)
	if a.Quote != nil {
		expect(t, "the backend's quote", s.approved, build(reflect.TypeOf(s.approved), a.Quote, row.Quote))
	}
	if tier == p.topTier() && row.Backend == nil {
		expectNotices(t, a, row, readBack.says)
	}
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

// expectNotices requires a row's notices in a read-back, and none that only other rows have.
func expectNotices(t *testing.T, a Action, row Case, said string) {
	t.Helper()
	for _, notice := range row.Notices {
		expectWords(t, said, notice)
		said = strings.Replace(said, notice, "", 1)
	}
	for _, other := range a.Cases {
		for _, notice := range other.Notices {
			if notice != "" && !slices.Contains(row.Notices, "") && strings.HasPrefix(strings.TrimSpace(said), notice) {
				t.Errorf("the caller heard the notice %q, which this request does not need", notice)
			}
		}
	}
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
	want, _, notDone := strings.Cut(a.Cases[0].Want.at(p.Tiers[0]), ",")
	expect(t, "result", got.result, want)
	expect(t, "the backend acted", len(s.acted) == 1, want == "noted" && !notDone)
}

// perform makes a request through the action's own method. The output is empty if it has no returns.
func perform(call object, a Action, request any, repeat bool) (readBack, got outcome, output []reflect.Value) {
	call.t.Helper()
	if a.Irreversible || a.Notices {
		// A read-back that lacks a value is an error, and the request must then not run.
		if out, err := invoke(call.MethodByName("ReadBack"), request); err == nil {
			readBack = outcomeOf(out[0])
		}
	}
	if repeat {
		again := readBack.again
		if readBack.result != "ok" { // A request with a quote can be stopped before it is read back.
			again = reference
		}
		call.Value = call.MethodByName("Repeating").Call([]reflect.Value{reflect.ValueOf(again)})[0]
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
