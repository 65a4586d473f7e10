package project

import (
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"disclosegen/spec"
)

const (
	maxYAMLDepth = 100
	maxYAMLNodes = 1_000_000 // with aliases expanded
)

// node is a YAML node in a file. The zero node is missing: it has no entries,
// no items and no text, so a file of any shape can be asked for any key.
type node struct {
	raw   *yaml.Node
	file  *file
	above int // lines of the file before the YAML starts
}

// yaml parses the whole file, which may be nil.
func (f *file) yaml() node {
	if f == nil {
		return node{}
	}
	return f.yamlIn(0, len(f.lines))
}

// yamlIn parses f.lines[start:end].
func (f *file) yamlIn(start, end int) node {
	var doc yaml.Node
	if err := yaml.Unmarshal([]byte(strings.Join(f.lines[start:end], "\n")+"\n"), &doc); err != nil {
		line, message := 1, strings.TrimPrefix(err.Error(), "yaml: ")
		if _, err := fmt.Sscanf(message, "line %d:", &line); err == nil {
			_, message, _ = strings.Cut(message, ": ")
		}
		f.problem(f.pos(min(start+line, end), 1), "its YAML does not parse: "+message)
		return node{}
	}
	if budget := maxYAMLNodes; !withinLimits(&doc, 0, &budget) {
		f.problem(f.pos(start+1, 1), fmt.Sprintf("with its aliases expanded, its YAML is nested more than %d deep or has more than %d values", maxYAMLDepth, maxYAMLNodes))
		return node{}
	}
	f.yamlComments(&doc, start, end)
	if len(doc.Content) == 0 {
		return node{}
	}
	root := node{file: f, above: start}.child(doc.Content[0])
	if root.raw.Kind != yaml.MappingNode && root.raw.Tag != "!!null" {
		f.problem(root.pos(), "its YAML is not a mapping of keys to values")
	}
	return root
}

func withinLimits(n *yaml.Node, depth int, budget *int) bool {
	*budget--
	if *budget < 0 || depth > maxYAMLDepth {
		return false
	}
	if n.Alias != nil {
		return withinLimits(n.Alias, depth+1, budget)
	}
	for _, child := range n.Content {
		if !withinLimits(child, depth+1, budget) {
			return false
		}
	}
	return true
}

// yamlComments records the waivers in f.lines[start:end]. The parser keeps no
// positions for comments, so a mark counts as one unless a text holds it.
func (f *file) yamlComments(doc *yaml.Node, start, end int) {
	inText := map[int]bool{}
	var visit func(n *yaml.Node)
	visit = func(n *yaml.Node) {
		if count := strings.Count(n.Value, WaiverMark); count > 0 {
			c := f.cursor(start+n.Line, n.Column)
			for range count {
				pos, _ := c.find(WaiverMark)
				inText[pos.Line] = true
			}
		}
		for _, child := range n.Content {
			visit(child)
		}
	}
	visit(doc)
	for i := start; i < end; i++ {
		before, _, found := strings.Cut(f.lines[i], WaiverMark)
		if hash := strings.LastIndex(before, "#"); found && hash >= 0 && !inText[i+1] {
			f.comment(i+1, hash+1, f.lines[i][hash:])
		}
	}
}

func (n node) child(raw *yaml.Node) node {
	if raw.Alias != nil {
		raw = raw.Alias
	}
	return node{raw, n.file, n.above}
}

func (n node) is(kind yaml.Kind) bool { return n.raw != nil && n.raw.Kind == kind }

func (n node) pos() spec.Pos {
	if n.raw == nil {
		return spec.Pos{}
	}
	return n.file.pos(n.above+n.raw.Line, n.raw.Column)
}

func (n node) text() string {
	if !n.is(yaml.ScalarNode) || n.raw.Tag == "!!null" {
		return ""
	}
	return n.raw.Value
}

func (n node) name() Name { return Name{strings.TrimSpace(n.text()), n.pos()} }

// literal returns a value as a condition would write it. Rasa reads YAML 1.1,
// in which yes and off are booleans.
func (n node) literal() Literal {
	switch {
	case n.raw == nil || n.raw.Tag == "!!null":
		return None
	case !n.is(yaml.ScalarNode):
		return Unknown
	case n.raw.Style == 0 && slices.Contains([]string{"true", "yes", "on"}, strings.ToLower(n.raw.Value)):
		return True
	case n.raw.Style == 0 && slices.Contains([]string{"false", "no", "off"}, strings.ToLower(n.raw.Value)):
		return False
	case n.raw.Tag == "!!str":
		return quoted(n.raw.Value)
	}
	return Literal(n.raw.Value)
}

func (n node) isTrue() bool { return n.literal() == True }

func (n node) items() []node {
	if !n.is(yaml.SequenceNode) {
		return nil
	}
	items := make([]node, len(n.raw.Content))
	for i, raw := range n.raw.Content {
		items[i] = n.child(raw)
	}
	return items
}

// eachEntry visits a mapping's keys and values, merged ones first, so that of
// two with one key the later is the one that counts.
func (n node) eachEntry(visit func(key, value node)) {
	if !n.is(yaml.MappingNode) {
		return
	}
	for pair := range slices.Chunk(n.raw.Content, 2) {
		if pair[0].Tag != "!!merge" {
			continue
		}
		merged := n.child(pair[1])
		for _, source := range slices.Backward(append(merged.items(), merged)) {
			source.eachEntry(visit)
		}
	}
	for pair := range slices.Chunk(n.raw.Content, 2) {
		if pair[0].Tag != "!!merge" {
			visit(n.child(pair[0]), n.child(pair[1]))
		}
	}
}

func (n node) get(key string) node {
	var found node
	n.eachEntry(func(k, v node) {
		if k.text() == key {
			found = v
		}
	})
	return found
}
