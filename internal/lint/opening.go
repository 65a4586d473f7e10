package lint

import (
	"slices"

	"disclosegen/internal/lint/flow"
	"disclosegen/internal/lint/naming"
	"disclosegen/internal/lint/project"
)

// opening is what the session start does before the caller has answered anything.
type opening struct {
	*tour
	memory map[project.Key]flow.Data // what it may have written
	acts   []act
}

// act is an effect of a tool or of a set_memory step.
type act struct {
	flow.Effect
	skill *project.Skill
	route route
}

// open works out the opening. A write can satisfy a condition or feed a later
// tool, so the tour is repeated until it learns nothing new.
func (c *checker) open() *opening {
	o := &opening{memory: map[project.Key]flow.Data{}}
	for learned := true; learned; {
		o.tour, o.acts = c.newTour(func(*project.Skill) project.State { return o.value }), nil
		o.open()
		o.findActs()
		learned = false
		for _, a := range o.acts {
			if a.Kind == flow.Writes && a.Name != "" {
				learned = o.remember(c.project.Resolve(a.skill, a.Name), a.Data) || learned
			}
		}
	}
	return o
}

func (o *opening) findActs() {
	for _, run := range o.steps {
		for _, set := range run.step.Sets {
			data := flow.Data{Blank: set.Value.Blank(), Cleared: set.Value == project.None}
			e := flow.Effect{Kind: flow.Writes, Name: set.Field.Text, Pos: set.Field.Pos, Data: data}
			o.acts = append(o.acts, act{e, run.skill, run.route.to("a set_memory step", run.step.Pos)})
		}
	}
	for _, run := range o.ran {
		recall := func(name string) flow.Data { return o.recall(o.project.Resolve(run.skill, name)) }
		for _, e := range o.tools.Run(run.tool, run.parameters, recall) {
			o.acts = append(o.acts, act{e, run.skill, run.route.through(e.Calls)})
		}
	}
}

// remember records a write, and reports whether that adds anything.
func (o *opening) remember(key project.Key, data flow.Data) bool {
	if data.Cleared {
		return false
	}
	old, written := o.memory[key]
	merged := old.With(data)
	merged.Blank = data.Blank && (old.Blank || !written)
	o.memory[key] = merged
	return !written || merged.Origin != old.Origin || merged.Blank != old.Blank || len(merged.Labels) > len(old.Labels)
}

// recall returns what a tool gets when it reads a field.
func (o *opening) recall(key project.Key) flow.Data {
	data, written := o.memory[key]
	switch {
	case o.holdsLookup(key):
		return flow.Data{Origin: data.Origin | flow.LookedUp, Labels: []string{key.Name}}
	case naming.AboutTheCall(key.Name):
		return flow.Data{Origin: flow.Ambient}
	case written:
		return flow.Data{Origin: data.Origin}
	}
	return flow.Data{Origin: flow.Given | flow.Seeded}
}

// value is the state of memory during the opening.
func (o *opening) value(key project.Key) project.Literal {
	field := o.project.Field(key)
	data, written := o.memory[key]
	switch {
	case field == nil || field.Seeded || written && !data.Blank:
		return project.Unknown
	case written && field.Initial.Blank():
		return project.Falsy
	case written:
		return project.Unknown
	}
	return field.Initial
}

// holdsLookup reports whether the opening may have put something about a customer in the field.
func (o *opening) holdsLookup(key project.Key) bool {
	data, written := o.memory[key]
	return written && isLookup(key, data)
}

// isLookup takes a literal for a customer's if it is in project memory or has such a name.
func isLookup(key project.Key, data flow.Data) bool {
	return !harmless(key, data) && (data.IsLookedUp() || inProject(key) || naming.Personal(key.Name))
}

// harmless reports whether a write says nothing about the customer: the time of day and the like.
func harmless(key project.Key, data flow.Data) bool {
	aboutTheCall := naming.AboutTheCall(key.Name)
	switch {
	case data.Blank:
		return true
	case !data.IsLookedUp():
		ownNumber := data.Origin&flow.Given != 0 && naming.Phone(key.Name)
		fromTheCall := data.Origin != 0 && data.Origin&flow.Seeded == 0 // the clock, or the caller's own words
		return aboutTheCall || naming.Progress(key.Name) || ownNumber || fromTheCall && !naming.Personal(key.Name)
	case data.Origin&flow.Given != 0: // by the caller's number, so even a language is the customer's
		return aboutTheCall && len(data.Labels) > 0 && all(data.Labels, naming.OfTheClock)
	}
	return aboutTheCall && all(data.Labels, naming.AboutTheCall)
}

func all(names []string, is func(string) bool) bool {
	return !slices.ContainsFunc(names, func(name string) bool { return !is(name) })
}
