package talk_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"disclosegen/guard/talk"
)

// testdata/format2.json is a store as the release 16661d1 left it, with calls in progress on testdata/bank.cue.
func TestACallInProgressOutlastsAnUpgrade(t *testing.T) {
	var rows map[string][]byte
	data, err := os.ReadFile("testdata/format2.json")
	if err == nil {
		err = json.Unmarshal(data, &rows)
	}
	if err != nil {
		t.Fatal(err)
	}
	r := newRig(t)
	r.store = newStore(r.clock)
	for key, sealed := range rows {
		if _, err := r.store.CompareAndSwap(t.Context(), key, nil, sealed, 0); err != nil {
			t.Fatal(err)
		}
	}
	r.deploy(t)
	resume := func(id string) *caller { return &caller{t: t, rig: r, id: id} }

	resume("name").do(says("Yes.")).hears("Jordan").expects(talk.ExpectsConfirmation).do(says("Yes.")).hears("Thank you, Jordan.")

	c := resume("code").do(says("It's 246810, and I hope that is all you need")).hides("246810").hears("What is it?")
	c.do(says("246810")).hears("2 Sample Lane").expects(talk.ExpectsApproval)

	c = resume("read_back")
	c.said = []string{"f.1"} // The read-back, as that release numbered it.
	if c.do(says("Yes.")).expects(talk.ExpectsApproval); c.reply.Tier != "medium" || len(r.backend.Deeds()) > 0 {
		t.Fatalf("the reply is %+v, after %v", c.reply, r.backend.Deeds())
	}
	c.do(says("Yes.")).hears("reference", "rent")

	// An event that the old release took is not taken again.
	if resume("read_back").send(talk.Event{ID: "c", Type: talk.EventSpeech, Text: "This is his wife."}).reply.Closed {
		t.Error("a repeated event closed the call")
	}

	if c = resume("closed").do(says("What is the balance?"), uses(talk.ToolField, `{"field":"balance"}`)); !c.reply.Closed || strings.Contains(c.heard(), "2,150") {
		t.Errorf("a closed call gets %+v", c.reply)
	}
}
