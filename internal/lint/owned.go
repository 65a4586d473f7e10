package lint

import (
	"strings"

	"disclosegen/gen/rasa"
	"disclosegen/guard/policy"
	"disclosegen/internal/lint/project"
	"disclosegen/spec"
)

// specField returns the field of the spec that a key holds, or nil.
func (c *checker) specField(key project.Key) *policy.Field {
	if !inProject(key) {
		return nil
	}
	return c.fields[key.Name]
}

// inProject takes a name that is declared nowhere for the project's, as it will be once generate has run.
func inProject(key project.Key) bool { return key.Scope == project.ProjectScope || key.Scope == "" }

// adoptSpec gives the project what generate would, so that the findings are the same before it has run.
func (c *checker) adoptSpec() {
	c.fields = map[string]*policy.Field{}
	for _, f := range c.spec.Fields {
		c.fields[f.Name], c.fields[rasa.SpokenField(f)] = f, f
	}
	for _, p := range rasa.Preconditions(c.spec) {
		binding := c.project.Preconditions[p.Name]
		binding.SatisfiedWhen = project.ParseCondition(p.SatisfiedWhen)
		c.project.Preconditions[p.Name] = binding
	}
}

func (c *checker) checkOwnedWrites() {
	early := map[spec.Pos]bool{} // their keys are known, or unknown-write has them
	for _, w := range c.writes {
		early[w.pos] = early[w.pos] || w.early
		if w.key.Name == "" && w.skill != nil && !early[w.pos] {
			c.add(ownedWrite.At(w.pos,
				"a memory key that cannot be worked out is written by hand (%s), and could be a flag that opens guarded skills; name each key in the source",
				w.route), "", w.route.places...)
		}
		var why string
		switch field, declared := c.specField(w.key), c.project.Field(w.key); {
		case field != nil && field.Memory == policy.Never:
			why = "the spec keeps it out of memory; remove the write, or give the field a memory stage"
		case field != nil:
			why = "the relay writes it, at the stage " + c.spec.StageName(field.Memory) + "; remove the write"
		case inProject(w.key) && strings.HasPrefix(w.key.Name, rasa.Prefix), declared != nil && c.project.Generated(declared.Pos):
			why = "only the relay may set it, on the gate's word; remove the write, and use a precondition to raise the call"
		default:
			continue
		}
		c.add(ownedWrite.At(w.pos, "%s is written by hand (%s), but %s", w.key.Name, w.route, why), w.key.Name, w.route.places...)
	}
}

func (c *checker) checkPreconditions() {
	var generated []string
	for _, p := range rasa.Preconditions(c.spec) {
		generated = append(generated, p.Name)
	}
	for _, skill := range c.project.Skills {
		name := skill.Precondition
		if _, exists := c.project.Preconditions[name.Text]; name.Text != "" && !exists {
			c.add(unknownPrecondition.At(name.Pos,
				"the precondition %q does not exist, so nothing guards %s; use one of %s, or bind it in agent.yml",
				name.Text, skill.ID, strings.Join(generated, ", ")), name.Text)
		}
	}
}
