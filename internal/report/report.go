// Package report prints findings for people, programs and GitHub Actions.
package report

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"strconv"
	"strings"
	"unicode"

	"disclosegen/spec"
)

// Format is a way to print findings.
type Format string

// The formats.
const (
	Text   Format = "text"
	JSON   Format = "json"
	GitHub Format = "github"
	// Markdown is Text as a code block.
	Markdown Format = "markdown"
)

// Item is a finding and the lines, if any, that show it.
type Item struct {
	spec.Finding
	Detail string `json:"-"`
}

// Items returns findings without detail.
func Items(findings spec.Findings) []Item {
	items := make([]Item, len(findings))
	for i, f := range findings {
		items[i].Finding = f
	}
	return items
}

// Print writes the items in order.
func Print(w io.Writer, format Format, items []Item) error {
	if format == JSON {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		encoder.SetEscapeHTML(false)
		placed := make([]Item, len(items)) // never null
		for i, item := range items {
			item.Line, item.Column = max(item.Line, 1), max(item.Column, 1)
			placed[i] = item
		}
		return encoder.Encode(placed)
	}
	out := bufio.NewWriter(w)
	for _, item := range items {
		switch format {
		case GitHub:
			fmt.Fprintln(out, annotation(item))
		case Markdown:
			fmt.Fprintln(out, "    "+OneLine(item.String()))
		default:
			fmt.Fprint(out, OneLine(item.String())+"\n"+SafeLines(item.Detail))
		}
	}
	return out.Flush()
}

// annotation returns a workflow command.
func annotation(item Item) string {
	property := func(text string) string {
		return strings.NewReplacer(":", "%3A", ",", "%2C").Replace(commandData(OneLine(text)))
	}
	message := OneLine(item.Message)
	if item.Detail != "" {
		message += "\n" + strings.TrimSuffix(SafeLines(item.Detail), "\n")
	}
	return fmt.Sprintf("::%s file=%s,line=%d,col=%d,title=%s::%s", item.Severity,
		property(filepath.ToSlash(item.File)), max(item.Line, 1), max(item.Column, 1), property(item.Rule), commandData(message))
}

func commandData(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "%", "%25"), "\n", "%0A")
}

// OneLine spells out each character that could end the line, drive the terminal
// or reorder what is shown.
func OneLine(text string) string {
	var out strings.Builder
	for _, r := range text {
		if r != '\t' && unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control) {
			out.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// SafeLines is [OneLine] for each line of a text.
func SafeLines(text string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		out.WriteString(OneLine(strings.TrimSuffix(line, "\n")) + "\n")
	}
	return out.String()
}
