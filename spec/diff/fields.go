package diff

import (
	"cmp"
	"slices"

	"disclosegen/guard/policy"
	"disclosegen/guard/value"
	"disclosegen/spec/reach"
)

// exposure is the stage from which a field gets out in each way.
type exposure struct{ heard, told, remembered, unmasked policy.StageID }

func exposures(p *policy.Policy) map[string]exposure {
	told := map[string]policy.StageID{}
	for i, stage := range slices.Backward(p.Stages) {
		for _, name := range (stage.Notice + stage.Say).Placeholders() {
			told[name] = policy.StageID(i)
		}
	}
	all := make(map[string]exposure, len(p.Fields))
	for _, f := range p.Fields {
		e := exposure{f.Speak, cmp.Or(told[f.Name], policy.Never), f.Memory, f.Memory}
		if speakFor(f, policy.Self) == policy.Never {
			e.heard, e.told = policy.Never, policy.Never
		}
		if f.Masked {
			e.unmasked = policy.Never
		}
		all[f.Name] = e
	}
	return all
}

// speakFor returns the stage from which a role hears a field, which may be nil.
func speakFor(f *policy.Field, role string) policy.StageID {
	if f == nil || f.InProfile() && !f.Roles.Allow(role) {
		return policy.Never
	}
	return f.Speak
}

// moved reports whether a field is new, or was itself edited to get out at another stage.
func (c *comparison) moved(f, other *policy.Field) bool {
	return other == nil || other.Masked != f.Masked || other.Roles.Allow(policy.Self) != f.Roles.Allow(policy.Self) ||
		c.less.StageName(other.Speak) != c.more.StageName(f.Speak) || c.less.StageName(other.Memory) != c.more.StageName(f.Memory)
}

// fieldsIn returns the fields that a text says. The action is nil unless the text is one of its lines.
func fieldsIn(p *policy.Policy, a *policy.Action, text policy.Text) []string {
	var names []string
	for _, name := range text.Placeholders() {
		if p.Field(name) != nil && (a == nil || a.Input(name) == nil) && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// newlySaid returns the fields about the customer that one text says and another does not.
func (c *comparison) newlySaid(a, other *policy.Action, more, less policy.Text) []string {
	personal := slices.DeleteFunc(fieldsIn(c.more, a, more), func(name string) bool { return c.more.Field(name).IsFact() })
	return without(personal, fieldsIn(c.less, other, less))
}

// fieldGain is fields that one call gains in one way.
type fieldGain struct {
	subject string
	pair    *pair
	gain    Gain
}

func (c *comparison) compareFields() {
	var order []fieldGain
	names := map[fieldGain][]string{}
	mine, theirs := exposures(c.more), exposures(c.less)
	for _, f := range c.more.Fields {
		other, more, less := c.less.Field(f.Name), mine[f.Name], theirs[f.Name]
		if other == nil {
			less = exposure{policy.Never, policy.Never, policy.Never, policy.Never}
		}
		// Fields that were not edited moved with their stage, and are told together.
		edited := c.moved(f, other)
		add := func(gain Gain, p *pair) {
			key := fieldGain{path("fields", f.Name), p, gain}
			switch {
			case p == nil:
				return
			case gain == IsTold:
				key.subject = path("stages", c.more.StageName(more.told), "say")
				if slices.Contains(c.more.Stages[more.told].Notice.Placeholders(), f.Name) {
					key.subject = path(parentOf(key.subject), "notice")
				}
			case !edited:
				key.subject = path("stages", c.more.StageName(p.more.Stage))
			}
			if names[key] == nil {
				order = append(order, key)
			}
			names[key] = append(names[key], f.Name)
		}
		heard, unmasked := c.earlier(more.heard, less.heard), c.earlier(more.unmasked, less.unmasked)
		add(Hears, heard)
		if told := c.earlier(more.told, less.told); told != heard && !f.IsFact() {
			add(IsTold, told)
		}
		add(Unmasks, unmasked)
		if unmasked == nil {
			add(Remembers, c.earlier(more.remembered, less.remembered))
		}
		if other != nil {
			c.compareValues(f, other)
		}
	}
	phrases := map[Gain]string{
		Hears:     "hears %s",
		IsTold:    "hears %s without asking",
		Remembers: "has %s written to memory",
		Unmasks:   "has %s in memory for the model to read",
	}
	for _, key := range order {
		c.report(key.subject, key.pair, Call{Gain: key.gain, Fields: names[key]}, c.now(phrases[key.gain], some(names[key])))
	}
}

// compareValues looks at what a field can hold. A value that is not listed is withheld.
func (c *comparison) compareValues(f, other *policy.Field) {
	subject, nowPersonal := path("fields", f.Name), !other.InProfile() && f.InProfile()
	p := c.reaching(min(speakFor(f, policy.Self), f.Memory))
	for _, role := range f.Roles {
		p = cmp.Or(p, c.across(stageGap{f.Speak, policy.Never, role}))
	}
	if p == nil {
		return
	}
	call, phrase := Call{Gain: Hears, Fields: []string{f.Name}}, "hears %s"
	if f.Memory < f.Speak {
		call.Gain, phrase = Remembers, "has %s written to memory"
	}
	c.compareUnless(subject, p, call, f.Unless, other.Unless, c.now(phrase, f.Name))
	if nowPersonal || maySayMore(f.Form, other.Form) {
		how := " as another type, which may say more"
		if nowPersonal {
			how = " from the customer's profile, where it was about the call"
		}
		if c.verdict == Wider {
			call.Gain = Reaches
			c.report(subject, p, call, c.now(phrase+how, f.Name))
		}
		return
	}
	if other.Values == nil || slices.Equal(f.Values, other.Values) {
		return
	}
	values := f.Values
	if values == nil {
		values = []string{policy.Unlisted(other.Values)}
	}
	values = slices.DeleteFunc(slices.Clone(values), func(v string) bool { return value.Among(other.Values, v) != nil })
	if len(values) > 0 {
		call.Values = map[string]any{f.Name: values[0]}
		c.report(path(subject, "values"), p, call, c.now(phrase+" when it is %s", f.Name, quote(values[0])))
	}
}

// maySayMore reports whether a value of one form may tell a caller more than one of another, values aside.
func maySayMore(more, less policy.Form) bool {
	if more.Type.Base() != less.Type.Base() {
		return true
	}
	return less.Type.Base() == policy.TypeText && less.Values == nil && less.Typed() && !more.Equal(less)
}

// compareOpening looks at the service's name, and at the opening question. If less has another
// name to ask about, or none, the field itself is the change.
func (c *comparison) compareOpening() {
	if p := c.earlier(c.more.ServiceFrom, c.less.ServiceFrom); p != nil {
		c.report("service_from", p, Call{Gain: HearsName}, c.can("hear the service's name"))
	}
	if c.more.NameField() == nil || c.less.NameField() == nil {
		return
	}
	matched := c.first(func(p *pair) bool { return p.steps[0].Move == reach.CallsFromOwnNumber })
	name, lookup := c.more.NameField(), lookupOf(c.more)
	c.compareUnless(path("stages", lookup.Name), matched, Call{Gain: Matches}, slices.Concat(lookup.Unless, name.Unless), lookupOf(c.less).Unless,
		"is "+c.now("asked whether they are the customer"))
	if name.Name != c.less.NameField().Name {
		return
	}
	for _, line := range []policy.Line{policy.LineConfirm, policy.LineRepeat} {
		if fields := c.newlySaid(nil, nil, c.more.Script[line], c.less.Script[line]); fields != nil {
			c.report(path("script", string(line)), matched, Call{Gain: IsTold, Line: line, Fields: fields},
				c.now("hears %s in the %s line", some(fields), line))
		}
	}
}

func (c *comparison) compareResponses() {
	for _, r := range c.more.Responses {
		subject, other, lessStage := path("responses", r.Name), c.less.Response(r.Name), policy.StageID(policy.Never)
		// Fixed words tell nothing of a customer, as far as can be judged. But if the
		// old spec held them back, it had a reason.
		onlyWords := c.verdict == Wider && c.newlySaid(nil, nil, r.Text, "") == nil
		if other != nil {
			lessStage = other.Stage
		} else if onlyWords {
			continue
		}
		first := len(c.changes)
		if p := c.earlier(r.Stage, lessStage); p != nil {
			c.report(subject, p, Call{Gain: Hears, Response: r.Name}, c.now("hears the response %s", r.Name))
		}
		p := c.reaching(r.Stage)
		if p == nil || other == nil {
			continue
		}
		if fields := c.newlySaid(nil, nil, r.Text, other.Text); fields != nil {
			c.report(path(subject, "text"), p, Call{Gain: IsTold, Response: r.Name, Fields: fields},
				c.now("hears %s in the response %s", some(fields), r.Name))
		}
		if r.Rephrase && !other.Rephrase {
			c.report(path(subject, "rephrase"), p, Call{Gain: Reaches, Response: r.Name},
				c.now("hears the response %s in the model's own words", r.Name))
		}
		for i := first; onlyWords && i < len(c.changes); i++ {
			c.changes[i].Verdict = Protection
		}
	}
}
