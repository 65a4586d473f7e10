package talk

import (
	"encoding/json"

	"disclosegen/guard/policy"
)

// oldState is the part of a conversation in store format 2 that has changed its shape.
type oldState struct {
	Question struct {
		Part string `json:"part"`
		Text string `json:"text"`
	} `json:"question"`
	Queue []struct {
		request
		Approved bool `json:"approved"`
	} `json:"queue"`
	Answers   policy.Answers    `json:"answers"`
	AnswersTo string            `json:"answers_to"` // a factor, or empty for the identifier
	Notices   map[string]string `json:"notices"`
	HandOff   string            `json:"hand_off"`
	Handed    *handover         `json:"handed"`
	ModelOn   bool              `json:"model_on"`
	NameOpen  bool              `json:"name_open"`
	Latest    *latest           `json:"latest"`
	facts
}

// upgrade reads a call that an earlier release left in progress. Its requests keep their places,
// and its open question is asked again.
func upgrade(stored json.RawMessage) (log eventLog, s state) {
	var old oldState
	// The bytes are sealed, so they are what was written.
	_ = json.Unmarshal(stored, &log)
	_ = json.Unmarshal(stored, &old)
	s = state{facts: old.facts, Latest: old.Latest, Model: modelState{HasTurn: old.ModelOn, Words: old.Handed}}
	s.Model.answered()
	for _, waiting := range old.Queue {
		r := waiting.request
		if waiting.Approved {
			r.ApprovedBy = fromSpeech
		}
		s.insert(len(s.Queue), &r)
	}
	for id, stage := range old.Notices {
		s.Said = append(s.Said, saidLine{ID: id, line: line{Notice: stage}})
	}
	if old.NameOpen {
		s.Stack = append(s.Stack, &entry{frame: &nameFrame{}})
	}
	if old.HandOff != "" {
		s.Stack = append(s.Stack, &entry{frame: handOffFor(old.HandOff)})
	}
	if old.AnswersTo == "" {
		s.Identifier = old.Answers
	} else if len(s.Queue) > 0 {
		s.Stack = append(s.Stack, &entry{frame: factorWith(old.AnswersTo, old.Question.Part, old.Answers), Request: s.Queue[0].ID})
	}
	if old.Question.Text != "" {
		s.Stack = append(s.Stack, &entry{frame: &lostFrame{}})
	}
	return log, s
}
