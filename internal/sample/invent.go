package sample

import (
	"bytes"
	"strings"

	"go.yaml.in/yaml/v3"

	"disclosegen/templates/guard/policy"
)

type object = map[string]any

// Invent returns a sample file with one plainly made-up customer, who has a value for everything in the spec.
func Invent(p *policy.Policy) []byte {
	var c struct {
		Number     string `yaml:"number"`
		Identifier any    `yaml:"identifier"`
		Answers    object `yaml:"answers,omitempty"`
		Fields     object `yaml:"fields,omitempty"`
		Records    object `yaml:"records,omitempty"`
		Actions    object `yaml:"actions,omitempty"`
	}
	c.Number, c.Identifier = "+15550100", "100200"
	c.Answers, c.Fields, c.Records, c.Actions = object{}, object{}, object{}, object{}
	file := object{"customers": object{"sample-1": &c}}
	facts := object{}
	for _, f := range p.Fields {
		switch v := inventValue(f.Name, f.Type, f.Values); {
		case f.IsFact():
			facts[f.Name], file["facts"] = v, facts
		case f == p.NameField() && f.Type == policy.TypeText && len(f.Values) == 0:
			c.Fields[f.Name] = "Sam Sample"
		default:
			c.Fields[f.Name] = v
		}
	}
	for _, f := range p.Factors {
		c.Answers[f.Name] = inventAnswer(f)
	}
	for _, r := range p.Records {
		c.Records[r.Name] = []object{inventRecord(r)}
	}
	for _, a := range p.Actions {
		returns := object{}
		for _, r := range a.Returns {
			returns[r.Name], c.Actions[a.Name] = inventValue(r.Name, r.Type, nil), object{"returns": returns}
		}
	}
	text := bytes.NewBufferString("# A made-up customer, for disclosegen play --sample.\n")
	encoder := yaml.NewEncoder(text)
	encoder.SetIndent(2)
	_ = encoder.Encode(file) // plain values cannot fail
	return text.Bytes()
}

func inventValue(name string, t policy.Type, among []string) any {
	text := "sample " + strings.ReplaceAll(name, "_", " ")
	switch {
	case len(among) > 0:
		return among[0]
	case t == policy.TypeList:
		return []string{text + " one", text + " two"}
	case t == policy.TypeText:
		return text
	}
	return map[policy.Type]any{policy.TypeInt: 12, policy.TypeDecimal: "1234.50", policy.TypeDate: "1990-01-31", policy.TypeBool: false}[t]
}

func inventAnswer(f *policy.Factor) any {
	switch {
	case f.Digits > 0:
		return strings.Repeat("2468101357", 4)[:f.Digits]
	case f.Sent:
		return "246810"
	}
	return "blue heron"
}

func inventRecord(r *policy.Record) object {
	if len(r.Parts) == 1 {
		return object{r.Parts[0]: "4242"} // most are the end of a number, and the runtime hears digits
	}
	parts := object{}
	for _, part := range r.Parts {
		parts[part] = inventValue(part, policy.TypeText, nil)
	}
	return parts
}
