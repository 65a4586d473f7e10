package rasa

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"disclosegen/internal/test/manual"
	"disclosegen/internal/test/testenv"
	"disclosegen/internal/transcript"
)

// The guide is followed word for word, but for what needs a Rasa licence: "rasa init", whose starter is copied
// from the installed package, and training.
func TestTheGuide(t *testing.T) {
	starter := starterAgent(t)
	shell := manual.NewShell(t, manual.Install(t))
	agent := filepath.Join(shell.Dir, "agent")
	var shown []transcript.Line
	for _, block := range manual.Blocks(manual.Read(t, "docs/guide.md")) {
		switch {
		case strings.HasPrefix(block.Text, "go install"): // Install has run it.
		case block.Language == "cue": // The package manual checks it.
		case strings.Contains(block.Text, "rasa init"):
			must(t, os.CopyFS(agent, os.DirFS(starter)))
		case block.Language == "text":
			var err error
			shown, err = transcript.Parse("dial: " + knownNumber + "\n" + block.Text)
			must(t, err)
		case !shell.Follow(block):
			t.Fatalf("line %d: nothing runs this block", block.Line)
		}
	}

	p := (&project{rasa: startRasa(t), dir: agent}).withScriptedModel(t)
	p.validates(t)
	w := &world{project: p.load(t), t: t, env: map[string]string{
		"DISCLOSURE_GATE_TIMEOUT": "60", "DISCLOSURE_APPROVAL_PAUSE": "0", "DISCLOSURE_SLOW_REPLY": "3600",
	}}
	for _, name := range []string{"DISCLOSURE_GATE_URL", "DISCLOSURE_GATE_TOKEN"} {
		w.env[name] = shell.Run(`printf %s "$` + name + `"`)
	}
	w.playShown(shown)

	// The same call goes through the Go program of docs/go.md, with a copy of the runtime.
	for _, block := range manual.Blocks(manual.Read(t, "docs/go.md")) {
		if block.File != "" {
			shell.Follow(block)
		}
	}
	shell.Run(fmt.Sprintf(`kill $(jobs -p); wait
		go mod init shop
		go generate ./...
		go %s
		go build -o shop ./gate
		./shop &
		curl --silent --retry 9 --retry-connrefused $DISCLOSURE_GATE_URL/health`, strings.Join(testenv.OfflineTidy, "\ngo ")))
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
