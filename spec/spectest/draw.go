package spectest

import (
	"flag"
	"math/bits"
	"strconv"
	"sync"
	"testing"

	"pgregory.net/rapid"
)

// Check is rapid.Check with a fixed seed and the given number of runs, unless
// -rapid.seed or -rapid.checks says otherwise. Tests that use it must not be parallel.
func Check(t *testing.T, runs int, property func(*rapid.T)) {
	t.Helper()
	for name, value := range map[string]string{
		"rapid.seed": "1", "rapid.checks": strconv.Itoa(runs), "rapid.nofailfile": "true",
	} {
		if givenFlags()[name] {
			continue
		}
		if err := flag.Set(name, value); err != nil {
			t.Fatal(err)
		}
	}
	rapid.Check(t, property)
}

var givenFlags = sync.OnceValue(func() map[string]bool {
	given := map[string]bool{}
	flag.Visit(func(f *flag.Flag) { given[f.Name] = true })
	return given
})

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
