package review

import (
	"strconv"
	"strings"
	"time"

	"disclosegen/internal/prose"
	"disclosegen/templates/guard/policy"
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

func fieldName(f *policy.Field) text   { return code(f.Name) }
func factorName(f *policy.Factor) text { return code(f.Name) }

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
func said(line policy.Text) text {
	var parts []text
	for rest := string(line); rest != ""; {
		words, placeholder, found := strings.Cut(rest, "{")
		placeholder, rest, _ = strings.Cut(placeholder, "}")
		parts = append(parts, plain(words), when(found, text{style: styleBlank, words: "{" + placeholder + "}"}))
	}
	return text{style: styleQuote, parts: present(parts)}
}

// clauseWriter collects a test's description.
type clauseWriter struct {
	text
	knownOnly bool // leave out that the test fails closed
}

func (w *clauseWriter) add(t text)             { w.parts = append(w.parts, t) }
func (w *clauseWriter) Words(words string)     { w.add(plain(words)) }
func (w *clauseWriter) Name(s policy.Subject)  { w.add(code(s.Input + s.Field + s.Changed + s.Total)) }
func (w *clauseWriter) Quote(words string)     { w.add(quote(words)) }
func (w *clauseWriter) Period(d time.Duration) { w.add(duration(d)) }
func (w *clauseWriter) IfUnknown(words string) { w.add(when(!w.knownOnly, plain(words))) }

// notes gives what the spec's author wrote about a thing.
func notes(n *policy.Notes) text {
	if n.About == "" && n.Why == "" && len(n.Cites) == 0 {
		return text{}
	}
	return lines(plain(strings.TrimSpace(n.About)), reasons(n))
}

func reasons(n *policy.Notes) text {
	why := strings.TrimSpace(n.Why)
	return lines(
		when(why != "", aside(phrase("Why: %", plain(why)))),
		when(len(n.Cites) > 0, aside(phrase("Cites: %", joined(each(n.Cites, plain), "; ", "; ")))),
	)
}

// kind describes a type, or the texts that are allowed.
func kind(t policy.Type, values []string) text {
	if len(values) > 0 {
		return anyOf(each(values, quote))
	}
	switch t {
	case policy.TypeInt:
		return plain("A whole number")
	case policy.TypeDecimal:
		return plain("A decimal number")
	case policy.TypeDate:
		return plain("A date")
	case policy.TypeBool:
		return plain("Yes or no")
	case policy.TypeList:
		return plain("A list")
	}
	return plain("Any text")
}
