package spec

// The keys of each block. A test holds schema.cue to the same ones.
var (
	specKeys = []string{
		"name", "service", "language", "tiers", "stages", "factors", "lockout", "idle", "fields",
		"script", "words", "responses", "records", "actions", "about", "why", "cites",
	}
	stageKeys      = []string{"name", "on", "tier", "say", "about", "why", "cites"}
	factorKeys     = []string{"grants", "ask", "digits", "sent", "needs", "sent_to", "per_action", "about", "why", "cites"}
	sentToKeys     = []string{"record", "cooling_off"}
	lockoutKeys    = []string{"attempts", "sends", "lasts"}
	durationKeys   = []string{"days", "hours", "minutes"}
	fieldKeys      = []string{"speak", "memory", "masked", "type", "values", "about", "why", "cites"}
	responseKeys   = []string{"stage", "text", "otherwise", "rephrase", "about", "why", "cites"}
	recordKeys     = []string{"parts", "match", "on_file", "about", "why", "cites"}
	provenanceKeys = []string{"on_file", "stated", "unknown"}
	rowKeys        = []string{"tier", "cooling_off", "about", "why", "cites"}
	returnKeys     = []string{"type", "about", "why", "cites"}
	whenKeys       = []string{"tier", "input", "above", "field", "is", "changed", "within", "about", "why", "cites"}
	declineKeys    = []string{"say", "about", "why", "cites"}
	actionKeys     = []string{
		"about", "tier", "irreversible", "once_per", "inputs", "returns", "when", "saves", "say", "declines", "why", "cites",
	}
	inputKeys = []string{"type", "values", "min", "max", "optional", "record", "provenance", "ask", "about", "why", "cites"}
	wordKeys  = []string{
		"yes", "no", "and", "none", "decimal_mark", "group_mark", "date", "months", "on_file", "reference",
		"anything_else", "cancelled", "still_there", "cannot_help", "resume", "goodbye",
	}
)

func lineKeys(lines []Line) []string {
	keys := make([]string, len(lines))
	for i, line := range lines {
		keys[i] = string(line)
	}
	return keys
}
