package lint

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"disclosegen/internal/lint/flow"
	"disclosegen/internal/lint/project"
	"disclosegen/spec"
)

// Scope is the kind of memory that a write goes to.
type Scope string

// The scopes.
const (
	ScopeProject    Scope = "project"
	ScopePublic     Scope = "public"
	ScopePrivate    Scope = "private"
	ScopeUndeclared Scope = "undeclared" // no memory.yml has the key, so Rasa refuses the write
	ScopeUnknown    Scope = "unknown"    // the key cannot be worked out
)

// Write is one place at which a hand-written file writes one key of memory.
type Write struct {
	spec.Pos
	Key   string `json:"key"` // with its scope, such as project.customer_name; empty if Scope is ScopeUnknown
	Scope Scope  `json:"scope"`
	Skill string `json:"skill"` // that is active; empty if no skill is known to reach the write
	Via   string `json:"via"`   // the skill, then the step or the tool, then the helpers that it calls
	Early bool   `json:"early"` // the session start makes it before the caller has answered
}

func (w Write) String() string {
	what := fmt.Sprintf("%s (%s)", w.Key, w.Scope)
	if w.Scope == ScopeUnknown {
		what = "a key that cannot be worked out"
	}
	line := fmt.Sprintf("%s: %s, by %s", w.Pos, what, w.Via)
	if w.Early {
		line += ", before the caller has answered"
	}
	return line
}

// write is one path to a Write.
type write struct {
	key   project.Key // zero if it cannot be worked out
	skill *project.Skill
	route route
	pos   spec.Pos
	early bool
}

func (c *checker) resolve(skill *project.Skill, name string) project.Key {
	if name == "" {
		return project.Key{}
	}
	return c.project.Resolve(skill, name)
}

func (c *checker) scope(key project.Key) Scope {
	switch field := c.project.Field(key); {
	case key.Name == "":
		return ScopeUnknown
	case key.Scope == project.ProjectScope:
		return ScopeProject
	case field == nil:
		return ScopeUndeclared
	case field.Shared:
		return ScopePublic
	}
	return ScopePrivate
}

// findWrites records every write in the project, whether or not a call can reach it.
func (c *checker) findWrites() {
	record := func(skill *project.Skill, field project.Name, via route) {
		c.writes = append(c.writes, write{key: c.resolve(skill, field.Text), skill: skill, route: via, pos: field.Pos})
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

// listWrites returns one Write for each key at each place in each skill, the early one if there is one.
func (c *checker) listWrites() []Write {
	writes := []Write{}
	for _, w := range c.writes {
		listed := Write{Pos: w.pos, Key: w.key.String(), Scope: c.scope(w.key), Via: w.route.String(), Early: w.early}
		if w.skill != nil {
			listed.Skill = w.skill.ID
		}
		if !c.project.Generated(w.pos) {
			writes = append(writes, listed)
		}
	}
	order := func(a, b Write) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column),
			cmp.Compare(a.Key, b.Key), cmp.Compare(a.Skill, b.Skill))
	}
	slices.SortStableFunc(writes, order) // the early ones were recorded first
	return slices.CompactFunc(writes, func(a, b Write) bool { return order(a, b) == 0 })
}
