package talk_test

import (
	"fmt"
	"testing"
)

func TestAHandOffIsToldOfAProtectiveRequestThatCameWithTheExitsPhrase(t *testing.T) {
	r := newRig(t, handoff, stopCard)
	r.dial(t, jordanRings, says("This is his wife. He's died, so please stop his card."), uses("stop", `{}`)).hears("sorry for your loss")
	told := r.backend.Handoffs()
	if len(told) != 1 {
		t.Fatalf("the backend is told of %d hand-offs, want 1", len(told))
	}
	if got, want := fmt.Sprintf("%s %v", told[0].Reason, told[0].Requests), "bereavement [{stop not_done }]"; got != want {
		t.Errorf("the backend is told %s, want %s", got, want)
	}
}
