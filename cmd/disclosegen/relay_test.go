package main

import (
	"regexp"
	"testing"
	"time"

	"disclosegen/templates"
)

// A relay that gave up sooner would tell the caller of an outage while the gate was still at work.
func TestTheRelaysWaitLongerThanTheGateDoes(t *testing.T) {
	source, err := templates.Rasa.ReadFile("rasa/lib/disclosure/gate.py")
	if err != nil {
		t.Fatal(err)
	}
	found := regexp.MustCompile(`(?m)^_TIMEOUT = (\d+)$`).FindSubmatch(source)
	if found == nil {
		t.Fatal("gate.py has no default timeout")
	}
	relay, _ := time.ParseDuration(string(found[1]) + "s")
	if gate, err := serveCommand().Flags().GetDuration("timeout"); err != nil || relay <= gate {
		t.Errorf("a relay waits %v, and the gate %v: %v", relay, gate, err)
	}
}
