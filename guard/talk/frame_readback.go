package talk

import (
	"context"
	"strings"
	"unicode"

	"disclosegen/guard"
	"disclosegen/guard/evidence"
	"disclosegen/guard/policy"
)

// readBackFrame reads a request back. It gives an approval only for the caller's own plain yes, to words that they have heard.
type readBackFrame struct {
	Action  string `json:"action"`
	Request string `json:"request"` // the guard's hash of what is read back
	Lines   []line `json:"lines"`
	// Again is set if the same request has been done before.
	Again bool `json:"again,omitempty"`
	// Shorts counts the times that a plain yes or no has been asked for in place of the read-back.
	Shorts int `json:"shorts,omitempty"`

	short bool // This event is to ask for one.
}

func (*readBackFrame) name() string { return "read_back" }

// askApproval opens a read-back. Its closing question is a line of its own, which a yes may overlap, if it holds no value.
func (t *turn) askApproval(r *request, outcome guard.Outcome) {
	whole := line{Text: outcome.Say, Key: outcome.Key, ReadBack: true}
	f := &readBackFrame{Action: r.Action, Request: outcome.Request, Again: outcome.Again != "", Lines: []line{whole}}
	body, closing := cutClosingQuestion(outcome.Say)
	_, written := cutClosingQuestion(string(t.readBackWording(r.Action)))
	if body != "" && closing != "" && closing == written && !strings.ContainsFunc(closing, unicode.IsDigit) {
		f.Lines = []line{whole, whole}
		f.Lines[0].Text = body
		f.Lines[1].Text, f.Lines[1].MayOverlap = closing, true
	}
	if earlier := find[*readBackFrame](t); earlier != nil && earlier.Request == f.Request && earlier.Lines[0].Text == f.Lines[0].Text && t.served() == r {
		f.Shorts, f.short = earlier.Shorts, earlier.short
	}
	t.open(r, f)
}

func (t *turn) readBackWording(action string) policy.Text {
	return t.policy.LineOf(t.policy.Action(action), policy.LineReadBack)
}

func (f *readBackFrame) question(t *turn) question {
	q := question{
		key: "actions." + f.Action, variant: f.Request, lines: f.Lines, expects: ExpectsApproval, yesOrNo: true, why: t.word(&t.words.WhyInput),
		advice: "If they change anything, call the request's tool with the change. Otherwise call disclosure_answer with yes or no.",
	}
	if f.Again {
		q.expects, q.advice = ExpectsAgain, "Call disclosure_answer with yes or no."
	}
	if f.short {
		q.lines = []line{t.word(&t.words.YesOrNo)}
		if f.Shorts > 1 {
			q.lines[0].Text += " " + t.words.PressYesOrNo
		}
	}
	return q
}

func (f *readBackFrame) read(t *turn, u utterance) reading {
	approves := t.ear.Approves(u.text, t.readBackWording(f.Action).Fixed())
	switch {
	case approves && !t.mayEchoReadBack(u.text):
		u.plain = cmdYes
	case approves, u.plain == cmdYes:
		u.plain = cmdNoMatch
	}
	return t.readPlain(u)
}

// mayEchoReadBack reports whether words may be the agent's own, as "go ahead" may be just after "Shall I go ahead?".
func (t *turn) mayEchoReadBack(words string) bool {
	if len(t.Said) == 0 {
		return false
	}
	last := t.Said[len(t.Said)-1]
	return last.ReadBack && t.ear.MayBeEcho(words, last.Text)
}

func (f *readBackFrame) take(ctx context.Context, t *turn, c command) (outcome, error) {
	switch {
	case c.kind == cmdYes && c.heard && c.source.isCaller():
		f.approve(t, c.source)
		return proceed, nil
	case c.kind == cmdNo, c.cancelsCurrent():
		return f.decline(ctx, t, c)
	case c.kind == cmdExit && c.source == fromKeys:
		return listen, nil // This question takes keys, and the last digit of a code may come twice.
	case c.kind == cmdGoodbye && f.Shorts == 1 && c.heard: // They may think that what they said before was a yes.
		return f.askShort(ctx, t)
	case (c.leaves() || c.kind == cmdGiveUp) && c.kind != cmdNoAndGoodbye && t.isProtective(t.served()) && !t.policy.Action(f.Action).Irreversible:
		// It was read back only because the caller was unsure, and they have not said no.
		t.protectAtOnce(ctx, t.served())
		if c.kind == cmdGiveUp && t.top().frame != frame(f) {
			return proceed, nil
		}
	case c.leaves(), c.kind == cmdGiveUp:
		_, err := f.tellIfTried(ctx, t)
		return passOn, err
	case c.kind == cmdRequest:
		// Once the caller has asked for something else, a yes to "your request" could be meant for that.
		f.short = c.heard && c.calls.asksOnlyFor(t.served())
	case c.kind == cmdBackchannel && c.heard:
		f.short = true
		return proceed, nil
	case c.kind == cmdYes, t.repairs[c.kind].then == retry:
		if c.heard {
			return f.askShort(ctx, t)
		}
		if c.kind == cmdYes {
			if len(t.top().Unplayed) > 0 { // Otherwise they heard it all, and something else has been said since.
				t.say(asAside(t.word(&t.words.ReadAgain)))
			}
			return proceed, nil
		}
	}
	return passOn, nil
}

func (f *readBackFrame) approve(t *turn, by source) {
	t.served().ApprovedBy = by
	t.call.Note(evidence.Step{Kind: evidence.Approval, Name: f.Action, Result: string(by)})
	t.drop(f)
}

// askShort asks for a plain yes or no, in place of the read-back that the caller has heard.
func (f *readBackFrame) askShort(ctx context.Context, t *turn) (outcome, error) {
	if f.Shorts >= maxTries {
		return proceed, t.dispatch(ctx, command{kind: cmdGiveUp, source: fromRuntime})
	}
	f.Shorts++
	f.short = true
	return proceed, nil
}

func (f *readBackFrame) decline(ctx context.Context, t *turn, c command) (outcome, error) {
	r := t.served()
	if told, err := f.tellIfTried(ctx, t); told || err != nil {
		return proceed, err
	}
	if c.kind == cmdCancel {
		return passOn, nil
	}
	t.end(r, ResultCancelled, "the caller said no at the read-back", t.word(&t.words.Cancelled))
	t.Declined = r
	return proceed, nil
}

// tellIfTried ends a request that the caller gives up, if it is too late to say that it will not be done.
func (f *readBackFrame) tellIfTried(ctx context.Context, t *turn) (told bool, err error) {
	r := t.served()
	outcome, err := t.call.Withdraw(ctx, r.guard(t.policy))
	if outcome.Result != "" {
		t.tellOutcome(r, outcome)
	}
	return outcome.Result != "", err
}
