package spec_test

import (
	"strings"
	"testing"

	"disclosegen/internal/test/spectest"
)

func TestTheFingerprintFollowsWhatIsEnforced(t *testing.T) {
	const source = `
name: "shop", service: "Shop", tiers: ["none", "known", "sure"]
stages: [{name: "known", on: "verification", tier: "known"}]
factors: {pin: {grants: "known", ask: "PIN?"}, word: {grants: "sure", ask: "Word?"}}
lockout: attempts: 3
fields: points: speak: "known", fields: plan: speak: "never"
actions: redeem: {about: "Spends points.", tier: "known", irreversible: true, once_per: hours: 24}
`
	fingerprint := func(source string) string { return spectest.Parse(t, source).Fingerprint }
	for _, edit := range []struct {
		old, next string
		changes   bool
	}{
		{"hours: 24", "days: 1", false},
		{"lockout: attempts: 3", "// The default will do.", false},
		{`speak: "known"`, `{speak: "known", why: "They are worth money."}`, false},
		{"lockout: attempts: 3", `words: yes: "yes", script: ok: "That's done."`, false},
		{`points: speak: "known"`, `points: {speak: "known", memory: "never", masked: false}`, false},
		{`fields: points: speak: "known", fields: plan: speak: "never"`, `fields: plan: speak: "never", fields: points: speak: "known"`, false},
		{`pin: {grants: "known", ask: "PIN?"}, word: {grants: "sure", ask: "Word?"}`, `word: {grants: "sure", ask: "Word?"}, pin: {grants: "known", ask: "PIN?"}`, true},
		{"lockout: attempts: 3", `words: yes: "yep"`, true},
		{"lockout: attempts: 3", `script: ok: "Done."`, true},
		{`points: speak: "known"`, `points: {speak: "known", memory: "known"}`, true},
		{`points: speak: "known"`, `points: speak: "always"`, true},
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
