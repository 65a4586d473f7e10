package review

import (
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"disclosegen/guard/policy"
	"disclosegen/internal/test/spectest"
	"disclosegen/spec/reach"
)

// Few random specs make these claims, so they are tried on more specs than the others are.
func TestRareClaimsHoldInRealCalls(t *testing.T) {
	prove(t, 300, rapid.Map(spectest.FullDrafts(), withPlainProtectiveInput), rareProofs)
}

// withPlainProtectiveInput gives an input to each protective action that has none.
func withPlainProtectiveInput(d *spectest.Draft) *spectest.Draft {
	for i, a := range d.Actions {
		if a.Protective && a.Inputs == nil {
			d.Actions[i].Inputs = spectest.Table[spectest.Input]{{Key: spectest.Key{Name: "detail"}, Label: "detail", Ask: "Which detail?"}}
		}
	}
	return d
}

var rareProofs = []proof{
	{"new-each-call", protective(func(tr *trial, a *action, s scene) {
		twice := func(number string) bool {
			first := tr.ring(number).ask(s.request)
			return done(first) && done(tr.ring(number).ask(s.request))
		}
		tr.shows(tr.section(a), twice("") && !twice(strangersNumber))
	})},
	inputRisk("new-record-trusted", func(tr *trial, a *action, s scene, in *policy.Input) bool {
		r := tr.Record(in.Record)
		// The review leaves out a kind of record that no caller can supply.
		supplied := in.Provenance.Stated != nil || slices.ContainsFunc(tr.actions, func(other *action) bool {
			return slices.ContainsFunc(other.Saves, func(name string) bool { return other.Input(name).Record == in.Record })
		})
		return r != nil && supplied && !a.Protective && in.Provenance.OnFile != nil && tr.inSomeState(a, func(state reach.State) bool {
			return done(tr.play(state, s.withAge(r, time.Minute))) && !done(tr.play(state, s.withInput(in, unheld(r))))
		})
	}),
}
