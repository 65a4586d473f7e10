package merge

import (
	"strings"
	"unicode/utf8"
)

// The lines around the generated part of a shared file.
const (
	Begin = "# BEGIN disclosegen"
	End   = "# END disclosegen"
)

const (
	bom        = "\ufeff"
	lineBreaks = "\n\r\u0085\u2028\u2029" // all that YAML counts, so that line numbers agree
)

// splitLines cuts text after each line break.
func splitLines(text string) []string {
	var lines []string
	for text != "" {
		end := len(text)
		if i := strings.IndexAny(text, lineBreaks); i >= 0 {
			_, size := utf8.DecodeRuneInString(text[i:])
			if strings.HasPrefix(text[i:], "\r\n") {
				size = 2
			}
			end = i + size
		}
		lines, text = append(lines, text[:end]), text[end:]
	}
	return lines
}

func withoutBreak(line string) string { return strings.TrimRight(line, lineBreaks) }

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }

// markers holds the line numbers of Begin and End, or zeros.
type markers struct{ begin, end int }

func (m markers) found() bool { return m.begin > 0 }

func (m markers) enclose(line int) bool { return m.begin < line && line < m.end }

func findMarkers(lines []string) (markers, *refusal) {
	var m markers
	for i, line := range lines {
		marker := strings.TrimSpace(line)
		switch {
		case marker == Begin && m.begin == 0:
			m.begin = i + 1
		case marker == End && m.begin == 0:
			return m, &refusal{RuleBrokenMarkers, i + 1, `"` + End + `" has no "` + Begin + `" above it; put that back before the first generated line`}
		case marker == End && m.end == 0:
			m.end = i + 1
		case marker == Begin || marker == End:
			return m, &refusal{RuleBrokenMarkers, i + 1, `this is a second "` + marker + `"; keep one pair of markers`}
		}
	}
	if m.found() && m.end == 0 {
		return m, &refusal{RuleBrokenMarkers, m.begin, `"` + Begin + `" has no "` + End + `" below it; put that back after the last generated line`}
	}
	return m, nil
}
