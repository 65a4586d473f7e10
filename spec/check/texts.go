package check

import (
	"slices"
	"strings"
	"unicode"

	"disclosegen/guard/policy"
	"disclosegen/internal/prose"
	"disclosegen/spec"
)

// fieldsIn returns each field that a text uses, once, if its stages could be read.
func (c *checker) fieldsIn(t policy.Text) (fields []*policy.Field) {
	for _, name := range t.Placeholders() {
		if f := c.Field(name); f != nil && hasStages(f) && !slices.Contains(fields, f) {
			fields = append(fields, f)
		}
	}
	return fields
}

// nameIn returns the first field in a text that a number match releases, or nil.
func (c *checker) nameIn(t policy.Text) *policy.Field {
	for _, name := range t.Placeholders() {
		if f := c.Field(name); f != nil && c.isLookup(f.Speak) {
			return f
		}
	}
	return nil
}

// wasRead reports whether a text could be read, and so could each field in it.
func (c *checker) wasRead(t policy.Text) bool {
	return t != "" && !slices.ContainsFunc(t.Placeholders(), func(name string) bool {
		return c.Field(name) == nil || c.Field(name).Speak == spec.Unreadable
	})
}

func (c *checker) checkTexts(nameKnown bool) {
	for i, stage := range c.Stages {
		c.checkArrival(stage, policy.StageID(i))
	}
	for _, line := range policy.Lines {
		if line != policy.LineConfirm && line != policy.LineRepeat {
			c.checkForAnyone(c.Script[line], path{"script", string(line)})
		} else if nameKnown {
			c.checkQuestion(line)
		}
	}
	for _, f := range c.Fields {
		c.checkFieldLine(f)
	}
	for _, f := range c.Factors {
		c.checkForAnyone(f.Ask, path{"factors", f.Name, "ask"})
		for _, q := range f.Of {
			c.checkForAnyone(q.Ask, path{"factors", f.Name, "of", q.Name, "ask"})
		}
	}
	for _, q := range c.Identifier.Parts {
		c.checkForAnyone(q.Ask, path{"identifier", "parts", q.Name, "ask"})
	}
	if c.Handoff != nil {
		c.checkForAnyone(c.Handoff.Say, path{"handoff", "say"})
	}
	for _, r := range c.Responses {
		c.checkResponse(r)
	}
	// Rasa says this line itself, without asking the gate.
	c.checkInMemory(c.Script[policy.LineUnavailable], policy.Always, path{"script", string(policy.LineUnavailable)})
	for _, a := range c.Actions {
		for _, in := range a.Inputs {
			c.checkForAnyone(in.Ask, actionPath(a, "inputs", in.Name, "ask"))
		}
	}
}

// checkArrival checks what is said on reaching a stage.
func (c *checker) checkArrival(stage *policy.Stage, id policy.StageID) {
	when := "on reaching " + stage.Name
	if id == policy.Always {
		when = "to any caller"
	}
	for key, t := range map[string]policy.Text{"say": stage.Say, "notice": stage.Notice} {
		at := arrivalPath(stage, key)
		c.checkSpoken(t, id, when, at)
		if stage.On == policy.OnLookup {
			c.checkAsks(t, at)
		}
	}
	at := arrivalPath(stage, "notice")
	for _, f := range c.fieldsIn(stage.Notice) {
		if f.Unless != nil && !tooEarly(f, id) {
			c.report(spec.RuleBadPlaceholder, at, "uses {%s}, which its unless can withhold, and no call gets past a notice that lacks a value; move that sentence to say", f.Name)
		}
	}
}

// arrivalPath returns where a stage's line is written. The first stage has the script's notice.
func arrivalPath(stage *policy.Stage, key string) path {
	if stage.On == "" {
		return path{"script", key}
	}
	return path{"stages", stage.Name, key}
}

// checkFieldLine checks the line that tells a field's value.
func (c *checker) checkFieldLine(f *policy.Field) {
	at := path{"fields", f.Name, "say"}
	switch {
	case !c.wasRead(f.Say) || f.Speak == spec.Unreadable:
	case f.Speak == policy.Never:
		c.report(spec.RuleNoEffect, at, "has no effect, because the field is never spoken; remove it, or name a stage in speak")
	case !slices.Contains(f.Say.Placeholders(), f.Name):
		c.report(spec.RuleBadPlaceholder, at, "does not use {%s}, so the caller would not hear the value; add it", f.Name)
	default:
		c.checkSpoken(f.Say, f.Speak, "at "+c.StageName(f.Speak), at)
	}
}

func tooEarly(f *policy.Field, stage policy.StageID) bool {
	return f.Speak > stage || f.Speak == policy.Never
}

// checkSpoken checks a text that can be said at a stage, if the user wrote it.
// The message puts when after "can be said".
func (c *checker) checkSpoken(t policy.Text, stage policy.StageID, when string, at path) {
	var hearers policy.Roles // only the lines of an action or a field go by the person acted for
	if at[0] == "actions" && at[2] != "inputs" {
		hearers = c.Action(at[1]).Roles
	} else if at[0] == "fields" {
		hearers = c.Field(at[1]).Roles
	}
	for _, f := range c.fieldsIn(t) {
		switch {
		case !c.Written(at...):
		case tooEarly(f, stage):
			c.report(spec.RuleSpokenTooEarly, at, "can be said %s, but uses {%s}, which %s; take it out of this text", when, f.Name, c.whenSpoken(f))
		default:
			c.checkFieldRoles(f, hearers, at)
		}
	}
}

func (c *checker) checkForAnyone(t policy.Text, at path) {
	c.checkSpoken(t, policy.Always, "to any caller", at)
}

// checkQuestion checks the confirm or the repeat line.
func (c *checker) checkQuestion(line policy.Line) {
	t, name, at := c.Script[line], c.NameField(), path{"script", string(line)}
	if name == nil || !c.Written(at...) {
		c.checkForAnyone(t, at)
		return
	}
	before := len(c.findings)
	c.checkSpoken(t, name.Speak, "to whoever holds the phone", at)
	c.checkAsks(t, at)
	switch {
	case line != policy.LineConfirm || len(c.findings) > before || !c.wasRead(t):
	case c.nameIn(t) == nil:
		c.report(spec.RuleBadPlaceholder, at, "does not use {%s}, so another customer on this phone could honestly say yes and be taken for its owner; ask by name", name.Name)
	case c.English() && !slices.Contains(strings.FieldsFunc(strings.ToLower(string(t)), separatesWords), "or"):
		c.report(spec.RuleLeadingQuestion, at, `offers no "or", so the only easy answer is yes; ask "Is this {%s}, or someone else?"`, name.Name)
	}
}

func separatesWords(r rune) bool { return !unicode.IsLetter(r) && r != '_' }

func (c *checker) checkAsks(t policy.Text, at path) {
	marks := "?？؟՞፧\u037e"
	if strings.HasPrefix(c.Language+"-", "el-") {
		marks += ";"
	}
	if c.nameIn(t) != nil && !strings.ContainsAny(string(t), marks) {
		c.report(spec.RuleNameAsserted, at, `says the name but asks no question, so it takes whoever holds the phone for the customer; ask "Is this {%s}, or someone else?"`, c.NameField().Name)
	}
}

func (c *checker) checkResponse(r *policy.Response) {
	if at := (path{"responses", r.Name, "text"}); r.Stage != spec.Unreadable {
		c.checkSpoken(r.Text, r.Stage, "at "+c.StageName(r.Stage), at)
		c.checkInMemory(r.Text, r.Stage, at)
	}
	at := path{"responses", r.Name, "otherwise"}
	c.checkForAnyone(r.Otherwise, at)
	if !c.Written(at...) {
		at = path{"script", string(policy.LineRefused)}
	}
	c.checkInMemory(r.Otherwise, policy.Always, at)
}

// checkInMemory checks a text that Rasa fills in from project memory at a stage.
func (c *checker) checkInMemory(t policy.Text, stage policy.StageID, at path) {
	for _, f := range c.fieldsIn(t) {
		if tooEarly(f, stage) || f.Memory <= stage {
			continue
		}
		advice := "give that field memory: " + prose.Quote(c.StageName(stage))
		if c.isLookup(stage) {
			advice = "move the response to " + c.StageName(c.afterLookup()) + " or later"
		}
		c.report(spec.RuleNotInMemory, at, "uses {%s}, which is not in memory at %s, so Rasa could not fill it in; %s", f.Name, c.StageName(stage), advice)
	}
}

func (c *checker) checkActionLines() {
	for _, a := range c.Actions {
		if a.Tier == spec.Unreadable {
			continue
		}
		stage, when := c.stageOf(a)
		check := func(t policy.Text, keys ...string) {
			c.checkSpoken(t, stage, when, actionPath(a, keys...))
			c.checkParts(a, t, actionPath(a, keys...))
		}
		check(a.Notice, "notice")
		c.checkNotice(a.Notice, actionPath(a, "notice"))
		if a.Quoted {
			c.checkQuote(a)
		}
		for line, t := range a.Say {
			check(t, "say", string(line))
		}
		for _, decline := range a.Declines {
			check(decline.Say, "declines", decline.Name)
		}
		for _, w := range a.When {
			check(w.Say, "when", w.Name, "say")
			check(w.Notice, "when", w.Name, "notice")
			c.checkNotice(w.Notice, actionPath(a, "when", w.Name, "notice"))
		}
		c.checkBounds(a, stage, when)
		if !a.Protective {
			c.checkReturns(a, stage, when)
		}
	}
}

// stageOf returns the least stage of a call that can run the action, and words for when that is.
func (c *checker) stageOf(a *policy.Action) (stage policy.StageID, when string) {
	tier := c.leastCallTier(a)
	when = "at tier " + c.TierName(tier)
	if tier != a.Tier {
		when += ", since a per_action factor does not raise the call"
	}
	return c.StageOf(policy.Standing{Phase: policy.Proven, Tier: tier}), when
}

// leastCallTier returns the weakest tier of a call that can run the action.
func (c *checker) leastCallTier(a *policy.Action) policy.Tier {
	least := a.Tier
	for _, f := range c.Factors {
		if f.PerAction && f.Grants >= a.Tier {
			least = min(least, f.Needs)
		}
	}
	return least
}
