package talk

import (
	"context"
	"encoding/json"
)

// OpenInput returns the action and the input that a call's open question asks for as a
// whole. Both are "" for any other question, and for one about a single part.
func (talk *Talk) OpenInput(ctx context.Context, callID string) (action, input string, err error) {
	var s state
	err = talk.service.Call(callID).Converse(ctx, func(data json.RawMessage) json.RawMessage {
		_ = json.Unmarshal(data, &s) // it is sealed, so it is what was written, or nothing
		return data
	})
	if q := s.Question; q.Expects == ExpectsInput && q.Part == "" && len(s.Queue) > 0 {
		action, input = s.Queue[0].Action, q.About
	}
	return action, input, err
}
