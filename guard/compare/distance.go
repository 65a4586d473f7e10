package compare

import "unicode"

// Distances are counted in tenths of a slip, which is one symbol wrong, missing or extra.
const (
	slip       = 10
	soundAlike = slip / 2
	// Nothing is known of how other scripts sound, and one of their symbols may be a whole name, so they must be exact.
	unknownSymbol = 3 * slip
)

// A symbol is a letter, a digit or a sound.
type symbol struct {
	rune
	drop int  // the cost of its being missing or extra
	weak bool // a vowel that is probably unstressed
}

func newSymbol(c rune) symbol {
	if c > unicode.MaxASCII {
		return symbol{rune: c, drop: unknownSymbol}
	}
	return symbol{rune: c, drop: slip}
}

// distances returns the edit distance between want and each prefix of heard, from the empty one.
// It does the same work whatever the symbols are, so its time shows only their number.
func distances(want, heard []symbol, swap func(a, b symbol) int) []int {
	row := make([]int, len(heard)+1)
	for j, h := range heard {
		row[j+1] = row[j] + h.drop
	}
	for _, w := range want {
		diagonal := row[0]
		row[0] += w.drop
		for j, h := range heard {
			best := min(diagonal+swap(w, h), row[j+1]+w.drop, row[j]+h.drop)
			diagonal, row[j+1] = row[j+1], best
		}
	}
	return row
}

// pairs holds the cost of taking one ASCII symbol for another, where that is less than a slip.
type pairs [128][128]uint8

func (p *pairs) swap(a, b symbol) int {
	switch {
	case a.rune == b.rune:
		return 0
	case a.rune > unicode.MaxASCII || b.rune > unicode.MaxASCII:
		return unknownSymbol
	case p[a.rune][b.rune] > 0:
		return int(p[a.rune][b.rune])
	}
	return slip
}

// add gives a cost to every two symbols of a group, unless they have a lower one.
func (p *pairs) add(group string, cost int) {
	for _, a := range group {
		for _, b := range group {
			if p[a][b] == 0 || int(p[a][b]) > cost {
				p[a][b] = uint8(cost)
			}
		}
	}
}
