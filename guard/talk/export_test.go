package talk

import (
	"context"

	"disclosegen/guard"
	"disclosegen/guard/policy"
)

// EventCommand gives the top frame a command with no words: its kind is in Text, and its source in Keys.
const EventCommand = "command"

func init() {
	handlers[EventCommand] = func(t *turn, ctx context.Context) error {
		t.beginCallerTurn()
		c := command{kind: commandKind(t.event.Text), source: source(t.event.Keys), heard: t.top().heard(), value: "7351", words: "7351"}
		switch c.kind {
		case cmdExit:
			c.value = policy.ExitEmergency
		case cmdAmbiguous:
			c.options = []option{{Label: "one", Text: "1"}, {Label: "two", Text: "2"}}
		case cmdRequest:
			c.calls = &calls{requests: []asked{{request: request{Action: "view_transactions"}}}}
		}
		return t.dispatch(ctx, c)
	}
}

// FrameNames lists the frames.
func FrameNames() []string {
	return names(frames, func(empty func() frame) string { return empty().name() })
}

// HasRepair reports whether the table has a row for a command.
func (talk *Talk) HasRepair(kind string) bool {
	return talk.repairs[commandKind(kind)].then != passOn
}

// Top returns the name of a call's top frame, and how many tries it has used.
func (talk *Talk) Top(ctx context.Context, call string) (name string, tries int, err error) {
	t := &turn{Talk: talk}
	err = talk.service.Call(call).Converse(ctx, func(stored *guard.Conversation) { _, t.state = decode(stored) })
	return t.top().frame.name(), t.top().Tries, err
}

// LoseQuestion puts a call where a new spec would leave it, had that taken the open question away.
func (talk *Talk) LoseQuestion(ctx context.Context, call string) error {
	return talk.service.Call(call).Converse(ctx, func(stored *guard.Conversation) {
		_, s := decode(stored)
		s.Stack = []*entry{{frame: &lostFrame{}}}
		stored.Dialogue = encode(&s)
	})
}
