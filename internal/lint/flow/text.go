package flow

import (
	"slices"
	"strconv"
	"strings"
)

// concat joins the parts as text, in every way that they could be.
func (r *run) concat(parts ...value) value {
	joined := of(text(""))
	for _, part := range parts {
		suffixes, known := part.literals()
		prefixes, allKnown := joined.literals()
		joined = value{}
		if !known || !allKnown {
			joined = opaque(Data{})
		}
		r.spend(len(prefixes) * len(suffixes))
		for _, prefix := range prefixes {
			for _, suffix := range suffixes {
				if len(prefix)+len(suffix) > maxText {
					joined = join(joined, opaque(Data{}))
				} else {
					joined = join(joined, of(text(prefix+suffix)))
				}
			}
		}
	}
	return joined.with(r.dataOf(parts...))
}

func (r *run) percentFormat(format, operand value) value {
	operands, exact := r.items(operand)
	if !exact {
		operands = []value{operand}
	}
	template, known := format.only()
	pieces := strings.Split(template, "%s")
	if !known || len(pieces) != len(operands)+1 {
		return opaque(r.dataOf(format, operand))
	}
	parts := []value{of(text(pieces[0])).with(format.data)}
	for i, v := range operands {
		parts = append(parts, v, of(text(pieces[i+1])))
	}
	return r.concat(parts...)
}

// format is str.format. Only the arguments that the template names reach the result.
func (r *run) format(template string, args arguments) value {
	var parts []value
	for next := 0; ; {
		before, rest, found := strings.Cut(template, "{")
		parts = append(parts, of(text(before)))
		if !found {
			return r.concat(parts...)
		}
		if escaped, ok := strings.CutPrefix(rest, "{"); ok {
			parts, template = append(parts, of(text("{"))), escaped
			continue
		}
		var field string
		field, template, _ = strings.Cut(rest, "}")
		name := field[:strings.IndexAny(field+":", ":!.[")]
		position, err := strconv.Atoi(name)
		if name == "" {
			position, next = next, next+1
		} else if err != nil {
			position = -1
		}
		v := args.at(position, name)
		if name != field {
			v = opaque(r.dataOf(v))
		}
		parts = append(parts, v)
	}
}

// textMethod calls a method of one text.
func (r *run) textMethod(receiver value, name string, args arguments) value {
	s, _ := receiver.only()
	first, firstKnown := args.at(0, "").only()
	second, secondKnown := args.at(1, "").only()
	var v value
	switch {
	case name == "format":
		v = r.format(s, args)
	case name == "join":
		v = r.joinTexts(receiver, args.at(0, ""))
	case name == "lower":
		v = of(text(strings.ToLower(s)))
	case name == "upper":
		v = of(text(strings.ToUpper(s)))
	case name == "strip" && len(args.listed) == 0:
		v = of(text(strings.TrimSpace(s)))
	case name == "removeprefix" && firstKnown:
		v = of(text(strings.TrimPrefix(s, first)))
	case name == "replace" && firstKnown && secondKnown && len(s)*len(second) <= maxText:
		v = of(text(strings.ReplaceAll(s, first, second))).with(r.dataOf(args.listed...))
	case name == "startswith" && firstKnown:
		v = boolean(strings.HasPrefix(s, first))
	case name == "split" && len(args.listed) == 0:
		v = r.texts(strings.Fields(s))
	case name == "split" && len(args.listed) == 1 && firstKnown:
		v = r.texts(strings.Split(s, first))
	default:
		v = opaque(r.dataOf(args.values()...))
	}
	return v.with(receiver.data)
}

func (r *run) joinTexts(separator, sequence value) value {
	items, exact := r.items(sequence)
	if !exact || len(items) == 0 {
		return opaque(r.dataOf(sequence))
	}
	parts := slices.Repeat([]value{separator}, 2*len(items)-1)
	for i, item := range items {
		parts[2*i] = item
	}
	return r.concat(parts...)
}

func (r *run) texts(texts []string) value {
	r.spend(len(texts))
	items := make([]value, len(texts))
	for i, s := range texts {
		items[i] = of(text(s))
	}
	return tuple(items...)
}
