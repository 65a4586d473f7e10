package review

import (
	"slices"
	"strings"
	"testing"
	"time"

	"disclosegen/guard"
	"disclosegen/guard/policy"
	"disclosegen/guard/talk"
	"disclosegen/guard/value"
	"disclosegen/internal/test/spectest"
	"disclosegen/spec/reach"
)

func TestClaimsAboutQuotesNoticesAndExitsHoldInRealCalls(t *testing.T) {
	prove(t, 60, spectest.ApprovalDrafts(), slices.Concat(approvalProofs, exitProofs))
}

var approvalProofs = []proof{
	{"quoted", eachEasy(func(tr *trial, a *action, s scene) {
		if state := tr.strongest(); a.Irreversible && done(tr.play(state, s)) {
			c := tr.enter(state, s)
			tr.shows(tr.section(a), c.getsQuote(s) && len(c.deeds()) == 0)
		}
	})},
	{"requoted", eachEasy(func(tr *trial, a *action, s scene) {
		if state := tr.strongest(); a.Quote != nil && state.Approved == nil && done(tr.play(state, s)) {
			c := tr.enter(state, s)
			c.do(s.request.ReadBack())
			tr.world.Quotes[a.Name] = plus(tr.world.Quotes[a.Name], "fee", any(value.Cents(200)))
			tr.shows(tr.section(a), !done(c.do(s.request)) && done(c.ask(s.request)))
		}
	})},
	{"quote-probes", eachEasy(func(tr *trial, a *action, s scene) {
		if slices.ContainsFunc(a.When, combined) || !a.Irreversible {
			return
		}
		tr.agree(tr.findings(a) != nil, tr.inSomeState(a, func(state reach.State) bool { return tr.enter(state, s).getsQuote(s) }), a.Name)
		for _, row := range rowsOf(tr.page) {
			if has := waysIn(row)[0]; a.Quote != nil && roleOf(row) == "" && !slices.ContainsFunc(factorsIn(tr.view, has), isPerAction) {
				c := tr.having(has)
				tr.stage(s)
				tr.agree(row.has("hears", "quote "+a.Name), c.getsQuote(s), row)
			}
		}
	})},
	{"quote-limit", eachEasy(func(tr *trial, a *action, s scene) {
		state := tr.strongest()
		if !a.Quoted || state.Approved != nil || !tr.enter(state, s).getsQuote(s) || slices.ContainsFunc(a.Inputs, boundByToday) {
			return
		}
		quotes := 1
		for quotes < 30 && tr.walk(state.Steps, s.request).getsQuote(s) {
			quotes++
		}
		tr.player.Clock.Advance(time.Hour)
		tr.shows(tr.page, tr.walk(state.Steps, s.request).getsQuote(s), quotes, duration(time.Hour))
	})},
	{"field-line", inAnyState(func(tr *trial, _ reach.State, c *call) {
		heard := c.fieldsHeard()
		c.converse("")
		for _, f := range heard {
			if said := wordsOf(c.model(talk.ToolField, map[string]any{"field": f.Name}).Say); f.Say != "" || said == "" {
				tr.agree(quotes(tr.cells(f)[1].find(tr.id), said), f.Say != "", []any{f.Name, said})
			}
		}
	})},
	{"notice of the script", func(tr *trial) {
		c := tr.newCall()
		c.converse("")
		said := wordsOf(c.turns[0].Reply.Turn.Say)
		tr.agree(quotes(tr.row(requiredSection, "notice always"), said), strings.Contains(said, "Line notice"), said)
	}},
	{"notice of an action", eachEasy(func(tr *trial, a *action, s scene) {
		tr.noticeComesFirst(a, s, a.Notice, "notice of "+a.Name)
	})},
	{"notice of a row", eachEasy(func(tr *trial, a *action, easy scene) {
		for i, c := range a.circumstances {
			if s, found := tr.under(a, &a.circumstances[i]); found && c.when != nil && c.when.Notice != "" {
				tr.noticeComesFirst(a, s, c.when.Notice, "notice of "+a.Name+" "+c.id())
				tr.agree(true, !strings.Contains(tr.play(tr.strongest(), easy).Reply.Body, opening(c.when.Notice)), "a row that does not hold")
				if risk := tr.risk("inferable-field"); c.when.Name == "warned" && done(tr.play(tr.strongest(), s)) && !risk.has("more") {
					tr.agree(true, risk.has(c.id()), "a notice that gives away a field")
				}
			}
		}
	})},
}

func isPerAction(f *policy.Factor) bool { return f.PerAction }

func (c *call) getsQuote(s scene) bool {
	return slices.Contains(c.do(s.request.ReadBack()).Asked, "Quote")
}

// noticeComesFirst fails unless the signed page has a notice exactly if a conversation says it, and says it again
// with nothing done while the caller talks over it.
func (tr *trial) noticeComesFirst(a *action, s scene, notice policy.Text, id string) {
	state := tr.strongest()
	if state.Approved != nil || tr.play(state, s).Reply.Result != guard.ResultOK {
		return
	}
	c := tr.enter(state, s)
	c.converse("")
	c.event(talk.Event{Type: talk.EventPlayed})
	reply := c.model(a.Name, s.request.Inputs)
	if reply.Expects == talk.ExpectsInput {
		return
	}
	c.played = nil
	first, again := wordsOf(reply.Say), wordsOf(c.event(talk.Event{Type: talk.EventSilence}).Say)
	row := tr.row(requiredSection, id)
	tr.agree(!row.empty() && quotes(row, first) && quotes(row, again) && len(c.deeds()) == 0, notice != "", []any{id, first, again})
}
