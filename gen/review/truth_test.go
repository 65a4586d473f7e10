package review

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"disclosegen/guard"
	"disclosegen/guard/policy"
	"disclosegen/internal/test/spectest"
	"disclosegen/internal/test/testenv"
	"disclosegen/spec/reach"
)

// The calls that reach finds are played with nothing in their way. Each must get no more than one row
// lists, and that row must have a way that the caller could take. Each way in the table must get its whole row.
func TestFirstTableHasEveryWayInAndAllThatEachGives(t *testing.T) {
	checked := seen{}
	testenv.Check(t, 60, func(t *rapid.T) {
		tr := newTrial(t, spectest.ApprovalDrafts(), checked)
		rows := rowsOf(tr.page)
		type played struct {
			role  string
			has   means
			gains []string
		}
		var calls []played
		for _, state := range tr.everyCall() {
			has, gains := meansOf(state.Steps), tr.gainsIn(state)
			if !slices.ContainsFunc(rows, func(row text) bool {
				return roleOf(row) == state.Role && slices.ContainsFunc(waysIn(row), has.covers) && means(tr.listedIn(row)).covers(gains)
			}) {
				t.Fatalf("a caller who %v gets %q, which no row of theirs has:\n%s", state.Steps, gains, lines(rows...))
			}
			calls = append(calls, played{state.Role, has, gains})
		}
		for _, row := range rows {
			for _, has := range waysIn(row) {
				var gains []string
				found := false
				for _, c := range calls {
					if c.role == roleOf(row) && withOwnAccount(has, row).covers(c.has) {
						gains, found = append(gains, c.gains...), found || c.has.covers(has)
					}
				}
				if !found && tr.playable(has, roleOf(row)) {
					t.Fatalf("reach finds no call that needs %q, in %s", has, row)
				}
				for _, id := range tr.listedIn(row) {
					if checked[strings.Fields(id)[0]]++; found && tr.triesFor(id) && !slices.Contains(gains, id) {
						t.Fatalf("no call with %q gets %q, in %s", has, id, row)
					}
				}
			}
			if len(waysIn(row)) > 1 {
				checked["several ways"]++
			}
			if roleOf(row) != "" {
				checked["role"]++
			}
		}
	})
	checked.require(t, "field", "action", "lock", "person", "people", "role", "several ways")
}

// everyCall returns each call that reach finds for a caller with any set of means, and that can be played.
func (tr *trial) everyCall() (states []reach.State) {
	all, known := meansOf(reach.Steps(tr.Policy)), map[string]bool{}
	for set := range 1 << len(all) {
		var has means
		for i, id := range all {
			if set>>i&1 == 1 {
				has = append(has, id)
			}
		}
		for _, self := range reach.Using(tr.Policy, has.allows) {
			for _, s := range append(self.InRoles(tr.Policy), self) {
				if key := fmt.Sprint(s.Steps); !known[key] && tr.canWalk(s) {
					known[key], states = true, append(states, s)
				}
			}
		}
	}
	return states
}

// playable reports whether walk can take a way. It cannot choose a person to act for after an approval.
func (tr *trial) playable(has means, role string) bool {
	return !slices.ContainsFunc(tr.Factors, func(f *policy.Factor) bool {
		return f.PerAction && has.allows(passes(f)) && (role != "" || len(tr.Actions) == 0)
	})
}

// listedIn returns the ids in a row, of the kinds that gainsIn finds.
func (tr *trial) listedIn(row text) (ids []string) {
	for _, gain := range slices.Concat(row.find("hears").starting("field "), row.find("hears").all("people"),
		row.find("does").starting("action "), row.find("does").all("lock"), row.find("does").all("person")) {
		ids = append(ids, gain.id)
	}
	return ids
}

// triesFor is false for an action of which the scenes may miss the one request that is allowed.
func (tr *trial) triesFor(id string) bool {
	return !slices.ContainsFunc(tr.actions, func(a *action) bool {
		return id == "action "+a.Name && (tr.scenesOf(a) == nil || slices.ContainsFunc(a.When, combined))
	})
}

// gainsIn returns what real calls in a state hear and have done.
func (tr *trial) gainsIn(s reach.State) (ids []string) {
	tr.restart()
	c := tr.walk(s.Steps, spectest.Op{})
	for _, f := range c.fieldsHeard() {
		if s.Role == "" || f.InProfile() {
			ids = append(ids, "field "+f.Name)
		}
	}
	if s.Role == "" {
		if len(c.do(spectest.Op{Kind: spectest.OpPeople}).Reply.People) > 0 {
			ids = append(ids, "people")
		}
		if c.do(spectest.Op{Kind: spectest.OpHandoff, Reason: guard.HandoffAsked}).Reply.Error == "" {
			ids = append(ids, "person")
		}
		for _, f := range tr.factors() {
			c.fail(f, tr.Lockout.Attempts)
		}
		if tr.report().Locked {
			ids = append(ids, "lock")
		}
	}
	for _, a := range tr.actions {
		if tr.canDo(s, a) {
			ids = append(ids, "action "+a.Name)
		}
	}
	return ids
}

// playedBy keeps what a caller with some means is able to do of some ops, as themself.
func playedBy(has means, ops []spectest.Op) (kept []spectest.Op) {
	for _, op := range ops {
		if !has.allows(hasPhone) && op.Number != "" {
			op.Number = strangersNumber
		}
		switch {
		case op.Kind == spectest.OpSignIn, op.Kind == spectest.OpActFor:
		case op.Kind == spectest.OpVerify && !slices.Contains(has, "factor "+op.Factor):
		case op.Kind == spectest.OpIdentify && !has.allows(hasIdentifier):
		default:
			kept = append(kept, op)
		}
	}
	return kept
}

// factorsIn returns the factors among some means, weakest first.
func factorsIn(v *view, has means) []*policy.Factor {
	factors := slices.DeleteFunc(slices.Clone(v.Factors), func(f *policy.Factor) bool { return !has.allows(passes(f)) })
	slices.SortStableFunc(factors, func(a, b *policy.Factor) int { return int(a.Grants - b.Grants) })
	return factors
}

// eager is a call that earns all that some means can, and then asks for every field and makes some requests.
func eager(v *view, has means, role string, w spectest.World, requests []spectest.Op) []spectest.Op {
	customer, factors := w.Customers[0], factorsIn(v, has)
	pass := func(f *policy.Factor, request spectest.Op) []spectest.Op {
		ops := spectest.StepOps(v.Policy, passes(f), customer)
		ops[0].Action, ops[0].Inputs = request.Action, request.Inputs
		return ops
	}
	ops := []spectest.Op{
		{Kind: spectest.OpBegin, Number: customer.Number, Context: w.Context},
		{Kind: spectest.OpAnswer, Answer: policy.AnswerYes},
		{Kind: spectest.OpIdentify, Identifier: customer.Identifier},
	}
	for _, f := range factors {
		ops = append(ops, pass(f, spectest.Op{})...)
	}
	ops = append(playedBy(has, ops), spectest.Op{Kind: spectest.OpPeople})
	if role != "" {
		ops = append(ops, spectest.Op{Kind: spectest.OpActFor})
	}
	for _, f := range v.Fields {
		ops = append(ops, spectest.Op{Kind: spectest.OpField, Field: f.Name})
	}
	for _, request := range requests {
		if last := len(factors) - 1; last >= 0 && factors[last].PerAction {
			ops = append(ops, pass(factors[last], request)...)
		}
		ops = append(ops, request.ReadBack(), request, request)
	}
	for i := range ops {
		ops[i].Call = "eager"
	}
	return ops
}

func requestsIn(ops []spectest.Op) []spectest.Op {
	requests := slices.DeleteFunc(slices.Clone(ops), func(op spectest.Op) bool { return op.Kind != spectest.OpAction })
	return requests[:min(len(requests), 4)]
}

// heardIn returns the table's id for each thing that a turn gave away about a customer.
func heardIn(v *view, turn spectest.Turn, about *spectest.Customer) (heard []string) {
	r := turn.Reply
	written, _ := json.Marshal([]any{r.Say, r.Ask, r.Name, r.Spoken, r.Returns})
	words := string(written)
	if strings.Contains(words, v.Service) {
		heard = append(heard, "service")
	}
	for _, stage := range v.Stages {
		if start := strings.Split(string(stage.Notice), "{")[0]; start != "" && strings.Contains(words, start) {
			heard = append(heard, "notice "+stage.Name)
		}
	}
	for _, f := range v.Fields {
		own, _ := about.Profile[f.Name].(string)
		if turn.Op.Field == f.Name && r.Spoken != "" || strings.HasPrefix(own, "text") && strings.Contains(words, own) {
			heard = append(heard, "field "+f.Name)
		}
	}
	for _, record := range v.Records {
		if stated := fmt.Sprint(turn.Op.Inputs); strings.Contains(words, "Held "+record.Name) && !strings.Contains(strings.ToLower(stated), "held") {
			heard = append(heard, "record "+record.Name)
		}
	}
	for name := range r.Returns {
		if a := v.Action(turn.Op.Action); a.Return(name).Record == "" {
			heard = append(heard, "returns "+a.Name)
		}
	}
	if r.Result == guard.ResultDuplicate {
		heard = append(heard, "earlier")
	}
	if len(r.People) > 0 {
		heard = append(heard, "people")
	}
	return heard
}

// hindered reports whether the world may have stopped a call short of what its caller could get in another.
func hindered(v *view, has means, turns []spectest.Turn) bool {
	return slices.ContainsFunc(turns, func(t spectest.Turn) bool { return t.Reply.Error != "" }) ||
		slices.ContainsFunc(v.Stages, func(s *policy.Stage) bool { return s.Unless != nil }) ||
		slices.ContainsFunc(factorsIn(v, has), func(f *policy.Factor) bool { return f.SentTo != nil || f.Unless != nil || f.PerAction })
}

// seen counts the kinds of thing that a property has checked, so that it cannot pass by checking none.
type seen map[string]int

func (s seen) require(t *testing.T, kinds ...string) {
	t.Helper()
	var missing []string
	for _, kind := range kinds {
		if s[kind] == 0 {
			missing = append(missing, kind)
		}
	}
	if missing != nil && !t.Failed() {
		t.Errorf("no call checked %q, among %v", missing, s)
	}
}

func draw(t *rapid.T, drafts *rapid.Generator[*spectest.Draft]) (*view, spectest.World, []spectest.Op) {
	source := drafts.Draw(t, "spec").Source()
	if rapid.IntRange(0, 3).Draw(t, "emergency") == 3 {
		source += "\nexits: emergency: false"
	}
	s := spectest.Parse(t, source)
	world := spectest.Worlds(s).Draw(t, "world")
	if name := s.NameField(); name != nil {
		world.Customers[0].Profile[name.Name] = "Sample" // with no name, a number does not match
	}
	return newView(s), world, spectest.Calls(s, world).Draw(t, "calls")
}

// Here the customers and the calls are random too.
func TestNoCallGetsMoreThanItsRowSays(t *testing.T) {
	checked := seen{}
	testenv.Check(t, 120, func(t *rapid.T) {
		v, world, calls := draw(t, spectest.FullDrafts())
		for _, row := range rowsOf(pageOf(v)) {
			ways := waysIn(row)
			has, role, about := ways[rapid.IntRange(0, len(ways)-1).Draw(t, "way")], roleOf(row), world.Customers[0]
			has = withOwnAccount(has, row)
			turns := spectest.NewPlayer(t, v.Policy, world, spectest.ViaGate).Play(eager(v, has, role, world, requestsIn(calls)))
			exact := !hindered(v, has, turns)
			if role == "" {
				turns = append(turns, spectest.NewPlayer(t, v.Policy, world, spectest.ViaGate).Play(playedBy(has, calls))...)
			} else {
				i := slices.IndexFunc(turns, func(t spectest.Turn) bool { return t.Op.Kind == spectest.OpActFor && t.Reply.Result == guard.ResultOK })
				if i < 0 {
					continue
				}
				turns, about = turns[i+1:], world.Customers[1]
				checked["role"]++
			}
			var heard []string
			for _, turn := range turns {
				for _, id := range heardIn(v, turn, about) {
					if heard = append(heard, id); !row.has("hears", id) && (role == "" || aboutCustomer(v, id)) {
						t.Fatalf("a caller with %q heard %q in %+v, but their row is %s", has, id, turn, row)
					}
					checked[strings.Fields(id)[0]]++
				}
				for _, deed := range turn.Deeds {
					if checked["action"]++; !row.has("does", "action "+deed.Action) {
						t.Fatalf("a caller with %q did %s, but their row is %s", has, deed.Action, row)
					}
				}
			}
			for _, f := range v.Fields {
				id, valued := "field "+f.Name, f.Unless == nil && (about.Profile[f.Name] != nil || world.Facts[f.Name] != nil)
				if exact && valued && row.has("hears", id) && !slices.Contains(heard, id) {
					t.Fatalf("a caller with %q could not hear %s", has, f.Name)
				}
			}
			for _, notice := range row.find("hears").starting("notice ") {
				if exact && !slices.Contains(heard, notice.id) {
					t.Fatalf("a caller with %q did not hear the %s", has, notice.id)
				}
			}
		}
	})
	checked.require(t, "role", "action", "field", "service", "people", "notice", "record", "returns", "earlier")
}

// aboutCustomer is false for what a row about another person leaves out.
func aboutCustomer(v *view, id string) bool {
	kind, name, _ := strings.Cut(id, " ")
	return kind != "service" && kind != "notice" && kind != "people" && (kind != "field" || v.Field(name).InProfile())
}

func TestAnySpecGivesTheSameWellFormedReviewTwice(t *testing.T) {
	testenv.Check(t, 60, func(t *rapid.T) {
		draft := spectest.ApprovalDrafts().Draw(t, "spec")
		markdown, page := generate(t, draft.Spec(t))
		if markdownAgain, pageAgain := generate(t, draft.Spec(t)); markdown != markdownAgain || page != pageAgain {
			t.Fatal("a second run gave other bytes")
		}
		checkTables(t, markdown)
		for _, gap := range []string{"fter .", "fter ,", "After |", "for .", "** can", "%", "{", "could not be played"} {
			if i := strings.Index(markdown, gap); i >= 0 {
				t.Fatalf("the review has %q", markdown[max(i-200, 0):min(i+200, len(markdown))])
			}
		}
	})
}
