package rasa

import (
	"strings"

	"disclosegen/gen"
	"disclosegen/guard/policy"
	"disclosegen/spec"
)

// relaySkill is the one generated skill. Rasa reads skills in the order of their
// names, so a team's default_* skill can reword a line that this one has.
const relaySkill = "caller_check"

const relaySkillSource = `name: Security check
description: Check who is calling.
hidden: true
import_tools: [disclosure_field]
---

:::ordered_block id=main
steps:
  # Each precondition must name a skill, but the relay has the gate do the check.
  # So nothing starts this skill, which has a step only because it must.
  - id: apologize
    action: utter_disclosure_unavailable
    next: END
:::
`

func relaySkillFiles(s *spec.Spec) []gen.File {
	const dir = "skills/" + relaySkill + "/"
	skill := new(writer)
	skill.line("---\n# " + gen.Notice)
	skill.WriteString(relaySkillSource)

	memory := newFile()
	memory.line("schema:\n  private:\n    call: {type: json, pii: true} # what the relay keeps between turns")

	return []gen.File{skill.file(dir + "skill.md"), memory.file(dir + "memory.yml"), ownLines(s).file(dir + "responses.yml")}
}

// ownLines returns what the relay says when the gate is slow or down, and replaces the lines that
// Rasa says by itself, in English and reworded by the model.
func ownLines(s *spec.Spec) *writer {
	w := newFile()
	say := func(variants []variant, names ...string) {
		for _, name := range names {
			w.response("  ", name, variants)
		}
	}
	fixed := func(text string) []variant { return []variant{{text: text}} }
	unavailable := spoken(s, s.Script[policy.LineUnavailable])

	w.line("responses:")
	say(unavailable, "utter_disclosure_unavailable")
	say(spoken(s, s.Script[policy.LinePending]), "utter_disclosure_pending")
	say(fixed(s.Words.OneMoment), "utter_disclosure_one_moment")
	w.comment("  ", "Rasa's own lines. To reword one, declare it in the root responses.yml.")
	say(fixed(s.Words.AnythingElse), "utter_ask_wants_to_continue")
	say(fixed(s.Words.StillThere), "utter_silence_timeout_check_in")
	say(fixed(s.Words.CannotHelp+" "+s.NextStep()), "utter_decline_in_domain_out_of_scope")
	say(fixed(s.Words.CannotHelp), "utter_decline_out_of_domain_out_of_scope")
	say(fixed(s.Words.Goodbye), "utter_hangup_goodbye", "utter_inform_hangup")
	say(unavailable, "utter_model_call_error", "utter_model_request_hook_error", "utter_tool_call_hook_error")
	if language, _, _ := strings.Cut(s.Language, "-"); language != "en" {
		say(fixed(s.Words.Resume), "utter_ask_wants_to_resume")
		say(fixed(s.Words.Goodbye), "utter_ask_csat_score", "utter_thank_you_for_feedback")
		say(fixed(s.Words.CannotHelp), "utter_precondition_unmet", "utter_set_memory_button_skipped",
			"utter_incoming_message_rejected", "utter_outgoing_text_rejected")
	}
	return w
}
