package decode

import (
	"slices"
	"strings"

	"disclosegen/internal/prose"
)

// closest returns the candidate of which word is most likely a misspelling, or "".
func closest(word string, candidates []string) string {
	if len(word) > maxNameLength {
		return ""
	}
	word = strings.ToLower(word)
	best, limit := "", min(max(len(word)/3, 1), 3)
	for _, candidate := range candidates {
		if gap := len(candidate) - len(word); max(gap, -gap) > limit {
			continue
		}
		if d := editDistance(word, candidate); d <= limit && d < len(word) {
			best, limit = candidate, d-1
		}
	}
	return best
}

// editDistance counts insertions, deletions, replacements and swaps of neighbours.
func editDistance(a, b string) int {
	cells := make([]int, 3*(len(b)+1))
	older, previous, row := cells[:len(b)+1], cells[len(b)+1:2*(len(b)+1)], cells[2*(len(b)+1):]
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		older, previous, row = previous, row, older
		row[0] = i + 1
		for j := range len(b) {
			replace := previous[j]
			if a[i] != b[j] {
				replace++
			}
			row[j+1] = min(replace, row[j]+1, previous[j+1]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}

// suggest ends a message about a word that is none of the choices.
func suggest(word string, choices []string) string {
	const mostListed = 16
	if match := closest(word, choices); match != "" {
		return "did you mean " + prose.Quote(match) + "?"
	}
	if len(choices) == 0 || len(choices) > mostListed {
		return "check the spelling, or declare it"
	}
	quoted := slices.Clone(choices)
	for i, choice := range choices {
		quoted[i] = prose.Quote(choice)
	}
	return "write " + prose.Or(quoted)
}
