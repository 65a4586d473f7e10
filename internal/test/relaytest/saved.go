// Package relaytest turns the repository's saved calls into steps that a relay's tests can play.
package relaytest

import (
	"context"
	_ "embed" // for talkSample
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"disclosegen/guard"
	"disclosegen/guard/store"
	"disclosegen/guard/talk"
	"disclosegen/internal/sample"
	"disclosegen/internal/test/spectest"
	"disclosegen/internal/test/testenv"
	"disclosegen/internal/transcript"
	"disclosegen/spec"
)

// Start is the time at which each file's calls begin, as it is in play.
var Start = time.Date(2030, 1, 7, 9, 0, 0, 0, time.UTC)

//go:embed sample.yml
var talkSample []byte

// Suite is the files of saved calls that share a spec.
type Suite struct {
	Name   string
	Spec   *spec.Spec
	Sample []byte
	Files  []string
}

// Suites returns the saved calls of the examples, and those of the conversation's own tests.
func Suites(t *testing.T) []*Suite {
	t.Helper()
	var suites []*Suite
	for _, customers := range glob(t, testenv.Root(t), "examples", "*", "sample.yml") {
		dir := filepath.Dir(customers)
		name := filepath.Base(dir)
		suites = append(suites, &Suite{name, spectest.Example(t, name), read(t, customers), glob(t, dir, "calls", "*.txt")})
	}

	dir := filepath.Join(testenv.Root(t), "guard", "talk", "testdata")
	base := string(read(t, filepath.Join(dir, "bank.cue")))
	plain := &Suite{Name: "talk", Spec: spectest.Parse(t, base), Sample: talkSample}
	for _, file := range glob(t, dir, "*.txt") {
		if strings.Contains(string(read(t, file)), string(transcript.Missing)) {
			continue // A relay asks the model again until it answers.
		}
		stem := strings.TrimSuffix(file, ".txt")
		additions, err := os.ReadFile(stem + ".cue")
		if strings.Contains(string(additions), "\npackage ") {
			continue // It is a spec of its own, which the sample does not fit.
		}
		if err == nil {
			suites = append(suites, &Suite{"talk_" + filepath.Base(stem), spectest.Parse(t, base+string(additions)), talkSample, []string{file}})
		} else {
			plain.Files = append(plain.Files, file)
		}
	}
	return append(suites, plain)
}

// Step is something that the caller does, and what comes of it.
type Step struct {
	transcript.Line
	Model [][]transcript.Line // the model's responses, in turn
	Hears []transcript.Line   // the agent's lines, with the model's among them, and a transfer or a hang-up
	// TalkedOver is the place in Hears of the line that the next step interrupts, or else -1.
	TalkedOver int
}

// Backend returns a new backend with the suite's customers.
func (s *Suite) Backend(t *testing.T, now func() time.Time) guard.Backend {
	t.Helper()
	customers, err := sample.Parse(s.Spec.Policy, "sample.yml", s.Sample)
	if err != nil {
		t.Fatal(err)
	}
	return customers.Backend(now)
}

// Steps plays a file as play does. It also returns how many irreversible actions ran.
func (s *Suite) Steps(t *testing.T, file string) (steps []Step, irreversible int) {
	t.Helper()
	saved, err := transcript.Parse(string(read(t, file)))
	if err != nil {
		t.Fatal(err)
	}
	clock := Start
	now := func() time.Time { return clock }
	backend := &counter{Backend: s.Backend(t, now), spec: s.Spec}
	service := spectest.Service(t, s.Spec.Policy, backend, guard.Options{Now: now, Store: store.NewMemory(now)})
	phone := transcript.Phone{Turn: talk.New(service).Turn, SetClock: func(to time.Time) { clock = to }}
	played, err := phone.Replay(t.Context(), saved)
	if err != nil {
		t.Fatal(err)
	}
	return stepsOf(played), backend.irreversible
}

type counter struct {
	guard.Backend
	spec         *spec.Spec
	irreversible int
}

func (c *counter) Act(ctx context.Context, permit guard.Permit, r guard.Request) (guard.Receipt, error) {
	if c.spec.Action(r.Action).Irreversible {
		c.irreversible++
	}
	return c.Backend.Act(ctx, permit, r)
}

func stepsOf(lines []transcript.Line) (steps []Step) {
	last := new(Step)
	for i, l := range lines {
		switch l.Kind {
		case transcript.Interrupts, transcript.InterruptsLast:
			last.TalkedOver = 0
			if l.Kind == transcript.InterruptsLast {
				last.TalkedOver = len(last.Hears) - 1
			}
			l.Kind = transcript.Caller
			fallthrough
		case transcript.Dial, transcript.Caller, transcript.Keys, transcript.Silence, transcript.HangsUp, transcript.TransferFails, transcript.Time:
			steps = append(steps, Step{Line: l, TalkedOver: -1})
			last = &steps[len(steps)-1]
		case transcript.Preamble, transcript.ModelCalls, transcript.ModelSays:
			before := lines[i-1].Kind
			if l.Kind != transcript.ModelCalls || before != transcript.ModelCalls && before != transcript.Preamble {
				last.Model = append(last.Model, nil)
			}
			if l.Kind != transcript.ModelCalls {
				l.Kind = transcript.ModelSays
				last.Hears = append(last.Hears, transcript.Line{Kind: transcript.Agent, Text: l.Text})
			}
			last.Model[len(last.Model)-1] = append(last.Model[len(last.Model)-1], l)
		case transcript.Transfer:
			l.Text, _, _ = strings.Cut(l.Text, " ")
			fallthrough
		case transcript.Agent, transcript.Ends:
			last.Hears = append(last.Hears, l)
		default:
		}
	}
	return steps
}

func glob(t *testing.T, pattern ...string) []string {
	t.Helper()
	files, err := filepath.Glob(filepath.Join(pattern...))
	if len(files) == 0 {
		t.Fatalf("nothing matches %s: %v", filepath.Join(pattern...), err)
	}
	return files
}

func read(t *testing.T, file string) []byte {
	t.Helper()
	content, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	return content
}
