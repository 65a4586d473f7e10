package livekit

import (
	"encoding/json"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"disclosegen/internal/test/spectest"
	"disclosegen/internal/test/testenv"
	"disclosegen/internal/transcript"
	"disclosegen/spec"
)

// patience is only so that a call that hangs fails with a log. Each step waits for an event.
const patience = 2 * time.Minute

// TestRealAudio plays calls with synthetic speech, through livekit-server and an agent's worker.
// Whisper hears the caller in the first two. The others are about timing, so they keep the audio
// and the voice detection, and script the words.
func TestRealAudio(t *testing.T) {
	testenv.LiveKitServer(t)
	python, models := testenv.LiveKitPython(t), testenv.SpeechModels(t)
	if !inPrivateNetwork(t) {
		return
	}
	s := spectest.Example(t, "bank")
	w := startWorker(t, s, exec.Command(python, "-B", "-m", "testdata.audio.calls", models))

	t.Run("the lost card", func(t *testing.T) {
		c := w.dial(t)
		c.say(says("Yes that is me.")).listen("Premier")
		lost := says("I have lost my card and I need a new one.")
		lost.Model = [][]transcript.Line{{modelLine("block_card {}"), modelLine("reissue_card {}")}}
		c.say(lost).listen("passphrase")
		c.say(says("Blue heron.", `disclosure_answer {"meaning":"value","value":"$words"}`)).listen("9 9 3 1")
		c.wantCards(0)
		c.say(says("Yes please.")).listen(posted)
		c.wantCards(1)
		c.say(says("No thank you.")).listen(s.Words.Goodbye)
		c.waitFor("disconnected", "")
		if !strings.Contains(strings.ToLower(c.prompts), "lost my card") {
			t.Errorf("the model did not get the caller's words:\n%s", c.prompts)
		}
	})

	t.Run("someone else on the phone", func(t *testing.T) {
		c := w.dial(t)
		c.say(says("This is someone else.", notThem)).listen()
		c.prompts = ""
		c.say(says("Tell me the balance on the account.", balance)).listen("can't discuss")
		if !c.latest().Closed || c.prompts == "" || strings.Contains(c.prompts, "Jordan") || strings.Contains(c.story+c.prompts, "3,418") {
			t.Errorf("the call is open, or the model was told too much:\n%s", c.prompts)
		}
	})

	t.Run("yes... but", func(t *testing.T) {
		c := w.dial(t).atReadBack()
		c.say(says("But send it to my new address.", cardElsewhere), "Yes.").listen("code")
		c.wantCards(0)
		if !strings.Contains(c.received(), "Yes. But send it") {
			t.Error("the two parts did not reach the gate as one")
		}
	})

	t.Run("a reference that is talked over", func(t *testing.T) {
		c := w.dial(t).atReadBack()
		remark := says("Oh that is good news.", "I'm glad.")
		c.send(order{Kind: "prepare", Pieces: []string{remark.Text}})
		c.say(says("Yes please.")).waitFor("caption", "Your")
		c.say(remark)
		c.waitFor("line cut", "")
		c.listen("1 0 0 1")
		c.wantCards(1)
	})

	t.Run("a transfer that fails", func(t *testing.T) {
		c := w.dial(t)
		c.scripted = true
		c.say(says("Put me through to a person.", "disclosure_person {}")).listen(string(s.Handoff.Say), s.Words.NoPerson, s.Words.NextStep)
		c.say(says("When do you open?", "We open at nine.")).waitFor("line ended", "We open at nine.")
	})
}

// worker is testdata/audio/calls.py.
type worker struct {
	spec    *spec.Spec
	orders  *json.Encoder
	reports chan event
}

type (
	order struct {
		Kind     transcript.Kind
		Pieces   []string // what the caller says, with a pause after each, or the number that they dial from
		Pause    float64
		Scripted bool // recognition gives each piece's own words
		Model    [][]transcript.Line
		Gate     string
	}
	event struct{ Kind, Text string }
)

func startWorker(t *testing.T, s *spec.Spec, cmd *exec.Cmd) *worker {
	t.Helper()
	cmd.Env = append(append(os.Environ(), clientEnvironment(t, s)...), startServer(t)...)
	w := &worker{s, json.NewEncoder(must(cmd.StdinPipe())), make(chan event, 1000)}
	out := json.NewDecoder(must(cmd.StdoutPipe()))
	start(t, cmd)
	go func() {
		defer close(w.reports)
		for e := (event{}); out.Decode(&e) == nil; {
			w.reports <- e
		}
	}()
	(&audioCall{worker: w, t: t}).waitFor("ready", "")
	return w
}

// audioCall is one call to the bank, from Jordan's phone.
type audioCall struct {
	*worker
	*world
	t              *testing.T
	scripted       bool
	story, prompts string
}

// dial returns once the greeting has ended.
func (w *worker) dial(t *testing.T) *audioCall {
	t.Helper()
	c := &audioCall{worker: w, world: bankWorld(t, w.spec), t: t}
	t.Cleanup(func() {
		t.Logf("the call:\n%s", c.story)
		if t.Failed() {
			t.Logf("the gate got:\n%s", c.received())
		}
		c.send(order{Kind: transcript.HangsUp})
		if !strings.Contains(c.story, "session closed") {
			c.waitFor("session closed", "")
		}
	})
	c.send(order{Kind: transcript.Dial, Pieces: []string{jordansNumber}, Gate: c.url})
	c.listen("Jordan")
	return c
}

func (c *audioCall) atReadBack() *audioCall {
	c.t.Helper()
	c.scripted = true
	request := says("Yes and I need a new card.")
	request.Model = [][]transcript.Line{{modelLine(`disclosure_answer {"meaning":"yes"}`), modelLine(usualCard)}}
	c.say(request).listen("passphrase")
	c.say(says("Blue heron.", passphrase)).listen("9 9 3 1")
	return c
}

func (c *audioCall) send(o order) {
	c.t.Helper()
	if err := c.orders.Encode(o); err != nil {
		c.t.Fatal("calls.py has stopped:", err)
	}
}

// say speaks a step's text, after any earlier pieces of the same breath.
func (c *audioCall) say(s step, earlier ...string) *audioCall {
	c.t.Helper()
	pieces := slices.Concat(earlier, []string{s.Text})
	c.story += "caller: " + strings.Join(pieces, " ... ") + "\n"
	c.send(order{Kind: transcript.Caller, Pieces: pieces, Pause: 0.7, Scripted: c.scripted, Model: s.Model})
	return c
}

func (c *audioCall) next(awaited string) event {
	c.t.Helper()
	select {
	case e, running := <-c.reports:
		switch {
		case !running:
			c.t.Fatal("calls.py has stopped")
		case e.Kind == "prompt":
			c.prompts += e.Text + "\n"
		case e.Kind != "caption" && e.Kind != "sound":
			c.story += e.Kind + ": " + e.Text + "\n"
		}
		return e
	case <-time.After(patience):
		c.t.Fatalf("nothing happened, while the test waited for %s", awaited)
		return event{}
	}
}

func (c *audioCall) waitFor(kind, text string) {
	c.t.Helper()
	for {
		if e := c.next(kind + " " + text); e.Kind == kind && strings.Contains(e.Text, text) {
			return
		}
	}
}

// listen waits until the gate has had its say. The caller must have had audio, and whole lines with these words.
func (c *audioCall) listen(words ...string) {
	c.t.Helper()
	heard, sound := "", false
	for done := false; !done; {
		e := c.next("the agent to finish")
		sound = sound || e.Kind == "sound"
		if reply := c.latest(); e.Kind == "line ended" {
			heard += e.Text + "\n"
			goesOn := reply.Model != nil || reply.Transfer != nil || reply.AwaitsPlayed
			done = !goesOn && len(reply.Say) > 0 && reply.Say[len(reply.Say)-1].Text == e.Text
		}
	}
	if !sound {
		c.t.Fatal("no audio reached the caller")
	}
	for _, w := range words {
		if !strings.Contains(heard, w) {
			c.t.Fatalf("the caller did not hear %q", w)
		}
	}
}
