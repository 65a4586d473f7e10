package talk_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"disclosegen/guard/talk"
	"disclosegen/internal/test/testenv"
)

func TestWordsThatAskForAnotherActNeverApprove(t *testing.T) {
	verbs := []string{"cancel", "send", "book", "pay", "stop", "move", "order", "close"}
	var actions []string
	for i, verb := range verbs {
		// The read-back uses the next verb too, but not as its own.
		actions = append(actions, fmt.Sprintf(`actions: %s_it: {about: "Does it.", tier: "medium", irreversible: true, say: read_back: "I'll %s the parcel, so we won't %s anything. Is that right?"}`,
			verb, verb, verbs[(i+1)%len(verbs)]))
	}
	r := newRig(t, actions...)
	r.verifiedAsks(t, "cancel_it", `{}`).do(says("Yes, cancel it.")).hears("reference")
	testenv.Check(t, 300, func(t *rapid.T) {
		own, said := rapid.SampledFrom(verbs).Draw(t, "own"), rapid.SampledFrom(verbs).Draw(t, "said")
		lead := rapid.SampledFrom([]string{"", "Actually, ", "Just ", "No, ", "Please ", "Okay ", "Yes, ", "Yeah, ", "Oh yes please, ", "Yes but don't "}).Draw(t, "lead")
		words := lead + said + rapid.SampledFrom([]string{"", " it", " that", " it please", " them."}).Draw(t, "tail")
		r := r.afresh(t)
		c := r.verifiedAsks(t, own+"_it", `{}`).expects(talk.ExpectsApproval).do(says(words))
		if c.reply.Model != nil {
			c.do(uses(talk.ToolAnswer, `{"meaning":"yes"}`))
		}
		if len(r.backend.Deeds()) == 0 {
			return
		}
		if own != said || !strings.Contains(strings.ToLower(lead), "ye") && lead != "Okay " || strings.Contains(lead, "don't") {
			t.Fatalf("%q approves a request to %s", words, own)
		}
	})
}

// spokenAnswers has ways to say an answer to each typed question, word by word.
var spokenAnswers = map[string][]string{
	"pin":      {"1 3 5 7 9 0", "uno tres cinco siete nueve cero", "thirteen fifty seven ninety", "eins drei fünf sieben", "ichi san go nana"},
	"postcode": {"Tango Quebec 6 Romeo", "Tommy Queen 6 Robert", "Kilo Whiskey", "TQ6R 4FL"},
	"born":     {"4th September 1979", "September fourth seventy nine", "cuatro septiembre", "04/09/1979"},
}

func TestNoPartOfATypedAnswerReachesTheModel(t *testing.T) {
	r := newRig(t, `factors: facts: {grants: "medium", any: 1, of: {
	pin: {digits: 6, ask: "What is your number?"}
	postcode: {type: "code", ask: "What is your postcode?"}
	born: {type: "date", ask: "When were you born?"}
}}`)
	order := []string{"pin", "postcode", "born"}
	testenv.Check(t, 300, func(t *rapid.T) {
		asked := rapid.IntRange(0, len(order)-1).Draw(t, "question")
		c := r.afresh(t).asks(t, "view_transactions", `{}`)
		for range asked + 1 { // The passphrase comes first.
			c.do(says("I don't know."))
		}
		if c.reply.Question != order[asked] {
			t.Fatalf("the open question is %q", c.reply.Question)
		}
		if rapid.Bool().Draw(t, "the model has asked something") {
			c.do(says("I would like to know what that is for"), talk.Event{Type: talk.EventResume, Said: "For security. Do you have it?"})
		}
		words := strings.Fields(rapid.SampledFrom(spokenAnswers[order[asked]]).Draw(t, "answer"))
		from := rapid.IntRange(0, len(words)-1).Draw(t, "from")
		words = words[from:rapid.IntRange(from+1, len(words)).Draw(t, "to")]
		lead := rapid.SampledFrom([]string{"", "It's ", "Um, I think it's ", "Sorry, "}).Draw(t, "lead")
		tail := rapid.SampledFrom([]string{"", ".", ", I think", ", and I need a new card", ". Is that the one you have?"}).Draw(t, "tail")
		c.do(says(lead + strings.Join(words, " ") + tail))
		exposed := strings.FieldsFunc(c.exposed(), func(r rune) bool { return strings.ContainsRune(" ,.?\n", r) })
		if slices.ContainsFunc(words, func(word string) bool { return slices.Contains(exposed, word) }) {
			t.Fatalf("%q leaves %q", c.last.Text, c.exposed())
		}
	})
}
