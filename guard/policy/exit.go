package policy

// Exit leaves the script at once. It drops the open question and the waiting requests,
// says its line, and then does one thing. The model may choose an exit only if it has an About.
type Exit struct {
	Name string
	// Phrases are heard with no model, even at a secret. Those of a built-in exit add to the language's own.
	Phrases []string `spec:"phrases"`
	// Key works while no question takes keys.
	Key  string `spec:"key"`
	Say  Text   `spec:"say"`
	Then Then   `spec:"then"`
	// To is set if the exit transfers.
	To string `spec:"to"`
	// TransferFailed tells a caller who could not be put through what to do, in place of the general next step.
	TransferFailed Text `spec:"transfer_failed"`
	Notes
}

// Then is what an exit does after its line.
type Then string

// What an exit can do.
const (
	ThenTransfer Then = "transfer"
	ThenHangUp   Then = "hang_up"
	ThenContinue Then = "continue"
)

// The exits that every spec has, unless it sets them to false.
const (
	ExitEmergency   = "emergency"
	ExitBereavement = "bereavement"
)

// BuiltInExits lists them.
var BuiltInExits = []string{ExitEmergency, ExitBereavement}

// Exit returns the exit with this name, or nil.
func (p *Policy) Exit(name string) *Exit {
	return find(p.Exits, func(e *Exit) bool { return e.Name == name })
}

// OpenToAnyone reports whether any caller can start the exit, through the model, a phrase
// or a key. Otherwise only an action or one of its when rows leads to it.
func (e *Exit) OpenToAnyone() bool { return e.About != "" || len(e.Phrases) > 0 || e.Key != "" }
