package guardtest

import (
	"cmp"
	"testing"
)

// answers are by the name of each question.
type answers map[string]string

func (questions Questions) right() answers {
	all := answers{}
	for _, q := range questions {
		all[q.Name] = q.Right
	}
	return all
}

// but returns the right answers, with another to the first question.
func (questions Questions) but(first string) answers {
	all := questions.right()
	all[questions[0].Name] = first
	return all
}

func (questions Questions) wrong() answers { return questions.but(questions[0].Wrong) }

// from returns n of the questions from the ith on, going round.
func (questions Questions) from(i, n int) (some Questions) {
	for j := range n {
		some = append(some, questions[(i+j)%len(questions)])
	}
	return some
}

func (questions Questions) expectAsked(t *testing.T, asked status) {
	t.Helper()
	for _, q := range questions {
		expectWords(t, asked.says, q.Ask)
	}
}

func identify(call object, given answers) status {
	if plain, isPlain := given[""]; isPlain {
		return call.step("Identify", plain)
	}
	return call.step("IdentifyBy", given)
}

func verify(call object, f Factor, given answers) status {
	if plain, isPlain := given[""]; isPlain {
		return call.step("Verify", f.Factor, plain)
	}
	return call.step("VerifyAnswers", "", f.Factor, given)
}

func (p *player) playIdentifier(t *testing.T) {
	questions := p.Identifier.Questions
	try := func(given answers) status {
		call := p.newScene(t, Case{}).begin("Begin", UnknownNumber)
		questions.expectAsked(t, call.step("StepUp", Values{"Tier": p.topTier()}))
		return identify(call, given)
	}
	right := try(questions.right())
	expect(t, "the tier for the right one", right.tier, p.Identifier.Grants)
	expect(t, "the right one is incomplete", right.result == "incomplete", false)
	for i, q := range questions {
		all := questions.from(i, len(questions))
		expect(t, "the tier with a wrong "+q.Name, try(all.wrong()).tier, p.Tiers[0])
		expect(t, "with no "+q.Name, try(all.but("")).result, "incomplete")
		expect(t, "with a malformed "+q.Name, try(all.but(q.Malformed)).result, "incomplete")
	}
}

// playQuestions gives just enough answers, starting from each question in turn.
func (p *player) playQuestions(t *testing.T, f Factor) {
	try := func(given answers) string { return p.answer(p.newScene(t, Case{}).signIn(f.Needs), f, given).result }
	for i, q := range f.Questions {
		enough, all := f.Questions.from(i, cmp.Or(f.Any, len(f.Questions))), f.Questions.from(i, len(f.Questions))
		expect(t, "enough right answers from "+q.Name, try(enough.right()), "ok")
		expect(t, "one too few from "+q.Name, try(enough.but("")), "incomplete")
		expect(t, "a malformed "+q.Name, try(enough.but(q.Malformed)), "incomplete")
		expect(t, "it passes with a wrong "+q.Name, try(all.wrong()) == "ok", false)
	}
}

// playRounds gives each right answer once, over two rounds. They add up on one call, and not across calls.
func (p *player) playRounds(t *testing.T, f Factor) {
	enough := f.Questions.from(0, cmp.Or(f.Any, len(f.Questions)))
	second := answers{}
	for _, q := range enough {
		second[q.Name] = q.Wrong
	}
	second[enough[0].Name] = enough[0].Right
	for _, sameCall := range []bool{true, false} {
		s := p.newScene(t, Case{})
		call := s.signIn(f.Needs)
		expect(t, "the first round", p.answer(call, f, enough.wrong()).result, "wrong")
		if !sameCall {
			call = s.signIn(f.Needs)
		}
		expect(t, "the second round passes", p.answer(call, f, second).result == "ok", sameCall || len(enough) == 1)
	}
}
