package project

import (
	"strings"

	"disclosegen/spec"
)

// ProjectScope is the scope of project memory. Every other scope is a skill's ID.
const ProjectScope = "project"

// Key names a field. Scope is empty for a bare name that is declared nowhere.
type Key struct{ Scope, Name string }

func (k Key) String() string {
	if k.Scope == "" {
		return k.Name
	}
	return k.Scope + "." + k.Name
}

// Field is a declaration in a memory.yml.
type Field struct {
	Pos      spec.Pos
	Type     string
	Shared   bool // in every skill's prompt: project memory, or a skill's public memory
	Masked   bool
	Seeded   bool // the channel sets it
	Settable bool // the model sets it
	Initial  Literal
}

func (s *Skill) readMemory(root node) {
	readFields(s.Memory, root.get("schema").get("public"), true)
	readFields(s.Memory, root.get("schema").get("private"), false)
}

func readFields(into map[string]*Field, declarations node, shared bool) {
	declarations.eachEntry(func(name, attrs node) {
		into[name.text()] = &Field{
			Pos:      name.pos(),
			Type:     attrs.get("type").text(),
			Shared:   shared,
			Masked:   attrs.get("pii").isTrue(),
			Seeded:   attrs.get("seed").isTrue(),
			Settable: attrs.get("llm_settable").isTrue(),
			Initial:  attrs.get("initial_value").literal(),
		}
	})
}

// Resolve returns the field that a name means while the skill, which may be
// nil, is active. A bare name is the skill's own field before it is the project's.
func (p *Project) Resolve(active *Skill, name string) Key {
	if key, ok := ParseReference(name); ok {
		return key
	}
	if scope, rest, ok := strings.Cut(name, "."); ok {
		return Key{scope, rest}
	}
	if active != nil && active.Memory[name] != nil {
		return Key{active.ID, name}
	}
	if p.Memory[name] != nil {
		return Key{ProjectScope, name}
	}
	return Key{Name: name}
}

// Field returns the declaration of key, or nil.
func (p *Project) Field(key Key) *Field {
	if key.Scope == ProjectScope {
		return p.Memory[key.Name]
	}
	if skill := p.skills[key.Scope]; skill != nil {
		return skill.Memory[key.Name]
	}
	return nil
}

// ParseReference reads session.<scope>.<name>, which later releases of Rasa
// spell memory.<scope>.<name>.
func ParseReference(text string) (Key, bool) {
	parts := strings.Split(strings.TrimSpace(text), ".")
	if len(parts) != 3 || parts[0] != "session" && parts[0] != "memory" {
		return Key{}, false
	}
	return Key{parts[1], parts[2]}, true
}
