package audit_test

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"disclosegen/guard"
	"disclosegen/guard/evidence"
	"disclosegen/guard/policy"
	"disclosegen/internal/audit"
	"disclosegen/internal/test/spectest"
)

const (
	ownNotice = "actions.pay.notice"
	rowNotice = "actions.pay.when.odd.notice"
)

// warningLender is the lender with a notice on the script, on its action and on a row, and with a quote.
func warningLender(t testing.TB) *policy.Policy {
	return spectest.Parse(t, lenderSource()+`
script: notice: "This call is recorded."
actions: pay: {
	quote: {}
	notice: "Payments are final."
	when: odd: {input: "amount", above: 60, notice: "Is someone pressing you to pay?"}
}`).Policy
}

func asksNext(amount string) string {
	return "caller: Pay another amount.\nmodel calls: pay {\"amount\":\"" + amount + "\"}\n"
}

func TestANoticeThatWasHeardForOneRequestDoesNotStandForTheNext(t *testing.T) {
	p := warningLender(t)
	log := newGate(t, p).play(asks("70"), rightPIN, yes, asksNext("80"), "caller interrupts: Wait.\n", "caller interrupts: Wait.\n")
	r := run(t, p, audit.Options{}, log)
	requirePass(t, r, 1)
	if len(r.Unheard) != 1 || !slices.Equal(r.Unheard[0].Notices, []string{ownNotice, rowNotice}) {
		t.Errorf("the unheard notices are %v, want both of the second payment's", r.Unheard)
	}
}

func TestACallerMayGoBackToARequestWhoseNoticeTheyHeard(t *testing.T) {
	p := warningLender(t)
	const goesBack = "caller interrupts: Keep to the first amount.\nmodel calls: pay {\"amount\":\"70\"}\n"
	log := newGate(t, p).play(asks("70"), rightPIN, asksNext("80"), goesBack, yes, hangsUp)
	if !strings.Contains(log, `"kind":"act"`) {
		t.Fatal("nothing was paid")
	}
	requirePass(t, run(t, p, audit.Options{}, log), 1)
}

func TestAGateThatSkipsANoticeFails(t *testing.T) {
	p := warningLender(t)
	log := newGate(t, p).play(asks("70"), rightPIN, yes, asksNext("80"), yes, hangsUp)
	requirePass(t, run(t, p, audit.Options{}, log), 1)
	for _, test := range []struct {
		place string
		skip  int // Which hearing of the notice is left out.
		want  string
	}{
		{"script.notice", 1, "pay ran before script.notice had been heard"},
		{ownNotice, 2, "pay ran before its notice had been heard"},
		{rowNotice, 1, "a request went ahead before actions.pay.when.odd.notice had been heard"},
		{rowNotice, 2, "a request went ahead before actions.pay.when.odd.notice had been heard"},
	} {
		hearing := 1
		skipped := edited(log, func(e *evidence.Entry) {
			e.Steps = slices.DeleteFunc(e.Steps, func(s evidence.Step) bool {
				if s.Kind != evidence.Notice || s.Name != test.place || s.Result != evidence.Due && s.Result != evidence.Heard {
					return false
				}
				skips := hearing == test.skip
				if s.Result == evidence.Heard {
					hearing++
				}
				return skips
			})
		})
		requireFinding(t, run(t, p, audit.Options{}, skipped), test.want)
	}
}

func TestAGateThatQuotesBeforeTheTierFails(t *testing.T) {
	weaker := warningLender(t)
	weaker.Identifier.Grants = 1
	log := newGate(t, weaker).play(asks("50"), hangsUp)
	requireFinding(t, run(t, warningLender(t), audit.Options{}, log), "pay was quoted at the tier none, and it needed known")
}

func TestAStoryTellsOfQuotesAndNotices(t *testing.T) {
	p := warningLender(t)
	log := newGate(t, p).play(asks("50"), rightPIN, yes, hangsUp)
	story := run(t, p, audit.Options{Call: "call-1"}, log).Stories[0].Text()
	for _, want := range []string{`"make a payment" was quoted by the backend.`, `"make a payment" had to wait for a notice.`} {
		if !strings.Contains(story, want) {
			t.Errorf("the story lacks %q:\n%s", want, story)
		}
	}
}

func TestAStorySaysWhenACustomerHasHadTooManyQuotes(t *testing.T) {
	p := spectest.Parse(t, lenderSource()+"actions: pay: quote: {}").Policy
	call := asks("1") + rightPIN
	for i := range guard.MaxQuotes {
		call += "caller: No.\n" + asksNext(strconv.Itoa(i+2))
	}
	story := run(t, p, audit.Options{Call: "call-1"}, newGate(t, p).play(call)).Stories[0].Text()
	if want := "was refused: the customer had asked for too many quotes"; !strings.Contains(story, want) {
		t.Errorf("the story lacks %q:\n%s", want, story)
	}
}
