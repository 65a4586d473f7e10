package guard_test

import (
	"bytes"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"disclosegen/internal/testenv"
	"disclosegen/spec"
	"disclosegen/spec/spectest"
	"disclosegen/templates/guard"
	"disclosegen/templates/guard/policy"
)

var routes = []spectest.Route{spectest.ViaGate, spectest.ViaGo}

// forCalls checks a property of random calls, on random specs with random customers.
func forCalls(t *testing.T, specs int, property func(*rapid.T, *spec.Spec, spectest.World, []spectest.Op)) {
	t.Helper()
	testenv.Check(t, specs, func(t *rapid.T) {
		s := spectest.Drafts().Draw(t, "spec").Spec(t)
		for range 3 {
			w := spectest.Worlds(s).Draw(t, "world")
			property(t, s, w, spectest.Calls(s, w).Draw(t, "calls"))
		}
	})
}

func transcript(turns []spectest.Turn) string {
	var b strings.Builder
	for _, turn := range turns {
		fmt.Fprintf(&b, "%+v\n\t=> %+v asked %v\n", turn.Op, turn.Reply, turn.Asked)
	}
	return b.String()
}

// requireNothingPrivate looks for the sample texts that no log and no store may hold.
func requireNothingPrivate(t spectest.T, kept string) {
	t.Helper()
	kept = strings.ReplaceAll(strings.ToLower(kept), " ", "")
	for _, text := range []string{"text1", "text2", "text9", "first", "helditem", "secret", "aguess", "id-4", "+1555", "words", "newline", "newvalue"} {
		if strings.Contains(kept, text) {
			t.Fatalf("%q is in the log or the store:\n%q", text, kept)
		}
	}
}

// playJudged plays calls under the oracle, which holds all the promises but the one on inference.
func playJudged(t *rapid.T, s *spec.Spec, w spectest.World, route spectest.Route, ops []spectest.Op) ([]spectest.Turn, *oracle) {
	p, o := spectest.NewPlayer(t, s.Policy, w, route), newOracle(s, w)
	var stored bytes.Buffer
	inject := p.Store.After
	p.Store.After = func(key string, value []byte) error {
		stored.WriteString(key)
		stored.Write(value)
		return inject(key, value)
	}
	var turns []spectest.Turn
	for _, op := range ops {
		turns = append(turns, p.Do(op))
		if err := o.judge(turns[len(turns)-1]); err != nil {
			t.Fatalf("%v\nvia %s:\n%s", err, route, transcript(turns))
		}
	}
	// The store's own errors are logged in full, since it holds no value.
	log := strings.ReplaceAll(p.Log.String(), "store: "+spectest.ErrInjected.Error(), "")
	requireNothingPrivate(t, log+stored.String())
	return turns, o
}

// reached counts what the calls got to, so that a test cannot pass on shallow ones.
type reached map[string]int

func (r reached) add(s *spec.Spec, turns []spectest.Turn) {
	for _, turn := range turns {
		op, reply := turn.Op, turn.Reply
		r[strings.TrimSpace(fmt.Sprint(op.Kind, " ", reply.Result, reply.Error))]++
		for what, happened := range map[string]bool{
			"a code to a record":         len(turn.Codes) > 0 && turn.Codes[0].To != nil,
			"an approval":                op.Kind == spectest.OpVerify && reply.Result == guard.ResultOK && byName(s.Factors, op.Factor).PerAction,
			"a deed on an approval":      len(turn.Deeds) > 0 && reply.Tier != "" && slices.Index(s.Tiers, reply.Tier) < int(byName(s.Actions, op.Action).Tier),
			"a deed on a record":         len(turn.Deeds) > 0 && strings.Contains(fmt.Sprint(turn.Deeds[0].Inputs), "Held"),
			"a row raising the tier":     reply.Needs != "" && op.Kind == spectest.OpAction && reply.Needs != s.TierName(byName(s.Actions, op.Action).Tier),
			"a request when closed":      op.Kind == spectest.OpAction && reply.Closed,
			"a notice of an earlier run": says(reply.Ask, s.Words.Earlier),
			"a lost outcome":             len(turn.Deeds) > 0 && reply.Result == guard.ResultPending,
			"the fifth tier":             reply.Tier == "top",
		} {
			if happened {
				r[what]++
			}
		}
	}
}

func (r reached) require(t *testing.T, things ...string) {
	t.Helper()
	t.Log(r)
	for _, thing := range things {
		if r[thing] < 10 && !t.Failed() {
			t.Errorf("the calls reached %q only %d times", thing, r[thing])
		}
	}
}

func TestPromisesHoldOnRandomCalls(t *testing.T) {
	seen := reached{}
	forCalls(t, 200, func(t *rapid.T, s *spec.Spec, w spectest.World, ops []spectest.Op) {
		viaGate, _ := playJudged(t, s, w, spectest.ViaGate, ops)
		viaGo, _ := playJudged(t, s, w, spectest.ViaGo, ops)
		seen.add(s, viaGate)
		for i, turn := range viaGate {
			if turn.Op.Kind != spectest.OpField && !reflect.DeepEqual(inCommon(turn.Reply), inCommon(viaGo[i].Reply)) {
				t.Fatalf("Go gave %+v\nand the gate\n%s", viaGo[i].Reply, transcript(viaGate[:i+1]))
			}
		}
	})
	seen.require(t,
		"action ok", "action duplicate", "action step_up_required", "action cooling_off", "action refused", "action declined",
		"action read_back_required", "verify incomplete", "a notice of an earlier run",
		"verify ok", "verify wrong", "verify locked_out", "verify refused", "field ok", "field missing", "read_back ok",
		"a code to a record", "an approval", "a deed on an approval", "a deed on a record", "a row raising the tier",
		"a request when closed", "the fifth tier")
}

func inCommon(r spectest.Reply) spectest.Reply {
	r.Stage, r.Tier, r.Closed, r.Name, r.Returns, r.Body = "", "", false, "", nil, ""
	return r
}

func TestPromisesHoldThroughFailures(t *testing.T) {
	seen := reached{}
	forCalls(t, 300, func(t *rapid.T, s *spec.Spec, w spectest.World, ops []spectest.Op) {
		ops = spectest.WithFaults(ops).Draw(t, "faults")
		for _, route := range routes {
			turns, _ := playJudged(t, s, w, route, ops)
			seen.add(s, turns)
		}
	})
	seen.require(t, "action ok", "action duplicate", "action pending", "a lost outcome",
		"action unavailable", "verify unavailable", "answer unavailable", "field unavailable", "step_up unavailable")
}

func requireSameAnswers(t *rapid.T, what string, a, b []spectest.Turn) {
	for i := range a {
		if !reflect.DeepEqual(a[i].Reply, b[i].Reply) {
			t.Fatalf("with %s the last answer is\n%+v\nand not as in\n%s", what, b[i].Reply, transcript(a[:i+1]))
		}
	}
}

func TestUnearnedFactsChangeNoAnswer(t *testing.T) {
	seen := reached{}
	forCalls(t, 100, func(t *rapid.T, s *spec.Spec, w spectest.World, ops []spectest.Op) {
		ops = ops[:rapid.IntRange(1, len(ops)).Draw(t, "length")]
		ops = append(slices.Clip(ops), probes(s, ops[len(ops)-1].Call, spectest.Calls(s, w).Draw(t, "probes"))...)
		for _, route := range routes {
			turns, o := playJudged(t, s, w, route, ops)
			twin := w
			twin.Customers = nil
			for n, c := range w.Customers {
				twin.Customers = append(twin.Customers, withEarned(spectest.Customers(s, n+3).Draw(t, "twin"), c, o, ops))
			}
			requireSameAnswers(t, "other unearned facts", turns, spectest.Play(t, s, twin, route, ops))
			if o.stage > 0 && !reflect.DeepEqual(w.Customers[0].Profile, twin.Customers[0].Profile) {
				seen["other fields"]++
			}
			if o.tier > 0 && !reflect.DeepEqual(w.Customers[0].Records, twin.Customers[0].Records) {
				seen["other records"]++
			}
		}
	})
	seen.require(t, "other fields", "other records")
}

// probes asks a call for every field, and makes the requests among ops.
func probes(s *spec.Spec, call string, ops []spectest.Op) (probes []spectest.Op) {
	for _, f := range s.Fields {
		probes = append(probes, spectest.Op{Kind: spectest.OpField, Call: call, Field: f.Name})
	}
	for _, op := range ops {
		if op.Call = call; op.Action != "" || op.Response != "" {
			probes = append(probes, op)
		}
	}
	return probes
}

// withEarned gives a twin what the calls earned of a customer. That includes what an
// action's rows test, once a call has held the action's tier.
func withEarned(twin, c *spectest.Customer, o *oracle, ops []spectest.Op) *spectest.Customer {
	twin.ID, twin.Number, twin.Identifier = c.ID, c.Number, c.Identifier
	field := func(f *policy.Field) { twin.Profile[f.Name] = c.Profile[f.Name] }
	record := func(name string) { twin.Records[name] = c.Records[name] }
	for _, f := range o.spec.Fields {
		if min(int(f.Speak), int(f.Memory)) <= o.stage || f == o.spec.NameField() {
			field(f)
		}
	}
	for _, a := range o.spec.Actions {
		for _, in := range a.Inputs {
			if int(a.Tier) <= o.tier && in.Record != "" {
				record(in.Record)
			}
		}
		for _, w := range a.When {
			if is, ok := w.Test.(policy.Is); ok && int(a.Tier) <= o.tier {
				field(o.spec.Field(is.Field))
			} else if within, ok := w.Test.(policy.Within); ok && int(a.Tier) <= o.tier {
				record(within.Changed)
			}
		}
	}
	for _, op := range ops {
		if op.Kind == spectest.OpVerify && op.Customer != "" && byName(o.spec.Factors, op.Factor).SentTo != nil {
			record(byName(o.spec.Factors, op.Factor).SentTo.Record) // whoever reads out a code knows that it came
		}
	}
	maps.DeleteFunc(twin.Profile, func(_ string, value any) bool { return value == nil })
	return twin
}

func TestAStrangerCannotTellWhoIsACustomer(t *testing.T) {
	seen := reached{}
	forCalls(t, 60, func(t *rapid.T, s *spec.Spec, w spectest.World, ops []spectest.Op) {
		knowing := slices.DeleteFunc(ops, func(op spectest.Op) bool { return op.Kind == spectest.OpSignIn || op.Kind == spectest.OpWait })
		guessing := slices.Clone(knowing)
		for i := range knowing {
			if s.NameField() != nil {
				knowing[i].Number = ""
			}
			guessing[i] = knowing[i]
			guessing[i].Customer = ""
		}
		nobody := w
		nobody.Customers = nil
		for _, route := range routes {
			unknown := spectest.Play(t, s, nobody, route, guessing)
			seen.add(s, unknown)
			requireSameAnswers(t, "known customers", unknown, spectest.Play(t, s, w, route, guessing))

			locked, broken := spectest.NewPlayer(t, s.Policy, w, route), spectest.NewPlayer(t, s.Policy, w, route)
			lockEveryone(locked, s)
			requireSameAnswers(t, "locked customers and the right secrets", unknown, locked.Play(knowing))

			inject := broken.Backend.Before
			broken.Backend.Before = func(name string) error {
				if slices.Contains([]string{"Profile", "Records", "Send", "Check"}, name) {
					return spectest.ErrInjected
				}
				return inject(name)
			}
			requireSameAnswers(t, "a backend that fails for known customers", unknown, broken.Play(guessing))
		}
	})
	seen.require(t, "verify wrong", "verify locked_out", "step_up step_up_required", "action step_up_required")
}

func lockEveryone(p *spectest.Player, s *spec.Spec) {
	f := s.Factors[0]
	for _, c := range p.Backend.Customers {
		call := "locking " + c.ID
		p.Do(spectest.Op{Kind: spectest.OpSignIn, Call: call, Customer: c.ID, Tier: s.TierName(f.Needs)})
		p.Do(spectest.Op{Kind: spectest.OpStepUp, Call: call, Factor: f.Name})
		for range s.Lockout.Attempts {
			p.Do(spectest.Op{Kind: spectest.OpVerify, Call: call, Factor: f.Name, Secret: "000000"})
		}
	}
}
