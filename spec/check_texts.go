package spec

import (
	"iter"
	"slices"
	"strings"
	"unicode"

	"disclosegen/spec/internal/finding"
)

// fields yields each field that the text uses, once, if its stages are known.
func (t Text) fields() iter.Seq[*Field] {
	return func(yield func(*Field) bool) {
		var seen []*Field
		for _, segment := range t.Segments {
			f := segment.Field
			if f == nil || f.Speak == nil || f.Memory == nil || slices.Contains(seen, f) {
				continue
			}
			if seen = append(seen, f); !yield(f) {
				return
			}
		}
	}
}

func (t Text) usesName() bool {
	return slices.ContainsFunc(t.Segments, func(s Segment) bool { return s.Field.onMatch() })
}

// understood reports whether the text was read, and all its placeholders are fields.
func (t Text) understood() bool {
	return !t.IsZero() && !slices.ContainsFunc(t.Segments, func(s Segment) bool {
		return s.Placeholder != "" && (s.Field == nil || s.Field.Speak == nil)
	})
}

func (c *checker) checkTexts(nameKnown bool) {
	for _, stage := range c.Stages {
		c.checkSpoken(stage.Say, stage, "on reaching "+stage.Name, c.atStage(stage, "say"))
		if stage.On == OnLookup {
			c.checkAsks(stage.Say, c.atStage(stage, "say"))
		}
	}
	for _, line := range Lines {
		if line != LineConfirm && line != LineRepeat {
			c.checkForAnyone(c.Script[line], "script", string(line))
		} else if nameKnown {
			c.checkQuestion(line)
		}
	}
	for _, f := range c.Factors {
		c.checkForAnyone(f.Ask, "factors", f.Name, "ask")
	}
	for _, r := range c.Responses {
		c.checkResponse(r)
	}
	// Rasa says these two kinds of line itself, without asking the gate.
	c.checkInMemory(c.Script[LineUnavailable], c.Always, "script", string(LineUnavailable))
	for _, a := range c.Actions {
		for _, in := range a.Inputs {
			c.checkForAnyone(in.Ask, "actions", a.Name, "inputs", in.Name, "ask")
			c.checkInMemory(in.Ask, c.Always, "actions", a.Name, "inputs", in.Name, "ask")
		}
	}
}

func (c *checker) tooEarly(f *Field, stage *Stage) bool {
	return f.Speak.Rank > stage.Rank || f.Speak == c.Never
}

// checkSpoken checks a text that can be said at a stage. occasion says when.
func (c *checker) checkSpoken(t Text, stage *Stage, occasion string, at *value) {
	for f := range t.fields() {
		if c.tooEarly(f, stage) {
			c.fault(ruleSpokenTooEarly, at, "can be said %s, but uses {%s}, which %s; take it out of this text", occasion, f.Name, c.whenSpoken(f))
		}
	}
}

func (c *checker) checkForAnyone(t Text, keys ...string) {
	if !t.Default {
		c.checkSpoken(t, c.Always, "to any caller", c.at(keys...))
	}
}

// checkQuestion checks the confirm or the repeat line.
func (c *checker) checkQuestion(line Line) {
	t, name, at := c.Script[line], c.NameField(), c.at("script", string(line))
	if name == nil || t.Default {
		c.checkForAnyone(t, "script", string(line))
		return
	}
	before := len(c.findings)
	c.checkSpoken(t, name.Speak, "to whoever holds the phone", at)
	c.checkAsks(t, at)
	switch {
	case line != LineConfirm || len(c.findings) > before || !t.understood():
	case !t.usesName():
		c.fault(ruleBadPlaceholder, at, "does not use {%s}, so another customer on this phone could honestly say yes and be taken for its owner; ask by name", name.Name)
	case c.isEnglish() && !slices.Contains(strings.FieldsFunc(strings.ToLower(t.String()), separatesWords), "or"):
		c.fault(ruleLeadingQuestion, at, `offers no "or", so the only easy answer is yes; ask "Is this {%s}, or someone else?"`, name.Name)
	}
}

func separatesWords(r rune) bool { return !unicode.IsLetter(r) && r != '_' }

func (c *checker) checkAsks(t Text, at *value) {
	marks := "?？؟՞፧\u037e"
	if strings.HasPrefix(c.Language+"-", "el-") {
		marks += ";"
	}
	if t.usesName() && !strings.ContainsAny(t.String(), marks) {
		c.fault(ruleNameAsserted, at, `says the name but asks no question, so it takes whoever holds the phone for the customer; ask "Is this {%s}, or someone else?"`, c.NameField().Name)
	}
}

func (c *checker) checkResponse(r *Response) {
	if r.Stage != nil {
		c.checkSpoken(r.Text, r.Stage, "at "+r.Stage.Name, c.at("responses", r.Name, "text"))
		c.checkInMemory(r.Text, r.Stage, "responses", r.Name, "text")
	}
	c.checkForAnyone(r.Otherwise, "responses", r.Name, "otherwise")
	if r.Otherwise.Default {
		c.checkInMemory(r.Otherwise, c.Always, "script", string(LineRefused))
	} else {
		c.checkInMemory(r.Otherwise, c.Always, "responses", r.Name, "otherwise")
	}
}

// checkInMemory checks a text that Rasa fills in from project memory at a stage.
func (c *checker) checkInMemory(t Text, stage *Stage, keys ...string) {
	for f := range t.fields() {
		if c.tooEarly(f, stage) || f.Memory.Rank <= stage.Rank {
			continue
		}
		advice := "give that field memory: " + finding.Quote(stage.Name)
		if stage.On == OnLookup {
			advice = "move the response to " + c.afterLookup().Name + " or later"
		}
		c.fault(ruleNotInMemory, c.at(keys...), "uses {%s}, which is not in memory at %s, so Rasa could not fill it in; %s", f.Name, stage.Name, advice)
	}
}

func (c *checker) checkActionLines() {
	for _, a := range c.Actions {
		if a.Tier == nil {
			continue
		}
		tier := c.leastCallTier(a)
		stage, occasion := c.stageAt(tier), "at tier "+tier.Name
		if tier != a.Tier {
			occasion += ", since a per_action factor does not raise the call"
		}
		for line, t := range a.Say {
			c.checkSpoken(t, stage, occasion, c.at("actions", a.Name, "say", string(line)))
		}
		for _, decline := range a.Declines {
			c.checkSpoken(decline.Say, stage, occasion, c.at("actions", a.Name, "declines", decline.Name))
		}
	}
}

// leastCallTier returns the weakest tier of a call that can run the action.
func (s *Spec) leastCallTier(a *Action) *Tier {
	least := a.Tier
	for _, f := range s.Factors {
		if f.PerAction && !below(f.Grants, a.Tier) && below(f.Needs, least) {
			least = f.Needs
		}
	}
	return least
}

// stageAt returns the stage that every call which holds a tier has reached.
func (s *Spec) stageAt(tier *Tier) *Stage {
	for _, stage := range slices.Backward(s.Stages) {
		if below(s.Tiers[0], stage.Tier) && !below(tier, stage.Tier) {
			return stage
		}
	}
	return s.Always
}
