package manual

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"disclosegen/internal/test/testenv"
)

// pages returns the path of each page from the root of the repository.
func pages(t *testing.T) []string {
	docs, err := os.ReadDir(filepath.Join(testenv.Root(t), "docs"))
	if err != nil {
		t.Fatal(err)
	}
	paths := []string{"README.md", "examples/bank/README.md"}
	for _, file := range docs {
		if filepath.Ext(file.Name()) == ".md" {
			paths = append(paths, "docs/"+file.Name())
		}
	}
	return paths
}

// Each block must be followed and found true, or be listed in [exceptions].
func TestEveryExample(t *testing.T) {
	bin := Install(t)
	for _, page := range pages(t) {
		blocks := blocksToFollow(t, page)
		if len(blocks) == 0 {
			continue
		}
		t.Run(strings.TrimPrefix(page, "docs/"), func(t *testing.T) {
			t.Parallel()
			r := &reader{t: t, Shell: NewShell(t, bin)}
			r.prepareFor(page)
			r.followAll(blocks)
		})
	}
}

type reader struct {
	t *testing.T
	*Shell
}

func (r *reader) followAll(blocks []Block) {
	for _, b := range blocks {
		switch {
		case r.Follow(b):
		case b.Language == "cue":
			r.checkSnippet(b)
		case b.Language == "text":
			r.checkDialogue(b)
		case b.Language == "http":
			r.checkBackendExchange(b)
		case b.Language == "yaml" && strings.Contains(b.Text, "\njobs:\n"):
			r.runWorkflow(b)
		default:
			r.t.Errorf("line %d: nothing runs this block; make it one that this test follows, or list it in exceptions", b.Line)
		}
	}
}

var packageClause = regexp.MustCompile(`(?m)^package \w+\n`)

// checkSnippet requires that the reader's spec agrees with a snippet, and has no finding once it is added.
func (r *reader) checkSnippet(b Block) {
	spec := r.Run("cat disclosure.cue")
	r.Save("snippet/spec.cue", spec)
	r.Save("snippet/added.cue", packageClause.FindString(spec)+b.Text)
	if findings := r.Run("disclosegen vet snippet"); findings != "" {
		r.t.Errorf("line %d: %s", b.Line, findings)
	}
}

// checkDialogue requires that an example's saved call has these lines in a row. A dialogue may leave out
// every line of a kind, such as the model's.
func (r *reader) checkDialogue(b Block) {
	kind := func(line string) string {
		name, _, _ := strings.Cut(line, ":")
		return name
	}
	kinds := map[string]bool{"agent": true, "caller": true, "keys": true}
	for line := range strings.Lines(b.Text) {
		kinds[kind(line)] = true
	}
	files, _ := filepath.Glob(filepath.Join(testenv.Root(r.t), "examples", "*", "calls", "*.txt"))
	for _, file := range files {
		saved, err := os.ReadFile(file)
		r.must(err)
		lines := slices.DeleteFunc(slices.Collect(strings.Lines(string(saved))), func(line string) bool { return !kinds[kind(line)] })
		if strings.Contains(strings.Join(lines, ""), b.Text) {
			return
		}
	}
	r.t.Errorf("line %d: no saved call has\n%s", b.Line, b.Text)
}

// runWorkflow runs the commands of a GitHub Actions job, on a pull request that changes nothing.
// It then requires that they fail on one that makes the spec wider.
func (r *reader) runWorkflow(b Block) {
	var workflow struct {
		Jobs map[string]struct{ Steps []struct{ Run string } }
	}
	r.must(yaml.Unmarshal([]byte(b.Text), &workflow))
	var job strings.Builder
	for _, steps := range workflow.Jobs {
		for _, step := range steps.Steps {
			fmt.Fprintln(&job, strings.ReplaceAll(step.Run, "go tool disclosegen", "disclosegen"))
		}
	}
	r.Save("job.sh", job.String())
	printed := r.Run(`export GITHUB_BASE_REF=main GITHUB_STEP_SUMMARY=summary.md RUNNER_TEMP=.
		git init --quiet
		git add disclosure.cue
		git -c user.name=Sample -c user.email=sample@example.com commit --quiet --message Spec
		git update-ref refs/remotes/origin/main HEAD
		disclosegen generate disclosure.cue
		bash -e job.sh
		sed -i.old '/last_order:/s/"verified"/"confirmed"/' disclosure.cue
		disclosegen generate disclosure.cue
		bash -e job.sh || echo "the job failed"`)
	if !strings.Contains(printed, "::error") || !strings.HasSuffix(printed, "the job failed\n") {
		r.t.Errorf("line %d: a wider spec got\n%s", b.Line, printed)
	}
}
