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

var riskClaims = []claim{
	{"Any caller can ask for", func(tr *trial) {
		for _, a := range tr.actions {
			if _, found := tr.easy(a); found && !a.Protective && !slices.ContainsFunc(a.When, combined) {
				tr.agree(strings.Contains(tr.line("Some requests need no check."), a.label()), tr.canDo(tr.states[0], a), a.Name)
			}
		}
	}},
	{"even after a no or a lockout. It is done for the customer whose %videntifier they have.", protective(func(tr *trial, a *action, s scene) {
		forCustomer := func(c *call) bool {
			tr.player.Clock.Advance(a.OncePer % tr.Idle)
			turn := c.ask(s.request)
			return done(turn) && turn.Deeds[0].Customer == tr.customer.ID
		}
		c := tr.ring(tr.customer.Number)
		c.do(sayNo)
		byPhone := when(forCustomer(c), plain("phone or "))
		tr.restart()
		c = tr.before(tr.factors()[0])
		closed := c.fail(tr.factors()[0], tr.Lockout.Attempts).Closed
		c.identify(tr.customer.Identifier)
		tr.shows(tr.line("A stranger can make a protective request."), closed && forCustomer(c), byPhone)
	})},
	{"Without a check, a call gets %v", protective(func(tr *trial, _ *action, s scene) {
		c, taken := tr.ring(""), 0
		c.do(sayNo)
		for n := range 8 {
			if c.identify(spectest.SampleIdentifier(tr.Policy, 10+n)); c.ask(s.request).Reply.Result == guard.ResultNoted {
				taken++
			}
		}
		tr.shows(tr.line("Protective requests can run out."), true, count(taken, "request"))
	})},
	{"a number or an identifier %v record look-ups in 1 hour. Someone else can use those up. The customer must then pass a check, or wait.",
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
					tr.agree(strings.Contains(tr.line("Protective requests can run out."), "Someone else"), false, "requests that never run out")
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
				tr.shows(tr.line("Protective requests can run out."), stopped, taken)
			}
		})},
	{"Whoever knows it gets all that caller %v does.", func(tr *trial) {
		if tier := tr.claiming().do(status).Reply.Tier; tier != tr.Tiers[0] {
			tr.shows(tr.line("The identifier is no secret"), tier == tr.Tiers[tr.callers.informed.Tier], tr.numberOf("Anyone who knows the identifier"))
		}
	}},
	{"Whoever holds the phone hears the caller name, and learns that the number is a customer's. So does whoever fakes the number%v.", func(tr *trial) {
		named := func(number string) bool { return strings.Contains(tr.ring(number).turns[0].Reply.Ask, "Some words") }
		tells := named(tr.customer.Number) && !named(strangersNumber)
		tr.alarm()
		tr.shows(tr.line("The name question gives something away."), tells, when(!named(tr.customer.Number), plain(", if no condition catches that")))
	}},
	{"Whoever says yes to that question gets all that caller %v does.", func(tr *trial) {
		c := tr.ring(tr.customer.Number)
		before := c.fieldsHeard()
		if c.do(sayYes); len(c.fieldsHeard()) > len(before) {
			tr.shows(tr.line("A false yes is believed."), true, tr.numberOf("Anyone on that phone who claims"))
		}
	}},
	{"A caller can ring again. A no closes only that call.", func(tr *trial) {
		closed := tr.ring(tr.customer.Number).do(sayNo).Reply.Closed
		tr.shows(tr.anywhere(), closed && tr.before(tr.factors()[0]).passes(tr.factors()[0], spectest.Op{}))
	}},

	factorRisk("A sent code can be the only check.", func(tr *trial, f *policy.Factor) bool {
		c := tr.ring(tr.customer.Number)
		c.do(sayYes)
		return f.Sent && (c.passes(f, spectest.Op{}) || c.identify(tr.customer.Identifier).Error == "" && c.passes(f, spectest.Op{}))
	}),
	factorRisk("A known secret is enough.", func(tr *trial, f *policy.Factor) bool {
		return tr.claiming().passes(f, spectest.Op{}) && len(tr.player.Backend.Codes()) == 0
	}),
	factorRisk("A code may reach the wrong hands.", func(tr *trial, f *policy.Factor) bool {
		codes := tr.before(f).stepUp(f, spectest.Op{}).Codes
		return len(codes) > 0 && codes[0].To == nil
	}),
	factorRisk("A code may go to a new place.", func(tr *trial, f *policy.Factor) bool {
		c := tr.before(f)
		if f.SentTo != nil {
			tr.setAge(tr.Record(f.SentTo.Record), time.Minute)
		}
		codes := c.stepUp(f, spectest.Op{}).Codes
		return len(codes) > 0 && codes[0].To != nil
	}),
	factorRisk("A stranger can lock a customer out.", func(tr *trial, f *policy.Factor) bool {
		tr.claiming().fail(f, tr.Lockout.Attempts)
		tr.player.Clock.Advance(tr.Lockout.Lasts - time.Second)
		return tr.locked()
	}),
	{"A wait can be sat out.", func(tr *trial) {
		for _, f := range tr.factors() {
			if f.SentTo == nil || f.SentTo.CoolingOff == 0 || slices.ContainsFunc(tr.actions, func(a *action) bool { return tr.scenesOf(a) == nil }) {
				continue
			}
			tr.agree(tr.names(f), slices.ContainsFunc(tr.actions, func(a *action) bool { return tr.redirects(a, f) }), f.Name)
		}
	}},

	inputRisk("A detail that is not on file does not wait.", func(tr *trial, a *action, s scene, in *policy.Input) bool {
		r := tr.Record(in.Record)
		return r != nil && in.Provenance.OnFile != nil && tr.inSomeState(a, func(state reach.State) bool {
			return done(tr.play(state, s.withInput(in, unheld(r)))) && !done(tr.play(state, s.withAge(r, time.Minute))) && in.CoolingOff() > 0
		})
	}),
	inputRisk("A new record counts at once.", func(tr *trial, a *action, s scene, in *policy.Input) bool {
		r := tr.Record(in.Record)
		return r != nil && !a.Protective && in.Provenance.OnFile != nil && tr.inSomeState(a, func(state reach.State) bool {
			return done(tr.play(state, s.withAge(r, time.Minute))) && !done(tr.play(state, s.withInput(in, unheld(r))))
		})
	}),
	inputRisk("A reply shows what is on file.", func(tr *trial, a *action, s scene, in *policy.Input) bool {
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
	inputRisk("A reworded request can be done again.", func(tr *trial, a *action, s scene, in *policy.Input) bool {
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
	{"A limit applies to each request.", eachEasy(func(tr *trial, a *action, s scene) {
		for _, in := range a.Inputs {
			if tr.affects(a, theInput(in)) && !slices.ContainsFunc(a.When, combined) && !slices.ContainsFunc(a.When, lowerLimit) {
				tr.agree(true, tr.inSomeState(a, func(state reach.State) bool { return tr.splits(state, s, in) }), a.Name+"."+in.Name)
			}
		}
	})},
	{"A reply can give a fact away.", eachEasy(func(tr *trial, a *action, easy scene) {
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
				tr.agree(tr.affects(a, phrase("whether %", a.briefly(c.when))), tr.inSomeState(a, func(state reach.State) bool {
					with, without := tr.play(state, s).Reply, tr.play(state, easy).Reply
					unheard := f.Unless != nil || !slices.Contains(tr.enter(state, s).fieldsHeard(), f)
					return unheard && (with.Result != without.Result || with.Needs != without.Needs)
				}), a.Name+"."+c.when.Name)
			}
		}
	})},
	{"Some requests can be repeated freely.", eachEasy(func(tr *trial, a *action, s scene) {
		if state := tr.strongest(); a.Returns == nil && !a.Protective {
			c := tr.enter(state, s)
			tr.agree(tr.affects(a, text{}), done(c.ask(s.request)) && done(c.again(state, s.request)), a.Name)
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
func factorRisk(lead string, test func(*trial, *policy.Factor) bool) claim {
	return claim{lead, func(tr *trial) {
		for _, f := range tr.factors() {
			tr.restart()
			tr.agree(tr.names(f), test(tr, f), f.Name)
		}
	}}
}

// inputRisk is a risk that must name an input exactly if a test passes.
func inputRisk(lead string, test func(*trial, *action, scene, *policy.Input) bool) claim {
	return claim{lead, eachEasy(func(tr *trial, a *action, s scene) {
		for _, in := range a.Inputs {
			sharesRecord := func(other *policy.Input) bool { return other != in && other.Record != "" && other.Record == in.Record }
			if !slices.ContainsFunc(a.Inputs, sharesRecord) { // a scene has one record of a kind, which cannot be both old and new
				tr.agree(tr.affects(a, theInput(in)), test(tr, a, s, in), a.Name+"."+in.Name)
			}
		}
	})}
}

// names reports whether the risk that is being tried names a factor.
func (tr *trial) names(f *policy.Factor) bool {
	return strings.Contains(tr.line(tr.sentence), theFactor(f).String())
}

// affects reports whether the risk that is being tried names a thing in an action.
func (tr *trial) affects(a *action, thing text) bool {
	_, places, _ := strings.Cut(tr.line(tr.sentence), "This affects ")
	return slices.ContainsFunc(strings.Split(places, ";"), func(place string) bool {
		return strings.Contains(place, thing.String()) && strings.Contains(place, a.label())
	})
}

// numberOf returns the number of the caller whose description starts so.
func (tr *trial) numberOf(who string) string {
	for _, line := range tr.printed {
		if number, rest, _ := strings.Cut(line, ". "); strings.HasPrefix(rest, who) {
			return number
		}
	}
	return "none"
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
