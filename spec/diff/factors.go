package diff

import (
	"cmp"
	"fmt"

	"disclosegen/guard/policy"
	"disclosegen/internal/prose"
	"disclosegen/spec/reach"
)

// trying returns the shortest call after which a factor may be tried under more,
// and if possible under less too. It returns nil if there is none.
func (c *comparison) trying(f *policy.Factor) *pair {
	if f.PerAction && len(c.more.Actions) == 0 {
		return nil
	}
	may := func(p *policy.Policy, at place) bool {
		_, possible := reach.Take(p, at.State, reach.Step{Move: reach.PassesFactor, Factor: f})
		return possible && at.Role == ""
	}
	return cmp.Or(
		c.first(func(p *pair) bool { return p.signedIn == "" && may(c.more, p.more) && may(c.less, p.less) }),
		c.first(func(p *pair) bool { return may(c.more, p.more) }),
	)
}

// compareFactors looks at how hard each factor is to pass. What it grants and
// needs shows in the walk.
func (c *comparison) compareFactors() {
	for _, f := range c.more.Factors {
		other, p := c.less.Factor(f.Name), c.trying(f)
		if other == nil || p == nil {
			continue
		}
		report := func(key string, call Call, phrase string) {
			call.Factor = f.Name
			c.report(path("factors", f.Name, key), p, call, phrase)
		}
		if other.PerAction && !f.PerAction {
			report("per_action", Call{Gain: Keeps}, c.can("pass %s once and hold %s for every later request", f.Name, c.more.TierName(f.Grants)))
		}
		subject, call := path("factors", f.Name), Call{Gain: Passes, Factor: f.Name}
		c.compareQuestions(subject, "of", f.Name, p, call, questionSet{f.Questions(), f.Needed()}, questionSet{other.Questions(), other.Needed()})
		c.compareUnless(subject, p, call, f.Unless, other.Unless, c.can("pass %s", f.Name))
		switch to, was := f.SentTo, other.SentTo; {
		case f.Sent != other.Sent && c.verdict == Narrower: // Neither kind of secret is the safer, so a change either way is only wider.
		case f.Sent && !other.Sent:
			report("sent", Call{Gain: Reaches}, c.can("pass %s by receiving a code, with no secret to know", f.Name))
		case !f.Sent && other.Sent:
			report("sent", Call{Gain: Reaches}, c.can("pass %s with no code being sent", f.Name))
		case was == nil:
		case to == nil:
			report("sent_to", Call{Gain: GetsCode}, c.can("have %s sent wherever the backend chooses", f.Name))
		case to.Record != was.Record || to.CoolingOff < was.CoolingOff:
			record := c.sample(to.Record, "destination").aged(to.CoolingOff)
			report("sent_to", Call{Gain: GetsCode, Case: Case{Records: []Record{record}}},
				c.can("have %s sent to any %s %s", f.Name, record.Kind, onFileFor(record.Age)))
		}
	}
}

func (c *comparison) compareLimits() {
	more, less := c.more.Lockout, c.less.Lockout
	if f, p := c.nearestFactor(func(*policy.Factor) bool { return true }); p == nil {
		if more.Attempts > less.Attempts && c.more.Identifier.Grants > 0 {
			c.report("lockout.attempts", c.pairs[0], Call{Gain: Guesses, Times: more.Attempts - 1},
				"gets the identifier wrong "+prose.Times(more.Attempts-1), c.can("try again"))
		}
	} else {
		if more.Attempts > less.Attempts {
			c.report("lockout.attempts", p, Call{Gain: Guesses, Factor: f.Name, Times: more.Attempts - 1},
				fmt.Sprintf("gets %s wrong %s", f.Name, prose.Times(more.Attempts-1)), c.can("try again"))
		}
		if more.Lasts < less.Lasts {
			c.report("lockout.lasts", p, Call{Gain: Outwaits, Factor: f.Name, Times: max(more.Attempts, less.Attempts), Wait: more.Lasts},
				"is locked out of "+f.Name, c.can("call back and try again after %s", prose.Duration(more.Lasts)))
		}
	}
	if f, p := c.nearestFactor(func(f *policy.Factor) bool { return f.Sent }); p != nil && more.Sends > less.Sends {
		c.report("lockout.sends", p, Call{Gain: Resends, Factor: f.Name, Times: more.Sends},
			c.can("have %s sent %s without answering", f.Name, prose.Times(more.Sends)))
	}
	if c.more.Idle > c.less.Idle {
		c.report("idle", c.pairs[0], Call{Gain: Idles, Wait: c.less.Idle},
			"is silent for "+prose.Duration(c.less.Idle), c.now("finds the call still open"))
	}
}

// nearestFactor returns the suitable factor that the shortest call can try, and that call.
func (c *comparison) nearestFactor(suits func(*policy.Factor) bool) (nearest *policy.Factor, call *pair) {
	length := func(p *pair) int {
		if p.signedIn != "" {
			return len(c.pairs) + len(p.steps)
		}
		return len(p.steps)
	}
	for _, f := range c.more.Factors {
		if p := c.trying(f); p != nil && suits(f) && (call == nil || length(p) < length(call)) {
			nearest, call = f, p
		}
	}
	return nearest, call
}
