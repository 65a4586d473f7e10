package spec_test

import (
	"strings"
	"testing"

	"disclosegen/spec/spectest"
)

// That the tables mean what the model does is tested by running them, in templates/guard.

func TestTheFingerprintFollowsWhatIsEnforced(t *testing.T) {
	const source = `
name: "shop", service: "Shop", tiers: ["none", "known", "sure"]
stages: [{name: "known", on: "verification", tier: "known"}]
factors: {pin: {grants: "known", ask: "PIN?"}, word: {grants: "sure", ask: "Word?"}}
lockout: attempts: 3
fields: points: speak: "known"
actions: redeem: {about: "Spends points.", tier: "known", irreversible: true, once_per: hours: 24}
`
	fingerprint := func(source string) string { return spectest.Parse(t, source).Policy().Fingerprint }
	for _, edit := range []struct {
		old, next string
		changes   bool
	}{
		{"hours: 24", "days: 1", false},
		{"lockout: attempts: 3", "// The default will do.", false},
		{`speak: "known"`, `{speak: "known", why: "They are worth money."}`, false},
		{"hours: 24", "hours: 23", true},
		{"attempts: 3", "attempts: 4", true},
		{`speak: "known"`, `speak: "never"`, true},
		{`tier: "known", irreversible`, `tier: "sure", irreversible`, true},
		{"PIN?", "Your PIN?", true},
	} {
		if changed := fingerprint(strings.Replace(source, edit.old, edit.next, 1)) != fingerprint(source); changed != edit.changes {
			t.Errorf("from %s to %s, the fingerprint changed: %t", edit.old, edit.next, changed)
		}
	}
}
