package hear

import "strings"

// A Direction tells apart two values of one kind, such as the accounts of a transfer.
type Direction int

// The directions.
const (
	NoDirection Direction = iota
	From
	To
)

var directionNames = map[string]Direction{"none": NoDirection, "from": From, "to": To}

// Direction returns the last direction that text names. The text may be an answer, a question or an input's name.
func (e *Ear) Direction(text string) (last Direction) {
	for ts := e.read(text); len(ts) > 0; {
		d, n := e.directions.match(ts)
		if d != NoDirection {
			last = d
		}
		ts = ts[max(n, 1):]
	}
	return last
}

// maxPairWords is the most words that are worth reading as two values.
const maxPairWords = 24

// Pairs returns each way to cut text into what may be two values: "Saturday" and "at 9".
// Words that ask, deny or correct anything are not cut.
func (e *Ear) Pairs(text string) (pairs [][2]string) {
	ts := e.read(text)
	if len(ts) > maxPairWords || isQuestion(text) || e.negations.within(ts) || e.corrections.within(ts) {
		return nil
	}
	for i := 1; i < len(ts); i++ {
		if e.valueLinks.span(ts[i:]) > 0 || strings.Contains(ts[i].gap, ", ") {
			pairs = append(pairs, [2]string{text[:ts[i-1].end], text[ts[i].start:]})
		}
	}
	return pairs
}
