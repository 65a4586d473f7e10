package review

import (
	"bytes"
	"strconv"
	"strings"

	"disclosegen/gen"
)

type markdownWriter struct{ bytes.Buffer }

func renderMarkdown(doc *document) []byte {
	w := &markdownWriter{}
	w.WriteString("<!-- " + gen.Notice + " -->\n\n")
	heading{level: 1, title: doc.title}.markdown(w)
	for _, b := range doc.blocks {
		w.WriteByte('\n')
		b.markdown(w)
	}
	return w.Bytes()
}

func (h heading) markdown(w *markdownWriter) {
	w.WriteString(strings.Repeat("#", h.level) + " ")
	if h.anchor != "" {
		w.WriteString(`<a id="` + h.anchor + `"></a>`)
	}
	w.escape(h.title)
	w.WriteByte('\n')
}

func (p paragraph) markdown(w *markdownWriter) {
	w.text(p.text)
	w.WriteByte('\n')
}

func (l list) markdown(w *markdownWriter) {
	for i, item := range l.items {
		marker := "- "
		if l.numbered {
			marker = strconv.Itoa(i+1) + ". "
		}
		w.WriteString(marker)
		paragraph{item}.markdown(w)
	}
}

func (t *table) markdown(w *markdownWriter) {
	w.row(each(t.head, plain))
	w.WriteString(strings.Repeat("|---", len(t.head)) + "|\n")
	for _, cells := range t.rows {
		w.row(cells)
	}
}

func (w *markdownWriter) row(cells []text) {
	for _, cell := range cells {
		w.WriteString("| ")
		w.text(cell)
		w.WriteByte(' ')
	}
	w.WriteString("|\n")
}

func (w *markdownWriter) text(t text) {
	switch t.style {
	case styleStrong:
		w.wrap("**", t, "**")
	case styleCode:
		w.WriteByte('`')
		w.WriteString(t.words)
		w.WriteByte('`')
	case styleLink:
		w.wrap("[", text{parts: t.parts}, "](#"+t.words+")")
	case styleQuote:
		w.wrap("“", t, "”")
	case styleItem:
		w.wrap("• ", t, "")
	case styleLines:
		for i, line := range t.parts {
			if i > 0 {
				w.WriteString("<br>")
			}
			w.text(line)
		}
	default:
		w.wrap("", t, "")
	}
}

func (w *markdownWriter) wrap(before string, t text, after string) {
	w.WriteString(before)
	w.escape(t.words)
	for _, part := range t.parts {
		w.text(part)
	}
	w.WriteString(after)
}

// escape writes words so that GitHub's Markdown shows them as they are. It leaves
// alone the punctuation that is harmless where it stands, so the file reads well raw.
func (w *markdownWriter) escape(words string) {
	words = visible(words)
	marker := -1 // where a list marker or a rule would be, if the words begin a line
	if bytes.HasSuffix(w.Bytes(), []byte("\n")) {
		marker = len(words) - len(strings.TrimLeft(words, "0123456789"))
	}
	for i := range len(words) {
		c := words[i]
		if c == '\n' {
			w.WriteString("<br>")
			continue
		}
		if !alphanumeric(c) && (isMarkup(words, i) || i == marker && strings.IndexByte("-+.)", c) >= 0) {
			w.WriteByte('\\')
		}
		w.WriteByte(c)
	}
}

func isMarkup(words string, i int) bool {
	last := i == len(words)-1
	switch words[i] {
	case '\\', '`', '*', '[', ']', '<', '>', '&', '|', '~', '#', '$', '@':
		return true
	case '_':
		return i == 0 || last || !alphanumeric(words[i-1]) || !alphanumeric(words[i+1])
	case ':': // an address, or an emoji's name
		return !last && words[i+1] != ' '
	case '.':
		return i >= 3 && strings.EqualFold(words[i-3:i], "www")
	}
	return false
}

func alphanumeric(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9'
}
