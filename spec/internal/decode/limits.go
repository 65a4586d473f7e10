package decode

const (
	maxNameLength    = 64
	maxServiceLength = 200
	maxTextLength    = 10_000

	maxTiers     = 16 // and stages, factors and roles: each multiplies the states of a call
	maxFields    = 20_000
	maxRecords   = 2_000 // and responses
	maxMembers   = 100   // parts of a record; inputs, returns, when rows or declines of an action
	maxQuestions = 10    // of an identifier or a factor
	maxTests     = 5     // of a condition: each multiplies the cases that diff and the generated tests try
	maxNesting   = 2     // of all within all
	maxItems     = 1_000 // of any other list

	// Each action is one of the model's tools, and OpenAI takes 128 in a request. The rest are
	// for the runtime's tools, Rasa's and the team's own.
	maxActions = 100

	maxDigits       = 18 // of a number, so that it fits an int64
	maxKeypadDigits = 32
	maxCount        = 100 // unless the key has a max tag
	maxDays         = 36_500
)
