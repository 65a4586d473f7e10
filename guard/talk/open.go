package talk

import (
	"context"

	"disclosegen/guard"
)

// Open is the question that a call is waiting to have answered.
type Open struct {
	Action string // the one that is being worked on
	About  string // the name of a factor or an input, or else the question's place in the spec
	Part   string // of a record, an identifier or a factor, if only one is asked for
}

// Open returns a call's open question, for whatever stands in for the caller or the model.
func (talk *Talk) Open(ctx context.Context, callID string) (Open, error) {
	t := &turn{Talk: talk, call: talk.service.Call(callID), event: &Event{}}
	err := t.call.Converse(ctx, func(stored *guard.Conversation) { _, t.state = decode(stored) })
	q := t.top().frame.question(t)
	open := Open{About: q.about, Part: q.part}
	if q.expects == "" {
		open.About = q.key
	}
	if len(t.Queue) > 0 {
		open.Action = t.Queue[0].Action
	}
	return open, err
}
