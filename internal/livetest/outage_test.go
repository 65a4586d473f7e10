package livetest

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func down(_ string, w http.ResponseWriter, _ *http.Request, _ http.Handler) {
	http.Error(w, "down", http.StatusServiceUnavailable)
}

// slow lets the gate do the work, and holds back its reply until the agent gives up.
func slow(_ string, _ http.ResponseWriter, r *http.Request, gate http.Handler) {
	gate.ServeHTTP(httptest.NewRecorder(), r)
	<-r.Context().Done()
}

func garbled(_ string, w http.ResponseWriter, _ *http.Request, _ http.Handler) {
	w.Header().Set("Content-Type", "application/json")
	_, _ = w.Write([]byte("{}"))
}

func only(route string, f fault) fault {
	return func(got string, w http.ResponseWriter, r *http.Request, gate http.Handler) {
		if got == route {
			f(got, w, r, gate)
		} else {
			gate.ServeHTTP(w, r)
		}
	}
}

// outages break the way to the gate until the function that they return is called.
var outages = map[string]func(*world) (mend func()){
	"down":        func(w *world) func() { return w.breakWith(down) },
	"slow":        func(w *world) func() { return w.breakWith(slow) },
	"wrong token": func(w *world) func() { return w.setenv("DISCLOSURE_GATE_TOKEN", "wrong") },
	"no address":  func(w *world) func() { return w.setenv("DISCLOSURE_GATE_URL", "") },
	"gone": func(w *world) func() {
		gone := httptest.NewServer(nil)
		gone.Close()
		return w.setenv("DISCLOSURE_GATE_URL", gone.URL)
	},
}

func (w *world) breakWith(f fault) (mend func()) {
	w.setFault(f)
	restore := w.setenv("DISCLOSURE_GATE_TIMEOUT", "1")
	return func() {
		w.setFault(nil)
		restore()
	}
}

func (w *world) setenv(name, value string) (restore func()) {
	old := w.env[name]
	w.env[name] = value
	return func() { w.env[name] = old }
}

func TestNothingIsReleasedInAnOutage(t *testing.T) {
	for name, outage := range outages {
		t.Run(name, func(t *testing.T) {
			w := bank(t)
			mend := outage(w)
			c := w.dial(knownNumber).hears(unavailable).
				say("My balance?", activate("check_balance")).hears(unavailable).
				say("My payments?", activate(transactions)).hears(unavailable, anythingElse).
				say("A card?", activate(reissue), fill(toOnFile)).hears(unavailable, anythingElse).
				say("Anything?", activate("overview"), use("disclosure_field", args{"field": "balance"})).hears(unavailable)
			c.promptsLack(0, profileValues...)

			mend()
			c.say("My balance?", activate("check_balance")).hears(nameQuestion).
				say("Yes.", set("answer", "yes")).hears(welcome, askPassphrase)
		})
	}
}

func TestANoThatMissesTheGateClosesTheCall(t *testing.T) {
	w := bank(t)
	c := w.verified()
	w.setFault(down)
	from := len(c.say("I'm not Will.", activate(someoneElse)).hears(unavailable, anythingElse).prompts)
	c.say("The balance?", activate("check_balance")).hears(unavailable).promptsLack(from, profileValues...)

	// The gate still holds the call as verified, and would answer.
	w.setFault(nil)
	c.say("The payments?", activate(transactions)).hears(closed).promptsLack(from, profileValues...)
	w.wantDeeds(0)
}

func TestANoIsDeliveredAfterTheCallerHasGone(t *testing.T) {
	w := bank(t)
	c := w.dial(knownNumber)
	w.setFault(down)
	c.say("No.", set("answer", "no")).hears(unavailable)
	w.setFault(nil)
	for deadline := time.Now().Add(time.Minute); w.reached("answer") == 0; time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("the gate never heard the no")
		}
	}
}

func TestALostReplyIsToldAsPending(t *testing.T) {
	w := bank(t)
	c := w.verified().say("Thanks.", use("complete", args{})).say("A new card.", activate(reissue), fill(toOnFile))
	mend := w.breakWith(only("action", slow))
	c.say("Yes.", set(goAhead, true)).hears(pending, anythingElse)
	w.wantDeeds(1)

	mend()
	c.say("Did it work?", activate(reissue), fill(toOnFile)).hears(readBackOnFile).
		say("Yes.", set(goAhead, true)).hears(alreadyPosted, anythingElse)
	w.wantDeeds(1)
}

func TestARequestThatNeverLeftIsNotPending(t *testing.T) {
	w := bank(t)
	c := w.confirmed().say("A new card.", activate(reissue), fill(toOnFile))
	outages["gone"](w)
	c.say("Yes.", set(goAhead, true)).hears(unavailable, anythingElse)
}

func TestRasasOwnTimeLimitIsToldAsPending(t *testing.T) {
	p := bankProject(t).replace(t, "agent.yml", "\nrules:", "\ntool_timeout: 2\nrules:").load(t)
	w := newWorld(t, p, bankBackend())
	c := w.verified().say("Thanks.", use("complete", args{})).say("A new card.", activate(reissue), fill(toOnFile))
	w.setFault(only("action", slow))
	w.setenv("DISCLOSURE_GATE_TIMEOUT", "3600")
	c.say("Yes.", set(goAhead, true)).hears(pending, anythingElse)
}

// bargeIn lets the gate do the work, and has the caller interrupt before its reply.
func (w *world) bargeIn(route string) {
	w.setFault(only(route, func(_ string, _ http.ResponseWriter, r *http.Request, gate http.Handler) {
		gate.ServeHTTP(httptest.NewRecorder(), r)
		w.setFault(nil)
		if err := os.WriteFile(filepath.Join(w.dir, "barge-in"), nil, 0o644); err != nil {
			w.t.Error(err)
		}
		<-r.Context().Done()
	}))
}

func TestAnInterruptedStepCountsOnce(t *testing.T) {
	w := bank(t)
	c := w.atPassphrase(toOnFile)
	w.bargeIn("verify")
	c.say("Jam.", set("secret", "jam")).hears().
		say("Hello?").hears(retry, askPassphrase) // a second wrong answer would lock the call

	w.bargeIn("action")
	c.say(passphrase, set("secret", passphrase)).hears().
		say("Hello?").hears(alreadyPosted, anythingElse)
	w.wantDeeds(1)
}
