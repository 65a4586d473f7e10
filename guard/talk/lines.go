package talk

import (
	"context"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"disclosegen/guard"
	"disclosegen/guard/evidence"
	"disclosegen/guard/policy"
)

// line is something for the agent to say.
type line struct {
	Text string   `json:"text,omitempty"`
	Key  string   `json:"key,omitempty"` // its place in the spec, such as "script.greet"
	Kind lineKind `json:"kind,omitempty"`
	// Notice is the guard's name for the notice that the line is, if it is one.
	Notice string `json:"notice,omitempty"`
	// Owed is how many more times the line is said if the caller talks over it.
	Owed int `json:"owed,omitempty"`

	ReadBack   bool `json:"read_back,omitempty"`
	MayOverlap bool `json:"may_overlap,omitempty"`
	NoBargeIn  bool `json:"no_barge_in,omitempty"`
}

type lineKind string

const (
	statement lineKind = ""
	aside     lineKind = "aside"   // A repair's own line is never said again.
	arrival   lineKind = "arrival" // A stage's line drops its closing question if anything follows.
	verdict   lineKind = "verdict" // It tells the caller that an answer was wrong.
	advisory  lineKind = "exit"    // An exit's line cannot be talked over twice.
	asking    lineKind = "asking"  // It is part of the open question.
)

// keysOfWords maps the address of each word to its place in the spec.
func keysOfWords(w *policy.Words) map[any]string {
	keys := map[any]string{}
	for field, v := range reflect.ValueOf(w).Elem().Fields() {
		keys[v.Addr().Interface()] = "words." + field.Tag.Get("spec")
	}
	return keys
}

// word returns one of t.words as a line.
func (t *turn) word(w *string) line { return line{Text: *w, Key: t.wordKeys[w]} }

// text is word for one with placeholders.
func (t *turn) text(w *policy.Text, pairs ...string) line {
	return line{Text: w.With(pairs...), Key: t.wordKeys[w]}
}

func (t *turn) script(ctx context.Context, l policy.Line) line {
	return line{Text: t.call.SayLine(ctx, l), Key: scriptKey(l)}
}

func scriptKey(l policy.Line) string { return "script." + string(l) }

// nextStep tells a caller who cannot be helped what they can do.
func (t *turn) nextStep() line {
	if t.policy.Handoff != nil {
		return t.word(&t.words.AskForPerson)
	}
	return t.word(&t.words.NextStep)
}

// say adds lines to the reply. Several requests may end for one reason, which is said once.
func (t *turn) say(lines ...line) {
	for _, l := range lines {
		repeats := func(other line) bool { return other.Text == l.Text }
		if l.Text != "" && (!t.saidOnce(l) || !slices.ContainsFunc(t.lines, repeats)) {
			t.lines = append(t.lines, l)
		}
	}
}

func (t *turn) saidOnce(l line) bool {
	stock := []string{t.words.NotDone, t.words.CallAgain, t.words.NextStep, t.words.AskForPerson}
	return l.Notice != "" || l.Kind == arrival || l.Key == scriptKey(policy.LineClosed) || slices.Contains(stock, l.Text)
}

// tell says the lines of a status. Those that belong to no stage are the given line of the script.
func (t *turn) tell(status guard.Status, own policy.Line) {
	t.tellArrivals(status.Arrivals)
	t.say(ownLines(status, own)...)
}

func (t *turn) tellArrivals(arrivals []guard.Arrival) {
	for _, a := range arrivals {
		justSaid := func(l saidLine) bool { return l.Notice == a.Stage && !l.Old }
		switch {
		case !a.Notice:
			t.say(line{Text: a.Text, Key: a.Place, Kind: arrival})
		case !slices.ContainsFunc(t.Said, justSaid):
			t.say(line{Text: a.Text, Key: a.Place, Notice: a.Stage})
		}
	}
}

func ownLines(status guard.Status, own policy.Line) (lines []line) {
	for _, text := range status.Say[len(status.Arrivals):] {
		l := line{Text: text, Key: scriptKey(own)}
		if status.Result == guard.ResultWrong {
			l.Kind = verdict
		}
		lines = append(lines, l)
	}
	return lines
}

// saysWrong reports whether the reply tells the caller that an answer was wrong.
func (t *turn) saysWrong() bool {
	return slices.ContainsFunc(t.lines, func(l line) bool { return l.Kind == verdict })
}

// finishLines gives the lines their IDs, and notes what the caller has yet to hear.
func (t *turn) finishLines() {
	yields := t.reply.Model != nil || t.reply.Skill != ""
	if t.ended && (!yields || t.reply.Transfer != nil) {
		t.Said = slices.DeleteFunc(t.Said, func(l saidLine) bool { return l.Old })
	}
	var asked []string
	for i, l := range t.lines {
		if l.Kind == arrival && (yields || i < len(t.lines)-1) {
			l.Text, _ = cutClosingQuestion(l.Text)
		}
		if l.Text == "" {
			continue
		}
		id := t.event.ID + "." + strconv.Itoa(len(t.reply.Say)+1)
		t.reply.Say = append(t.reply.Say, Line{ID: id, Text: l.Text, NoBargeIn: l.NoBargeIn, MayOverlap: l.MayOverlap})
		t.logLine(id, l)
		if l.Kind == asking {
			asked = append(asked, id)
		}
		if l.Kind != aside {
			t.Said = appendLast(t.Said, saidLine{line: l, ID: id}, maxSaid)
		}
	}
	top := t.top()
	if asked != nil {
		top.Said, top.Unplayed = true, asked
	}
	if yields {
		// The caller's next yes may be to something that the model has asked.
		top.Said, t.Model.HasTurn = false, true
		if t.Closing != closeWithRingBack {
			t.Closing = closeQuietly
		}
	}
}

func (t *turn) logLine(id string, l line) {
	step := evidence.Step{Kind: evidence.Say, Name: l.Key, ID: evidence.ShortID(id)}
	if l.ReadBack {
		step.Result = evidence.ReadBack
	}
	t.call.Note(step)
}

// cutClosingQuestion splits off a text's last sentence, if that is a question.
func cutClosingQuestion(text string) (rest, question string) {
	if !strings.HasSuffix(text, "?") {
		return text, ""
	}
	sentences := policy.Text(text).Sentences()
	last := string(sentences[len(sentences)-1])
	return strings.TrimSuffix(text, last), strings.TrimSpace(last)
}

func asAside(l line) line {
	l.Kind = aside
	return l
}
