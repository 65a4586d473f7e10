package guard_test

import (
	"context"
	"fmt"
	"testing"

	"disclosegen/guard"
	"disclosegen/guard/policy"
	"disclosegen/guard/talk"
	"disclosegen/guard/value"
	"disclosegen/internal/test/spectest"
)

var identifierGrants = []string{"identifier: parts:", "identifier: grants: \"low\"\nidentifier: parts:"}

func (p *phone) identifies(surname string) *phone {
	p.t.Helper()
	p.hears("Your surname?").asks(tool(talk.ToolAnswer, "meaning", "value", "value", surname))
	return p.hears("Your date of birth?").says("14 March 1980")
}

func TestAnIdentifiersPartsTellNamesakesApart(t *testing.T) {
	c := newClinic(t)
	s := c.begin("", nil)
	has(t, s.post(op{Kind: spectest.OpStepUp, Tier: "checked"}).Body, `"questions":[{"name":"surname","ask":"Your surname?"},{"name":"born"`)
	want(t, s.identify("|Smith"), reply{Result: guard.ResultIncomplete})
	s.identify(c.kim.Identifier)
	want(t, s.questions(patsAnswers), reply{Result: guard.ResultWrong})
	s.identify(patIdentifier)
	want(t, s.questions(patsAnswers), reply{Result: guard.ResultOK, Tier: "checked"})

	p := newClinic(t).ring("", nil).asks(fieldTool("balance")).identifies("Smith").answersQuestions()
	has(t, p.told(), "3,000")
}

func TestAnIdentifierThatGrantsATier(t *testing.T) {
	c := newClinic(t, identifierGrants...)
	s := c.begin("", nil)
	want(t, s.identify("1980-03-15|Smith"), reply{Result: guard.ResultWrong, Tier: "none"})
	want(t, s.identify(patIdentifier), reply{Result: guard.ResultOK, Tier: "low"})
	s = c.begin("", nil)
	s.identify("1980-03-15|Smith")
	want(t, s.identify("1980-03-16|Smith"), reply{Result: guard.ResultLockedOut, Closed: true})

	p := c.ring("", nil).asks(tool(talk.ToolNeed, "tier", "low")).identifies("Smyth").identifies("Smith")
	equal(t, "the tier", p.Tier, "low")
	p = c.ring("", nil).asks(tool(talk.ToolNeed, "tier", "low")).identifies("Smyth").identifies("Smyth")
	equal(t, "the hand-off", p.Transfer, &talk.Transfer{To: "tel:+15550199", Reason: guard.HandoffLockedOut})
}

func TestMissesOfAnIdentifierCountAgainstTheNumber(t *testing.T) {
	c := newClinic(t, identifierGrants...)
	for i := range 10 {
		c.begin("+15550177", nil).identify(fmt.Sprint("1980-03-14|Guess ", i))
	}
	want(t, c.begin("+15550177", nil).identify(patIdentifier), reply{Result: guard.ResultWrong})
	want(t, c.begin("+15550178", nil).identify(patIdentifier), done)
}

func TestAnyTwoQuestionsAreOneAttempt(t *testing.T) {
	c := newClinic(t)
	s := c.begin(patNumber, attested)
	s.answer(policy.AnswerYes)
	has(t, s.post(op{Kind: spectest.OpStepUp, Tier: "checked"}).Body, `"any":2`)
	want(t, s.questions(policy.Answers{"postcode": "BS1 4TR"}), reply{Result: guard.ResultIncomplete})
	want(t, s.questions(policy.Answers{"postcode": "BS1 4TR", "joined": "soon"}), reply{Result: guard.ResultIncomplete})
	first := s.questions(policy.Answers{"postcode": "LS1 1AA", "joined": "2015-06-20"})
	want(t, s.questions(policy.Answers{"postcode": "BS1 4TR", "last_payment": "45"}), done)

	s = c.begin(patNumber, attested)
	s.answer(policy.AnswerYes)
	equal(t, "the reply to another wrong answer", s.questions(policy.Answers{"postcode": "BS1 4TR", "joined": "2015-06-21"}).Body, first.Body)

	c = newClinic(t)
	p := c.ring(patNumber, attested).says("Yes.").asks(fieldTool("balance")).says("L S 1 1 A A")
	equal(t, "the reply to a wrong first answer", p.heard(), "When did you join?")
	p.says("20 June 2015").hears("couldn't verify", "Your postcode?").says("I don't know", "20 June 2015").hears("Your last payment?").says("forty-five dollars")
	equal(t, "the tier", p.Tier, "checked")
	lacks(t, p.told(), "2015", "45")
}

// attentive notes what the backend is told when it checks a factor, and when it acts.
type attentive struct {
	*spectest.Backend
	answers policy.Answers
	call    guard.CallInfo
}

func (b *attentive) Check(ctx context.Context, c guard.Challenge, secret value.Secret) (bool, error) {
	b.answers = policy.Answers{}
	for name, answer := range c.Answers {
		b.answers[name] = answer.Reveal()
	}
	return b.Backend.Check(ctx, c, secret)
}

func (b *attentive) Act(ctx context.Context, permit guard.Permit, r guard.Request) (guard.Receipt, error) {
	b.call = guard.CallFrom(ctx)
	return b.Backend.Act(ctx, permit, r)
}

func TestTheBackendGetsWrittenAnswersAndCanReadTheCall(t *testing.T) {
	c := newClinic(t)
	backend := &attentive{Backend: c.Backend}
	c.Serve(backend)
	for _, call := range []func() string{
		func() string { s := c.verifiedSteps(); s.actForKim(); s.act("list"); return s.id },
		func() string { return c.verifiedPhone().asks(forKim, tool("list")).id },
	} {
		id := call()
		equal(t, "the answers", backend.answers, policy.Answers{"postcode": "BS14TR", "joined": "2015-06-20"})
		equal(t, "the call", backend.call, guard.CallInfo{
			ID: id, Number: patNumber, Context: attested, Tier: "checked", Passed: []string{"questions"}, Caller: "pat", Role: "parent",
		})
	}
}
