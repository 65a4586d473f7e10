package spec

import (
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"disclosegen/internal/prose"
)

// reader checks the shape of values. Each method takes a value that may be
// missing or broken, reports what is newly wrong with it, and then returns a
// zero result, about which later checks say nothing more.
type reader struct {
	findings Findings
	overrun  *Finding // a list was cut short, so no other finding can be trusted
}

func (r *reader) report(rule Rule, pos Pos, format string, args ...any) {
	r.findings = append(r.findings, rule.At(pos, format, args...))
}

// is reports whether v is there and of the wanted kind.
func (r *reader) is(v *value, want kind, wanted string) bool {
	if v == nil || v.kind == kindBroken {
		return false
	}
	if v.kind != want {
		r.mismatch(v, wanted)
	}
	return v.kind == want
}

func (r *reader) mismatch(v *value, wanted string) {
	r.report(ruleSchema, v.pos, "%s is %s, but must be %s", v.path(), v.describe(), wanted)
}

// block is a value with fixed keys.
type block struct {
	*value
	reader *reader
	// unsure is set if the block is malformed or has a key that is not
	// understood, either of which may explain why another is missing.
	unsure bool
}

// block reads v as a block with the given keys. A misspelt or hidden key is
// reported and then stands in for the right one.
func (r *reader) block(v *value, keys []string) block {
	if v == nil || v.kind != kindBlock {
		if v == nil {
			v = &value{}
		}
		r.is(v, kindBlock, "a block such as {"+keys[0]+": ...}")
		return block{&value{pos: v.pos, parent: v.parent, key: v.key}, r, true}
	}
	b := block{value: v, reader: r}
	for _, item := range v.items {
		if slices.Contains(keys, item.key) {
			continue
		}
		meant := closest(item.key, keys)
		if meant == "" {
			b.unsure = true
			r.report(ruleSchema, item.pos, "%s has no key %s; its keys are %s", v.path(), quote(item.key), prose.And(keys))
			continue
		}
		r.report(ruleSchema, item.pos, "%s has no key %s; did you mean %q?", v.path(), quote(item.key), meant)
		if v.member(meant) == nil {
			v.items = append(v.items, &value{key: meant, pos: item.pos, parent: v})
		}
	}
	for _, item := range v.hidden {
		key := strings.TrimLeft(item.key, "_#")
		isHelper := item.used && (v.parent == nil || v.member(key) != nil)
		if !slices.Contains(keys, key) || isHelper {
			continue
		}
		r.report(ruleSchema, item.pos, "%s has %s, which CUE hides, so it has no effect; write %s", v.path(), item.key, key)
		v.items = append(v.items, &value{key: key, pos: item.pos, parent: v})
	}
	return b
}

func (b block) has(key string) bool { return b.member(key) != nil }

// need returns a required member. advice says what to add if it is missing.
func (b block) need(key, advice string) *value {
	v := b.member(key)
	if v == nil && !b.unsure {
		b.reader.report(ruleSchema, b.pos, "%s has no %s; add %s", b.path(), key, advice)
	}
	return v
}

// forbid refuses each of the keys that the block has.
func (b block) forbid(reason string, keys ...string) { b.reportIdle(ruleSchema, reason, keys...) }

func (b block) reportIdle(rule Rule, reason string, keys ...string) {
	for _, key := range keys {
		if v := b.member(key); v != nil && v.kind != kindBroken {
			b.reader.report(rule, v.pos, "%s has no effect, because %s", v.path(), reason)
		}
	}
}

// entries returns the members of a block whose keys are the user's own names.
func (r *reader) entries(v *value, most int) []*value {
	if !r.is(v, kindBlock, "a block of named entries, such as {first: {...}, second: {...}}") {
		return nil
	}
	for _, item := range r.limit(v, most) {
		r.checkName(item.key, item.pos, v.path())
	}
	return v.items
}

func (r *reader) list(v *value, most int, example string) []*value {
	if !r.is(v, kindList, "a list such as "+example) {
		return nil
	}
	return r.limit(v, most)
}

func (r *reader) limit(v *value, most int) []*value {
	if len(v.items) > most {
		r.overrun = new(RuleLimit.At(v.pos, "%s has %d entries; the limit is %d", v.path(), len(v.items), most))
		v.items = nil
	}
	return v.items
}

func (r *reader) checkName(name string, pos Pos, where string) {
	switch {
	case !isName(name):
		r.report(ruleSchema, pos, "%s has %s, which cannot be a name; start with a small letter, and use only a to z, digits and _", where, quote(name))
	case len(name) > maxNameLength:
		r.report(RuleLimit, pos, "the name %s has %d characters; the limit is %d", quote(name), len(name), maxNameLength)
	}
}

// prose reads a text that may be empty.
func (r *reader) prose(v *value) string {
	if !r.is(v, kindText, "a text in double quotes") || !r.fits(v, maxTextLength) {
		return ""
	}
	return v.text
}

func (r *reader) fits(v *value, most int) bool {
	length := utf8.RuneCountInString(v.text)
	if length > most {
		r.report(RuleLimit, v.pos, "%s has %d characters; the limit is %d", v.path(), length, most)
	}
	return length <= most
}

// str reads a text that is not blank.
func (r *reader) str(v *value) string {
	if v != nil && v.kind == kindText && strings.TrimSpace(v.text) == "" {
		r.report(ruleSchema, v.pos, "%s is empty; write something between the quotes", v.path())
		return ""
	}
	return r.prose(v)
}

// distinct returns the texts of a list that must have some, each once.
func (r *reader) distinct(v *value, most int, example string) []*value {
	items := r.list(v, most, example)
	if v != nil && v.kind == kindList && len(items) == 0 {
		r.report(ruleSchema, v.pos, "%s is an empty list; write one such as %s", v.path(), example)
	}
	var texts []*value
	seen := map[string]bool{}
	for _, item := range items {
		switch text := r.str(item); {
		case text == "":
		case seen[text]:
			r.report(ruleNameClash, item.pos, "%s lists %s twice; remove or rename one", v.path(), quote(text))
		default:
			seen[text] = true
			texts = append(texts, item)
		}
	}
	return texts
}

func (r *reader) oneOf(v *value, choices ...string) string {
	text := r.str(v)
	if text == "" || slices.Contains(choices, text) {
		return text
	}
	r.report(ruleSchema, v.pos, "%s cannot be %s; %s", v.path(), quote(text), suggest(text, choices))
	return ""
}

func (r *reader) flag(v *value) bool {
	return r.is(v, kindBool, "true or false, without quotes") && v.text == "true"
}

// count reads a whole number from 1 to most.
func (r *reader) count(v *value, most int) int {
	if v == nil || v.kind == kindBroken {
		return 0
	}
	n, err := strconv.Atoi(v.text)
	if v.kind != kindNumber || err != nil || n < 1 || n > most {
		r.mismatch(v, "a whole number from 1 to "+strconv.Itoa(most))
		return 0
	}
	return n
}

// duration is positive if v is there, even if it is wrong, so that a mistyped
// cooling-off is not also reported as a missing one.
func (r *reader) duration(v *value) time.Duration {
	const day, unreadable = 24 * time.Hour, time.Minute
	const wanted = "one of {days: n}, {hours: n} or {minutes: n}"
	if v == nil {
		return 0
	}
	if !r.is(v, kindBlock, wanted) {
		return unreadable
	}
	before := len(r.findings)
	b := r.block(v, durationKeys)
	if len(r.findings) > before {
		return unreadable
	}
	if len(b.items) != 1 {
		r.report(ruleSchema, v.pos, "%s has %d units, but must be %s", v.path(), len(b.items), wanted)
		return unreadable
	}
	unit := [...]time.Duration{day, time.Hour, time.Minute}[slices.Index(durationKeys, b.items[0].key)]
	return max(time.Duration(r.count(b.items[0], int(maxDays*day/unit)))*unit, unreadable)
}
