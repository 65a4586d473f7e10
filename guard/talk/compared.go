package talk

import (
	"slices"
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

// readName waits for the rest of a full name that has only one word, and then asks for it again at no cost. It does
// so once, since some people have only one name. The word stays as a reading of the next answer, so two halves add up.
func (t *turn) readName(q *policy.Question, heard guard.Heard) reading {
	top := t.top()
	hasHalf := t.call.CouldAnswer(q, guard.Heard{Text: top.Unfinished})
	mayWait := !hasHalf && top.Tries+1 < maxTries && !t.Model.HasTurn
	if mayWait && t.ear.AsksForFullName(string(q.Ask)) && t.call.IsOneName(q, heard) {
		return reading{command: command{kind: cmdUnfinished}}
	}
	others := heard.Alternatives
	if heard.Text != t.event.Text { // The words were joined to earlier ones, but the caller may have started again.
		others = slices.Concat([]string{t.event.Text}, t.event.Alternatives)
	}
	if hasHalf {
		others = slices.Concat([]string{top.Unfinished}, others)
	}
	return reading{command: command{kind: cmdValue, words: heard.Text, alternatives: others}}
}

// withDetailBeside adds the part of the identifier that a caller gave in the same breath as the one that was asked
// for: a date of birth with their name, or their name after a date of birth.
func (t *turn) withDetailBeside(parts map[string]guard.Heard, asked *policy.Question, words string) map[string]guard.Heard {
	name := onlyOfType(t.policy.Identifier.ComparedParts(), policy.TypeName)
	date := onlyOfType(t.policy.Identifier.ExactParts(), policy.TypeDate)
	switch {
	case name == nil || date == nil:
	case asked == name:
		if born := t.ear.DateReadings(words, t.call.Now()); len(born) == 1 {
			parts[date.Name] = guard.Heard{Text: born[0]}
		}
	case asked == date:
		_, after, _ := t.ear.BesideDate(words, t.call.Now())
		heard, given := guard.Heard{Text: after}, t.Identifier[name.Name]
		switch {
		case !t.ear.IsWrittenAsName(after) || !t.call.CouldAnswer(name, heard):
		case given != "":
			parts[name.Name] = guard.Heard{Text: given, Alternatives: slices.Concat([]string{after}, t.Alternatives[name.Name])}.Clipped()
		case !t.call.IsOneName(name, heard):
			parts[name.Name] = heard
		}
	}
	return parts
}

// onlyOfType returns the question of a type, or nil if there are none or several.
func onlyOfType(questions []*policy.Question, of policy.Type) *policy.Question {
	questions = slices.DeleteFunc(slices.Clone(questions), func(q *policy.Question) bool { return q.Type != of })
	if len(questions) != 1 {
		return nil
	}
	return questions[0]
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
