package golang

import (
	"bytes"
	"fmt"
	"io/fs"
	"strings"

	"disclosegen/gen"
	"disclosegen/templates"
)

// runtimeFiles returns the runtime's source as part of the named package.
func runtimeFiles(pkg string) ([]gen.File, error) {
	entries, err := fs.ReadDir(templates.Guard, "guard")
	if err != nil {
		return nil, err
	}
	header := "// " + gen.Notice + "\n\npackage " + pkg + "\n"
	var files []gen.File
	for _, entry := range entries {
		name := entry.Name()
		if !isCopied(name) {
			continue
		}
		source, err := templates.Guard.ReadFile("guard/" + name)
		if err != nil {
			return nil, err
		}
		body, ok := bytes.CutPrefix(source, []byte("package guard\n"))
		if !ok {
			return nil, fmt.Errorf("the runtime's %s does not start with its package clause", name)
		}
		files = append(files, gen.File{Path: "guard_" + name, Content: append([]byte(header), body...)})
	}
	return files, nil
}

// isCopied leaves out the stand-ins and the runtime's own tests. The harness is
// what plays the generated tests' rows.
func isCopied(name string) bool {
	if strings.HasSuffix(name, "_test.go") {
		return strings.HasPrefix(name, "harness")
	}
	return name != "standin.go" && !strings.HasPrefix(name, "standin_")
}
