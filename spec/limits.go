package spec

// MaxBytes is the most that the files of one spec may hold together.
const MaxBytes = 4 << 20

const (
	maxDepth         = 100     // of nesting, in the source and in what it evaluates to
	maxTerms         = 10_000  // in one expression
	maxValues        = 500_000 // in the evaluated spec
	maxNameLength    = 64
	maxServiceLength = 200
	maxAllText       = 32 << 20 // bytes, in the evaluated spec
	maxTextLength    = 10_000

	maxTiers   = 16 // and stages, and factors: each multiplies the states of a call
	maxFields  = 20_000
	maxActions = 2_000 // and responses, and records
	maxMembers = 100   // parts of a record; inputs, returns, when rows or declines of an action
	maxItems   = 1_000 // of any other list

	maxDigits   = 18 // of a number, so that it fits an int64
	maxKeypad   = 32
	maxAttempts = 100
	maxDays     = 36_500
)
