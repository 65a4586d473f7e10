package compare

import (
	"cmp"
	"slices"
	"strings"

	"disclosegen/guard/policy"
)

const (
	maxCode  = 32 // characters
	minCode  = 2
	beamSize = 24
	// A code shorter than this gives away too much with a whole slip, so it is allowed one sound-alike.
	minForSlip = 5

	missingDoubt = 10 // of a character that the shape needs and that was not heard
	// A transcript with no reading below maxDoubt is no answer. Its other readings must be nearly as
	// likely as its best, so a code that is heard clearly has only one.
	maxDoubt    = 45
	doubtMargin = 6
)

// shapes are the patterns that a code may have, in which A is a letter, 9 a digit and X either. With none, it may have any.
type shapes []string

func shapesOf(form policy.Form) shapes {
	if form.Type != policy.TypePostcode {
		return nil
	}
	return policy.PostcodeShapes(form.Region)
}

// A draft is a reading of the start of a transcript.
type draft struct {
	text    string
	missing bool   // one character was passed over
	misfits uint64 // a bit for each shape that it cannot have
	doubt   int
}

func (d draft) length() int {
	if d.missing {
		return len(d.text) + 1
	}
	return len(d.text)
}

// narrow rules out the shapes that do not have the class at a position, and reports whether any is left.
func (s shapes) narrow(d *draft, at int, class byte) (fits bool) {
	for i, shape := range s {
		if at >= len(shape) || shape[at] != class && shape[at] != 'X' {
			d.misfits |= 1 << i
		}
		fits = fits || d.misfits&(1<<i) == 0
	}
	return fits || len(s) == 0 && at < maxCode
}

func (s shapes) complete(d draft) bool {
	for i, shape := range s {
		if d.misfits&(1<<i) == 0 && len(shape) == d.length() {
			return true
		}
	}
	return len(s) == 0 && len(d.text) >= minCode
}

func (s shapes) extend(d draft, o option) (draft, bool) {
	for i := range len(o.text) {
		class := byte('A')
		if isDigit(rune(o.text[i])) {
			class = '9'
		}
		if !s.narrow(&d, d.length()+i, class) {
			return d, false
		}
	}
	d.text += o.text
	d.doubt += o.doubt
	return d, d.doubt <= maxDoubt
}

// withGaps adds the drafts in which the next character was not heard.
func (s shapes) withGaps(drafts []draft) []draft {
	for _, d := range drafts {
		for _, class := range []byte("A9") {
			gap := draft{d.text, true, d.misfits, d.doubt + missingDoubt}
			if len(s) > 0 && !d.missing && gap.doubt <= maxDoubt && s.narrow(&gap, len(d.text), class) {
				drafts = append(drafts, gap)
			}
		}
	}
	return drafts
}

// isWrittenCode reports whether text is a code as it is printed, such as "AMBER24" or "SW1A 1AA", and so needs no guessing.
func isWrittenCode(form policy.Form, text string) bool {
	_, whole := form.Written(text)
	words := len(strings.Fields(text))
	return whole && strings.ContainsFunc(text, isDigit) && (words == 1 || words == 2 && text == strings.ToUpper(text))
}

// readCode finds the likeliest codes in a transcript, by a beam search over what each word may stand for.
func (r *Reader) readCode(text string, s shapes) (readings []reading) {
	pieces := r.ear.Pieces(text)
	if r.isSentence(pieces) {
		return nil
	}
	drafts, next := s.withGaps([]draft{{}}), []draft(nil)
	for _, slot := range r.slots(pieces) {
		next = next[:0]
		if slot.restarts {
			next = append(next, draft{})
		}
		for _, d := range drafts {
			for _, o := range slot.options {
				if longer, fits := s.extend(d, o); fits {
					next = append(next, longer)
				}
			}
			if d.text == "" || s.complete(d) {
				d.doubt += slot.outside
			} else {
				d.doubt += slot.inside
			}
			next = append(next, d)
		}
		drafts, next = likeliest(s.withGaps(next)), drafts
	}
	for _, d := range drafts {
		if s.complete(d) && (readings == nil || d.doubt <= readings[0].doubt+doubtMargin) {
			readings = append(readings, reading{Value{Text: d.text}, d.doubt})
		}
	}
	return readings
}

// likeliest keeps the best distinct drafts, in order.
func likeliest(drafts []draft) []draft {
	drafts = slices.DeleteFunc(drafts, func(d draft) bool { return d.doubt > maxDoubt })
	slices.SortStableFunc(drafts, func(a, b draft) int { return cmp.Compare(a.doubt, b.doubt) })
	kept := drafts[:0]
	for _, d := range drafts {
		if len(kept) == beamSize {
			break
		}
		if !slices.ContainsFunc(kept, func(k draft) bool { return k.misfits == d.misfits && k.missing == d.missing && k.text == d.text }) {
			kept = append(kept, d)
		}
	}
	return kept
}

// nearCode reports whether two codes are at most one slip apart.
func (r *Reader) nearCode(heard, want string) bool {
	allowed := slip
	if len(want) < minForSlip {
		allowed = soundAlike
	}
	wanted := characters(ohAsZero(want))
	if allowed == slip {
		wanted[0].drop = soundAlike // A recogniser often misses the start of what is said.
	}
	row := distances(wanted, characters(ohAsZero(heard)), r.letters.swap)
	return row[len(row)-1] <= allowed
}

func characters(code string) []symbol {
	symbols := make([]symbol, 0, len(code))
	for _, c := range strings.ToUpper(code) {
		symbols = append(symbols, newSymbol(c))
	}
	return symbols
}

func ohAsZero(code string) string { return strings.ReplaceAll(code, "O", "0") }

func isDigit(c rune) bool { return '0' <= c && c <= '9' }
