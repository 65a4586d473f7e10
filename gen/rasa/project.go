package rasa

import (
	"strings"

	"disclosegen/gen"
	"disclosegen/guard/policy"
	"disclosegen/spec"
)

// projectMemory declares the fields and the flags. An about is a comment, since
// Rasa warns of a description on a project field.
func projectMemory(s *spec.Spec) gen.File {
	w := new(writer)
	for _, f := range s.Fields {
		if f.Memory == policy.Never {
			continue
		}
		w.comment("", f.About)
		attributes := strings.Join(memoryType(f.Type, f.Values), ", ")
		if f.Masked {
			attributes += ", pii: true"
		}
		w.linef("%s: {%s}", scalar(f.Name), attributes)
		if spokenAs := SpokenField(f); spokenAs != f.Name {
			w.linef("%s: {type: text, pii: true}", spokenAs)
		}
	}
	w.line("# Where the call stands. A stage or a tier counts only until the call has closed.")
	for _, stage := range s.Stages[1:] {
		w.line(StageFlag(stage) + ": {type: bool}")
	}
	for _, tier := range s.Tiers {
		w.line(TierFlag(tier) + ": {type: bool}")
	}
	w.line(closedFlag + ": {type: bool}")
	w.line("disclosure_call: {type: text, pii: true}")
	if s.Handoff != nil {
		w.line("disclosure_transfer_to: {type: text} # for the skill that puts a caller through")
	}
	return w.fragment("memory.yml")
}

// memoryType returns the attributes that give a memory field its type.
func memoryType(t policy.Type, values []string) []string {
	switch {
	case len(values) > 0:
		return []string{"type: categorical", "enum_values: [" + quoteAll(values) + "]"}
	case t == policy.TypeInt || t == policy.TypeBool || t == policy.TypeList:
		return []string{"type: " + string(t)}
	}
	return []string{"type: text"}
}

func projectResponses(s *spec.Spec) gen.File {
	w := new(writer)
	for _, r := range s.Responses {
		w.comment("", r.About)
		var variants []variant
		if v, ok := whole(s, r.Text); ok {
			v.rephrase = r.Rephrase
			if r.Stage != policy.Always && r.Stage != policy.Never {
				v = v.when(holds(StageFlag(s.Stages[r.Stage])))
			}
			if r.Stage != policy.Never {
				variants = append(variants, v)
			}
		}
		w.response("", "utter_"+r.Name, append(variants, spoken(s, r.Otherwise)...))
	}
	return w.fragment("responses.yml", "responses")
}

func preconditions(s *spec.Spec) gen.File {
	w := new(writer)
	for _, p := range Preconditions(s) {
		w.line(scalar(p.Name) + ":")
		w.line("  satisfied_when: " + p.SatisfiedWhen)
		w.line("  resolve_with: " + relaySkill)
		w.line("  unmet_utterance: false")
	}
	return w.fragment("agent.yml", "orchestrator", "preconditions")
}
