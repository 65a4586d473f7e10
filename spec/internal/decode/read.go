package decode

import (
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"disclosegen/internal/prose"
	"disclosegen/spec"
	"disclosegen/spec/internal/cueload"
)

// reader checks the shape of values. Each method takes a value that may be
// missing or broken, reports what is newly wrong with it, and then returns a
// zero result, about which later checks say nothing more.
type reader struct {
	findings spec.Findings
	overrun  *spec.Finding // a list was cut short, so no other finding can be trusted
}

func (r *reader) report(rule spec.Rule, pos spec.Pos, format string, args ...any) {
	r.findings = append(r.findings, rule.At(pos, format, args...))
}

// is reports whether v is there and of the wanted kind.
func (r *reader) is(v *value, want cueload.Kind, wanted string) bool {
	if v == nil || v.Kind == cueload.Broken {
		return false
	}
	if v.Kind != want {
		r.mismatch(v, wanted)
	}
	return v.Kind == want
}

func (r *reader) mismatch(v *value, wanted string) {
	r.report(spec.RuleSchema, v.Pos, "%s is %s, but must be %s", v.Path(), v.Describe(), wanted)
}

// block is a value with fixed keys.
type block struct {
	*value
	reader *reader
	// unsure is set if the block is malformed or has a key that is not
	// understood, either of which may explain why another is missing.
	unsure bool
}

// siblingKeys has keys that people write in a block which takes another for that purpose.
var siblingKeys = map[string]struct{ key, advice string }{
	"unless": {"when", `to refuse it while a test holds, write a when row with tier: "never"`},
	"when":   {"unless", "write unless, with the test that withholds it"},
	"ask":    {"grants", `write its question as script: identify: "...", or give it parts that each have an ask`},
	"any":    {"all", "write a row for each test, since any row that holds applies"},
}

// block reads v as a block with the given keys. A misspelt or hidden key is
// reported and then stands in for the right one.
func (r *reader) block(v *value, keys []string) block {
	if v == nil || v.Kind != cueload.Block {
		if v == nil {
			v = &value{}
		}
		example := keys[0]
		if v.Kind == cueload.Text && slices.Contains(keys, "ask") {
			example = "ask"
		}
		r.is(v, cueload.Block, "a block such as {"+example+": ...}")
		return block{&value{Pos: v.Pos, Parent: v.Parent, Key: v.Key}, r, true}
	}
	b := block{value: v, reader: r}
	for _, item := range v.Items {
		if slices.Contains(keys, item.Key) {
			continue
		}
		meant := closest(item.Key, keys)
		if sibling := siblingKeys[item.Key]; slices.Contains(keys, sibling.key) {
			b.unsure = true
			r.report(spec.RuleSchema, item.Pos, "%s has no key %q; %s", v.Path(), item.Key, sibling.advice)
			continue
		}
		if meant == "" {
			b.unsure = true
			r.report(spec.RuleSchema, item.Pos, "%s has no key %s; its keys are %s", v.Path(), prose.Quote(item.Key), prose.And(keys))
			continue
		}
		r.report(spec.RuleSchema, item.Pos, "%s has no key %s; did you mean %q?", v.Path(), prose.Quote(item.Key), meant)
		if v.Member(meant) == nil {
			v.Items = append(v.Items, &value{Key: meant, Pos: item.Pos, Parent: v})
		}
	}
	for _, item := range v.Hidden {
		key := strings.TrimLeft(item.Key, "_#")
		isHelper := item.Used && (v.Parent == nil || v.Member(key) != nil)
		if !slices.Contains(keys, key) || isHelper {
			continue
		}
		r.report(spec.RuleSchema, item.Pos, "%s has %s, which CUE hides, so it has no effect; write %s", v.Path(), item.Key, key)
		v.Items = append(v.Items, &value{Key: key, Pos: item.Pos, Parent: v})
	}
	return b
}

func (b block) has(key string) bool { return b.Member(key) != nil }

// unreadableFlag reports whether a flag is written, but is neither true nor false.
func (b block) unreadableFlag(key string) bool {
	return b.has(key) && b.Member(key).Kind != cueload.Bool
}

// need returns a required member. advice says what to add if it is missing.
func (b block) need(key, advice string) *value {
	v := b.Member(key)
	if v == nil && !b.unsure {
		b.reader.report(spec.RuleSchema, b.Pos, "%s has no %s; add %s", b.Path(), key, advice)
	}
	return v
}

// forbid refuses each of the keys that the block has.
func (b block) forbid(reason string, keys ...string) {
	b.reportUnused(spec.RuleSchema, reason, keys...)
}

func (b block) reportUnused(rule spec.Rule, reason string, keys ...string) {
	for _, key := range keys {
		if v := b.Member(key); v != nil && v.Kind != cueload.Broken {
			b.reader.report(rule, v.Pos, "%s has no effect, because %s", v.Path(), reason)
		}
	}
}

// entries returns the members of a block whose keys are the user's own names.
func (r *reader) entries(v *value, most int) []*value {
	if !r.is(v, cueload.Block, "a block of named entries, such as {first: {...}, second: {...}}") {
		return nil
	}
	for _, item := range r.limit(v, most) {
		r.checkName(item.Key, item.Pos, v.Path())
	}
	// An entry with no name would be found for each name that could not be read.
	return slices.DeleteFunc(slices.Clone(v.Items), func(item *value) bool { return item.Key == "" })
}

func (r *reader) list(v *value, most int, example string) []*value {
	if !r.is(v, cueload.List, "a list such as "+example) {
		return nil
	}
	return r.limit(v, most)
}

func (r *reader) limit(v *value, most int) []*value {
	if len(v.Items) > most {
		r.overrun = new(spec.RuleLimit.At(v.Pos, "%s has %d entries; the limit is %d", v.Path(), len(v.Items), most))
		v.Items = nil
	}
	return v.Items
}

func (r *reader) checkName(name string, pos spec.Pos, where string) {
	switch {
	case !spec.IsName(name):
		r.report(spec.RuleSchema, pos, "%s has %s, which cannot be a name; start with a small letter, and use only a to z, digits and _", where, prose.Quote(name))
	case len(name) > maxNameLength:
		r.report(spec.RuleLimit, pos, "the name %s has %d characters; the limit is %d", prose.Quote(name), len(name), maxNameLength)
	}
}

// prose reads a text that may be empty.
func (r *reader) prose(v *value) string {
	if !r.is(v, cueload.Text, "a text in double quotes") || !r.fits(v, maxTextLength) {
		return ""
	}
	return v.Text
}

func (r *reader) fits(v *value, most int) bool {
	length := utf8.RuneCountInString(v.Text)
	if length > most {
		r.report(spec.RuleLimit, v.Pos, "%s has %d characters; the limit is %d", v.Path(), length, most)
	}
	return length <= most
}

// str reads a text that is not blank.
func (r *reader) str(v *value) string {
	if v != nil && v.Kind == cueload.Text && strings.TrimSpace(v.Text) == "" {
		r.report(spec.RuleSchema, v.Pos, "%s is empty; write something between the quotes", v.Path())
		return ""
	}
	return r.prose(v)
}

// distinct returns the texts of a list that must have some, each once.
func (r *reader) distinct(v *value, most int, example string) []*value {
	items := r.list(v, most, example)
	if v != nil && v.Kind == cueload.List && len(items) == 0 {
		r.report(spec.RuleSchema, v.Pos, "%s is an empty list; write one such as %s", v.Path(), example)
	}
	var texts []*value
	seen := map[string]bool{}
	for _, item := range items {
		switch text := r.str(item); {
		case text == "":
		case seen[text]:
			r.report(spec.RuleNameClash, item.Pos, "%s lists %s twice; remove or rename one", v.Path(), prose.Quote(text))
		default:
			seen[text] = true
			texts = append(texts, item)
		}
	}
	return texts
}

func oneOf[T ~string](r *reader, v *value, choices ...T) T {
	text := r.str(v)
	if text == "" || slices.Contains(choices, T(text)) {
		return T(text)
	}
	r.report(spec.RuleSchema, v.Pos, "%s cannot be %s; %s", v.Path(), prose.Quote(text), suggest(text, asStrings(choices)))
	return ""
}

func asStrings[T ~string](items []T) []string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = string(item)
	}
	return texts
}

func (r *reader) flag(v *value) bool {
	return r.is(v, cueload.Bool, "true or false, without quotes") && v.Text == "true"
}

// count reads a whole number from 1 to most.
func (r *reader) count(v *value, most int) int {
	if v == nil || v.Kind == cueload.Broken {
		return 0
	}
	n, err := strconv.Atoi(v.Text)
	if v.Kind != cueload.Number || err != nil || n < 1 || n > most {
		r.mismatch(v, "a whole number from 1 to "+strconv.Itoa(most))
		return 0
	}
	return n
}

var durationKeys = []string{"days", "hours", "minutes"}

// duration is positive if v is there, even if it is wrong, so that a mistyped
// cooling-off is not also reported as a missing one.
func (r *reader) duration(v *value) time.Duration {
	const day, unreadable = 24 * time.Hour, time.Minute
	const wanted = "one of {days: n}, {hours: n} or {minutes: n}"
	if v == nil {
		return 0
	}
	if !r.is(v, cueload.Block, wanted) {
		return unreadable
	}
	before := len(r.findings)
	b := r.block(v, durationKeys)
	if len(r.findings) > before {
		return unreadable
	}
	if len(b.Items) != 1 {
		r.report(spec.RuleSchema, v.Pos, "%s has %d units, but must be %s", v.Path(), len(b.Items), wanted)
		return unreadable
	}
	unit := [...]time.Duration{day, time.Hour, time.Minute}[slices.Index(durationKeys, b.Items[0].Key)]
	return max(time.Duration(r.count(b.Items[0], int(maxDays*day/unit)))*unit, unreadable)
}
