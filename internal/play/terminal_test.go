package play_test

import (
	"io"
	"strings"
	"testing"

	"disclosegen/internal/play"
	"disclosegen/internal/sample"
	"disclosegen/internal/test/spectest"
	"disclosegen/internal/transcript"
)

func TestACallThatWasTalkedOverReplaysAsItWasSaved(t *testing.T) {
	p := spectest.Example(t, "airline").Policy
	made, err := sample.Invented(p)
	if err != nil {
		t.Fatal(err)
	}
	setup := play.Setup{Policy: p, Backend: made.Backend, Failures: io.Discard}
	var saved strings.Builder
	typed := "/interrupt Pardon?\nI want to speak to a person\n/interrupt No, wait\n"
	if err := (&play.Terminal{Setup: setup, Sample: made, In: strings.NewReader(typed), Out: io.Discard, Save: &saved}).Run(t.Context()); err != nil {
		t.Fatal(err)
	}
	lines, err := transcript.Parse(saved.String())
	if err != nil {
		t.Fatal(err)
	}
	replayed, err := setup.Replay(t.Context(), lines)
	if got := transcript.Format(replayed); err != nil || got != saved.String() {
		t.Errorf("saved as\n%s\nand replayed, with the error %v, as\n%s", &saved, err, got)
	}
}
