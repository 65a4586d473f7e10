package rasa

import (
	"regexp"
	"slices"
	"strings"

	"disclosegen/spec"
	"disclosegen/templates/guard/policy"
)

const (
	utterUnavailable  = "utter_disclosure_unavailable"
	utterAnythingElse = "utter_ask_wants_to_continue"
	utterStillThere   = "utter_silence_timeout_check_in"
)

var placeholder = regexp.MustCompile(`\{[^}]*\}`)

// variant is one wording of a response. Rasa says the first whose conditions hold.
type variant struct {
	text       string
	conditions []string
	rephrase   bool
	askedBy    string // the skill that waits for the answer, if it is a question of the gate's
}

func (v variant) when(condition string) variant {
	v.conditions = append([]string{condition}, v.conditions...)
	return v
}

// whole returns a text on the condition that all its values are set, since Rasa
// reads out an unset placeholder. It reports false if one can never be set.
func whole(s *spec.Spec, t policy.Text) (variant, bool) {
	var v variant
	var refs []string
	for _, name := range t.Placeholders() {
		f := s.Field(name)
		if f == nil || f.Memory == policy.Never {
			return variant{}, false
		}
		field := ref("project", SpokenField(f))
		if isSet := field + " != None"; !slices.Contains(v.conditions, isSet) {
			v.conditions = append(v.conditions, isSet)
		}
		refs = append(refs, name, "{"+field+"}")
	}
	v.text = t.With(refs...)
	return v, true
}

// spoken returns the variants of a line that must be said whatever is missing.
// Such a line holds only facts about the call.
func spoken(s *spec.Spec, t policy.Text) []variant {
	bare := variant{text: withoutValues(t)}
	if v, ok := whole(s, t); ok {
		return []variant{v, bare}
	}
	return []variant{bare}
}

// withoutValues leaves out each sentence with a placeholder, as the gate does. If
// that leaves nothing, it leaves out only the placeholders.
func withoutValues(t policy.Text) string {
	var kept strings.Builder
	for _, sentence := range t.Sentences() {
		if len(sentence.Placeholders()) == 0 {
			kept.WriteString(string(sentence))
		}
	}
	for _, text := range []string{kept.String(), placeholder.ReplaceAllString(string(t), "")} {
		if text = strings.TrimSpace(text); text != "" {
			return text
		}
	}
	return "…" // Rasa refuses an empty response
}

// response writes the variants up to the first that always holds.
func (w *writer) response(indent, name string, variants []variant) {
	w.line(indent + name + ":")
	last := slices.IndexFunc(variants, func(v variant) bool { return len(v.conditions) == 0 })
	for _, v := range variants[:last+1] {
		w.line(indent + "  - text: " + quote(v.text))
		if len(v.conditions) > 0 {
			w.line(indent + "    condition: " + strings.Join(v.conditions, " and "))
		}
		switch {
		case v.rephrase:
			w.line(indent + "    metadata: {rephrase: true}")
		case v.askedBy != "":
			w.line(indent + "    metadata: {disclosure_question: " + v.askedBy + "}")
		}
	}
}

// builtInLines replaces the lines that Rasa says by itself, in English and
// reworded by the model. A team's own version of one wins without a clash: Rasa
// reads the root file last, and skills in order, where caller_ precedes default_.
func builtInLines(k *skill, s *spec.Spec) {
	say := func(text string, names ...string) {
		for _, name := range names {
			k.respond(name, variant{text: text})
		}
	}
	k.responses.comment("  ", "Rasa's own lines. To reword one, declare it in the root responses.yml.")
	say(s.Words.AnythingElse, utterAnythingElse)
	say(s.Words.StillThere, utterStillThere)
	say(s.Words.CannotHelp, "utter_decline_in_domain_out_of_scope", "utter_decline_out_of_domain_out_of_scope")
	say(s.Words.Goodbye, "utter_hangup_goodbye", "utter_inform_hangup")
	failures := []string{"utter_model_call_error", "utter_model_request_hook_error", "utter_tool_call_hook_error"}
	for _, name := range failures {
		k.respond(name, spoken(s, s.Script[policy.LineUnavailable])...)
	}
	if language, _, _ := strings.Cut(s.Language, "-"); language == "en" {
		return
	}
	say(s.Words.Resume, "utter_ask_wants_to_resume")
	say(s.Words.Goodbye, "utter_ask_csat_score", "utter_thank_you_for_feedback")
	say(s.Words.CannotHelp, "utter_precondition_unmet", "utter_set_memory_button_skipped",
		"utter_incoming_message_rejected", "utter_outgoing_text_rejected")
}
