package decode

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"disclosegen/guard/policy"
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

// timeZone returns "" if the zone cannot be read.
func (d *decoder) timeZone(v *value) string {
	name := d.str(v)
	if _, err := time.LoadLocation(name); name != "" && (err != nil || !zoneName.MatchString(name)) {
		d.mismatch(v, `the name of a time zone, such as "America/Chicago" or "Europe/London"`)
		return ""
	}
	return name
}

// zoneName leaves out "Local" and "localtime", which differ between servers, "EST", which has no summer time,
// and spellings that only a file system which ignores case would find.
var zoneName = regexp.MustCompile(`^(UTC|[A-Z][A-Za-z]+(/[A-Z][-+\w]*)+)$`)

var languageTag = regexp.MustCompile(`^[a-z]{2,3}(-[A-Za-z0-9]{2,8})*$`)

// readWords replaces the built-in words with those that are written.
func (d *decoder) readWords(v *value) {
	w := &d.Words
	b := d.read(v, w, "group_mark", "months", "weekdays")
	if mark := b.Member("group_mark"); mark != nil {
		w.GroupMark = d.prose(mark)
		if strings.TrimSpace(w.GroupMark) != "" { // it may be a space, or nothing
			d.plain(mark)
		}
	}
	if b.has("months") {
		w.Months = d.calendar(b.Member("months"), 12, `["January", "February", ...]`, "all twelve, from January")
	}
	if b.has("weekdays") {
		w.Weekdays = d.calendar(b.Member("weekdays"), 7, `["Monday", "Tuesday", ...]`, "all seven, from Monday")
	}
	if script := d.root.Member("script"); script != nil && script.Member(string(policy.LineOK)) != nil && !b.has("done") {
		w.Done = "" // the spec's own ok is said as it is written
	}
	if w.DecimalMark == w.GroupMark && w.DecimalMark != "" {
		d.report(spec.RuleSchema, b.Pos, "words has %s as both decimal_mark and group_mark, so amounts would be misheard; write two different marks", prose.Quote(w.GroupMark))
	}
}

// template reads a text that must use each of the names once as a placeholder.
func (d *decoder) template(v *value, names []string) string {
	text := d.wellFormed(v)
	slices.Sort(names)
	if text != "" && !slices.Equal(slices.Sorted(slices.Values(text.Placeholders())), names) {
		for i, name := range names {
			names[i] = "{" + name + "}"
		}
		d.report(spec.RuleBadPlaceholder, v.Pos, "%s must use %s once, and no other placeholder", v.Path(), prose.And(names))
	}
	return string(text)
}

// calendar reads the names of the months or of the weekdays.
func (d *decoder) calendar(v *value, count int, example, wanted string) (names []string) {
	for _, item := range d.list(v, maxItems, example) {
		names = append(names, d.plain(item))
	}
	if v.Kind == cueload.List && len(names) != count {
		d.report(spec.RuleSchema, v.Pos, "%s has %d entries; list %s", v.Path(), len(names), wanted)
	}
	return names
}
