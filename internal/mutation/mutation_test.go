package mutation

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"disclosegen/internal/mutation/probe"
	"disclosegen/internal/testenv"
)

func TestGeneratedTestsGoRed(t *testing.T) {
	testenv.Slow(t)
	module := newModule(t)
	buildAll := func(pattern string) (subjects []*subject) {
		paths, err := filepath.Glob(pattern)
		if err != nil || len(paths) == 0 {
			t.Fatalf("nothing matches %s: %v", pattern, err)
		}
		for _, path := range paths {
			subjects = append(subjects, build(t, module, path))
		}
		return subjects
	}
	subjects := append(buildAll(filepath.Join(testenv.Root(t), "examples", "*.cue")), buildAll("testdata/*.cue")...)

	t.Run("when a cell is changed", func(t *testing.T) {
		var mutants []mutant
		for _, s := range subjects {
			mutants = append(mutants, s.cellMutants()...)
		}
		expectSurvivors(t, "testdata/cells.txt", mutants)
	})
	t.Run("when a condition is forced", func(t *testing.T) {
		expectSurvivors(t, "testdata/conditions.txt", conditionMutants(subjects))
	})
}

// conditionMutants forces each condition both ways. One spec's going red is enough.
func conditionMutants(subjects []*subject) (mutants []mutant) {
	for i, name := range subjects[0].conditions {
		for _, value := range []bool{false, true} {
			n := probe.Forcing(i, value)
			killedBy := func(s *subject) (red bool) {
				if tests := s.reachedBy[n]; tests != nil {
					_, red = s.run(fmt.Sprint(probe.Condition, "=", n), "-test.run=^("+strings.Join(tests, "|")+")$")
				}
				return red
			}
			mutants = append(mutants, mutant{fmt.Sprint(name, " => ", value), func() bool { return slices.ContainsFunc(subjects, killedBy) }})
		}
	}
	return mutants
}

// expectSurvivors holds the mutants that stay green to a list. In it, a line that
// starts with # gives the reason for the names or patterns below it.
func expectSurvivors(t *testing.T, file string, mutants []mutant) {
	list, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	listed := slices.DeleteFunc(strings.Split(string(list), "\n"), func(line string) bool { return line == "" || line[0] == '#' })
	green := survivors(mutants)
	t.Logf("%d of %d mutants went red", len(mutants)-len(green), len(mutants))
	used := map[string]bool{}
	for _, m := range mutants {
		i := slices.IndexFunc(listed, func(entry string) bool {
			matches, _ := path.Match(entry, m.name) // a condition is seldom a valid pattern
			return matches || entry == m.name
		})
		if i >= 0 {
			used[listed[i]] = true
		}
		if isGreen := slices.Contains(green, m.name); isGreen && i < 0 {
			t.Errorf("stays green: %s", m.name)
		} else if !isGreen && i >= 0 {
			t.Errorf("is listed, but went red: %s", m.name)
		}
	}
	for _, entry := range listed {
		if !used[entry] {
			t.Errorf("is listed, but is gone: %s", entry)
		}
	}
	if t.Failed() {
		t.Logf("Make the harness in templates/guard notice each green mutant or, if it changes nothing, give the reason in %s.", file)
	}
}
