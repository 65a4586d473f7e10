package sample

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"go.yaml.in/yaml/v3"

	"disclosegen/templates/guard"
	"disclosegen/templates/guard/match"
	"disclosegen/templates/guard/policy"
	"disclosegen/templates/guard/value"
)

// longAgo is when a record was put on file, if the sample does not say.
var longAgo = time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC)

// Parse reads a sample file, and checks it against the spec. An error starts with its place in the file.
func Parse(p *policy.Policy, name string, data []byte) (*Sample, error) {
	var root, more yaml.Node
	documents := yaml.NewDecoder(bytes.NewReader(data))
	for _, document := range []*yaml.Node{&root, &more} {
		if err := documents.Decode(document); err != nil && !errors.Is(err, io.EOF) {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	r, s := &parser{reader{name: name}, p}, &Sample{policy: p}
	if len(more.Content) > 0 && !child(more.Content[0], "").empty() {
		r.fail(&more, "a sample is one YAML document; remove this ---")
	}
	for _, n := range root.Content {
		top := r.mapping(child(n, "a sample"), "customers", "facts", "reference_prefix")
		s.facts, s.prefix = r.fields(top["facts"], true), cmp.Or(r.text(top["reference_prefix"]), "REF-")
		for _, n := range r.entries(top["customers"], nil) {
			s.Customers = append(s.Customers, r.customer(n, s))
		}
	}
	if r.err == nil && len(s.Customers) == 0 {
		r.err = fmt.Errorf("%s has no customers; 'disclosegen play SPEC --print-sample' prints a file to start from", name)
	}
	return s, r.err
}

type parser struct {
	reader
	policy *policy.Policy
}

// names never returns nil, which would allow any key.
func names[T any](rows []*T, name func(*T) string) []string {
	all := []string{}
	for _, row := range rows {
		if name(row) != "" {
			all = append(all, name(row))
		}
	}
	return all
}

func (r *parser) customer(n node, earlier *Sample) *Customer {
	keys := r.mapping(n, "number", "identifier", "answers", "fields", "records", "actions")
	c := &Customer{
		ID: n.key, Number: match.Number(r.text(keys["number"])), Identifier: r.text(keys["identifier"]),
		Answers: map[string]string{}, Records: map[string][]policy.OnFile{},
		fields: r.fields(keys["fields"], false), receipts: map[string]guard.Receipt{},
	}
	if number := keys["number"]; c.Number == "" && !number.empty() {
		r.fail(number.Node, "number is %q, but must be a phone number, such as +15550100", number.Value)
	}
	if twin := earlier.find(func(other *Customer) bool {
		return c.Number != "" && c.Number == other.Number || match.Secret(c.Identifier, other.Identifier)
	}); twin.ID != "" {
		r.fail(n.Node, "%s has the same number or identifier as %s", c.ID, twin.ID)
	}
	for _, n := range r.entries(keys["answers"], names(r.policy.Factors, func(f *policy.Factor) string { return f.Name })) {
		c.Answers[n.key] = r.answer(n, r.policy.Factor(n.key))
	}
	for _, n := range r.entries(keys["records"], names(r.policy.Records, func(r *policy.Record) string { return r.Name })) {
		for _, item := range items(n) {
			c.Records[n.key] = append(c.Records[n.key], r.record(item, r.policy.Record(n.key)))
		}
	}
	for _, n := range r.entries(keys["actions"], names(r.policy.Actions, func(a *policy.Action) string { return a.Name })) {
		c.receipts[n.key] = r.receipt(n, r.policy.Action(n.key))
	}
	return c
}

func (r *parser) fields(n node, facts bool) map[string]any {
	values := map[string]any{}
	for _, n := range r.entries(n, names(r.policy.Fields, func(f *policy.Field) string { return f.Name })) {
		f := r.policy.Field(n.key)
		if values[f.Name] = r.value(n, f.Type, f.Values); f.IsFact() != facts {
			r.fail(n.Node, "%s belongs under %s", f.Name, map[bool]string{true: "facts", false: "a customer's fields"}[f.IsFact()])
		}
	}
	return values
}

func (r *parser) answer(n node, f *policy.Factor) string {
	written, whole := f.Written(r.text(n))
	if !whole {
		r.fail(n.Node, "%s is %q, which is not a whole answer to that factor, so no caller could give it", n.key, n.Value)
	}
	return written
}

func (r *parser) record(n node, record *policy.Record) policy.OnFile {
	held := policy.OnFile{Since: longAgo}
	if n.Kind == yaml.ScalarNode && len(record.Parts) == 1 {
		held.Parts = value.Parts{r.text(n)}
		return held
	}
	keys := r.mapping(n, append(slices.Clip(record.Parts), "since")...)
	for _, part := range record.Parts {
		if keys[part].Node == nil {
			r.fail(n.Node, "this %s has no %s", record.Name, part)
		}
		held.Parts = append(held.Parts, r.text(keys[part]))
	}
	switch since := keys["since"]; {
	case since.empty() || slices.Contains(record.Parts, "since"):
	case since.Value == "unknown":
		held.Since = time.Time{}
	default:
		held.Since = value.As[value.Date](r.value(since, policy.TypeDate, nil)).Time()
	}
	return held
}

func (r *parser) receipt(n node, a *policy.Action) guard.Receipt {
	keys := r.mapping(n, "returns", "decline")
	receipt := guard.Receipt{Returns: map[string]any{}}
	declines := append(names(a.Declines, func(d *policy.Decline) string { return d.Name }), "refused")
	receipt.Decline = value.As[string](value.Among(declines, r.value(keys["decline"], policy.TypeText, declines)))
	for _, n := range r.entries(keys["returns"], names(a.Returns, func(r *policy.Return) string { return r.Name })) {
		receipt.Returns[n.key] = r.value(n, a.Return(n.key).Type, nil)
	}
	return receipt
}
