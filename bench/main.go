// Command bench measures disclosegen against its peers and prints Markdown
// tables. Each peer is first checked to give the same answers. Figures are
// ratios within one run, so they hold on a noisy machine.
//
//	go run -C bench . [gate] [waiting] [calls] [size] [commands] [audit]
//
// Given the public EVI files, it measures how many real callers are verified.
//
//	go run -C bench . evi /path/to/evi-paper/data
package main

import (
	"fmt"
	"log"
	"os"
	"slices"
	"strings"
)

type suite struct {
	name string
	run  func(w workspace)
}

var suites = []suite{
	{"gate", benchGate},
	{"waiting", benchWaiting},
	{"calls", benchCalls},
	{"size", benchSize},
	{"commands", benchCommands},
	{"audit", benchAudit},
}

func main() {
	log.SetFlags(0)
	wanted := os.Args[1:]
	if len(wanted) > 0 && wanted[0] == gateCommand {
		serveGate(wanted[1:])
		return
	}
	if len(wanted) > 0 && wanted[0] == eviCommand {
		if len(wanted) != 2 {
			log.Fatal("evi takes the folder that holds dialogues.en.tsv and records.en.csv")
		}
		benchEVI(wanted[1])
		return
	}
	for _, name := range wanted {
		if !slices.ContainsFunc(suites, func(s suite) bool { return s.name == name }) {
			log.Fatalf("there is no benchmark named %q; docs/speed.md lists them", name)
		}
	}
	check(os.Unsetenv("GOGC")) // Each program is measured with its own default, since this setting moves the ratios.
	w := workspace(must(os.MkdirTemp("", "disclosegen-bench")))
	defer os.RemoveAll(string(w))
	for _, suite := range suites {
		if len(wanted) == 0 || slices.Contains(wanted, suite.name) {
			fmt.Printf("\n## %s\n", suite.name)
			suite.run(w)
		}
	}
}

// A failure makes every figure meaningless, so it ends the run. It panics, so
// that servers are still stopped.
func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func header(cells ...string) {
	fmt.Println()
	row(cells...)
	fmt.Println(strings.Repeat("|---", len(cells)) + "|")
}

func row(cells ...string) { fmt.Println("| " + strings.Join(cells, " | ") + " |") }

func ratio(a, b float64) string { return fmt.Sprintf("%.2f×", a/b) }

// medians runs the measurements in turn, so that drift in the machine's speed
// falls on all alike, and returns the median of each.
func medians(rounds int, measurements ...func() float64) []float64 {
	samples := make([][]float64, len(measurements))
	for range rounds {
		for i, measure := range measurements {
			samples[i] = append(samples[i], measure())
		}
	}
	result := make([]float64, len(samples))
	for i := range samples {
		result[i] = median(samples[i])
	}
	return result
}

func median(samples []float64) float64 {
	slices.Sort(samples)
	return samples[len(samples)/2]
}
