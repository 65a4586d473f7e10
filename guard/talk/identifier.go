package talk

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"

	"disclosegen/guard"
	"disclosegen/guard/policy"
)

// A caller often says who they are before being asked, or gives two parts in one breath.

// identifierKey names a question of the identifier for the model.
func identifierKey(name string) string { return cmp.Or(name, "identifier") }

func identifyTool(p *policy.Policy) Tool {
	parts := schema{}
	for _, q := range p.IdentifierQuestions() {
		parts[identifierKey(q.Name)] = text(q.Hint())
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

// takeIdentifier takes what the model has passed on of an identifier. Like any reading of
// the model's, it counts once, and only for words that the caller has just said.
func (t *turn) takeIdentifier(ctx context.Context, given policy.Answers) error {
	words := t.Model.Words
	if words == nil || words.Identified {
		return nil
	}
	if !t.call.TakesIdentifier() {
		if !t.call.Verified() && slices.ContainsFunc(t.touched, t.isProtective) { // Its outcome will not show whose account was searched.
			t.sayWhoseCall(ctx, given)
		}
		return nil
	}
	words.Identified = true
	return t.identify(ctx, guard.HeardAs(given))
}

func (t *turn) sayWhoseCall(ctx context.Context, given policy.Answers) {
	t.say(line{Text: t.call.WhoseCall(ctx, given), Key: t.wordKeys[&t.words.WhoseCall]})
}

// identify adds parts to those that the caller has given, and looks the identifier up once it is whole.
// A part that has a field is in the caller's own words, and any other in its written form.
func (t *turn) identify(ctx context.Context, parts map[string]guard.Heard) error {
	t.IdentifierKeyed = t.IdentifierKeyed || t.Identifier == nil
	for name, part := range parts {
		t.Identifier, t.Alternatives = with(t.Identifier, name, part.Text), with(t.Alternatives, name, part.Alternatives)
		t.IdentifierKeyed = t.IdentifierKeyed && part.Keyed
	}
	t.replan()
	identifier := map[string]guard.Heard{}
	for _, q := range t.policy.IdentifierQuestions() {
		if t.Identifier[q.Name] == "" {
			return nil
		}
		identifier[q.Name] = guard.Heard{Text: t.Identifier[q.Name], Alternatives: t.Alternatives[q.Name]}
	}
	claimed := t.call.HasClaimed(t.Identifier)
	t.Identifier, t.Alternatives = nil, nil
	if claimed {
		return nil // Only another identifier starts a factor's questions again.
	}
	wasClosed := t.call.Standing().Closed()
	status, err := t.call.IdentifyHeard(ctx, t.event.ID, identifier)
	if err != nil {
		return err
	}
	if status.Result != guard.ResultWrong {
		t.drop(&identifierFrame{})
	}
	t.drop(&factorFrame{})
	return t.afterCheck(ctx, status, wasClosed, false)
}

// correctIdentifier takes a new identifier that the caller gives in place of a factor's answer.
// If it cannot be read, or has other parts, it is asked for.
func (t *turn) correctIdentifier(ctx context.Context, words string) error {
	var given policy.Answers
	if questions := t.policy.IdentifierQuestions(); len(questions) == 1 {
		t.top().Digits = ""
		if r := t.readValue(questions[0].Form, words, true); r.kind == cmdValue {
			given = policy.Answers{questions[0].Name: r.value}
		}
	}
	switch {
	case !t.call.TakesIdentifier():
		t.sayWhoseCall(ctx, given)
		return nil
	case given != nil:
		return t.identify(ctx, guard.HeardAs(given))
	}
	t.replan()
	return t.call.Unidentify(ctx)
}

// identifierNames returns the spec's own words for the parts of the identifier.
func (t *turn) identifierNames() (called []string) {
	for _, q := range t.policy.IdentifierQuestions() {
		if name := t.policy.Called(q.Label, q.Name); name != "" {
			called = append(called, name)
		}
	}
	return called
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
