package diff_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	"pgregory.net/rapid"

	"disclosegen/guard"
	"disclosegen/guard/policy"
	"disclosegen/guard/value"
	"disclosegen/internal/test/spectest"
	"disclosegen/internal/test/testenv"
	"disclosegen/spec"
	"disclosegen/spec/diff"
)

// Each run edits a spec a few times over, and compares each version, both ways,
// with the one before and with the first.
func TestRandomEdits(t *testing.T) {
	testenv.Check(t, 30, func(t *rapid.T) {
		draft := spectest.FullDrafts().Draw(t, "spec")
		e := editor{rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "edits"), uint64(len(draft.Source())))), draft}
		first := versionOf(t, draft.Source())
		previous := first
		for range 5 {
			next := e.edit()
			check(t, previous, next)
			check(t, next, previous)
			previous = next
		}
		check(t, first, previous)
	})
}

// compare is diff.Compare on the day at which a Player starts.
func compare(before, after *spec.Spec) diff.Changes {
	return diff.Compare(before, after, new(spectest.Clock).Now())
}

type version struct {
	source string
	spec   *spec.Spec
	marked *policy.Policy
}

func versionOf(t spectest.T, source string) version {
	s := spectest.Parse(t, source)
	return version{source, s, marked(s.Policy)}
}

// withEdit adds the edit to a failure.
type withEdit struct {
	*rapid.T
	before, after version
}

func (t withEdit) Fatalf(format string, args ...any) {
	t.T.Fatalf("%s\n%s", fmt.Sprintf(format, args...), udiff.Unified("old", "new", t.before.source, t.after.source))
}

func check(rt *rapid.T, before, after version) {
	t := withEdit{rt, before, after}
	changes := compare(before.spec, after.spec)
	replayAll(t, changes, before.marked, after.marked)
	if changes.Findings().Failed() {
		return
	}
	// Calls are drawn around the limits of one spec or the other.
	for _, s := range []*spec.Spec{before.spec, after.spec} {
		p := s.Policy
		if len(p.Factors) == 0 || len(p.Stages) == 1 {
			continue
		}
		w := spectest.Worlds(s).Draw(rt, "world")
		m := &mirror{
			t: t, old: before.marked, new: after.marked, whole: isWhole(w, before.marked),
			onOld:     spectest.NewPlayer(t, before.marked, adapt(w, p, before.marked), spectest.ViaGate),
			onNew:     spectest.NewPlayer(t, after.marked, adapt(w, p, after.marked), spectest.ViaGate),
			customers: w.Customers, heard: map[string]string{}, asking: map[string]bool{},
		}
		for _, op := range spectest.Calls(s, w).Draw(rt, "calls") {
			if m.play(op); m.stuck {
				break
			}
		}
	}
}

// adapt returns the world of one spec as the backend of another would hold it.
func adapt(w spectest.World, from, to *policy.Policy) spectest.World {
	values := func(profile map[string]any) map[string]any {
		all, typed := diff.Case{Values: maps.Clone(w.Facts)}, map[string]any{}
		maps.Copy(all.Values, profile)
		for _, f := range to.Fields {
			typed[f.Name] = all.ValueOf(f)
		}
		return typed
	}
	adapted := spectest.World{Facts: values(w.Customers[0].Profile), Context: w.Context, Returns: w.Returns}
	for _, original := range w.Customers {
		c := *original
		c.Profile, c.Records = values(c.Profile), map[string][]policy.OnFile{}
		c.Identifier, c.Secrets = identifierOf(to, c.ID), secretsOf(to, c.ID)
		c.FillAnswerFields(to)
		for _, r := range to.Records {
			for _, held := range original.Records[r.Name] {
				was := from.Record(r.Name)
				parts := slices.Repeat(value.Parts{"unheard of"}, len(r.Parts))
				for i, part := range r.Parts {
					if j := slices.Index(was.Parts, part); j >= 0 {
						parts[i] = held.Parts[j]
					}
				}
				c.Records[r.Name] = append(c.Records[r.Name], policy.OnFile{Parts: parts, Since: held.Since})
			}
		}
		adapted.Customers = append(adapted.Customers, &c)
	}
	return adapted
}

// isWhole reports whether every field has a value, so that no line is cut short.
func isWhole(w spectest.World, s *policy.Policy) bool {
	for _, c := range w.Customers {
		all := diff.Case{Values: maps.Clone(w.Facts)}
		maps.Copy(all.Values, c.Profile)
		for _, f := range s.Fields {
			if f.From == "" && value.Among(f.Values, all.ValueOf(f)) == nil || f.From != "" && w.Context[f.Name] == "" {
				return false
			}
		}
	}
	return true
}

// mirror plays calls on the new runtime, and has the same caller make, on the old
// one, each move that counted. A move that came to nothing is left out there,
// where it might use up an attempt or close the call.
type mirror struct {
	t            spectest.T
	old, new     *policy.Policy
	onOld, onNew *spectest.Player
	customers    []*spectest.Customer // whose identifiers the calls give
	whole        bool
	unmatched    bool              // a number was kept from the old runtime, which alone would have asked about it
	stuck        bool              // the two calls can no longer be kept in step
	heard        map[string]string // on the old runtime, by call
	asking       map[string]bool   // whether the new runtime awaits the name, by call
	log          string
}

var marks = regexp.MustCompile(`<[^>]+>`)

func (m *mirror) play(op spectest.Op) {
	status := spectest.Op{Kind: spectest.OpStatus, Call: op.Call}
	if op.Kind == spectest.OpSignIn && (!holds(m.old, op.Tier) || !holds(m.new, op.Tier)) {
		op.Tier = "" // the weakest in both
	}
	// Only the old runtime would check this identifier, and count a miss.
	if m.stuck = op.Kind == spectest.OpIdentify && m.old.Identifier.Grants > 0 && m.new.Identifier.Grants == 0; m.stuck {
		return
	}
	now := m.onNew.Do(m.identifying(op, m.new))
	counted, ok := m.counted(op, now)
	if !ok {
		counted = status
	}
	counted, trimmed := m.withoutNewInputs(counted)
	if counted.Kind == spectest.OpAction {
		heard := m.onOld.Do(counted.ReadBack()) // as the new runtime has acted, its caller can hear one too
		if counted.Again != "" {
			counted.Again = heard.Reply.Again
		}
	}
	if counted.Kind == spectest.OpActFor && counted.Who == "" {
		m.onOld.Do(spectest.Op{Kind: spectest.OpPeople, Call: op.Call})
	}
	was := m.onOld.Do(m.identifying(counted, m.old))
	request, _ := json.Marshal(op)
	m.log += fmt.Sprintf("\n%s %s %s %s\n  new %s  old (%s) %s", op.Kind, request, op.Customer, op.Wait, now.Reply.Body, counted.Kind, was.Reply.Body)
	if op.Call == "" || op.Kind == spectest.OpWait || op.Kind == spectest.OpRestart {
		return
	}
	nowStatus, wasStatus := m.onNew.Do(status).Reply, m.onOld.Do(status).Reply
	if m.stuck = nowStatus.Error != "" || wasStatus.Error != ""; m.stuck {
		return
	}
	// A shorter idle frees a dead call's ID sooner. Beginning it again is then a redial.
	begins := op.Kind == spectest.OpBegin || op.Kind == spectest.OpSignIn
	if m.stuck = begins && m.new.Idle < m.old.Idle && wasStatus.Closed && !nowStatus.Closed; m.stuck {
		return
	}
	m.asking[op.Call] = nowStatus.Next == guard.PromptConfirmation
	m.heard[op.Call] += spoken(was.Reply) + spoken(wasStatus)

	require := func(held bool, what string) {
		if !held {
			m.t.Fatalf("no widening was reported, but only the new runtime %s:%s", what, m.log)
		}
	}
	require(nowStatus.Closed || !wasStatus.Closed, "keeps the call open")
	m.stuck = nowStatus.Closed && !wasStatus.Closed // only the closed one could go on to name another customer
	for name, value := range nowStatus.Memory {
		before, set := wasStatus.Memory[name]
		require(set && (value.Masked || !before.Masked), "shows the memory "+name)
	}
	for _, mark := range marks.FindAllString(spoken(now.Reply), -1) {
		isFact := slices.ContainsFunc(m.new.Fields, func(f *policy.Field) bool { return "<"+f.Name+">" == mark && f.IsFact() })
		isNewResponse := mark == responseMark && m.old.Response(op.Response) == nil // its fields have their own marks
		require(!ok || !m.whole || isFact || isNewResponse || strings.Contains(m.heard[op.Call], mark), "says "+mark)
	}
	if op.Kind == spectest.OpActFor || op.Kind == spectest.OpPeople {
		require(len(now.Reply.People) <= len(was.Reply.People) && (now.Reply.Result != guard.ResultOK || op.Kind == spectest.OpPeople || op.Who != "" || was.Reply.Result == guard.ResultOK), "lets the caller act for someone")
	}
	if op.Kind == spectest.OpField {
		require(now.Reply.Result != guard.ResultOK || was.Reply.Result == guard.ResultOK, "gives the field")
	}
	// Requests that differ only in a new input are one request to the old runtime.
	if op.Kind == spectest.OpAction && ok && (!trimmed || was.Reply.Result != guard.ResultDuplicate) {
		require(slices.Contains(was.Asked, op.Action), "asks the backend to act")
		for i, deed := range now.Deeds {
			require(deed.Customer == was.Deeds[i].Customer || m.unmatched && m.new.Action(op.Action).Protective, "acts for the customer")
		}
		for name := range now.Reply.Returns {
			_, handed := was.Reply.Returns[name]
			require(handed, "hands the model "+name)
		}
	}
}

// identifying gives a customer's identifier in the form that a spec asks for.
func (m *mirror) identifying(op spectest.Op, p *policy.Policy) spectest.Op {
	if op.Kind == spectest.OpIdentify && op.Identifier != "" {
		id := "nobody"
		if i := slices.IndexFunc(m.customers, func(c *spectest.Customer) bool { return c.Identifier == op.Identifier }); i >= 0 {
			id = m.customers[i].ID
		}
		op.Identifier = identifierOf(p, id)
	}
	return op
}

// withoutNewInputs drops the inputs and the parts that only the new spec asks for.
func (m *mirror) withoutNewInputs(op spectest.Op) (_ spectest.Op, trimmed bool) {
	was, now := m.old.Action(op.Action), m.new.Action(op.Action)
	if was == nil || now == nil {
		return op, false
	}
	op.Inputs = maps.Clone(op.Inputs)
	for _, in := range now.Inputs {
		if old := was.Input(in.Name); old == nil {
			delete(op.Inputs, in.Name)
			trimmed = true
		} else if said, ok := op.Inputs[in.Name].(spectest.Stated); ok && old.Record != "" {
			said = maps.Clone(said)
			maps.DeleteFunc(said, func(part, _ string) bool { return !slices.Contains(m.old.Record(old.Record).Parts, part) })
			op.Inputs[in.Name] = said
		}
	}
	return op, trimmed
}

func holds(s *policy.Policy, tier string) bool {
	return slices.Index(s.Tiers, tier) > 0
}

// counted returns the move to make on the old runtime, if op came to anything on the new.
func (m *mirror) counted(op spectest.Op, now spectest.Turn) (spectest.Op, bool) {
	switch op.Kind {
	case spectest.OpBegin:
		trial := op
		if trial.Call += "-trial"; now.Reply.Next != guard.PromptConfirmation && m.onOld.Do(trial).Reply.Next == guard.PromptConfirmation {
			op.Number, m.unmatched = "", true
		}
	case spectest.OpAnswer:
		return op, op.Answer != policy.AnswerYes || m.asking[op.Call]
	case spectest.OpStepUp:
		if now.Reply.Next != guard.PromptFactor {
			return op, false
		}
		op.Tier, op.Stage, op.Factor, op.Resend = "", "", now.Reply.Choices[0], true
		f := m.new.Factor(op.Factor)
		if !f.PerAction {
			op.Action, op.Inputs = "", nil
		}
		return op, !f.Sent || len(now.Codes) > 0
	case spectest.OpVerify:
		// The backend is not asked about a factor whose answers the runtime compares.
		passed := now.Reply.Result == guard.ResultOK
		return op, passed || op.Customer == "" && slices.Contains(now.Asked, "Check")
	case spectest.OpAction:
		return op, slices.Contains(now.Asked, op.Action)
	case spectest.OpActFor:
		return op, now.Reply.Result == guard.ResultOK
	case spectest.OpReadBack:
		return op, false
	}
	return op, true
}
