package guard_test

import (
	"cmp"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"disclosegen/guard/policy"
	"disclosegen/internal/test/spectest"
	"disclosegen/spec"
)

// references are numbered by the sample backend across all customers, and so would tell worlds apart.
var references = regexp.MustCompile(`REF-\d+|R E F(,? \d)+`)

func requireSameAnswers(t *rapid.T, what string, a, b []spectest.Turn) {
	for i := range a {
		one, other := references.ReplaceAllString(a[i].Reply.Body, ""), references.ReplaceAllString(b[i].Reply.Body, "")
		if one != other && a[i].Op.Kind == spectest.OpTurn {
			t.Fatalf("with %s the last answer is\n%sand not\n%sas in\n%s", what, other, one, dialogue(a[:i+1]))
		} else if one != other {
			t.Fatalf("with %s the last answer is\n%sand not as in\n%s", what, other, transcript(a[:i+1]))
		}
	}
}

// earned is the most that some calls got to.
type earned struct {
	stage    policy.StageID
	tier     policy.Tier
	verified bool
	factors  []string // for which the caller gave the customer's own secret
}

func earnedIn(s *spec.Spec, turns []spectest.Turn, factors []string) earned {
	e := earned{factors: factors}
	for _, turn := range turns {
		stage, _ := s.StageNamed(turn.Reply.Stage)
		tier, _ := s.TierNamed(turn.Reply.Tier)
		if turn.Op.Kind == spectest.OpSignIn {
			tier, _ = s.TierNamed(turn.Op.Tier)
		}
		if stage < policy.StageID(len(s.Stages)-1) && s.Stages[stage+1].On == policy.OnConfirmation && (s.Stages[stage].Notice != "" || s.Stages[stage+1].Notice != "") {
			stage++ // no reply shows a stage until its notice is heard
		}
		e.stage, e.tier = max(e.stage, stage), max(e.tier, tier)
		e.verified = e.verified || len(turn.Right) > 0 || turn.Op.Kind == spectest.OpSignIn && tier >= s.FirstVerifiedTier()
		for _, right := range turn.Right {
			e.tier = max(e.tier, s.Factor(right.Factor).Grants)
		}
		if slices.Contains(turn.Asked, "ByIdentifier") {
			e.tier = max(e.tier, s.Identifier.Grants)
		}
	}
	for i, stage := range s.Stages {
		if stage.Tier > 0 && stage.Tier <= e.tier {
			e.stage = max(e.stage, policy.StageID(i))
		}
	}
	return e
}

// twinOf returns a world whose customers differ in all that was not earned.
func twinOf(t *rapid.T, s *spec.Spec, w spectest.World, e earned, seen reached) spectest.World {
	twin := w
	twin.Customers = nil
	for n, c := range w.Customers {
		twin.Customers = append(twin.Customers, withEarned(s, spectest.Customers(s, n+3).Draw(t, "twin"), c, e))
	}
	if e.stage > 0 && !reflect.DeepEqual(w.Customers[0].Profile, twin.Customers[0].Profile) {
		seen["other fields"]++
	}
	if e.tier > 0 && !reflect.DeepEqual(w.Customers[0].Records, twin.Customers[0].Records) {
		seen["other records"]++
	}
	return twin
}

// withEarned gives a twin what the calls earned of a customer. That includes what a condition
// tests, once the caller has come up against it. A protective action earns nothing until a factor is passed.
func withEarned(s *spec.Spec, twin, c *spectest.Customer, e earned) *spectest.Customer {
	twin.ID, twin.Number, twin.Identifier, twin.Secrets = c.ID, c.Number, c.Identifier, c.Secrets
	keep := func(subjects ...policy.Subject) {
		for _, one := range subjects {
			twin.Profile[one.Field], twin.Records[one.Changed] = c.Profile[one.Field], c.Records[one.Changed]
		}
	}
	keepTested := func(conditions []*policy.Condition) {
		for _, condition := range conditions {
			keep(condition.Test.Subjects()...)
		}
	}
	for _, stage := range s.Stages {
		keepTested(stage.Unless)
	}
	for _, f := range s.Fields {
		if min(f.Speak, f.Memory) <= e.stage || f == s.NameField() {
			keep(policy.Subject{Field: f.Name})
			keepTested(f.Unless)
		}
	}
	for _, a := range s.Actions {
		if s.DecidingTier(a.Tier) > e.tier || a.Protective && !e.verified {
			continue
		}
		for _, in := range a.Inputs {
			keep(policy.Subject{Changed: in.Record})
		}
		for _, w := range a.When {
			keep(w.Test.Subjects()...)
		}
	}
	for _, f := range s.Factors {
		if slices.Contains(e.factors, f.Name) {
			if keepTested(f.Unless); f.SentTo != nil {
				keep(policy.Subject{Changed: f.SentTo.Record}) // whoever reads out a code knows that it came
			}
		}
	}
	twin.FillAnswerFields(s.Policy)
	if e.verified {
		twin.Subjects = c.Subjects
	}
	maps.DeleteFunc(twin.Profile, func(_ string, v any) bool { return v == nil })
	maps.DeleteFunc(twin.Records, func(_ string, held []policy.OnFile) bool { return held == nil })
	return twin
}

func TestUnearnedFactsChangeNoAnswer(t *testing.T) {
	seen := reached{}
	forCalls(t, rapid.OneOf(spectest.FullDrafts(), spectest.ApprovalDrafts()), 100, func(t *rapid.T, s *spec.Spec, w spectest.World, ops []spectest.Op) {
		ops = ops[:rapid.IntRange(1, len(ops)).Draw(t, "length")]
		ops = append(slices.Clip(ops), probes(s, ops[len(ops)-1].Call, spectest.Calls(s, w).Draw(t, "probes"))...)
		var known []string
		for _, op := range ops {
			if op.Kind == spectest.OpVerify && op.Customer != "" {
				known = append(known, op.Factor)
			}
		}
		turns := spectest.Play(t, s, w, spectest.ViaGate, ops)
		twin := twinOf(t, s, w, earnedIn(s, turns, known), seen)
		requireSameAnswers(t, "other unearned facts", turns, spectest.Play(t, s, twin, spectest.ViaGate, ops))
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

func TestAStrangerCannotTellWhoIsACustomer(t *testing.T) {
	seen := reached{}
	forCalls(t, spectest.FullDrafts(), 60, func(t *rapid.T, s *spec.Spec, w spectest.World, ops []spectest.Op) {
		if s.Identifier.Grants > 0 {
			return // which shows who is a customer
		}
		knowing := slices.DeleteFunc(ops, func(op spectest.Op) bool { return op.Kind == spectest.OpSignIn || op.Kind == spectest.OpWait })
		guessing := slices.Clone(knowing)
		for i := range knowing {
			if s.NameField() != nil {
				knowing[i].Number = ""
			}
			guessing[i] = knowing[i]
			guessing[i].Customer = ""
		}
		known := spectest.Play(t, s, w, spectest.ViaGate, guessing)
		seen.add(s, known)
		for what, p := range strangersPlayers(t, s, w) {
			requireSameAnswers(t, what, known, p.Play(guessing))
		}
		nobody := spectest.NewPlayer(t, s.Policy, spectest.World{Facts: w.Facts, Returns: w.Returns}, spectest.ViaGate)
		locked := lockEveryone(spectest.NewPlayer(t, s.Policy, w, spectest.ViaGate), s).Play(knowing)
		var same []spectest.Op
		for _, turn := range locked {
			turn.Op.Customer = "" // its secret has been filled in
			same = append(same, turn.Op)
		}
		requireSameAnswers(t, "locked customers and the right secrets", nobody.Play(same), locked)
	})
	seen.require(t, "verify wrong", "verify locked_out", "step_up step_up_required", "action step_up_required", "action noted")
}

// strangersPlayers returns the services that a stranger must not be able to tell from the world's own.
func strangersPlayers(t *rapid.T, s *spec.Spec, w spectest.World) map[string]*spectest.Player {
	broken := spectest.NewPlayer(t, s.Policy, w, spectest.ViaGate)
	usual := broken.Backend.Before
	broken.Backend.Before = func(name string) error {
		if slices.Contains([]string{"Profile", "Records", "Send", "Check", "Subjects"}, name) {
			return spectest.ErrInjected
		}
		return usual(name)
	}
	return map[string]*spectest.Player{
		"no customers":     spectest.NewPlayer(t, s.Policy, spectest.World{Facts: w.Facts, Returns: w.Returns}, spectest.ViaGate),
		"locked customers": lockEveryone(spectest.NewPlayer(t, s.Policy, w, spectest.ViaGate), s),
		"a backend that fails for known customers": broken,
	}
}

func lockEveryone(p *spectest.Player, s *spec.Spec) *spectest.Player {
	f := s.Factors[0]
	guess := policy.Answers{}
	for _, q := range f.Questions() {
		guess[q.Name] = cmp.Or(spectest.Answer(q.Form, 999), "000000")
	}
	for _, c := range p.Backend.Customers {
		call := "locking " + c.ID
		p.Do(spectest.Op{Kind: spectest.OpSignIn, Call: call, Customer: c.ID, Tier: s.TierName(f.Needs)})
		p.Do(spectest.Op{Kind: spectest.OpStepUp, Call: call, Factor: f.Name})
		for range s.Lockout.Attempts {
			p.Do(spectest.Op{Kind: spectest.OpVerify, Call: call, Factor: f.Name, Answers: guess})
		}
	}
	return p
}
