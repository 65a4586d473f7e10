package hear

import (
	"slices"
	"strconv"
	"strings"
)

// A reading is the digits that some words may be, and how many unlikely turns it takes to get them.
type reading struct {
	digits string
	cost   int
}

// maxReadings bounds the readings that are kept, since each doubtful word would double them.
const maxReadings = 16

// maxGroupWords is the most words in one group of digits: "nine hundred and ninety nine thousand...".
const maxGroupWords = 12

// digitReadings returns the ways to read all of ts as digits, best first. "One hundred two zero zero" may
// be 10200 or 100200, and "for" may be 4. If loose is set, "twenty one" may also be 201.
func (l *language) digitReadings(ts []token, loose bool) []reading {
	from := make([][]reading, len(ts)+1) // the readings of ts[i:]
	from[len(ts)] = []reading{{}}
	for i := len(ts) - 1; i >= 0; i-- {
		add := func(digits string, n, cost int) {
			for _, rest := range from[i+n] {
				from[i] = append(from[i], reading{digits + rest.digits, cost + rest.cost})
			}
		}
		digits, n := l.group(ts[i:min(i+maxGroupWords, len(ts))])
		if n > 0 && (ts[i+n-1].kind != numeral || l.scales.span(ts[i+n:]) == 0) {
			add(digits, n, 0)
		}
		for k := 1; k < n; k++ {
			// After "hundred", a lone digit that has more digits after it may start a new group.
			runsOn := l.scales.has(ts[i+k-1]) && ts[i+k].start != ts[i+k-1].start && k == n-1 && i+n < len(ts) &&
				len(l.groups(ts[i+k:i+n])) == 1 && !isPause(ts[i+n].gap)
			if digits, taken := l.group(ts[i : i+k]); taken == k && (loose || runsOn) && !l.scales.has(ts[i+k]) {
				add(digits, k, 1)
			}
		}
		if digits, k := l.soundedDigit(ts[i:]); n == 0 && k > 0 {
			add(digits, k, 1)
		}
		if loose && n == 0 && !l.isNumberWord(ts[i]) {
			add("", 1, 2)
		}
		slices.SortStableFunc(from[i], func(a, b reading) int { return a.cost - b.cost })
		from[i] = from[i][:min(len(from[i]), maxReadings)]
	}
	return from[0]
}

// soundedDigit reads a word that only sounds like a digit, such as "for" or "double to".
func (l *language) soundedDigit(ts []token) (digits string, n int) {
	times, k := l.repeats.match(ts)
	sounds, n := l.soundsLike.match(ts[k:])
	for sound := range strings.FieldsSeq(sounds) {
		if _, err := strconv.Atoi(sound); err == nil {
			return strings.Repeat(sound, max(times, 1)), k + n
		}
	}
	return "", 0
}

// stretches returns the parts of text that may be a value, likeliest first: what follows the last
// correction, all its runs together, and each run from the last.
func (e *Ear) stretches(text string) (all [][]token) {
	ts := e.read(text)
	var whole, corrected []token
	runs := e.secretRuns(ts)
	for i, r := range runs {
		if i > 0 && e.corrections.within(ts[runs[i-1].to:r.from]) {
			corrected = nil
		}
		words := slices.DeleteFunc(slices.Clone(ts[r.from:r.to]), e.fillers.has)
		whole, corrected = append(whole, words...), append(corrected, words...)
		all = slices.Insert(all, 0, words)
	}
	return slices.Concat([][]token{corrected, whole}, all)
}

// DigitReadings returns each run of digits that text may plausibly be, best first. A length of 0 allows any.
func (e *Ear) DigitReadings(text string, length int) []string {
	found := []string{e.Digits(text, length).Value}
	for _, ts := range e.stretches(text) {
		for _, r := range e.digitReadings(ts, true) {
			found = append(found, r.digits)
		}
	}
	return distinct(slices.DeleteFunc(found, func(digits string) bool { return digits == "" || length > 0 && len(digits) != length }))
}

func distinct(all []string) (out []string) {
	for _, s := range all {
		if !slices.Contains(out, s) && len(out) < maxReadings {
			out = append(out, s)
		}
	}
	return out
}

// A Piece is a word of an utterance, or several that go together, for comparing with a code or a name.
type Piece struct {
	Text     string   // the words, in lower case and without accents
	Spells   string   // the letters or digits that it surely spells, in upper case
	Sounds   []string // the letters or digits that it may also be, best first
	Aside    bool     // it is a filler, a courtesy, a title or a lead-in
	Corrects bool     // what follows may replace what came before
}

// Pieces splits text into its words, and says what each may spell.
func (e *Ear) Pieces(text string) []Piece {
	var pieces []Piece
	for ts := e.read(text); len(ts) > 0; {
		p, n := e.piece(ts)
		p.Text = strings.Join(texts(ts[:n]), " ")
		if sounds, k := e.soundsLike.matchAcross(ts[:n]); k == n {
			p.Sounds = append(p.Sounds, strings.Fields(sounds)...)
		}
		pieces, ts = append(pieces, p), ts[n:]
	}
	return pieces
}

func (e *Ear) piece(ts []token) (p Piece, n int) {
	t := ts[0]
	aside := longest(ts, e.asides, e.leads, e.codeLeads, e.nameLeads, e.tails, e.titles, e.waits)
	correction := e.corrections.span(ts)
	letters, spelt := e.letter(ts)
	digits, counted := e.group(ts)
	sounds, sounded := e.soundsLike.match(ts)
	if as := e.asIn.span(ts[sounded:]); sounded > 0 && as > 0 && sounded+as < len(ts) {
		// "Tea for Tommy".
		if word := ts[sounded+as]; len(word.text) > 2 && !e.isNumberWord(word) && strings.Contains(sounds, strings.ToUpper(word.text[:1])) {
			return Piece{Spells: strings.ToUpper(word.text[:1])}, sounded + as + 1
		}
	}
	switch {
	case sounded > max(1, aside, correction, counted) && sounded >= spelt: // "double you"
		return Piece{}, sounded
	case max(aside, correction) > max(spelt, counted) && (max(aside, correction) > 1 || !t.isCapitals()):
		return Piece{Aside: true, Corrects: correction >= aside}, max(aside, correction)
	case spelt > 0:
		return Piece{Spells: strings.ToUpper(letters)}, spelt
	case e.oh.has(t):
		return Piece{}, 1
	case counted > 0:
		return Piece{Spells: digits}, counted
	case t.kind == word && isASCIIWord(t.raw) && (t.glued || t.isCapitals() && len(t.raw) <= maxChunk):
		return Piece{Spells: strings.ToUpper(t.text), Aside: aside > 0}, 1
	}
	return Piece{}, 1
}
