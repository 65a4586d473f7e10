package talk

import (
	"context"
	"encoding/json"
	"slices"

	"disclosegen/guard/evidence"
	"disclosegen/guard/policy"
)

// frame is one job of the conversation. Its exported fields are its stored state, which nothing
// outside its own file reads.
type frame interface {
	// name is what the frame is stored under.
	name() string
	// question returns what the frame is asking. It makes no backend request.
	question(t *turn) question
	// read makes a command of the caller's words. Words that get none go to the model.
	read(t *turn, u utterance) reading
	// take acts on a command, or passes it on to the table of repairs.
	take(ctx context.Context, t *turn, c command) (outcome, error)
}

// frames makes an empty one of each, to decode into.
var frames = []func() frame{
	empty[idleFrame], empty[nameFrame], empty[identifierFrame], empty[factorFrame], empty[inputFrame], empty[personFrame],
	empty[readBackFrame], empty[noticeFrame], empty[whoseFrame], empty[endFrame], empty[leaveFrame], empty[lostFrame],
}

func empty[F any, P interface {
	*F
	frame
}]() frame {
	return P(new(F))
}

// resumer is a frame that belongs to the call, and not to a request. It has its turn once no request waits.
type resumer interface {
	resume(ctx context.Context, t *turn) error
}

// interruption is a frame that lasts only while the caller attends to it. Any other event
// dismisses it, and goes to the frame beneath. The utterance is nil unless the event is speech.
type interruption interface {
	keeps(t *turn, u *utterance) bool
}

// specDependent is a frame whose question a change to the spec can take away.
type specDependent interface {
	existsIn(p *policy.Policy) bool
}

// outcome is what follows from a command.
type outcome uint8

const (
	passOn  outcome = iota // The frame leaves the command to the table of repairs.
	proceed                // The conversation goes on to its next question, or asks the same one again.
	retry                  // That, and the caller has used up a try.
	listen                 // Nothing more is said until the next event.
)

// entry is a frame on the stack.
type entry struct {
	frame   frame
	Request int `json:"request,omitempty"` // the ID of the request that it serves, or 0 if it serves the call
	progress
}

// progress is how far the caller has come with a frame's question.
type progress struct {
	About string `json:"about,omitempty"` // The counts start again when this changes.
	Asked int    `json:"asked,omitempty"`
	Tries int    `json:"tries,omitempty"` // answers that could not be used

	Said     bool     `json:"said,omitempty"`     // The question is the last thing that the agent asked.
	Unplayed []string `json:"unplayed,omitempty"` // the IDs of its lines that have not been played

	Digits string `json:"digits,omitempty"` // the first digits of the answer
	Words  string `json:"words,omitempty"`  // the first words of the answer
	// Unfinished holds the first words of an earlier answer, whose end never came.
	Unfinished string `json:"unfinished,omitempty"`
	// Early is set if the answer began before the caller heard that their last answer was wrong.
	Early bool `json:"early,omitempty"`
}

func (p *progress) heard() bool { return p.Said && len(p.Unplayed) == 0 }

func (p *progress) inMidAnswer() bool { return p.Digits != "" || p.Words != "" }

type storedEntry struct {
	Frame   string          `json:"frame"`
	State   json.RawMessage `json:"state"`
	Request int             `json:"request,omitempty"`
	progress
}

// MarshalJSON implements [json.Marshaler].
func (e *entry) MarshalJSON() ([]byte, error) {
	state, err := json.Marshal(e.frame)
	if err != nil {
		return nil, err
	}
	return json.Marshal(storedEntry{e.frame.name(), state, e.Request, e.progress})
}

// UnmarshalJSON implements [json.Unmarshaler]. A frame that this release does not know is a lost question.
func (e *entry) UnmarshalJSON(data []byte) error {
	var stored storedEntry
	if err := json.Unmarshal(data, &stored); err != nil {
		return err
	}
	for _, empty := range frames {
		if f := empty(); f.name() == stored.Frame {
			*e = entry{f, stored.Request, stored.progress}
			return json.Unmarshal(stored.State, f)
		}
	}
	*e = entry{frame: &lostFrame{}}
	return nil
}

// top returns the frame that gets the next command.
func (t *turn) top() *entry {
	if len(t.Stack) == 0 {
		t.Stack = []*entry{{frame: &idleFrame{}}}
	}
	return t.Stack[len(t.Stack)-1]
}

// open puts a frame on top for a request, or for the call if r is nil, so that its question is the next
// to be asked. It replaces the request's last frame, and keeps the counts of one of its own kind.
func (t *turn) open(r *request, f frame) {
	opened := &entry{frame: f}
	if r != nil {
		opened.Request = r.ID
	}
	t.Stack = slices.DeleteFunc(t.Stack, func(e *entry) bool {
		e.Said = false
		if e.frame.name() == f.name() {
			opened.progress = e.progress
			return true
		}
		return is[*idleFrame](e) || is[*lostFrame](e) || r != nil && e.Request == r.ID
	})
	t.Stack, t.Current = append(t.Stack, opened), true
}

// drop takes a frame off the stack.
func (t *turn) drop(f frame) {
	t.dropIf(func(e *entry) bool { return e.frame.name() == f.name() })
}

func (t *turn) dropIf(done func(*entry) bool) {
	t.Stack = slices.DeleteFunc(t.Stack, done)
	t.replan()
}

// replan has the next question worked out afresh, since something has happened that may change it.
func (t *turn) replan() { t.Current = false }

func is[F frame](e *entry) bool {
	_, ok := e.frame.(F)
	return ok
}

// find returns the frame of a kind that is on the stack, or nil.
func find[F frame](t *turn) (found F) {
	if i := slices.IndexFunc(t.Stack, is[F]); i >= 0 {
		found = t.Stack[i].frame.(F)
	}
	return found
}

// served returns the request that the top frame serves, or nil.
func (t *turn) served() *request {
	id := t.top().Request
	if i := slices.IndexFunc(t.Queue, func(r *request) bool { return r.ID == id }); i >= 0 {
		return t.Queue[i]
	}
	return nil
}

// dispatch gives a command to the top frame and, if that passes it on, to the table of repairs.
func (t *turn) dispatch(ctx context.Context, c command) error {
	top := t.top()
	asked := top.frame.question(t).key
	then, err := top.frame.take(ctx, t, c)
	taken := then != passOn
	if !taken && err == nil {
		then, err = t.repair(ctx, c)
	}
	switch {
	case then == retry:
		top.Tries++
		t.logQuestion(asked, evidence.NoMatch)
	case c.kind == cmdSilence:
		t.logQuestion(asked, evidence.NoInput)
	case taken && then == proceed && c.source != fromRuntime && c.kind != cmdRequest:
		t.logQuestion(asked, evidence.Answered)
	}
	t.listening = then == listen
	return err
}

func (t *turn) logQuestion(key, result string) {
	if key != "" {
		t.call.Note(evidence.Step{Kind: evidence.Ask, Name: key, Result: result})
	}
}
