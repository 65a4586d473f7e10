package spec

import "testing"

func TestExamples(t *testing.T) {
	for _, name := range []string{"bank", "bank_de", "carrier", "clinic"} {
		if _, findings, err := Load("../examples/" + name + ".cue"); err != nil || findings != nil {
			t.Error(err, findings)
		}
	}
}
