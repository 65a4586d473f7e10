package talk

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"

	"disclosegen/guard"
	"disclosegen/guard/policy"
)

// line is a line of the reply, before it has an ID.
type line struct {
	text   string
	kind   lineKind
	notice string // the stage whose notice it is
}

type lineKind uint8

const (
	statement lineKind = iota
	arrival            // a stage's own line, whose closing question gives way to what follows
	prompt             // "How can I help?", which is said only if nothing else is asked
	asking             // the open question
)

// say adds lines. Several requests may end for one reason, which is said once.
func (t *turn) say(texts ...string) {
	for _, text := range texts {
		if l := (line{text: text}); text != "" && (!t.isStock(text) || !slices.Contains(t.lines, l)) {
			t.lines = append(t.lines, l)
		}
	}
}

func (t *turn) isStock(text string) bool {
	return text == t.words.NotDone || text == t.policy.NextStep() || text == string(t.policy.Script[policy.LineClosed])
}

func (t *turn) tell(status guard.Status) {
	for _, a := range status.Arrivals {
		l := line{text: a.Text, kind: arrival}
		if a.Notice {
			l = line{text: a.Text, notice: a.Stage}
		}
		justSaid := a.Notice && t.Noticed[a.Stage]
		if !justSaid && !slices.Contains(t.lines, l) {
			t.lines = append(t.lines, l)
		}
	}
	t.say(status.Say[len(status.Arrivals):]...)
}

func (t *turn) prompt() { t.lines = append(t.lines, line{text: t.words.HowHelp, kind: prompt}) }

// put asks a question, unless it has been asked too often, when it reports false.
func (t *turn) put(q question) bool {
	old, text := &t.Question, q.Text
	if q.sameAs(old) {
		q.Asked, q.Short = old.Asked, old.Short
	} else if t.askShort = false; t.Handed != nil {
		t.Handed.Open = false // the caller's words were not about this question
	}
	count := &q.Asked
	if t.askShort && (q.Expects == ExpectsApproval || q.Expects == ExpectsAgain) {
		text, count = t.words.YesOrNo, &q.Short
	}
	if *count++; *count > maxAsked {
		return false
	}
	q.Played, q.Partial = false, ""
	t.Question, t.Declined = q, nil
	t.lines = append(t.lines, line{text: text, kind: asking})
	return true
}

// finishLines gives the lines their IDs, and the floor to the caller or the model.
func (t *turn) finishLines(context.Context) {
	yields := t.toModel != nil || t.reply.Skill != ""
	if t.hasEnded && t.Question.Text == "" && !yields && !t.reply.HangUp && t.reply.Transfer == nil && t.closing == nil {
		if t.leaving && t.allDone() {
			t.say(t.words.Goodbye)
			t.reply.HangUp = true
		} else {
			t.lines = append(t.lines, line{text: t.anythingElse(), kind: asking})
		}
	}
	for i, l := range t.lines {
		followed := yields || slices.ContainsFunc(t.lines[i+1:], func(l line) bool { return l.kind != prompt })
		switch {
		case l.kind == arrival && followed:
			l.text = withoutClosingQuestion(l.text)
		case l.kind == prompt && (followed || i > 0 && strings.HasSuffix(t.lines[i-1].text, "?")):
			continue
		}
		if l.text == "" {
			continue
		}
		id := t.event.ID + "." + strconv.Itoa(len(t.reply.Say)+1)
		t.reply.Say = append(t.reply.Say, Line{ID: id, Text: l.text})
		if l.kind == asking && t.Question.Expects != "" {
			t.Question.Line = id
		}
		if l.notice != "" {
			maps.DeleteFunc(t.Notices, func(_, stage string) bool { return stage == l.notice })
			t.Notices, t.Noticed = with(t.Notices, id, l.notice), with(t.Noticed, l.notice, true)
		}
		t.Offered = l.kind == asking && l.text == t.words.AnythingElse
	}
	if yields {
		// The caller's next yes may be to something that the model has asked.
		t.reply.Model, t.ModelOn, t.Offered, t.Question.Played, t.Question.Line = t.toModel, true, false, false, ""
	}
}

// allDone reports whether this event has ended actions, each as the caller wanted.
func (t *turn) allDone() bool {
	return t.reply.Results != nil && !slices.ContainsFunc(t.reply.Results, func(e guard.Ended) bool {
		return e.Result != string(guard.ResultOK) && e.Result != string(guard.ResultNoted)
	})
}

func (t *turn) anythingElse() string {
	if t.Declined != nil && len(t.reply.Results) == 1 && t.policy.Action(t.Declined.Action) != nil && len(t.policy.Action(t.Declined.Action).Inputs) > 0 {
		return t.words.ChangeIt
	}
	return t.words.AnythingElse
}

func withoutClosingQuestion(text string) string {
	sentences := policy.Text(text).Sentences()
	if last := sentences[len(sentences)-1]; strings.HasSuffix(text, "?") {
		return strings.TrimSuffix(text, string(last))
	}
	return text
}
