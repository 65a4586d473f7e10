package rasa

import (
	"strings"
	"testing"
	"time"
)

// This shows that the hostile calls can fail: each case takes one guard away.
func TestHostileModelNeedsEachGuardOfTheRelay(t *testing.T) {
	const turn, relay = "lib/disclosure/turn.py", "lib/disclosure/relay.py"
	for name, m := range map[string]struct{ file, old, replacement, breach string }{
		"dropping the history": {turn, "e.timestamp >= self.call.history_from", "True", "a prompt holds the unearned"},
		"scrubbing secrets":    {relay, `reply.get("rewrite", {})`, "{}", "a prompt holds the secret"},
		"the preconditions":    {relay, "i <= top or None", "True", "holds the unearned"},
		"waiting for playback": {turn, " if line in played]", "]", "no yes to its read-back"},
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

// Twilio acknowledges the markers of audio that a barge-in has dropped. A yes that is itself the
// barge-in is too early anyway, so this takes a caller who breaks in, and says yes much later.
func TestAudioThatABargeInDroppedWasNotPlayed(t *testing.T) {
	posts := func(w *world) bool {
		c := w.beforeReadBack(bargeIn).hearingOnly(0).say(passphrase, gives(passphrase)).begin("oh hang on there a moment")
		time.Sleep(3500 * time.Millisecond) // the relay then takes those words for noise
		c.say("Yes.")
		return len(w.backend.Deeds()) > 0
	}
	if posts(bank(t)) {
		t.Error("a card was posted on a read-back that was never played")
	}
	unguarded := bankProject(t).replace(t, "lib/disclosure/stream.py", "self._markers.clear()", "pass").load(t)
	if !posts(newWorld(t, unguarded, bankBackend())) {
		t.Error("the call goes the same without the guard")
	}
}
