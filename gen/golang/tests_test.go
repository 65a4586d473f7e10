package golang_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"disclosegen/internal/testenv"
	"disclosegen/spec/spectest"
)

func TestGeneratedTestsPassForAFewSpecs(t *testing.T) {
	m := newUserModule(t)
	m.generateRandom(2)
	m.vetAndTest()
}

func TestGeneratedTestsPassForEveryExampleAndManySpecs(t *testing.T) {
	testenv.Slow(t)
	m := newUserModule(t)
	examples, err := filepath.Glob(filepath.Join(testenv.Root(t), "examples", "*.cue"))
	if err != nil || len(examples) == 0 {
		t.Fatalf("no examples: %v", err)
	}
	for _, path := range examples {
		name := strings.TrimSuffix(filepath.Base(path), ".cue")
		m.generate(name, spectest.Example(t, name))
	}
	m.generateRandom(24)
	m.vetAndTest()
}

// generateRandom generates a package for each seed. spectest.Drafts().Example(seed).Source() is its spec.
func (m userModule) generateRandom(seeds int) {
	for seed := range seeds {
		m.generate(fmt.Sprint("seed", seed), spectest.Drafts().Example(seed).Spec(m.t))
	}
}

func (m userModule) vetAndTest() {
	m.t.Helper()
	if out, err := m.goCommand("vet", "./..."); err != nil {
		m.t.Fatalf("go vet: %v\n%s", err, out)
	}
	out, err := m.goCommand("test", "-vet=off", "./...")
	if err != nil || strings.Contains(out, "no test") {
		m.t.Fatalf("go test: %v\n%s", err, out)
	}
}
