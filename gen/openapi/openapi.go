// Package openapi describes the HTTP backend that serve calls for a spec.
package openapi

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"disclosegen/gen"
	"disclosegen/guard"
	"disclosegen/guard/policy"
)

type mapping = map[string]any

type document struct {
	OpenAPI    string    `yaml:"openapi"`
	Info       info      `yaml:"info"`
	Servers    []mapping `yaml:"servers"`
	Security   []mapping `yaml:"security"`
	Paths      mapping   `yaml:"paths"`
	Components mapping   `yaml:"components"`

	policy  *policy.Policy
	schemas properties
}

// The document's other objects are structs, so that their keys come in the order in which people read them.
type (
	info      struct{ Title, Version, Description string }
	operation struct {
		Summary     string          `yaml:"summary"`
		Description string          `yaml:"description"`
		ID          string          `yaml:"operationId"`
		Request     body            `yaml:"requestBody"`
		Responses   map[string]body `yaml:"responses"`
	}
	body struct {
		Description string  `yaml:"description,omitempty"`
		Required    bool    `yaml:"required,omitempty"`
		Content     mapping `yaml:"content,omitempty"`
	}
)

// Generate returns the OpenAPI document, as a file of this name.
func Generate(p *policy.Policy, name string) ([]gen.File, error) {
	if ext := strings.ToLower(path.Ext(name)); ext != ".yaml" && ext != ".yml" {
		return nil, errors.New("--openapi writes one YAML file, so give it a name such as backend.yaml")
	}
	d := &document{
		OpenAPI: "3.0.3",
		Info: info{Title: "The backend of " + p.Service, Version: "1", Description: "What disclosegen serve asks of the " +
			"team's own systems. It holds no policy. Any status but 200 is a failure, and the caller is told that the service is unavailable."},
		Servers:  []mapping{{"url": "/", "description": "Wherever the flag --backend of disclosegen serve points."}},
		Security: []mapping{{"token": []string{}}},
		Paths:    mapping{},
		policy:   p,
		schemas:  properties{},
	}
	d.name("Call", d.call())
	d.Components = mapping{"schemas": d.schemas, "securitySchemes": mapping{
		"token": mapping{"type": "http", "scheme": "bearer", "description": "The value of DISCLOSURE_BACKEND_TOKEN."},
	}}
	d.addLookups()
	d.addPeople()
	for _, r := range p.Records {
		d.addRecord(r)
		d.name(recordName(r.Name), record(r))
	}
	for _, f := range p.Factors {
		d.addFactor(f)
	}
	for _, a := range p.Actions {
		d.addAction(a)
	}
	content := bytes.NewBufferString("# " + gen.Notice + "\n")
	encoder := yaml.NewEncoder(content)
	encoder.SetIndent(2)
	err := encoder.Encode(d)
	return []gen.File{{Path: name, Content: content.Bytes()}}, err
}

var customer = text("Your own key for the customer.")

func (d *document) add(route, description string, request properties, reply schema) {
	request["call"] = ref("Call")
	content := func(s schema) mapping { return mapping{"application/json": mapping{"schema": s}} }
	d.Paths["/"+route] = mapping{"post": operation{
		Summary:     strings.NewReplacer("/", ": ", "_", " ").Replace(route),
		Description: description,
		ID:          strings.ReplaceAll(route, "/", "_"),
		Request:     body{Required: true, Content: content(d.name(title(route)+"Request", object(request)))},
		Responses: map[string]body{
			"200": {Description: "The answer.", Content: content(d.name(title(route)+"Reply", reply))},
			"401": {Description: "The bearer token is missing or wrong."},
		},
	}}
}

func (d *document) call() schema {
	context, factors := properties{}, []string{}
	for _, f := range d.policy.Fields {
		if f.From == policy.FromCall {
			context[f.Name] = text(f.About)
		}
	}
	for _, f := range d.policy.Factors {
		factors = append(factors, f.Name)
	}
	return object(properties{
		"id":      text("The call's ID."),
		"number":  text("The calling number, or null if it is withheld.").orNull(),
		"context": object(context, slices.Collect(maps.Keys(context))...).about("What the channel said when the call began."),
		"tier":    text("The tier that the call holds.").among(d.policy.Tiers),
		"passed":  listOf(text("").among(factors)).about("The factors that the caller has passed."),
		"caller":  text("The customer whom the call is tied to, or null.").orNull(),
		"role":    text("The role in which the caller acts.").among(append([]string{policy.Self}, d.roles()...)),
	})
}

func (d *document) roles() (names []string) {
	for _, role := range d.policy.Roles {
		names = append(names, role.Name)
	}
	return names
}

func (d *document) addPeople() {
	if len(d.policy.Roles) > 0 {
		subject := object(properties{"customer": customer, "role": text("").among(d.roles()), "label": text("What the caller hears them called.")})
		d.add("subjects", "Lists whom a customer may act for.", properties{"customer": customer}, object(properties{"subjects": listOf(subject)}))
	}
	if d.policy.Handoff != nil {
		d.add("handoff", "Tells a person of the caller who is being put through to them.", properties{
			"customer": text("Who the caller was shown to be, or null.").orNull(),
			"reason":   text("Why the caller is put through.").among(guard.HandoffReasons(d.policy.Exits)),
			"requests": listOf(object(properties{"action": text(""), "result": text(""), "reference": text("")}, "reference")).
				about("What was and was not done on the call."),
		}, object(nil))
	}
}

func (d *document) addLookups() {
	facts, profile := properties{}, properties{}
	for _, f := range d.policy.Fields {
		if field := typed(f.Form).orNull().about(f.About); f.IsFact() {
			facts[f.Name] = field
		} else if f.InProfile() {
			profile[f.Name] = field
		}
	}
	if len(facts) > 0 {
		d.add("facts", "Gives what may be said to anyone.", properties{}, object(properties{"fields": object(facts)}))
	}
	if len(profile) > 0 {
		d.add("profile", "Gives a customer's fields. One that is null is never spoken.",
			properties{"customer": customer}, object(properties{"fields": object(profile)}))
	}
	found := object(properties{"customer": text("Your own key for the customer, or null for nobody.").orNull()})
	if d.policy.NameField() != nil {
		d.add("by_number", "Finds the one customer with this number.", properties{"number": text("Digits, with any leading +.")}, found)
	}
	if d.policy.Identifier.Compared() {
		d.addCandidates(profile)
	} else {
		d.add("by_identifier", "Finds the customer whom a caller names.", properties{"identifier": answers(d.policy.IdentifierQuestions(), true)}, found)
	}
}

func (d *document) addCandidates(profile properties) {
	fields := properties{}
	for _, q := range d.policy.Identifier.ComparedParts() {
		fields[q.Field] = profile[q.Field]
	}
	candidate := d.name("Candidate", object(properties{"customer": customer, "fields": object(fields)}))
	d.add("by_identifier", fmt.Sprintf("Lists every customer who has these parts of an identifier. The gate picks the one whose fields match what the caller said. "+
		"With more than %d, it finds nobody.", policy.MaxCandidates),
		properties{"identifier": answers(d.policy.Identifier.ExactParts(), true)}, object(properties{"candidates": listOf(candidate)}))
}

func (d *document) addRecord(r *policy.Record) {
	since := schema{Type: "string", Format: "date-time", Description: "When it was added or last changed, or null if that is not known."}
	d.add("records/"+r.Name, "Gives each "+r.Name+" that is on file for a customer.", properties{"customer": customer},
		object(properties{"records": listOf(object(properties{"parts": ref(recordName(r.Name)), "since": since.orNull()}))}))
}

func (d *document) addFactor(f *policy.Factor) {
	if f.Compared() {
		return // the gate compares its answers with the profile
	}
	send, check := properties{"customer": customer}, properties{"customer": customer}
	if given := answers(f.Questions(), f.Needed() == len(f.Of)); len(f.Of) > 0 {
		check["answers"] = given.about("Each that is given must be right. Never log them.")
	} else {
		check["answer"] = given.about("Never log it.")
	}
	if f.SentTo != nil {
		send["to"] = ref(recordName(f.SentTo.Record))
	}
	if f.PerAction {
		id := text("The code is good only under this ID.")
		check["approval"] = object(properties{"id": id})
		send["approval"] = object(properties{"id": id, "action": text(""), "inputs": {Type: "object", Others: true,
			Description: `The inputs as the caller gave them, to be named in the message. A record may be {"on_file": true}.`}})
	}
	if f.Sent {
		d.add("send/"+f.Name, "Sends the customer a fresh code.", send, object(nil))
	}
	d.add("check/"+f.Name, "Checks an answer. The gate counts the attempts.", check, object(properties{"right": typed(policy.Form{Type: policy.TypeBool})}))
}
