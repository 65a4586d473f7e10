package talk

import (
	"cmp"
	"context"
	"strconv"

	"disclosegen/guard/policy"
	"disclosegen/guard/value"
)

// question is what a frame is asking, and how it can be answered.
type question struct {
	key   string // its place in the spec, such as "factors.pin"
	lines []line
	// variant tells apart two questions that have one place.
	variant string

	expects     Expects
	about, part string // the factor or the input, and the part of it that is asked for
	advice      string // how the model passes on an answer
	why         line   // the reply to "why do you need that?"

	yesOrNo bool         // The keys 1 and 2 answer it.
	form    *policy.Form // It takes a value of this form.
	listed  []option     // The caller has heard these, and may pick one by its place.

	awaitsPlayed bool // It needs no answer, only a report that the lines before it were played.
}

// option is a value that the caller can pick.
type option struct {
	Label string      `json:"label"`
	Text  string      `json:"text,omitempty"`
	Parts value.Parts `json:"parts,omitempty"` // of a record on file
}

func labels(options []option) []string {
	return names(options, func(o option) string { return o.Label })
}

const (
	// maxTries is how many answers to one question may fail.
	maxTries = 3
	// maxAsked is how often one question is asked for any reason.
	maxAsked = 12
)

// ask says the top frame's question, unless it has been asked too often.
func (t *turn) ask(ctx context.Context) error {
	top := t.top()
	q := top.frame.question(t)
	if about := q.key + q.variant; about != top.About {
		top.progress = progress{About: about}
		t.Model.answered() // The caller's words were not about this question.
		if q.expects != "" {
			t.Stalled = 0
		}
	}
	if top.Tries >= maxTries || top.Asked >= maxAsked {
		top.progress = progress{}
		return t.dispatch(ctx, command{kind: cmdGiveUp, source: fromRuntime})
	}
	top.Asked++
	top.Unfinished = cmp.Or(top.Words, top.Unfinished)
	top.Digits, top.Words, top.Early = "", "", false
	t.sayMissed()
	for _, l := range q.lines {
		l.Kind = asking
		t.say(l)
	}
	if q.lines != nil {
		t.Closing = closeQuietly
		t.logQuestion(q.key, "")
	}
	if top.Request != 0 {
		t.Declined = nil
	}
	t.reply.AwaitsPlayed = q.awaitsPlayed
	t.endTurn()
	return nil
}

// reprompt returns what comes before a question whose answer could not be used. The first time it
// says what went wrong, and the second time it offers another way to answer.
func (t *turn) reprompt(wrong ...line) []line {
	top := t.top()
	if top.Tries != 1 {
		return wrong
	}
	return []line{t.word(&t.words.StillNotHeard), t.hint(top.frame.question(t))}
}

// missing says what an answer lacked.
func (t *turn) missing() []line {
	lines := []line{t.word(&t.words.Incomplete)}
	if form := t.top().frame.question(t).form; form != nil && form.Digits > 1 {
		lines = append(lines, t.text(&t.words.NeedDigits, "n", strconv.Itoa(form.Digits)))
	}
	return lines
}

// hint returns the surest way to answer a question.
func (t *turn) hint(q question) line {
	w := t.words
	switch {
	case q.yesOrNo:
		return t.word(&w.PressYesOrNo)
	case len(q.listed) > 1:
		return t.word(&w.PressChoice)
	case q.form == nil:
		return line{}
	case q.form.Digits > 0:
		return t.word(&w.UseKeypad)
	case q.form.IsNumericPostcode():
		return t.word(&w.UseKeypadHash)
	}
	switch q.form.Type {
	case policy.TypeDigits, policy.TypePhone, policy.TypeInt:
		return t.word(&w.UseKeypadHash)
	case policy.TypeDecimal, policy.TypeMoney:
		return t.word(&w.UseKeypadStar)
	case policy.TypeDate:
		return t.word(&w.DateExample)
	case policy.TypeCode, policy.TypePostcode, policy.TypeEmail, policy.TypeName:
		return t.word(&w.SpellIt)
	}
	return t.word(&w.JustTheAnswer)
}
