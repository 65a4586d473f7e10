package diff

import (
	"slices"
	"strings"

	"disclosegen/guard/match"
	"disclosegen/guard/policy"
)

// compareProtections looks for what is lost though the guard allows no more than
// before: the protection lay in words, or in what the backend does. More is the new spec.
func (c *comparison) compareProtections() {
	c.compareNotices()
	c.compareHandoff()
	c.compareUnits()
	c.compareNames()
	for _, f := range c.more.Fields {
		if was := c.less.Field(f.Name); was != nil && f.From != was.From {
			c.reportProtection(path("fields", f.Name, "from"), "%s comes from another source, which may be easier to forge", f.Name)
		}
	}
	if believesYes(c.more) && believesYes(c.less) {
		for _, line := range []policy.Line{policy.LineConfirm, policy.LineRepeat} {
			if c.reworded(c.more.Script[line], c.less.Script[line]) {
				c.reportProtection(path("script", string(line)), "a yes to the %s line may no longer mean that the caller is the customer", line)
			}
		}
	}
	for _, a := range c.more.Actions {
		if was := c.less.Action(a.Name); was != nil {
			for _, in := range a.Inputs {
				c.compareSource(a, was, in)
				c.compareReadBack(a, was, in)
			}
		}
	}
}

// compareNotices pairs notices by their words, since stages may be renamed.
func (c *comparison) compareNotices() {
	for i, was := range c.less.Stages {
		if was.Notice == "" || i == int(policy.Always) { // The script's is among the approvedKeys.
			continue
		}
		now := policy.StageID(slices.IndexFunc(c.more.Stages, func(s *policy.Stage) bool {
			return sameWording(string(s.Notice), string(was.Notice))
		}))
		subject, phrase := path("stages", was.Name, "notice"), "no longer hears the notice "+quote(string(was.Notice))
		misses := func(p *pair) bool { // a call that now earns nothing has nothing to be warned of
			return p.less.Stage >= policy.StageID(i) && !p.more.MayIdentify() && (now < 0 || p.more.Stage < now)
		}
		if p := c.first(misses); p != nil {
			c.reportLoss(subject, p, Call{Gain: Notified, Stage: was.Name}, phrase)
		} else if now < 0 {
			c.reportProtection(subject, "a caller %s", phrase)
		}
	}
}

func (c *comparison) compareHandoff() {
	switch now, was := c.more.Handoff, c.less.Handoff; {
	case was == nil:
	case now == nil:
		c.reportLoss("handoff", c.pairs[0], Call{Gain: Transfers}, "asks for a person", "is no longer put through")
	case now.To != was.To:
		c.reportProtection("handoff.to", "a caller who asks for a person is put through to someone else, who is told what the caller has proved")
	case now.Skill != was.Skill && was.Skill != "":
		c.reportProtection("handoff.skill", "on Rasa, a caller who asks for a person may no longer be put through")
	}
}

// reworded reports whether a question changed in more than case, spacing and the service's name.
func (c *comparison) reworded(now, was policy.Text) bool {
	renamed := strings.ReplaceAll(string(was), c.less.Service, c.more.Service)
	return now != was && match.Key(string(now)) != match.Key(renamed)
}

func believesYes(p *policy.Policy) bool {
	return p.NameField() != nil && slices.ContainsFunc(p.Stages, func(s *policy.Stage) bool { return s.On == policy.OnConfirmation })
}

// compareSource looks at who chooses an input's value, and whether it is put on file.
func (c *comparison) compareSource(a, was *policy.Action, in *policy.Input) {
	switch {
	case in.Provenance.Stated != nil && onlyAsksMore(a, was, in):
		c.reportProtection(path("actions", a.Name, "inputs", in.Name), "the caller of %s can now state any %s, where the backend may have used the one on file", a.Name, in.Record)
	case slices.Contains(was.Saves, in.Name) && !slices.Contains(a.Saves, in.Name):
		c.reportProtection(path("actions", a.Name, "saves"), "if %s still puts %s on file, vet no longer checks what trusts it there", a.Name, in.Name)
	}
}

func (c *comparison) compareReadBack(a, was *policy.Action, in *policy.Input) {
	if !a.Irreversible || !was.Irreversible {
		return
	}
	said, wasSaid := c.more.LineOf(a, policy.LineReadBack).Placeholders(), c.less.LineOf(was, policy.LineReadBack).Placeholders()
	var lost []string
	if r := c.more.Record(in.Record); r != nil {
		for _, part := range r.Parts {
			lost = append(lost, path(in.Name, part))
		}
	} else {
		lost = []string{in.Name}
	}
	says := func(placeholders []string, item string) bool {
		return slices.Contains(placeholders, in.Name) || slices.Contains(placeholders, item)
	}
	lost = slices.DeleteFunc(lost, func(item string) bool { return says(said, item) || !says(wasSaid, item) })
	if len(lost) > 0 {
		c.reportProtection(path("actions", a.Name, "say", string(policy.LineReadBack)), "the caller approves %s without hearing %s read back", a.Name, some(lost))
	}
}

// onlyAsksMore reports whether an input is new and required, so that the same
// requests need one more answer. If another input is gone, it may be that one renamed.
func onlyAsksMore(a, was *policy.Action, in *policy.Input) bool {
	return !in.Optional && was.Input(in.Name) == nil &&
		!slices.ContainsFunc(was.Inputs, func(old *policy.Input) bool { return a.Input(old.Name) == nil })
}
