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

// Print writes the findings in order.
func Print(w io.Writer, format Format, findings spec.Findings) error {
	if format == JSON {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		encoder.SetEscapeHTML(false)
		placed := make(spec.Findings, len(findings)) // never null
		for i, f := range findings {
			f.Line, f.Column = max(f.Line, 1), max(f.Column, 1)
			placed[i] = f
		}
		return encoder.Encode(placed)
	}
	out := bufio.NewWriter(w)
	for _, f := range findings {
		switch format {
		case GitHub:
			fmt.Fprintln(out, annotation(f))
		case Markdown:
			fmt.Fprintln(out, "    "+OneLine(f.String()))
		default:
			fmt.Fprint(out, OneLine(f.String())+"\n"+SafeLines(f.Detail))
		}
	}
	return out.Flush()
}

// annotation returns a workflow command.
func annotation(f spec.Finding) string {
	property := func(text string) string {
		return strings.NewReplacer(":", "%3A", ",", "%2C").Replace(commandData(OneLine(text)))
	}
	message := OneLine(f.Message)
	if f.Detail != "" {
		message += "\n" + strings.TrimSuffix(SafeLines(f.Detail), "\n")
	}
	return fmt.Sprintf("::%s file=%s,line=%d,col=%d,title=%s::%s", f.Severity,
		property(filepath.ToSlash(f.File)), max(f.Line, 1), max(f.Column, 1), property(f.Rule), commandData(message))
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
