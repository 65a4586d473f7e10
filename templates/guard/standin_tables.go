package guard

// The generator fills in the tables and searches the pure decisions through
// these names. A generated package does not export them.
type (
	// Policy is a spec as tables.
	Policy = policy
	// StageRow is a row of Policy.Stages.
	StageRow = policyStage
	// FactorRow is a row of Policy.Factors.
	FactorRow = policyFactor
	// Destination is a factor's sent_to.
	Destination = policyDestination
	// FieldRow is a row of Policy.Fields.
	FieldRow = policyField
	// ResponseRow is a row of Policy.Responses.
	ResponseRow = policyResponse
	// RecordRow is a row of Policy.Records.
	RecordRow = policyRecord
	// PartRow is a row of RecordRow.Parts.
	PartRow = policyPart
	// ActionRow is a row of Policy.Actions.
	ActionRow = policyAction
	// InputRow is a row of ActionRow.Inputs.
	InputRow = policyInput
	// WhenRow is a row of ActionRow.When.
	WhenRow = policyWhen
	// DeclineRow is a row of ActionRow.Declines.
	DeclineRow = policyDecline
	// Script holds lines by their index in LineNames.
	Script = script
	// Words is how values are spoken.
	Words = words

	// ActionID indexes Policy.Actions.
	ActionID = action
	// RecordID indexes Policy.Records.
	RecordID = record
	// LineID indexes LineNames.
	LineID = line
	// Kind indexes KindNames.
	Kind = kind
	// Trigger indexes TriggerNames.
	Trigger = trigger

	// Standing is what a call has earned.
	Standing = standing
	// Evidence is what was looked up for one request.
	Evidence = evidence
	// InputEvidence is the evidence for one input.
	InputEvidence = inputEvidence
	// Source is where an input's value comes from.
	Source = source
	// Verdict is the decision on one request.
	Verdict = verdict
)

// The constants behind those types.
const (
	Never = never

	SourceInvalid = sourceInvalid
	SourcePlain   = sourcePlain
	SourceStated  = sourceStated
	SourceDated   = sourceDated
	SourceUndated = sourceUndated

	Refuse  = rulingRefuse
	StepUp  = rulingStepUp
	CoolOff = rulingCoolOff
	Allow   = rulingAllow
)

// The spec's name for each constant.
var (
	TriggerNames = []string{onLookup: "lookup", onConfirmation: "confirmation", onVerification: "verification"}
	KindNames    = []string{
		kindText: "text", kindInt: "int", kindDecimal: "decimal", kindDate: "date",
		kindBool: "bool", kindList: "list", kindRecord: "record",
	}
	LineNames = []string{
		lineGreet: "greet", lineConfirm: "confirm", lineRepeat: "repeat", lineThanks: "thanks",
		lineClosed: "closed", lineIdentify: "identify", lineRetry: "retry", lineLockedOut: "locked_out",
		lineReadBack: "read_back", lineOK: "ok", lineDuplicate: "duplicate", linePending: "pending",
		lineStepUpRequired: "step_up_required", lineCoolingOff: "cooling_off", lineRefused: "refused",
	}
)
