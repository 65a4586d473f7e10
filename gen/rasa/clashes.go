package rasa

import (
	"slices"
	"strings"

	"disclosegen/spec"
)

// NameClashes reports the names in a spec that a Rasa project could not use.
func NameClashes(s *spec.Spec) (found spec.Findings) {
	for _, f := range s.Fields {
		found = append(found, reserved("field", f.Name, s.At("fields", f.Name))...)
	}
	for _, r := range s.Responses {
		found = append(found, reserved("response", r.Name, s.At("responses", r.Name))...)
	}
	for _, stage := range s.Stages {
		if i := slices.IndexFunc(s.Tiers, func(tier string) bool { return tierPrecondition(tier) == stage.Name }); i >= 0 {
			found = append(found, spec.RuleNameClash.At(s.At("stages", stage.Name),
				"the stage %q and the tier %q would both be the Rasa precondition %s; rename one", stage.Name, s.Tiers[i], stage.Name))
		}
	}
	for _, a := range s.Actions {
		found = append(found, reserved("action", a.Name, s.At("actions", a.Name))...)
	}
	return found
}

func reserved(kind, name string, pos spec.Pos) spec.Findings {
	if !strings.HasPrefix(name, Prefix) {
		return nil
	}
	return spec.Findings{spec.RuleNameClash.At(pos,
		"the %s %q starts with %s, which the generated Rasa files keep for their own names; rename it", kind, name, Prefix)}
}
