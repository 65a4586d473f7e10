package spec

// Rules returns every rule that a spec is checked against.
func Rules() []Rule {
	return []Rule{
		RuleSyntax, RuleSchema, RuleLimit, RuleUnknownName, RuleNameClash, RuleStageOrder, RuleUnreachableTier,
		RuleGuessInMemory, RuleMemoryBeforeSpeak, RuleMatchSaysTooMuch, RuleNameAsserted, RuleLeadingQuestion,
		RuleSpokenTooEarly, RuleNotInMemory, RuleBadPlaceholder, RuleUntranslated,
		RuleYesIsNotVerification, RuleIncompleteReadBack, RuleNeverSaid, RuleProvenanceOrder, RuleProvenanceLaundering,
		RuleNotProtective, RuleIdentifierIsNoSecret, RuleRepeatedQuestion, RuleAnswerGivenAway, RuleRoleMismatch, RuleNoEffect,
		RuleUntypedTest, RuleOpenEndedTest, RulePaymentCard, RuleNoTimeZone, RuleUnclearWording,
	}
}

// The rules, each of which says what it is for.
var (
	RuleSyntax = Rule{
		ID:       "syntax",
		Severity: Error,
		Summary:  "A file is not CUE that can be read.",
		Why:      "Nothing else can be checked until every file has been read.",
		Fix:      "Look at the line, and the one before it, for a missing quote, comma or brace. Put texts in double quotes and save the file as UTF-8.",
	}
	RuleSchema = Rule{
		ID:       "schema",
		Severity: Error,
		Summary:  "A key is unknown, missing, hidden by `_` or `#`, or has a value that it cannot take; or two parts of the spec disagree about a value.",
		Why:      "A key that is not understood would be ignored, and the spec would promise a protection that the agent does not have.",
		Fix:      "Write the key or the value that the message names. If an assertion disagrees with the spec, settle which is right.",
	}
	RuleLimit = Rule{
		ID:       "limit",
		Severity: Error,
		Summary:  "The spec is larger or more deeply nested than the limits allow, or takes too much time or memory to evaluate.",
		Why:      "The limits are far above any real spec. Passing one usually means that a loop or a reference has run away.",
		Fix:      "Look for a comprehension or a text that multiplies itself. The spec reference lists the limits.",
	}
	RuleUnknownName = Rule{
		ID:       "unknown-name",
		Severity: Error,
		Summary:  "A stage, tier, role, field, record, part or input is named but not declared.",
		Why:      "A rule that refers to nothing cannot be enforced.",
		Fix:      "Correct the spelling, or declare it.",
	}
	RuleNameClash = Rule{
		ID:       "name-clash",
		Severity: Error,
		Summary:  "A name is used twice, is reserved, or becomes the same Go or Rasa name as another.",
		Why:      "One would be taken for the other, or the generated code would not build.",
		Fix:      "Rename one of them. Nothing is renamed for you, so that reordering a spec never changes an API.",
	}
	RuleStageOrder = Rule{
		ID:       "stage-order",
		Severity: Error,
		Summary:  "The stages are not at most one lookup, then at most one confirmation, then one or more verifications with rising tiers.",
		Why:      "Reaching a stage reaches all before it, so a stage out of place releases its fields on weaker evidence than it names.",
		Fix:      "List the stages in the order of a call, and give each verification a higher tier than the stage before it. A confirmation needs a lookup stage with one field to ask about.",
	}
	RuleUnreachableTier = Rule{
		ID:       "unreachable-tier",
		Severity: Error,
		Summary:  "Something needs a tier that no call can get.",
		Why:      "The real customer would be turned away every time.",
		Fix:      "Add a factor that grants the tier, lower the `needs` of the one that does, or ask for a lower tier.",
	}
	RuleGuessInMemory = Rule{
		ID:       "guess-in-memory",
		Severity: Error,
		Summary:  "A customer's field enters memory on a number match or from the start of the call.",
		Why:      "A number only suggests who is calling, and Rasa's project memory cannot be cleared when it turns out to be someone else.",
		Fix:      "Set `memory` to the confirmation stage or a later one, or leave it out.",
	}
	RuleMemoryBeforeSpeak = Rule{
		ID:       "memory-before-speak",
		Severity: Error,
		Summary:  "A field that is not masked enters memory before it may be spoken.",
		Why:      "Project memory is in every prompt, and the model can say whatever it sees.",
		Fix:      "Move `memory` to the `speak` stage or later, or add `masked: true`.",
	}
	RuleMatchSaysTooMuch = Rule{
		ID:       "match-says-too-much",
		Severity: Error,
		Summary:  "A number match alone releases more than the one name that the agent asks about.",
		Why:      "Whoever holds the phone, or forges its number, hears it before answering anything.",
		Fix:      "Keep the name at the lookup stage and move everything else to a later one.",
	}
	RuleNameAsserted = Rule{
		ID:       "name-asserted",
		Severity: Error,
		Summary:  "`confirm`, `repeat` or the lookup stage's `say` uses the name and asks no question.",
		Why:      "Greeting a caller by name treats a guess as a fact, and gives someone else no opening to say so.",
		Fix:      "Ask: \"Is this {customer_name}, or someone else?\"",
	}
	RuleLeadingQuestion = Rule{
		ID:       "leading-question",
		Severity: Warning,
		Summary:  "An English `confirm` offers no \"or\".",
		Why:      "People agree with a question that has one easy answer, even when it is not true.",
		Fix:      "Offer the other answer: \"Is this {customer_name}, or someone else?\"",
	}
	RuleNoEffect = Rule{
		ID:       "no-effect",
		Severity: Warning,
		Summary:  "A key or a `when` row changes nothing where it stands, or a file of the spec's package is not read.",
		Why:      "Whoever reads the spec will expect something that the agent does not do.",
		Fix:      "Add what the message says is missing, or remove the line. For a spec of several files, name the folder.",
	}
	RuleSpokenTooEarly = Rule{
		ID:       "spoken-too-early",
		Severity: Error,
		Summary:  "A text, bound or return gives out a field or record before its `speak` stage, or the service's name before `service_from`.",
		Why:      "The caller would hear a value that they have not earned.",
		Fix:      "Take it out, or move the text to a later stage or a higher tier.",
	}
	RuleNotInMemory = Rule{
		ID:       "not-in-memory",
		Severity: Error,
		Summary:  "A response or the `unavailable` line uses a field that is not in memory when it is said.",
		Why:      "Rasa fills these from memory, and reads out the braces of a placeholder that it cannot fill.",
		Fix:      "Set the field's `memory` to the response's stage or an earlier one, or move the response later.",
	}
	RuleBadPlaceholder = Rule{
		ID:       "bad-placeholder",
		Severity: Error,
		Summary:  "A text has a brace that is not part of a placeholder, has a placeholder with no value in that line, or lacks one that it needs.",
		Why:      "Rasa has no way to escape a brace, so the caller would hear it.",
		Fix:      "Write `{name}` or `{input.part}` with no spaces, and remove any other brace.",
	}
	RuleUntranslated = Rule{
		ID:       "untranslated",
		Severity: Error,
		Summary:  "The spec's `language` is not English, and a line or word that a caller can hear is left to its English default.",
		Why:      "The agent would change language in the middle of a call.",
		Fix:      "Write the `script` lines, questions, labels and `words` that the message lists.",
	}
	RuleYesIsNotVerification = Rule{
		ID:       "yes-is-not-verification",
		Severity: Error,
		Summary:  "An irreversible action's own tier is one that every caller holds, or that a yes to the name question gives; or its quote would be given to a caller who has passed no factor.",
		Why:      "Anyone who holds the phone can say yes, and the action cannot be undone.",
		Fix:      "Raise the action's `tier` to one that only a factor grants. A tier that the identifier `grants` is allowed too, as for a shop's guest orders, and `identifier-is-no-secret` then names the action. If it can only make things safer, write `protective: true`.",
	}
	RuleIncompleteReadBack = Rule{
		ID:       "incomplete-read-back",
		Severity: Error,
		Summary:  "An irreversible action's own `read_back` leaves out an input, or an amount of money in its quote.",
		Why:      "The caller would approve a value that may have been misheard, and the action cannot be undone.",
		Fix:      "Add the input's placeholder. A record may be said by all the parts in its `match`. Or remove the line: the default says every input.",
	}
	RuleNeverSaid = Rule{
		ID:       "never-said",
		Severity: Error,
		Summary:  "A `when` row has a `say`, but asks for no more than its action needs anyway.",
		Why:      "A row's `say` is heard only when the row holds a request up. Whoever signs the spec would count on a warning that no caller hears.",
		Fix:      "To warn the caller and go on, write the words as the row's `notice`. To hold the request up, give the row a higher `tier`.",
	}
	RuleProvenanceOrder = Rule{
		ID:       "provenance-order",
		Severity: Error,
		Summary:  "A row's tier is below its action's, `stated` is below `on_file`, or `unknown` is below either.",
		Why:      "A value that is less well known must not be easier to use.",
		Fix:      "Raise the row's tier, so that action, `on_file`, `stated` and `unknown` never fall in that order.",
	}
	RuleNotProtective = Rule{
		ID:       "not-protective",
		Severity: Error,
		Summary:  "A protective action needs a tier, a wait or a role, or has `returns`, `saves`, a `quote`, or a row with a `notice` or an `exit`.",
		Why:      "A stranger must be able to do it, and gain nothing by it.",
		Fix:      "Remove what the message names, or `protective`.",
	}
	RuleIdentifierIsNoSecret = Rule{
		ID:       "identifier-is-no-secret",
		Severity: Warning,
		Summary:  "The identifier grants a tier, which may open an irreversible action, or a part of it is among a factor's questions.",
		Why:      "Others know a customer's name, birthday and email address.",
		Fix:      "Ask for a secret, unless the tier opens little.",
	}
	RuleRepeatedQuestion = Rule{
		ID:       "repeated-question",
		Severity: Error,
		Summary:  "A question repeats an earlier one, or the identifier alone answers a factor. `vet` goes by the `field`, or else by the wording.",
		Why:      "One fact would pass as two answers.",
		Fix:      "Ask something else.",
	}
	RuleAnswerGivenAway = Rule{
		ID:       "answer-given-away",
		Severity: Error,
		Summary:  "A question's `field` may be spoken, or enters memory, before its factor is passed.",
		Why:      "A caller could get the answer from the agent, and then give it back.",
		Fix:      "Write `speak: \"never\"` on the field, or name a stage that needs the factor's tier.",
	}
	RuleRoleMismatch = Rule{
		ID:       "role-mismatch",
		Severity: Error,
		Summary:  "An action or a text uses a field or record that one of its roles may not.",
		Why:      "That caller would be refused, or lose the line.",
		Fix:      "Add the role to the field or record, or take it off the action.",
	}
	RuleProvenanceLaundering = Rule{
		ID:       "provenance-laundering",
		Severity: Error,
		Summary:  "A caller can save a value of their own at one tier and, with no cooling-off between, use it to get what needs a higher one.",
		Why:      "This is how accounts are taken over: change the email address with a weak secret, then receive the strong code there.",
		Fix:      "Add a `cooling_off` where the record is trusted (`on_file` or `sent_to`), or raise the tier of the `stated` row that saves it.",
	}
)
