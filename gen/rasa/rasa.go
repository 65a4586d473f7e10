// Package rasa generates the Rasa side of a spec: fragments of the project's
// root files, skills, a Python client of the gate, hooks and rehearsals.
package rasa

import (
	"fmt"
	"io/fs"
	"strings"

	"disclosegen/gen"
	"disclosegen/spec"
	"disclosegen/templates"
)

// Generate returns the files for a Rasa project.
func Generate(s *spec.Spec) ([]gen.File, error) {
	files := []gen.File{projectMemory(s), projectResponses(s), preconditions(s)}
	files = append(files, sessionStart()...)
	files = append(files, silence()...)
	files = append(files, callerCheck(s)...)
	files = append(files, someoneElse()...)
	files = append(files, unavailable()...)
	for _, p := range Preconditions(s) {
		files = append(files, resolver(p)...)
	}
	for _, a := range s.Actions {
		files = append(files, actionSkill(s, a)...)
	}
	files = append(files, rehearsals(s)...)

	python, err := pythonFiles(s)
	if err != nil {
		return nil, fmt.Errorf("copying the Python client: %w", err)
	}
	return append(files, python...), nil
}

func pythonFiles(s *spec.Spec) ([]gen.File, error) {
	var files []gen.File
	err := fs.WalkDir(templates.Rasa, "rasa", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		w := newFile()
		if strings.HasSuffix(path, "/names.py") {
			pythonNames(w, s)
		} else {
			source, err := templates.Rasa.ReadFile(path)
			if err != nil {
				return err
			}
			w.Write(source)
		}
		files = append(files, w.file(strings.TrimPrefix(path, "rasa/")))
		return nil
	})
	return files, err
}
