package talk

import (
	"disclosegen/guard"
	"disclosegen/guard/policy"
)

// state is what a conversation remembers between events. It is sealed with the call, and holds no
// whole secret. The guard drops it when the call closes.
type state struct {
	Stack []*entry   `json:"stack,omitempty"` // The last is on top.
	Queue []*request `json:"queue,omitempty"` // The first is being worked on.
	// Current is set while nothing has happened that could change the top frame's question.
	// That can then be asked again with no word to the backend.
	Current bool `json:"current,omitempty"`
	// Basis is the spec and the standing under which that question was worked out.
	Basis  string `json:"basis,omitempty"`
	LastID int    `json:"last_id,omitempty"` // of a request

	Said    []saidLine `json:"said,omitempty"` // the lines of the agent's latest turn
	Closing closing    `json:"closing,omitempty"`
	Model   modelState `json:"model,omitzero"`
	Latest  *latest    `json:"latest,omitempty"`
	patience
	facts
}

// facts are what the caller has said or heard that outlasts any one frame.
type facts struct {
	Declined   *request       `json:"declined,omitempty"`   // It was turned down just now, and the caller may still correct it.
	Unknown    []string       `json:"unknown,omitempty"`    // the factors that the caller cannot answer
	Identifier policy.Answers `json:"identifier,omitempty"` // the parts of it that they have given so far
	// Alternatives holds the recogniser's other readings of those parts that have a field.
	Alternatives map[string][]string `json:"alternatives,omitempty"`
	// IdentifierKeyed is set if every part so far, or of the last identifier, came from the keypad.
	IdentifierKeyed bool     `json:"identifier_keyed,omitempty"`
	Listed          []string `json:"listed,omitempty"` // the labels that an action last read out
	// Borrowed is set if the caller is someone else, and has not said whose account they mean.
	Borrowed bool     `json:"borrowed,omitempty"`
	Exits    []string `json:"exits,omitempty"` // those that have been taken
	// Transfer is why the caller is being put through. They may speak again before the relay says that it has failed.
	Transfer string        `json:"transfer,omitempty"`
	Done     []guard.Ended `json:"done,omitempty"`  // for a hand-off
	Notes    []string      `json:"notes,omitempty"` // what has happened, for the model
}

// latest is the last event's reply, to be given again if it was lost.
type latest struct {
	ID    string `json:"id"`
	Reply Reply  `json:"reply"`
}

// Limits well above real use, which keep the stored state small.
const (
	maxQueue = 20
	maxSeen  = 256
	maxNotes = 12
	maxSaid  = 4 * maxQueue
)

func (s *state) note(note string) { s.Notes = appendLast(s.Notes, note, maxNotes) }

// appendLast appends to a list of which only the last few items are kept.
func appendLast[T any](list []T, item T, most int) []T {
	return append(list[max(0, len(list)-most+1):], item)
}

func with[V any](m map[string]V, key string, v V) map[string]V {
	if m == nil {
		m = map[string]V{}
	}
	m[key] = v
	return m
}

func names[T any](rows []T, name func(T) string) []string {
	all := make([]string, len(rows))
	for i, row := range rows {
		all[i] = name(row)
	}
	return all
}
