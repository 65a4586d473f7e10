package sample

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"go.yaml.in/yaml/v3"

	"disclosegen/guard"
	"disclosegen/guard/match"
	"disclosegen/guard/policy"
	"disclosegen/guard/value"
)

// longAgo is when a record was put on file, if the sample does not say.
var longAgo = time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC)

// Parse reads a sample file, and checks it against the spec. An error starts with its place in the file.
func Parse(p *policy.Policy, name string, data []byte) (*Sample, error) {
	root, err := readDocument(name, data)
	if err != nil {
		return nil, err
	}
	r := &parser{reader: reader{name: name}, policy: p, ids: map[string]bool{}}
	s := &Sample{policy: p, Context: map[string]string{}, directory: newDirectory()}
	for _, n := range root.Content {
		top := r.mapping(child(n, "a sample"), "customers", "facts", "context", "reference_prefix")
		s.facts, s.prefix = r.fields(top["facts"]), cmp.Or(r.text(top["reference_prefix"]), "REF-")
		for name, v := range r.fields(top["context"]) {
			if v != nil {
				s.Context[name] = fmt.Sprint(v)
			}
		}
		customers := r.entries(top["customers"], nil)
		for _, n := range customers {
			r.ids[n.key] = true
		}
		for _, n := range customers {
			c := r.customer(n, s.directory)
			s.Customers = append(s.Customers, c)
			s.add(c)
			if r.err != nil {
				return nil, r.err
			}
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
	ids    map[string]bool // of the customers
}

// names never returns nil, which would allow any key.
func names[T any](rows []*T, name func(*T) string) []string {
	all := []string{}
	for _, row := range rows {
		all = append(all, name(row))
	}
	return all
}

func (r *parser) customer(n node, earlier directory) *Customer {
	keys := r.mapping(n, "number", "identifier", "answers", "fields", "records", "actions", "acts_for")
	c := &Customer{
		ID: n.key, Number: match.Number(r.text(keys["number"]), r.policy.Region()), Identifier: r.answers(keys["identifier"], r.policy.IdentifierQuestions()),
		Answers: map[string]policy.Answers{}, Records: map[string][]policy.OnFile{},
		fields: r.fields(keys["fields"]), replies: map[string][]*reply{},
	}
	c.addAnswersInFields(r.policy)
	if number := keys["number"]; c.Number == "" && !number.empty() {
		r.fail(number.Node, "number is %q, but must be a phone number, such as +15550100", number.Value)
	}
	if twins := earlier.identified(c.Identifier); twins != nil {
		r.fail(n.Node, "%s has the same identifier as %s", c.ID, twins[0].ID)
	}
	for _, n := range r.entries(keys["answers"], names(r.policy.Factors, func(f *policy.Factor) string { return f.Name })) {
		c.Answers[n.key] = r.answers(n, r.policy.Factor(n.key).Questions())
	}
	for _, n := range r.entries(keys["records"], names(r.policy.Records, func(r *policy.Record) string { return r.Name })) {
		for _, item := range items(n) {
			c.Records[n.key] = append(c.Records[n.key], r.record(item, r.policy.Record(n.key)))
		}
	}
	for _, n := range r.entries(keys["actions"], names(r.policy.Actions, func(a *policy.Action) string { return a.Name })) {
		c.replies[n.key] = r.replies(n, r.policy.Action(n.key))
	}
	for _, n := range items(keys["acts_for"]) {
		c.ActsFor = append(c.ActsFor, r.subject(n))
	}
	return c
}

// addAnswersInFields notes the answer to each question that has a field, for whoever plays the customer.
func (c *Customer) addAnswersInFields(p *policy.Policy) {
	add := func(answers policy.Answers, questions []*policy.Question) policy.Answers {
		for _, q := range questions {
			if v := c.fields[q.Field]; v != nil {
				answers[q.Name] = value.Text(v)
			}
		}
		return answers
	}
	if len(c.Identifier) > 0 {
		add(c.Identifier, p.Identifier.ComparedParts())
	}
	for _, f := range p.Factors {
		if f.Compared() {
			c.Answers[f.Name] = add(policy.Answers{}, f.Of)
		}
	}
}

func (r *parser) subject(n node) guard.Subject {
	keys, roles := r.mapping(n, "customer", "role", "label"), names(r.policy.Roles, func(r *policy.Role) string { return r.Name })
	s := guard.Subject{Customer: r.text(keys["customer"]), Role: r.text(keys["role"]), Label: r.text(keys["label"])}
	if !r.ids[s.Customer] || !slices.Contains(roles, s.Role) || s.Label == "" {
		r.fail(n.Node, "each of acts_for needs a customer from this file, a role from the spec, and a label")
	}
	return s
}

// section returns the key under which a sample gives a field.
func section(f *policy.Field) string {
	switch {
	case f.IsFact():
		return "facts"
	case f.InProfile():
		return "fields"
	}
	return "context"
}

func (r *parser) fields(under node) map[string]any {
	values := map[string]any{}
	for _, n := range r.entries(under, nil) {
		switch f := r.policy.Field(n.key); {
		case f == nil:
			own := slices.DeleteFunc(slices.Clone(r.policy.Fields), func(f *policy.Field) bool { return section(f) != under.key })
			r.entries(under, names(own, func(f *policy.Field) string { return f.Name })) // which fails, and lists them
			return nil
		case section(f) != under.key:
			r.fail(n.Node, "%s belongs under %s, not %s", f.Name, section(f), under.key)
		default:
			values[f.Name] = r.value(n, f.Form)
		}
	}
	return values
}

// answers reads one text for a question with no name, and otherwise a text for each question.
func (r *parser) answers(n node, questions []*policy.Question) policy.Answers {
	given, answers := map[string]node{"": n}, policy.Answers{}
	if questions[0].Name != "" {
		given = r.mapping(n, names(questions, func(q *policy.Question) string { return q.Name })...)
	}
	for _, q := range questions {
		switch n := given[q.Name]; {
		case n.empty():
		case q.Compared():
			r.fail(n.Node, "the answer to %s is compared with the field %s; move it there, under fields", q.Name, q.Field)
		default:
			answers[q.Name] = r.written(n, q.Form)
		}
	}
	return answers
}

func (r *parser) written(n node, form policy.Form) string {
	written := value.Text(form.Value(r.text(n)))
	if written == "" {
		r.misfit(n, form)
	}
	return written
}

func (r *parser) record(n node, record *policy.Record) policy.OnFile {
	keys := map[string]node{record.Parts[0]: n}
	if n.Kind != yaml.ScalarNode || len(record.Parts) > 1 {
		keys = r.mapping(n, append(slices.Clip(record.Parts), "since")...)
	}
	held := policy.OnFile{Parts: make(value.Parts, len(record.Parts)), Since: longAgo}
	for i, name := range record.Parts {
		if part := keys[name]; !part.empty() {
			r.written(part, record.Form(i))
			held.Parts[i] = r.text(part)
		} else if record.Requires(i) {
			r.fail(n.Node, "this %s has no %s", record.Name, name)
		}
	}
	switch since := keys["since"]; {
	case since.empty() || slices.Contains(record.Parts, "since"):
	case since.Value == "unknown":
		held.Since = time.Time{}
	default:
		held.Since = value.As[value.Date](r.value(since, policy.Form{Type: policy.TypeDate})).Time()
	}
	return held
}

func (r *parser) receipt(keys map[string]node, a *policy.Action) guard.Receipt {
	receipt := guard.Receipt{Returns: map[string]any{}}
	declines := append(names(a.Declines, func(d *policy.Decline) string { return d.Name }), "refused")
	receipt.Decline = value.As[string](value.Among(declines, r.value(keys["decline"], policy.Form{Values: declines})))
	for _, n := range r.entries(keys["returns"], names(a.Returns, func(r *policy.Return) string { return r.Name })) {
		receipt.Returns[n.key] = r.returned(n, a.Return(n.key))
	}
	return receipt
}

func (r *parser) returned(n node, ret *policy.Return) any {
	if ret.Record == "" || n.empty() {
		return r.value(n, ret.Form)
	}
	if !ret.Many {
		return r.record(n, r.policy.Record(ret.Record)).Parts
	}
	var records []value.Parts
	for _, item := range items(n) {
		records = append(records, r.record(item, r.policy.Record(ret.Record)).Parts)
	}
	return records
}
