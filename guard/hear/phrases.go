package hear

import (
	"maps"
	"slices"
	"strings"
)

// phrases maps sequences of words to values. The zero value, and nil, are empty.
type phrases[T any] struct {
	word  string        // the last of the words that lead here
	next  []*phrases[T] // sorted by word. Most have one or two, for which a map is slower to build.
	value T
	ends  bool
}

// A set is phrases with no values.
type set = phrases[struct{}]

// define adds every phrase of a pattern. Commas separate phrases, (a|b) is a
// choice and [a|b] is an optional one.
func (p *phrases[T]) define(pattern string, value T) {
	for _, phrase := range expand(pattern) {
		p.add(strings.Fields(phrase), value)
	}
}

func (p *phrases[T]) add(words []string, value T) {
	if len(words) == 0 {
		return
	}
	end := p.grow(words)
	end.value, end.ends = value, true
}

// grow returns where words end, making the way there if need be.
func (p *phrases[T]) grow(words []string) *phrases[T] {
	for _, w := range words {
		i, found := p.search(w)
		if !found {
			p.next = slices.Insert(p.next, i, &phrases[T]{word: w})
		}
		p = p.next[i]
	}
	return p
}

func (p *phrases[T]) search(word string) (i int, found bool) {
	return slices.BinarySearchFunc(p.next, word, func(next *phrases[T], word string) int { return strings.Compare(next.word, word) })
}

func expand(pattern string) []string {
	out, _ := alternatives(fold(pattern))
	return out
}

// alternatives expands a pattern up to its closing bracket, and returns what follows that.
func alternatives(pattern string) (all []string, rest string) {
	heads := []string{""}
	for {
		i := strings.IndexAny(pattern, "([|,])")
		if i < 0 {
			return append(all, product(heads, []string{pattern})...), ""
		}
		mark := pattern[i]
		heads, pattern = product(heads, []string{pattern[:i]}), pattern[i+1:]
		switch mark {
		case '(', '[':
			var inner []string
			if inner, pattern = alternatives(pattern); mark == '[' {
				inner = append(inner, "")
			}
			heads = product(heads, inner)
		case '|', ',':
			all, heads = append(all, heads...), []string{""}
		default:
			return append(all, heads...), pattern
		}
	}
}

func product(heads, tails []string) []string {
	out := make([]string, 0, len(heads)*len(tails))
	for _, head := range heads {
		for _, tail := range tails {
			out = append(out, head+tail)
		}
	}
	return out
}

// match returns the longest phrase that opens ts, and its length, which is 0 if
// there is none. A phrase spans no pause ("no, problem") and no part of a code ("SO14").
func (p *phrases[T]) match(ts []token) (value T, n int) {
	for i, t := range ts {
		if p = p.after(t); p == nil || t.glued || i > 0 && isPause(t.gap) {
			break
		}
		if p.ends {
			value, n = p.value, i+1
		}
	}
	return value, n
}

func (p *phrases[T]) after(t token) *phrases[T] {
	if p == nil {
		return nil
	}
	if i, found := p.search(t.text); found {
		return p.next[i]
	}
	return nil
}

// matchAcross is match for a phrase that may span pauses and touch a numeral, as "a.m." does in "9a.m.".
func (p *phrases[T]) matchAcross(ts []token) (value T, n int) {
	for i, t := range ts {
		if p = p.after(t); p == nil {
			break
		}
		if p.ends {
			value, n = p.value, i+1
		}
	}
	return value, n
}

// slots reads the numbers that a pattern's placeholders, such as "$h", stand for.
type slots map[string]func([]token) (value, n int)

// parse calls visit for each phrase that is the whole of ts, with the numbers of its placeholders.
func (p *phrases[T]) parse(ts []token, readers slots, read map[string]int, visit func(T, map[string]int)) {
	if p == nil {
		return
	}
	if len(ts) == 0 {
		if p.ends {
			visit(p.value, read)
		}
		return
	}
	p.after(ts[0]).parse(ts[1:], readers, read, visit)
	for name, reader := range readers {
		next := p.after(token{text: name})
		if next == nil {
			continue
		}
		if value, n := reader(ts); n > 0 {
			more := map[string]int{}
			maps.Copy(more, read)
			more[name] = value
			next.parse(ts[n:], readers, more, visit)
		}
	}
}

func (p *phrases[T]) empty() bool { return p == nil || len(p.next) == 0 }

func (p *phrases[T]) span(ts []token) int {
	_, n := p.match(ts)
	return n
}

// has reports whether one token is a phrase, even if it is glued to a numeral.
func (p *phrases[T]) has(t token) bool {
	next := p.after(t)
	return next != nil && next.ends
}

// within reports whether a phrase occurs anywhere in ts.
func (p *phrases[T]) within(ts []token) bool {
	for i := range ts {
		if p.span(ts[i:]) > 0 {
			return true
		}
	}
	return false
}

// skip drops the phrases of the sets from the front of ts.
func skip(ts []token, sets ...*set) []token {
	for {
		n := longest(ts, sets...)
		if n == 0 {
			return ts
		}
		ts = ts[n:]
	}
}

func longest(ts []token, sets ...*set) int {
	n := 0
	for _, s := range sets {
		n = max(n, s.span(ts))
	}
	return n
}
