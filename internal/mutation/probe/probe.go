// Package probe is compiled into a generated package, where it switches on the one
// mutant that the environment names. It imports only the standard library.
package probe

import (
	"fmt"
	"os"
	"runtime/debug"
	"strconv"
)

// The variables that a test binary reads.
const (
	// Cell is an index into Changes.
	Cell = "MUTATE_CELL"
	// Condition is a mutant's number, as given by Forcing.
	Condition = "MUTATE_CONDITION"
	// Trace, if set, has Reached printed with the number of each mutant that would make a difference.
	Trace = "MUTATE_TRACE"
)

// Reached starts a line of a trace.
const Reached = "reached "

// Runaway is the panic of a mutant that loops for ever.
const Runaway = "the mutant ran away"

const maxEvaluations = 20_000_000

var (
	forced      = -1
	traced      map[int]bool
	evaluations int
)

// Start reads the environment, and changes a cell of the policy if it says so.
func Start(policy any, lines int) {
	debug.SetMaxStack(16 << 20)
	if i, err := strconv.Atoi(os.Getenv(Cell)); err == nil {
		Changes(policy, lines)[i].Apply()
	}
	if n, err := strconv.Atoi(os.Getenv(Condition)); err == nil {
		forced = n
	}
	if os.Getenv(Trace) != "" {
		traced = map[int]bool{}
	}
}

// Forcing numbers the mutant in which a condition always has this value.
func Forcing(condition int, value bool) int {
	if value {
		return 2*condition + 1
	}
	return 2 * condition
}

// If stands around each condition. The generated tests use one goroutine at a time.
func If(condition int, value bool) bool {
	if evaluations++; evaluations > maxEvaluations {
		panic(Runaway)
	}
	opposite := Forcing(condition, !value)
	if traced != nil && !traced[opposite] {
		traced[opposite] = true
		fmt.Println(Reached + strconv.Itoa(opposite))
	}
	return value != (forced == opposite)
}
