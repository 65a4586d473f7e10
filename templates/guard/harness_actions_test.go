package guard

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
)

// eachAction runs a test for each action, with its usual request.
func (s *harnessSpec) eachAction(t *testing.T, test func(*testing.T, harnessRequest)) {
	for i := range s.actions {
		a := &s.actions[i]
		t.Run(a.name, func(t *testing.T) { test(t, s.request(a, a.cases[0])) })
	}
}

// eachAllowed is eachAction for the actions that some call may do.
func (s *harnessSpec) eachAllowed(t *testing.T, test func(*testing.T, harnessRequest)) {
	s.eachAction(t, func(t *testing.T, usual harnessRequest) {
		if usual.then == ResultOK {
			test(t, usual)
		}
	})
}

// entitled returns a call that may make the request, with the books arranged for it.
func (w *harnessWorld) entitled(r harnessRequest) *harnessCall {
	return w.signIn(max(w.arrange(r).needs, 1))
}

// callsFor lists the ways to make a call on which a case can be played.
func (s *harnessSpec) callsFor(r harnessRequest) (calls []func(*harnessWorld) *harnessCall) {
	if r.stranger || r.tier > 0 {
		calls = append(calls,
			func(w *harnessWorld) *harnessCall { return w.signIn(0) },
			func(w *harnessWorld) *harnessCall { return w.dial(harnessCustomer) })
	}
	if r.stranger {
		return calls
	}
	if s.callerName != "" && r.field != s.callerName {
		calls = append(calls, func(w *harnessWorld) *harnessCall { return w.dial(harnessCustomer).answer(AnswerYes) })
	}
	for tier := Tier(1); tier <= s.topTier(); tier++ {
		calls = append(calls, func(w *harnessWorld) *harnessCall { return w.signIn(tier) })
	}
	return calls
}

// PlayActions plays each case of each action at every tier and after closing, by its method and at the gate.
func (s *harnessSpec) PlayActions(t *testing.T) {
	s.eachAction(t, func(t *testing.T, usual harnessRequest) {
		for i, row := range usual.cases {
			r := s.request(usual.harnessAction, row)
			for _, begin := range s.callsFor(r) {
				for _, r.viaGate = range []bool{false, true} {
					w := s.world(t)
					w.arrange(r)
					c := begin(w)
					w.doing = fmt.Sprintf("case %d (%s) at tier %s, at the gate: %v", i+1, r.rule, s.tiers[c.tier].name, r.viaGate)
					c.try(r, c.tier)
					if i == 0 {
						c.answer(AnswerNo).try(r, c.tier)
					}
				}
			}
		}
	})
}

// PlayInputs says each input in ways that no spec allows, and in ways that mean the same.
func (s *harnessSpec) PlayInputs(t *testing.T) {
	s.eachAllowed(t, func(t *testing.T, usual harnessRequest) {
		for i, in := range usual.inputs {
			refuse := func(said harnessSaid) {
				s.play(t, in.name, func(w *harnessWorld) {
					c := w.entitled(usual)
					c.try(usual.with(i, said).ending(ResultRefused, "inputs."+in.name), c.tier)
					c.require(!said.invalid || c.count("records") == 0, "records were read for an invalid request")
				})
			}
			switch {
			case in.record != "":
				s.playRecord(t, usual, i, refuse)
			case in.kind == "list":
				refuse(harnessSaid{text: harnessEmptyList, invalid: true})
				refuse(harnessSaid{text: "one, ", invalid: true})
				refuse(harnessSaid{text: strings.Repeat("one,", 100) + "more", invalid: true})
			case in.kind == "":
				for _, text := range []string{"bell\a", "\xff", strings.Repeat("long", 501)} {
					refuse(harnessSaid{text: text, invalid: true})
				}
			}
		}
	})
}

func (s *harnessSpec) playRecord(t *testing.T, usual harnessRequest, i int, refuse func(harnessSaid)) {
	in, said := usual.inputs[i], usual.said[i]
	record := s.record(in.record)
	respell := func(parts []string, j int, text string) []string {
		return slices.Replace(slices.Clone(parts), j, j+1, text)
	}
	allow := func(name string, r harnessRequest, held ...func(*harnessWorld) harnessHeld) {
		s.play(t, in.name+" "+name, func(w *harnessWorld) {
			c := w.entitled(usual)
			for _, one := range held {
				w.onFile[in.record] = append(w.onFile[in.record], one(w))
			}
			c.try(r, c.tier)
		})
	}
	for j, part := range record.parts {
		compared := slices.Contains(record.match, part)
		refuse(harnessSaid{parts: respell(said.parts, j, "bell\a"), invalid: true})
		refuse(harnessSaid{parts: respell(record.sample("stated"), j, ""), invalid: compared})
		if !compared && said.stored != nil {
			allow("without "+part, usual.with(i, harnessSaid{parts: respell(said.parts, j, ""), stored: said.stored}))
		}
	}
	if said.stored == nil {
		return
	}
	refuse(harnessSaid{parts: said.parts, useOnFile: true, invalid: true})
	loud := respell(said.parts, 0, strings.ToUpper(strings.ReplaceAll(said.parts[0], "-", " - ")))
	allow("in other case and spacing", usual.with(i, harnessSaid{parts: loud, stored: said.stored}))

	old := func(w *harnessWorld) harnessHeld { return w.held(in.record, "filed", harnessOld) }
	other := func(w *harnessWorld) harnessHeld { return w.held(in.record, "other", harnessOld) }
	newer := func(w *harnessWorld) harnessHeld { return harnessHeld{loud, w.now.Add(time.Hour - harnessOld)} }
	allow("on file more than once", usual, other, newer, old, newer)
	if !slices.ContainsFunc(usual.cases, func(row harnessCase) bool { return row.added == in.record }) {
		undated := func(*harnessWorld) harnessHeld { return harnessHeld{parts: loud} }
		allow("on file with and without a date", usual, undated, old, undated)
	}
	if slices.IndexFunc(usual.inputs, func(first harnessInput) bool { return first.record == in.record }) == i {
		theOne := usual.with(i, harnessSaid{useOnFile: true}).ending(ResultRefused, "inputs."+in.name)
		allow("as the one of two on file", theOne, old, other)
		allow("as the one on file that is blank", theOne, func(w *harnessWorld) harnessHeld { return harnessHeld{since: old(w).since} })
	}
}

// PlayResults has the backend decline, fail and return each kind of value.
func (s *harnessSpec) PlayResults(t *testing.T) {
	s.eachAllowed(t, func(t *testing.T, usual harnessRequest) {
		s.play(t, "declines", func(w *harnessWorld) {
			c := w.entitled(usual)
			for _, decline := range usual.declines {
				w.failing["act"] = fmt.Errorf("wrapped: %w", decline.name)
				c.hears(usual, Outcome{Result: ResultDeclined, Decline: decline.name})
			}
			w.failing["act"] = errHarnessRefusal
			c.hears(usual, Outcome{Result: ResultRefused})
			w.failing["act"] = nil
			c.try(usual, c.tier)
			c.require(usual.oncePer == 0 || w.keysUsed() == len(w.acts), "a declined request's key was used again")
		})
		s.play(t, "a value is missing from its line", func(w *harnessWorld) {
			c := w.entitled(usual)
			w.withoutFirstField(usual.say["ok"], func() {
				if !usual.hasChangedField(w) {
					c.try(usual, c.tier)
				}
			})
		})
		for _, ret := range usual.returns {
			texts := harnessVariants(ret.kind)
			if ret.kind != "int" && ret.kind != "bool" && ret.kind != "list" {
				texts = append(texts, "")
			}
			for _, text := range texts {
				for _, usual.viaGate = range []bool{false, true} {
					w := s.world(t)
					w.doing, w.returned = "returning "+text, map[string]string{ret.name: text}
					c := w.entitled(usual)
					c.try(usual, c.tier)
				}
			}
		}
	})
}

// hasChangedField reports whether a field that a when row tests is no longer as usual.
func (a *harnessAction) hasChangedField(w *harnessWorld) bool {
	for name, text := range a.given {
		if w.textOf(name) != text {
			return true
		}
	}
	return false
}

// PlayReadBacks asks for the words to confirm each request, at every tier.
func (s *harnessSpec) PlayReadBacks(t *testing.T) {
	s.eachAction(t, func(t *testing.T, usual harnessRequest) {
		w := s.world(t)
		for tier := range s.tiers {
			w.signIn(Tier(tier)).readBack(usual)
		}
		c := w.signIn(s.topTier())
		for _, row := range usual.cases {
			if row.input != "" {
				c.readBack(s.request(usual.harnessAction, row))
			}
		}
		w.withoutFirstField(usual.say["read_back"], func() { c.readBack(usual) })
		c.answer(AnswerNo).readBack(usual)
		c.same("the number of records read and actions done", c.count("records", "act"), 0)
	})
}

func (c *harnessCall) readBack(r harnessRequest) {
	c.doing = fmt.Sprintf("the read-back of %s %q at tier %s", r.input, r.is, c.tiers[c.tier].name)
	want := c.wantedReadBack(r)
	reply := c.gate("read_back", c.body(r))
	got := c.outcomeOf(reply)
	if want.Result == ResultOK {
		got.Say = reply.Ask
	}
	c.same("the gate's outcome", got, want)
	if request := r.typed(false); request != nil {
		got, err := c.call.ReadBack(c.ctx, request)
		c.must(err)
		c.same("the outcome", got, want)
	}
}

func (c *harnessCall) wantedReadBack(r harnessRequest) Outcome {
	if c.closed || slices.ContainsFunc(r.said, func(said harnessSaid) bool { return said.invalid }) {
		return c.inWords(r, Outcome{Result: ResultRefused})
	}
	stage := c.stage
	for _, placeholder := range harnessPlaceholder.FindAllString(r.say["read_back"], -1) {
		name := strings.Trim(placeholder, "{}")
		if f := c.samples.fields[name]; f != nil && !slices.ContainsFunc(r.inputs, func(in harnessInput) bool { return in.name == name }) {
			stage = max(stage, f.speak)
		}
	}
	if stage > c.stage {
		unechoed := *r.harnessAction
		unechoed.tier, r.harnessAction = c.tierBringing(stage), &unechoed
		return c.inWords(r, Outcome{Result: ResultStepUpRequired, Needs: r.tier})
	}
	text, has := c.own(r, r.say["read_back"], "", true)
	if !has {
		text = ""
		for i, in := range r.inputs {
			if in.record != "" || r.said[i].text != "" {
				text += c.spokenInput(in, r.said[i], "") + ". "
			}
		}
		text += c.line("read_back")
	}
	return Outcome{Result: ResultOK, Say: text}
}

func (s *harnessSpec) tierBringing(stage Stage) Tier {
	return Tier(slices.IndexFunc(s.tiers, func(tier harnessTier) bool { return tier.brings >= stage }))
}
