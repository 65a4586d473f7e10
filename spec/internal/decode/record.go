package decode

import (
	"cmp"
	"slices"
	"strconv"

	"disclosegen/guard/policy"
	"disclosegen/internal/prose"
	"disclosegen/spec"
	"disclosegen/spec/internal/cueload"
)

func (d *decoder) readRecords(v *value) {
	d.records = table{what: "record", partial: d.root.unreadable("records")}
	for i, item := range d.entries(v, maxRecords) {
		d.Records = append(d.Records, d.record(item))
		d.records.add(item.Key, i)
	}
}

func (d *decoder) record(v *value) *policy.Record {
	r := &policy.Record{Name: v.Key}
	b := d.read(v, r, "parts", "match", "types", "optional", "label")
	if r.OnFile == "" && d.English() {
		r.OnFile = "the " + spoken(r.Name) + " on file"
	}
	r.OnFile = cmp.Or(r.OnFile, d.Words.OnFile)

	if !b.has("parts") && !b.unsure {
		r.Parts = []string{"value"}
	}
	for _, item := range d.distinct(b.Member("parts"), maxMembers, `["line1", "postcode"]`) {
		r.Parts = append(r.Parts, d.name(item))
		if request, reserved := map[string]string{onFile: "the one on file", "all": "all of them"}[item.Text]; reserved {
			d.report(spec.RuleNameClash, item.Pos, "a part cannot be called %s, which is how a caller asks for %q; rename it", item.Text, request)
		}
	}
	if written := b.Member("parts"); written != nil && len(r.Parts) < len(written.Items) {
		r.Parts, d.listUnread = nil, true // any name may have been meant
	}
	parts, matched := partsOf(r), map[int]bool{}
	for _, item := range d.distinct(b.Member("match"), maxMembers, `["postcode"]`) {
		matched[d.resolve(parts, item)] = true
	}
	for i, part := range r.Parts {
		if matched[i] || !b.has("match") {
			r.Match = append(r.Match, part)
		}
	}
	r.Types = d.partTypes(b.Member("types"), parts)
	d.readOptionalParts(r, b)
	d.readLabel(r, b)
	return r
}

func partsOf(r *policy.Record) table {
	parts := table{what: "part of " + r.Name, partial: len(r.Parts) == 0}
	for i, part := range r.Parts {
		parts.add(part, i)
	}
	return parts
}

func (d *decoder) partTypes(v *value, parts table) (types map[string]policy.Form) {
	if !d.is(v, cueload.Block, `a block such as {day: "date"}`) {
		return nil
	}
	for _, item := range d.limit(v, maxMembers) {
		part := d.resolveName(parts, &value{Kind: cueload.Text, Text: item.Key, Pos: item.Pos, Parent: v.Parent, Key: v.Key})
		if form := d.partForm(item); part != "" && (form.Type != "" || form.Values != nil) {
			if types == nil {
				types = map[string]policy.Form{}
			}
			types[part] = form
		}
	}
	return types
}

func (d *decoder) readOptionalParts(r *policy.Record, b block) {
	for _, item := range d.distinct(b.Member("optional"), maxMembers, `["line2"]`) {
		switch part := d.resolveName(partsOf(r), item); {
		case part == "":
		case slices.Contains(r.Match, part):
			d.report(spec.RuleSchema, item.Pos, "%s lists %s, which is compared, so a caller must give it; write a match that leaves it out", item.Parent.Path(), part)
		default:
			r.Optional = append(r.Optional, part)
		}
	}
}

// readLabel reads what a stored record is called. Its placeholders are parts.
func (d *decoder) readLabel(r *policy.Record, b block) {
	if r.Speak == policy.Never {
		if !b.unsure {
			b.reportUnused(spec.RuleNoEffect, "the record is never spoken; add speak, with the first stage at which a caller may hear it", "label")
		}
	} else if r.Speak != spec.Unreadable {
		example := "the " + spoken(r.Name)
		if len(r.Parts) > 0 {
			example += " {" + r.Parts[0] + "}"
		}
		b.need("label", "what to call one, such as label: "+strconv.Quote(example))
	}
	v := b.Member("label")
	r.Label = d.wellFormed(v)
	if r.Label == "" || r.Parts == nil {
		return
	}
	if len(r.Label.Placeholders()) == 0 {
		d.report(spec.RuleBadPlaceholder, v.Pos, "%s uses no part, so every %s would sound the same; add one, such as {%s}", v.Path(), r.Name, slices.Concat(r.Match, r.Parts)[0])
	}
	if rest, sayable := r.Label.Without(func(part string) bool { return slices.Contains(r.Optional, part) }); !sayable || rest == "" {
		d.report(spec.RuleBadPlaceholder, v.Pos, `%s cannot be said without an optional part, so a record that lacks it would be left out; give that part a later clause of its own, as in "{day}, in room {room}"`, v.Path())
	}
	for _, name := range r.Label.Placeholders() {
		if !slices.Contains(r.Parts, name) {
			d.report(spec.RuleUnknownName, v.Pos, "%s uses {%s}, but a label can use only the record's parts; write %s", v.Path(), prose.Shorten(name), prose.Or(r.Parts))
		}
	}
}
