package lint

import "disclosegen/spec"

// Rules returns every rule of lint.
func Rules() []spec.Rule {
	return []spec.Rule{
		earlyMemory, earlySpeech, earlyResult, earlyProse, unknownWrite, trustArgument,
		ownedWrite, unguardedField, unguardedSkill, beforeGate, maskedInResponse, unknownPrecondition, noTransfer,
		unreadableFile, badWaiver, staleWaiver,
	}
}

var (
	earlyMemory = spec.Rule{
		ID: "early-memory", Severity: spec.Error,
		Summary: "The session start writes project memory, or its own public memory, before the caller has answered anything.",
		Why:     "A number says which phone is calling, not who is holding it. Shared memory is in every prompt whether or not the greeting says it, and project memory cannot be cleared.",
		Fix:     "Write the field after a collect step has confirmed who is calling, or declare it in a spec with a memory stage. Keep a guessed name in the session start's private memory.",
	}
	earlySpeech = spec.Rule{
		ID: "early-speech", Severity: spec.Error,
		Summary: "A response or a tool of the session start says a looked-up value before the caller has answered anything.",
		Why:     "Whoever holds the phone hears it.",
		Fix:     "Say it after the caller has confirmed who they are. A name from private memory may be asked as a question, by a step that collects a bool or categorical answer.",
	}
	earlyResult = spec.Rule{
		ID: "early-result", Severity: spec.Error,
		Summary: "Before the caller has answered anything, the session start runs an MCP tool, or a tool that returns a looked-up value to the model.",
		Why:     "Rasa offers the model a skill's tools, even those that a step runs, and what the model is given it can say.",
		Fix:     `Return a fixed status, such as {"ok": True}, and leave the values out of llm_response. Run an MCP tool after the confirmation.`,
	}
	earlyProse = spec.Rule{
		ID: "early-prose", Severity: spec.Error,
		Summary: "An @memory token puts a value that the session start looked up into a prompt that an unconfirmed caller can reach.",
		Why:     "The model is told to use the value, and will offer it to whoever is calling.",
		Fix:     "Give the skill a precondition, or the paragraph an if: line, that holds only after the caller has confirmed who they are.",
	}
	unknownWrite = spec.Rule{
		ID: "unknown-write", Severity: spec.Error,
		Summary: "Before the caller has answered anything, the session start writes a key that cannot be worked out, or hands its context to code that lint cannot read.",
		Why:     "It may put any field in project memory, so lint cannot say that nothing leaks.",
		Fix:     "Name each key in the project's source, as a literal or a constant, or move the write after the confirmation.",
	}
	trustArgument = spec.Rule{
		ID: "trust-argument", Severity: spec.Error,
		Summary: "A tool takes a tier, a verified flag or a provenance as an argument.",
		Why:     "The model fills every argument but context, so a caller can talk it into any value.",
		Fix:     "Remove the argument and have the tool look the fact up, or make the tool an action in a spec.",
	}
	ownedWrite = spec.Rule{
		ID: "owned-write", Severity: spec.Error,
		Summary: "Hand-written code, a step or a button writes a field or a flag that the generator owns, or a key that could be one.",
		Why:     "The write goes around the gate: a flag opens every skill that it guards, and a field reaches the prompt at any stage.",
		Fix:     "Remove the write. The relay sets each field and flag when its stage is reached.",
	}
	unguardedField = spec.Rule{
		ID: "unguarded-field", Severity: spec.Error,
		Summary: "A response or an @memory token uses a field of the spec with no condition or precondition for the field's stage.",
		Why:     "Before that stage the field is not the caller's to hear, and Rasa reads an unset placeholder out, braces and all.",
		Fix:     "Give the skill the stage's precondition, put a condition on the variant or the paragraph, or move the response into the spec.",
	}
	unguardedSkill = spec.Rule{
		ID: "unguarded-skill", Severity: spec.Error,
		Summary: "A hand-written skill can run a tool for a caller who has not shown who they are.",
		Why:     "Your own tools and MCP tools do not pass through the gate, so what they fetch or do is there for whoever holds the phone.",
		Fix:     "Give the skill the precondition of a stage or a tier that takes more than a number match. If it is public, say why in its front matter: # disclosegen:ignore unguarded-skill REASON.",
	}
	beforeGate = spec.Rule{
		ID: "before-gate", Severity: spec.Error,
		Summary: "The session start waits for the caller or reads a field of the spec, or the steps after an action_listen say a customer's field or run a guarded skill's tool.",
		Why:     "The gate greets, and fills memory, only once the session start has ended. Steps after an action_listen run before the model has told the gate what the caller meant, which may be that they are someone else.",
		Fix:     "Let the session start run to its end, and leave fields to the spec's lines. Elsewhere, wait with a collect step.",
	}
	maskedInResponse = spec.Rule{
		ID: "masked-in-response", Severity: spec.Error,
		Summary: "A response prints a masked field.",
		Why:     "Rasa masks a field in prompts only. A response says its real value, which the model then reads in the history.",
		Fix:     "Take the placeholder out, or use a field that may be spoken.",
	}
	unknownPrecondition = spec.Rule{
		ID: "unknown-precondition", Severity: spec.Error,
		Summary: "A skill names a precondition that neither the spec nor agent.yml has.",
		Why:     "It guards nothing, and Rasa refuses to train the project.",
		Fix:     "Name a stage of the spec, a tier with tier_ before it, or a precondition that agent.yml binds.",
	}
	noTransfer = spec.Rule{
		ID: "no-transfer", Severity: spec.Error,
		Summary: "The spec has a hand-off, but handoff.skill does not name a skill that any caller can reach.",
		Why:     "Rasa has no transfer of its own, so callers would be told that they are being put through, and then that they cannot be.",
		Fix:     "Write a hidden skill with no precondition that transfers the call on your channel, and name it in handoff.skill.",
	}
	unreadableFile = spec.Rule{
		ID: "unreadable-file", Severity: spec.Error,
		Summary: "A file of the project cannot be read, does not parse, or is past one of lint's limits.",
		Why:     "A leak in it would go unseen. The other files are still checked.",
		Fix:     "Correct what the message names. Python is parsed by the python3 on PATH, which must know the syntax that the project uses.",
	}
	badWaiver = spec.Rule{
		ID: "bad-waiver", Severity: spec.Error,
		Summary: "A waiver does not give one exact rule ID and a reason.",
		Why:     "A reviewer must be able to see what was accepted and why. Such a waiver waives nothing.",
		Fix:     "Write the comment as: disclosegen:ignore RULE REASON.",
	}
	staleWaiver = spec.Rule{
		ID: "stale-waiver", Severity: spec.Error,
		Summary: "A waiver matches no finding.",
		Why:     "It would hide the next leak that is written on its line.",
		Fix:     "Delete it, or move it to the line of the finding or the line above.",
	}
)
