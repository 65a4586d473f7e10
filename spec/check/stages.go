package check

import (
	"cmp"
	"slices"

	"disclosegen/guard/policy"
	"disclosegen/spec"
)

var triggerOrder = []policy.Trigger{policy.OnLookup, policy.OnConfirmation, policy.OnVerification}

// checkStageOrder reports whether the stages' triggers are in order.
func (c *checker) checkStageOrder() bool {
	const order = "list at most one lookup, then at most one confirmation, then the verifications"
	for i, stage := range c.Stages[1:] {
		switch previous, at := c.Stages[i], (path{"stages", stage.Name}); {
		case slices.Index(triggerOrder, stage.On) < slices.Index(triggerOrder, previous.On):
			c.report(spec.RuleStageOrder, at, "is a %s but comes after the %s %s, and reaching a stage reaches all before it; %s",
				stage.On, previous.On, previous.Name, order)
			return false
		case stage.On == previous.On && stage.On != policy.OnVerification:
			c.report(spec.RuleStageOrder, at, "is a second %s after %s, but a call has only one; %s", stage.On, previous.Name, order)
			return false
		}
	}
	return true
}

// checkStageTiers reports whether the stages end in verifications with rising tiers.
func (c *checker) checkStageTiers() bool {
	before := len(c.findings)
	var previous *policy.Stage
	for _, stage := range c.Stages {
		switch at, tier := (path{"stages", stage.Name, "tier"}), c.TierName(stage.Tier); {
		case stage.Tier == spec.Unreadable, stage.Tier == 0 && stage.On != policy.OnVerification:
			continue
		case stage.On == policy.OnLookup:
			c.report(spec.RuleStageOrder, at, "would grant %s for a number match, which says nothing about who holds the phone; remove it", tier)
			continue
		case stage.Tier == 0:
			c.report(spec.RuleStageOrder, at, "is %s, which every call holds from the start, so it verifies nothing; write a tier that a factor grants", tier)
			continue
		case previous == nil || previous.Tier < stage.Tier:
		case previous.On == policy.OnConfirmation:
			c.report(spec.RuleStageOrder, path{"stages", previous.Name, "tier"}, "is %s, so saying yes would reach %s with no factor; write a tier below %s",
				c.TierName(previous.Tier), stage.Name, tier)
		default:
			c.report(spec.RuleStageOrder, at, "is %s, but must be above the tier of the stage before it (%s, for %s), or both would be reached at once; make the tiers rise",
				tier, c.TierName(previous.Tier), previous.Name)
		}
		previous = stage
	}
	if c.stageOn(policy.OnVerification) == nil {
		c.report(spec.RuleStageOrder, path{"stages"}, `has no verification, so nothing would ever depend on a factor; end it with a stage such as {name: "verified", on: "verification", tier: ...}`)
	}
	return len(c.findings) == before
}

// checkMatch checks what a number match releases, and reports whether it is
// clear if there is a name to ask about.
func (c *checker) checkMatch(fieldsUnread bool) bool {
	name := cmp.Or(c.nameIn(c.Script[policy.LineConfirm]), c.NameField())
	for _, f := range c.Fields {
		fieldsUnread = fieldsUnread || f.Speak == spec.Unreadable
		if c.isLookup(f.Speak) && f.From != "" {
			c.report(spec.RuleMatchSaysTooMuch, path{"fields", f.Name, "speak"},
				`is %s, which is for the customer's name, but the field comes from the call; write speak: "never", or another stage`, c.StageName(f.Speak))
		} else if c.isLookup(f.Speak) && f != name && name.From == "" {
			c.report(spec.RuleMatchSaysTooMuch, path{"fields", f.Name, "speak"},
				"is %s, so whoever holds the phone could hear it as well as %s; a match may release only the name to ask about, so write speak: %q",
				c.StageName(f.Speak), name.Name, c.StageName(c.afterLookup()))
		}
	}
	confirmation, lookup := c.stageOn(policy.OnConfirmation), c.stageOn(policy.OnLookup)
	switch {
	case name != nil:
		return name.From == ""
	case fieldsUnread:
	case confirmation == nil:
		return true
	case lookup == nil:
		c.report(spec.RuleStageOrder, path{"stages", confirmation.Name}, "is a confirmation, but there is no name to ask about; put a lookup stage before it, at which one field is spoken, or remove it")
	default:
		c.report(spec.RuleStageOrder, path{"stages", confirmation.Name}, "is a confirmation, but there is no name to ask about; give one field speak: %q, or remove this stage", lookup.Name)
	}
	return false
}

// stageOn returns the first stage with a trigger, or nil.
func (c *checker) stageOn(on policy.Trigger) *policy.Stage {
	for _, stage := range c.Stages {
		if stage.On == on {
			return stage
		}
	}
	return nil
}

func (c *checker) isLookup(stage policy.StageID) bool {
	return c.HasStage(stage) && c.Stages[stage].On == policy.OnLookup
}

// afterLookup returns the first stage at which the caller is more than a guess.
func (c *checker) afterLookup() policy.StageID {
	for stage := policy.Always + 1; c.HasStage(stage); stage++ {
		if !c.isLookup(stage) {
			return stage
		}
	}
	return policy.Never
}

func hasStages(f *policy.Field) bool {
	return f.Speak != spec.Unreadable && f.Memory != spec.Unreadable
}

func (c *checker) checkMemory() {
	for _, f := range c.Fields {
		switch at := (path{"fields", f.Name, "memory"}); {
		case !hasStages(f):
		case c.isLookup(f.Memory) || f.Memory == policy.Always && f.Speak != policy.Always:
			earliest := c.afterLookup()
			if !f.Masked {
				earliest = max(earliest, f.Speak)
			}
			c.report(spec.RuleGuessInMemory, at,
				"is %s, before anyone has said who is calling, and project memory cannot be cleared if the guess is wrong; write memory: %q",
				c.StageName(f.Memory), c.StageName(earliest))
		case !f.Masked && f.Memory < f.Speak:
			c.report(spec.RuleMemoryBeforeSpeak, at,
				"is %s, but the field %s, and the model can say what it sees in memory; write memory: %q, or add masked: true",
				c.StageName(f.Memory), c.whenSpoken(f), c.StageName(f.Speak))
		}
	}
}

func (c *checker) whenSpoken(f *policy.Field) string {
	if f.Speak == policy.Never {
		return "may never be spoken"
	}
	return "may not be spoken until " + c.StageName(f.Speak)
}
