package guardtest

import (
	"errors"
	"reflect"
	"slices"
	"testing"

	"disclosegen/templates/guard"
)

func (p *player) playCall(t *testing.T, row Call) {
	s := p.newScene(t, Case{})
	var call object
	if row.SignedIn != nil {
		call = s.signIn(row.SignedIn)
	} else {
		call = s.begin("Begin", row.Number)
	}
	var last status
	var said string
	step := func(method string, args ...any) {
		last = call.step(method, args...)
		said += last.says + " "
	}
	step("Greet")
	if row.Identifier != "" {
		step("Identify", row.Identifier)
	}
	if row.Answer != "" {
		step("Answer", row.Answer)
	}
	if row.Silence > 0 {
		s.wait(row.Silence)
		step("Greet")
	}
	if row.StepUp != nil {
		step("StepUp", Values{"Tier": row.StepUp})
	}
	expect(t, "stage", last.stage, row.Stage)
	expect(t, "tier", last.tier, row.Tier)
	expect(t, "closed", last.closed, row.Closed)
	for _, line := range row.Says {
		expectWords(t, said, line)
	}
	p.readAll(t, call, row.Stage)
}

// readAll reads each field and response on a call that is at a stage.
func (p *player) readAll(t *testing.T, call object, stage Constant) {
	reached := func(from Constant) bool { return from != nil && rank(from) <= rank(stage) }
	view := object{t, call.MethodByName(p.View).Call(nil)[0]}
	memory := call.must("Memory")
	for _, f := range p.Fields {
		out, err := invoke(call.MethodByName("Field"), f.Name)
		expect(t, f.Name+" is spoken", err == nil, reached(f.Speak))
		if err == nil && reached(f.Speak) {
			expect(t, f.Name, view.must(f.Member).Interface(), f.Sample)
			expect(t, f.Name+" in words", out[0].FieldByName("Spoken").String(), f.Spoken)
		}
		held := memory.MapIndex(reflect.ValueOf(f.Name))
		expect(t, f.Name+" is in memory", held.IsValid(), reached(f.Memory))
		if held.IsValid() {
			expect(t, f.Name+" in memory", held.FieldByName("Value").Interface(), f.Sample)
			expect(t, f.Name+" is masked", held.FieldByName("Masked").Bool(), f.Masked)
		}
	}
	for _, r := range p.Responses {
		want := r.Otherwise
		if reached(r.Stage) {
			want = r.Text
		}
		expect(t, r.Method, view.must(r.Method).String(), want)
	}
}

// playValues has the backend give each of a field's values, and one that is not listed.
func (p *player) playValues(t *testing.T, f Field) {
	for _, v := range append(slices.Clip(f.Values), "unlisted sample") {
		call := p.newScene(t, Case{Fields: Values{f.Member: v}}).signIn(p.topTier())
		_, err := invoke(call.MethodByName("Field"), f.Name)
		if errors.Is(err, guard.ErrWithheld) {
			return // only a yes to the name question reaches its stage
		}
		expect(t, v+" is spoken", err == nil, slices.Contains(f.Values, v))
	}
}
