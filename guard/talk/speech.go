package talk

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"disclosegen/guard/hear"
	"disclosegen/guard/policy"
	"disclosegen/guard/value"
)

const masked = "[secret]"

// utterance is what the caller has said.
type utterance struct {
	text string
	// plain is what the whole of it means at any question, if it is that plain.
	plain commandKind
	// name is the customer's, if the caller may have heard it and the words may be about it.
	name string
	// endsWait is set if they are the first since the caller asked for time.
	endsWait bool
}

// reading is what an utterance comes to. If it has no command, the model must read it.
type reading struct {
	command
	kept string // the words, less any secret
	rest string // a further clause, for the model
	// passphrase is set if the words may hold one, which only the model can pick out.
	passphrase bool
	// waits is set if the caller asked for time in the middle of an answer.
	waits bool
}

var plainCommands = map[hear.Meaning]commandKind{
	hear.Yes: cmdYes, hear.No: cmdNo, hear.DontKnow: cmdDontKnow, hear.Skip: cmdSkip, hear.OnFile: cmdOnFile, hear.All: cmdAll,
	hear.Wait: cmdWait, hear.Repeat: cmdRepeat, hear.Slower: cmdSlower, hear.Why: cmdWhy, hear.Scam: cmdScam, hear.Resend: cmdResend,
	hear.Backchannel: cmdBackchannel, hear.Thanks: cmdBackchannel, hear.Music: cmdSilence, hear.Garbled: cmdNoMatch,
	hear.Cancel: cmdCancel, hear.Person: cmdPerson, hear.Goodbye: cmdGoodbye,
}

func (t *turn) utterance(ctx context.Context) utterance {
	u := utterance{text: t.event.Text, plain: plainCommands[t.ear.Meaning(t.event.Text)], endsWait: t.WaitingSince != 0}
	switch {
	case u.plain == cmdGoodbye && t.ear.IsStray(u.text):
		u.plain = cmdBareGoodbye
	case u.plain == cmdGoodbye && t.ear.Negates(u.text):
		u.plain = cmdNoAndGoodbye
	case u.plain != "":
	case t.ear.IsStray(u.text):
		u.plain = cmdBackchannel
	default:
		u.name = t.call.Name(ctx)
	}
	return u
}

// readPlain is the reading of a frame that takes no value.
func (t *turn) readPlain(u utterance) reading {
	return reading{command: command{kind: u.plain}, kept: t.mask(u.text)}
}

// mask hides any secret that nobody asked for.
func (t *turn) mask(text string) string {
	var lengths []int
	for _, f := range t.policy.Factors {
		for _, q := range f.Questions() {
			if q.Digits > 0 && !t.Model.busy() { // A skill of the team's may have asked for such digits.
				lengths = append(lengths, q.Digits)
			}
		}
	}
	return t.maskNamed(text, lengths)
}

// maskNamed is mask for a question whose own answer may be a bare number. It hides only what
// the caller calls a secret, and runs of digits of the given lengths.
func (t *turn) maskNamed(text string, lengths []int) string {
	isDate := func(q *policy.Question) bool { return q.Type == policy.TypeDate }
	if t.call.TakesIdentifier() && slices.ContainsFunc(t.policy.IdentifierQuestions(), isDate) {
		text, _ = t.ear.MaskVolunteeredKeepingDates(text, lengths) // The model must pass on the date of birth.
		return text
	}
	text, _ = t.ear.MaskVolunteered(text, lengths)
	return text
}

func (t *turn) onSpeech(ctx context.Context) error {
	t.beginCallerTurn()
	u := t.utterance(ctx)
	t.dismiss(&u)
	if u.plain == cmdSilence {
		return t.dispatch(ctx, t.readSilence())
	}
	t.callerIsBack()
	r := t.readSpeech(u)
	r.source, r.heard = fromSpeech, r.heard || t.top().heard()
	if r.words == "" {
		r.words, r.alternatives = u.text, t.event.Alternatives
	}
	exit := cmp.Or(t.exitIn(u.text), t.policy.Exit(t.Model.Exit))
	if r.passphrase && (r.kind != "" || exit != nil) {
		r.kept = masked
	}
	if r.kept != u.text {
		t.rewrite(t.event.ID, r.kept)
	}
	if exit != nil {
		return t.exitOnPhrase(ctx, exit, r)
	}
	if !t.Model.busy() {
		t.Stalled++
	}
	if t.Stalled > maxStalled && !r.leaves() && !r.disowns() && !t.isLeaving() {
		t.rewrite(t.event.ID, masked)
		return t.dispatch(ctx, command{kind: cmdStalled, source: fromRuntime})
	}
	return t.takeReading(ctx, r)
}

// readSpeech asks the top frame what the words mean, unless they mean the same at any question.
func (t *turn) readSpeech(u utterance) reading {
	top := t.top()
	r := t.readWithEarlierWords(u)
	if r.kept == masked {
		r = t.withGist(r, u.text)
	}
	switch {
	case t.disowns(u):
		r.command, r.rest = command{kind: cmdSomeoneElse}, ""
		mayHoldMore := t.policy.Protects() || slices.ContainsFunc(t.policy.Exits, chosenByModel)
		if mayHoldMore && t.ear.Identity(u.text, u.name) == hear.Unknown {
			r.rest = r.kept
		}
	case u.plain == cmdPerson:
		r.command = command{kind: cmdPerson}
	case (t.overlapsVerdict() || top.Early) && (r.kind == cmdValue || r.passphrase):
		r = reading{command: command{kind: cmdBackchannel}, kept: masked}
	case t.Model.HasTurn:
		// These words answer the model. Only a secret, which it must not see, is taken from them.
		if r.kind != cmdValue || top.frame.question(t).expects != ExpectsFactor {
			r.command = command{}
		}
	case value.Blank(u.text):
		r.command = command{kind: cmdNoMatch}
	case top.inMidAnswer() && (u.plain == cmdYes || u.plain == cmdBackchannel):
		r.command = command{kind: cmdPause}
	case t.stopsInYear(u):
		r = reading{command: command{kind: cmdUnfinished}, kept: masked}
	case t.wasCut() && t.ear.IsBackchannel(u.text):
		r.command = command{kind: cmdBackchannel}
	case u.endsWait && r.kind != cmdWait && t.onlyAcknowledges(u):
		r.command = command{kind: cmdRepeat} // "Okay", unlike "yes", may only mean that they are back.
	}
	return r
}

// stopsInYear reports whether a date should wait for the rest of its year. It waits only once, since "nineteen" may be all of it.
func (t *turn) stopsInYear(u utterance) bool {
	top := t.top()
	if !t.ear.StopsInYear(u.text) || top.Words != "" || top.Unfinished != "" {
		return false
	}
	form := top.frame.question(t).form
	return form != nil && form.Type == policy.TypeDate
}

// onlyAcknowledges reports whether the words are an "okay" or the like, with no "yes" in them.
func (t *turn) onlyAcknowledges(u utterance) bool {
	return t.ear.IsBackchannel(u.text) && t.ear.Identity(u.text, "") != hear.Yes
}

// readWithEarlierWords joins the words to any that stopped in mid-answer. If that gives no value, the
// caller may have started again.
func (t *turn) readWithEarlierWords(u utterance) reading {
	top := t.top()
	alone := top.frame.read(t, u)
	earlier := top.Words
	if form := top.frame.question(t).form; earlier == "" && form != nil && form.Type == policy.TypeDate && t.ear.IsYear(u.text) {
		earlier = top.Unfinished // They were told that the date was not whole, and give what it lacked.
	}
	startsAgain := strings.HasPrefix(strings.ToLower(u.text), strings.ToLower(earlier)+" ")
	if earlier == "" || u.plain != "" || startsAgain {
		return alone
	}
	u.text = earlier + " " + u.text
	joined := top.frame.read(t, u)
	if joined.kind != cmdValue && joined.kind != cmdUnfinished && alone.kind == cmdValue {
		return alone
	}
	joined.words = u.text
	return joined
}

// disowns reports whether the caller says that they are not the customer. Where one may act
// for another, "I'm her mother" says that only in answer to the name question.
func (t *turn) disowns(u utterance) bool {
	if !t.exists(t.top()) {
		return t.ear.Disowns(u.text, u.name)
	}
	expects := t.top().frame.question(t).expects
	return expects != ExpectsInput && (len(t.policy.Roles) == 0 || expects == ExpectsConfirmation) && t.ear.Disowns(u.text, u.name)
}

// takeReading acts on the command, and gives the model any words that are left.
func (t *turn) takeReading(ctx context.Context, r reading) error {
	t.leaving = r.kind == cmdYes && t.ear.Leaves(r.words)
	if r.kind != "" {
		if err := t.dispatch(ctx, r.command); err != nil {
			return err
		}
		if r.waits {
			return t.dispatch(ctx, command{kind: cmdWait, source: fromSpeech})
		}
		if r.rest == "" || t.ended || t.isLeaving() {
			return nil
		}
	}
	if !t.call.NoticeDue() { // A notice waits for the model's reading, which may find something urgent.
		if err := t.announce(ctx); err != nil {
			return err
		}
	}
	t.handOver(r)
	return nil
}

// handOver gives the caller's words to the model.
func (t *turn) handOver(r reading) {
	t.Model.Words = &handover{
		Event: t.event.ID, Open: r.kind == "", Heard: r.heard, ToModel: t.Model.Asked,
		Hedged: t.ear.Hedges(r.kept), Secret: r.passphrase && r.kind == "",
	}
	t.recent.keep(t.call.ID(), r.kept, t.Model.Words.Secret)
	t.yieldToModel(r.kept)
}

// dismiss takes away an interruption that the event does not attend to.
func (t *turn) dismiss(u *utterance) {
	top := t.top().frame
	if f, ok := top.(interruption); ok && !f.keeps(t, u) {
		t.drop(top)
	}
}
