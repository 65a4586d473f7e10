package diff_test

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"disclosegen/guard"
	"disclosegen/guard/policy"
	"disclosegen/guard/value"
	"disclosegen/internal/test/spectest"
	"disclosegen/spec/diff"
	"disclosegen/spec/reach"
)

// The caller, and the person for whom they may act. The backend holds the same for both.
const (
	customerID = "sample"
	wardID     = "ward"
)

// answerOf returns an answer of a form that is the same for the same seed.
func answerOf(form policy.Form, seed string) string {
	n := crc32.ChecksumIEEE([]byte(seed))
	if form.Digits > 0 {
		return fmt.Sprintf("%032d", n)[32-form.Digits:]
	}
	return cmp.Or(spectest.Answer(form, int(n%1000)), seed)
}

func identifierOf(p *policy.Policy, id string) string {
	parts := policy.Answers{}
	for _, q := range p.IdentifierQuestions() {
		parts[q.Name] = answerOf(q.Form, id)
	}
	return spectest.Joined(parts)
}

func secretsOf(p *policy.Policy, id string) map[string]string {
	secrets := map[string]string{}
	for _, f := range p.Factors {
		for _, q := range f.Questions() {
			secrets[strings.TrimSuffix(f.Name+"."+q.Name, ".")] = answerOf(q.Form, id+" "+f.Name)
		}
	}
	return secrets
}

func anyValue(form policy.Form) any {
	switch typ := form.Type; {
	case typ == policy.TypeList:
		return []string{"one"}
	case typ == policy.TypeDate:
		return value.MustDate("2020-02-02")
	case typ == policy.TypeTime, typ.Base() == policy.TypeText && form.Typed():
		return form.Value(form.Example(77))
	}
	return form.Type.Samples("77")[0]
}

func conditionsOf(p *policy.Policy) (all []*policy.Condition) {
	for _, stage := range p.Stages {
		all = append(all, stage.Unless...)
	}
	for _, f := range p.Factors {
		all = append(all, f.Unless...)
	}
	for _, f := range p.Fields {
		all = append(all, f.Unless...)
	}
	return all
}

// unbarred adds values to a case's, so that as few of more's unless hold as it can find, and then of less's.
func unbarred(c diff.Case, more, less *policy.Policy) (best map[string]any, barred bool) {
	choices := map[string][]any{}
	for _, p := range []*policy.Policy{more, less} {
		for _, condition := range conditionsOf(p) {
			for _, sample := range condition.Test.Samples(policy.Scope{Policy: p}) {
				if f := p.Field(sample.Field); f != nil {
					choices[f.Name] = slices.Concat(choices[f.Name], []any{sample.Value}, f.Type.Samples(f.Values...))
				}
			}
		}
	}
	holding := func(p *policy.Policy, values map[string]any) (n int) {
		for _, condition := range conditionsOf(p) {
			n += one(condition.Test.Holds(func(s policy.Subject) (any, bool) {
				if f := p.Field(s.Field); f != nil {
					v := value.Among(f.Values, diff.Case{Values: values}.ValueOf(f))
					return v, v != nil
				}
				youngest := time.Duration(1 << 62)
				for _, r := range c.Records {
					if r.Kind == s.Changed {
						youngest = min(youngest, r.Age)
					}
				}
				return youngest, true
			}))
		}
		return n
	}
	random, least := rand.New(rand.NewPCG(1, 1)), 1<<30
	for tries := 0; tries < 200 && least > 0; tries++ {
		values := map[string]any{}
		for _, name := range slices.Sorted(maps.Keys(choices)) {
			values[name] = choices[name][random.IntN(len(choices[name]))]
		}
		maps.Copy(values, c.Values)
		if n := 100*holding(more, values) + holding(less, values); n < least {
			best, least = values, n
		}
	}
	return best, least > 0
}

func newReplay(t spectest.T, call *diff.Call, s, less *policy.Policy) *replay {
	r := &replay{Call: call, t: t, spec: s, less: less, context: map[string]string{}}
	start := new(spectest.Clock).Now()
	now := start
	if !call.Today.IsZero() {
		now = call.Today.Time().Add(9 * time.Hour)
	}
	c := &spectest.Customer{
		ID: customerID, Number: "+15550100", Identifier: identifierOf(s, customerID),
		Profile: map[string]any{}, Secrets: secretsOf(s, customerID), Records: map[string][]policy.OnFile{},
	}
	for _, f := range s.Fields {
		switch _, given := call.Values[f.Name]; {
		case given:
			c.Profile[f.Name] = call.ValueOf(f)
		case f.Values != nil:
			c.Profile[f.Name] = f.Values[0]
		default:
			c.Profile[f.Name] = anyValue(f.Form)
		}
		if c.Profile[f.Name] != nil {
			r.context[f.Name] = fmt.Sprint(c.Profile[f.Name])
		}
	}
	c.FillAnswerFields(s)
	longOnFile := func(kind string) (parts value.Parts) {
		for i := range s.Record(kind).Parts {
			parts = append(parts, cmp.Or(spectest.Answer(s.Record(kind).Form(i), 555), "long on file"))
		}
		return parts
	}
	for _, kind := range s.Records {
		c.Records[kind.Name] = call.OnFile(kind, now)
	}
	for _, f := range s.Factors {
		if to := f.SentTo; to != nil {
			c.Records[to.Record] = append(c.Records[to.Record], policy.OnFile{Parts: longOnFile(to.Record), Since: start.AddDate(-50, 0, 0)})
		}
	}
	ward, subject := *c, customerID
	ward.ID, ward.Number, ward.Identifier = wardID, "+15550101", identifierOf(s, wardID)
	for _, step := range call.Steps {
		if step.Move == reach.ActsFor {
			c.Subjects, subject = []guard.Subject{{Customer: wardID, Role: step.Role, Label: "Sam"}}, wardID
		}
	}
	w := spectest.World{Facts: c.Profile, Customers: []*spectest.Customer{c, &ward}, Returns: map[string]map[string]any{}}
	for _, a := range s.Actions {
		w.Returns[a.Name] = map[string]any{}
		for _, returned := range a.Returns {
			if returned.Record == "" {
				w.Returns[a.Name][returned.Name] = anyValue(returned.Form)
			}
		}
	}
	r.player = spectest.NewPlayer(t, s, w, spectest.ViaGate)
	r.player.Clock.Advance(now.Sub(start))
	for _, earlier := range call.Earlier {
		r.runEarlier(earlier, w, subject)
	}
	return r
}

// runEarlier puts a sum in the ledger, by one request under a spec that has no limits.
func (r *replay) runEarlier(e diff.Earlier, w spectest.World, customer string) {
	p := spectest.Parse(r.t, fmt.Sprintf(`name: %q, service: "A", tiers: ["none", "any"]
stages: [{name: "known", on: "verification", tier: "any"}], factors: pin: {grants: "any", ask: "PIN?"}
actions: %s: {
	about: "Earlier.", tier: "any", irreversible: true, once_per: minutes: 1
	inputs: {%s: {type: "decimal", places: 18}, earlier: type: "bool"}
	when: counted: {total: %[3]q, per: days: 3650, below: 0, tier: "never"}
}`, r.spec.Name, r.Action, e.Input)).Policy
	player := spectest.NewPlayer(r.t, p, w, spectest.ViaGate)
	player.Store.Store = r.player.Store.Store
	player.Clock.Advance(r.player.Clock.Now().Sub(player.Clock.Now()) - max(e.Age, 2*time.Minute))
	op := spectest.Op{Kind: spectest.OpAction, Call: "earlier-" + e.Input, Action: r.Action, Inputs: map[string]any{e.Input: e.Sum, "earlier": true}}
	turns := player.Play([]spectest.Op{{Kind: spectest.OpSignIn, Call: op.Call, Customer: customer, Tier: "any"}, op.ReadBack(), op})
	if len(turns[2].Deeds) != 1 {
		r.t.Fatalf("the earlier request was not done: %s", turns[2].Reply.Body)
	}
}
