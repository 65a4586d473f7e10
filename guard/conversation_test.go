package guard_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"disclosegen/guard/talk"
	"disclosegen/internal/test/spectest"
	"disclosegen/internal/test/testenv"
	"disclosegen/spec"
)

// forConversations checks a property of random conversations, on random specs with every key.
func forConversations(t *testing.T, specs int, property func(*rapid.T, *caller)) {
	t.Helper()
	testenv.Check(t, specs, func(t *rapid.T) {
		s := spectest.FullDrafts().Draw(t, "spec").Spec(t)
		for range 2 {
			property(t, newCaller(t, s, spectest.Worlds(s).Draw(t, "world")))
		}
	})
}

// dialogue writes down the last call among some turns.
func dialogue(turns []spectest.Turn) string {
	var b strings.Builder
	for _, turn := range turns {
		if e, r := turn.Op.Event, turn.Reply.Turn; turn.Op.Call == turns[len(turns)-1].Op.Call {
			fmt.Fprintf(&b, "%s %s %q %v played %v, fault %v\n\t=> %s/%s %v %s %v model %t %s, asked %v\n",
				e.ID, e.Type, e.Text+e.Keys, e.Calls, e.Played, turn.Failed, r.Stage, r.Tier, r.Say, r.Expects, r.Results, r.Model != nil, turn.Reply.Error, turn.Asked)
		}
	}
	return b.String()
}

// converse makes calls on two replicas, under the judge.
func converse(t *rapid.T, c *caller, calls int) (turns []spectest.Turn) {
	p := spectest.NewPlayer(t, c.spec.Policy, c.world, spectest.ViaGate)
	kept := keptBy(p)
	j := &judge{spec: c.spec, world: c.world, calls: map[string]*hearing{}, keys: map[string]bool{}}
	c.play = func(meant cue) spectest.Turn {
		meant = meant.filledIn(p.Backend)
		turn := p.Do(meant.op)
		turns = append(turns, turn)
		if err := j.judge(meant, turn); err != nil {
			t.Fatalf("%v\n%s", err, dialogue(turns))
		}
		return turn
	}
	c.calls(calls)
	requireNothingPrivate(t, kept())
	return turns
}

func replay(p *spectest.Player, cues []cue) (turns []spectest.Turn) {
	for _, meant := range cues {
		turns = append(turns, p.Do(meant.filledIn(p.Backend).op))
	}
	return turns
}

func (r reached) addConversation(s *spec.Spec, turns []spectest.Turn) {
	for _, turn := range turns {
		reply, body := turn.Reply.Turn, turn.Reply.Body
		r["expects "+string(reply.Expects)]++
		for _, ended := range reply.Results {
			r[ended.Result]++
		}
		did := func(wanted func(spectest.Deed) bool) bool { return slices.ContainsFunc(turn.Deeds, wanted) }
		for what, happened := range map[string]bool{
			"an irreversible deed":    did(func(d spectest.Deed) bool { return d.Key != "" }),
			"a deed after a code":     len(turn.Right) > 0 && s.Factor(turn.Right[0].Factor).PerAction && len(turn.Deeds) > 0,
			"a deed on a closed call": reply.Closed && len(turn.Deeds) > 0,
			"a change of person":      strings.Contains(body, "Ward text") && reply.Forget,
			"several questions":       len(turn.Right) > 0 && turn.Right[0].Answers != nil,
			"a label":                 strings.Contains(body, "the one at Held"),
			"a notice":                strings.Contains(body, "Line notice"),
			"a hand-off":              reply.Transfer != nil,
			"a secret beside words":   reply.Model != nil && strings.Contains(reply.Model.Text, "[secret]"),
			"an error":                turn.Reply.Error != "",
		} {
			if happened {
				r[what]++
			}
		}
	}
}

func TestPromisesHoldInRandomConversations(t *testing.T) {
	seen := reached{}
	forConversations(t, 150, func(t *rapid.T, c *caller) { seen.addConversation(c.spec, converse(t, c, 3)) })
	seen.require(t, "ok", "duplicate", "noted", "refused", "cancelled", "expects "+string(talk.ExpectsAgain),
		"an irreversible deed", "a deed on a closed call", "a change of person", "several questions",
		"a label", "a notice", "a hand-off", "a secret beside words")
	if seen["a deed after a code"] == 0 && !t.Failed() && !testing.Short() { // few specs have an action that only a per-action code allows
		t.Error("no deed came after a per-action code")
	}
}

func TestPromisesHoldInConversationsThroughFailures(t *testing.T) {
	seen := reached{}
	forConversations(t, 100, func(t *rapid.T, c *caller) {
		c.faults = true
		seen.addConversation(c.spec, converse(t, c, 3))
	})
	seen.require(t, "ok", "unavailable", "an error", "an irreversible deed")
}

func TestUnearnedFactsChangeNoConversation(t *testing.T) {
	seen := reached{}
	forConversations(t, 100, func(t *rapid.T, c *caller) {
		turns := converse(t, c, 1)
		for _, end := range []int{len(turns) / 4, len(turns) / 2, len(turns)} {
			var known []string
			for _, meant := range c.cues[:end] {
				known = append(known, meant.factor)
			}
			twin := twinOf(t, c.spec, c.world, earnedIn(c.spec, turns[:end], known), seen)
			requireSameAnswers(t, "other unearned facts", turns[:end], replay(spectest.NewPlayer(t, c.spec.Policy, twin, spectest.ViaGate), c.cues[:end]))
		}
	})
	seen.require(t, "other fields", "other records")
}

func TestAStrangerCannotTellWhoIsACustomerInConversation(t *testing.T) {
	seen := reached{}
	forConversations(t, 60, func(t *rapid.T, c *caller) {
		if c.stranger = true; c.spec.Identifier.Grants > 0 {
			return // which shows who is a customer
		}
		known := converse(t, c, 2)
		seen.addConversation(c.spec, known)
		for what, p := range strangersPlayers(t, c.spec, c.world) {
			requireSameAnswers(t, what, known, replay(p, c.cues))
		}
	})
	seen.require(t, "noted", "expects "+string(talk.ExpectsFactor), "a hand-off")
}
