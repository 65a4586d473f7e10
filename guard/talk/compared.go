package talk

import (
	"strings"

	"disclosegen/guard"
	"disclosegen/guard/policy"
)

// The guard compares the answer to a question that has a field, so the conversation passes the caller's
// words on unread. It decides only whether they are an answer, the start of one, or something else.

// answerIn returns a command's answer as the caller gave it.
func answerIn(c command) guard.Heard {
	if c.source == fromModel {
		return guard.Heard{Text: c.value}
	}
	return guard.Heard{Text: c.words, Alternatives: c.alternatives, Keyed: c.source == fromKeys}
}

// heardIn adds the recogniser's alternatives, unless the words have been joined to earlier ones.
func (t *turn) heardIn(u utterance) guard.Heard {
	if u.text != t.event.Text {
		return guard.Heard{Text: u.text}
	}
	return guard.Heard{Text: u.text, Alternatives: t.event.Alternatives}
}

// readCompared reads the answer to a question that has a field.
func (t *turn) readCompared(q *policy.Question, u utterance) reading {
	r, heard := t.readPlainly(q, u), t.heardIn(u)
	switch {
	case r.kind == cmdValue && (r.rest != "" || t.top().Digits != ""):
		r.words = r.value // The words hold more than the answer, or only its end.
	case r.kind == cmdDigits && (r.waits || t.top().Digits != ""):
	case q.Type == policy.TypeName && t.ear.IsAside(u.text): // It must not cost an attempt.
	case q.Type == policy.TypeCode && r.kind == "" && t.ear.PutsOff(u.text) && t.call.CouldAnswer(q, heard): // Any words can be read as the letters of a code.
		r.kind = cmdWait
	case t.isBroken(q, u.text):
		r = reading{command: command{kind: cmdNoMatch}}
	case q.Type == policy.TypeName && t.call.CouldAnswer(q, heard):
		r = t.readName(q, heard)
	case t.call.CouldAnswer(q, heard):
		r = reading{command: command{kind: cmdValue}}
	case r.kind == cmdValue && t.call.CouldAnswer(q, guard.Heard{Text: r.value}):
		r.words = r.value // The next question's answer came with it.
	case r.kind == cmdValue && t.top().Words == "" && !t.Model.HasTurn:
		r.kind = cmdUnfinished // It may be the first half of a postcode.
	case r.kind == cmdValue:
		r.kind = cmdIncomplete
	}
	return t.keepAnswerFromModel(r, q.Form, u.text)
}

// isBroken reports whether other talk splits an answer, so that a guess at it would waste an attempt.
// A whole answer after the talk is a fresh start, but half of a name cannot be told from a whole one.
func (t *turn) isBroken(q *policy.Question, text string) bool {
	after, found := t.ear.AfterInterruption(text)
	return found && (q.Type == policy.TypeName || !t.call.CouldAnswer(q, guard.Heard{Text: after}))
}

// readPlainly is what the grammar alone makes of an answer. It finds where one ends, and joins digits across a pause.
func (t *turn) readPlainly(q *policy.Question, u utterance) reading {
	if q.Type == policy.TypeName {
		return reading{}
	}
	r := t.readValue(q.Form, u.text, true)
	if r.kind == "" && t.top().Digits == "" {
		r = t.readOpening(q.Form, u.text)
	}
	if len(strings.Fields(r.rest)) == 1 {
		r.rest = "" // A closing "and" is more likely an N than a request.
	}
	return r
}

// keepAnswerFromModel is keepFromModel for an answer that may come out as ordinary words, which no mask can find.
// Only a sentence with nothing to hide goes to the model.
func (t *turn) keepAnswerFromModel(r reading, form policy.Form, text string) reading {
	r = t.keepFromModel(r, form, text)
	mayHoldAnswer := strings.Contains(r.kept, masked) || !t.ear.IsSentence(text) || form.Type == policy.TypeName && t.ear.MayHoldName(text)
	if r.kind == "" && mayHoldAnswer {
		return reading{command: command{kind: cmdNoMatch}, kept: masked}
	}
	return r
}

// orLikeliest fills in a date or a postcode that the grammar could not read with certainty. The backend
// checks or looks up only one value, so that is the likeliest.
func (t *turn) orLikeliest(r reading, q *policy.Question, u utterance) reading {
	_, whole := q.Written(r.value)
	if q.Type != policy.TypeDate && q.Type != policy.TypePostcode || r.kind == cmdValue && whole || r.kind == cmdAmbiguous {
		return r
	}
	if t.isBroken(q, u.text) {
		return r
	}
	if likeliest := t.call.ReadAnswer(q, t.heardIn(u)); likeliest != "" {
		return reading{command: command{kind: cmdValue, value: likeliest}}
	}
	return r
}
