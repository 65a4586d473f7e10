package cueload

import (
	"os"
	"path/filepath"

	"cuelang.org/go/cue/ast"
)

// A larger file is not worth parsing for the sake of a warning.
const maxSiblingBytes = 64 << 10

// Sibling is a file of the spec's package that is not read, because another file
// was named rather than their folder.
type Sibling struct {
	Name, Package string
	Keys          []string // at its top level
}

// Siblings passes over whatever cannot be listed, read or parsed.
func (f Files) Siblings() (siblings []Sibling) {
	named := f.Sources[0]
	pkg := header(named).PackageName()
	if f.Dir != "" || pkg == "" {
		return nil
	}
	names, _ := sourceNames(filepath.Dir(named.Name))
	for _, name := range names {
		if name == filepath.Clean(named.Name) {
			continue
		}
		if file := parseSibling(name, pkg); file != nil {
			siblings = append(siblings, Sibling{name, pkg, keysOf(file)})
		}
	}
	return siblings
}

func parseSibling(name, pkg string) *ast.File {
	if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() || info.Size() > maxSiblingBytes {
		return nil
	}
	data, err := os.ReadFile(name)
	src := source{Name: name, Data: data}
	if err != nil || header(src).PackageName() != pkg {
		return nil
	}
	if files, _ := parseAll([]source{src}); files != nil {
		return files[0]
	}
	return nil
}

func keysOf(file *ast.File) (keys []string) {
	for _, decl := range file.Decls {
		if field, ok := decl.(*ast.Field); ok {
			key, _, _ := ast.LabelName(field.Label)
			keys = append(keys, key)
		}
	}
	return keys
}
