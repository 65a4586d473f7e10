package diff_test

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"disclosegen/guard"
	"disclosegen/guard/policy"
	"disclosegen/guard/value"
	"disclosegen/internal/test/spectest"
	"disclosegen/spec/diff"
	"disclosegen/spec/reach"
)

// copied returns a copy that shares nothing with v, and has none of its unexported fields.
func copied(v reflect.Value) reflect.Value {
	c := reflect.New(v.Type()).Elem()
	switch {
	case v.IsZero():
	case v.Kind() == reflect.Pointer:
		c.Set(copied(v.Elem()).Addr())
	case v.Kind() == reflect.Struct:
		for i := range v.NumField() {
			if c.Field(i).CanSet() {
				c.Field(i).Set(copied(v.Field(i)))
			}
		}
	case v.Kind() == reflect.Slice:
		for i := range v.Len() {
			c.Set(reflect.Append(c, copied(v.Index(i))))
		}
	case v.Type() == reflect.TypeFor[policy.Script]():
		c.Set(reflect.ValueOf(maps.Clone(v.Interface().(policy.Script))))
	default:
		c.Set(v)
	}
	return c
}

// marked returns a copy of a policy whose lines show which fields and which response they say.
func marked(p *policy.Policy) *policy.Policy {
	s := copied(reflect.ValueOf(p)).Interface().(*policy.Policy)
	mark := func(text policy.Text) policy.Text {
		return policy.Text(placeholders.ReplaceAllStringFunc(string(text), func(braced string) string {
			if f := s.Field(strings.Trim(braced, "{}")); f != nil {
				return "<" + f.Name + ">" + braced
			}
			return braced
		}))
	}
	markAll := func(lines map[policy.Line]policy.Text) {
		for line, text := range lines {
			lines[line] = mark(text)
		}
	}
	markAll(s.Script)
	for _, stage := range s.Stages {
		stage.Say, stage.Notice = mark(stage.Say), mark(stage.Notice)
	}
	for _, r := range s.Responses {
		r.Text = mark(r.Text) + responseMark
	}
	for _, a := range s.Actions {
		markAll(a.Say)
		for _, d := range a.Declines {
			d.Say = mark(d.Say)
		}
	}
	return s
}

var placeholders = regexp.MustCompile(`{[^}]+}`)

const responseMark = "<The response>"

func spoken(r spectest.Reply) string { return strings.Join(r.Say, " ") + " " + r.Ask }

// replayAll plays each change's call on the real runtime of both marked specs.
func replayAll(t spectest.T, changes diff.Changes, before, after *policy.Policy) {
	t.Helper()
	for _, change := range changes {
		if change.Call == nil {
			continue
		}
		more, less := after, before
		if change.Lost {
			more, less = before, after
		}
		call := *change.Call
		var barred bool
		for _, f := range slices.Concat(more.Fields, less.Fields) {
			if _, given := call.Values[f.Name]; !given && f.From == policy.FromCall && call.SignedIn != "" {
				call.Values = maps.Collect(maps.All(call.Values))
				call.Values[f.Name] = nil
			}
		}
		call.Values, barred = unbarred(call.Case, more, less)
		gainer, loser := newReplay(t, &call, more, less), newReplay(t, &call, less, less)
		if call.Gain == diff.Notified {
			gainer.notice = more.Stages[slices.IndexFunc(more.Stages, func(s *policy.Stage) bool { return s.Name == call.Stage })].Notice
			loser.notice = gainer.notice
		}
		gained, lost := gainer.play(), loser.play()
		wrong := gained < max(len(change.Call.Fields), 1)
		switch change.Call.Gain {
		case diff.Reaches:
		case diff.Does:
			barred = barred || strings.Contains(loser.log, `"error":"unavailable"`) // by a notice that lacks a value
			wrong = gained <= lost || !barred && !agrees(change.Message, loser.last.Reply)
		default:
			wrong = wrong || lost > 0
		}
		if wrong {
			t.Fatalf("%s\nis not what happens: %d against %d\n%+v\ngainer:%s\nloser:%s",
				change.Message, gained, lost, *change.Call, gainer.log, loser.log)
		}
	}
}

// agrees reports whether a message tells truly how a request was turned down.
func agrees(message string, r spectest.Reply) bool {
	_, claim, made := strings.Cut(message, ", which ")
	claim, _, _ = strings.Cut(claim, " (")
	return !made || slices.Contains(map[guard.Result][]string{
		guard.ResultStepUpRequired: {"needed the tier " + r.Needs, "needs the tier " + r.Needs},
		guard.ResultCoolingOff:     {"was too recent", "is too recent"},
		guard.ResultRefused:        {"was refused", "is refused"},
	}[r.Result], claim)
}

type replay struct {
	*diff.Call
	t          spectest.T
	spec, less *policy.Policy
	player     *spectest.Player
	calls      int
	inputs     map[string]any
	context    map[string]string
	notice     policy.Text
	heard, log string
	last       spectest.Turn
}

func (r *replay) do(op spectest.Op) spectest.Reply {
	op.Call = fmt.Sprint("call-", r.calls)
	if op.Kind == spectest.OpBegin {
		op.Context = r.context
	}
	r.last = r.player.Do(op)
	r.heard += strings.Join(r.last.Reply.Say, " ") + " "
	r.log += fmt.Sprintf("\n  %s %s %v: %s", op.Kind, op.Factor, op.Inputs, strings.TrimSpace(r.last.Reply.Body))
	return r.last.Reply
}

func (r *replay) action() *policy.Action { return r.spec.Action(r.Action) }

func (r *replay) factor(name string) *policy.Factor {
	return cmp.Or(r.spec.Factor(name), &policy.Factor{})
}

// dial starts a new call that is going to make a request, and takes the steps.
func (r *replay) dial(inputs map[string]any) {
	r.calls++
	if a := r.action(); a != nil {
		r.inputs = diff.Case{Inputs: inputs}.InputsFor(r.spec, a)
		for _, in := range a.Inputs {
			if parts, ok := r.inputs[in.Name].(value.Parts); ok {
				said := spectest.Stated{}
				for i, part := range r.spec.Record(in.Record).Parts {
					said[part] = parts[i]
				}
				r.inputs[in.Name] = said
			}
		}
	}
	if r.SignedIn != "" {
		r.do(spectest.Op{Kind: spectest.OpSignIn, Customer: customerID, Tier: r.SignedIn})
	}
	for _, step := range r.Steps {
		if step.Move == reach.PassesFactor {
			r.ask(step.Factor.Name, false)
			r.answer(step.Factor.Name)
			continue
		}
		for _, op := range spectest.StepOps(r.spec, step, r.player.Backend.Customers[0]) {
			r.do(op)
		}
	}
}

func (r *replay) ask(factor string, resend bool) spectest.Reply {
	op := spectest.Op{Kind: spectest.OpStepUp, Factor: factor, Resend: resend}
	switch {
	case !r.factor(factor).PerAction:
	case r.action() != nil:
		op.Action, op.Inputs = r.Action, r.inputs
	case len(r.spec.Actions) > 0:
		op.Action = r.spec.Actions[0].Name
	}
	return r.do(op)
}

func (r *replay) answer(factor string) bool {
	return r.do(spectest.Op{Kind: spectest.OpVerify, Factor: factor, Customer: customerID}).Result == guard.ResultOK
}

func (r *replay) request(decline spectest.Declined) spectest.Reply {
	op := spectest.Op{Kind: spectest.OpAction, Call: fmt.Sprint("call-", r.calls), Action: r.Action, Inputs: r.inputs, Decline: decline}
	r.player.Do(op.ReadBack())
	return r.do(op)
}

func (r *replay) acts() bool {
	r.request("")
	return len(r.last.Deeds) == 1
}

func (r *replay) wait() { r.do(spectest.Op{Kind: spectest.OpWait, Wait: r.Wait}) }
