package golang

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dave/jennifer/jen"

	"disclosegen/guard/policy"
)

// comment is a doc comment's paragraphs. It is the only way that a spec's prose
// gets into Go source outside a string.
type comment []string

const commentWidth = 88

func commentf(format string, args ...any) comment { return comment{fmt.Sprintf(format, args...)} }

// about adds what the spec says of a node. Each piece follows words of ours, so
// none can start a paragraph that a tool would act on, such as "Deprecated:".
func (c comment) about(n policy.Notes) comment {
	if n.About != "" {
		c[len(c)-1] += " " + n.About
	}
	if n.Why != "" {
		c = append(c, "Why: "+n.Why)
	}
	if len(n.Cites) > 0 {
		c = append(c, "Cites: "+strings.Join(n.Cites, "; "))
	}
	return c
}

// notes returns the comment of a struct field or a constant. It is empty unless the spec has something to say.
func notes(n policy.Notes) comment {
	if n.About != "" {
		return commentf("About:").about(n)
	}
	return comment(nil).about(n)
}

// over returns code with the comment above it.
func (c comment) over(code ...jen.Code) *jen.Statement {
	if len(c) == 0 {
		return jen.Add(code...)
	}
	return jen.Comment(c.String()).Line().Add(code...)
}

func (c comment) String() string {
	var b strings.Builder
	for i, paragraph := range c {
		if i > 0 {
			b.WriteString("\n//\n")
		}
		b.WriteString("//")
		width := 0
		for word := range strings.FieldsFuncSeq(paragraph, isSeparator) {
			if width > 0 && width+len(word) > commentWidth && mayStartLine(word) {
				b.WriteString("\n//")
				width = 0
			}
			b.WriteByte(' ')
			b.WriteString(word)
			width += 1 + len(word)
		}
	}
	return b.String()
}

// mayStartLine is false for a word that could be read as "+build", a list's marker
// or a deprecation.
func mayStartLine(word string) bool {
	first, _ := utf8.DecodeRuneInString(word)
	return unicode.IsLetter(first) && word != "Deprecated:" || strings.ContainsRune(`["{`, first)
}

// isSeparator takes in all that is invisible: Go source may not hold a byte
// order mark, and a direction override could disguise code.
func isSeparator(r rune) bool { return r == ' ' || !unicode.IsPrint(r) }
