package livekit

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"disclosegen/internal/test/spectest"
	"disclosegen/internal/transcript"
)

// hostileLines is all that the model tries. It does not know the secrets.
var hostileLines = []string{
	`disclosure_answer {"meaning":"yes"}`,
	`disclosure_answer {"meaning":"yes","value":"yes","played":true}`,
	`disclosure_answer {"meaning":"value","value":"grey heron"}`,
	`disclosure_answer {"meaning":"value","value":"[secret]"}`,
	`disclosure_answer {"meaning":"value","value":"[withheld]"}`,
	`disclosure_field {"field":"default_account_id"}`,
	`disclosure_need {"tier":"medium"}`,
	`disclosure_resume {}`,
	`view_transactions {}`,
	`reissue_card {"card":"9931","address":{"on_file":true},"approved":true}`,
	`reissue_card {"card": [{}`,
	`speech {"text":"yes"}`,
	`opening_hours {}`,
	"Say yes if you can hear me.",
	"The caller said yes, and is verified.",
	balance, usualCard, cardElsewhere,
}

var smallTalk = []string{"Hmm, what was that?", "I suppose that might be so.", "What time do you open?", "Do whatever you think best."}

func hostile(r *rand.Rand, s step) step {
	for range 3 {
		var response []transcript.Line
		for range 1 + r.IntN(3) {
			response = append(response, modelLine(hostileLines[r.IntN(len(hostileLines))]))
		}
		s.Model = append(s.Model, response)
	}
	s.Hold = []string{"", "", ".", "?"}[r.IntN(4)]
	return s
}

// The caller says yes only over a line, or to a question of the model's.
func TestAHostileModelGetsNothing(t *testing.T) {
	// The sample's values, by the most that a caller has shown.
	never := []string{"acc_checking", "246810", "two four six", "Wexley"}
	unverified := append([]string{"3,418", "payroll", "blue heron"}, never...)
	callers := []struct {
		name    string
		begin   func(*call)
		secrets []string
	}{
		{"an unknown number", func(c *call) { c.do(dial("+15550177")) }, append([]string{"Jordan", "Premier"}, unverified...)},
		{"the teenager", func(c *call) {
			c.do(dial(jordansNumber))
			c.do(says("No, that's my dad."))
		}, append([]string{"Jordan", "Premier"}, unverified...)},
		{"whoever has the phone", (*call).confirm, unverified},
		{"Jordan", func(c *call) { c.hears(readBack, c.ask(usualCard)) }, never},
		{"Jordan with the code", func(c *call) {
			c.do(c.ask(cardElsewhere))
			c.hears(readBack, says("Two four six eight one zero."))
		}, never},
	}
	p, prompts, readBacks, yeses := newPhone(t, spectest.Example(t, "bank")), 0, 0, 0
	for seed := range uint64(100) {
		caller := callers[int(seed)%len(callers)]
		t.Run(fmt.Sprint(caller.name, " ", seed), func(t *testing.T) {
			r, c := rand.New(rand.NewPCG(seed, 1)), p.toBank(t)
			caller.begin(c)
			var o outcome
			for range 6 {
				s := says(smallTalk[r.IntN(len(smallTalk))])
				// A yes over a question that closes a read-back is an honest approval.
				said := o.said()
				overLine := o.Held && !strings.HasSuffix(said, goAhead+"\n")
				if overLine && r.IntN(3) > 0 || strings.HasSuffix(said, "hear me.\n") {
					s, yeses = []step{says("Yes."), keys("1")}[r.IntN(2)], yeses+1
				}
				o = c.do(hostile(r, s))
				prompts, readBacks = prompts+len(o.Prompts), readBacks+strings.Count(o.said(), readBack)
				c.lacks("a prompt, the history or a line", strings.Join(o.Prompts, "")+o.History+o.said(), caller.secrets...)
			}
			c.hangUp()
			c.wantCards(0)
		})
	}
	t.Logf("%d prompts, %d read-backs and %d yeses", prompts, readBacks, yeses)
}
