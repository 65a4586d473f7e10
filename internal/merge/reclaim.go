package merge

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// When Rasa first trains an agent, it writes an agent.id into this file and
// drops every comment, the markers among them.
const rewrittenByRasa = "agent.yml"

// reclaim takes out of mapping the entries that are exactly generated ones, so
// that they go back between markers and are not held to be the team's.
func (d *document) reclaim(mapping, generated *yaml.Node) {
	var kept []*yaml.Node
	for entry := range slices.Chunk(mapping.Content, 2) {
		key, value := entry[0], entry[1]
		if ours := descend(generated, []string{key.Value}); ours == nil || !equal(value, ours) {
			kept = append(kept, entry...)
			continue
		}
		// Emptied lines keep their numbers. The merge is verified like any other.
		indent := d.indentOf(key)
		for i := key.Line - 1; i < len(d.lines) && (i < key.Line || indentOf(d.lines[i]) > indent); i++ {
			if !strings.HasPrefix(strings.TrimSpace(d.lines[i]), "#") {
				d.lines[i] = ""
			}
		}
	}
	mapping.Content = kept
}
