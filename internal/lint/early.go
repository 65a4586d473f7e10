package lint

import (
	"cmp"
	"strings"

	"disclosegen/internal/lint/flow"
	"disclosegen/internal/lint/naming"
	"disclosegen/internal/lint/project"
)

const tooEarly = "before the caller has answered anything"

// checkSessionStart reports what whoever holds the phone is given.
func (c *checker) checkSessionStart(o *opening) {
	for _, a := range o.acts {
		switch a.Kind {
		case flow.Writes:
			c.checkEarlyWrite(a)
		case flow.Escapes:
			c.add(unknownWrite.At(a.Pos,
				"the context is handed to %s, which lint cannot read, %s (%s); make the memory writes in the project's own code",
				a.Name, tooEarly, a.route), a.Name, a.route.places...)
		case flow.Says:
			if what := subject(a); a.Data.IsLookedUp() {
				c.add(earlySpeech.At(a.Pos, "%s is said %s (%s); say it after they have confirmed who they are",
					what, tooEarly, a.route), what, a.route.places...)
			}
		case flow.Returns:
			if what := subject(a); !harmless(project.Key{Name: a.Name}, a.Data) {
				c.add(earlyResult.At(a.Pos, "%s is returned to the model %s (%s); return a fixed status instead",
					what, tooEarly, a.route), what, a.route.places...)
			}
		}
	}
	for _, call := range o.mcpCalls {
		c.add(earlyResult.At(call.tool.Pos,
			"%s is an MCP tool, which lint cannot read, and the model can get its result %s (%s); run it after they have confirmed who they are",
			call.tool.Text, tooEarly, call.route), call.tool.Text, call.route.places...)
	}
	c.checkEarlyResponses(o)
	c.checkEarlyProse(o)
}

// subject names what a tool says or returns.
func subject(a act) string {
	labels := strings.Join(a.Data.Labels, ", ")
	switch {
	case len(a.Data.Labels) > 1:
		labels = "a text with " + labels
	case labels == "" || labels == a.Name:
		return cmp.Or(a.Name, "a looked-up value")
	}
	if a.Name == "" {
		return labels
	}
	return a.Name + " (" + labels + ")"
}

func (c *checker) checkEarlyWrite(a act) {
	key := c.project.Resolve(a.skill, a.Name)
	c.writes = append(c.writes, write{key: key, skill: a.skill, route: a.route, pos: a.Pos, early: true})

	where := "project memory"
	consequence := "is in every prompt and cannot be cleared"
	switch scope := c.scope(key); {
	case scope == scopeUnknown:
		c.add(unknownWrite.At(a.Pos,
			"a memory key that cannot be worked out is written %s (%s); name each key in the source, or move the write after the confirmation",
			tooEarly, a.route), "", a.route.places...)
		return
	case scope == scopePrivate || harmless(key, a.Data) || scope == scopePublic && !isLookup(key, a.Data):
		return
	case scope == scopePublic:
		where, consequence = "public memory", "is in every skill's prompt"
	case scope == scopeUndeclared:
		where, consequence = "memory", "is not declared as the skill's private field"
	case c.project.Memory[key.Name] != nil && c.project.Memory[key.Name].Masked:
		consequence = "cannot be cleared, and pii does not hide it from responses or tools"
	}
	c.add(earlyMemory.At(a.Pos,
		"%s is written to %s %s (%s), so it %s; write it after they have confirmed who they are, or keep it in private memory",
		key.Name, where, tooEarly, a.route, consequence), key.String(), a.route.places...)
}

func (c *checker) checkEarlyResponses(o *opening) {
	for _, s := range o.said {
		for _, variant := range s.response.Possible(o.value) {
			for _, m := range variant.Placeholders {
				key := c.project.Resolve(s.skill, m.Field)
				if o.holdsLookup(key) && !c.asksName(s, m, key) {
					c.add(earlySpeech.At(m.Pos, "%s is said %s (%s); say it after they have confirmed who they are",
						key.Name, tooEarly, s.route), key.String(), s.route.at(m.Start).places...)
				}
			}
		}
	}
}

// asksName reports whether a placeholder is the name in "Am I talking to ...?".
func (c *checker) asksName(s saying, m project.Mention, key project.Key) bool {
	closedQuestion := s.question != nil && (s.question.Type == "bool" || s.question.Type == "categorical")
	return closedQuestion && m.Question && c.isGuessedName(key)
}

func (c *checker) isGuessedName(key project.Key) bool {
	return c.scope(key) == scopePrivate && naming.PersonsName(key.Name)
}

// checkEarlyProse looks at each prompt that can be reached with no more than
// the opening has written, and whatever the prompt's own skill has collected.
func (c *checker) checkEarlyProse(o *opening) {
	reachable := c.newTour(func(active *project.Skill) project.State {
		return func(key project.Key) project.Literal {
			if key.Scope == active.ID {
				return project.Unknown
			}
			return o.value(key)
		}
	})
	for _, skill := range c.project.Skills {
		if skill.StartsItself() && !skill.IsSessionStart() {
			reachable.enter(skill, route{})
		}
	}
	for _, p := range append(reachable.prompts, o.prompts...) {
		for _, m := range p.paragraph.Tokens {
			key := c.project.Resolve(p.skill, m.Field)
			field := c.project.Field(key)
			hidden := field != nil && (field.Masked || !field.Shared && key.Scope != p.skill.ID)
			if o.holdsLookup(key) && !hidden && !c.isGuessedName(key) {
				c.add(earlyProse.At(m.Pos,
					"%s, which the session start writes %s, is put in the prompt of %s by @memory.%s; "+
						"give the skill a precondition, or the paragraph an if: line, that waits for the confirmation",
					key.Name, tooEarly, p.skill.ID, m.Field), key.String(), m.Start)
			}
		}
	}
}
