package diff

import (
	"slices"

	"disclosegen/spec"
	"disclosegen/templates/guard/value"
)

// exposure is the rank of the stage from which a field gets out in each way.
type exposure struct{ heard, told, remembered, unmasked int }

func (s *side) exposures() map[string]exposure {
	told := map[*spec.Field]int{}
	for _, stage := range slices.Backward(s.Stages) {
		for _, segment := range stage.Say.Segments {
			told[segment.Field] = stage.Rank
		}
	}
	all := make(map[string]exposure, len(s.Fields))
	for _, f := range s.Fields {
		e := exposure{f.Speak.Rank, unreached, f.Memory.Rank, f.Memory.Rank}
		if rank, ok := told[f]; ok {
			e.told = rank
		}
		if f.Masked {
			e.unmasked = unreached
		}
		all[f.Name] = e
	}
	return all
}

// profileFields returns the fields about the customer that a text says.
func profileFields(text spec.Text) []*spec.Field {
	var fields []*spec.Field
	for _, segment := range text.Segments {
		if f := segment.Field; f != nil && !f.IsFact() {
			fields = append(fields, f)
		}
	}
	return fields
}

// newlySaid returns the fields about the customer that one text says and another does not.
func newlySaid(more, less spec.Text) []string {
	said := map[string]bool{}
	for _, segment := range less.Segments {
		if segment.Field != nil {
			said[segment.Field.Name] = true
		}
	}
	var names []string
	for _, f := range profileFields(more) {
		if !said[f.Name] {
			said[f.Name], names = true, append(names, f.Name)
		}
	}
	return names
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
	mine, theirs := c.more.exposures(), c.less.exposures()
	for _, f := range c.more.Fields {
		other, more, less := c.less.fields[f.Name], mine[f.Name], theirs[f.Name]
		if other == nil {
			less = exposure{unreached, unreached, unreached, unreached}
		}
		// Fields that were not edited moved with their stage, and are told together.
		edited := other == nil || other.Speak.Name != f.Speak.Name || other.Memory.Name != f.Memory.Name || other.Masked != f.Masked
		add := func(gain Gain, p *pair) {
			key := fieldGain{path("fields", f.Name), p, gain}
			switch {
			case p == nil:
				return
			case gain == IsTold:
				key.subject = path("stages", c.more.Stages[more.told-1].Name, "say")
			case !edited:
				key.subject = path("stages", p.more.Stage.Name)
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
		} else if c.reaching(min(more.heard, more.remembered)) == nil {
			c.reportUnheard(f)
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

func (c *comparison) reportUnheard(f *spec.Field) {
	c.reportUnreached(path("fields", f.Name), "no call hears "+f.Name+", but the guard loads it, and a when row can give it away")
}

// compareValues looks at what a field can hold. A value that is not listed is withheld.
func (c *comparison) compareValues(f, other *spec.Field) {
	subject, nowPersonal := path("fields", f.Name), other.IsFact() && !f.IsFact()
	p := c.reaching(min(f.Speak.Rank, f.Memory.Rank))
	if p == nil {
		if nowPersonal {
			c.reportUnheard(f)
		}
		return
	}
	call, phrase := Call{Gain: Hears, Fields: []string{f.Name}}, "hears %s"
	if f.Memory.Rank < f.Speak.Rank {
		call.Gain, phrase = Remembers, "has %s written to memory"
	}
	if nowPersonal || f.Type != other.Type {
		how := " as another type, which may say more"
		if nowPersonal {
			how = " from the customer's profile, where it was the same for every caller"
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
		values = []string{unlisted(other.Values)}
	}
	values = slices.DeleteFunc(slices.Clone(values), func(v string) bool { return value.Among(other.Values, v) != nil })
	if len(values) > 0 {
		call.Values = map[string]any{f.Name: values[0]}
		c.report(path(subject, "values"), p, call, c.now(phrase+" when it is %s", f.Name, quote(values[0])))
	}
}

// compareOpening looks for the name in the opening question. If less has another
// name to ask about, or none, the field itself is the change.
func (c *comparison) compareOpening() {
	if name := c.more.callerName(); name == "" || name != c.less.callerName() {
		return
	}
	matched := c.first(func(p *pair) bool { return p.steps[0].Move == spec.CallsFromOwnNumber })
	for _, line := range []spec.Line{spec.LineConfirm, spec.LineRepeat} {
		if fields := newlySaid(c.more.Script[line], c.less.Script[line]); fields != nil {
			c.report(path("script", string(line)), matched, Call{Gain: IsTold, Line: line, Fields: fields},
				c.now("hears %s in the %s line", some(fields), line))
		}
	}
}

func (c *comparison) compareResponses() {
	for _, r := range c.more.Responses {
		subject, other, lessRank := path("responses", r.Name), c.less.responses[r.Name], unreached
		if other != nil {
			lessRank = other.Stage.Rank
		}
		if p := c.earlier(r.Stage.Rank, lessRank); p != nil {
			c.report(subject, p, Call{Gain: Hears, Response: r.Name}, c.now("hears the response %s", r.Name))
		}
		p := c.reaching(r.Stage.Rank)
		if p == nil || other == nil {
			continue
		}
		if fields := newlySaid(r.Text, other.Text); fields != nil {
			c.report(path(subject, "text"), p, Call{Gain: IsTold, Response: r.Name, Fields: fields},
				c.now("hears %s in the response %s", some(fields), r.Name))
		}
		if r.Rephrase && !other.Rephrase {
			c.report(path(subject, "rephrase"), p, Call{Gain: Reaches, Response: r.Name},
				c.now("hears the response %s in the model's own words", r.Name))
		}
	}
}

func (s *side) callerName() string {
	if name := s.NameField(); name != nil {
		return name.Name
	}
	return ""
}
