package talk_test

import (
	"testing"

	"disclosegen/guard/talk"
)

func TestAnEchoOfTheClosingQuestionApprovesNothing(t *testing.T) {
	readBack := func() *caller {
		return newRig(t).verifiedAsks(t, "pay", `{"amount":"50"}`).do(says("No.")).hears("Shall I go ahead?")
	}
	for _, echo := range []string{"go ahead", "Go ahead."} {
		readBack().do(says(echo)).expects(talk.ExpectsApproval).hears("yes or no").do(says(echo)).hears("That's done")
	}
	for _, yes := range []string{"Yes, go ahead.", "Go ahead, please."} {
		readBack().do(says(yes)).hears("That's done")
	}
}
