package talk_test

import (
	"testing"

	"disclosegen/guard/talk"
)

func TestAnIdentifiersCodeMayComeInPieces(t *testing.T) {
	p := comparedPolicy(t, `
identifier: type: "code"
factors: pin: {grants: "known", digits: 4, ask: "Please key in your PIN."}`)
	philippaRings(t, p, nil).do(says("Q X 7")).expects(talk.ExpectsIdentifier).do(says("K 2 M")).expects(talk.ExpectsFactor)
	philippaRings(t, p, nil).do(says("Q X 7"), talk.Event{Type: talk.EventSilence}).expects(talk.ExpectsFactor)
	philippaRings(t, p, nil).do(says("Hold on."), says("Q X 7"), says("K 2 M")).expects(talk.ExpectsFactor)
}

func TestAPlainNameInAnIdentifierNeedsNoModel(t *testing.T) {
	p := comparedPolicy(t, `
identifier: parts: {surname: {type: "name", ask: "What is your surname?"}, booking: {type: "code", ask: "What is your booking code?"}}
factors: pin: {grants: "known", digits: 4, ask: "Please key in your PIN."}`)
	for _, plain := range []string{"Knight.", "Um, my last name is Knight", "It's van der Berg, thanks"} {
		philippaRings(t, p, nil).do(says(plain)).hears("booking code")
	}
	for _, other := range []string{"K N I G H T", "Knight. Like in chess.", "Is that my maiden name?", "Opening hours"} {
		if c := philippaRings(t, p, nil).do(says(other)); c.reply.Model == nil {
			t.Errorf("%q is taken as a name, and the caller hears %q", other, c.heard())
		}
	}
}
