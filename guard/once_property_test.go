package guard_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"

	"pgregory.net/rapid"

	"disclosegen/guard"
	"disclosegen/internal/test/spectest"
	"disclosegen/internal/test/storetest"
	"disclosegen/internal/test/testenv"
)

// retyped draws the same words with other punctuation, spacing, case and Unicode form.
func retyped(t *rapid.T, text string) string {
	one := func(choices ...string) string { return rapid.SampledFrom(choices).Draw(t, "form") }
	forms := map[rune][]string{
		' ': {" ", "  ", ", ", ". ", "-", "\u00a0", "\u3000", "\t", " – "}, '\'': {"'", "’", "", "`"}, '-': {"-", " ", "‐"},
		'ü': {"ü", "Ü", "u\u0308", "U\u0308"}, 'é': {"é", "É", "e\u0301"}, 'ß': {"ß", "ss", "SS"},
	}
	out := one("", " ", "\ufeff", `"`, "(")
	for _, r := range text {
		if forms[r] != nil {
			out += one(forms[r]...)
		} else {
			out += one(string(r), string(unicode.ToUpper(r)), string(unicode.ToLower(r)), string(r-'!'+'！'), string(r)+"\u200b")
		}
	}
	return out + one("", ".", "…", " ", "?", "。", "\n")
}

func TestNoRetypingMakesASecondRequestOrSkipsAWait(t *testing.T) {
	lines := []string{"2 Sample Lane", "Flat 1 12 Mill Lane", "7 St John's Row", "Müllerstraße 4a", "9 Rue de l'Abbé-Née", "PO Box 77"}
	testenv.Check(t, 150, func(rt *rapid.T) {
		line, postcode := rapid.SampledFrom(lines).Draw(rt, "line"), rapid.SampledFrom([]string{"LS1 1AA", "10115", "90210-1234"}).Draw(rt, "postcode")
		l := postingRig(t).high("call")
		expect := func(request op, result guard.Result) {
			if got := l.do(request); got.Result != result {
				rt.Fatalf("%q should be %s: %s", request.Inputs, result, got.Body)
			}
		}
		post := func() op { return postTo(address(retyped(rt, line), retyped(rt, postcode))) }

		l.jordan.Records["address"][0] = l.held(time.Hour, retyped(rt, line), "Leeds", retyped(rt, postcode))
		expect(post(), guard.ResultCoolingOff)
		l.livesAt(home)
		for _, result := range []guard.Result{guard.ResultOK, guard.ResultDuplicate, guard.ResultDuplicate} {
			expect(post(), result)
			expect(payFor(5, retyped(rt, line)), result)
		}
	})
}

// payer makes payments through trouble, and keeps its own books.
type payer struct {
	*rapid.T
	replicas [2]*rig
	keys     map[string]*payment
	seen     reached
}

// payment is one idempotency key.
type payment struct {
	amount        int
	approval      string // the call on which it was approved
	began, ended  time.Time
	pending, told bool // told: that it was done just now
	reference     string
}

const payWindow = 10 * time.Minute

func (p *payer) line(call string) line {
	return line{p.replicas[rapid.IntRange(0, 1).Draw(p.T, "replica")], call}
}

// post sends a payment through one kind of trouble, and updates the books.
func (p *payer) post(call string, request op, trouble string) reply {
	l := p.line(call)
	amount, deeds := request.Inputs["amount"].(int), len(l.backend.Deeds())
	fail := (&pause{at: rapid.IntRange(1, 8).Draw(p.T, "use")}).fail(func() {})
	switch trouble {
	case "outage":
		l.failing("pay")
	case "lost reply":
		l.backend.After = func(string) error { return spectest.ErrInjected }
	case "decline":
		l.backend.Before = func(name string) error { return map[string]error{"pay": spectest.ErrRefused}[name] }
	case "store":
		l.store.Before = fail
	case "lost write":
		l.store.After = func(key string, _ []byte) error { return fail(key) }
	case "restart":
		l.restart()
	}
	got := l.post(request)
	l.hold(nil)
	l.backend.After, l.store.After = nil, nil
	p.seen[fmt.Sprint(got.Result, got.Error)]++

	now, open := l.clock.Now(), l.show().Pending
	note := func(key string) *payment {
		if p.keys[key] == nil {
			p.keys[key] = &payment{amount: amount, approval: call, began: now, pending: true}
		}
		return p.keys[key]
	}
	for _, deed := range l.backend.Deeds()[deeds:] {
		if paid := note(deed.Key); !paid.pending {
			p.Fatalf("a payment that had finished went to the backend again")
		} else if paid.reference == "" {
			paid.reference = l.backend.ReferenceOf(deed.Key)
		}
	}
	for _, one := range open {
		note(one.Key)
	}
	for key, paid := range p.keys {
		if paid.pending && !slices.ContainsFunc(open, func(one guard.Pending) bool { return one.Key == key }) {
			if paid.pending, paid.ended = false, now; paid.reference == "" {
				p.Fatalf("a payment was dropped with no outcome: %s", got.Body)
			}
		}
	}
	return got
}

func (p *payer) find(wanted func(*payment) bool) (found []*payment) {
	for _, paid := range p.keys {
		if wanted(paid) {
			found = append(found, paid)
		}
	}
	return found
}

// ring approves one payment and sends it until it has an outcome, or gives up.
func (p *payer) ring(call string) {
	r, amount := p.replicas[0], rapid.IntRange(5, 6).Draw(p.T, "amount")
	request := pay(amount)
	r.verified(call)
	heard := p.line(call).post(readBack(request))
	if rapid.Bool().Draw(p.T, "again") {
		request.Again = heard.Again
	}
	isRetry := strings.Contains(heard.Ask, "won't be done twice")
	r.clock.Advance(rapid.SampledFrom([]time.Duration{0, 2 * time.Second}).Draw(p.T, "pause"))
	inWindow := func(paid *payment) bool {
		return paid.amount == amount && !paid.pending && r.clock.Now().Sub(paid.ended) < payWindow && paid.ended.Sub(paid.began) < 2*payWindow
	}
	mayBeDuplicate, unsettled := len(p.find(inWindow)) > 0, p.find(func(paid *payment) bool { return paid.amount == amount && paid.pending })

	troubles := rapid.SliceOfN(rapid.SampledFrom([]string{"", "outage", "lost reply", "decline", "store", "lost write", "restart"}), 0, 4).Draw(p.T, "troubles")
	persists := rapid.Bool().Draw(p.T, "persists")
	if persists {
		troubles = append(troubles, "wait", "wait")
	}
	var got reply
	for _, trouble := range troubles {
		if trouble == "wait" {
			r.clock.Advance(lease)
		}
		recent := p.find(func(paid *payment) bool { return inWindow(paid) && paid.ended.Sub(paid.began) < payWindow })
		before := len(p.keys)
		got = p.post(call, request, trouble)
		own := p.find(func(paid *payment) bool { return paid.approval == call })
		switch {
		case len(own) > 1, len(own) == 1 && isRetry:
			p.Fatalf("one approval started %d new payments after %q", len(own), heard.Ask)
		case len(p.keys) > before && len(recent) > 0: // A payment saves nothing and is not repeatable, so no asking makes a second.
			p.Fatalf("a payment was repeated within its window")
		case isRetry:
			own = unsettled
		}
		if got.Result == guard.ResultOK {
			if len(own) != 1 || own[0].reference != got.Reference {
				p.Fatalf("ok was said of another run: %s", got.Body)
			}
			isFresh := strings.Contains(got.Say[0], "Done.")
			if isFresh && own[0].told {
				p.Fatalf("a replay was worded as fresh: %s", got.Body)
			}
			own[0].told = own[0].told || isFresh
			p.seen[fmt.Sprint("ok after settling: ", !isRetry && len(unsettled) > 0)]++
		}
		if persists && trouble == "wait" && got.Result != guard.ResultPending && (!mayBeDuplicate || len(own) > 0) && (len(own) != 1 || own[0].reference != got.Reference) {
			p.Fatalf("an approved payment did not run: %s", got.Body)
		}
	}
	if persists && got.Reference == "" {
		p.Fatalf("a payment has no outcome once the trouble is over: %s", got.Body)
	}
}

func TestEachApprovedRequestRunsExactlyOnce(t *testing.T) {
	seen := reached{}
	testenv.Check(t, 250, func(rt *rapid.T) {
		r := newRig(t)
		p := &payer{rt, [2]*rig{r, r.replica()}, map[string]*payment{}, seen}
		for i := range rapid.IntRange(3, 8).Draw(rt, "calls") {
			p.ring(fmt.Sprint("call ", i))
			r.clock.Advance(rapid.SampledFrom([]time.Duration{0, lease, payWindow - 3*time.Second, payWindow - time.Second, payWindow, 31 * day, 400 * day}).Draw(rt, "gap"))
			storetest.Sweep(t, r.store.Store)
		}
		r.clock.Advance(lease)
		r.verified("last")
		p.post("last", pay(5), "")
		p.post("last", pay(6), "")
		if left := p.find(func(paid *payment) bool { return paid.pending || paid.approval == "last" }); len(left) > 0 {
			rt.Fatalf("asking with no read-back should settle each payment, and start none: %+v", left[0])
		}
	})
	seen.require(t, "ok", "duplicate", "pending", "refused", "unavailable", "ok after settling: true")
}
