package diff

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// maxMarkdown keeps a comment under GitHub's limit of 65,536 characters.
const maxMarkdown = 60_000

// Markdown returns the changes as a pull-request comment. If they do not all
// fit, the gravest are kept and the rest are counted.
func (cs Changes) Markdown() string {
	var b strings.Builder
	b.WriteString("## What this change means for callers\n\n")
	groups := [...]Changes{Wording: nil}
	for _, c := range cs {
		groups[c.Verdict] = append(groups[c.Verdict], c)
	}
	switch {
	case len(cs) == 0:
		b.WriteString("Nothing: the two specs mean the same.\n")
	case len(groups[Wider]) > 0:
		b.WriteString("**Some callers get more than before.**\n")
	case len(groups[Protection]) > 0:
		b.WriteString("**A protection is lost, or cannot be judged.**\n")
	default:
		b.WriteString("No caller gets more than before.\n")
	}
	full := false
	for verdict, title := range [...]string{Wider: "Wider", Protection: "Protections", Narrower: "Narrower", Wording: "Wording only"} {
		group := groups[verdict]
		if len(group) > 0 {
			fmt.Fprintf(&b, "\n### %s (%d)\n\n", title, len(group))
		}
		for i, c := range group {
			item := fmt.Sprintf("- %s: %s\n", code(c.where()), inMarkdown(c.Message))
			full = full || b.Len()+len(item) > maxMarkdown
			if full {
				fmt.Fprintf(&b, "- %d not shown here; `disclosegen diff` lists them all.\n", len(group)-i)
				break
			}
			b.WriteString(item)
		}
	}
	return b.String()
}

func (c Change) where() string {
	file := strconv.Quote(c.Pos.File)
	return fmt.Sprintf("%s:%d", strings.ReplaceAll(file[1:len(file)-1], `\\`, `\`), max(c.Pos.Line, 1))
}

// inMarkdown sets each quoted text as code. Escaping would not do, since GitHub
// finds mentions and links in text after it has read the escapes.
func inMarkdown(message string) string {
	escape := strings.NewReplacer("_", `\_`, "[", `\[`, "]", `\]`)
	var b strings.Builder
	for {
		start := strings.IndexByte(message, '"')
		quoted, err := strconv.QuotedPrefix(message[max(start, 0):])
		if err != nil {
			return b.String() + escape.Replace(message)
		}
		b.WriteString(escape.Replace(message[:start]) + code(quoted))
		message = message[start+len(quoted):]
	}
}

// code returns one line of text as a code span.
func code(text string) string {
	runs := strings.FieldsFunc(text, func(r rune) bool { return r != '`' })
	if len(runs) == 0 {
		return "`" + text + "`"
	}
	fence := slices.Max(runs) + "`"
	return fence + " " + text + " " + fence
}
