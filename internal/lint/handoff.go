package lint

import "disclosegen/internal/lint/project"

// checkHandoff reports a hand-off that Rasa could not carry out for every caller.
func (c *checker) checkHandoff() {
	handoff := c.spec.Handoff
	if handoff == nil {
		return
	}
	pos := c.spec.At("handoff", "skill")
	switch skill := c.project.Skill(handoff.Skill); {
	case handoff.Skill == "":
		c.add(noTransfer.At(pos, "the hand-off names no skill, so Rasa cannot put a caller through; write one that transfers the call, and name it in handoff.skill"), "")
	case skill == nil || skill.Disabled:
		c.add(noTransfer.At(pos, "the project has no enabled skill %q, so Rasa cannot put a caller through; write it, or correct the name", handoff.Skill), "")
	case skill.Precondition.Text != "":
		c.add(noTransfer.At(skill.Precondition.Pos, "%s is the hand-off, which is also for callers who fail a check; remove its precondition", skill.ID), "")
	}
}

func (c *checker) isHandoff(skill *project.Skill) bool {
	return c.spec.Handoff != nil && c.spec.Handoff.Skill == skill.ID
}
