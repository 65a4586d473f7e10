package compare

import (
	"slices"
	"strings"

	"disclosegen/guard/hear"
)

// speltWords returns the words that some pieces spell, in lower case.
func (r *Reader) speltWords(pieces []hear.Piece) []string {
	var spelt strings.Builder
	for i, p := range pieces {
		switch {
		case r.has("spaces", p.Text):
			spelt.WriteByte(' ')
		case p.Aside && len(p.Text) <= 2: // "er" and "um" are letters here
			spelt.WriteString(likeliestLetters(r.appendSlots(nil, hear.Piece{Text: p.Text, Sounds: p.Sounds})))
		case len(p.Text) > longestChunk && r.misheard[p.Text] == nil && p.Spells == "" && !p.Aside && isAmongLetters(pieces, i):
			spelt.WriteString(alphanumeric(p.Text)) // the recogniser made a word of several letters
		default:
			spelt.WriteString(likeliestLetters(r.appendSlots(nil, p)))
		}
	}
	return strings.Fields(strings.ToLower(spelt.String()))
}

// isAmongLetters tells "s m ither s" and "Philippa k n i g h t" from "sierra mother india", where the odd word stands for
// its first letter, and from "Philippa p h i l", where it is about to be spelt.
func isAmongLetters(pieces []hear.Piece, i int) bool {
	endsOrGoesOn := i+1 == len(pieces) || len(pieces[i+1].Text) <= 2
	if i == 0 {
		return endsOrGoesOn && len(pieces) > 1 && initial(pieces[1]) != initial(pieces[0])
	}
	return endsOrGoesOn && len(pieces[i-1].Text) <= 2
}

func likeliestLetters(slots []slot) (letters string) {
	for _, s := range slots {
		if i := slices.IndexFunc(s.options, func(o option) bool { return !strings.ContainsFunc(o.text, isDigit) }); i >= 0 {
			letters += s.options[i].text
		}
	}
	return letters
}
