package main

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

// Go chooses the order from the imports, so one more import could lose the head start without a sign.
func TestTheChildIsStartedBeforeTheTelephoneLibraryLoads(t *testing.T) {
	cmd := exec.Command(os.Args[0], "-test.run=^$")
	cmd.Env = append(os.Environ(), "GODEBUG=inittrace=1")
	trace, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, trace)
	}
	before, _, found := strings.Cut(string(trace), "init github.com/nyaruka/phonenumbers ")
	if !found || !strings.Contains(before, "internal/headstart ") {
		t.Errorf("headstart is not initialised before the library:\n%s", trace)
	}
}
