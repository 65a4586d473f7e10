package openapi

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"disclosegen/guard/policy"
)

// schema is a Schema Object of OpenAPI 3.0, which more tools read than 3.1.
type schema struct {
	Ref         string            `yaml:"$ref,omitempty"`
	Description string            `yaml:"description,omitempty"`
	Type        string            `yaml:"type,omitempty"`
	Format      string            `yaml:"format,omitempty"`
	Pattern     string            `yaml:"pattern,omitempty"`
	Nullable    bool              `yaml:"nullable,omitempty"`
	Enum        []any             `yaml:"enum,omitempty,flow"`
	Items       *schema           `yaml:"items,omitempty"`
	AllOf       []schema          `yaml:"allOf,omitempty"`
	Required    []string          `yaml:"required,omitempty,flow"`
	Properties  map[string]schema `yaml:"properties,omitempty"`
	Others      any               `yaml:"additionalProperties,omitempty"`
}

type properties = map[string]schema

func text(about string) schema { return schema{Type: "string", Description: about} }

func listOf(item schema) schema { return schema{Type: "array", Items: &item} }

func ref(name string) schema { return schema{Ref: "#/components/schemas/" + name} }

// object has no other keys, and needs each of its own but the optional ones. A key that
// may be null is optional too, because datamodel-code-generator refuses null for a required one.
func object(all properties, optional ...string) schema {
	required := slices.DeleteFunc(slices.Sorted(maps.Keys(all)), func(name string) bool {
		return all[name].Nullable || slices.Contains(optional, name)
	})
	return schema{Type: "object", Properties: all, Required: required, Others: false}
}

func (s schema) about(description string) schema {
	s.Description = strings.TrimSpace(description + " " + s.Description)
	return s
}

func (s schema) orNull() schema {
	s.Nullable = true
	if s.Enum != nil {
		s.Enum = append(s.Enum, nil)
	}
	return s
}

func (s schema) among(values []string) schema {
	for _, v := range values {
		s.Enum = append(s.Enum, v)
	}
	return s
}

func typed(form policy.Form) schema {
	if form.Digits > 0 {
		return schema{Type: "string", Pattern: fmt.Sprintf("^[0-9]{%d}$", form.Digits)}
	}
	switch form.Type {
	case policy.TypeMoney:
		return typed(policy.Form{Type: policy.TypeDecimal}).about("In " + form.Currency + ".")
	case policy.TypeTime:
		return schema{Type: "string", Pattern: `^([01][0-9]|2[0-3]):[0-5][0-9](:00)?$`}
	case policy.TypeInt:
		return schema{Type: "integer", Format: "int64"}
	case policy.TypeDecimal:
		return schema{Type: "string", Pattern: `^-?[0-9]{1,18}(\.[0-9]{1,18})?$`}
	case policy.TypeDate:
		return schema{Type: "string", Format: "date"}
	case policy.TypeBool:
		return schema{Type: "boolean"}
	case policy.TypeList:
		return listOf(text(""))
	}
	return text("").among(form.Values)
}

func record(r *policy.Record) schema {
	parts := properties{}
	for _, name := range r.Parts {
		parts[name] = typed(r.Types[name])
		if slices.Contains(r.Optional, name) {
			parts[name] = parts[name].orNull()
		}
	}
	return object(parts, r.Optional...).about(r.About)
}

// answers is one text for a question with no name, and otherwise a text for each question.
func answers(questions []*policy.Question, needsAll bool) schema {
	all := properties{}
	for _, q := range questions {
		answer := typed(q.Form)
		if q.Type == policy.TypeInt { // every answer is sent as a text
			answer = schema{Type: "string", Pattern: `^-?[0-9]+$`}
		}
		answer = answer.about(q.About)
		if q.Name == "" {
			return answer
		}
		all[q.Name] = answer
	}
	if needsAll {
		return object(all)
	}
	return object(all, slices.Collect(maps.Keys(all))...)
}
