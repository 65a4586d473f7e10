// Package merge puts generated YAML between markers in a file that a team owns.
// It edits lines, so that the team's bytes stay as they are, and parses the
// result to prove that their meaning did too.
package merge

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"disclosegen/gen"
	"disclosegen/spec"
)

// Into returns content with the fragment between its markers, or the reasons why
// that is not safe. The content of a new file is empty. Findings name file.
func Into(file string, content []byte, fragment gen.File) ([]byte, spec.Findings) {
	d, refused := read(content)
	if refused != nil {
		return nil, refused.in(file)
	}
	s, refused := d.locate(fragment.Under)
	if refused != nil {
		return nil, refused.in(file)
	}
	body := splitLines(string(fragment.Content))
	if strings.TrimSpace(string(fragment.Content)) == "{}" {
		body = nil
	}
	generated, refused := parse(body)
	if refused != nil {
		refused.message = "disclosegen has a bug: in its own lines for this file, " + refused.message
		return nil, refused.in(file)
	}
	if len(s.missing) == 0 {
		if path.Base(fragment.Path) == rewrittenByRasa && !d.markers.found() {
			d.reclaim(s.mapping, generated)
		}
		if taken := Clashes(namesOf(file, s.mapping), namesOf(file, generated)); taken != nil {
			return nil, taken
		}
	}

	places := d.places(s)
	d.dropEmptyValue(s.mapping)
	for _, place := range places {
		merged := d.insert(place, s, body)
		if d.holds(merged, fragment.Under, generated) {
			return []byte(d.bom + merged), nil
		}
	}
	return nil, d.unprovable(s, fragment.Under).in(file)
}

// insert returns the file with body, its markers and any missing parents after
// the given number of lines.
func (d *document) insert(place int, s site, body []string) string {
	var out strings.Builder
	indent := d.indent(s)
	add := func(text string) {
		if text != "" {
			out.WriteString(strings.Repeat(" ", indent))
		}
		out.WriteString(text + d.eol)
	}

	before := strings.Join(d.lines[:place], "")
	out.WriteString(before)
	if before != "" && before == withoutBreak(before) {
		out.WriteString(d.eol)
	}
	// Parents stay outside the markers, so the team can add keys to them.
	for i, key := range s.missing {
		add(key + ":")
		indent = d.indentUnder(indent, s.missing[i+1:])
	}
	if d.markers.found() {
		out.WriteString(d.lines[place])
		place = d.markers.end - 1
	} else {
		add(Begin)
	}
	add("# " + gen.Notice)
	for _, line := range body {
		add(withoutBreak(line))
	}
	if !d.markers.found() {
		add(End)
	}
	out.WriteString(strings.Join(d.lines[place:], ""))
	return out.String()
}

// holds reports whether merged means the team's file plus the generated entries
// at under, with just those between the markers.
func (d *document) holds(merged string, under []string, generated *yaml.Node) bool {
	lines := splitLines(merged)
	m, refused := findMarkers(lines)
	if refused != nil || !m.found() {
		return false
	}
	root, refused := parse(lines)
	if refused != nil {
		return false
	}
	mapping := descend(root, under)
	if mapping == nil || mapping.Kind != yaml.MappingNode && !isEmpty(mapping) {
		return false
	}
	var ours, theirs []*yaml.Node
	for entry := range slices.Chunk(mapping.Content, 2) {
		if m.enclose(entry[0].Line) {
			ours = append(ours, entry...)
		} else {
			theirs = append(theirs, entry...)
		}
	}
	mapping.Content = theirs
	return slices.EqualFunc(ours, generated.Content, equal) && equalBesides(root, d.root, under)
}

func (d *document) unprovable(s site, under []string) *refusal {
	where := "at the top level"
	if len(under) > 0 {
		where = "under `" + strings.Join(under, ".") + "`"
	}
	if d.markers.found() {
		return &refusal{RuleBrokenMarkers, d.markers.begin, fmt.Sprintf(
			"the markers must stand between whole entries %s; move them there, or delete them and the lines between them", where)}
	}
	return &refusal{RuleUnmergeable, s.mapping.Line, fmt.Sprintf(
		"adding lines %s would change what this file means; write that mapping one plain key to a line", where)}
}
