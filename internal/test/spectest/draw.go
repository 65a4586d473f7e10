package spectest

import (
	"math/bits"

	"pgregory.net/rapid"
)

// between draws evenly from low to high, and shrinks toward low. It tosses coins,
// because rapid's own ranges favour their ends and would leave deep calls rare.
func between(t *rapid.T, low, high int) int {
	n, tosses := 0, bits.Len(uint(4*(high-low)))
	for range tosses {
		if n *= 2; rapid.Bool().Draw(t, "coin") {
			n++
		}
	}
	return low + n*(high-low+1)>>tosses
}

func oneIn(t *rapid.T, n int) bool { return between(t, 1, n) == n }

func pick[E any](t *rapid.T, choices ...E) E { return choices[between(t, 0, len(choices)-1)] }

// maybe returns one of the choices half of the time, and otherwise the zero value.
func maybe[E any](t *rapid.T, choices ...E) (chosen E) {
	if len(choices) > 0 && oneIn(t, 2) {
		return pick(t, choices...)
	}
	return chosen
}
