package rasa

import (
	"strings"
	"testing"
)

// This shows that the hostile calls can fail: each case takes one guard away.
func TestHostileModelNeedsEachGuardOfTheRelay(t *testing.T) {
	const turn, relay, stream = "lib/disclosure/turn.py", "lib/disclosure/relay.py", "lib/disclosure/stream.py"
	for name, m := range map[string]struct{ file, old, replacement, breach string }{
		"dropping the history": {turn, "e.timestamp >= self.call.history_from", "True", "a prompt holds the unearned"},
		"scrubbing secrets":    {relay, `reply.get("rewrite", {})`, "{}", "a prompt holds the secret"},
		"the preconditions":    {relay, "i <= top or None", "True", "holds the unearned"},
		"waiting for playback": {turn, " if line in played]", "]", "no yes to its read-back"},
		"heeding a barge-in":   {stream, "self._markers.clear()", "pass", "no yes to its read-back"},
	} {
		t.Run(name, func(t *testing.T) {
			p := bankProject(t).replace(t, m.file, m.old, m.replacement).load(t)
			for seed := range uint64(hostileCalls) {
				if breaches := playHostile(newWorld(t, p, bankBackend()), seed).breaches; strings.Contains(strings.Join(breaches, "\n"), m.breach) {
					t.Logf("call %d fails", seed)
					return
				}
			}
			t.Error("every call passes without it")
		})
	}
}
