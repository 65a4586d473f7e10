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
}
