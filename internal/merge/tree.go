package merge

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// The code here works on nodes and never decodes them: decoding expands aliases
// and takes quadratic time in the number of keys.

// parse returns the root of the one document in lines. An empty file is a null.
func parse(lines []string) (*yaml.Node, *refusal) {
	decoder := yaml.NewDecoder(strings.NewReader(strings.Join(lines, "")))
	var first, second yaml.Node
	if err := decoder.Decode(&first); errors.Is(err, io.EOF) {
		return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null"}, nil
	} else if err != nil {
		return nil, syntaxError(lines, err)
	}
	if err := decoder.Decode(&second); err == nil {
		return nil, &refusal{RuleUnmergeable, second.Line, "a second YAML document starts here, and Rasa reads only files with one; remove the `---`"}
	} else if !errors.Is(err, io.EOF) {
		return nil, syntaxError(lines, err)
	}
	return first.Content[0], nil
}

func syntaxError(lines []string, err error) *refusal {
	cause, line := strings.TrimPrefix(err.Error(), "yaml: "), 1
	if _, err := fmt.Sscanf(cause, "line %d:", &line); err == nil {
		_, cause, _ = strings.Cut(cause, ": ")
	}
	// The parser may name the line on which the construct began.
	for i := max(line-1, 0); i < min(line+1, len(lines)); i++ {
		if strings.HasPrefix(strings.TrimLeft(lines[i], " "), "\t") {
			return &refusal{RuleUnmergeable, i + 1, "this line is indented with a tab, which YAML forbids; use spaces"}
		}
	}
	return &refusal{RuleUnmergeable, line, "this is not valid YAML: " + cause}
}

// isEmpty reports whether n is a null or a mapping with no keys.
func isEmpty(n *yaml.Node) bool {
	return n.Kind == yaml.ScalarNode && n.Tag == "!!null" || n.Kind == yaml.MappingNode && len(n.Content) == 0
}

// indexOf returns the place in n.Content of the key with this name, or -1.
func indexOf(n *yaml.Node, name string) int {
	for i := 0; n.Kind == yaml.MappingNode && i < len(n.Content); i += 2 {
		if n.Content[i].Value == name {
			return i
		}
	}
	return -1
}

// descend returns the node at path, or nil.
func descend(n *yaml.Node, path []string) *yaml.Node {
	for _, name := range path {
		i := indexOf(n, name)
		if i < 0 {
			return nil
		}
		n = n.Content[i+1]
	}
	return n
}

// keysOf returns the keys of a mapping, with those that `<<` brings in.
func keysOf(mapping *yaml.Node) []*yaml.Node {
	var keys []*yaml.Node
	seen := map[*yaml.Node]bool{nil: true}
	for queue := []*yaml.Node{mapping}; len(queue) > 0; queue = queue[1:] {
		n := queue[0]
		if seen[n] {
			continue
		}
		seen[n] = true
		switch n.Kind {
		case yaml.AliasNode:
			queue = append(queue, n.Alias)
		case yaml.SequenceNode:
			queue = append(queue, n.Content...)
		case yaml.MappingNode:
			for entry := range slices.Chunk(n.Content, 2) {
				if entry[0].Tag == "!!merge" {
					queue = append(queue, entry[1])
				} else {
					keys = append(keys, entry[0])
				}
			}
		}
	}
	return keys
}

// isAliased reports whether an alias under root refers to target.
func isAliased(root, target *yaml.Node) bool {
	return root.Alias == target || slices.ContainsFunc(root.Content, func(n *yaml.Node) bool { return isAliased(n, target) })
}

// equal compares meaning, and ignores comments, style and position.
func equal(a, b *yaml.Node) bool {
	return a.Kind == b.Kind && a.Tag == b.Tag && a.Value == b.Value && a.Anchor == b.Anchor &&
		slices.EqualFunc(a.Content, b.Content, equal)
}

// equalBesides is equal, but takes an empty mapping on path for an absent one.
func equalBesides(a, b *yaml.Node, path []string) bool {
	if len(path) == 0 {
		return slices.EqualFunc(a.Content, b.Content, equal)
	}
	restA, childA := without(a, path[0])
	restB, childB := without(b, path[0])
	return slices.EqualFunc(restA, restB, equal) && equalBesides(childA, childB, path[1:])
}

// without splits a mapping into the value of one key and all other entries.
func without(n *yaml.Node, name string) (rest []*yaml.Node, value *yaml.Node) {
	i := indexOf(n, name)
	if i < 0 {
		return n.Content, &yaml.Node{}
	}
	return slices.Concat(n.Content[:i], n.Content[i+2:]), n.Content[i+1]
}
