package main

import (
	"fmt"
	"os"
	"strings"
)

// benchSize plays one call at a time through serve, on the bank and on the bank
// with much added. The customer has a value for every field.
func benchSize(w workspace) {
	binary, spec, sample := w.build(), string(must(os.ReadFile(bankSpec))), string(must(os.ReadFile("../examples/bank/sample.yml")))
	serve := func(name string, fields, actions, inMemory int) entrant {
		var more, values strings.Builder
		for i := range fields {
			memory := "never"
			if i < inMemory {
				memory = "verified"
			}
			fmt.Fprintf(&more, "fields: field_%d: {speak: \"verified\", memory: %q}\n", i, memory)
			fmt.Fprintf(&values, "      field_%d: sample\n", i)
		}
		s := startServer(name, binary, "serve", w.write("size.cue", spec+more.String()+largeActions(actions)), "--db", w.newSQLite(),
			"--sample", w.write("size.yml", strings.Replace(sample, "    fields:\n", "    fields:\n"+values.String(), 1)))
		return entrant{s, wholeCall(payments, func() string { return "+15550100" })}
	}
	const added = 97 // to the bank's three actions
	header("Spec", "Calls/s", "÷ the bank", "p99 of a turn")
	race(1, serve("The bank", 0, 0, 0),
		serve("With 100 actions and 10,000 fields, 100 of them in memory", 10_000, added, 100),
		serve("The same, with all 10,000 in memory", 10_000, added, 10_000))
}
