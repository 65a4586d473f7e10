package spec

import (
	"slices"
	"strings"

	"disclosegen/internal/prose"
	"disclosegen/spec/internal/cueload"
	"disclosegen/spec/internal/finding"
)

// splitText cuts a text into literals and unresolved placeholders. If a brace
// is not part of {name} or {name.part}, it returns the piece at fault instead.
func splitText(text string) (segments []Segment, bad string) {
	for text != "" {
		start := strings.IndexAny(text, "{}")
		if start < 0 {
			return append(segments, Segment{Literal: text}), ""
		}
		if start > 0 {
			segments = append(segments, Segment{Literal: text[:start]})
		}
		inner, rest, closed := strings.Cut(text[start+1:], "}")
		if text[start] == '}' || !closed {
			return nil, text[start : start+1]
		}
		if name, part, dotted := strings.Cut(inner, "."); !cueload.IsName(name) || dotted && !cueload.IsName(part) {
			return nil, "{" + inner + "}"
		}
		segments, text = append(segments, Segment{Placeholder: inner}), rest
	}
	return segments, ""
}

// appendSegments joins neighbouring literals, so that equal words are equal segments.
func appendSegments(segments []Segment, more ...Segment) []Segment {
	for _, next := range more {
		if last := len(segments) - 1; last >= 0 && next.Placeholder == "" && segments[last].Placeholder == "" {
			segments[last].Literal += next.Literal
		} else {
			segments = append(segments, next)
		}
	}
	return segments
}

// scope is what a text may name beside fields and {service}.
type scope struct {
	action     *Action // nil unless the text is one of an action's lines
	line       Line
	reversible bool
	inputs     table[*Input]
	returns    table[*Return]
}

func (in scope) hasReference() bool {
	return in.action != nil && !in.reversible && (in.line == LineOK || in.line == LineDuplicate)
}

func (d *decoder) split(v *value) []Segment {
	segments, bad := splitText(d.str(v))
	if bad != "" {
		d.report(ruleBadPlaceholder, v.Pos, "%s has %s, which is not a placeholder, so the caller would hear the brace; write a name between braces, such as {service}, or remove it", v.Path(), finding.Quote(bad))
	}
	return segments
}

// text reads something to be said. A placeholder that cannot be resolved
// points to nothing.
func (d *decoder) text(v *value, in scope) Text {
	if v == nil {
		return Text{}
	}
	t := Text{Pos: v.Pos}
	for _, segment := range d.split(v) {
		if segment.Placeholder != "" {
			segment = d.placeholder(v, segment.Placeholder, in)
		}
		t.Segments = appendSegments(t.Segments, segment)
	}
	return t
}

func (d *decoder) placeholder(v *value, placeholder string, in scope) Segment {
	name, part, _ := strings.Cut(placeholder, ".")
	segment := Segment{
		Placeholder: placeholder,
		Field:       d.fields.byName[name],
		Input:       in.inputs.byName[name],
		Reference:   name == reference && in.hasReference(),
	}
	if in.line == LineOK {
		segment.Return = in.returns.byName[name]
	}
	meanings, declared := meaningsOf(name, segment)
	switch {
	case len(meanings) == 0:
		d.reportUnresolved(v, name, in)
	case len(meanings) > 1:
		if !d.ambiguous[declared] {
			d.ambiguous[declared] = true
			d.report(ruleNameClash, v.Pos, "in %s, {%s} could be %s; rename %s", v.Path(), name, prose.Or(meanings), meanings[len(meanings)-1])
		}
	case part != "" && (segment.Input == nil || segment.Input.Type != ""):
		d.report(ruleUnknownName, v.Pos, "%s uses {%s}, but %s is not a record and has no parts; write {%s}", v.Path(), finding.Shorten(placeholder), meanings[0], name)
	case name == service:
		return Segment{Literal: d.spec.Service}
	default:
		if part != "" && segment.Input.Record != nil {
			resolve(d, segment.Input.Record.partTable(), &value{Kind: cueload.Text, Text: part, Pos: v.Pos, Parent: v.Parent, Key: v.Key})
		}
		return segment
	}
	return Segment{Placeholder: placeholder}
}

// meaningsOf lists what a placeholder could stand for, and returns the
// declaration of the last.
func meaningsOf(name string, s Segment) (meanings []string, declared *Node) {
	if name == service {
		meanings = append(meanings, "the name of the service")
	}
	if s.Reference {
		meanings = append(meanings, "the action's reference")
	}
	if s.Field != nil {
		meanings, declared = append(meanings, "the field "+name), &s.Field.Node
	}
	if s.Input != nil {
		meanings, declared = append(meanings, "the input "+name), &s.Input.Node
	}
	if s.Return != nil {
		meanings, declared = append(meanings, "the return "+name), &s.Return.Node
	}
	return meanings, declared
}

func (d *decoder) reportUnresolved(v *value, name string, in scope) {
	switch {
	case in.returns.byName[name] != nil:
		d.report(ruleBadPlaceholder, v.Pos, "%s uses {%s}, which the action returns only when it succeeds; use it in the ok line alone", v.Path(), name)
	case name == reference:
		d.report(ruleBadPlaceholder, v.Pos, "%s uses {reference}, but there is none to say; use it only in an irreversible action's own ok and duplicate lines", v.Path())
	case d.fields.partial || in.inputs.partial || in.returns.partial:
	default:
		what, names := "field", []string{service}
		if in.action != nil {
			what, names = "field, input or return", slices.Concat(in.inputs.names, in.returns.names, names)
		}
		if in.hasReference() {
			names = append(names, reference)
		}
		if closest(name, names) == "" {
			names = d.fields.names
		}
		advice := d.suggest(name, names)
		if strings.HasPrefix(advice, "write") {
			advice = suggest(name, nil)
		}
		d.report(ruleUnknownName, v.Pos, "%s uses {%s}, but there is no such %s; %s", v.Path(), finding.Shorten(name), what, advice)
	}
}
