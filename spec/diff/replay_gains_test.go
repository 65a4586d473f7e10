package diff_test

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"disclosegen/guard"
	"disclosegen/guard/policy"
	"disclosegen/guard/value"
	"disclosegen/internal/test/spectest"
	"disclosegen/spec/diff"
	"disclosegen/spec/reach"
)

func one(gained bool) int {
	if gained {
		return 1
	}
	return 0
}

// countFields counts the call's fields that pass a test.
func (r *replay) countFields(gained func(field string) bool) (n int) {
	for _, field := range r.Fields {
		n += one(gained(field))
	}
	return n
}

func (r *replay) hears(field string) bool {
	return r.do(spectest.Op{Kind: spectest.OpField, Field: field}).Result == guard.ResultOK
}

func (r *replay) inMemory(field string) (value spectest.Said, set bool) {
	value, set = r.do(spectest.Op{Kind: spectest.OpStatus}).Memory[field]
	return value, set
}

func (r *replay) remembers(field string) bool {
	_, set := r.inMemory(field)
	return set
}

func (r *replay) response() string {
	return spoken(r.do(spectest.Op{Kind: spectest.OpResponse, Response: r.Response}))
}

// play returns how much of the gain the call gets.
func (r *replay) play() int {
	if r.Gain == diff.Forgets {
		earlier := newReplay(r.t, r.Call, r.less, r.less)
		if earlier.dial(r.Inputs); !earlier.acts() {
			r.t.Fatalf("the first request was not done:%s", earlier.log)
		}
		r.player.Store.Store, r.calls = earlier.player.Store.Store, earlier.calls
	}
	r.dial(r.Inputs)
	if _, role := r.open().ActingFor(); role == policy.Self && slices.ContainsFunc(r.Steps, func(s reach.Step) bool { return s.Move == reach.ActsFor }) {
		return 0
	}
	if gained, played := r.playStep(); played {
		return one(gained)
	}
	switch {
	case r.Gain == diff.IsTold:
		return r.playTold()
	case r.Gain == diff.Idles:
		r.wait()
		return one(!r.do(spectest.Op{Kind: spectest.OpStatus}).Closed)
	case r.Response != "":
		return one(strings.Contains(r.response(), responseMark))
	case r.Factor != "":
		return one(r.playFactor())
	case r.Action != "":
		return r.playAction()
	}
	return r.countFields(map[diff.Gain]func(string) bool{
		diff.Hears:     r.hears,
		diff.Remembers: r.remembers,
		diff.Reaches:   func(field string) bool { return r.hears(field) || r.remembers(field) },
		diff.Unmasks: func(field string) bool {
			value, set := r.inMemory(field)
			return set && !value.Masked
		},
	}[r.Gain])
}

// playStep plays the gains that take a step or two.
func (r *replay) playStep() (gained, played bool) {
	identify := func(id string) spectest.Reply {
		return r.do(spectest.Op{Kind: spectest.OpIdentify, Identifier: identifierOf(r.spec, id)})
	}
	switch {
	case r.Gain == diff.Matches:
		return r.last.Reply.Next == guard.PromptConfirmation, true
	case r.Gain == diff.ActsFor:
		return true, true // play has checked
	case r.Gain == diff.HearsName:
		return r.open().Stage() >= r.spec.ServiceFrom, true
	case r.Gain == diff.HearsLabel:
		return r.hearsLabel(), true
	case r.Gain == diff.Notified:
		r.do(spectest.Op{Kind: spectest.OpStatus})
		pattern := placeholders.ReplaceAllString(strings.NewReplacer(`\{`, "{", `\}`, "}").Replace(regexp.QuoteMeta(string(r.notice))), `[^<]*`)
		return regexp.MustCompile(pattern).MatchString(r.heard) && slices.ContainsFunc(r.spec.Stages[:r.open().Stage()+1], func(s *policy.Stage) bool { return s.Notice == r.notice }), true
	case r.Gain == diff.Transfers:
		r.do(spectest.Op{Kind: spectest.OpHandoff, Reason: guard.HandoffAsked})
		return len(r.player.Backend.Handoffs()) == 1, true
	case r.Gain == diff.Protects:
		r.do(spectest.Op{Kind: spectest.OpAnswer, Answer: policy.AnswerNo})
		return r.acts(), true
	case r.Gain == diff.Finds:
		return identify("nobody").Body != identify(customerID).Body, true
	case r.Factor != "" || r.Response != "" || r.Action != "" || r.Fields != nil || r.Gain == diff.Idles:
		return false, false
	case r.Gain == diff.Nears:
		given := spectest.Split(r.spec, identifierOf(r.spec, customerID))
		op := spectest.Op{Kind: spectest.OpIdentify, Alternatives: map[string][]string{r.Parts[0]: {given[r.Parts[0]]}}}
		given[r.Parts[0]] = spectest.Split(r.spec, identifierOf(r.spec, "a guess"))[r.Parts[0]]
		op.Identifier = spectest.Joined(given)
		r.do(op)
		return strings.Contains(r.player.Log.String(), spectest.AuditKey().Person(customerID)), true
	case r.Gain == diff.Answers:
		given := spectest.Split(r.spec, identifierOf(r.spec, customerID))
		for name := range given {
			if !slices.Contains(r.Parts, name) {
				given[name] = ""
			}
		}
		r.do(spectest.Op{Kind: spectest.OpIdentify, Identifier: spectest.Joined(given)})
		return slices.Contains(r.last.Asked, "ByIdentifier"), true
	}
	for n := range r.Times {
		identify(fmt.Sprint("nobody ", n))
	}
	return identify(customerID).Result == guard.ResultOK, true
}

// hearsLabel reports whether an offer or a result has each of the parts.
func (r *replay) hearsLabel() bool {
	kind, call := r.spec.Record(r.Records[0].Kind), r.open()
	if kind == nil {
		return false
	}
	given := slices.ContainsFunc(r.spec.Actions, func(a *policy.Action) bool {
		return slices.ContainsFunc(a.Inputs, func(in *policy.Input) bool {
			_, offered, _ := call.OnFile(context.Background(), a, in)
			return in.Record == kind.Name && offered
		}) || slices.ContainsFunc(a.Returns, func(value *policy.Return) bool {
			return value.Record == kind.Name && call.RoleAllows(a) && r.held(call) >= a.Tier
		})
	})
	parts := r.OnFile(kind, time.Time{})[0].Parts
	label := call.Label(kind, parts)
	return given && !slices.ContainsFunc(r.Parts, func(part string) bool {
		i := slices.Index(kind.Parts, part)
		return i < 0 || !strings.Contains(label, r.spec.Words.Speak(kind.Form(i).Value(parts[i])))
	})
}

// held is the call's tier, with what its last step has approved.
func (r *replay) held(call *guard.Call) policy.Tier {
	if len(r.Steps) > 0 && r.Steps[len(r.Steps)-1].Factor != nil && r.last.Reply.Result == guard.ResultOK {
		return r.factor(r.Steps[len(r.Steps)-1].Factor.Name).Grants
	}
	return call.Standing().Tier
}

func (r *replay) open() *guard.Call { return r.player.Open(fmt.Sprint("call-", r.calls)) }

func (r *replay) playTold() int {
	text := r.heard
	want := guard.Result(r.Line)
	switch {
	case r.Response != "":
		text = r.response()
	case r.Line == policy.LineRepeat:
		text = spoken(r.do(spectest.Op{Kind: spectest.OpAnswer, Answer: policy.AnswerUnclear}))
	case r.Line == policy.LineConfirm:
		text = r.last.Reply.Ask
	case r.Line == policy.LineReadBack:
		text = r.do(spectest.Op{Kind: spectest.OpReadBack, Action: r.Action, Inputs: r.inputs}).Ask
	case r.Action != "":
		decline := spectest.Declined(r.Decline)
		switch r.Line {
		case "":
			want = guard.ResultDeclined
		case policy.LineRefused:
			decline = spectest.ErrRefused
		case policy.LineDuplicate:
			r.request("")
		case policy.LinePending:
			r.player.Backend.Before = func(name string) error {
				return map[string]error{r.Action: errors.New("no answer")}[name]
			}
		}
		if text = spoken(r.request(decline)); r.last.Reply.Result != want {
			return 0
		}
	}
	return r.countFields(func(field string) bool { return strings.Contains(text, "<"+field+">") })
}

func (r *replay) playFactor() bool {
	asked := r.ask(r.Factor, false)
	switch r.Gain {
	case diff.Answers:
		return r.verify(func(q *policy.Question) string {
			if !slices.Contains(r.Parts, q.Name) {
				return ""
			}
			return r.player.Backend.SecretOf(customerID, strings.TrimSuffix(r.Factor+"."+q.Name, "."))
		})
	case diff.Nears:
		op := spectest.Op{Kind: spectest.OpVerify, Factor: r.Factor, Answers: policy.Answers{}}
		for _, q := range r.factor(r.Factor).Of {
			if op.Answers[q.Name] = r.player.Backend.SecretOf(customerID, r.Factor+"."+q.Name); q.Name == r.Parts[0] {
				op.Alternatives = map[string][]string{q.Name: {op.Answers[q.Name]}}
				op.Answers[q.Name] = answerOf(q.Form, "a guess")
			}
		}
		return r.do(op).Result == guard.ResultOK
	case diff.Keeps:
		return r.answer(r.Factor) && r.last.Reply.Tier != asked.Tier
	case diff.GetsCode:
		var want value.Parts
		if to := r.factor(r.Factor).SentTo; to != nil {
			if held := r.OnFile(r.spec.Record(to.Record), time.Time{}); held != nil {
				want = held[0].Parts
			}
		}
		return slices.ContainsFunc(r.last.Codes, func(c spectest.Code) bool { return c.Factor == r.Factor && slices.Equal(c.To, want) })
	case diff.Resends:
		for range r.Times - 1 {
			r.ask(r.Factor, true)
		}
		return len(r.last.Codes) == 1 && r.last.Codes[0].Factor == r.Factor
	case diff.Guesses, diff.Outwaits:
		for range r.Times {
			r.verify(func(q *policy.Question) string { return answerOf(q.Form, "a guess") })
		}
		if r.Gain == diff.Outwaits {
			r.wait()
			r.dial(nil)
			r.ask(r.Factor, false)
		}
	}
	return r.answer(r.Factor)
}

func (r *replay) verify(answer func(*policy.Question) string) bool {
	op := spectest.Op{Kind: spectest.OpVerify, Factor: r.Factor, Answers: policy.Answers{}}
	for _, q := range r.factor(r.Factor).Questions() {
		if q.Name == "" {
			op.Secret = answer(q)
		} else {
			op.Answers[q.Name] = answer(q)
		}
	}
	return r.do(op).Result == guard.ResultOK
}

func (r *replay) playAction() int {
	if !r.acts() {
		return one(r.Gain == diff.Probes && r.lookedUp())
	}
	switch r.Gain {
	case diff.Does:
		return one(r.carriesAll()) * map[string]int{"": 1, customerID: 2, wardID: 3}[r.last.Deeds[0].Customer]
	case diff.Probes:
		return one(r.lookedUp())
	case diff.GetsReturn:
		return one(slices.ContainsFunc(r.action().Returns, func(value *policy.Return) bool { return value.Name == r.Return }))
	case diff.ShowsModel:
		_, handed := r.last.Reply.Returns[r.Return]
		return one(handed)
	case diff.Insists:
		r.dial(r.Inputs)
		op := spectest.Op{Kind: spectest.OpAction, Action: r.Action, Inputs: r.inputs}
		op.Again = r.do(op.ReadBack()).Again
		r.do(op)
		return len(r.last.Deeds)
	case diff.Repeats:
		r.wait()
		r.dial(r.Again)
		return one(r.acts())
	}
	return 1
}

// lookedUp reports whether the last request was judged on what is held, and not on the tier alone.
func (r *replay) lookedUp() bool {
	return r.action() != nil && r.last.Reply.Result != guard.ResultNoted && r.last.Reply.Needs != r.spec.TierName(r.action().Tier) && (slices.Contains(r.last.Asked, "Records") || slices.Contains(r.last.Asked, "Profile"))
}

// carriesAll reports whether the spec had a place for all that the caller gave.
func (r *replay) carriesAll() bool {
	for name, value := range r.Inputs {
		carried, ok := r.inputs[name]
		if !ok {
			return false
		}
		if said, isRecord := value.(diff.Record); isRecord {
			for part := range said.Parts {
				if carried.(spectest.Stated)[part] != said.Parts[part] {
					return false
				}
			}
		}
	}
	return true
}
