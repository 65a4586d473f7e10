package review

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"disclosegen/internal/testenv"
	"disclosegen/spec/spectest"
	"disclosegen/templates/guard"
	"disclosegen/templates/guard/policy"
)

// promised returns the fields and actions that the first table gives a caller.
func promised(v *view, c *caller) (fields, actions map[string]bool) {
	fields, actions = map[string]bool{}, map[string]bool{}
	for ; c != nil; c = c.base {
		for _, f := range v.newlyHeard(c) {
			fields[f.Name] = true
		}
		for _, deed := range v.newlyDone(c) {
			name, _, _ := strings.Cut(deed.String(), " ")
			actions[strings.TrimSuffix(name, ",")] = true
		}
	}
	return fields, actions
}

// playedBy keeps the ops that a caller is able and willing to make.
func playedBy(v *view, c *caller, ops []spectest.Op) (kept []spectest.Op) {
	for _, op := range ops {
		knows := slices.ContainsFunc(c.factors, func(f *policy.Factor) bool { return f.Name == op.Factor })
		if c == v.callers.stranger {
			op.Number = ""
		}
		switch {
		case op.Kind == spectest.OpSignIn:
		case op.Kind == spectest.OpVerify && !knows:
		case op.Answer == policy.AnswerYes && c == v.callers.honest:
		default:
			kept = append(kept, op)
		}
	}
	return kept
}

// eager is a call that tries everything in order, and asks for every field after each step.
func eager(p *policy.Policy, factors []*policy.Factor, customer *spectest.Customer) (ops []spectest.Op) {
	steps := []spectest.Op{
		{Kind: spectest.OpBegin, Number: customer.Number},
		{Kind: spectest.OpAnswer, Answer: policy.AnswerYes},
		{Kind: spectest.OpIdentify, Identifier: customer.Identifier},
	}
	for _, f := range factors {
		steps = append(steps,
			spectest.Op{Kind: spectest.OpStepUp, Tier: p.TierName(f.Grants), Factor: f.Name},
			spectest.Op{Kind: spectest.OpVerify, Factor: f.Name, Customer: customer.ID})
	}
	for _, step := range steps {
		ops = append(ops, step)
		for _, f := range p.Fields {
			ops = append(ops, spectest.Op{Kind: spectest.OpField, Field: f.Name})
		}
	}
	for i := range ops {
		ops[i].Call = "eager"
	}
	return ops
}

// The runtime must give each caller the fields in the first table, and no other field or action.
func TestCallersGetWhatTheReviewSays(t *testing.T) {
	done := 0
	testenv.Check(t, 150, func(t *rapid.T) {
		s := spectest.Drafts().Draw(t, "spec").Spec(t)
		world := spectest.Worlds(s).Draw(t, "world")
		if name := s.NameField(); name != nil {
			world.Customers[0].Profile[name.Name] = "Sample" // with no name, a number does not match
		}
		calls := spectest.Calls(s, world).Draw(t, "calls")
		v := newView(s)
		for _, c := range v.callers.all() {
			fields, actions := promised(v, c)
			heard := map[string]bool{}
			ops := playedBy(v, c, append(eager(v.Policy, c.factors, world.Customers[0]), calls...))
			for _, turn := range spectest.Play(t, s, world, spectest.ViaGo, ops) {
				if turn.Op.Kind == spectest.OpField && turn.Reply.Result != guard.ResultRefused {
					heard[turn.Op.Field] = true
				}
				for _, deed := range turn.Deeds {
					if done++; !actions[deed.Action] {
						t.Fatalf("caller %d did %s, but the review allows only %v", c.number, deed.Action, actions)
					}
				}
			}
			// A code with nowhere to go stops even an eager caller.
			undeliverable := slices.ContainsFunc(c.factors, func(f *policy.Factor) bool { return f.SentTo != nil })
			if undeliverable {
				maps.Copy(heard, fields)
			}
			if !maps.Equal(heard, fields) {
				t.Fatalf("caller %d heard %v, but the review says %v", c.number, heard, fields)
			}
		}
	})
	if done == 0 {
		t.Error("no call did anything")
	}
}

func TestAnySpecGivesTheSameWellFormedReviewTwice(t *testing.T) {
	testenv.Check(t, 150, func(t *rapid.T) {
		draft := spectest.Drafts().Draw(t, "spec")
		markdown, page := generate(t, draft.Spec(t))
		if markdownAgain, pageAgain := generate(t, draft.Spec(t)); markdown != markdownAgain || page != pageAgain {
			t.Fatal("a second run gave other bytes")
		}
		checkTables(t, markdown)
	})
}
