package merge

import (
	"slices"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

// document is a shared file as the team wrote it.
type document struct {
	bom     string
	eol     string
	lines   []string // those between the markers are blank
	markers markers
	root    *yaml.Node
}

func read(content []byte) (*document, *refusal) {
	if !utf8.Valid(content) {
		return nil, &refusal{RuleUnmergeable, 1, "this file is not UTF-8; save it as UTF-8"}
	}
	text, hasBOM := strings.CutPrefix(string(content), bom)
	d := &document{eol: "\n", lines: splitLines(text)}
	if hasBOM {
		d.bom = bom
	}
	if len(d.lines) > 0 && strings.HasSuffix(d.lines[0], "\r\n") {
		d.eol = "\r\n"
	}
	var refused *refusal
	if d.markers, refused = findMarkers(d.lines); refused != nil {
		return nil, refused
	}
	for i := d.markers.begin; i < d.markers.end-1; i++ {
		d.lines[i] = "\r\n" // never joins the break before it, as "\n" would join a "\r"
	}
	d.root, refused = parse(d.lines)
	return d, refused
}

// site is the deepest mapping that exists on the way to a fragment's place.
type site struct {
	mapping *yaml.Node // may be empty
	key     *yaml.Node // nil at the top level
	next    int        // the line of the first key after the mapping, or one past the last line
	missing []string   // the keys that must be created under it
}

func (d *document) locate(path []string) (site, *refusal) {
	s := site{mapping: d.root, next: len(d.lines) + 1, missing: path}
	for name := "the top level"; ; {
		if refused := d.extensible(s.mapping, name); refused != nil || len(s.missing) == 0 {
			return s, refused
		}
		name = "`" + s.missing[0] + "`"
		keys := slices.DeleteFunc(keysOf(s.mapping), func(key *yaml.Node) bool { return key.Value != s.missing[0] })
		i := indexOf(s.mapping, s.missing[0])
		switch {
		case len(keys) == 0:
			return s, nil
		case i < 0:
			return s, &refusal{RuleUnmergeable, keys[0].Line, name + " comes from a `<<` merge, which a generated key would hide; write it out in place"}
		case len(keys) > 1 && slices.Contains(s.mapping.Content, keys[1]):
			return s, &refusal{RuleUnmergeable, keys[1].Line, name + " is written twice, and Rasa reads only the last; join the two"}
		}
		if i+2 < len(s.mapping.Content) {
			s.next = s.mapping.Content[i+2].Line
		}
		s.key, s.mapping, s.missing = s.mapping.Content[i], s.mapping.Content[i+1], s.missing[1:]
	}
}

// extensible refuses a node that cannot take more keys as lines of their own.
func (d *document) extensible(n *yaml.Node, name string) *refusal {
	var cause string
	switch {
	case n.Kind == yaml.AliasNode:
		cause = "is an alias; write its keys out in place"
	case n.Anchor != "" && isAliased(d.root, n):
		cause = "is used again as *" + n.Anchor + ", which would get the generated keys too; write that use out in place"
	case isEmpty(n):
		return nil
	case n.Kind != yaml.MappingNode:
		cause = "must be a mapping of names to their definitions"
	case n.Style&yaml.FlowStyle != 0:
		cause = "is in flow style ({...}), which cannot take generated lines; write it one key to a line"
	default:
		return nil
	}
	return &refusal{RuleUnmergeable, n.Line, name + " " + cause}
}

// indent returns the indentation of keys in the site's mapping.
func (d *document) indent(s site) int {
	switch {
	case !isEmpty(s.mapping):
		return d.indentOf(s.mapping.Content[0])
	case s.key == nil:
		return 0
	}
	return d.indentUnder(d.indentOf(s.key), s.missing)
}

// indentUnder returns the indentation of a parent's first child, which is the
// first of the missing keys or else a generated one.
func (d *document) indentUnder(parent int, missing []string) int {
	// Stay where the last run put them, whatever the team has added elsewhere.
	if d.markers.found() && len(missing) == 0 {
		if indent := indentOf(d.lines[d.markers.begin-1]); indent > parent {
			return indent
		}
	}
	return parent + d.step()
}

// step returns how far the team indents a nested mapping.
func (d *document) step() int {
	for entry := range slices.Chunk(d.root.Content, 2) {
		if key, value := entry[0], entry[1]; value.Kind == yaml.MappingNode && !isEmpty(value) {
			if step := d.indentOf(value.Content[0]) - d.indentOf(key); step > 0 {
				return step
			}
		}
	}
	return 2
}

func (d *document) indentOf(key *yaml.Node) int {
	return indentOf(d.lines[min(key.Line, len(d.lines))-1])
}

// places returns how many lines may stand before the generated ones, best first.
// The end of the mapping reads best, but a line added there can change a text
// that runs to the end, so its start comes second.
func (d *document) places(s site) []int {
	if d.markers.found() {
		return []int{d.markers.begin - 1}
	}
	start := 0
	if s.key != nil {
		start = s.key.Line
	} else if !isEmpty(s.mapping) {
		start = s.mapping.Content[0].Line - 1
	}
	end := s.next - 1
	for i := start; i < end; i++ {
		if strings.HasPrefix(d.lines[i], "...") { // ends the document
			end = i
		}
	}
	// Blank lines and outdented comments belong to what follows.
	for indent := d.indent(s); s.key != nil && end > start; end-- {
		line := d.lines[end-1]
		if text := strings.TrimSpace(line); text != "" && (text[0] != '#' || indentOf(line) >= indent) {
			break
		}
	}
	return []int{end, start}
}

// dropEmptyValue removes a `{}`, `null` or `~`, which cannot stand before keys.
func (d *document) dropEmptyValue(n *yaml.Node) {
	token := n.Value
	if n.Kind == yaml.MappingNode {
		token = "{}"
	}
	if !isEmpty(n) || token == "" {
		return
	}
	line := []rune(d.lines[n.Line-1])
	column := min(n.Column-1, len(line))
	if after, ok := strings.CutPrefix(string(line[column:]), token); ok {
		d.lines[n.Line-1] = strings.TrimRight(string(line[:column]), " ") + after
	}
}
