package spec

import "testing"

func TestBank(t *testing.T) {
	s, findings, err := Load("../examples/bank.cue")
	if err != nil || findings != nil {
		t.Fatal(err, findings)
	}
	a := s.Actions[1]
	t.Log(s.LineOf(a, LineReadBack), s.LineOf(a, LineDuplicate), a.Inputs[0].Ask, a.Inputs[1].Ask, a.Pos, a.Inputs[1].Stated.Pos, s.Stages[1].Pos, s.Factors[1].Needs.Name)
}
