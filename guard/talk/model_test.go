package talk_test

import (
	"strings"
	"testing"

	"disclosegen/guard/talk"
)

// after plays events, each with all of the last reply played, and returns the last reply.
func after(t *testing.T, events ...talk.Event) talk.Reply {
	t.Helper()
	return newRig(t).after(t, events...)
}

func (r *rig) after(t *testing.T, events ...talk.Event) (reply talk.Reply) {
	t.Helper()
	for i, e := range events {
		e.ID = string(rune('a' + i))
		for _, line := range reply.Say {
			e.Played = append(e.Played, line.ID)
		}
		var err error
		if reply, err = r.Turn(t.Context(), "call", e); err != nil {
			t.Fatal(err)
		}
	}
	return reply
}

func says(text string) talk.Event { return talk.Event{Type: talk.EventSpeech, Text: text} }

func uses(tool, arguments string) talk.Event {
	return talk.Event{Type: talk.EventTools, Calls: []talk.ToolCall{{Name: tool, Arguments: arguments}}}
}

var jordanRings = talk.Event{Type: talk.EventStart, Number: "+15550100"}

func TestNoWordOfAPassphraseStaysInTheHistory(t *testing.T) {
	reply := after(t, jordanRings, says("Yes."), says("My payments?"), uses("view_transactions", `{}`),
		says("heron, like the bird. blue heron"), uses(talk.ToolAnswer, `{"meaning":"value","value":"blue heron"}`))
	if got, want := reply.Rewrite["e"], "[secret], like the bird. [secret]"; got != want {
		t.Errorf("the history holds %q, want %q", got, want)
	}
}

func TestNothingIsAskedOverASkillThatTheSameResponseStarts(t *testing.T) {
	tools := uses("view_transactions", `{}`)
	tools.More = true
	events := []talk.Event{jordanRings, says("Yes."), says("My payments, and when do you open?"), tools}
	if reply := after(t, events...); reply.Say != nil || reply.Model == nil {
		t.Errorf("the skill does not have the floor: %+v", reply)
	}
	if reply := after(t, append(events, talk.Event{Type: talk.EventResume})...); reply.Expects != talk.ExpectsFactor {
		t.Errorf("the request was dropped: %+v", reply)
	}
	if reply := after(t, jordanRings, says("Yes."), talk.Event{Type: talk.EventTools, More: true}); reply.Say != nil {
		t.Errorf("a response that only starts a skill is refused: %+v", reply)
	}
}

func TestStoppingAllCardsOutlastsANotice(t *testing.T) {
	r := newRig(t, `stages: [_, _, {notice: "This call is recorded."}]`,
		`actions: stop: {about: "Stops a card.", protective: true, tier: "none", inputs: card: {record: "card", provenance: on_file: tier: "none"}}`)
	reply := r.after(t, talk.Event{Type: talk.EventStart, Number: "+15550101"}, says("Yes."), says("Stop my cards."), uses("stop", `{"card":{"all":true}}`),
		says("blue heron"), uses(talk.ToolAnswer, `{"meaning":"value","value":"blue heron"}`), says("Yes."))
	if len(reply.Results) != 2 {
		t.Errorf("Sam's two cards are not both stopped: %+v", reply)
	}
}

func TestTheModelGivesAnIdentifierOnlyFromTheCallersTurn(t *testing.T) {
	rings, identify := talk.Event{Type: talk.EventStart}, uses(talk.ToolIdentify, `{"identifier":"100200"}`)
	payments := uses("view_transactions", `{}`)
	if reply := after(t, rings, identify, payments); reply.Expects != talk.ExpectsIdentifier {
		t.Errorf("with no word from the caller, the call waits for %q", reply.Expects)
	}
	if reply := after(t, rings, says("It's customer 100200 here."), identify, payments); reply.Expects != talk.ExpectsFactor {
		t.Errorf("the call waits for %q", reply.Expects)
	}
	if reply := after(t, rings, says("I have a question.")); !strings.Contains(reply.Model.Context, talk.ToolIdentify) {
		t.Errorf("the model is not told what would identify the caller:\n%s", reply.Model.Context)
	}
}

func TestAPassphraseThatIsSaidUnaskedIsWiped(t *testing.T) {
	tools := uses(talk.ToolAnswer, `{"meaning":"value","value":"blue heron"}`)
	tools.Text = "it's me, passphrase blue heron, my payments please"
	tools.Calls = append(tools.Calls, uses(talk.ToolAnswer, `{"meaning":"yes"}`).Calls...)
	for _, before := range [][]talk.Event{{jordanRings}, {jordanRings, says("Yes.")}} {
		reply := after(t, append(before, says(tools.Text), tools)...)
		got := reply.Rewrite[string(rune('a'+len(before)))]
		if want := "it's me, passphrase [secret], my payments please"; got != want || reply.Tier != "low" {
			t.Errorf("at the tier %s, the history holds %q, want %q", reply.Tier, got, want)
		}
	}
}
