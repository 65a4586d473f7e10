package decode

import (
	"slices"
	"strings"

	"disclosegen/guard/policy"
	"disclosegen/internal/prose"
	"disclosegen/spec"
)

// strayBrace returns the first piece of a text that has a brace and is not {name}
// or {name.part}, or "" if there is none.
func strayBrace(text string) string {
	for {
		start := strings.IndexAny(text, "{}")
		if start < 0 {
			return ""
		}
		inner, rest, closed := strings.Cut(text[start+1:], "}")
		if text[start] == '}' || !closed {
			return text[start : start+1]
		}
		if name, part, dotted := strings.Cut(inner, "."); !spec.IsName(name) || dotted && !spec.IsName(part) {
			return "{" + inner + "}"
		}
		text = rest
	}
}

// scope is what a text may name beside fields and {service}.
type scope struct {
	action          *policy.Action // nil unless the text is one of an action's lines
	line            policy.Line
	reversible      bool
	inputs, returns table
	quote           table
	hasQuote        bool // by the time that the text is said
}

func (in scope) forLine(line policy.Line) scope {
	in.line, in.hasQuote = line, line == policy.LineReadBack || line == policy.LineOK
	return in
}

func (in scope) hasReference() bool {
	return in.action != nil && !in.reversible && (in.line == policy.LineOK || in.line == policy.LineDuplicate)
}

// wellFormed reads a text in which each brace is part of a placeholder.
func (d *decoder) wellFormed(v *value) policy.Text {
	text := d.str(v)
	if stray := strayBrace(text); stray != "" {
		d.report(spec.RuleBadPlaceholder, v.Pos, "%s has %s, which is not a placeholder, so the caller would hear the brace; write a name between braces, such as {service}, or remove it", v.Path(), prose.Quote(stray))
		return ""
	}
	return policy.Text(text)
}

// text reads something to be said, and fills in {service}. A placeholder that is
// wrong becomes {}, which names nothing, so that no rule reports it again.
func (d *decoder) text(v *value, in scope) policy.Text {
	text := d.wellFormed(v)
	var replacements []string
	for _, placeholder := range text.Placeholders() {
		if !d.checkPlaceholder(v, placeholder, in) {
			replacements = append(replacements, placeholder, "{}")
		} else if placeholder == service {
			replacements = append(replacements, service, d.Service)
		}
	}
	if replacements == nil {
		return text
	}
	return policy.Text(text.With(replacements...))
}

// checkPlaceholder reports whether a placeholder stands for exactly one thing.
func (d *decoder) checkPlaceholder(v *value, placeholder string, in scope) bool {
	name, part, _ := strings.Cut(placeholder, ".")
	meanings, last := d.meaningsOf(name, in)
	input, _ := last.(*policy.Input)
	switch {
	case len(meanings) == 0:
		d.reportUnresolved(v, name, in)
	case len(meanings) > 1:
		if !d.ambiguous[last] {
			d.ambiguous[last] = true
			d.report(spec.RuleNameClash, v.Pos, "in %s, {%s} could be %s; rename %s", v.Path(), name, prose.Or(meanings), meanings[len(meanings)-1])
		}
	case part != "" && (input == nil || input.Type != ""):
		d.report(spec.RuleUnknownName, v.Pos, "%s uses {%s}, but %s is not a record input, so it is said whole; write {%s}", v.Path(), prose.Shorten(placeholder), meanings[0], name)
	default:
		if part != "" && input.Record != "" {
			record := d.Records[d.records.index[input.Record]]
			d.resolve(partsOf(record), withText(v, part))
		}
		return true
	}
	return false
}

// meaningsOf lists what a placeholder could stand for, and returns the
// declaration of the last.
func (d *decoder) meaningsOf(name string, in scope) (meanings []string, last any) {
	if name == service {
		meanings = append(meanings, "the name of the service")
	}
	if name == reference && in.hasReference() {
		meanings = append(meanings, "the action's reference")
	}
	if d.fields.has(name) {
		meanings, last = append(meanings, "the field "+name), d.Fields[d.fields.index[name]]
	}
	if in.inputs.has(name) {
		meanings, last = append(meanings, "the input "+name), in.action.Input(name)
	}
	if in.quote.has(name) && in.hasQuote {
		meanings, last = append(meanings, "the quote's "+name), in.action.QuoteValue(name)
	}
	if in.returns.has(name) && in.line == policy.LineOK {
		meanings, last = append(meanings, "the return "+name), in.action.Return(name)
	}
	return meanings, last
}

func (d *decoder) reportUnresolved(v *value, name string, in scope) {
	switch {
	case in.returns.has(name):
		d.report(spec.RuleBadPlaceholder, v.Pos, "%s uses {%s}, which the action returns only when it succeeds; use it in the ok line alone", v.Path(), name)
	case in.quote.has(name):
		d.report(spec.RuleBadPlaceholder, v.Pos, "%s uses {%s}, but can be said before there is a quote; use it only in read_back, ok, a notice, or the say of a row that tests the quote", v.Path(), name)
	case name == reference:
		d.report(spec.RuleBadPlaceholder, v.Pos, "%s uses {reference}, but there is none to say; use it only in an irreversible action's own ok and duplicate lines", v.Path())
	case d.fields.partial || in.inputs.partial || in.returns.partial || in.quote.partial:
	default:
		what, names := "field", []string{service}
		if in.action != nil {
			what, names = "field, input or return", slices.Concat(in.inputs.names, in.quote.names, in.returns.names, names)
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
		d.report(spec.RuleUnknownName, v.Pos, "%s uses {%s}, but there is no such %s; %s", v.Path(), prose.Shorten(name), what, advice)
	}
}
