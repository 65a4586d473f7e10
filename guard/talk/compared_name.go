package talk

import (
	"slices"

	"disclosegen/guard"
	"disclosegen/guard/policy"
)

// A name may come in two halves, or in one breath with a date of birth.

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

// orHalfName takes half of a name as the answer if the caller falls silent after it in a later round. It then
// adds to what was heard before, so there is no need to ask for the rest.
func (t *turn) orHalfName(q *policy.Question, c command) command {
	half := t.top().Words
	fellSilent := c.kind == cmdIncomplete && c.source == fromRuntime
	if fellSilent && q.Compared() && q.Type == policy.TypeName && t.call.HasHeard(q) && t.call.CouldAnswer(q, guard.Heard{Text: half}) {
		return command{kind: cmdValue, source: fromSpeech, words: half}
	}
	return c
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
