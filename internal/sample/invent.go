package sample

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"disclosegen/guard/policy"
	"disclosegen/guard/value"
)

const firstCustomer, otherPerson = "Sam Sample", "Alex Example"

type object = map[string]any

// invented is a customer as the file has them.
type invented struct {
	Number     string   `yaml:"number,omitempty"`
	Identifier any      `yaml:"identifier,omitempty"`
	Answers    object   `yaml:"answers,omitempty"`
	Fields     object   `yaml:"fields,omitempty"`
	Records    object   `yaml:"records,omitempty"`
	Actions    object   `yaml:"actions,omitempty"`
	ActsFor    []object `yaml:"acts_for,omitempty"`
}

// Invented returns the sample whose file [Invent] writes.
func Invented(p *policy.Policy) (*Sample, error) { return Parse(p, "the made-up sample", Invent(p)) }

// Invent returns a sample file with a plainly made-up customer, who has a value for
// everything in the spec, and someone to act for in each role.
func Invent(p *policy.Policy) []byte {
	v := newInventor(p)
	first := v.customer(firstCustomer)
	first.Number, first.Identifier, first.Answers = "+15550100", inventAnswers(p.IdentifierQuestions(), "100200"), object{}
	for _, f := range p.Factors {
		if f.Sent {
			first.Answers[f.Name] = inventAnswers(f.Questions(), "246810")
		} else if !f.Compared() {
			first.Answers[f.Name] = inventAnswers(f.Questions(), "blue heron")
		}
	}
	customers := object{"sample-1": first}
	for i, role := range p.Roles {
		id, name := fmt.Sprint("sample-", i+2), []string{"Alex", "Robin", "Kim"}[i%3]+" Sample"
		customers[id] = v.customer(name)
		first.ActsFor = append(first.ActsFor, object{"customer": id, "role": role.Name, "label": name})
	}
	file := object{"customers": customers}
	for _, key := range []string{"facts", "context"} {
		if fields := v.fields(key, firstCustomer); len(fields) > 0 {
			file[key] = fields
		}
	}
	text := bytes.NewBufferString("# Made-up customers, for disclosegen play --sample.\n")
	encoder := yaml.NewEncoder(text)
	encoder.SetIndent(2)
	_ = encoder.Encode(file) // plain values cannot fail
	return text.Bytes()
}

// inventor picks values that meet no condition, where it can, so that a first call goes well.
type inventor struct {
	*policy.Policy
	conditions map[string][]condition // by field, by record.part, or by an action and an input or a value of its quote
}

type condition struct {
	policy.Test
	scope policy.Scope
}

func newInventor(p *policy.Policy) inventor {
	v := inventor{p, map[string][]condition{}}
	add := func(test policy.Test, a *policy.Action) {
		for _, s := range test.Subjects() {
			key := s.Field
			if input, part, isPart := strings.Cut(s.Input, "."); isPart {
				key = a.Input(input).Record + "." + part
			} else if name := s.Input + s.Quote; name != "" {
				key = a.Name + " " + name
			}
			v.conditions[key] = append(v.conditions[key], condition{test, policy.Scope{Policy: p, Action: a}})
		}
	}
	var unless []*policy.Condition
	for _, s := range p.Stages {
		unless = append(unless, s.Unless...)
	}
	for _, f := range p.Factors {
		unless = append(unless, f.Unless...)
	}
	for _, f := range p.Fields {
		unless = append(unless, f.Unless...)
	}
	for _, c := range unless {
		add(c.Test, nil)
	}
	for _, a := range p.Actions {
		for _, when := range a.When {
			add(when.Test, a)
		}
	}
	return v
}

// quiet returns the usual value, or else the first that meets none of the simple conditions on it.
func (v inventor) quiet(key string, usual any, form policy.Form) any {
	conditions := slices.DeleteFunc(slices.Clone(v.conditions[key]), func(c condition) bool { return len(c.Subjects()) > 1 })
	candidates := []any{usual}
	for _, text := range form.Values {
		candidates = append(candidates, text)
	}
	for _, c := range conditions {
		for _, sample := range c.Samples(c.scope) {
			candidates = append(candidates, sample.Value)
		}
	}
	for _, candidate := range candidates {
		facts := func(policy.Subject) (any, bool) { return candidate, true }
		if !value.IsInvalid(form.FitHeld(candidate)) && !slices.ContainsFunc(conditions, func(c condition) bool { return c.Holds(facts) }) {
			return candidate
		}
	}
	return usual
}

func (v inventor) fields(under, person string) object {
	fields := object{}
	for _, f := range v.Fields {
		if section(f) == under {
			fields[f.Name] = v.quiet(f.Name, inventValue(f.Name, f.Label, f.Form, person), f.Form)
		}
	}
	return fields
}

func (v inventor) customer(name string) *invented {
	c := &invented{Fields: v.fields("fields", name), Records: object{}, Actions: object{}}
	if f := v.NameField(); f != nil && f.InProfile() && !f.Typed() && !strings.Contains(name, fmt.Sprint(c.Fields[f.Name])) {
		c.Fields[f.Name] = name // whatever the field is called, callers are asked if this is them
	}
	for _, r := range v.Records {
		c.Records[r.Name] = []object{v.record(r)}
	}
	for _, a := range v.Actions {
		if action := v.action(a); len(action) > 0 {
			c.Actions[a.Name] = action
		}
	}
	return c
}

func (v inventor) action(a *policy.Action) object {
	action, returns, quote := object{}, object{}, object{}
	for _, r := range a.Returns {
		if r.Record == "" {
			returns[r.Name] = inventValue(r.Name, r.Label, r.Form, otherPerson)
		} else {
			returns[r.Name] = v.record(v.Record(r.Record))
		}
		action["returns"] = returns
	}
	for _, q := range a.Quote {
		quote[q.Name] = v.quiet(a.Name+" "+q.Name, inventValue(q.Name, q.Label, q.Form, otherPerson), q.Form)
		action["quote"] = quote
	}
	return action
}

func (v inventor) record(r *policy.Record) object {
	parts := object{}
	for i, part := range r.Parts {
		usual := inventValue(part, "", r.Form(i), otherPerson)
		if len(r.Parts) == 1 && !r.Form(0).Typed() {
			usual = inventValue(r.Name, "number", r.Form(0), otherPerson) // most are the end of a number
		}
		parts[part] = v.quiet(r.Name+"."+part, usual, r.Form(i))
	}
	return parts
}

// inventAnswers gives plain for a question with no name and no type.
func inventAnswers(questions []*policy.Question, plain string) any {
	answers := object{}
	for _, q := range questions {
		if q.Compared() {
			continue // its answer is among the fields
		}
		answer := inventValue(q.Name, q.Label, q.Form, firstCustomer)
		switch {
		case q.Name != "":
			answers[q.Name] = answer
		case q.Typed():
			return answer
		default:
			return plain
		}
	}
	return answers
}
