// Package rasa generates the Rasa side of a spec: fragments of the project's
// root files, a relay between Rasa and the gate, and rehearsals.
package rasa

import (
	"fmt"

	"disclosegen/gen"
	"disclosegen/spec"
)

// Generate returns the files for a Rasa project.
func Generate(s *spec.Spec) ([]gen.File, error) {
	relay, err := relayFiles(s)
	if err != nil {
		return nil, fmt.Errorf("writing the relay: %w", err)
	}
	files := []gen.File{projectMemory(s), projectResponses(s), preconditions(s)}
	files = append(files, relaySkillFiles(s)...)
	files = append(files, rehearsals(s)...)
	return append(files, relay...), nil
}
