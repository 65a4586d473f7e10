// Package python generates the gate's Python client, and an agent for LiveKit.
package python

import (
	"fmt"
	"io/fs"
	"path"

	"disclosegen/gen"
	"disclosegen/guard/policy"
	"disclosegen/spec"
	"disclosegen/templates"
)

// Package is the name of the Python package, and of its folder.
const Package = "disclosure_client"

var sharedWithRasa = []string{"gate.py", "timing.py"}

// Generate returns the package. Only its lines.py differs between specs.
func Generate(s *spec.Spec) ([]gen.File, error) {
	files := []gen.File{module("lines.py", ownLines(s))}
	for _, name := range sharedWithRasa {
		source, err := templates.Rasa.ReadFile("rasa/lib/disclosure/" + name)
		if err != nil {
			return nil, err
		}
		files = append(files, module(name, source))
	}
	paths, err := fs.Glob(templates.Python, "python/"+Package+"/*")
	if err != nil {
		return nil, err
	}
	for _, name := range paths {
		source, err := templates.Python.ReadFile(name)
		if err != nil {
			return nil, err
		}
		files = append(files, module(path.Base(name), source))
	}
	return files, nil
}

// ownLines returns the lines that the relay says by itself. It relies on Go's escapes meaning the same in Python.
func ownLines(s *spec.Spec) []byte {
	return fmt.Appendf(nil, `"""What the caller hears when the gate is slow, or does not answer."""

ONE_MOMENT = %q
UNAVAILABLE = %q
PENDING = %q
`, s.Words.OneMoment, gen.WithoutValues(s.Script[policy.LineUnavailable]), gen.WithoutValues(s.Script[policy.LinePending]))
}

func module(name string, source []byte) gen.File {
	return gen.File{Path: Package + "/" + name, Content: append([]byte("# "+gen.Notice+"\n"), source...)}
}
