package lint

import (
	"slices"
	"strings"

	"disclosegen/gen/rasa"
	"disclosegen/guard/policy"
	"disclosegen/internal/lint/project"
	"disclosegen/spec"
)

// checkSkills reports each skill that has a tool within reach of a caller who has shown
// nothing. Such a tool goes around the gate. Closing a call unsets all that a guard can test.
func (c *checker) checkSkills(loose []*project.Skill) {
	advice := "give it a precondition"
	if stages := c.spec.Stages; len(stages) > 0 && stages[len(stages)-1].On != policy.OnLookup {
		advice += ", such as " + stages[len(stages)-1].Name
	}
	state := c.unconfirmed()
	for skill, via := range c.tourIn(state, loose).admitted {
		if tools := c.openTools(skill, state); len(tools) > 0 && !c.isHandoff(skill) {
			c.add(unguardedSkill.At(skill.Pos,
				`%s can run %s for a caller who has not shown who they are (%s); %s, or if it is public put "# %s %s REASON" in its front matter`,
				skill.ID, strings.Join(tools, ", "), via, advice, project.WaiverMark, unguardedSkill.ID),
				skill.ID, c.waiverLines(skill.Pos.File)...)
		}
	}
}

// unconfirmed returns the state of memory in a call that has no more than a number match.
func (c *checker) unconfirmed() project.State {
	before := c.before(c.spec.StageOf(c.spec.Start(true)) + 1)
	return func(key project.Key) project.Literal {
		if inProject(key) && slices.ContainsFunc(c.spec.Tiers[1:], func(t string) bool { return rasa.TierFlag(t) == key.Name }) {
			return project.None
		}
		return before(key)
	}
}

// openTools returns the tools that an active skill could run in the state. A branch
// guards none of them, since Rasa also offers the model the tools that steps run.
func (c *checker) openTools(skill *project.Skill, state project.State) []string {
	tools := c.tools.names(skill)
	for _, name := range skill.Imports { // lint may not have found its source
		if name != "" && !strings.HasPrefix(name, rasa.Prefix) {
			tools = append(tools, name)
		}
	}
	if len(c.tools.byFolder[skill.ID]) == 0 && c.tools.hasCode[skill.ID] {
		tools = append(tools, "whatever tools its Python imports") // Rasa loads those too
	}
	slices.Sort(tools)
	return slices.DeleteFunc(slices.Compact(tools), func(name string) bool {
		field, validates := strings.CutPrefix(name, validatorPrefix)
		return validates && skill.Memory[field] == nil || !skill.Constraints[name].Allows(state)
	})
}

// waiverLines returns the lines of a file that have a waiver, for a finding about all of it.
func (c *checker) waiverLines(file string) []spec.Pos {
	var lines []spec.Pos
	for _, comment := range c.project.Comments {
		if comment.Pos.File == file {
			lines = append(lines, spec.Pos{File: file, Line: comment.About})
		}
	}
	return lines
}
