package talk

import (
	"context"
	"errors"
	"strings"
	"unicode"

	"disclosegen/guard"
	"disclosegen/guard/hear"
	"disclosegen/guard/policy"
)

// factorFrame verifies the caller by one factor. The verdict comes only after enough of its questions are answered.
type factorFrame struct {
	Factor string `json:"factor"`
	Part   string `json:"part,omitempty"` // the question that is open, if the factor has several
	Ask    string `json:"ask"`
	// Answers holds those so far. A blank was passed over. The guard takes compared answers one by one, so those are not here.
	Answers policy.Answers `json:"answers,omitempty"`
	// HasOthers is set if another factor would do.
	HasOthers bool `json:"has_others,omitempty"`
}

func (*factorFrame) name() string { return "factor" }

// askFactor asks the next question of the factor that a status names first.
func (t *turn) askFactor(ctx context.Context, r *request, status guard.Status) {
	factor := status.Choices[0]
	f := &factorFrame{Factor: factor.Name, HasOthers: len(status.Choices) > 1}
	if earlier := find[*factorFrame](t); earlier != nil && earlier.Factor == f.Factor {
		f.Answers = earlier.Answers
	} else if status.Questions != nil {
		t.say(line{Text: t.call.Say(ctx, factor.Ask), Key: "factors." + factor.Name + ".ask"})
	}
	next := firstUnanswered(status, f.Answers)
	f.Part, f.Ask = next.Name, next.Ask
	t.open(r, f)
}

// factorWith returns the frame of a factor that an earlier release was in the middle of.
func factorWith(factor, part string, answers policy.Answers) frame {
	return &factorFrame{Factor: factor, Part: part, Answers: answers}
}

// factorInProgress returns the factor that the caller is being asked for, or "".
func (t *turn) factorInProgress() string {
	if f := find[*factorFrame](t); f != nil {
		return f.Factor
	}
	return ""
}

func (f *factorFrame) asked(p *policy.Policy) *policy.Question {
	if factor := p.Factor(f.Factor); factor != nil {
		return questionNamed(factor.Questions(), f.Part)
	}
	return nil
}

func (f *factorFrame) existsIn(p *policy.Policy) bool { return f.asked(p) != nil }

func (f *factorFrame) question(t *turn) question {
	q := question{
		key: "factors." + f.Factor, expects: ExpectsFactor, about: f.Factor, part: f.Part, form: &policy.Form{}, why: t.word(&t.words.WhyCheck),
		advice: "If they give an answer, call disclosure_answer with the meaning value and that answer alone, less any stammer. " +
			"Never repeat it or judge it. If it is hidden from you as [secret], use unclear.",
	}
	if f.Part != "" {
		q.key += ".of." + f.Part
	}
	q.lines = []line{{Text: f.Ask, Key: q.key + ".ask"}}
	if asked := f.asked(t.policy); asked != nil {
		q.form = &asked.Form
	}
	return q
}

func (f *factorFrame) read(t *turn, u utterance) reading {
	if u.plain != "" {
		return t.readPlain(u)
	}
	if words, corrects := t.ear.CorrectsIdentifier(u.text, t.identifierNames()...); corrects && !f.asksFor(t, u.text) {
		return reading{command: command{kind: cmdIdentifier, words: words}, kept: masked}
	}
	asked := f.asked(t.policy)
	if asked.Compared() {
		return t.readCompared(asked, u)
	}
	form := f.formOf(t, u.text)
	r := t.readValue(form, u.text, true)
	if r.kind == "" && t.top().Digits == "" {
		r = t.readOpening(form, u.text)
	}
	r = t.orLikeliest(r, asked, u)
	if r.kind == "" && !form.Typed() {
		kept, _ := t.ear.MaskCards(u.text)
		return reading{kept: kept, passphrase: true}
	}
	return t.keepFromModel(r, form, u.text)
}

// asksFor reports whether the words name what the factor's own question asks for.
func (f *factorFrame) asksFor(t *turn, text string) bool {
	label := t.policy.Called(f.asked(t.policy).Label, f.Part)
	return label != "" && t.ear.Mentions(text, label)
}

// formOf returns the form in which to read an answer. A code that is sent is not a phrase, even if the spec gives it no type.
func (f *factorFrame) formOf(t *turn, text string) policy.Form {
	form := f.asked(t.policy).Form
	if _, found := t.ear.Mask(text); found && !form.Typed() && t.policy.Factor(f.Factor).Sent {
		form.Type = policy.TypeCode
		if t.ear.Digits(text, 0).Value != "" {
			form.Type = policy.TypeDigits
		}
	}
	return form
}

// keepFromModel sees that no part of an answer to a typed question reaches the model.
// What might be an answer is asked for again, and only a clear remark is passed on.
func (t *turn) keepFromModel(r reading, form policy.Form, text string) reading {
	r.kept = masked
	if r.kind == cmdValue {
		if r.rest = t.remark(form, r.rest); r.rest != "" {
			r.kept += " " + r.rest
		}
		return r
	}
	r.rest = ""
	lacksYear := r.kind == cmdIncomplete && form.Type == policy.TypeDate && t.top().Words == ""
	switch remark := t.remark(form, text); {
	case lacksYear, r.kind == "" && !t.Model.HasTurn && t.ear.Unfinished(text):
		r.kind = cmdUnfinished
	case r.kind == "" && remark != "":
		r.kept = remark
	case r.kind == "" && t.ear.AsksForTime(text):
		r.kind = cmdWait
	case r.kind == "":
		r.kind = cmdNoMatch
	}
	return r
}

// fewestWords is how many words, beside a number, make a remark and not a misheard answer.
const fewestWords = 4

// remark returns words that are plainly a request or a remark, with every number hidden, or else "".
func (t *turn) remark(form policy.Form, text string) string {
	if text == "" || !hear.Knows(t.policy.Language) || form.Type == policy.TypeEmail { // Any word may be part of an address.
		return ""
	}
	kept, found := t.ear.Mask(text)
	others := strings.ReplaceAll(kept, masked, "")
	if t.ear.MayHoldAnswer(others) || found && len(strings.Fields(others)) < fewestWords {
		return ""
	}
	if !found {
		return t.mask(kept)
	}
	return kept
}

func (f *factorFrame) take(ctx context.Context, t *turn, c command) (outcome, error) {
	c = t.orHalfName(f.asked(t.policy), c)
	if asked := f.asked(t.policy); (c.kind == cmdValue || c.kind == cmdAmbiguous) && asked.Compared() {
		if !t.call.CouldAnswer(asked, answerIn(c)) {
			return t.treatAs(ctx, cmdIncomplete)
		}
		return proceed, f.compare(ctx, t, answerIn(c))
	}
	switch c.kind {
	case cmdValue:
		if _, whole := f.asked(t.policy).Written(c.value); !whole {
			return t.treatAs(ctx, cmdIncomplete)
		}
		return proceed, f.answer(ctx, t, c.value)
	case cmdIdentifier:
		return proceed, t.correctIdentifier(ctx, c.words)
	case cmdResend:
		if t.policy.Factor(f.Factor).Sent {
			t.resend = true
			t.replan()
			return proceed, nil
		}
		return proceed, f.passOver(ctx, t) // "I haven't got one."
	case cmdNo:
		if r := t.served(); r != nil && r.approved() { // The code is all that stands between their yes and the action.
			return t.treatAs(ctx, cmdCancel)
		}
	case cmdDontKnow, cmdGiveUp:
		return proceed, f.passOver(ctx, t)
	case cmdSkip:
		if f.Part != "" {
			return proceed, f.passOver(ctx, t)
		}
	}
	return passOn, nil
}

// passOver goes on to the factor's next question, or else to another factor.
func (f *factorFrame) passOver(ctx context.Context, t *turn) error {
	if f.Part != "" {
		return f.answer(ctx, t, "")
	}
	f.giveUp(t)
	return nil
}

func (f *factorFrame) giveUp(t *turn) {
	t.Unknown = append(t.Unknown, f.Factor)
	if f.HasOthers {
		t.say(t.word(&t.words.AnotherWay))
	}
	t.drop(f)
}

// answer takes the answer to the open question, or a blank, and has the guard check them once there are enough.
func (f *factorFrame) answer(ctx context.Context, t *turn, answer string) error {
	factor := t.policy.Factor(f.Factor)
	questions, needed := factor.Questions(), factor.Needed()
	f.Answers = with(f.Answers, f.Part, answer)
	t.top().progress = progress{}
	t.replan()
	given, enough := f.Answers.Written(questions, needed)
	if !enough {
		if passedOver := len(f.Answers) - len(given); len(questions)-passedOver < needed {
			f.giveUp(t)
		}
		return nil
	}
	err := f.check(ctx, t, func() (guard.Status, error) { return t.call.Verify(ctx, t.event.ID, f.Factor, given) })
	if t.saysWrong() && f.mayBeCutShort(t, answer) {
		t.say(asAside(t.word(&t.words.InOneGo)))
	}
	return err
}

// mayBeCutShort reports whether an answer may be only the first word of a passphrase, which a pause has ended.
func (f *factorFrame) mayBeCutShort(t *turn, answer string) bool {
	isWord := answer != "" && !strings.ContainsFunc(answer, func(r rune) bool { return !unicode.IsLetter(r) })
	return isWord && !f.asked(t.policy).Typed()
}

// compare gives the guard one answer of a round.
func (f *factorFrame) compare(ctx context.Context, t *turn, heard guard.Heard) error {
	t.top().progress = progress{}
	t.replan()
	return f.check(ctx, t, func() (guard.Status, error) { return t.call.VerifyOne(ctx, t.event.ID, f.Factor, f.Part, heard) })
}

// check tells the caller the guard's verdict, if there is one yet.
func (f *factorFrame) check(ctx context.Context, t *turn, verify func() (guard.Status, error)) error {
	wasClosed := t.call.Standing().Closed()
	var waiting guard.Request
	if !t.policy.Factor(f.Factor).Compared() { // Most answers of a round get no verdict, so nothing would follow.
		waiting = t.nextAction()
	}
	var status guard.Status
	var err error
	t.call.PrefetchDuring(ctx, waiting, func() { status, err = verify() })
	if err == nil && status.Result == guard.ResultStepUpRequired {
		return nil // The round needs more answers.
	}
	f.Answers = nil
	if errors.Is(err, guard.ErrStillChecking) {
		// The process that was checking this answer has crashed, so the question is asked again.
		t.say(t.word(&t.words.NotHeard))
		return nil
	}
	if err != nil {
		return err
	}
	if status.Result == guard.ResultOK {
		t.note("The caller passed a security check.")
		t.drop(f)
	}
	// An identifier that was keyed cannot have been misheard, so a later round goes straight to its questions.
	return t.afterCheck(ctx, status, wasClosed, t.IdentifierKeyed && t.policy.Factor(f.Factor).Compared())
}
