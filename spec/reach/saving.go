package reach

import (
	"slices"
	"time"

	"disclosegen/guard/policy"
)

// JustAdded holds if a record of some kind was put on file a minute ago.
func JustAdded(record string) policy.Test {
	return policy.Within{Subject: policy.Subject{Changed: record}, Period: time.Minute}
}

// DodgedBySaving returns the strictest when row that stops a caller at some tier because an input is new, and
// that they get past by first putting the value on file. It is nil if there is none.
func DodgedBySaving(scope policy.Scope, in *policy.Input, held policy.Tier) (strictest *policy.When) {
	testsNew := func(w *policy.When) bool { return slices.Contains(w.Test.Subjects(), policy.Subject{Stated: in.Name}) }
	for _, w := range scope.Action.When {
		if w.Tier <= held || !testsNew(w) || strictest != nil && w.Tier <= strictest.Tier {
			continue
		}
		onceSaved := policy.All{Tests: []policy.Test{w.Test, JustAdded(in.Record)}}
		if !slices.ContainsFunc(scope.Action.When, func(other *policy.When) bool {
			return other.Tier > held && !testsNew(other) && scope.Implies(onceSaved, other.Test)
		}) {
			strictest = w
		}
	}
	return strictest
}
