package rasa

import (
	"os"
	"strings"
	"testing"

	"disclosegen/internal/test/spectest"
)

func TestASkillRunsOnceItsPreconditionHolds(t *testing.T) {
	w := bank(t)
	c := w.dial(knownNumber).say("Raise my limit.", activate("raise_limit")).isAsked("confirmation").
		say("Yes.").hears(welcome, askPassphrase).say(passphrase, gives(passphrase)).isAsked("factor")
	c.press(w.lastCode()+"#").hears("What limit would you like, Will?").
		say("900", set("limit", "900")).hearsExactly("The limit on your Everyday Checking account is raised.", w.words().AnythingElse)
}

func TestTheExamplesSkillGetsItsField(t *testing.T) {
	w := bank(t)
	w.confirmed().askFor(activate("check_balance"), fetch("balance"), speak("That much.")).
		lastPromptHas(balance, "their Everyday Checking account").hearsExactly("That much.").
		say("Good, thanks for that.", complete()).hearsExactly(w.words().AnythingElse)
}

func TestTheFieldToolStepsUpInASkillWithNoPrecondition(t *testing.T) {
	c := bank(t).confirmed().say("An overview.", activate("overview"), fetch("balance")).hears(askPassphrase)
	c.promptsLack(0, balance)
	c.say(passphrase, gives(passphrase), speak("That much.")).lastPromptHas(balance, "Active Skill: Overview")
}

func TestTwoGuardedSkillsAreTakenInTurn(t *testing.T) {
	bank(t).confirmed().askFor(activate("close_account").and(activate("read_statement"))).hears("Your account is closed.", "Are you ready?")
}

func TestASkillWaitsForTheGuardedOneThatItCalls(t *testing.T) {
	bank(t).confirmed().say("I'm leaving.", activate("leave")).hears("Sorry to hear that.", askPassphrase).doesNotHear("All the best").
		say("Why do you ask?", speak("For safety.")).isAsked("factor").doesNotHear("All the best").
		say(passphrase, gives(passphrase)).hears("Your account is closed.", "All the best.")
}

func TestASkillWhoseCheckIsLeftDoesNotRun(t *testing.T) {
	atCheck := func() *call {
		return bank(t).confirmed().say("Close my account.", activate("close_account")).isAsked("factor")
	}
	for _, leave := range []move{use("cancel", args{}).and(means("cancel")), complete().and(means("unclear")), speak("Fine.")} {
		atCheck().say("Oh, well then.", leave).doesNotHear("account is closed").
			say("When are you open?", activate("opening_hours"), speak("At nine.").and(complete())).doesNotHear("account is closed")
	}
}

func TestTheOpenQuestionComesBackAfterASkill(t *testing.T) {
	w := bank(t)
	hours := activate("opening_hours")
	w.dial(knownNumber).say("When are you open?", hours, speak("At nine.")).isAsked("confirmation").say("Yes.").hears(welcome)
	w.dial(knownNumber).say("When are you open?", hours, speak("At nine.").and(complete())).isAsked("confirmation")

	c := w.confirmed().askFor(lostCard).say("When are you open?", hours, speak("Do you mean in Bristol?")).
		hearsExactly("Do you mean in Bristol?").
		say("Yes.", speak("At nine.").and(complete())).isAsked("approval")
	c.did()
	c.say("Yes.").hears(cardPosted)
}

func TestASkillsNextStepsRunAtTheCallersNextTurn(t *testing.T) {
	bank(t).verified().say("Read my statement.", activate("read_statement")).hearsExactly("Are you ready?").
		say("Yes.").hears("This is for Everyday Checking.")
}

// This is why lint reports such steps, and advises a collect.
func TestStepsAfterAListenRunBeforeTheModelHasReadTheTurn(t *testing.T) {
	const words = "He's just handed me the phone."
	bank(t).verified().say("Read my statement.", activate("read_statement")).say(words).hears("This is for Everyday Checking.")
	bank(t).verified().say("Find a branch.", activate("find_branch")).say(words, means("someone_else")).isClosed(true).doesNotHear("is near")
}

func TestKeysGoToWhoeverAskedLast(t *testing.T) {
	w := bank(t)
	w.confirmed().say("Find a branch.", activate("find_branch")).press("0117").hears("Branch 0117 is near.")

	c := w.verified().say("Find a branch.", activate("find_branch")).say("No, first a card.", newCard(toLeeds)).isAsked("factor")
	c.press(w.lastCode()).keptSecret(w.lastCode())
}

func TestAResponseFollowsItsStage(t *testing.T) {
	w := bank(t)
	w.dial(unknownNumber).say("Pay a bill.", activate("pay_bill")).hearsExactly("Which account do you mean?")
	w.confirmed().say("Pay a bill.", activate("pay_bill")).hearsExactly("Shall I use your Everyday Checking account?")
}

func TestASkillsHangUpEndsTheCallAtTheGate(t *testing.T) {
	bank(t).confirmed().say("Put the phone down.", activate("end_call")).hears(hangsUp).isClosed(true)
}

func TestAHandOffStartsTheTeamsSkill(t *testing.T) {
	const transfer = "[transfers to tel:+15550199]"
	w := bank(t)
	say := string(w.spec.Handoff.Say)
	w.dialOn("audiocodes", knownNumber).confirm().say("Put me through to a person.", person).hearsExactly(say, transfer)
	w.dialOn("audiocodes", knownNumber).confirm().say("My payments.", payments).
		say("Jam.", gives("jam")).say("Honey.", gives("honey")).hears(say, transfer).isClosed(true)
}

func TestAHandOffWithNoSkillIsTakenBack(t *testing.T) {
	for _, skill := range []string{"", "misspelt"} {
		agent := *bank(t).project
		agent.spec = spectest.Example(t, "bank")
		agent.spec.Handoff.Skill = skill
		w := newWorld(t, &agent, bankBackend())
		w.confirmed().say("Put me through to a person.", person).hears(string(w.spec.Handoff.Say), w.words().NoPerson, w.words().NextStep)
	}
}

// ownProject has a team's own session start, hooks, and wording of one of Rasa's lines.
func ownProject(t *testing.T) *project {
	t.Helper()
	const begin = "# BEGIN disclosegen"
	return bankProject(t).with(t, "own").
		replace(t, "memory.yml", begin, "ask_language: {type: text, seed: true}\n"+begin).
		replace(t, "responses.yml", begin, "utter_decline_out_of_domain_out_of_scope: [{text: Not here.}]\n  "+begin)
}

func TestATeamsOwnStartUpHooksAndLinesAreKept(t *testing.T) {
	p := ownProject(t).load(t)
	if findings := p.findings(t); len(findings) > 0 {
		t.Errorf("%q", findings)
	}
	w := newWorld(t, p, bankBackend())
	c := w.dial(knownNumber).hears("Calls are recorded.", nameQuestion).confirm().askFor(payments).
		say("A pizza.", use("cannot_help", args{})).hears("Not here.").
		say("When are you open?", activate("opening_hours"), speak("At nine.")).lastPromptHas("Added to the prompt.", "Added to the result.")
	c.promptsLack(2, passphrase)
	w.dialOn("twilio_voice", knownNumber).hangUp().ring().hears("Calls are recorded.", nameQuestion)

	// A start-up that asks a question has the call until it has its answer.
	w.connect(stream, args{"user_phone": knownNumber, "ask_language": "yes"}).ring().hearsExactly("Calls are recorded.", "Which language?").
		say("English.", set("language", "English")).confirm()
}

// loadError returns why Rasa does not start the agent.
func (p *project) loadError(t *testing.T) string {
	t.Helper()
	err := p.rasa.try("load", args{"project": p.dir}, nil)
	if err == nil {
		t.Fatal("the agent starts")
	}
	return err.Error()
}

func TestAnUnsupportedRasaIsNamed(t *testing.T) {
	for old, replacement := range map[string]string{
		`"3.21.", "3.22."`:             `"3.0.",`,
		"rasa.mantle.processor import": "rasa.mantle.moved import",
		"Orchestrator._build_llm_call": "Orchestrator._renamed",
	} {
		got := bankProject(t).replace(t, "lib/disclosure/engine.py", old, replacement).loadError(t)
		if !strings.Contains(got, "disclosegen's files do not fit rasa-pro 3.2") {
			t.Error(got)
		}
	}
}

func TestAnAgentWithNoGeneratedFilesIsLeftAlone(t *testing.T) {
	w := bank(t)
	dir, err := os.MkdirTemp(w.rasa.dir, "plain")
	must(t, err)
	must(t, os.CopyFS(dir, os.DirFS(starterAgent(t))))
	w.project = (&project{rasa: w.rasa, dir: dir}).withScriptedModel(t).load(t)
	w.connect("rest", args{}).say("Hello.", speak("Hi.")).hearsExactly("Hi.")
	if sent := w.exchanges(); len(sent) > 0 {
		t.Errorf("the gate got %s", sent[0].raw)
	}
}
