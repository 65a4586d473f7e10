package diff

import (
	"cmp"
	"maps"
	"slices"

	"disclosegen/guard/policy"
	"disclosegen/guard/value"
	"disclosegen/internal/prose"
)

// compareRepeats looks at what keeps a request from running twice.
func (c *actionComparison) compareRepeats() {
	a, other, r := c.action, c.other, cmp.Or(c.shared, c.allowed)
	if !other.Irreversible {
		return
	}
	if a.OncePer < other.OncePer {
		call := c.call(Repeats, r)
		call.Again, call.Wait = call.Inputs, a.OncePer
		if !a.Irreversible {
			c.report(c.subject("irreversible"), r.pair, call, c.can("do %s twice over, with no read-back", a.Name))
			return
		}
		later, phrase := r.Case, c.can("have the same done again after %s", prose.Duration(a.OncePer))
		later.Today = value.DateOf(r.Today.Time().Add(a.OncePer))
		if a.Decide(r.pair.more.held, c.search.more.gather(later, true)).Ruling == policy.Allow {
			c.report(c.subject("once_per"), r.pair, call, "does "+a.Name, phrase)
		} else { // this request's date has passed by then, though another's may not have
			c.reportWithoutCall(c.subject("once_per"), "a caller who does %s %s", a.Name, phrase)
		}
	}
	if a.Repeatable && !other.Repeatable {
		c.report(c.subject("repeatable"), r.pair, c.call(Insists, r), "does "+a.Name, c.can("have the same done again at once by asking"))
	}
	// The parts that are compared also say which requests are the same.
	for _, in := range a.Inputs {
		if in.Record == "" || !sameKind(in, other.Input(in.Name)) {
			continue
		}
		subject, now, was := c.subject("inputs", in.Name), c.more.Record(in.Record), c.less.Record(in.Record)
		if stricter := without(now.Match, was.Match); stricter != nil {
			call := c.call(Repeats, r)
			said, second := call.Inputs[in.Name].(Record), c.sample(in.Record, "a second")
			call.Again = maps.Clone(call.Inputs)
			call.Again[in.Name] = said.with(second, stricter)
			for _, held := range r.Records {
				if held.Kind == said.Kind && held.Parts[stricter[0]] == said.Parts[stricter[0]] {
					call.Records = append(slices.Clip(call.Records), held.with(second, stricter))
				}
			}
			c.report(subject, r.pair, call, "does "+a.Name, c.can("have it done again at once with another %s in %s", some(stricter), in.Name))
		} else if c.verdict == Wider && c.shared != nil && without(was.Match, now.Match) != nil {
			c.reportForgotten(subject, "")
		}
	}
}

func (c *actionComparison) reportForgotten(subject, also string) {
	c.report(subject, c.shared.pair, c.call(Forgets, c.shared),
		"does "+c.action.Name+" just before this change is deployed", "can have it done again just after"+also)
}

// compareName is given an irreversible action that both specs allow, if there is one.
func (c *comparison) compareName(repeatable *actionComparison) {
	const reason = "the store keeps lockouts and finished requests under the spec's name"
	switch {
	case c.verdict == Narrower || c.more.Name == c.less.Name:
	case repeatable != nil:
		repeatable.reportForgotten("name", ", because "+reason)
	default:
		c.reportWithoutCall("name", "a caller who is locked out can try again once this change is deployed, because %s", reason)
	}
}

// compareResults looks at what an allowed request gives back and leaves behind.
func (c *actionComparison) compareResults() {
	a, r := c.action, cmp.Or(c.shared, c.allowed)
	report := func(subject string, call Call, phrase string) {
		c.report(subject, r.pair, call, "does "+a.Name, phrase)
	}

	said, wasSaid := a.Say[policy.LineOK].Placeholders(), c.other.Say[policy.LineOK].Placeholders()
	for _, got := range a.Returns {
		subject, gain, phrase := c.subject("returns", got.Name), GetsReturn, ""
		switch other := c.other.Return(got.Name); {
		case other == nil:
			phrase = c.now("gets %s back", got.Name)
		case slices.Contains(wasSaid, got.Name) && !slices.Contains(said, got.Name):
			subject, gain, phrase = c.subject("say", "ok"), ShowsModel, c.now("has %s handed to the model", got.Name)
		case got.Many && !other.Many && got.Record == other.Record:
			gain, phrase = Reaches, c.now("gets more than one %s back as %s", got.Record, got.Name)
		case c.verdict == Wider && (other.Record != got.Record || maySayMore(got.Form, other.Form) || hasOtherValues(got.Form, other.Form)):
			gain, phrase = Reaches, c.now("gets %s back as another type, which may say more", got.Name)
		default:
			continue
		}
		call := c.call(gain, r)
		call.Return = got.Name
		report(subject, call, phrase)
	}

	for _, in := range a.Inputs {
		if c.verdict == Wider && slices.Contains(a.Saves, in.Name) && !slices.Contains(c.other.Saves, in.Name) {
			report(c.subject("saves"), c.call(Reaches, r), c.now("has %s put on file, where later requests trust it", in.Name))
		}
	}
	c.compareLines()
}

// compareLines looks for fields that an action's lines volunteer.
func (c *actionComparison) compareLines() {
	a := c.action
	told := func(subject, where string, text, was policy.Text, with func(*Call)) {
		fields := c.newlySaid(a, c.other, text, was)
		if fields == nil {
			return
		}
		phrase := c.now("hears %s %s", some(fields), where)
		if heard := c.hearing(text); heard != nil && with != nil {
			call := c.call(IsTold, heard)
			call.Fields = fields
			with(&call)
			c.report(subject, heard.pair, call, "asks for "+a.Name, phrase)
		} else {
			c.reportWithoutCall(subject, "a caller who asks for %s %s", a.Name, phrase)
		}
	}
	for _, line := range policy.ActionLines {
		with := func(call *Call) { call.Line = line }
		if !followsAllowed(a, line) {
			with = nil
		}
		told(c.subject("say", string(line)), "in its "+string(line)+" line", a.Say[line], c.other.Say[line], with)
	}
	for _, w := range a.When {
		var was policy.Text
		if i := slices.IndexFunc(c.other.When, func(other *policy.When) bool { return other.Name == w.Name || other.Say == w.Say }); i >= 0 {
			was = c.other.When[i].Say
		}
		told(c.subject("when", w.Name, "say"), "when it is turned down as "+w.Name, w.Say, was, nil)
	}
	for _, in := range a.Inputs {
		told(c.subject("inputs", in.Name, "ask"), "in the question for "+in.Name, in.Ask, cmp.Or(c.other.Input(in.Name), &policy.Input{}).Ask, nil)
	}
	for _, d := range a.Declines {
		subject, was := c.subject("declines", d.Name), policy.Text("")
		if other := c.other.Decline(d.Name); other != nil {
			subject, was = path(subject, "say"), other.Say
		}
		told(subject, "when it is declined as "+d.Name, d.Say, was, func(call *Call) { call.Decline = d.Name })
	}
}

// followsAllowed reports whether a request that the guard allows can end in the line.
func followsAllowed(a *policy.Action, line policy.Line) bool {
	return line == policy.LineOK || line == policy.LineRefused ||
		a.CanSay(line) && slices.Contains([]policy.Line{policy.LineReadBack, policy.LineDuplicate, policy.LinePending}, line)
}

// hearing returns the shortest allowed request whose call may hear a text's fields, or nil.
func (c *actionComparison) hearing(text policy.Text) *asking {
	stage := policy.Always
	for _, name := range fieldsIn(c.more, c.action, text) {
		stage = max(stage, c.more.Field(name).Speak)
	}
	for _, p := range c.pairs {
		if p.more.Stage < stage || !p.more.mayAsk(c.more, c.action) || p.more.Blind(c.action) {
			continue
		}
		more, _ := c.demands(p)
		if r := c.ordinary(p, 1, more); r != nil {
			return r
		}
	}
	return nil
}

// hasOtherValues reports whether one form can have a value that another's list leaves out.
func hasOtherValues(more, less policy.Form) bool {
	return less.Values != nil && (more.Values == nil || without(more.Values, less.Values) != nil)
}
