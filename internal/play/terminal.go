package play

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"disclosegen/guard/policy"
	"disclosegen/internal/report"
	"disclosegen/internal/sample"
	"disclosegen/internal/transcript"
)

// Terminal is a person who plays the caller.
type Terminal struct {
	Setup
	In     io.Reader
	Out    io.Writer
	Save   io.Writer      // gets each line as it happens
	Sample *sample.Sample // whose answers are shown, and whose first customer rings first; it may be nil
	Model  *Model         // if it is nil, the person picks each request from a list
}

const help = `Type what the caller says, or:
  /dial [NUMBER]    ring from this number, or a withheld one; NAME=VALUE adds context
  /keys 1234#       press keys
  /interrupt WORDS  talk over the agent's last lines
  /overlap WORDS    talk over only the last of them
  /silence          say nothing
  /fail             have the transfer fail that has just begun
  /wait 31m         let time pass
  /hangup, /help, /quit
`

var commands = map[string]transcript.Kind{
	"/keys": transcript.Keys, "/interrupt": transcript.Interrupts, "/overlap": transcript.InterruptsLast,
	"/silence": transcript.Silence, "/hangup": transcript.HangsUp,
}

// maxModelCalls stops a model that keeps calling tools.
const maxModelCalls = 4

type session struct {
	*Terminal
	*rig
	input   *bufio.Scanner
	respond func(context.Context) ([]transcript.Line, error) // as the model
	shown   int                                              // how many of the phone's lines
	onCall  bool
}

// Run plays calls until the input ends.
func (t *Terminal) Run(ctx context.Context) error {
	r, err := t.newRig(ctx)
	if err != nil {
		return err
	}
	s := &session{Terminal: t, rig: r, input: bufio.NewScanner(t.In)}
	s.WithMemory, s.respond = true, (&standIn{session: s}).respond
	if t.Model != nil {
		s.Turn, s.respond = t.Model.listen(r.Turn), t.Model.respond
	}
	fmt.Fprint(s.Out, help, "\n")
	if err = s.wait(ctx, time.Now()); err == nil && t.Sample != nil {
		s.introduce(t.Sample.Customers)
		err = s.dial(ctx, t.Sample.Customers[0].Number)
	}
	for err == nil {
		var typed string
		if typed, err = s.ask(s.prompt()); err == nil {
			err = s.handle(ctx, typed)
		}
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

func (s *session) prompt() string {
	if s.onCall {
		return "caller: "
	}
	return "(/dial to ring) "
}

func (s *session) introduce(customers []*sample.Customer) {
	list := func(title string, answers policy.Answers) {
		for _, question := range slices.Sorted(maps.Keys(answers)) {
			s.print("  %s: %s", strings.TrimSpace(title+" "+question), answers[question])
		}
	}
	for _, c := range customers[:min(len(customers), 5)] {
		s.print("Sample customer %s, on %s", c.ID, cmp.Or(c.Number, "no phone"))
		list("identifier", c.Identifier)
		for _, f := range s.Policy.Factors {
			list(f.Name, c.Answers[f.Name])
		}
		for _, record := range s.Policy.Records {
			for _, held := range c.Records[record.Name] {
				s.print("  %s on file: %s", record.Name, strings.Join(held.Parts, ", "))
			}
		}
		for _, other := range c.ActsFor {
			s.print("  may act as %s for: %s", other.Role, other.Label)
		}
		fmt.Fprintln(s.Out)
	}
}

// dial gives the sample's context first, so that what was typed can override it.
func (s *session) dial(ctx context.Context, typed string) error {
	line := transcript.Line{Kind: transcript.Dial, Text: typed}
	if s.Sample != nil {
		line.Text = transcript.FormatContext(s.Sample.Context) + typed
	}
	s.print("%s", line)
	return s.take(ctx, line)
}

func (s *session) print(format string, args ...any) {
	fmt.Fprintln(s.Out, report.OneLine(fmt.Sprintf(format, args...)))
}

// ask returns io.EOF when the person has finished.
func (s *session) ask(prompt string) (string, error) {
	fmt.Fprint(s.Out, report.OneLine(prompt))
	if !s.input.Scan() {
		fmt.Fprintln(s.Out)
		return "", cmp.Or(s.input.Err(), io.EOF)
	}
	// It is played as it would be saved.
	typed := strings.Join(strings.Fields(strings.ToValidUTF8(s.input.Text(), "")), " ")
	if typed == "/quit" {
		return "", io.EOF
	}
	return typed, nil
}

// handle acts on one line that the person has typed.
func (s *session) handle(ctx context.Context, typed string) error {
	word, rest, _ := strings.Cut(typed, " ")
	switch span, _ := time.ParseDuration(rest); {
	case typed == "":
	case word == "/wait" && span >= time.Minute:
		return s.wait(ctx, s.now.Add(span))
	case word == "/dial":
		return s.dial(ctx, rest)
	case typed == "/fail" && s.Reply.Transfer != nil:
		return s.take(ctx, transcript.Line{Kind: transcript.TransferFails})
	case (word == "/interrupt" || word == "/overlap") && rest != "" && (s.Reply.HangUp || s.Reply.Transfer != nil):
		return s.take(ctx, transcript.Line{Kind: commands[word], Text: rest})
	case s.onCall && commands[word] != "" && (rest != "" || word == "/silence" || word == "/hangup"):
		return s.take(ctx, transcript.Line{Kind: commands[word], Text: rest})
	case s.onCall && word[0] != '/':
		return s.take(ctx, transcript.Line{Kind: transcript.Caller, Text: typed})
	default:
		fmt.Fprint(s.Out, help)
	}
	return nil
}

func (s *session) wait(ctx context.Context, until time.Time) error {
	return s.do(ctx, transcript.Line{Kind: transcript.Time, Text: until.UTC().Format(transcript.TimeLayout)})
}

// take plays one turn of the caller's, with all that the model does about it.
func (s *session) take(ctx context.Context, line transcript.Line) error {
	s.onCall, s.decisions = line.Kind != transcript.HangsUp, nil
	first := len(s.Lines)
	if err := s.do(ctx, line); err != nil {
		return err
	}
	for calls := 0; s.Reply.Model != nil; calls++ {
		lines, err := []transcript.Line{{Kind: transcript.ModelSays}}, error(nil)
		if calls < maxModelCalls {
			lines, err = s.respond(ctx)
		}
		if err == nil {
			err = s.do(ctx, lines...)
		}
		if err != nil && s.Reply.Model != nil { // as a replay will find
			_, _ = io.WriteString(s.Save, transcript.Format([]transcript.Line{{Kind: transcript.Missing}}))
		}
		if err != nil {
			return err
		}
	}
	s.onCall = s.onCall && !s.Reply.HangUp && s.Reply.Transfer == nil
	s.explain(s.Lines[first:])
	return nil
}

// do plays lines, and shows and saves what comes of them.
func (s *session) do(ctx context.Context, lines ...transcript.Line) error {
	err := s.Do(ctx, lines...)
	fresh := s.Lines[s.shown:]
	s.shown = len(s.Lines)
	for i, line := range fresh {
		byModel := line.Kind == transcript.Preamble || line.Kind == transcript.ModelCalls || line.Kind == transcript.ModelSays && line.Text != ""
		if line.Kind != transcript.Holds && (i >= len(lines) || byModel) {
			s.print("%s", line)
		}
	}
	_, saveErr := io.WriteString(s.Save, transcript.Format(fresh))
	return errors.Join(err, saveErr)
}

// explain shows where a turn has left the call, and why.
func (s *session) explain(turn []transcript.Line) {
	held := "no change"
	for _, line := range turn {
		if line.Kind == transcript.Holds {
			held = line.Text
		}
	}
	s.print("    | model holds: %s", held)
	standing := "stage " + s.Reply.Stage + ", tier " + s.Reply.Tier
	if s.Reply.Closed {
		standing += ", closed"
	}
	s.print("    | %s", standing)
	for _, d := range slices.Compact(s.decisions) {
		if d.Event != "memory" {
			s.print("    | %s: %s, by the rule %s", strings.TrimSpace(d.Event+" "+d.Subject), d.Result, d.Rule)
		}
	}
}
