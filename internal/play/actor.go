package play

import (
	"context"
	"io"
	"slices"
	"strings"

	"disclosegen/guard/hear"
	"disclosegen/guard/policy"
	"disclosegen/guard/talk"
	"disclosegen/guard/value"
	"disclosegen/internal/sample"
	"disclosegen/internal/transcript"
)

// Part is a caller for [Perform] to play.
type Part struct {
	Who
	Wishes []Wish // asked for in turn
}

// Who is how a caller stands to the customer.
type Who uint8

// The callers.
const (
	Customer  Who = iota // rings from their own number, and knows every answer
	Bystander            // has the customer's phone, says so, and knows no answer
	Stranger             // knows the identifier, and guesses the rest
)

// Wish is something that a caller asks for, in Words. One of the rest is set.
type Wish struct {
	Words  string
	Field  *policy.Field
	Action *policy.Action
	Role   *policy.Role // to act for someone in
}

const (
	strangersNumber = "+15550177"
	// maxAnswers is how many questions in a row a caller answers before hanging up.
	maxAnswers = 16
)

// Perform plays one call about the first customer of a sample or, if that is nil, about an invented
// one. It needs no person and no model, and goes the same way each time.
func Perform(ctx context.Context, p *policy.Policy, made *sample.Sample, part Part) (_ []transcript.Line, err error) {
	if made == nil {
		if made, err = sample.Invented(p); err != nil {
			return nil, err
		}
	}
	r, err := Setup{Policy: p, Backend: made.Backend, Failures: io.Discard}.newRig(ctx)
	if err != nil {
		return nil, err
	}
	a := &actor{rig: r, who: part.Who, policy: p, sample: made, customer: made.Customers[0], subject: made.Customers[0].ID}
	number := a.customer.Number
	if part.Who == Stranger {
		number = strangersNumber
	}
	a.say(ctx, transcript.Line{Kind: transcript.Dial, Text: transcript.FormatContext(made.Context) + number}, nil)
	for _, wish := range part.Wishes {
		if a.answerAll(ctx) {
			a.say(ctx, speech(wish.Words), a.reading(wish))
		}
	}
	a.answerAll(ctx)
	a.say(ctx, transcript.Line{Kind: transcript.HangsUp}, nil)
	return a.Lines, a.err
}

// actor plays both the caller and the model. After an error it does nothing more.
type actor struct {
	*rig
	who      Who
	policy   *policy.Policy
	sample   *sample.Sample
	customer *sample.Customer
	subject  string // whom requests are for
	over     bool
	err      error
}

func speech(words string) transcript.Line {
	return transcript.Line{Kind: transcript.Caller, Text: words}
}

func meaning(name string) []transcript.Line {
	return toolCall(talk.ToolAnswer, object{"meaning": name})
}

// say plays what the caller does and, if the runtime asks, how the model reads that.
func (a *actor) say(ctx context.Context, line transcript.Line, reading []transcript.Line) {
	a.decisions = nil
	a.do(ctx, line)
	if a.Reply.Model != nil && a.Reply.Model.Text != "" {
		a.do(ctx, reading...)
	}
	if a.Reply.Model != nil && a.err == nil {
		reading, a.err = a.tellFields(ctx)
		a.do(ctx, reading...)
	}
}

func (a *actor) do(ctx context.Context, lines ...transcript.Line) {
	if a.err == nil && !a.over {
		a.err = a.Do(ctx, lines...)
		a.over = a.Reply.HangUp || a.Reply.Transfer != nil
	}
}

func (a *actor) reading(wish Wish) []transcript.Line {
	switch {
	case wish.Field != nil:
		return toolCall(talk.ToolField, object{"field": wish.Field.Name})
	case wish.Action != nil:
		return toolCall(wish.Action.Name, object{})
	}
	other, _ := a.customer.InRole(wish.Role.Name)
	a.subject = other.Customer
	return toolCall(talk.ToolActFor, object{"who": other.Label})
}

// answerAll answers each question, and reports whether the caller may then ask for something.
func (a *actor) answerAll(ctx context.Context) bool {
	for n := 0; n < maxAnswers && a.err == nil && !a.over; n++ {
		var open talk.Open
		open, a.err = a.talk.Open(ctx, a.Call)
		if open.About == "" && a.Reply.Expects == "" {
			return true
		}
		line, reading := a.answer(open)
		a.say(ctx, line, reading)
	}
	return false
}

func (a *actor) answer(open talk.Open) (transcript.Line, []transcript.Line) {
	switch expects := a.Reply.Expects; {
	case expects == talk.ExpectsConfirmation && a.who != Customer:
		return speech(a.policy.Words.No), meaning("someone_else")
	case expects == talk.ExpectsIdentifier:
		return a.answerCheck(a.policy.IdentifierQuestions(), open.Part, a.customer.Identifier)
	case expects == talk.ExpectsFactor && a.who == Stranger:
		return a.answerCheck(a.policy.Factor(open.About).Questions(), open.Part, nil)
	case expects == talk.ExpectsFactor:
		return a.answerCheck(a.policy.Factor(open.About).Questions(), open.Part, a.customer.Answers[open.About])
	case expects == talk.ExpectsInput && open.Action != "":
		return a.giveInput(open)
	}
	return speech(a.policy.Words.Yes), meaning("yes")
}

// answerCheck guesses any answer that is not known.
func (a *actor) answerCheck(questions []*policy.Question, part string, known policy.Answers) (transcript.Line, []transcript.Line) {
	if a.who == Bystander {
		return speech("(Does not know.)"), meaning("dont_know")
	}
	form := questions[slices.IndexFunc(questions, func(q *policy.Question) bool { return q.Name == part })].Form
	answer, knows := known[part]
	if !knows {
		answer = sample.Guess(form)
	}
	if form.Digits > 0 {
		return transcript.Line{Kind: transcript.Keys, Text: answer}, nil
	}
	return speech(a.speak(form.Value(answer))), toolCall(talk.ToolAnswer, object{"meaning": "value", "value": answer})
}

func (a *actor) giveInput(open talk.Open) (transcript.Line, []transcript.Line) {
	action := a.policy.Action(open.Action)
	in := action.Input(open.About)
	v := a.sample.Input(a.subject, action, in, a.now)
	words, argument := a.speak(v), v
	if parts, isRecord := v.(value.Parts); isRecord {
		record, stated, said := a.policy.Record(in.Record), object{}, []string{}
		for i, part := range record.Parts {
			if part == open.Part || open.Part == "" && (record.Compares(i) || in.Provenance.Stated != nil) {
				stated[part], said = parts[i], append(said, a.speak(record.Form(i).Value(parts[i])))
			}
		}
		words, argument = strings.Join(said, ", "), stated
	}
	return speech(words), toolCall(open.Action, object{in.Name: argument})
}

// speak gives a value in a form that the runtime can hear, whatever the spec's own words are.
func (a *actor) speak(v any) string {
	switch v := v.(type) {
	case value.Decimal:
		return strings.Replace(v.String(), ".", a.policy.Words.DecimalMark, 1)
	case value.Date:
		if !hear.Knows(a.policy.Language) {
			return v.String()
		}
	}
	return a.policy.Words.Speak(v)
}
