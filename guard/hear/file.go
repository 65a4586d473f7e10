package hear

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// A file is the entries of a language's data file, whose syntax the top of languages/en.txt describes.
// Its methods build tables from them, and collect what is wrong for err.
type file struct {
	entries  []*entry
	problems []error
}

// An entry is "key value: pattern". The value is optional.
type entry struct {
	line                int
	key, value, pattern string
	used                bool
}

var (
	reference = regexp.MustCompile(`<\w+>`)
	separator = regexp.MustCompile(`\s*[,|]\s*`)
)

func parseFile(source string) *file {
	f := &file{}
	for i, line := range strings.Split(source, "\n") {
		text := strings.TrimSpace(line)
		head, pattern, found := strings.Cut(text, ":")
		switch {
		case text == "" || strings.HasPrefix(text, "//"):
		case !strings.HasPrefix(line, text) && len(f.entries) > 0:
			f.entries[len(f.entries)-1].pattern += " " + text
		case found:
			key, value, _ := strings.Cut(head, " ")
			f.entries = append(f.entries, &entry{line: i + 1, key: key, value: value, pattern: strings.TrimSpace(pattern)})
		default:
			f.fail(&entry{line: i + 1}, "a line must be \"key: pattern\", or be indented to go on from the one before")
		}
	}
	named := map[string]*entry{}
	for _, e := range f.entries {
		if !balanced(e.pattern) {
			f.fail(e, "the brackets do not match")
		}
		e.pattern = f.resolve(e, named)
		if reference.MatchString(e.key) {
			named[e.key] = e
		}
	}
	return f
}

// resolve writes out the names in e's pattern. A name that stands for a list makes a list of its item.
func (f *file) resolve(e *entry, named map[string]*entry) string {
	pattern := e.pattern
	for {
		items := strings.Split(pattern, ";")
		name := reference.FindString(pattern)
		if name == "" {
			return pattern
		}
		target := named[name]
		if target == nil {
			f.fail(e, "%s is not defined above", name)
			return ""
		}
		target.used = true
		var out []string
		for _, item := range items {
			if !strings.Contains(item, name) {
				out = append(out, item)
				continue
			}
			for part := range strings.SplitSeq(target.pattern, ";") {
				// Without its spaces, each choice can be part of a longer word.
				choices := separator.ReplaceAllString(strings.TrimSpace(part), "|")
				out = append(out, strings.ReplaceAll(item, name, "("+choices+")"))
			}
		}
		pattern = strings.Join(out, ";")
	}
}

func balanced(pattern string) bool {
	var open []rune
	for _, r := range pattern {
		switch r {
		case '(':
			open = append(open, ')')
		case '[':
			open = append(open, ']')
		case ')', ']':
			if len(open) == 0 || open[len(open)-1] != r {
				return false
			}
			open = open[:len(open)-1]
		}
	}
	return len(open) == 0
}

func (f *file) fail(e *entry, format string, args ...any) {
	f.problems = append(f.problems, fmt.Errorf("line %d: %s", e.line, fmt.Sprintf(format, args...)))
}

// err reports every problem. Call it last, since an entry that no table has read is one.
func (f *file) err() error {
	for _, e := range f.entries {
		if !e.used {
			f.fail(e, "%s is not a key, or is never used", e.key)
		}
	}
	return errors.Join(f.problems...)
}

func (f *file) all(key string) (entries []*entry) {
	for _, e := range f.entries {
		if e.key == key {
			e.used = true
			entries = append(entries, e)
		}
	}
	return entries
}

// text returns a setting as it is written.
func (f *file) text(key string) string {
	var parts []string
	for _, e := range f.all(key) {
		parts = append(parts, e.pattern)
	}
	return strings.Join(parts, ",")
}

func (f *file) set(keys ...string) *set {
	s := &set{}
	for _, key := range keys {
		s.define(f.text(key), struct{}{})
	}
	return s
}

// counted reads entries whose value is a number. Each semicolon adds one to it.
func (f *file) counted(key string) *phrases[int] {
	p := &phrases[int]{}
	for _, e := range f.all(key) {
		first, err := strconv.Atoi(e.value)
		if err != nil {
			f.fail(e, "%s needs a number before the colon", key)
		}
		for i, pattern := range strings.Split(e.pattern, ";") {
			fill(f, e, p, pattern, first+i)
		}
	}
	return p
}

// labelled reads entries whose value is any text.
func (f *file) labelled(key string) *phrases[string] {
	p := &phrases[string]{}
	for _, e := range f.all(key) {
		fill(f, e, p, e.pattern, e.value)
	}
	return p
}

// table reads entries whose value is one of the given names.
func table[T comparable](f *file, key string, values map[string]T) *phrases[T] {
	p := &phrases[T]{}
	for _, e := range f.all(key) {
		value, ok := values[e.value]
		if !ok {
			f.fail(e, "%q is not a value of %s", e.value, key)
		}
		fill(f, e, p, e.pattern, value)
	}
	return p
}

// fill adds a pattern to p. A phrase may not have two values, since the order of the lines would pick one.
func fill[T comparable](f *file, e *entry, p *phrases[T], pattern string, value T) {
	for _, phrase := range expand(pattern) {
		words := strings.Fields(phrase)
		if len(words) == 0 {
			continue
		}
		end := p.grow(words)
		if end.ends && end.value != value {
			f.fail(e, "%q already has another value", strings.Join(words, " "))
		}
		end.value, end.ends = value, true
	}
}
