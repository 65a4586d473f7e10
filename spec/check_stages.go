package spec

import (
	"slices"

	"disclosegen/spec/internal/cueload"
)

func (on Trigger) order() int {
	return slices.Index([]Trigger{OnLookup, OnConfirmation, OnVerification}, on)
}

// checkStageOrder reports whether the stages' triggers are in order.
func (c *checker) checkStageOrder() bool {
	const order = "list at most one lookup, then at most one confirmation, then the verifications"
	for i, stage := range c.Stages[1:] {
		switch previous := c.Stages[i]; {
		case stage.On.order() < previous.On.order():
			c.fault(ruleStageOrder, c.atStage(stage), "is a %s but comes after the %s %s, and reaching a stage reaches all before it; %s",
				stage.On, previous.On, previous.Name, order)
			return false
		case stage.On == previous.On && stage.On != OnVerification:
			c.fault(ruleStageOrder, c.atStage(stage), "is a second %s after %s, but a call has only one; %s", stage.On, previous.Name, order)
			return false
		}
	}
	return true
}

// checkStageTiers reports whether the stages end in verifications with rising tiers.
func (c *checker) checkStageTiers() bool {
	before := len(c.findings)
	var previous *Stage
	for _, stage := range c.Stages {
		switch at := c.atStage(stage, "tier"); {
		case stage.Tier == nil, stage.On == OnLookup && stage.Tier.Rank == 0:
			continue
		case stage.On == OnLookup:
			c.fault(ruleStageOrder, at, "would grant %s for a number match, which says nothing about who holds the phone; remove it", stage.Tier.Name)
			continue
		case stage.On == OnVerification && stage.Tier.Rank == 0:
			c.fault(ruleStageOrder, at, "is %s, which every call holds from the start, so it verifies nothing; write a tier that a factor grants", stage.Tier.Name)
			continue
		case previous != nil && !below(previous.Tier, stage.Tier) && previous.On == OnConfirmation:
			c.fault(ruleStageOrder, c.atStage(previous, "tier"), "is %s, so saying yes would reach %s with no factor; write a tier below %s",
				previous.Tier.Name, stage.Name, stage.Tier.Name)
		case previous != nil && !below(previous.Tier, stage.Tier):
			c.fault(ruleStageOrder, at, "is %s, but must be above the tier of the stage before it (%s, for %s), or both would be reached at once; make the tiers rise",
				stage.Tier.Name, previous.Tier.Name, previous.Name)
		}
		previous = stage
	}
	if c.StageOn(OnVerification) == nil {
		c.fault(ruleStageOrder, c.at("stages"), `has no verification, so nothing would ever depend on a factor; end it with a stage such as {name: "verified", on: "verification", tier: ...}`)
	}
	return len(c.findings) == before
}

// checkMatch checks what a number match releases, and reports whether it is
// clear if there is a name to ask about.
func (c *checker) checkMatch(fieldsPartial bool) bool {
	name := c.NameField()
	for _, segment := range c.Script[LineConfirm].Segments {
		if segment.Field.onMatch() {
			name = segment.Field
			break
		}
	}
	for _, f := range c.Fields {
		fieldsPartial = fieldsPartial || f.Speak == nil
		if f.onMatch() && f != name {
			c.fault(ruleMatchSaysTooMuch, c.at("fields", f.Name, "speak"),
				"is %s, so whoever holds the phone could hear it as well as %s; a match may release only the name to ask about, so write speak: %q",
				f.Speak.Name, name.Name, c.afterLookup().Name)
		}
	}
	confirmation, lookup := c.StageOn(OnConfirmation), c.StageOn(OnLookup)
	switch {
	case name != nil:
		return true
	case fieldsPartial:
	case confirmation == nil:
		return true
	case lookup == nil:
		c.fault(ruleStageOrder, c.atStage(confirmation), "is a confirmation, but there is no name to ask about; put a lookup stage before it, at which one field is spoken, or remove it")
	default:
		c.fault(ruleStageOrder, c.atStage(confirmation), "is a confirmation, but there is no name to ask about; give one field speak: %q, or remove this stage", lookup.Name)
	}
	return false
}

func (f *Field) onMatch() bool { return f != nil && f.Speak != nil && f.Speak.On == OnLookup }

// afterLookup returns the first stage at which the caller is more than a guess.
func (s *Spec) afterLookup() *Stage {
	for _, stage := range s.Stages {
		if stage.On != OnLookup {
			return stage
		}
	}
	return s.Never
}

func (c *checker) checkMemory() {
	for _, f := range c.Fields {
		if f.Speak == nil || f.Memory == nil {
			continue
		}
		earliest := f.Speak
		if f.Masked || earliest.Rank < c.afterLookup().Rank {
			earliest = c.afterLookup()
		}
		switch {
		case f.Memory.On == OnLookup || f.Memory == c.Always && !f.IsFact():
			c.fault(ruleGuessInMemory, c.at("fields", f.Name, "memory"),
				"is %s, before anyone has said who is calling, and project memory cannot be cleared if the guess is wrong; write memory: %q",
				f.Memory.Name, earliest.Name)
		case !f.Masked && f.Memory.Rank < f.Speak.Rank && !c.isBroken("fields", f.Name, "masked"):
			c.fault(ruleMemoryBeforeSpeak, c.at("fields", f.Name, "memory"),
				"is %s, but the field %s, and the model can say what it sees in memory; write memory: %q, or add masked: true",
				f.Memory.Name, c.whenSpoken(f), f.Speak.Name)
		}
	}
}

// isBroken reports whether a flag is written but could not be read.
func (c *checker) isBroken(section, name, key string) bool {
	flag := c.at(section, name).Member(key)
	return flag != nil && flag.Kind != cueload.Bool
}

func (s *Spec) whenSpoken(f *Field) string {
	if f.Speak == s.Never {
		return "may never be spoken"
	}
	return "may not be spoken until " + f.Speak.Name
}
