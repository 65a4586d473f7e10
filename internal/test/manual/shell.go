package manual

import (
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"disclosegen/internal/test/testenv"
)

// Install builds the command as the manual says to, and returns the folder that holds it.
func Install(t testing.TB) (bin string) {
	t.Helper()
	bin = t.TempDir()
	install := exec.Command("go", "install", "./cmd/disclosegen")
	install.Dir = testenv.Root(t)
	install.Env = append(install.Environ(), "GOBIN="+bin)
	if out, err := install.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return bin
}

// Shell is a reader's terminal: one bash, in an empty folder. It stops its jobs when the test ends.
type Shell struct {
	Dir string

	t       testing.TB
	in      io.Writer
	done    io.Reader // gets a line after each run
	scratch string
	local   []string // pairs of the manual's text and what is run in its place
}

// NewShell starts a shell that has bin on its path. What it follows gets free ports in place of
// the manual's, and a go command that works offline.
func NewShell(t testing.TB, bin string) *Shell {
	t.Helper()
	s := &Shell{t: t, Dir: filepath.Join(t.TempDir(), "shop"), scratch: t.TempDir()}
	s.local = []string{
		"8080", s.freePort(), "9000", s.freePort(),
		"go mod tidy", "go " + strings.Join(testenv.OfflineTidy, " && go "),
		"go run ./cmd/disclosegen", "disclosegen",
	}
	s.must(os.Mkdir(s.Dir, 0o755))

	bash := exec.Command("bash", "-e")
	bash.Dir = s.Dir
	bash.Env = append(os.Environ(), "PATH="+bin+string(os.PathListSeparator)+os.Getenv("PATH"), "no_proxy=127.0.0.1")
	bash.Env = append(bash.Env, testenv.OfflineGo(t)...)
	in, err := bash.StdinPipe()
	s.must(err)
	done, err := bash.StdoutPipe()
	s.must(err)
	s.must(bash.Start())
	t.Cleanup(func() {
		in.Close()
		_ = bash.Wait()
	})
	s.in, s.done = in, done
	s.Run(`trap 'kill $(jobs -p) 2> /dev/null || true; wait' EXIT`)
	return s
}

func (s *Shell) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *Shell) freePort() string {
	_, port, err := net.SplitHostPort(testenv.FreeAddr(s.t))
	s.must(err)
	return port
}

func (s *Shell) localize(text string) string {
	return strings.NewReplacer(s.local...).Replace(text)
}

// Follow saves or runs a block. It reports false for a block that is neither a file nor commands.
func (s *Shell) Follow(b Block) bool {
	s.t.Helper()
	text := s.localize(b.Text)
	switch {
	case b.File != "":
		s.Save(b.File, text)
	case b.Language == "sh":
		s.Run(text)
	case b.Language == "console":
		s.compare(b.Line, text)
	default:
		return false
	}
	return true
}

// Save writes a file under the shell's first folder.
func (s *Shell) Save(name, text string) {
	s.t.Helper()
	path := filepath.Join(s.Dir, name)
	s.must(os.MkdirAll(filepath.Dir(path), 0o755))
	s.must(os.WriteFile(path, []byte(text), 0o644))
}

// Run returns what the commands print. If one fails, so does the test.
func (s *Shell) Run(commands string) string {
	s.t.Helper()
	return s.runWithInput(commands, "")
}

func (s *Shell) runWithInput(commands, input string) string {
	s.t.Helper()
	in, out := filepath.Join(s.scratch, "in"), filepath.Join(s.scratch, "out")
	s.must(os.WriteFile(in, []byte(input), 0o644))
	s.must(os.RemoveAll(out)) // a job may still be writing to the last one
	_, failure := fmt.Fprintf(s.in, "{\n%s\n} <%q >%q 2>&1\necho\n", commands, in, out)
	if failure == nil {
		_, failure = s.done.Read(make([]byte, 1))
	}
	printed, err := os.ReadFile(out)
	if failure != nil || err != nil {
		s.t.Fatalf("%s\nfailed:\n%s", commands, printed)
	}
	return string(printed)
}

var (
	// commandLine matches a command of a console block. It goes on to the next line only inside quotes.
	commandLine = regexp.MustCompile(`(?m)^\$ ((?:[^'\n]|'[^']*')*)\n`)
	// playPrompt matches a prompt of the play command, and what the reader types at it.
	playPrompt = regexp.MustCompile(`(?m)^(caller:|.*\(Enter [^)]*\):) ?(.*)$`)
)

// compare runs the commands of a console block. One whose output is shown may fail, as diff does.
func (s *Shell) compare(line int, text string) {
	s.t.Helper()
	outputs := commandLine.Split(text, -1)
	if outputs[0] != "" {
		s.t.Fatalf("line %d: a console block must start with a command", line)
	}
	for i, match := range commandLine.FindAllStringSubmatch(text, -1) {
		command, shown := match[1], outputs[i+1]
		if shown != "" {
			command += " || true"
		}
		var typed strings.Builder
		for _, prompt := range playPrompt.FindAllStringSubmatch(shown, -1) {
			typed.WriteString(prompt[2] + "\n")
		}
		// Only a terminal echoes what is typed.
		shown = playPrompt.ReplaceAllString(shown, "$1")
		if printed := s.runWithInput(command, typed.String()); !Matches(shown, printed) {
			s.t.Errorf("line %d: %s\nprints:\n%s\nand the page shows:\n%s", line, match[1], printed, shown)
		}
	}
}
