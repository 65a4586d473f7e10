package talk

import (
	"context"
	"encoding/json"
)

// Open is the question that a call is waiting to have answered.
type Open struct {
	Action string // that is being worked on
	About  string // such as the name of a factor or an input
	Part   string // of a record, an identifier or a factor, if only one is asked for
}

// Open returns a call's open question, for whatever stands in for the caller or the model.
func (talk *Talk) Open(ctx context.Context, callID string) (Open, error) {
	var s state
	err := talk.service.Call(callID).Converse(ctx, func(data json.RawMessage) json.RawMessage {
		_ = json.Unmarshal(data, &s) // it is sealed, so it is what was written, or nothing
		return data
	})
	open := Open{About: s.Question.About, Part: s.Question.Part}
	if len(s.Queue) > 0 {
		open.Action = s.Queue[0].Action
	}
	return open, err
}
