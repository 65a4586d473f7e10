package review

import (
	"bytes"
	"fmt"
	"html"
	"strings"

	"disclosegen/gen"
	"disclosegen/templates"
)

const pageStart = `<!doctype html>
<!-- %s -->
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>%s</title>
<style>
%s@page { @bottom-left { content: "Fingerprint %s"; } }
</style>
</head>
<body>
<main>
`

type htmlWriter struct {
	bytes.Buffer
	quoteStart string
}

func renderHTML(doc *document) []byte {
	w := &htmlWriter{quoteStart: `<q lang="` + html.EscapeString(doc.language) + `">`}
	fmt.Fprintf(w, pageStart, gen.Notice, html.EscapeString(visible(doc.title)), templates.ReviewStyle, doc.fingerprint)
	w.wrap("<h1>", plain(doc.title), "</h1>\n")
	for _, b := range doc.blocks {
		b.html(w)
	}
	w.WriteString("</main>\n</body>\n</html>\n")
	return w.Bytes()
}

func (h heading) html(w *htmlWriter) {
	start := fmt.Sprintf("<h%d>", h.level)
	if h.anchor != "" {
		start = fmt.Sprintf(`<h%d id="%s">`, h.level, h.anchor)
	}
	w.wrap(start, plain(h.title), fmt.Sprintf("</h%d>\n", h.level))
}

func (p paragraph) html(w *htmlWriter) { w.element("<p>", p.text, "</p>\n") }

func (l list) html(w *htmlWriter) {
	tag := "ul"
	if l.numbered {
		tag = "ol"
	}
	w.WriteString("<" + tag + ">\n")
	for _, item := range l.items {
		w.element("<li>", item, "</li>\n")
	}
	w.WriteString("</" + tag + ">\n")
}

func (t *table) html(w *htmlWriter) {
	if t.class == "" {
		w.WriteString("<table>")
	} else {
		w.WriteString(`<table class="` + t.class + `">`)
	}
	w.WriteString("\n<thead><tr>")
	starts := make([]string, len(t.head))
	for i, title := range t.head {
		w.wrap(`<th scope="col">`, plain(title), "</th>")
		starts[i] = `<td data-label="` + html.EscapeString(title) + `">`
	}
	w.WriteString("</tr></thead>\n<tbody>\n")
	for _, cells := range t.rows {
		w.element(`<tr><th scope="row">`, cells[0], "</th>")
		for i := 1; i < len(cells); i++ {
			w.element(starts[i], cells[i], "</td>")
		}
		w.WriteString("</tr>\n")
	}
	w.WriteString("</tbody>\n</table>\n")
}

func (w *htmlWriter) text(t text) {
	switch t.style {
	case styleStrong:
		w.wrap("<strong>", t, "</strong>")
	case styleCode:
		w.wrap("<code>", t, "</code>")
	case styleBlank:
		w.wrap("<var>", t, "</var>")
	case styleLink:
		w.element(`<a href="#`+t.words+`">`, t.parts[0], "</a>")
	case styleQuote:
		w.wrap(w.quoteStart, t, "</q>")
	case styleAside:
		if !t.empty() {
			w.wrap("<small>", t, "</small>")
		}
	case styleItem:
		w.wrap(`<span class="item">`, t, "</span>")
	case styleLines:
		for _, line := range t.parts {
			w.element(`<span class="line">`, line, "</span>")
		}
	default:
		w.wrap("", t, "")
	}
}

// element writes a text, in its own style, between two tags.
func (w *htmlWriter) element(start string, t text, end string) {
	w.WriteString(start)
	w.text(t)
	w.WriteString(end)
}

// wrap writes what is in a text between the tags for its style.
func (w *htmlWriter) wrap(start string, t text, end string) {
	w.WriteString(start)
	if t.words != "" {
		w.WriteString(strings.ReplaceAll(html.EscapeString(visible(t.words)), "\n", "<br>"))
	}
	for _, part := range t.parts {
		w.text(part)
	}
	w.WriteString(end)
}
