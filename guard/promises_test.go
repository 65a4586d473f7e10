package guard_test

import (
	"bytes"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"disclosegen/guard"
	"disclosegen/internal/test/spectest"
	"disclosegen/internal/test/testenv"
	"disclosegen/spec"
)

var routes = []spectest.Route{spectest.ViaGate, spectest.ViaGo}

// forCalls checks a property of random calls, on random specs with random customers.
func forCalls(t *testing.T, drafts *rapid.Generator[*spectest.Draft], specs int, property func(*rapid.T, *spec.Spec, spectest.World, []spectest.Op)) {
	t.Helper()
	testenv.Check(t, specs, func(t *rapid.T) {
		s := drafts.Draw(t, "spec").Spec(t)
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
	kept = strings.ReplaceAll(kept, `"name":"words.`, "") // A line's place in the spec is no sample text.
	for _, text := range []string{"text1", "text2", "text9", "first", "helditem", "secret", "aguess", "id-40", "+1555", "words", "newline", "newvalue", "example.org", "iwouldlike"} {
		if strings.Contains(kept, text) {
			t.Fatalf("%q is in the log or the store:\n%q", text, kept)
		}
	}
}

// playJudged plays calls under the oracle, which holds all the promises but the one on inference.
func playJudged(t *rapid.T, s *spec.Spec, w spectest.World, route spectest.Route, ops []spectest.Op) []spectest.Turn {
	p, o := spectest.NewPlayer(t, s.Policy, w, route), newOracle(s, w)
	kept := keptBy(p)
	var turns []spectest.Turn
	for _, op := range ops {
		turns = append(turns, p.Do(op))
		if err := o.judge(turns[len(turns)-1]); err != nil {
			t.Fatalf("%v\nvia %s:\n%s", err, route, transcript(turns))
		}
	}
	requireNothingPrivate(t, kept())
	return turns
}

// keptBy returns a function that gives all that a player has logged or stored since.
func keptBy(p *spectest.Player) func() string {
	var stored bytes.Buffer
	inject := p.Store.After
	p.Store.After = func(key string, value []byte) error {
		stored.WriteString(key + "\n" + testenv.Readable(value))
		return inject(key, value)
	}
	return func() string {
		// The store's own errors are logged in full, since it holds no value.
		return strings.ReplaceAll(p.Log.String(), "store: "+spectest.ErrInjected.Error(), "") + stored.String()
	}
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
		if r[thing] < 10 && !t.Failed() && !testing.Short() { // -short plays a fifth of the calls
			t.Errorf("the calls reached %q only %d times", thing, r[thing])
		}
	}
}

func TestPromisesHoldOnRandomCalls(t *testing.T) {
	seen := reached{}
	forCalls(t, spectest.Drafts(), 200, func(t *rapid.T, s *spec.Spec, w spectest.World, ops []spectest.Op) {
		viaGate := playJudged(t, s, w, spectest.ViaGate, ops)
		viaGo := playJudged(t, s, w, spectest.ViaGo, ops)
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
	forCalls(t, spectest.Drafts(), 300, func(t *rapid.T, s *spec.Spec, w spectest.World, ops []spectest.Op) {
		ops = spectest.WithFaults(ops).Draw(t, "faults")
		for _, route := range routes {
			turns := playJudged(t, s, w, route, ops)
			seen.add(s, turns)
		}
	})
	seen.require(t, "action ok", "action duplicate", "action pending", "a lost outcome",
		"action unavailable", "verify unavailable", "answer unavailable", "field unavailable", "step_up unavailable")
}
