package lint

import (
	"slices"
	"strings"

	"disclosegen/gen/rasa"
	"disclosegen/internal/lint/flow"
	"disclosegen/internal/lint/project"
	"disclosegen/spec"
)

// checkStartUp reports a session start that waits for the caller or reads the spec's
// fields. The relay begins the call at the gate only once the session start has ended.
func (c *checker) checkStartUp(o *opening) {
	reads := func(skill *project.Skill, key project.Key, pos spec.Pos, via route) {
		if f := c.specField(key); f != nil {
			c.add(beforeGate.At(pos, "%s reads %s during the session start (%s), when the gate has given no field yet; use it in the spec's script or a stage's say",
				skill.ID, f.Name, via), f.Name, via.places...)
		}
	}
	unset := func(key project.Key) project.Literal {
		if c.specField(key) != nil || inProject(key) && strings.HasPrefix(key.Name, rasa.Prefix) {
			return project.None
		}
		return o.value(key)
	}
	t := c.newTour(func(*project.Skill) project.State { return unset })
	t.open()

	waits := func(pos spec.Pos, via route) {
		c.add(beforeGate.At(pos, "the session start waits for the caller here (%s), so the gate neither greets them nor hears their answer; ask in a skill of its own",
			via), "", via.places...)
	}
	for _, p := range t.prompts {
		waits(p.paragraph.Pos, p.route)
	}
	for _, run := range t.steps {
		if run.step.Listens || t.asks(run.skill, run.step) {
			waits(run.step.Pos, run.route)
		}
		run.step.Next(func(key project.Key) project.Literal {
			reads(run.skill, key, run.step.Pos, run.route)
			return unset(key)
		})
	}
	for _, s := range t.said {
		for _, variant := range s.response.Variants {
			for _, m := range variant.Placeholders {
				reads(s.skill, c.project.Resolve(s.skill, m.Field), s.where, s.route)
			}
		}
	}
	for _, run := range t.ran {
		c.tools.Run(run.tool, run.parameters, func(name string) flow.Data {
			key := c.project.Resolve(run.skill, name)
			reads(run.skill, key, run.tool.Header[0], run.route)
			return o.recall(key)
		})
	}
}

// checkListens reports an action_listen whose next steps give something out. They run as
// soon as the caller has spoken, before the model has told the gate what the words mean.
func (c *checker) checkListens(loose []*project.Skill) {
	public := c.tourIn(c.unconfirmed(), loose).admitted
	for _, run := range c.tourIn(anyState, loose).steps {
		if !run.step.Listens {
			continue
		}
		t := c.newTour(func(*project.Skill) project.State { return anyState })
		t.opening, t.alwaysAsks = true, true
		t.walk(run.skill, run.step.Next(anyState), route{})

		var exposed []string
		for _, s := range t.said {
			if c.saysCustomersField(s) {
				exposed = append(exposed, s.response.Name.Text)
			}
		}
		if _, isPublic := public[run.skill]; !isPublic {
			for _, r := range t.ran {
				exposed = append(exposed, r.tool.Name)
			}
			for _, call := range t.mcpCalls {
				exposed = append(exposed, call.tool.Text)
			}
		}
		slices.Sort(exposed)
		if len(exposed) > 0 {
			c.add(beforeGate.At(run.step.Pos,
				`%s would follow this action_listen (%s) even if the caller answers "he's just handed me the phone"; wait with a collect step instead`,
				strings.Join(slices.Compact(exposed), ", "), run.route), "", run.route.places...)
		}
	}
}

func (c *checker) saysCustomersField(s saying) bool {
	return slices.ContainsFunc(s.response.Variants, func(v project.Variant) bool {
		return slices.ContainsFunc(v.Placeholders, func(m project.Mention) bool {
			f := c.specField(c.project.Resolve(s.skill, m.Field))
			return f != nil && !f.IsFact()
		})
	})
}
