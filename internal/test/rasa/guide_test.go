package rasa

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
	"disclosegen/internal/transcript"
)

// codeBlock matches a block of the guide, and the file that the sentence before it names.
var codeBlock = regexp.MustCompile("(?s)(?:[Aa]s `([^`]+)`:\n\n)?```(\\w+)\n(.*?)```")

// The guide is followed word for word, but for its two ports, and for training, which needs a licence.
func TestTheGuide(t *testing.T) {
	dir := t.TempDir()
	must(t, os.CopyFS(filepath.Join(dir, "agent"), os.DirFS(starterAgent(t))))
	shell := newShell(t, dir)
	guide := strings.NewReplacer("8080", freePort(t), "9000", freePort(t)).Replace(string(readFile(t, testenv.Root(t), "docs", "guide.md")))
	var shown []transcript.Line
	for _, block := range codeBlock.FindAllStringSubmatch(guide, -1) {
		switch file, language, text := block[1], block[2], block[3]; {
		case file != "":
			must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, file)), 0o755))
			must(t, os.WriteFile(filepath.Join(dir, file), []byte(text), 0o644))
		case language == "sh":
			shell.run(text)
		default:
			var err error
			shown, err = transcript.Parse("dial: " + knownNumber + "\n" + text)
			must(t, err)
		}
	}

	p := (&project{rasa: startRasa(t), dir: filepath.Join(dir, "agent")}).withScriptedModel(t)
	p.validates(t)
	w := &world{project: p.load(t), t: t, env: map[string]string{"DISCLOSURE_GATE_TIMEOUT": "60"}}
	for _, name := range []string{"DISCLOSURE_GATE_URL", "DISCLOSURE_GATE_TOKEN"} {
		w.env[name] = shell.run(`printf %s "$` + name + `"`)
	}
	w.playShown(shown)

	address := "127.0.0.1:" + freePort(t)
	must(t, os.CopyFS(filepath.Join(dir, "gate"), os.DirFS(filepath.Join("testdata", "shop"))))
	w.env["DISCLOSURE_GATE_URL"] = "http://" + address + "/gate"
	shell.run(fmt.Sprintf("go mod init shop\ngo generate ./...\ngo %s\ngo build -o shop ./gate\n./shop %s &\ncurl --silent --retry 9 --retry-connrefused %s/health",
		strings.Join(testenv.OfflineTidy, "\ngo "), address, w.env["DISCLOSURE_GATE_URL"]))
	w.playShown(shown)
}

// playShown plays the guide's call, and then tries its skill.
func (w *world) playShown(shown []transcript.Line) {
	w.t.Helper()
	c, moves := w.connect(stream, args{"user_phone": knownNumber}), []move{means("yes").and(use("resend_order", args{}))}
	for _, line := range shown {
		switch line.Kind {
		case transcript.Agent:
			if heard := strings.Join(c.heard, " "); heard != line.Text {
				c.fatalf("the guide shows %q", line.Text)
			}
		case transcript.Caller:
			c.say(line.Text, moves...)
			moves = nil
		default:
			c.scripted(callerActs[line.Kind], line.Text, nil)
		}
	}
	c.say("What was it, again?", activate("last_order"), fetch("last_order"), speak("A teapot.")).lastPromptHas("a blue teapot", "tell Jordan")
}

func freePort(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer listener.Close()
	return fmt.Sprint(listener.Addr().(*net.TCPAddr).Port)
}

// shell is one bash, with disclosegen on its path. It stops its jobs when the test ends.
type shell struct {
	t    *testing.T
	in   io.Writer
	done io.Reader // gets a line after each run
	out  string
}

func newShell(t *testing.T, dir string) *shell {
	t.Helper()
	bin := t.TempDir()
	if out, err := exec.Command("go", "build", "-o", bin, filepath.Join(testenv.Root(t), "cmd", "disclosegen")).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	bash := exec.Command("bash", "-e")
	bash.Dir, bash.Env = dir, append(os.Environ(), "PATH="+bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	bash.Env = append(bash.Env, testenv.OfflineGo(t)...)
	in, err := bash.StdinPipe()
	must(t, err)
	done, err := bash.StdoutPipe()
	must(t, err)
	must(t, bash.Start())
	t.Cleanup(func() {
		in.Close()
		_ = bash.Wait()
	})
	s := &shell{t: t, out: filepath.Join(bin, "out"), in: in, done: done}
	s.run(`trap 'kill $(jobs -p); wait' EXIT`)
	return s
}

// run returns what the commands print. If one fails, so does the test.
func (s *shell) run(commands string) string {
	s.t.Helper()
	must(s.t, os.RemoveAll(s.out)) // a job may still be writing to the last one
	_, err := fmt.Fprintf(s.in, "{\n%s\n} </dev/null >%q 2>&1\necho\n", commands, s.out)
	if err == nil {
		_, err = s.done.Read(make([]byte, 1))
	}
	out := string(readFile(s.t, s.out))
	if err != nil {
		s.t.Fatalf("%s\nfailed:\n%s", commands, out)
	}
	return out
}
