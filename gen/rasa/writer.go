package rasa

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"disclosegen/gen"
)

// writer builds YAML a line at a time. An encoder would follow YAML
// 1.2, where Rasa reads 1.1, and could not place comments and blank lines.
type writer struct{ bytes.Buffer }

func newFile() *writer {
	w := new(writer)
	w.line("# " + gen.Notice)
	return w
}

func (w *writer) line(text string) {
	w.WriteString(text)
	w.WriteByte('\n')
}

func (w *writer) linef(format string, args ...any) {
	fmt.Fprintf(w, format, args...)
	w.WriteByte('\n')
}

// comment writes prose on one line, whatever it holds.
func (w *writer) comment(indent, prose string) {
	words := strings.FieldsFunc(prose, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) })
	if len(words) > 0 {
		w.line(indent + "# " + strings.Join(words, " "))
	}
}

// member writes a key of a JSON Schema, with a line for each key under it.
func (w *writer) member(indent, key string, v any) {
	start := indent + scalar(key) + ":"
	switch v := v.(type) {
	case map[string]any:
		if len(v) == 0 {
			start += " {}"
		}
		w.line(start)
		for _, key := range slices.Sorted(maps.Keys(v)) {
			w.member(indent+"  ", key, v[key])
		}
	case []string:
		w.linef("%s [%s]", start, quoteAll(v))
	default:
		w.linef("%s %#v", start, v) // Go writes a string, a number or a bool as YAML reads it.
	}
}

func (w *writer) file(path string) gen.File { return gen.File{Path: path, Content: w.Bytes()} }

func (w *writer) fragment(path string, under ...string) gen.File {
	return gen.File{Path: path, Content: w.Bytes(), Fragment: true, Under: under}
}

// quote returns text as a string on one line. Go's escapes mean the same in YAML.
func quote(text string) string { return strconv.Quote(text) }

func quoteAll(texts []string) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = quote(text)
	}
	return strings.Join(quoted, ", ")
}

// scalar returns a name from the spec, quoted if YAML 1.1 would not read it as text.
func scalar(name string) string {
	switch name {
	case "y", "n", "yes", "no", "on", "off", "true", "false", "null":
		return quote(name)
	}
	return name
}
