package lint

import (
	"fmt"
	"maps"
	"slices"

	"disclosegen/gen/rasa"
	"disclosegen/guard/policy"
	"disclosegen/internal/lint/project"
)

// use is a placeholder or an @memory token that names a field of the spec.
type use struct {
	project.Mention
	field    *policy.Field
	response *project.Response // nil for a token
	route    route
}

// checkGuards reports each use of a field that a call can reach while the
// field's stage, and all that implies it, is still unset. So any condition,
// precondition or branch that waits for the stage counts, however it is written.
func (c *checker) checkGuards(loose []*project.Skill) {
	named := map[*project.Response]bool{}
	for _, s := range c.tourIn(anyState, loose).said {
		named[s.response] = true
	}

	stages := []policy.StageID{policy.Never}
	for stage := policy.Always + 1; c.spec.HasStage(stage); stage++ {
		stages = append(stages, stage)
	}
	for _, stage := range stages {
		for _, u := range c.uses(c.before(stage), loose, named) {
			if c.stageOf(u.field) == stage && !u.field.Masked {
				c.add(unguardedField.At(u.Pos, "%s", c.unguardedMessage(u, stage)), u.field.Name, u.route.places...)
			}
		}
	}
}

// looseSkills returns the hidden skills that nothing that lint can see starts. They are taken to start unguarded.
func (c *checker) looseSkills() []*project.Skill {
	whole := c.tourIn(anyState, nil)
	return slices.DeleteFunc(slices.Clone(c.project.Skills), func(skill *project.Skill) bool {
		_, entered := whole.skills[skill]
		return entered
	})
}

func anyState(project.Key) project.Literal { return project.Unknown }

// stageOf returns the stage from which the field is both in memory and the caller's to hear.
func (c *checker) stageOf(f *policy.Field) policy.StageID {
	if f.Memory != policy.Never && f.Memory > f.Speak {
		return f.Memory
	}
	return f.Speak
}

func (c *checker) unguardedMessage(u use, stage policy.StageID) string {
	verb, guard := "put in a prompt", "the paragraph the line if: "
	if u.response != nil {
		verb, guard = "said", "the variant the condition "
	}
	if stage == policy.Never {
		return fmt.Sprintf("%s is %s (%s), but the spec says that it is never spoken; take it out", u.field.Name, verb, u.route)
	}
	preconditions := rasa.Preconditions(c.spec)
	p := preconditions[slices.IndexFunc(preconditions, func(p rasa.Precondition) bool { return p.Name == c.spec.StageName(stage) })]
	return fmt.Sprintf("%s can be %s before the stage %s (%s); give the skill precondition: %s, or %s%s",
		u.field.Name, verb, c.spec.StageName(stage), u.route, p.Name, guard, p.SatisfiedWhen)
}

// before returns the state of memory in a call that has not reached the stage.
func (c *checker) before(stage policy.StageID) project.State {
	unset := map[string]bool{}
	for _, later := range c.spec.Stages[min(int(stage), len(c.spec.Stages)):] {
		unset[rasa.StageFlag(later)] = true
		if later.Tier > 0 {
			for _, tier := range c.spec.Tiers[later.Tier:] {
				unset[rasa.TierFlag(tier)] = true
			}
		}
	}
	return func(key project.Key) project.Literal {
		f := c.specField(key)
		if inProject(key) && unset[key.Name] || f != nil && f.Memory != policy.Never && f.Memory >= stage {
			return project.None
		}
		return project.Unknown
	}
}

func (c *checker) tourIn(state project.State, also []*project.Skill) *tour {
	t := c.newTour(func(*project.Skill) project.State { return state })
	for _, skill := range c.project.Skills {
		if skill.StartsItself() {
			t.enter(skill, route{})
		}
	}
	for _, skill := range also {
		t.enter(skill, route{})
	}
	return t
}

// uses returns those that a call can reach in the state. A response that no skill
// names may be one that the engine says, so only its own folder's skill guards it.
func (c *checker) uses(state project.State, loose []*project.Skill, named map[*project.Response]bool) []use {
	t := c.tourIn(state, loose)
	for _, name := range slices.Sorted(maps.Keys(c.project.Responses)) {
		r := c.project.Responses[name]
		if _, admitted := t.admitted[r.Skill]; !named[r] && (r.Skill == nil || admitted) {
			t.said = append(t.said, saying{skill: r.Skill, response: r, route: route{}.to(name, r.Name.Pos)})
		}
	}
	var uses []use
	add := func(skill *project.Skill, mentions []project.Mention, response *project.Response, via route) {
		for _, m := range mentions {
			if f := c.specField(c.project.Resolve(skill, m.Field)); f != nil {
				uses = append(uses, use{m, f, response, via.at(m.Start)})
			}
		}
	}
	for _, s := range t.said {
		for _, variant := range s.response.Possible(state) {
			add(s.skill, variant.Placeholders, s.response, s.route)
		}
	}
	for _, p := range t.prompts {
		add(p.skill, p.paragraph.Tokens, nil, p.route)
	}
	return uses
}

func (c *checker) checkMasked() {
	for name, response := range c.project.Responses {
		for _, variant := range response.Variants {
			for _, m := range variant.Placeholders {
				if f := c.specField(c.project.Resolve(response.Skill, m.Field)); f != nil && f.Masked {
					c.add(maskedInResponse.At(m.Pos,
						"%s is masked, but %s prints its real value, which the model then reads; take the placeholder out",
						f.Name, name), f.Name, m.Start, response.Name.Pos)
				}
			}
		}
	}
}
