package review

import (
	"strconv"
	"strings"
	"time"

	"disclosegen/internal/prose"
	"disclosegen/spec"
)

func allOf(items []text) text { return joined(items, ", ", " and ") }
func anyOf(items []text) text { return joined(items, ", ", " or ") }

func sentences(each ...text) text { return joined(present(each), " ", " ") }

func when(condition bool, t text) text {
	if condition {
		return t
	}
	return text{}
}

func each[T any](things []T, show func(T) text) []text {
	texts := make([]text, len(things))
	for i, thing := range things {
		texts[i] = show(thing)
	}
	return texts
}

func fieldName(f *spec.Field) text   { return code(f.Name) }
func factorName(f *spec.Factor) text { return code(f.Name) }

// mostInSummary keeps the first page short. The sections have everything.
const mostInSummary = 12

// firstFew cuts a list short, with a link to the section that has the rest.
func firstFew(items []text, section string) []text {
	if len(items) <= mostInSummary+1 {
		return items
	}
	more := plain(strconv.Itoa(len(items)-mostInSummary) + " more under " + section)
	return append(items[:mostInSummary:mostInSummary], linkTo(section, more))
}

func count(n int, unit string) text { return plain(prose.Count(n, unit)) }
func duration(d time.Duration) text { return plain(prose.Duration(d)) }

func quote(words string) text { return text{style: styleQuote, parts: []text{plain(words)}} }

// said quotes a line, with its placeholders marked.
func said(line spec.Text) text {
	return text{style: styleQuote, parts: each(line.Segments, func(s spec.Segment) text {
		if s.Placeholder != "" {
			return text{style: styleBlank, words: "{" + s.Placeholder + "}"}
		}
		return plain(s.Literal)
	})}
}

// notes gives what the spec's author wrote about a thing.
func notes(n *spec.Node) text {
	if n.About == "" && n.Why == "" && len(n.Cites) == 0 {
		return text{}
	}
	return lines(plain(strings.TrimSpace(n.About)), reasons(n))
}

func reasons(n *spec.Node) text {
	why := strings.TrimSpace(n.Why)
	return lines(
		when(why != "", aside(phrase("Why: %", plain(why)))),
		when(len(n.Cites) > 0, aside(phrase("Cites: %", joined(each(n.Cites, plain), "; ", "; ")))),
	)
}

// kind describes a type, or the texts that are allowed.
func kind(t spec.Type, values []string) text {
	if len(values) > 0 {
		return anyOf(each(values, quote))
	}
	switch t {
	case spec.TypeInt:
		return plain("A whole number")
	case spec.TypeDecimal:
		return plain("A decimal number")
	case spec.TypeDate:
		return plain("A date")
	case spec.TypeBool:
		return plain("Yes or no")
	case spec.TypeList:
		return plain("A list")
	}
	return plain("Any text")
}
