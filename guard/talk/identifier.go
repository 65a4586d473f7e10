package talk

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"disclosegen/guard/policy"
)

// A caller often says who they are before being asked, or gives two parts in one breath.

// identifierKey names a question of the identifier for the model.
func identifierKey(name string) string { return cmp.Or(name, "identifier") }

func identifyTool(p *policy.Policy) Tool {
	parts := schema{}
	for _, q := range p.IdentifierQuestions() {
		parts[identifierKey(q.Name)] = text(hints[q.Type])
	}
	return Tool{ToolIdentify, "Passes on what the caller has said of their own identifier, even before it was asked for. " +
		"Give only whole answers: a first name is not a full name. Never a PIN, code or password.", object(parts)}
}

// readIdentifier keeps the parts that are whole.
func readIdentifier(p *policy.Policy, args map[string]any) (given policy.Answers) {
	for _, q := range p.IdentifierQuestions() {
		said := clip(fmt.Sprint(orEmpty(args[identifierKey(q.Name)])))
		if _, whole := q.Written(said); whole && !hasMask(said) {
			given = with(given, q.Name, said)
		}
	}
	return given
}

// takeIdentifier checks an identifier once it is whole. Like any reading of
// the model's, it counts once, and only for words that the caller has just said.
func (t *turn) takeIdentifier(ctx context.Context, given policy.Answers) error {
	if given == nil || t.Handed == nil || t.Handed.Identified || t.reply.HangUp {
		return nil
	}
	if !t.call.TakesIdentifier() {
		if !t.call.Verified() && slices.ContainsFunc(t.touched, t.isProtective) { // its outcome will not show whose account was searched
			t.say(t.call.WhoseCall(ctx, given))
		}
		return nil
	}
	t.Handed.Identified = true
	parts := policy.Answers{}
	if t.AnswersTo == "" {
		maps.Copy(parts, t.Answers)
	}
	maps.Copy(parts, given)
	questions := t.policy.IdentifierQuestions()
	answers, whole := parts.Written(questions, len(questions))
	switch {
	case whole && !t.call.HasClaimed(answers):
		t.Answers, t.AnswersTo = nil, ""
		return t.check(ctx, &question{Expects: ExpectsIdentifier}, answers)
	case !whole && (t.AnswersTo == "" || t.Question.Expects != ExpectsFactor):
		t.Answers, t.AnswersTo = parts, ""
	}
	return nil // only another identifier starts a factor's questions again
}

// identifierQuestions tells the model what would identify the caller, while that is of use.
func (t *turn) identifierQuestions(ctx context.Context) (lines []string) {
	if !t.call.TakesIdentifier() {
		return nil
	}
	for _, q := range t.policy.IdentifierQuestions() {
		lines = append(lines, identifierKey(q.Name)+": "+strconv.Quote(t.call.Say(ctx, q.Ask)))
	}
	return lines
}
