package main

import "testing"

func TestPeersGiveTheGuardsAnswers(t *testing.T) {
	if _, _, _, err := engines(policyOf(6)); err != nil {
		t.Error(err)
	}
}
