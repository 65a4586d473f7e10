package merge

import (
	"go.yaml.in/yaml/v3"

	"disclosegen/spec"
)

// Name is a key of a YAML mapping.
type Name struct {
	Name string
	Pos  spec.Pos
}

// Names returns the keys under path that stand outside the markers. A file that
// cannot be read as YAML has none.
func Names(file string, content []byte, path ...string) []Name {
	d, refused := read(content)
	if refused != nil {
		return nil
	}
	return namesOf(file, descend(d.root, path))
}

func namesOf(file string, mapping *yaml.Node) []Name {
	var names []Name
	for _, key := range keysOf(mapping) {
		names = append(names, Name{key.Value, spec.Pos{File: file, Line: key.Line, Column: key.Column}})
	}
	return names
}

// Clashes reports each hand-written name that is also a generated one.
func Clashes(handWritten, generated []Name) spec.Findings {
	taken := make(map[string]bool, len(generated))
	for _, n := range generated {
		taken[n.Name] = true
	}
	var findings spec.Findings
	for _, n := range handWritten {
		if taken[n.Name] {
			findings = append(findings, RuleNameTaken.At(n.Pos,
				"%q is defined here and is also generated from the spec, and Rasa would keep only one; delete or rename this one", n.Name))
		}
	}
	return findings
}
