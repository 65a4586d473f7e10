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

// row is what the first table prints for a caller, with the rows that it refers to.
type row struct{ hears, does []string }

func rowOf(v *view, c *caller) (r row) {
	for ; c != nil; c = c.base {
		for _, t := range v.newlyHeard(c) {
			r.hears = append(r.hears, strings.TrimSuffix(t.String(), ", unless withheld")+" ")
		}
		for _, t := range v.newlyDone(c) {
			r.does = append(r.does, t.String()+" ")
		}
	}
	return r
}

func lists(cell []string, start string) bool {
	return slices.ContainsFunc(cell, func(line string) bool { return strings.HasPrefix(line, title(start).String()+" ") })
}

// able reports whether the table's words for a caller let them take a step.
func able(v *view, c *caller, step reach.Step) bool {
	switch all := v.callers; step.Move {
	case reach.CallsFromOwnNumber:
		return all.honest == nil || c != all.stranger && c != all.informed
	case reach.SaysYes:
		return c != all.honest
	case reach.GivesIdentifier:
		return all.informed == nil || c == all.informed || c.factors != nil
	}
	return step.Factor == nil || slices.Contains(c.factors, step.Factor)
}

// playedBy keeps what a caller is able and willing to do of some ops, as themself.
func playedBy(v *view, c *caller, ops []spectest.Op) (kept []spectest.Op) {
	for _, op := range ops {
		if !able(v, c, reach.Step{Move: reach.CallsFromOwnNumber}) {
			op.Number = ""
		}
		switch {
		case op.Kind == spectest.OpSignIn, op.Kind == spectest.OpActFor:
		case op.Kind == spectest.OpVerify && !slices.Contains(c.factors, v.Factor(op.Factor)):
		case op.Answer == policy.AnswerYes && !able(v, c, reach.Step{Move: reach.SaysYes}):
		case op.Kind == spectest.OpIdentify && !able(v, c, reach.Step{Move: reach.GivesIdentifier}):
		default:
			kept = append(kept, op)
		}
	}
	return kept
}

// eager is a call that earns all that a caller can, and then asks for every field and makes some requests.
func eager(v *view, c *caller, w spectest.World, requests []spectest.Op) []spectest.Op {
	customer := w.Customers[0]
	pass := func(f *policy.Factor, request spectest.Op) []spectest.Op {
		ops := spectest.StepOps(v.Policy, reach.Step{Move: reach.PassesFactor, Factor: f}, customer)
		ops[0].Action, ops[0].Inputs = request.Action, request.Inputs
		return ops
	}
	ops := []spectest.Op{
		{Kind: spectest.OpBegin, Number: customer.Number, Context: w.Context},
		{Kind: spectest.OpAnswer, Answer: policy.AnswerYes},
		{Kind: spectest.OpIdentify, Identifier: customer.Identifier},
	}
	for _, f := range c.factors {
		ops = append(ops, pass(f, spectest.Op{})...)
	}
	ops = append(playedBy(v, c, ops), spectest.Op{Kind: spectest.OpPeople})
	if c.Role != "" {
		ops = append(ops, spectest.Op{Kind: spectest.OpActFor})
	}
	for _, f := range v.Fields {
		ops = append(ops, spectest.Op{Kind: spectest.OpField, Field: f.Name})
	}
	for _, request := range requests {
		if c.factors != nil && c.factor().PerAction {
			ops = append(ops, pass(c.factor(), request)...)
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

// heardIn returns how the table would start a line for each thing that a turn gave away about a customer.
func heardIn(v *view, turn spectest.Turn, about *spectest.Customer) (heard []string) {
	r := turn.Reply
	written, _ := json.Marshal([]any{r.Say, r.Ask, r.Name, r.Spoken, r.Returns})
	words := string(written)
	if strings.Contains(words, v.Service) {
		heard = append(heard, "The name of the service,")
	}
	for _, stage := range v.Stages {
		if start := strings.Split(string(stage.Notice), "{")[0]; start != "" && strings.Contains(words, start) {
			heard = append(heard, "The notice "+v.said(stage.Notice).String())
		}
	}
	for _, f := range v.Fields {
		own, _ := about.Profile[f.Name].(string)
		if turn.Op.Field == f.Name && r.Spoken != "" || strings.HasPrefix(own, "text") && strings.Contains(words, own) {
			heard = append(heard, fieldLabel(f))
		}
	}
	for _, record := range v.Records {
		if stated := fmt.Sprint(turn.Op.Inputs); strings.Contains(words, "Held "+record.Name) && !strings.Contains(strings.ToLower(stated), "held") {
			heard = append(heard, "Each "+recordLabel(record.Name))
		}
	}
	for name := range r.Returns {
		if a := v.Action(turn.Op.Action); a.Return(name).Record == "" {
			heard = append(heard, "From "+called(a.Label, a.Name)+":")
		}
	}
	if r.Result == guard.ResultDuplicate {
		heard = append(heard, "When an earlier")
	}
	if len(r.People) > 0 {
		heard = append(heard, "The names of those")
	}
	return heard
}

// hindered reports whether the world may have stopped a call short of what its caller could get in another.
func hindered(v *view, c *caller, turns []spectest.Turn) bool {
	return slices.ContainsFunc(turns, func(t spectest.Turn) bool { return t.Reply.Error != "" }) ||
		slices.ContainsFunc(v.Stages, func(s *policy.Stage) bool { return s.Unless != nil }) ||
		slices.ContainsFunc(c.factors, func(f *policy.Factor) bool { return f.SentTo != nil || f.Unless != nil || f.PerAction })
}

// seen counts the kinds of thing that a property has checked, so that it cannot pass by checking none.
type seen map[string]int

func (s seen) require(t *testing.T, kinds ...string) {
	t.Helper()
	for _, kind := range kinds {
		if s[kind] == 0 && !t.Failed() {
			t.Errorf("no call checked %q, among %v", kind, s)
		}
	}
}

func draw(t *rapid.T) (*view, spectest.World, []spectest.Op) {
	draft := spectest.FullDrafts().Draw(t, "spec")
	for i, f := range draft.Fields {
		if f.Label != "" {
			draft.Fields[i].Label += " of " + f.Name // so that a line of the review tells which it is
		}
	}
	s := draft.Spec(t)
	world := spectest.Worlds(s).Draw(t, "world")
	if name := s.NameField(); name != nil {
		world.Customers[0].Profile[name.Name] = "Sample" // with no name, a number does not match
	}
	return newView(s), world, spectest.Calls(s, world).Draw(t, "calls")
}

func TestCallersGetWhatTheirRowSays(t *testing.T) {
	checked := seen{}
	testenv.Check(t, 150, func(t *rapid.T) {
		v, world, calls := draw(t)
		for _, c := range v.callers.all {
			printed, about := rowOf(v, c), world.Customers[0]
			turns := spectest.NewPlayer(t, v.Policy, world, spectest.ViaGate).Play(eager(v, c, world, requestsIn(calls)))
			exact := !hindered(v, c, turns)
			if c.Role == "" {
				turns = append(turns, spectest.NewPlayer(t, v.Policy, world, spectest.ViaGate).Play(playedBy(v, c, calls))...)
			} else {
				i := slices.IndexFunc(turns, func(t spectest.Turn) bool { return t.Op.Kind == spectest.OpActFor && t.Reply.Result == guard.ResultOK })
				if i < 0 {
					continue
				}
				turns, about = turns[i+1:], world.Customers[1]
				printed.hears = append(printed.hears, aboutNobody(v, rowOf(v, c.self))...)
				checked["role"]++
			}
			var heard []string
			for _, turn := range turns {
				for _, thing := range heardIn(v, turn, about) {
					if heard = append(heard, title(thing).String()+" "); !lists(printed.hears, thing) {
						t.Fatalf("caller %d heard %q in %+v, but the review lists only %q", c.number, thing, turn, printed.hears)
					}
					checked[strings.Fields(thing)[0]]++
					checked[thing[:min(len(thing), 10)]]++
				}
				for _, deed := range turn.Deeds {
					a := v.Action(deed.Action)
					if checked["deed"]++; !lists(printed.does, called(a.Label, a.Name)) {
						t.Fatalf("caller %d did %s, but the review lists only %q", c.number, a.Name, printed.does)
					}
				}
			}
			for _, f := range v.Fields {
				if lists(heard, fieldLabel(f)) && f.Speak != policy.Always && !slices.ContainsFunc(reach.Steps(v.Policy)[1:], func(step reach.Step) bool {
					return step.Move != reach.SaysJointHolder && able(v, c, step) && strings.Contains(v.from(f.Speak).String(), way(step).String())
				}) {
					t.Fatalf("caller %d heard %s, which is said only %q", c.number, f.Name, v.from(f.Speak))
				}
				valued := f.Unless == nil && (about.Profile[f.Name] != nil || world.Facts[f.Name] != nil)
				if exact && valued && lists(printed.hears, fieldLabel(f)) && !lists(heard, fieldLabel(f)) && (c.Role == "" || f.InProfile()) {
					t.Fatalf("caller %d could not hear %s", c.number, f.Name)
				}
			}
			for _, line := range printed.hears {
				if exact && c.Role == "" && strings.HasPrefix(line, "The notice") && !slices.Contains(heard, line) {
					t.Fatalf("caller %d did not hear %q", c.number, line)
				}
			}
		}
	})
	checked.require(t, "role", "deed", "The name o", "The names ", "The notice", "Each", "From", "When")
}

// aboutNobody keeps the lines of a row that are not about a customer.
func aboutNobody(v *view, r row) []string {
	return slices.DeleteFunc(r.hears, func(line string) bool {
		return !strings.HasPrefix(line, "The n") &&
			!slices.ContainsFunc(v.Fields, func(f *policy.Field) bool { return !f.InProfile() && lists([]string{line}, fieldLabel(f)) })
	})
}

func TestAnySpecGivesTheSameWellFormedReviewTwice(t *testing.T) {
	testenv.Check(t, 60, func(t *rapid.T) {
		draft := spectest.FullDrafts().Draw(t, "spec")
		markdown, page := generate(t, draft.Spec(t))
		if markdownAgain, pageAgain := generate(t, draft.Spec(t)); markdown != markdownAgain || page != pageAgain {
			t.Fatal("a second run gave other bytes")
		}
		checkTables(t, markdown)
		for _, gap := range []string{"fter .", "fter ,", "After |", "%", "could not be played"} {
			if i := strings.Index(markdown, gap); i >= 0 {
				t.Fatalf("the review has %q", markdown[max(i-200, 0):min(i+200, len(markdown))])
			}
		}
	})
}
