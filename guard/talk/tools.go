package talk

import (
	"cmp"
	"slices"
	"strings"

	"disclosegen/guard/policy"
)

// Tool is a tool for the model, with its parameters in JSON Schema.
type Tool struct {
	Name        string         `json:"name"`
	Description string         `json:"description"`
	Parameters  map[string]any `json:"parameters"`
}

// The tools that are not actions.
const (
	ToolAnswer   = "disclosure_answer"
	ToolIdentify = "disclosure_identify"
	ToolField    = "disclosure_field"
	ToolNeed     = "disclosure_need"
	ToolPerson   = "disclosure_person"
	ToolResume   = "disclosure_resume"
	ToolActFor   = "disclosure_act_for"
	ToolExit     = "disclosure_exit"
)

type schema = map[string]any

// Tools returns the model's tools. Of a spec's prose they hold only each about.
func Tools(p *policy.Policy) []Tool {
	person := "The caller wants to speak to a person."
	if p.Handoff == nil {
		person += " This line cannot put them through, so never offer that."
	}
	tools := []Tool{
		{ToolAnswer, "Says what the caller's words mean for the open question, or for the call. Use someone_else at any time if they are not the customer, " +
			"dont_know if they cannot or will not answer, cancel if they withdraw their request, goodbye if they have finished the call, " +
			"wait if they need time, repeat if they did not hear the runtime (say your own words again yourself), and unclear if the words make no sense, or are music or a recording.", object(schema{
			"meaning": choice("", meaningNames),
			"value": text("With the meaning value: the answer alone, in the caller's own words. Also give a passphrase that they say unasked, so that it is wiped. " +
				"With cancel: its place among the waiting requests, such as 2, if it is not the first."),
		}, "meaning")},
		identifyTool(p),
		{ToolPerson, person, object(nil)},
		{ToolResume, "Goes back to the open question, after you have answered something else.", object(nil)},
		{ToolNeed, "Has the caller checked up to a stage or a tier, for a task of your own.", object(schema{
			"stage": choice("", names(p.Stages[1:], func(s *policy.Stage) string { return s.Name })),
			"tier":  choice("", p.Tiers[1:]),
		})},
	}
	if exits := slices.DeleteFunc(slices.Clone(p.Exits), func(e *policy.Exit) bool { return !chosenByModel(e) }); len(exits) > 0 {
		about := names(exits, func(e *policy.Exit) string { return e.Name + ": " + e.About })
		tools = append(tools, Tool{ToolExit, "Leaves the script at once. Call it whenever one of these is true, and say nothing: the runtime has the words.",
			object(schema{"name": choice(strings.Join(about, "\n"), names(exits, func(e *policy.Exit) string { return e.Name }))}, "name")})
	}
	if fields, about := spokenFields(p); len(fields) > 0 {
		tools = append(tools, Tool{ToolField, "Gets a fact that the caller asks for. The caller is checked first, if need be.",
			object(schema{"field": choice(about, fields)}, "field")})
	}
	if len(p.Roles) > 0 {
		tools = append(tools, Tool{ToolActFor, "Call this before the tools that are for someone else, or for the caller again. " +
			"Called alone, it moves the open request to that person. They may be: " +
			strings.Join(names(p.Roles, func(r *policy.Role) string { return cmp.Or(r.About, r.Name) }), " "),
			object(schema{
				"who":     text(`That person as the caller named them, or "self".`),
				"instead": described(schema{"type": "boolean"}, "True if the open request was meant for that person."),
			})})
	}
	for _, a := range p.Actions {
		inputs := schema{}
		for _, in := range a.Inputs {
			inputs[in.Name] = inputSchema(p, in)
		}
		tools = append(tools, Tool{a.Name, a.About, object(inputs)})
	}
	return tools
}

func spokenFields(p *policy.Policy) (fields []string, about string) {
	var notes []string
	for _, f := range p.Fields {
		if f.Speak == policy.Never {
			continue
		}
		fields = append(fields, f.Name)
		if f.About != "" {
			notes = append(notes, f.Name+": "+f.About)
		}
	}
	return fields, strings.Join(notes, "\n")
}

func inputSchema(p *policy.Policy, in *policy.Input) schema {
	if hasWhole(in) && in.Type != policy.TypeInt {
		return formSchema(in.Form, strings.TrimSpace(in.About+` Write "all" if the caller means the whole of it.`))
	}
	if in.Record == "" {
		return formSchema(in.Form, in.About)
	}
	record, parts := p.Record(in.Record), schema{}
	for _, part := range record.Parts {
		parts[part] = formSchema(record.Types[part], "")
	}
	if in.Provenance.OnFile != nil {
		parts["on_file"] = schema{"type": "boolean", "description": "True if the caller asks for their usual one, and does not state it. False, alone, if they want another and have not said which."}
		parts["all"] = schema{"type": "boolean", "description": "True if the caller means all of theirs."}
	}
	return described(object(parts), strings.TrimSpace(in.About+" "+record.About))
}

func formSchema(form policy.Form, about string) schema {
	switch {
	case len(form.Values) > 0:
		return choice(about, form.Values)
	case form.Type == policy.TypeInt:
		return described(schema{"type": "integer"}, about)
	case form.Type == policy.TypeBool:
		return described(schema{"type": "boolean"}, about)
	case form.Type == policy.TypeList:
		return described(schema{"type": "array", "items": text("")}, about)
	}
	return text(strings.TrimSpace(about + " " + form.Hint()))
}

func object(properties schema, required ...string) schema {
	if properties == nil {
		properties = schema{}
	}
	s := schema{"type": "object", "properties": properties}
	if required != nil {
		s["required"] = required
	}
	return s
}

func text(about string) schema { return described(schema{"type": "string"}, about) }

func choice(about string, values []string) schema {
	return described(schema{"type": "string", "enum": values}, about)
}

func described(s schema, about string) schema {
	if about != "" {
		s["description"] = about
	}
	return s
}
