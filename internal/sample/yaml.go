package sample

import (
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"disclosegen/guard/policy"
	"disclosegen/guard/value"
	"disclosegen/internal/prose"
)

// reader keeps the first mistake in a file. It reads each scalar as it was written,
// so that 0042 and +15550100 need no quotes.
type reader struct {
	name string
	err  error
}

// node is a value with its key, which messages name.
type node struct {
	*yaml.Node
	key string
}

func child(n *yaml.Node, key string) node {
	if n.Kind == yaml.AliasNode {
		n = n.Alias
	}
	return node{n, key}
}

func (n node) empty() bool { return n.Node == nil || n.Tag == "!!null" }

func (r *reader) fail(at *yaml.Node, format string, args ...any) {
	if r.err == nil {
		r.err = fmt.Errorf("%s:%d:%d: %s", r.name, at.Line, at.Column, fmt.Sprintf(format, args...))
	}
}

// entries returns a mapping's values in order. If allowed is not nil, each key must be in it.
func (r *reader) entries(n node, allowed []string) (entries []node) {
	if n.empty() {
		return nil
	}
	if n.Kind != yaml.MappingNode {
		r.fail(n.Node, "%s must hold lines of the form \"key: value\"", n.key)
		return nil
	}
	seen := map[string]bool{}
	for pair := range slices.Chunk(n.Content, 2) {
		switch key := pair[0].Value; {
		case seen[key]:
			r.fail(pair[0], "%s has %q twice", n.key, key)
		case allowed != nil && len(allowed) == 0:
			r.fail(pair[0], "%s cannot have %q: the spec has nothing to put here", n.key, key)
		case allowed != nil && !slices.Contains(allowed, key):
			r.fail(pair[0], "%s cannot have %q; it takes %s", n.key, key, prose.Or(allowed))
		default:
			entries = append(entries, child(pair[1], key))
			seen[key] = true
		}
	}
	return entries
}

func (r *reader) mapping(n node, allowed ...string) map[string]node {
	byKey := map[string]node{}
	for _, entry := range r.entries(n, allowed) {
		byKey[entry.key] = entry
	}
	return byKey
}

// items takes a lone value for a list of one.
func items(n node) (list []node) {
	if n.empty() {
		return nil
	}
	if n.Kind != yaml.SequenceNode {
		return []node{n}
	}
	for _, item := range n.Content {
		list = append(list, child(item, n.key))
	}
	return list
}

func (r *reader) text(n node) string {
	if n.empty() {
		return ""
	}
	if n.Kind != yaml.ScalarNode {
		r.fail(n.Node, "%s must be one text; put it in quotes if it has a colon or a bracket", n.key)
	}
	return strings.TrimSpace(n.Value)
}

func (r *reader) value(n node, form policy.Form) (v any) {
	switch t := form.Type; {
	case n.empty():
		return nil
	case t == policy.TypeList:
		list := []string{}
		for _, item := range items(n) {
			list = append(list, r.text(item))
		}
		return list
	case t == policy.TypeBool:
		var flag bool
		v = value.Invalid{}
		if n.Decode(&flag) == nil {
			v = flag
		}
	default:
		v = t.Parse(r.text(n))
	}
	if value.IsInvalid(form.FitHeld(v)) {
		r.misfit(n, form)
	}
	return v
}

func (r *reader) misfit(n node, form policy.Form) {
	switch {
	case form.Digits > 0:
		r.fail(n.Node, "%s is %q, but must have %s", n.key, n.Value, form.Describe())
	case form.Values != nil:
		r.fail(n.Node, "%s is %q, but must be %s", n.key, n.Value, prose.Or(form.Values))
	default:
		r.fail(n.Node, "%s is %q, but must be %s", n.key, n.Value, form.Describe())
	}
}
