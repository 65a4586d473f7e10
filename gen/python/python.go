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

// Generate returns the package. Only its lines.py differs between specs.
func Generate(s *spec.Spec) ([]gen.File, error) {
	client, err := templates.Rasa.ReadFile("rasa/lib/disclosure/gate.py")
	if err != nil {
		return nil, err
	}
	files := []gen.File{module("gate.py", client), module("lines.py", outageLines(s))}
	paths, err := fs.Glob(templates.Python, "python/"+Package+"/*.py")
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

// outageLines relies on Go's escapes meaning the same in Python.
func outageLines(s *spec.Spec) []byte {
	return fmt.Appendf(nil, `"""What the caller hears when the gate does not answer."""

UNAVAILABLE = %q
PENDING = %q
`, gen.WithoutValues(s.Script[policy.LineUnavailable]), gen.WithoutValues(s.Script[policy.LinePending]))
}

func module(name string, source []byte) gen.File {
	return gen.File{Path: Package + "/" + name, Content: append([]byte("# "+gen.Notice+"\n"), source...)}
}
