package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"
)

// job is a whole process. It starts with its output folder gone, if it has one.
type job struct {
	command []string
	out     string
}

func run(command ...string) job { return job{command: command} }

func (j job) into(out string) job { return job{append(j.command, "--out", out), out} }

func (j job) milliseconds() float64 {
	check(os.RemoveAll(j.out))
	start := time.Now()
	output(j.command...)
	return time.Since(start).Seconds() * 1000
}

// megabytes asks GNU time for the peak, since a child of this process would
// report this one's if that is higher.
func (j job) megabytes(w workspace) float64 {
	check(os.RemoveAll(j.out))
	report := w.path("peak")
	output(append([]string{"time", "-f", "%M", "-o", report}, j.command...)...)
	return must(strconv.ParseFloat(strings.TrimSpace(string(must(os.ReadFile(report)))), 64)) * 1024 / 1e6
}

func benchCommands(w workspace) {
	binary := w.build()
	compareWithCUE(w, binary)
	compareSizes(w, binary)
}

func compareWithCUE(w workspace, binary string) {
	header("Command", "Time", "`cue vet -c`", "÷ cue")
	compare := func(name string, ours, cue job) {
		ms := medians(15, ours.milliseconds, cue.milliseconds)
		row(name, fmt.Sprintf("%.1f ms", ms[0]), fmt.Sprintf("%.1f ms", ms[1]), ratio(ms[0], ms[1]))
	}

	// The schema joins the spec's package and is embedded, which is cue's quickest way to apply it.
	schema := w.write("schema.cue", "package large\n"+output(binary, "schema")+"#Spec\n")
	if exec.Command(tool("cue"), "vet", "-c", schema, w.write("large.cue", largeSpec(2, 1)+"lockout: attempts: true")).Run() == nil {
		log.Panic("cue vet is not applying the schema")
	}
	path := w.write("large.cue", largeSpec(1000, 50))
	cue := run(tool("cue"), "vet", "-c", schema, path)
	compare("`vet`, 1,000 fields", run(binary, "vet", path), cue)
	compare("`generate`, 1,000 fields", run(binary, "generate", path).into(w.path("out")), cue)
}

func compareSizes(w workspace, binary string) {
	names := []string{"`vet`", "`generate`", "`check`", "`diff`", "`lint --spec`"}
	cells := make([][]string, len(names))
	var lastTime, lastMemory [5]float64
	var worstTime, worstMemory [5]float64
	for _, actions := range []int{1, 10, 100} {
		source := largeSpec(100*actions, actions)
		path, out := w.write("new.cue", source), w.path("out")
		looser := w.write("old.cue", strings.Replace(source, `tier: "low"`, `tier: "low", say: "Hello."`, 1)+"lockout: attempts: 5\n")
		for i, j := range []job{
			run(binary, "vet", path),
			run(binary, "generate", path).into(out),
			run(binary, "check", path, "--out", out),
			run(binary, "diff", looser, path),
			run(binary, "lint", w.writeAgent(fmt.Sprint("agent", actions), actions), "--spec", path),
		} {
			ms, mb := medians(5, j.milliseconds)[0], j.megabytes(w)
			if lastTime[i] > 0 {
				worstTime[i], worstMemory[i] = max(worstTime[i], ms/lastTime[i]), max(worstMemory[i], mb/lastMemory[i])
			}
			lastTime[i], lastMemory[i] = ms, mb
			cells[i] = append(cells[i], fmt.Sprintf("%.0f ms, %.0f MB", ms, mb))
		}
	}
	header("Fields and actions", "100 and 1", "1,000 and 10", "10,000 and 100", "Worst step in time", "In memory")
	for i, name := range names {
		row(append(append([]string{name}, cells[i]...), ratio(worstTime[i], 1), ratio(worstMemory[i], 1))...)
	}
}
