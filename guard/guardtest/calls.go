package guardtest

import (
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"

	"disclosegen/guard"
)

func (p *player) playCall(t *testing.T, row Call) {
	s := p.newScene(t, Case{})
	var call object
	if row.SignedIn != nil {
		call = s.begin("BeginSignedIn", sampleCustomer, row.SignedIn)
	} else {
		call = s.begin("Begin", row.Number)
	}
	var last status
	var said string
	hear := func(next status) {
		last, said = next, said+next.says+" "
		if p.SecretName != "" && rank(last.stage) < rank(p.SecretUntil) && strings.Contains(last.says, p.SecretName) {
			t.Errorf("the caller heard %q at stage %s", last.says, last.stage)
		}
	}
	step := func(method string, args ...any) { hear(call.step(method, args...)) }
	step("Greet")
	if row.Identified {
		hear(identify(call, p.Identifier.Questions.right()))
	}
	if row.Answer != "" {
		step("Answer", row.Answer)
	}
	if row.Silence > 0 {
		s.wait(row.Silence)
		step("Greet")
	}
	expect(t, "stage", last.stage, row.Stage)
	expect(t, "tier", last.tier, row.Tier)
	expect(t, "closed", last.closed, row.Closed)
	for _, line := range row.Says {
		expectWords(t, said, line)
	}
	if !row.LosesValues {
		p.readAll(t, call, row.Stage)
	}
}

func reached(from, stage Constant) bool { return from != nil && rank(from) <= rank(stage) }

// readAll reads each field and response on a call that is at a stage.
func (p *player) readAll(t *testing.T, call object, stage Constant) {
	view := object{t, call.MethodByName(p.View).Call(nil)[0]}
	memory := call.must("Memory")
	for _, f := range p.Fields {
		out, err := invoke(call.MethodByName("Field"), f.Name)
		expect(t, f.Name+" is spoken", err == nil, reached(f.Speak, stage) && !f.Withheld)
		if err == nil && reached(f.Speak, stage) {
			expect(t, f.Name, view.must(f.Member).Interface(), f.Sample)
			expect(t, f.Name+" in words", out[0].FieldByName("Spoken").String(), f.Spoken)
			expectWords(t, out[0].FieldByName("Say").String(), f.Say)
		}
		held := memory.MapIndex(reflect.ValueOf(f.Name))
		expect(t, f.Name+" is in memory", held.IsValid(), reached(f.Memory, stage) && !f.Withheld)
		if held.IsValid() {
			expect(t, f.Name+" in memory", held.FieldByName("Value").Interface(), f.Sample)
			expect(t, f.Name+" is masked", held.FieldByName("Masked").Bool(), f.Masked)
		}
	}
	for _, r := range p.Responses {
		want := r.Otherwise
		if reached(r.Stage, stage) {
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

func (p *player) playLookup(t *testing.T, row Unless) {
	call := p.newScene(t, Case{Fields: row.Fields, Ages: row.Ages}).begin("Begin", KnownNumber)
	// A question with a value missing is an error, and only a call that matched has one.
	out, err := invoke(call.MethodByName("Status"))
	expect(t, "the number matches", err != nil || out[0].FieldByName("Stage").Int() > 0, !row.Bars)
}

func (p *player) playWithheld(t *testing.T, f Field, row Unless) {
	call := p.newScene(t, Case{Fields: row.Fields, Ages: row.Ages}).signIn(p.topTier())
	stage := call.step("Status").stage
	_, err := invoke(call.MethodByName("Field"), f.Name)
	expect(t, "it is spoken", err == nil, reached(f.Speak, stage) && !row.Bars)
	expect(t, "it is in memory", call.must("Memory").MapIndex(reflect.ValueOf(f.Name)).IsValid(), reached(f.Memory, stage) && !row.Bars)
}

func (p *player) playRole(t *testing.T, role Role) {
	s := p.newScene(t, Case{Role: role.Name})
	expect(t, "people to act for, too early", s.signIn(p.Tiers[rank(role.From)-1]).must("People").Len(), 0)
	call := s.signIn(p.topTier())
	for _, f := range p.Fields {
		_, err := invoke(call.MethodByName("Field"), f.Name)
		expect(t, f.Name+" is spoken", err == nil, slices.Contains(role.Hears, f.Name))
	}
}
