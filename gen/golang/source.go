package golang

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"disclosegen/guard/policy"
)

// The policy and the test rows are the largest files, and formatting them would take as long
// as all the rest of generate. So they are written as text, just as gofmt would leave it.

// entries are the keys and values of a composite literal.
type entries []entry

type entry struct{ key, value string }

// with adds an entry, unless its value is empty. It leaves e as it was.
func (e entries) with(key, value string) entries {
	if value == "" {
		return e
	}
	return append(slices.Clip(e), entry{key, value})
}

// text adds a string, unless it is empty.
func (e entries) text(key, s string) entries { return e.with(key, only(s != "", quote(s))) }

// flag adds a bool, unless it is false.
func (e entries) flag(key string, set bool) entries { return e.with(key, only(set, "true")) }

// inline writes a literal on one line, or nothing if it is empty.
func (e entries) inline(typeName string) string {
	if len(e) == 0 {
		return ""
	}
	return typeName + "{" + strings.Join(written(e, func(item entry) string { return item.key + ": " + item.value }), ", ") + "}"
}

// widest is how long a literal may be on one line, which leaves room for its key and its indentation.
const widest = 90

// fit writes a short literal on one line, and a long one with a line for each entry.
func (e entries) fit(typeName string) string {
	// gofmt aligns keys of more than 40 bytes by a rule that block does not follow.
	hasLongKey := slices.ContainsFunc(e, func(item entry) bool { return len(item.key) > 40 })
	if text := e.inline(typeName); hasLongKey || fitsOneLine(text) {
		return text
	}
	return e.block(typeName)
}

// fitList writes a literal that has no keys, with as many items on each line as fit.
func fitList(typeName string, items []string) string {
	if text := typeName + "{" + strings.Join(items, ", ") + "}"; len(items) > 0 && fitsOneLine(text) {
		return text
	}
	var lines []string
	for _, item := range items {
		if last := len(lines) - 1; last >= 0 && fitsOneLine(lines[last]+", "+item) {
			lines[last] += ", " + item
		} else {
			lines = append(lines, item)
		}
	}
	return listOf(typeName, lines)
}

func fitsOneLine(text string) bool { return len(text) <= widest && !strings.Contains(text, "\n") }

// quoteLine writes a long line as a sum of strings, broken after a sentence or else a word.
func quoteLine(line string) string {
	var pieces []string
	for len(line) > widest {
		end := strings.LastIndexByte(line[:widest], ' ') + 1
		if stop := strings.LastIndex(line[:widest], ". "); stop >= 0 {
			end = stop + len(". ")
		}
		if end == 0 {
			break
		}
		pieces, line = append(pieces, quote(line[:end])), line[end:]
	}
	return strings.Join(append(pieces, quote(line)), " +\n\t")
}

// block writes each entry on its own line, and aligns each run of one-line values.
func (e entries) block(typeName string) string {
	var lines []string
	for len(e) > 0 {
		run, width := 1, len(e[0].key)
		for ; run < len(e) && !strings.Contains(e[0].value, "\n") && !strings.Contains(e[run].value, "\n"); run++ {
			width = max(width, len(e[run].key))
		}
		for _, item := range e[:run] {
			lines = append(lines, item.key+":"+strings.Repeat(" ", 1+width-len(item.key))+item.value)
		}
		e = e[run:]
	}
	return listOf(typeName, lines)
}

// listOf writes each item on its own line, or nothing if there is none.
func listOf(typeName string, items []string) string {
	if len(items) == 0 {
		return ""
	}
	return typeName + "{\n\t" + strings.ReplaceAll(strings.Join(items, ",\n"), "\n", "\n\t") + ",\n}"
}

func quote(s string) string { return strconv.Quote(s) }

func quoteAll(texts []string) string {
	if len(texts) == 0 {
		return ""
	}
	return "[]string{" + strings.Join(written(texts, quote), ", ") + "}"
}

// period writes a period of the spec, or one that is a second short of it.
func period(d time.Duration) string {
	switch {
	case d == 0:
		return ""
	case d == undated:
		return "guardtest.Undated"
	case d == time.Second:
		return "time.Second"
	case d%time.Minute != 0:
		return strings.ReplaceAll(period(d+time.Second), " ", "") + " - time.Second"
	}
	count, unit := inLargestUnit(d)
	return count + " * time." + unit
}

func recordLiteral(r *policy.Record, parts []string) string {
	var members entries
	for i, part := range r.Parts {
		if parts[i] != "" {
			members = members.with(goName(part), textLiteral(r.Types[part].Type, parts[i]))
		}
	}
	return members.fit(goName(r.Name))
}

// textLiteral writes a part or an answer.
func textLiteral(t policy.Type, v string) string {
	if needsPointer(t) {
		return "guardtest.Pointer(" + v + ")"
	}
	return plainLiteral(t, v)
}

func plainLiteral(t policy.Type, v string) string {
	switch {
	case v == "":
		return "nil"
	case t.Base() == policy.TypeText:
		return quote(v)
	case t == policy.TypeList:
		return quoteAll(strings.Split(v, itemSeparator))
	case hasOwnType(t):
		return "Must" + goTypes[t.Base()] + "(" + quote(v) + ")"
	}
	return v
}
