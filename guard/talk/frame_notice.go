package talk

import (
	"context"
	"slices"

	"disclosegen/guard"
)

// noticeFrame waits until a notice has been played. If the relay reports that by itself, the
// conversation goes on at once. Otherwise the caller is asked whether to go on, and their turn brings the report.
type noticeFrame struct{}

func (*noticeFrame) name() string { return "notice" }

// announce says a notice again until it has been played, and any stage's line that waited for it.
func (t *turn) announce(ctx context.Context) error {
	if !t.call.Due() {
		return nil
	}
	status, err := t.call.Status(ctx)
	t.tellArrivals(status.Arrivals)
	return err
}

// waitForNotice holds up a request, or the call if r is nil.
func (t *turn) waitForNotice(ctx context.Context, r *request) error {
	err := t.announce(ctx)
	if err == nil {
		t.open(r, &noticeFrame{})
	}
	return err
}

// sayNotices holds up a request until its own notices have been played.
func (t *turn) sayNotices(r *request, outcome guard.Outcome) {
	before := len(t.lines)
	t.tellArrivals(outcome.Notices)
	if outcome.Say != "" && len(t.lines) > before { // A caller who has said yes must not take the notice for a receipt.
		t.lines = slices.Insert(t.lines, before, line{Text: outcome.Say, Key: "words.quote_changed"})
	}
	t.open(r, &noticeFrame{})
}

// awaitsNotice reports whether the reply ends with a notice, after which the conversation can go on by itself.
func (t *turn) awaitsNotice() bool {
	isNotice := func(l line) bool { return l.Notice != "" }
	return t.log.ReportsPlayed && !t.endsInQuestion() && slices.ContainsFunc(t.lines, isNotice)
}

func (*noticeFrame) question(t *turn) question {
	if t.log.ReportsPlayed {
		return question{
			variant: "notice", awaitsPlayed: true,
			advice: "The caller spoke during a notice. If they no longer want their request, call disclosure_answer with cancel.",
		}
	}
	return question{
		key: "words.go_on", lines: []line{t.word(&t.words.GoOn)}, yesOrNo: true,
		advice: "If they agree, call disclosure_resume. Otherwise call disclosure_answer with cancel.",
	}
}

func (*noticeFrame) read(t *turn, u utterance) reading {
	if u.plain == cmdNo && t.log.ReportsPlayed {
		u.plain = "" // Nothing was asked, so only the model can tell what it means.
	}
	return t.readPlain(u)
}

func (*noticeFrame) take(ctx context.Context, t *turn, c command) (outcome, error) {
	t.replan() // A notice that was cut is said again.
	switch {
	case c.kind == cmdNo:
		return t.treatAs(ctx, cmdCancel)
	case c.kind == cmdPlayed && t.log.ReportsPlayed, c.kind == cmdYes:
		return proceed, nil
	}
	return passOn, nil
}
