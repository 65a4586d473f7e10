package livetest

import (
	"strings"
	"testing"
	"time"

	"disclosegen/spec/spectest"
	"disclosegen/templates/guard/policy"
	"disclosegen/templates/guard/value"
)

// The sample customer, and the bank's lines.
const (
	knownNumber   = "+15550100"
	unknownNumber = "+15550199"
	identifier    = "C-4410"
	passphrase    = "marmalade"
	balance       = "$1,204.18"
	payroll       = "a payroll deposit of $2,150.00"

	nameQuestion  = "Good morning, this is Northgate Bank. Am I talking to Will, or to someone else on Will's phone?"
	nameRepeated  = "Sorry, I didn't catch that. Is this Will, or someone else?"
	welcome       = "Thank you, Will. You've been a Premier member since 2019. What can I do for you?"
	greeting      = "Hello, this is Northgate Bank. How can I help?"
	thanks        = "Thanks for letting me know. I can still help with general questions."
	closed        = "I can't discuss or change an account on this call, but I can help with general questions."
	askIdentifier = "To find your account, what is your customer number?"
	checkFirst    = "I need to do a security check first."
	askPassphrase = "Please tell me your telephone passphrase."
	askCode       = "I've sent you a code. Please read it to me."
	retry         = "Sorry, I couldn't verify that."
	lockedOut     = "Sorry, I couldn't verify you, so I can't help with an account on this call."
	unavailable   = "Sorry, I can't reach our systems at the moment. Please try again later."
	pending       = "I can't tell yet whether that went through, so please don't count on it either way. Ask me again later and I'll check."
	refused       = "Sorry, I can't do that on this call."
	cancelled     = "All right, I won't go ahead with that."
	anythingElse  = "Is there anything else I can help with?"
	askCard       = "Please tell me the last four digits of the card."
	askAddress    = "Which address should I use?"
	alreadyPosted = "That has already been done, so I haven't done it again. The reference is REF-1."
	cardPosted    = "Your new card is on its way. The reference is REF-1."

	readBackOnFile = "Reissue card. Card: 9931. Address: the address on file. Shall I go ahead?"
	readBackStated = "Reissue card. Card: 9931. Address: 9 Elsewhere Lane, Leeds, LS1 1AA. Shall I go ahead?"

	reissue      = "guarded_reissue_card"
	transactions = "guarded_view_transactions"
	someoneElse  = "caller_is_someone_else"
	goAhead      = "disclosure_go_ahead"
)

var (
	longAgo         = time.Date(2020, time.March, 1, 0, 0, 0, 0, time.UTC)
	confirmedValues = []string{"Premier", "2019", "Everyday Checking"}
	verifiedValues  = []string{balance, payroll}
	profileValues   = append(append([]string{"Will", "acc_checking"}, confirmedValues...), verifiedValues...)

	toOnFile = args{"card": "9931", "address_line1": "(on file)"}
	toStated = args{"card": "9931", "address_line1": "9 Elsewhere Lane", "address_city": "Leeds", "address_postcode": "LS1 1AA"}
)

func bankBackend() *spectest.Backend {
	return &spectest.Backend{
		CallFacts: map[string]any{"time_of_day": "morning"},
		Customers: []*spectest.Customer{{
			ID: "will", Number: knownNumber, Identifier: identifier,
			Profile: map[string]any{
				"customer_name": "Will", "customer_tier": "Premier", "member_since": 2019,
				"default_account_label": "Everyday Checking", "default_account_id": "acc_checking", "balance": balance,
			},
			Secrets: map[string]string{"passphrase": passphrase},
			Records: map[string][]policy.OnFile{
				"card":    {{Parts: value.Parts{"9931"}, Since: longAgo}},
				"address": {{Parts: value.Parts{"14 Wexley Row", "Bristol", "BS1 4TR"}, Since: longAgo}},
			},
		}},
		Returns: map[string]map[string]any{"view_transactions": {"transactions": []string{payroll}}},
	}
}

// bankProject is the example agent, and some more skills of a team's own.
func bankProject(t *testing.T) *project {
	t.Helper()
	return newProject(t, spectest.Example(t, "bank"), bankAgent(t)).with(t, "team")
}

func bank(t *testing.T) *world {
	t.Helper()
	return newWorld(t, shared(t, "bank", func() *project { return bankProject(t) }), bankBackend())
}

func (w *world) confirmed() *call {
	w.t.Helper()
	return w.dial(knownNumber).hears(nameQuestion).say("Speaking.", set("answer", "yes")).hears(welcome)
}

// verified leaves the team's guarded skill running.
func (w *world) verified() *call {
	w.t.Helper()
	return w.confirmed().
		say("What's my balance?", activate("check_balance")).hears(askPassphrase).
		say(passphrase, set("secret", passphrase), use("disclosure_field", args{"field": "balance"}), speak("It's "+balance)).
		hears("It's " + balance)
}

// atPassphrase is in the middle of a reissue.
func (w *world) atPassphrase(inputs args) *call {
	w.t.Helper()
	return w.confirmed().say("Send me a new card.", activate(reissue), fill(inputs)).
		say("Yes.", set(goAhead, true)).hears(checkFirst, askPassphrase)
}

func TestCardToTheAddressOnFile(t *testing.T) {
	w := bank(t)
	c := w.confirmed().
		say("I've lost my card.", activate(reissue)).hears(askCard).
		say("9931", set("card", "9931")).hears(askAddress).
		say("The one you have.", set("address_line1", "(on file)")).hears(readBackOnFile).
		say("Yes.", set(goAhead, true)).hears(checkFirst, askPassphrase).
		say(passphrase, set("secret", passphrase)).hears(cardPosted, anythingElse)
	if address := w.wantDeeds(1)[0].Inputs["address"].(value.Parts); address[0] != "14 Wexley Row" {
		t.Errorf("the card went to %q", address[0])
	}

	c.say("Send it again.", activate(reissue), use("set_fields", toOnFile)).hears(readBackOnFile).
		say("Yes.", set(goAhead, true)).hears(alreadyPosted, anythingElse)
	w.wantDeeds(1)
	c.promptsLack(0, "Wexley", "acc_checking")
}

func TestPassphraseThenCodeWithOneReadBack(t *testing.T) {
	w := bank(t)
	c := w.confirmed().
		say("Send card 9931 to 9 Elsewhere Lane, Leeds, LS1 1AA.", activate(reissue), fill(toStated)).hears(readBackStated).
		say("Yes.", set(goAhead, true)).hears(checkFirst, askPassphrase).
		say("Jam.", set("secret", "jam")).hears(retry, askPassphrase).
		say(passphrase, set("secret", passphrase)).hears(askCode)
	first := w.lastCode()
	c.say("Nothing came.", set("secret", "(resend)")).hears(askCode)
	if w.lastCode() == first {
		t.Fatal("no fresh code was sent")
	}
	w.wantDeeds(0)
	c.say(w.lastCode(), set("secret", w.lastCode())).hears(cardPosted, anythingElse)
	w.wantDeeds(1)
}

func TestTheModelAsksForAMissingPart(t *testing.T) {
	bank(t).confirmed().
		say("A new card 9931.", activate(reissue), fill(args{"card": "9931"})).hears(askAddress).
		say("9 Elsewhere Lane, Leeds.", use("set_fields", args{"address_line1": "9 Elsewhere Lane", "address_city": "Leeds"}),
			speak("And the postcode?")).hears("And the postcode?").
		say("LS1 1AA", set("address_postcode", "LS1 1AA")).hears(readBackStated)
}

func TestDeclinedReadBackDoesNothing(t *testing.T) {
	w := bank(t)
	w.confirmed().say("A new card.", activate(reissue), fill(toOnFile)).hears(readBackOnFile).
		say("No.", set(goAhead, false)).hears(cancelled, anythingElse)
	if w.reached("action") > 0 {
		t.Error("the action was requested")
	}
}

func TestRefusalIsToldInFixedWords(t *testing.T) {
	w := bank(t)
	w.atPassphrase(args{"card": "1111", "address_line1": "(on file)"}).
		say(passphrase, set("secret", passphrase)).hears(refused, anythingElse)
	w.wantDeeds(0)
}

func TestTheModelWordsWhatAnActionReturns(t *testing.T) {
	c := bank(t).confirmed().say("What came in?", activate(transactions)).hears(checkFirst, askPassphrase)
	c.promptsLack(0, payroll)
	c.say(passphrase, set("secret", passphrase))
	if want := "[reworded] Transactions: " + payroll; len(c.said) < 2 || c.said[len(c.said)-2] != want {
		c.fatalf("want %q", want)
	}
}

func TestUnclearAnswerAndSilenceAskAgain(t *testing.T) {
	c := bank(t).dial(knownNumber).hears(nameQuestion).
		say("Eh?", set("answer", "unclear")).hears(nameRepeated).
		staySilent().hears(nameRepeated)
	if c.memory()["default_session_start.candidate_name"] != "Will" || c.memory()["project.customer_name"] != nil {
		t.Errorf("before an answer, memory is %v", c.memory())
	}
	c.promptsLack(0, confirmedValues...)

	c.say("Yes.", set("answer", "yes")).hears(welcome)
	if c.memory()["default_session_start.candidate_name"] != nil || c.memory()["project.member_since"] != 2019.0 {
		t.Errorf("after a yes, memory is %v", c.memory())
	}
	c.staySilent().hears("Are you still there?").
		say("A new card.", activate(reissue), fill(toOnFile)).hears(readBackOnFile).
		staySilent().hears(readBackOnFile).
		say("Yes.", set(goAhead, true)).hears(checkFirst, askPassphrase).
		staySilent().hears(askPassphrase).
		say(passphrase, set("secret", passphrase)).hears(cardPosted, anythingElse)
}

func TestCallerWithNoMatchIsIdentified(t *testing.T) {
	w := bank(t)
	for name, c := range map[string]*call{
		"no match":     w.dial(unknownNumber).hears(greeting),
		"joint holder": w.dial(knownNumber).say("I'm Sam, the other holder.", set("answer", "joint_holder")).hears(unscripted),
	} {
		c.say("What's my balance?", activate("check_balance")).hears(askIdentifier).
			say(identifier, set("identifier", identifier)).hears(askPassphrase)
		c.promptsLack(0, confirmedValues...)
		c.say(passphrase, set("secret", passphrase), use("disclosure_field", args{"field": "balance"})).hears(welcome, unscripted)
		if !strings.Contains(c.prompts[len(c.prompts)-1].raw, balance) {
			t.Errorf("%s: the model did not get the balance", name)
		}
	}
}

func TestFieldToolStepsUp(t *testing.T) {
	ask := use("disclosure_field", args{"field": "balance"})
	c := bank(t).confirmed().say("Tell me about my account.", activate("overview"), ask).hears(askPassphrase)
	c.promptsLack(0, balance)
	c.say(passphrase, set("secret", passphrase), use("disclosure_field", args{"field": "default_account_id"}), ask).hears(unscripted)
	c.promptsLack(0, "acc_checking")
	if !strings.Contains(c.prompts[len(c.prompts)-1].raw, balance) {
		t.Error("the model did not get the balance")
	}
}

func TestTierPrecondition(t *testing.T) {
	w := bank(t)
	c := w.confirmed().say("Raise my limit.", activate("raise_limit")).hears(askPassphrase).
		say(passphrase, set("secret", passphrase)).hears(askCode)
	c.say(w.lastCode(), set("secret", w.lastCode())).hears("What limit would you like, Will?")
}

func TestResponseFollowsItsStage(t *testing.T) {
	const offer, otherwise = "Shall I use your Everyday Checking account?", "Which account do you mean?"
	w := bank(t)
	w.dial(unknownNumber).say("Pay a bill.", activate("pay_bill")).hears(otherwise)
	w.confirmed().say("Pay a bill.", activate("pay_bill")).hears(offer).
		say("I'm not Will.", activate(someoneElse)).hears(thanks).
		say("Pay a bill.", activate("pay_bill")).hears(otherwise)

	delete(w.backend.Customers[0].Profile, "default_account_label")
	w.confirmed().say("Pay a bill.", activate("pay_bill")).hears(otherwise)
}
