package lint

import (
	"fmt"
	"maps"
	"slices"

	"disclosegen/internal/lint/flow"
	"disclosegen/internal/lint/project"
	"disclosegen/spec"
)

// MemoryWrite is the rule of Report.Writes. It cannot be waived, so it is not among Rules.
var MemoryWrite = spec.Rule{
	ID:       "memory-write",
	Severity: spec.Notice,
	Summary:  "With `lint --writes`: a hand-written tool or step writes memory.",
	Why:      "What is in project memory is in every later prompt, and cannot be taken back.",
	Fix:      "Nothing, if the write is meant. Where the key cannot be worked out, make it a literal or a constant so that it is checked.",
}

// scope is the kind of memory that a write goes to.
type scope string

const (
	scopeProject    scope = "project"
	scopePublic     scope = "public"
	scopePrivate    scope = "private"
	scopeUndeclared scope = "undeclared" // no memory.yml has the key, so Rasa refuses the write
	scopeUnknown    scope = "unknown"    // the key cannot be worked out
)

// write is one path by which a hand-written file writes a key of memory.
type write struct {
	key   project.Key    // zero if it cannot be worked out
	skill *project.Skill // nil if no skill is known to reach it
	route route
	pos   spec.Pos
	early bool // the session start makes it before the caller has answered
}

func (c *checker) scope(key project.Key) scope {
	switch field := c.project.Field(key); {
	case key.Name == "":
		return scopeUnknown
	case key.Scope == project.ProjectScope:
		return scopeProject
	case field == nil:
		return scopeUndeclared
	case field.Shared:
		return scopePublic
	}
	return scopePrivate
}

// findWrites records every write in the project, whether or not a call can reach it.
func (c *checker) findWrites() {
	record := func(skill *project.Skill, field project.Name, via route) {
		c.writes = append(c.writes, write{key: c.project.Resolve(skill, field.Text), skill: skill, route: via, pos: field.Pos})
	}
	recordEffects := func(skill *project.Skill, effects []flow.Effect, via route) {
		for _, e := range effects {
			switch e.Kind {
			case flow.Writes:
				record(skill, project.Name{Text: e.Name, Pos: e.Pos}, via.through(e.Calls))
			case flow.GivesUp:
				c.add(unreadableFile.At(e.Pos, "this code was not fully checked: it makes too many calls, or calls too deep, to follow"), "")
			}
		}
	}

	used := map[*flow.Function]bool{}
	for _, skill := range c.project.Skills {
		in := route{}.to(skill.ID)
		for _, step := range skill.Steps() {
			for _, set := range step.Sets {
				record(skill, set.Field, in.to("a set_memory step", step.Pos))
			}
			if step.Collect.Text != "" {
				record(skill, step.Collect, in.to("a collect step", step.Pos))
			}
		}
		for _, tool := range c.tools.of(skill) {
			used[tool] = true
			recordEffects(skill, c.tools.effects(tool), in.to(tool.Name, tool.Header...))
		}
	}
	for _, f := range slices.Concat(c.tools.Tools, c.tools.Hooks) {
		if !used[f] {
			recordEffects(nil, c.tools.effects(f), route{}.to(f.Name, f.Header...))
		}
	}
	recordEffects(nil, c.tools.Unreached(), route{})

	for _, name := range slices.Sorted(maps.Keys(c.project.Responses)) {
		response := c.project.Responses[name]
		for _, variant := range response.Variants {
			for _, set := range variant.Sets {
				record(response.Skill, set.Field, route{}.to("a button of "+name, response.Name.Pos))
			}
		}
	}
}

// listWrites returns one notice for each key at each place in each skill, for the early write if there is one.
func (c *checker) listWrites() (notices spec.Findings) {
	type identity struct {
		pos   spec.Pos
		key   project.Key
		skill *project.Skill
	}
	listed := map[identity]bool{}
	for _, w := range c.writes { // the early ones were recorded first
		id := identity{w.pos, w.key, w.skill}
		if listed[id] || c.project.Generated(w.pos) {
			continue
		}
		listed[id] = true
		what, when := fmt.Sprintf("%s (%s)", w.key, c.scope(w.key)), ""
		if c.scope(w.key) == scopeUnknown {
			what = "a key that cannot be worked out"
		}
		if w.early {
			when = ", before the caller has answered"
		}
		notices = append(notices, MemoryWrite.At(w.pos, "writes %s, by %s%s", what, w.route, when))
	}
	return notices.Sorted()
}
