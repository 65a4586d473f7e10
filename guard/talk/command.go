package talk

// command is one thing that a turn means.
type command struct {
	kind   commandKind
	source source
	// value is an answer in its written form, the first digits of one, or the name of an exit.
	value string
	// words and alternatives are an answer just as it was spoken or keyed.
	words        string
	alternatives []string
	// options holds the one that was chosen or, for an ambiguous answer, all that it could be.
	options []option
	// parts holds the parts of a record that were said together, by name.
	parts map[string]any
	// also is the value of another input, which was said in the same breath.
	also *inputValue
	// calls holds the model's requests, and what it cancels.
	calls *calls
	// heard is set if the open question had been played to its end, with no words of the model's since.
	heard bool
}

// source is where a command came from. Only the caller's own can approve.
type source string

const (
	fromSpeech  source = "speech"
	fromKeys    source = "keys"
	fromModel   source = "model"
	fromRuntime source = "runtime"
)

func (s source) isCaller() bool { return s == fromSpeech || s == fromKeys }

type commandKind string

// The answers.
const (
	cmdYes        commandKind = "yes"
	cmdNo         commandKind = "no"
	cmdValue      commandKind = "value"
	cmdAmbiguous  commandKind = "ambiguous" // a value that can be read in more than one way
	cmdDontKnow   commandKind = "dont_know"
	cmdSkip       commandKind = "skip"
	cmdOnFile     commandKind = "on_file"
	cmdAll        commandKind = "all"
	cmdIdentifier commandKind = "identifier" // a correction of it, at another question
)

// Answers that are not whole.
const (
	cmdDigits     commandKind = "digits"     // the first few, with more to come
	cmdUnfinished commandKind = "unfinished" // words that stop in mid-answer
	cmdIncomplete commandKind = "incomplete" // too few digits or too many, and no more to come
	cmdNoMatch    commandKind = "no_match"
)

// What a caller says about the conversation itself.
const (
	cmdRepeat      commandKind = "repeat"
	cmdSlower      commandKind = "slower"
	cmdWhy         commandKind = "why"
	cmdScam        commandKind = "scam"
	cmdWait        commandKind = "wait"
	cmdResend      commandKind = "resend"
	cmdBackchannel commandKind = "backchannel" // "mm-hm", a cough or a stray "thank you"
)

// What changes the course of a call.
const (
	cmdRequest      commandKind = "request" // new requests, or changes to those that wait
	cmdCancel       commandKind = "cancel"
	cmdSomeoneElse  commandKind = "someone_else"
	cmdJointHolder  commandKind = "joint_holder"
	cmdPerson       commandKind = "person"
	cmdExit         commandKind = "exit"
	cmdGoodbye      commandKind = "goodbye"
	cmdNoAndGoodbye commandKind = "no_and_goodbye"
	cmdBareGoodbye  commandKind = "bare_goodbye" // speech recognition may have invented it
)

// What the runtime notices by itself.
const (
	cmdPause     commandKind = "pause" // there is nothing to answer yet
	cmdLongPause commandKind = "long_pause"
	cmdSilence   commandKind = "silence"
	cmdAbsent    commandKind = "absent"  // one silence too many
	cmdPlayed    commandKind = "played"  // all that was said has been played
	cmdGiveUp    commandKind = "give_up" // the open question has been asked too often
	cmdStalled   commandKind = "stalled" // the whole call is going nowhere
)

// disowns reports whether the caller says that they are not the customer.
func (c command) disowns() bool { return c.kind == cmdSomeoneElse || c.kind == cmdJointHolder }

// leaves reports whether a command ends the runtime's part in the call.
func (c command) leaves() bool {
	switch c.kind {
	case cmdPerson, cmdExit, cmdGoodbye, cmdNoAndGoodbye, cmdBareGoodbye, cmdAbsent, cmdStalled:
		return true
	}
	return false
}

// cancelsCurrent reports whether a command withdraws the request that is being worked on.
func (c command) cancelsCurrent() bool {
	return c.kind == cmdCancel && (c.calls == nil || c.calls.withdrawn <= 1)
}
