package talk_test

import (
	"encoding/json"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"disclosegen/guard/policy"
	"disclosegen/guard/talk"
	"disclosegen/guard/value"
	"disclosegen/internal/test/spectest"
	"disclosegen/internal/test/testenv"
)

const comparedSpec = `
name: "sample"
service: "Sample Service"
language: "en-GB"
tiers: ["none", "known"]
stages: [{name: "known", on: "verification", tier: "known"}]
fields: {
	postcode: {type: "postcode", speak: "never"}
	full_name: {type: "name", speak: "never"}
	born: {type: "date", speak: "never"}
}
`

const (
	byQuestions = `
identifier: digits: 6
factors: questions: {grants: "known", of: {
	postcode: {field: "postcode", ask: "What is your postcode?"}
	name: {field: "full_name", ask: "What is your full name?"}
	born: {field: "born", ask: "What is your date of birth?"}
}}
`
	byName = `
identifier: parts: {
	name: {field: "full_name", ask: "What is your full name?"}
	born: {type: "date", ask: "What is your date of birth?"}
}
factors: pin: {grants: "known", digits: 4, ask: "Please key in your PIN."}
`
)

func comparedPolicy(t *testing.T, checks string) *policy.Policy {
	return spectest.Parse(t, comparedSpec+checks).Policy
}

// philippaRings begins a call that needs a check. Its first customer is Philippa, less any fields that are replaced.
func philippaRings(t tester, p *policy.Policy, replaced map[string]any) *caller {
	r := (&rig{policy: p}).afresh(t)
	philippa := r.backend.Customers[0]
	philippa.Profile = map[string]any{"postcode": "NF5 2ZM", "full_name": "Philippa Knight", "born": value.MustDate("1984-06-15")}
	for name, v := range replaced {
		philippa.Profile[name] = v
	}
	if p.Identifier.Compared() {
		philippa.Identifier = "1984-06-15|"
	}
	return r.dial(t, talk.Event{Type: talk.EventStart}, says("It's about my account."), uses(talk.ToolNeed, `{"stage":"known"}`))
}

func saysOr(text string, alternatives ...string) talk.Event {
	return talk.Event{Type: talk.EventSpeech, Text: text, Alternatives: alternatives}
}

func (c *caller) isAt(question, tier string) *caller {
	c.t.Helper()
	if c.reply.Question != question || c.reply.Tier != tier {
		c.t.Fatalf("the call asks for %q at %s after %q, want %q at %s", c.reply.Question, c.reply.Tier, c.heard(), question, tier)
	}
	return c
}

func TestEachRoundAsksInAnotherWay(t *testing.T) {
	p := comparedPolicy(t, byQuestions)
	w := p.Words
	philippaRings(t, p, nil).do(presses("100200")).hears("What is your postcode?").
		do(says("k w 1 4 l l"), saysOr("full upper night", "Filippa Night"), says("15 June 1948")).
		hears("couldn't verify", "What is your postcode? "+w.SpellIt).isAt("postcode", "none").
		do(says("November Foxtrot 5 2 Zulu Mike")).hears("full name? "+w.LetterByLetter).
		do(says("a b c")).hears("birth? "+w.KeyDate).
		do(presses("15061948")).hears("postcode? "+w.LetterByLetter).
		do(says("k w 1 4 l l")).hears("full name? "+w.SpellIt).
		do(says("a b c")).hears("birth? "+w.DateExample).
		do(presses("15061984")).isAt("", "known")
}

func TestOnlyASpokenIdentifierIsAskedForAgain(t *testing.T) {
	philippaRings(t, comparedPolicy(t, byQuestions), nil).
		do(says("one oh oh two oh oh"), says("k w 1 4 l l"), says("Philippa Knight"), says("15 June 1984")).expects(talk.ExpectsIdentifier).
		do(presses("100200"), says("NF5 2ZM")).isAt("", "known")
}

func TestAFragmentOrAPauseCostsNoAttempt(t *testing.T) {
	silence := talk.Event{Type: talk.EventSilence}
	philippaRings(t, comparedPolicy(t, byQuestions+"lockout: attempts: 1"), nil).do(presses("100200")).
		do(says("N F 5"), silence).isAt("postcode", "none").
		do(says("N F 5"), says("2 Z M")).isAt("name", "none").
		do(says("Why do you need that?"), presses("1234#"), says("My name is"), says("Philippa Knight.")).isAt("born", "none").
		do(says("June 1984"), silence, says("The 15th of June"), says("1984")).isAt("", "known")
}

func TestAQuestionThatIsPassedOverLeavesTheOthers(t *testing.T) {
	p := comparedPolicy(t, byQuestions+"factors: questions: any: 2")
	philippaRings(t, p, nil).do(presses("100200"), says("I don't know"), says("Philippa Knight"), says("15 June 1984")).isAt("", "known")
	philippaRings(t, p, nil).do(presses("100200"), says("NF5 2ZM"), says("I don't know"), says("I don't know")).isAt("", "none")
}

func TestANameThatIsMisheardIsAskedToBeSpelt(t *testing.T) {
	p := comparedPolicy(t, byName)
	philippaRings(t, p, nil).do(says("Knight"), talk.Event{Type: talk.EventSilence}, says("Knight")).hides("Knight").do(saysOr("is a june", "1506 1984")).hides("june").
		do(presses("7351")).hears("couldn't verify", "full name? "+p.Words.LetterByLetter).
		do(says("p h i l i p p a"), says("15 June 1984"), presses("7351")).isAt("", "known")
	philippaRings(t, p, nil).do(says("Filippa Night, born 15 June 1984")).hides("Filippa", "1984").do(presses("7351")).isAt("", "known")
}

func TestOnlyAPlainRemarkAtAComparedQuestionReachesTheModel(t *testing.T) {
	for _, checks := range []string{byQuestions, byName} {
		for _, remark := range []string{"Can I change my appointment instead?", "stop calling me", "I'm not telling you that, just stop calling"} {
			c, _ := atName(t, checks, nil)
			if m := c.do(says(remark)).reply.Model; m == nil || m.Text != remark {
				t.Errorf("of %q, the model gets %+v", remark, m)
			}
		}
		for _, text := range []string{
			"Philippa Knight", "philippa knight and i want to pay my bill", "I want to pay and my name is philippa knight",
			"You can call me Philippa if you want to", "p for Peter h i l", "do you like philippa",
		} {
			c, _ := atName(t, checks, nil)
			if c.do(says(text)); c.reply.Model != nil || strings.Contains(strings.ToLower(c.exposed()), "p") {
				t.Errorf("of %q, the model gets %q", text, c.exposed())
			}
		}
	}
}

func TestNothingThatIsSaidOrGivenToTheModelShowsWhichAnswerWasRight(t *testing.T) {
	p := comparedPolicy(t, byQuestions)
	others := map[string]any{"postcode": "TR9 9QX", "full_name": "Gwen Ashworth", "born": value.MustDate("1970-11-30")}
	answers := map[string][]talk.Event{
		"postcode": {says("and f 5 to said m"), saysOr("k w 1 4 l l", "NF5 2ZM"), says("N F 5"), says("y o 8 7 h w")},
		"name":     {says("Filippa Night"), says("Knight"), says("p h i l i p p a"), says("Bruno Castellan")},
		"born":     {says("15 June 1984"), presses("15061984"), says("June 1984"), says("2 March 1961")},
	}
	asides := []talk.Event{says("Can I change my appointment instead?"), says("Pardon?"), {Type: talk.EventSilence}, {Type: talk.EventResume}}
	testenv.Check(t, 30, func(t *rapid.T) {
		picks := rapid.SliceOfN(rapid.IntRange(0, 19), 3, 14).Draw(t, "picks")
		play := func(replaced map[string]any) (told string) {
			c := philippaRings(t, p, replaced).do(presses("100200"))
			for _, pick := range picks {
				if options := answers[c.reply.Question]; options != nil && pick < 16 {
					c.do(options[pick%4])
				} else {
					c.do(asides[pick%4])
				}
				told += asJSON(c.reply) + "\n"
			}
			return told
		}
		want := play(others)
		for name, v := range others {
			twoWrong := map[string]any{"postcode": others["postcode"], "full_name": others["full_name"], "born": others["born"]}
			delete(twoWrong, name)
			for _, replaced := range []map[string]any{{name: v}, twoWrong} {
				if got := play(replaced); got != want {
					t.Fatalf("with only %v wrong:\n%s\nwith all wrong:\n%s", replaced, got, want)
				}
			}
		}
	})
}

func asJSON(reply talk.Reply) string {
	data, _ := json.Marshal(reply) // plain data cannot fail
	return string(data)
}

func TestAGarbledPostcodeNeverReachesTheModel(t *testing.T) {
	p := comparedPolicy(t, byQuestions)
	for _, text := range []string{"enough five", "he and she 5 he said m", "send a fifth to Sam", "n f 5 2 z and", "it was you", "they left that heavy door sure enough"} {
		if c := philippaRings(t, p, nil).do(presses("100200"), says(text)); c.exposed() != "[secret]" {
			t.Errorf("of %q, the model gets %q", text, c.exposed())
		}
	}
}

func TestAnAsideIsNotTakenForAName(t *testing.T) {
	p := comparedPolicy(t, byName)
	for _, aside := range []string{"Mine or his?", "Oh, my maiden name or my married name?", "hang on let me turn the radio down"} {
		if c := philippaRings(t, p, nil).do(says(aside)); c.reply.Question != "name" {
			t.Errorf("after %q the question is %q, want the name still", aside, c.reply.Question)
		}
	}
	for _, name := range []string{"Philippa Knight?", "Hang on, it's Philippa Knight.", "My name is Philippa Knight, is that enough?"} {
		philippaRings(t, p, nil).do(says(name)).hears("date of birth")
	}
}

// atName returns a call that is being asked for Philippa's name, and a function that gives its other answers. It allows one attempt.
func atName(t *testing.T, checks string, replaced map[string]any) (c *caller, finish func()) {
	c = philippaRings(t, comparedPolicy(t, checks+"lockout: attempts: 1"), replaced)
	if checks == byQuestions {
		c.do(presses("100200"), says("NF5 2ZM"))
	}
	return c.isAt("name", "none"), func() {
		t.Helper()
		if c.reply.Question == "born" {
			c.do(says("15 June 1984"))
		}
		if c.reply.Question == "pin" {
			c.do(presses("7351"))
		}
		c.isAt("", "known")
	}
}

func TestHalfOfAFullNameCostsNoAttempt(t *testing.T) {
	silence := talk.Event{Type: talk.EventSilence}
	for _, checks := range []string{byQuestions, byName} {
		for _, rest := range [][]talk.Event{
			{says("Knight")}, {says("K N I G H T")}, {says("Philippa Knight")}, {saysOr("kite", "night")},
			{silence, says("Philippa Knight")}, {silence, says("Knight")}, {says("15 June 1984, Knight")},
		} {
			c, finish := atName(t, checks, nil)
			c.do(says("It's Philippa.")).isAt("name", "none").hides("Philippa").do(rest...)
			finish()
		}
		c, finish := atName(t, checks, nil)
		c.do(says("Mrs Knight"), says("Philippa Knight"))
		finish()
	}
}

func TestALaterRoundTakesHalfOfAName(t *testing.T) {
	silence := talk.Event{Type: talk.EventSilence}
	philippaRings(t, comparedPolicy(t, byQuestions), nil).do(presses("100200"), says("NF5 2ZM"), says("Fiona Knight"), says("15 June 1984")).
		do(says("NF5 2ZM"), says("Philippa")).isAt("name", "none").do(silence).isAt("", "known")
	philippaRings(t, comparedPolicy(t, byName), nil).do(says("Philippa Kite"), says("15 June 1948"), presses("7351")).
		do(says("Knight"), silence, says("15 June 1984"), presses("7351")).isAt("", "known")
}

func TestSomeoneWithOneNameIsAskedForMoreOnlyOnce(t *testing.T) {
	silence := talk.Event{Type: talk.EventSilence}
	c, finish := atName(t, byQuestions, map[string]any{"full_name": "Suharto"})
	c.do(says("Suharto"), silence).hears(c.policy.Words.Incomplete, "full name?").do(says("Suharto"))
	finish()

	pet := strings.Replace(byQuestions, "What is your full name?", "What was your first pet's name?", 1)
	philippaRings(t, comparedPolicy(t, pet), nil).do(presses("100200"), says("NF5 2ZM"), says("Biscuit")).isAt("born", "none")
}

func TestANameMayFollowAnAsideOrADate(t *testing.T) {
	for _, checks := range []string{byQuestions, byName} {
		for _, text := range []string{
			"sorry dear that was the door it's Philippa Knight", "sorry dear that was the door it's philippa knight",
			"I can't find my glasses but my name is philippa knight, thank you", "15 June 1984 Philippa Knight",
			"Philippa Knight June fifteenth nineteen eighty four", "I was born on the 15th of June 1984 and my name is Philippa Knight",
		} {
			c, finish := atName(t, checks, nil)
			c.do(says(text)).hides("hilippa")
			finish()
		}
		for _, text := range []string{"sorry dear that was the door", "I was born on 15 June 1984", "sorry I was outside it's philippa knight"} {
			c, finish := atName(t, checks, nil)
			c.do(says(text)).isAt("name", "none").hides("hilippa").do(says("Philippa Knight"))
			finish()
		}
	}
}

func TestANameMayComeWithTheDateOfBirth(t *testing.T) {
	p := comparedPolicy(t, `
identifier: parts: {
	born: {type: "date", ask: "What is your date of birth?"}
	name: {field: "full_name", ask: "What is your full name?"}
}
factors: pin: {grants: "known", digits: 4, ask: "Please key in your PIN."}
lockout: attempts: 1`)
	philippaRings(t, p, nil).do(says("15 June 1984, Philippa Knight")).hides("Philippa").do(presses("7351")).isAt("", "known")
	for _, text := range []string{"15 June 1984 Knight", "15 June 1984 and the last name is Knight", "15 June 1984 long time ago"} {
		philippaRings(t, p, nil).do(says(text)).isAt("name", "none").do(says("Philippa Knight"), presses("7351")).isAt("", "known")
	}
	for _, text := range []string{"philippa knight june fifteenth nineteen eighty four", "philippa knight fifteen six eighty four"} {
		philippaRings(t, comparedPolicy(t, byName), nil).do(says(text), presses("7351")).isAt("", "known")
	}
	c, finish := atName(t, byName, nil)
	c.do(says("P H I L I P P A"), says("15 June 1984, Knight"))
	finish()
}

func TestARequestAtAPostcodeQuestionReachesTheModel(t *testing.T) {
	p := comparedPolicy(t, byQuestions)
	for _, text := range []string{
		"I've lost my card", "are you open on Saturday", "she is in hospital this week", "they charged me twice", "is the shop shut or are they open",
	} {
		if m := philippaRings(t, p, nil).do(presses("100200"), says(text)).reply.Model; m == nil || m.Text != text {
			t.Errorf("of %q, the model gets %+v", text, m)
		}
	}
}

func TestADateWaitsForTheRestOfItsYear(t *testing.T) {
	c := philippaRings(t, comparedPolicy(t, byQuestions), nil).do(presses("100200"), says("NF5 2ZM"), says("Philippa Knight"))
	if c.do(says("The fifteenth of June. Nineteen")); c.heard() != "" {
		t.Fatalf("in mid-answer the caller hears %q", c.heard())
	}
	if c.do(says("eighty-four.")); c.reply.Tier != "known" {
		t.Errorf("the caller has the tier %s, and hears %q", c.reply.Tier, c.heard())
	}
}

func TestAYearCompletesADateThatWasAskedForAgain(t *testing.T) {
	c := philippaRings(t, comparedPolicy(t, byQuestions), nil).do(presses("100200"), says("NF5 2ZM"), says("Philippa Knight"))
	c.do(says("The fifteenth of June."), talk.Event{Type: talk.EventSilence}).hears("all of that")
	if c.do(says("Nineteen eighty-four.")); c.reply.Tier != "known" {
		t.Errorf("the caller has the tier %s, and hears %q", c.reply.Tier, c.heard())
	}
}
