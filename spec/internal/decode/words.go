package decode

import (
	"regexp"
	"slices"
	"strings"

	"disclosegen/internal/prose"
	"disclosegen/spec"
	"disclosegen/spec/internal/cueload"
)

// language returns "" if the tag cannot be read.
func (d *decoder) language(v *value) string {
	if v == nil {
		return "en"
	}
	tag := d.str(v)
	if tag != "" && !languageTag.MatchString(tag) {
		d.mismatch(v, `a language tag such as "en", "de" or "en-US"`)
		return ""
	}
	return tag
}

var languageTag = regexp.MustCompile(`^[a-z]{2,3}(-[A-Za-z0-9]{2,8})*$`)

// readWords replaces the built-in words with those that are written.
func (d *decoder) readWords(v *value) {
	w := &d.Words
	b := d.read(v, w, "group_mark", "months")
	if mark := b.Member("group_mark"); mark != nil {
		if w.GroupMark = d.prose(mark); strings.TrimSpace(w.GroupMark) != "" { // it may be a space, or nothing
			d.plain(mark)
		}
	}
	if b.has("months") {
		w.Months = d.months(b.Member("months"))
	}
	if w.DecimalMark == w.GroupMark && w.DecimalMark != "" {
		d.report(spec.RuleSchema, b.Pos, "words has %s as both decimal_mark and group_mark, so amounts would be misheard; write two different marks", prose.Quote(w.GroupMark))
	}
}

// template reads a text that must use each of the names once as a placeholder.
func (d *decoder) template(v *value, names []string) string {
	text := d.wellFormed(v)
	if slices.Sort(names); text != "" && !slices.Equal(slices.Sorted(slices.Values(text.Placeholders())), names) {
		for i, name := range names {
			names[i] = "{" + name + "}"
		}
		d.report(spec.RuleBadPlaceholder, v.Pos, "%s must use %s once, and no other placeholder", v.Path(), prose.And(names))
	}
	return string(text)
}

func (d *decoder) months(v *value) []string {
	var months []string
	for _, item := range d.list(v, maxItems, `["January", "February", ...]`) {
		months = append(months, d.plain(item))
	}
	if v.Kind == cueload.List && len(months) != 12 {
		d.report(spec.RuleSchema, v.Pos, "%s has %d entries; list all twelve, from January", v.Path(), len(months))
	}
	return months
}
