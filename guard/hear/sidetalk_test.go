package hear_test

import (
	"testing"

	"disclosegen/guard/hear"
)

func TestAnImpatientYesApprovesOnlyIfItIsPlain(t *testing.T) {
	ear := hear.New("en-US", "yes", "no")
	for text, want := range map[string]bool{
		"ugh, okay, yes": true, "I said yes twice already. Yes": true, "Oh for goodness sake, yes": true,
		"ugh": false, "yeah, ugh": false, "ugh, yes?": false, "ugh, yes if it's free": false, "I said yes twice already, stop": false,
	} {
		if got := ear.Approves(text, "I'll send a refill."); got != want {
			t.Errorf("Approves(%q) = %v", text, got)
		}
	}
}

func TestOnlyAYesWithTheNameClaimsIt(t *testing.T) {
	ear := hear.New("en-US", "yes", "no")
	for text, want := range map[string]bool{
		"YES it's Casey, come on": true, "IT'S CASEY. Send me a SIM card": true, "Oh for God's sake. Yes. Casey.": true,
		"yeah yeah I need a SIM": false, "Yes, it's Robin": false, "Yes, Casey is my wife": false, "Yes, Casey?": false,
		"yes Casey lives here": false, "Yes, it's Casey's son": false, "Casey": false,
	} {
		if got := ear.ClaimsName(text, "Casey"); got != want {
			t.Errorf("ClaimsName(%q) = %v", text, got)
		}
	}
}

func TestAPINIsReadFromALongSentenceOnlyIfItIsCertain(t *testing.T) {
	const opening = "Well I just told you dear, it's "
	ear := hear.New("en-US", "yes", "no")
	for text, want := range map[string]string{
		opening + "one three five, seven nine oh, same as it's always been":        "135790",
		opening + "one three five, seven nine, same as it's always been":           "",
		opening + "one three five, seven nine oh, same as it's been since 2019":    "",
		opening + "one three five, seven nine oh, no that was the one for my bank": "",
		"Well I just told you dear that they took 135790 dollars off me last week": "",
	} {
		if got := ear.Digits(text, 6).Value; got != want {
			t.Errorf("Digits(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestALeadInThatLacksItsVerbIsUnfinished(t *testing.T) {
	ear := hear.New("en-US", "yes", "no")
	for text, want := range map[string]bool{"my address": true, "um the new address": true, "My address.": false, "my office": false} {
		if got := ear.Unfinished(text); got != want {
			t.Errorf("Unfinished(%q) = %v", text, got)
		}
	}
}
