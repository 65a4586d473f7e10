package review

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"disclosegen/guard"
	"disclosegen/guard/policy"
	"disclosegen/guard/value"
	"disclosegen/internal/test/spectest"
	"disclosegen/internal/test/testenv"
)

// holdings is the first customer of a world, who has made no request yet.
type holdings struct{ spectest.World }

func (holdings) HasCustomer() bool { return true }
func (holdings) Now() time.Time    { return new(spectest.Clock).Now() }

func (h holdings) Records(r *policy.Record) []policy.OnFile { return h.Customers[0].Records[r.Name] }

func (h holdings) Field(f *policy.Field) any {
	if f.IsFact() {
		return h.Facts[f.Name]
	}
	return h.Customers[0].Profile[f.Name]
}

func (holdings) Total(*policy.Action, string, time.Duration) (value.Decimal, bool) {
	return value.Cents(0), true
}

// applying returns the rows of an action's table that a request falls under. It reports
// false for one that the table is not about: an invalid one, a near miss, or a record from the future.
func applying(v *view, a *action, w spectest.World, op spectest.Op) (rows []*circumstance, told bool) {
	written, _ := json.Marshal(op.Inputs)
	inputs, decoder := map[string]any{}, json.NewDecoder(bytes.NewReader(written))
	decoder.UseNumber()
	_ = decoder.Decode(&inputs)
	for name, raw := range inputs {
		inputs[name], _ = v.ParseInput(a.Input(name), raw)
	}
	e, _ := v.Gather(v.Check(a.Action, inputs), holdings{w})
	if slices.ContainsFunc(e.Inputs, func(in policy.InputEvidence) bool {
		return in.Source == policy.SourceInvalid || in.NearDated || in.NearUndated || in.Age < 0
	}) {
		return nil, false
	}
	for i, c := range a.circumstances {
		if c.when != nil && e.When[c.index] || c.when == nil && c.provenance == provenanceOf(c.input, e.Inputs[c.index]) {
			rows = append(rows, &a.circumstances[i])
		}
	}
	return rows, true
}

func provenanceOf(in *policy.Input, found policy.InputEvidence) provenance {
	switch {
	case found.Source == policy.SourceStated:
		return stated
	case found.Source == policy.SourceUndated && in.CoolingOff() > 0:
		return undated
	case found.Age < in.CoolingOff():
		return recent
	}
	return onFile
}

// A request is done if each row that it falls under allows it, and not otherwise.
func TestRequestsEndAsTheirTableSays(t *testing.T) {
	checked := seen{}
	testenv.Check(t, 200, func(t *rapid.T) {
		v, world, calls := draw(t, spectest.FullDrafts())
		for _, request := range requestsIn(calls) {
			a := v.actions[slices.Index(v.Actions, v.Action(request.Action))]
			rows, told := applying(v, a, world, request)
			for tier := policy.Tier(1); v.HasTier(tier) && told; tier++ {
				if v.toTier[tier].empty() || a.Protective && tier < v.FirstVerifiedTier() {
					continue
				}
				want := true
				for _, c := range append(rows, nil) {
					outcome, _, _ := strings.Cut(v.outcome(a, c).id, "-")
					want = want && outcome == "allowed" && a.decide(aboveAll, c).Needs <= tier
					checked[outcome]++
				}
				request.Call, request.Decline = "call", ""
				signIn := spectest.Op{Kind: spectest.OpSignIn, Call: "call", Customer: world.Customers[0].ID, Tier: v.Tiers[tier]}
				turns := spectest.NewPlayer(t, v.Policy, world, spectest.ViaGate).Play([]spectest.Op{signIn, request, request.ReadBack(), request})
				if turns[0].Reply.Error != "" || a.Irreversible && turns[2].Reply.Error != "" { // a notice or the read-back lacks a value
					continue
				}
				if a.Irreversible && len(turns[1].Deeds) > 0 {
					t.Fatalf("%s ran before it was read back", a.Name)
				}
				if done := len(turns[3].Deeds) > 0; done != want {
					t.Fatalf("at %s the review says %t, but: %+v", v.Tiers[tier], want, turns[3])
				}
				checked[fmt.Sprint(want)]++
			}
		}
	})
	checked.require(t, "true", "false", "allowed", "refused", "waits")
}

// Each risk of a stranger's is listed if a call can show it, and not otherwise.
func TestRisksAreReal(t *testing.T) {
	checked := seen{}
	testenv.Check(t, 150, func(t *rapid.T) {
		v, world, _ := draw(t, spectest.FullDrafts())
		printed, customer := pageOf(v).find(risksSection.anchor), world.Customers[0]
		player := spectest.NewPlayer(t, v.Policy, world, spectest.ViaGate)
		calls := 0
		ring := func(number string, ops ...spectest.Op) []spectest.Turn {
			calls++
			ops = slices.Concat([]spectest.Op{{Kind: spectest.OpBegin, Number: number, Context: world.Context}}, ops)
			for i := range ops {
				ops[i].Call = fmt.Sprint("call-", calls)
			}
			return player.Play(ops)
		}
		last := func(turns []spectest.Turn) spectest.Reply { return turns[len(turns)-1].Reply }
		listed := func(id string, shown bool) {
			if checked[fmt.Sprint(id, " ", shown)]++; printed.has(id) != shown {
				t.Fatalf("a call shows %q to be %t, against:\n%s", id, shown, printed)
			}
		}
		identify := spectest.Op{Kind: spectest.OpIdentify, Identifier: customer.Identifier}
		nobody := spectest.Op{Kind: spectest.OpIdentify, Identifier: spectest.SampleIdentifier(v.Policy, 99)}
		listed("identifier-is-enough", !reflect.DeepEqual(last(ring("", identify)), last(ring("", nobody))))
		listed("staff", last(ring("", spectest.Op{Kind: spectest.OpHandoff, Reason: guard.HandoffAsked})).Error == "")

		for _, a := range v.Actions {
			if request := (spectest.Op{Kind: spectest.OpAction, Action: a.Name}); a.Protective && a.Inputs == nil {
				turns := ring(strangersNumber, spectest.Op{Kind: spectest.OpAnswer, Answer: policy.AnswerNo}, request.ReadBack(), request)
				listed("protective", len(turns[3].Deeds) > 0)
			}
		}

		for _, f := range v.Factors {
			if !v.Identified(v.Start(false)).MayTry(f) || f.Sent || hindered(v, means{"factor " + f.Name}, nil) {
				continue
			}
			right := slices.Concat([]spectest.Op{identify}, spectest.StepOps(v.Policy, passes(f), customer))
			getsIn := func() bool { return ring("", right...)[3].Reply.Result == guard.ResultOK }
			if last(ring("", right...)).Error != "" { // a line lacks a value
				break
			}
			listed("secret-is-enough", getsIn())
			wrong := spectest.Op{Kind: spectest.OpVerify, Factor: f.Name, Customer: world.Customers[1].ID}
			closed := last(ring("", slices.Concat(right[:2], slices.Repeat([]spectest.Op{wrong}, v.Lockout.Attempts))...)).Closed
			player.Clock.Advance(v.Lockout.Lasts - time.Second)
			locked := !getsIn()
			player.Clock.Advance(time.Second)
			listed("lock-out", closed && locked && getsIn())
		}
	})
	checked.require(t, "identifier-is-enough true", "identifier-is-enough false", "staff true",
		"protective true", "secret-is-enough true", "lock-out true")
}
