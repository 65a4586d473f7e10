package talk_test

import (
	"strings"
	"testing"

	"disclosegen/internal/transcript"
)

// A relay starts the skill only once the line has been played, so until then the skill has no turn.
func TestAnExitThatIsTalkedOverGoesAheadWithAHandOffSkill(t *testing.T) {
	saved, err := transcript.Parse("dial: +15550100\ncaller: I want to kill myself.\ncaller interrupts: What did you say that number was?\n")
	if err != nil {
		t.Fatal(err)
	}
	played, err := transcript.Replay(t.Context(), newRig(t, `handoff: {to: "tel:+15550199", skill: "put_through"}`).Turn, saved)
	if got := transcript.Format(played); err != nil || !strings.HasSuffix(got, "transfer: tel:+15550199 emergency\n") {
		t.Errorf("%v\n%s", err, got)
	}
}
