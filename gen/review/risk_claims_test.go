package review

import (
	"slices"
	"strings"
	"time"

	"disclosegen/guard"
	"disclosegen/guard/policy"
	"disclosegen/guard/talk"
	"disclosegen/guard/value"
	"disclosegen/internal/test/spectest"
	"disclosegen/spec/reach"
)

var riskProofs = []proof{
	{"unchecked", uncheckedRisk(false)},
	{"unchecked-irreversible", uncheckedRisk(true)},
	{"protective", protective(func(tr *trial, a *action, s scene) {
		var told []means
		for _, f := range tr.findings(a) {
			told = append(told, waysIn(f)...)
		}
		for _, has := range []means{nil, {stepID(hasPhone)}, {stepID(hasIdentifier)}} {
			tr.agree(slices.ContainsFunc(told, has.covers), tr.doneBy(has, s), []any{a.Name, has})
		}
	})},
	{"protective-when-closed", protective(func(tr *trial, _ *action, s scene) {
		afterNo := done(tr.blind("").ask(s.request))
		tr.restart()
		c := tr.before(tr.factors()[0])
		closed := c.fail(tr.factors()[0], tr.Lockout.Attempts).Closed
		c.identify(tr.customer.Identifier)
		turn := c.ask(s.request)
		tr.shows(tr.risk("protective"), afterNo && closed && done(turn) && turn.Deeds[0].Customer == tr.customer.ID)
	})},
	{"tries-per-hour",
		protective(func(tr *trial, a *action, s scene) {
			for _, number := range []string{tr.customer.Number, ""} {
				tr.restart()
				guess, taken := s, 0
				for _, in := range a.Inputs {
					guess = s.withInput(in, unheld(tr.Record(in.Record)))
				}
				for taken < 12 && tr.blind(number).ask(guess.request).Reply.Result == guard.ResultNoted {
					taken++
				}
				if taken == 12 {
					tr.agree(tr.risk("tries-run-out").has("action "+a.Name), false, "requests that never run out")
					return
				}
				tr.player.Clock.Advance(time.Hour - time.Second)
				stopped := !done(tr.blind(number).ask(s.request))
				if number == "" {
					tr.player.Clock.Advance(time.Second)
					stopped = stopped && done(tr.blind(number).ask(s.request))
				} else {
					stopped = stopped && done(tr.walk(tr.strongest().Steps, s.request).ask(s.request))
				}
				tr.shows(tr.risk("tries-run-out"), stopped && tr.risk("tries-run-out").has("action "+a.Name), taken, duration(time.Hour))
			}
		})},
	{"identifier-is-enough", func(tr *trial) {
		c := tr.claiming()
		if tr.shows(tr.page, c.do(status).Reply.Tier != tr.Tiers[0]); tr.page.has(tr.id) {
			tr.listsWhatIsHeard(c)
		}
	}},
	{"phone-is-enough", func(tr *trial) {
		c := tr.ring(tr.customer.Number)
		if tr.shows(tr.page, c.turns[0].Reply.Body != tr.ring(strangersNumber).turns[0].Reply.Body); tr.page.has(tr.id) {
			c.do(sayYes)
			tr.listsWhatIsHeard(c)
		}
	}},
	{"name-before-answer", func(tr *trial) {
		named := func(number string) bool { return strings.Contains(tr.ring(number).turns[0].Reply.Ask, "Some words") }
		tells := named(tr.customer.Number) && !named(strangersNumber)
		tr.shows(tr.page, tells)
		tr.alarm()
		tr.agree(tr.page.has("fake-caught"), tells && !named(tr.customer.Number), "a faked number")
	}},
	{"ring-again", func(tr *trial) {
		closed, c := tr.ring(tr.customer.Number).do(sayNo).Reply.Closed, tr.ring(tr.customer.Number)
		c.do(sayYes)
		tr.shows(tr.page, closed && tr.player.Open(c.id).Standing().Phase == policy.Confirmed)
	}},

	factorRisk("code-is-enough", func(tr *trial, f *policy.Factor) bool {
		return f.Sent && tr.passesAlone(f)
	}),
	factorRisk("secret-is-enough", func(tr *trial, f *policy.Factor) bool {
		return tr.passesAlone(f) && len(tr.player.Backend.Codes()) == 0
	}),
	factorRule("can-try", func(tr *trial, f *policy.Factor) {
		risk := tr.risk("secret-is-enough")
		for _, said := range risk.all(tr.id) {
			if said.has("factor "+f.Name) || len(said.values) == 1 && risk.has("factor "+f.Name) {
				for _, has := range waysIn(said) {
					tr.agree(true, tr.having(has).passes(f, spectest.Op{}), said)
				}
			}
		}
	}),
	factorRisk("code-goes-anywhere", func(tr *trial, f *policy.Factor) bool {
		codes := tr.before(f).stepUp(f, spectest.Op{}).Codes
		return len(codes) > 0 && codes[0].To == nil
	}),
	factorRisk("code-to-new-record", func(tr *trial, f *policy.Factor) bool {
		c := tr.before(f)
		if f.SentTo != nil {
			tr.setAge(tr.Record(f.SentTo.Record), time.Minute)
		}
		codes := c.stepUp(f, spectest.Op{}).Codes
		return len(codes) > 0 && codes[0].To != nil
	}),
	{"lock-out", func(tr *trial) {
		for _, has := range []means{nil, {stepID(hasPhone)}, {stepID(hasIdentifier)}} {
			c := tr.having(has)
			for _, f := range tr.factors() {
				c.fail(f, tr.Lockout.Attempts)
			}
			tr.player.Clock.Advance(tr.Lockout.Lasts - time.Second)
			tr.agree(slices.ContainsFunc(waysIn(tr.risk(tr.id)), has.covers), tr.locked(), has)
		}
	}},
	{"code-redirected", func(tr *trial) {
		for _, f := range tr.factors() {
			if f.SentTo == nil || f.SentTo.CoolingOff == 0 || slices.ContainsFunc(tr.actions, func(a *action) bool { return tr.scenesOf(a) == nil }) {
				continue
			}
			named := slices.ContainsFunc(tr.risk(tr.id).all("finding"), func(found text) bool { return found.has("target " + f.Name) })
			tr.agree(named, slices.ContainsFunc(tr.actions, func(a *action) bool { return tr.redirects(a, f) }), f.Name)
		}
	}},

	inputRisk("avoidable-wait", func(tr *trial, a *action, s scene, in *policy.Input) bool {
		r := tr.Record(in.Record)
		return r != nil && in.Provenance.OnFile != nil && tr.inSomeState(a, func(state reach.State) bool {
			return done(tr.play(state, s.withInput(in, unheld(r)))) && !done(tr.play(state, s.withAge(r, time.Minute))) && in.CoolingOff() > 0
		})
	}),
	{"who avoids a wait", eachEasy(func(tr *trial, a *action, s scene) {
		for _, in := range a.Inputs {
			for _, f := range tr.risk("avoidable-wait").all("finding") {
				if !f.has("action "+a.Name) || len(a.Inputs) > 1 || !a.Roles.Allow(policy.Self) {
					continue
				}
				for _, has := range waysIn(f) {
					if len(factorsIn(tr.view, has)) > 0 { // the sentence leaves out how such a caller says who they are
						has = append(has, stepID(hasPhone), stepID(hasIdentifier))
					}
					tr.agree(true, tr.doneBy(has, s.withInput(in, unheld(tr.Record(in.Record)))), f)
				}
			}
		}
	})},
	inputRisk("testable-record", func(tr *trial, a *action, s scene, in *policy.Input) bool {
		r := tr.Record(in.Record)
		return r != nil && in.Provenance.OnFile != nil && tr.inSomeState(a, func(state reach.State) bool {
			// A guess can also show by its wait, by being enough in part, or by repeating a request for the one on file.
			guess := func(said spectest.Stated, age time.Duration) string {
				for i, part := range r.Parts {
					if !r.Compares(i) {
						delete(said, part)
					}
				}
				usual := s.withInput(in, spectest.OnFile{}).withAge(r, age)
				c := tr.enter(state, usual)
				c.ask(usual.request)
				reply := c.again(state, s.withInput(in, said).request).Reply
				return string(reply.Result) + reply.Needs + reply.Invalid
			}
			// The conversation also asks whether a near miss was meant for the one on file.
			slip := func(said spectest.Stated) talk.Expects {
				said[r.Match[0]] += "s"
				slipped := s.withInput(in, said)
				c := tr.enter(state, slipped)
				c.converse("")
				return c.model(a.Name, slipped.request.Inputs).Expects
			}
			recent := max(in.CoolingOff()-time.Second, time.Minute)
			// Under an approval it does not ask that, and the review errs on the safe side.
			return state.Stage < r.Speak && (guess(held(r), year) != guess(unheld(r), year) ||
				guess(held(r), recent) != guess(unheld(r), recent) || slip(held(r)) != slip(unheld(r)) ||
				state.Approved != nil && a.showsFile(state, in))
		})
	}),
	inputRisk("reworded-request", func(tr *trial, a *action, s scene, in *policy.Input) bool {
		first, second := s, s
		switch r := tr.Record(in.Record); {
		case !a.Irreversible:
			return false
		case r != nil:
			said := unheld(r)
			first, second = s.withInput(in, said), s.withInput(in, spectest.Stated(plus(said, r.Match[0], said[r.Match[0]]+" please")))
		case in.Type == policy.TypeList || in.Type == policy.TypeText && in.Values == nil:
			second = s.withInput(in, samplesOf(in.Type, nil)[1])
		}
		state := tr.strongest()
		c := tr.enter(state, first)
		twice := done(c.ask(first.request)) && done(c.again(state, second.request))
		return twice && strings.HasPrefix(c.turns[len(c.turns)-2].Reply.Ask, opening(tr.Words.Earlier))
	}),
	{"splittable-limit", eachEasy(splitsLimits)},
	{"repeatable-max", eachEasy(splitsLimits)},
	{"inferable-field", eachEasy(func(tr *trial, a *action, easy scene) {
		for i, c := range a.circumstances {
			s, found := tr.under(a, &a.circumstances[i])
			// At the lowest tier the fact can show after an approval is spent, which is no state that is tried.
			spent := a.Tier == 0 && slices.ContainsFunc(tr.Factors, func(f *policy.Factor) bool { return f.PerAction && f.Needs == 0 })
			if !found || c.when == nil || len(s.rows) > 1 || spent {
				continue
			}
			for f, v := range s.fields {
				if v == easy.fields[f] {
					continue
				}
				tr.agreeUnlessCut(tr.affects(a, c.id()), tr.inSomeState(a, func(state reach.State) bool {
					with, without := tr.play(state, s).Reply, tr.play(state, easy).Reply
					unheard := f.Unless != nil || !slices.Contains(tr.enter(state, s).fieldsHeard(), f)
					return unheard && (with.Result != without.Result || with.Needs != without.Needs)
				}), a.Name+"."+c.when.Name)
			}
		}
	})},
	{"unmarked-request", eachEasy(func(tr *trial, a *action, s scene) {
		if state := tr.strongest(); a.Returns == nil && !a.Protective {
			c := tr.enter(state, s)
			tr.agree(tr.findings(a) != nil, done(c.ask(s.request)) && done(c.again(state, s.request)), a.Name)
		}
	})},
}

// combined reports whether a row has several tests. The scenes do not go through each way in which those can fall.
func combined(w *policy.When) bool { return len(w.Test.Subjects()) > 1 }

func lowerLimit(w *policy.When) bool {
	_, is := w.Test.(policy.Below)
	return is
}

// eachEasy tries a claim on each action that has an easy scene.
func eachEasy(try func(*trial, *action, scene)) func(*trial) {
	return func(tr *trial) {
		for _, a := range tr.actions {
			if s, found := tr.easy(a); found {
				tr.restart()
				try(tr, a, s)
			}
		}
	}
}

func protective(try func(*trial, *action, scene)) func(*trial) {
	return eachEasy(func(tr *trial, a *action, s scene) {
		if a.Protective {
			try(tr, a, s)
		}
	})
}

// factorRisk is a risk that must name a factor exactly if a test passes.
func factorRisk(id string, test func(*trial, *policy.Factor) bool) proof {
	return proof{id, func(tr *trial) {
		for _, f := range tr.factors() {
			tr.restart()
			tr.agree(tr.names(f), test(tr, f), f.Name)
		}
	}}
}

// inputRisk is a risk that must name an input exactly if a test passes.
func inputRisk(id string, test func(*trial, *action, scene, *policy.Input) bool) proof {
	return proof{id, eachEasy(func(tr *trial, a *action, s scene) {
		for _, in := range a.Inputs {
			sharesRecord := func(other *policy.Input) bool { return other != in && other.Record != "" && other.Record == in.Record }
			newInSomeRequests := func(w *policy.When) bool {
				return combined(w) && slices.Contains(w.Test.Subjects(), policy.Subject{Stated: in.Name})
			}
			// A scene has one record of a kind, which cannot be both old and new.
			if !slices.ContainsFunc(a.Inputs, sharesRecord) && !slices.ContainsFunc(a.When, newInSomeRequests) {
				tr.agreeUnlessCut(tr.affects(a, "input "+in.Name), test(tr, a, s, in), a.Name+"."+in.Name)
			}
		}
	})}
}

// names reports whether the risk that is being tried names a factor.
func (tr *trial) names(f *policy.Factor) bool { return tr.risk(tr.id).has("factor " + f.Name) }

// findings returns the sentences, of the risk that is being tried, that name an action.
func (tr *trial) findings(a *action) (found []text) {
	for _, f := range tr.risk(tr.id).all("finding") {
		if f.has("action " + a.Name) {
			found = append(found, f)
		}
	}
	return found
}

// affects reports whether the risk that is being tried names a thing in an action.
func (tr *trial) affects(a *action, id string) bool {
	return slices.ContainsFunc(tr.risk(tr.id).all(id), func(named text) bool { return named.has("action " + a.Name) })
}

// agreeUnlessCut allows for a risk that sends the reader to the annex for the rest of what it affects.
func (tr *trial) agreeUnlessCut(said, happened bool, about any) {
	tr.t.Helper()
	if said || !tr.risk(tr.id).has("more") {
		tr.agree(said, happened, about)
	}
}

// uncheckedRisk must name each action that a call can have done with no factor.
func uncheckedRisk(irreversible bool) func(*trial) {
	return eachEasy(func(tr *trial, a *action, _ scene) {
		if !a.Protective && a.Irreversible == irreversible && !slices.ContainsFunc(a.When, combined) {
			tr.agree(tr.findings(a) != nil, tr.inSomeState(a, func(s reach.State) bool { return !s.Verified && tr.canDo(s, a) }), a.Name)
		}
	})
}

// listsWhatIsHeard fails unless the risk names the fields that a call hears and a stranger does not.
func (tr *trial) listsWhatIsHeard(c *call) {
	heard, byAnyone, risk := c.fieldsHeard(), tr.ring("").fieldsHeard(), tr.risk(tr.id)
	for _, f := range tr.Fields {
		tr.agreeUnlessCut(risk.has("field "+f.Name), slices.Contains(heard, f) && !slices.Contains(byAnyone, f), f.Name)
	}
}

// passesAlone reports whether someone with the customer's phone, their identifier or both can pass a factor first.
func (tr *trial) passesAlone(f *policy.Factor) bool {
	phone, identifier := stepID(hasPhone), stepID(hasIdentifier)
	return slices.ContainsFunc([]means{{phone}, {identifier}, {phone, identifier}}, func(has means) bool {
		return tr.having(has).passes(f, spectest.Op{})
	})
}

// having starts afresh, and returns a call that has earned all that some means can.
func (tr *trial) having(has means) *call {
	tr.restart()
	c := tr.newCall()
	c.do(eager(tr.view, has, "", tr.world, nil)...)
	return c
}

// blind returns a closed call that points to the customer.
func (tr *trial) blind(number string) *call {
	c := tr.ring(number)
	c.do(sayNo)
	c.identify(tr.customer.Identifier)
	return c
}

// locked reports whether the customer has a lock, and can pass no check.
func (tr *trial) locked() bool {
	return tr.report().Locked && !slices.ContainsFunc(tr.factors(), func(f *policy.Factor) bool {
		c := tr.ring(tr.customer.Number)
		c.do(sayYes)
		c.identify(tr.customer.Identifier)
		return c.passes(f, spectest.Op{})
	})
}

func (c *call) fieldsHeard() []*policy.Field {
	return slices.DeleteFunc(slices.Clone(c.Fields), func(f *policy.Field) bool {
		return c.do(spectest.Op{Kind: spectest.OpField, Field: f.Name}).Reply.Spoken == ""
	})
}

// redirects reports whether a weaker caller can save a record by an action, and later have a factor's code sent there.
func (tr *trial) redirects(a *action, f *policy.Factor) bool {
	easy, _ := tr.easy(a)
	r := tr.Record(f.SentTo.Record)
	return slices.ContainsFunc(a.Inputs, func(in *policy.Input) bool {
		return in.Record == r.Name && slices.Contains(a.Saves, in.Name) && tr.inSomeState(a, func(s reach.State) bool {
			turn := tr.play(s, easy.withInput(in, unheld(r)))
			if s.RequestTier() >= f.Grants || !done(turn) || turn.Deeds[0].Customer == "" {
				return false
			}
			saved := turn.Deeds[0].Inputs[in.Name]
			tr.customer.Records[r.Name] = []policy.OnFile{{Parts: value.PartsOf(saved), Since: tr.player.Clock.Now()}}
			tr.player.Clock.Advance(year)
			codes := tr.before(f).stepUp(f, spectest.Op{}).Codes
			return len(codes) > 0 && partsOf(codes[0].To) == partsOf(saved)
		})
	})
}

// splitsLimits tries to get round each limit that the risk names.
func splitsLimits(tr *trial, a *action, s scene) {
	for _, in := range a.Inputs {
		if tr.affects(a, "input "+in.Name) && !slices.ContainsFunc(a.When, combined) && !slices.ContainsFunc(a.When, lowerLimit) {
			tr.agree(true, tr.inSomeState(a, func(state reach.State) bool { return tr.splits(state, s, in) }), a.Name+"."+in.Name)
		}
	}
}

// splits reports whether two requests are done whose sum is more than one may be.
func (tr *trial) splits(state reach.State, s scene, in *policy.Input) bool {
	amounts := samplesOf(in.Type, nil)
	if in.MinBy != nil {
		s = s.withField(tr.Field(in.MinBy.Field), value.Cents(1))
	}
	for i := 0; i < 9; i += 3 { // the samples come in threes about each limit
		three := slices.SortedFunc(slices.Values(amounts[i:i+3]), func(a, b any) int { return value.Compare(a, value.Canonical(b)) })
		less, limit, more := s.withInput(in, three[0]), s.withInput(in, three[1]), s.withInput(in, three[2])
		if !done(tr.play(state, more)) {
			if c := tr.enter(state, limit); done(c.ask(limit.request)) && done(c.again(state, less.request)) {
				return true
			}
		}
	}
	return false
}
