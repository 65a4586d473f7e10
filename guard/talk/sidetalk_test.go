package talk_test

import (
	"strings"
	"testing"

	"disclosegen/guard/talk"
)

func TestAnAnswerBrokenByOtherTalkCostsNoAttempt(t *testing.T) {
	const (
		oneAttempt = "lockout: attempts: 1"
		date       = "June fifteenth, nineteen, no you can have two cookies, eighty four"
		spelling   = "P H I L, no you can't have that, I P P A"
	)
	philippaRings(t, comparedPolicy(t, byQuestions+oneAttempt), nil).do(presses("100200"), says("NF5 2ZM")).
		do(says(spelling)).isAt("name", "none").do(says("Philippa Knight"), says(date)).isAt("born", "none").hides("June").
		do(says("15 June 1984")).isAt("", "known")
	philippaRings(t, comparedPolicy(t, byName+oneAttempt), nil).do(says("Philippa Knight. No sweetie, mummy's on the phone")).
		do(says(date)).isAt("born", "none").hides("June").do(says("15 June 1984"), presses("7351")).isAt("", "known")
}

func TestARequestAfterAStumbleReachesTheModelUnlessItHasAName(t *testing.T) {
	p := comparedPolicy(t, byName)
	const request = "or i'm sorry i would i need a new checkbook"
	if m := philippaRings(t, p, nil).do(says(request)).reply.Model; m == nil || m.Text != request {
		t.Errorf("the model gets %+v", m)
	}
	for _, text := range []string{"i need a checkbook i'm sorry philippa knight", "i'm sorry i would i am philippa and i need a checkbook"} {
		philippaRings(t, p, nil).do(says(text)).hides("philippa")
	}
}

func TestAYesWithTheNameMayOverlapTheNameQuestion(t *testing.T) {
	yes := uses(talk.ToolAnswer, `{"meaning":"yes"}`)
	r := newRig(t)
	r.dial(t, jordanRings).overlap(says("Yes yes, get on with it"), yes).expects(talk.ExpectsConfirmation)
	for _, events := range [][]talk.Event{{says("Yes, it's Jordan")}, {says("YES it's Jordan, come on"), yes}} {
		if c := r.dial(t, jordanRings).overlap(events...); c.reply.Expects == talk.ExpectsConfirmation {
			t.Errorf("after %q, the caller hears %q", events[0].Text, c.heard())
		}
	}
}

func TestOnlyACallerWhoCutTheReadBackIsToldToHearItAll(t *testing.T) {
	yes := []talk.Event{says("I've only got the one anyway. Yes, go ahead"), uses(talk.ToolAnswer, `{"meaning":"yes"}`)}
	r := newRig(t)
	line := r.policy.Words.ReadAgain
	c := r.verifiedAsks(t, "pay", `{"amount":"5","day":"2030-03-04"}`).expects(talk.ExpectsApproval).
		do(says("Which one is that? Let me find my papers"), uses(talk.ToolAnswer, `{"meaning":"wait"}`)).
		do(yes...).expects(talk.ExpectsApproval)
	if strings.Contains(c.heard(), line) {
		t.Errorf("the caller hears %q", c.heard())
	}
	c.overlap(yes...).hears(line)
}

func TestAnAddressMayOpenWithHalfOfItsLeadIn(t *testing.T) {
	c := newRig(t, `actions: post: {about: "Posts a form.", tier: "medium", irreversible: true, inputs: address: {record: "address", provenance: stated: tier: "medium"}}`).
		verifiedAsks(t, "post", `{}`).do(says("Yes."))
	for _, piece := range []string{"my address", "is five", "four six"} {
		if c.do(says(piece)); c.reply.Model != nil || c.heard() != "" {
			t.Fatalf("after %q, the caller hears %q and the model gets %+v", piece, c.heard(), c.reply.Model)
		}
	}
	c.do(says("main street"), says("Leeds"), says("LS1 1AA")).hears("546 main street")
}
