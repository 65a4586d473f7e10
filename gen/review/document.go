package review

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// document is the review with no markup in it. Only the renderers escape.
type document struct {
	title       string
	language    string // The spec's language, which applies only to quoted lines.
	fingerprint string
	blocks      []block
}

// block is a heading, a paragraph, a list or a table.
type block interface {
	markdown(*markdownWriter)
	html(*htmlWriter)
}

type heading struct {
	level  int
	title  string
	anchor string // It is empty if nothing links to the heading.
}

type paragraph struct{ text }

type list struct {
	items    []text
	numbered bool
}

// table is a grid whose first column names each row.
type table struct {
	head  []string
	rows  [][]text
	class string // The style sheet knows the table by this.
}

func newTable(head ...string) *table { return &table{head: head} }

func (t *table) row(cells ...text) { t.rows = append(t.rows, cells) }

func (d *document) add(b block) { d.blocks = append(d.blocks, b) }

func (d *document) paragraph(t text) {
	if !t.empty() {
		d.add(paragraph{t})
	}
}

func (d *document) list(items ...text) {
	items = present(items)
	if len(items) > 0 {
		d.add(list{items: items})
	}
}

func (d *document) table(t *table) {
	if len(t.rows) > 0 {
		d.add(t)
	}
}

// titledTable adds a table under a heading and a paragraph, unless it is empty.
func (d *document) titledTable(title string, lead text, t *table) {
	if len(t.rows) > 0 {
		d.add(heading{level: 3, title: title})
		d.paragraph(lead)
		d.add(t)
	}
}

// text is words, or else parts, in one style.
type text struct {
	style style
	words string // for a link, the anchor that it leads to
	parts []text

	// No reader sees these. Tests find a text by its id and check its values, so any sentence can be reworded.
	id     string
	values []text
}

type style uint8

const (
	stylePlain style = iota
	styleStrong
	styleCode
	styleBlank // a placeholder
	styleLink
	styleQuote
	styleAside
	styleItem  // in a list within a cell
	styleLines // each part on a line of its own
)

func (t text) empty() bool { return t.words == "" && len(t.parts) == 0 }

func (t text) or(fallback text) text {
	if t.empty() {
		return fallback
	}
	return t
}

// String returns the bare words.
func (t text) String() string {
	var b strings.Builder
	if t.style != styleLink {
		b.WriteString(t.words)
	}
	for i, part := range t.parts {
		if i > 0 && t.style == styleLines {
			b.WriteByte(' ')
		}
		b.WriteString(part.String())
	}
	return b.String()
}

func present(texts []text) []text { return slices.DeleteFunc(texts, text.empty) }

func plain(words string) text { return text{words: words} }

func strong(t text) text { return text{style: styleStrong, parts: []text{t}} }

// code takes only the spec's names, never its prose.
func code(name string) text { return text{style: styleCode, words: name} }

func linkTo(anchor string, label text) text {
	return text{style: styleLink, words: anchor, parts: []text{label}}
}

func aside(t text) text { return text{style: styleAside, parts: present([]text{t})} }

func lines(each ...text) text {
	each = present(each)
	if len(each) == 1 {
		return each[0]
	}
	return text{style: styleLines, parts: each}
}

func bulleted(items []text) text {
	return lines(each(items, func(item text) text { return text{style: styleItem, parts: []text{item}} })...)
}

// phrase puts the next value in place of each % in the format.
func phrase(format string, values ...text) text {
	parts := make([]text, 0, 2*len(values)+1)
	for _, value := range values {
		before, after, _ := strings.Cut(format, "%")
		parts, format = append(parts, plain(before), value), after
	}
	return text{parts: append(parts, plain(format))}
}

// claim is a phrase that says something of the runtime. A test with the same id tries it in real calls.
func claim(id, format string, values ...text) text {
	t := phrase(format, values...)
	t.id, t.values = id, values
	return t
}

// tagged gives a text an id, which says what it is about.
func tagged(id string, t text) text { return when(!t.empty(), text{id: id, parts: []text{t}}) }

// joined puts last before the last item, and between before the others.
func joined(items []text, between, last string) text {
	parts := make([]text, 0, 2*len(items))
	for i, item := range items {
		if i > 0 && i == len(items)-1 {
			parts = append(parts, plain(last))
		} else if i > 0 {
			parts = append(parts, plain(between))
		}
		parts = append(parts, item)
	}
	return text{parts: parts}
}

// visible spells out the characters that would hide or reorder what a reviewer
// reads. Line breaks are left to the renderers.
func visible(words string) string {
	if !strings.ContainsFunc(words, hidden) {
		return words
	}
	var b strings.Builder
	for _, r := range strings.ReplaceAll(words, "\r\n", "\n") {
		if hidden(r) {
			fmt.Fprintf(&b, "[%U]", r)
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

func hidden(r rune) bool {
	// The marks below U+202A are ordinary in right-to-left writing.
	return unicode.IsControl(r) && r != '\n' && r != '\t' || r >= '\u202a' && unicode.Is(unicode.Bidi_Control, r)
}
