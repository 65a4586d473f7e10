package spec

import "strings"

// RasaPrefix starts the memory fields and responses that the Rasa generator
// makes for its own use.
const RasaPrefix = "disclosure_"

// Precondition returns the name by which a Rasa skill requires the tier. A
// stage's is its own name.
func (t *Tier) Precondition() string { return "tier_" + t.Name }

// RasaField returns the memory field of an action's skill that holds the input
// or, if part is not nil, that part of it.
func (in *Input) RasaField(part *Part) string {
	if part == nil || len(in.Record.Parts) == 1 {
		return in.Name
	}
	return in.Name + "_" + part.Name
}

func rasaNameClashes(s *Spec) Findings {
	var found Findings
	for _, f := range s.Fields {
		found = append(found, rasaReserved("field", f.Node)...)
	}
	for _, r := range s.Responses {
		found = append(found, rasaReserved("response", r.Node)...)
	}
	preconditions := map[string]*Tier{}
	for _, tier := range s.Tiers {
		preconditions[tier.Precondition()] = tier
	}
	for _, stage := range s.Stages {
		if tier := preconditions[stage.Name]; tier != nil {
			found = append(found, ruleNameClash.At(stage.Pos,
				"the stage %q and the tier %q would both be the Rasa precondition %s; rename one", stage.Name, tier.Name, stage.Name))
		}
	}
	for _, a := range s.Actions {
		found = append(found, rasaInputClashes(a)...)
	}
	return found
}

func rasaReserved(kind string, n Node) Findings {
	if !strings.HasPrefix(n.Name, RasaPrefix) {
		return nil
	}
	return Findings{ruleNameClash.At(n.Pos,
		"the %s %q starts with %s, which the generated Rasa files keep for their own names; rename it", kind, n.Name, RasaPrefix)}
}

func rasaInputClashes(a *Action) Findings {
	var found Findings
	owners := map[string]*Input{}
	for _, in := range a.Inputs {
		parts := []*Part{nil}
		if in.Record != nil {
			parts = in.Record.Parts
		}
		for _, part := range parts {
			field := in.RasaField(part)
			other := owners[field]
			owners[field] = in
			if strings.HasPrefix(field, RasaPrefix) {
				found = append(found, rasaReserved("input", Node{Name: field, Pos: in.Pos})...)
				break
			}
			if other != nil && other != in {
				found = append(found, ruleNameClash.At(in.Pos,
					"the inputs %q and %q would both be kept in the Rasa memory field %s; rename one", other.Name, in.Name, field))
				break
			}
		}
	}
	return found
}
