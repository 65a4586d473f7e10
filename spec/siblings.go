package spec

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"

	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/parser"
)

// unreadParts warns of the files beside a named one that add to its package, as
// a compliance team's assertions do. They count only if the folder is named.
func unreadParts(named source) (findings Findings) {
	pkg := packageOf(named.data)
	if pkg == "" {
		return nil
	}
	dir := filepath.Dir(named.name)
	names, _ := sourceNames(dir) // a folder that cannot be listed has nothing to warn of
	for _, name := range names {
		if name != filepath.Clean(named.name) && addsTo(pkg, name) {
			findings = append(findings, ruleNoEffect.At(Pos{File: name},
				"this file is in package %s, but is not read when only %s is named; name the folder, %s, in each command and in the go:generate line",
				pkg, named.name, quote(dir)))
		}
	}
	return findings
}

// addsTo reports whether a file of the package has keys of a spec but no name,
// which would make it a spec of its own, such as an older version.
func addsTo(pkg, name string) bool {
	if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() || info.Size() > maxPlainBytes {
		return false
	}
	data, err := os.ReadFile(name)
	if err != nil || packageOf(data) != pkg {
		return false
	}
	file, _ := parseFile(source{name: name, data: data})
	if file == nil {
		return false
	}
	has := func(keys ...string) bool {
		return slices.ContainsFunc(file.Decls, func(decl ast.Decl) bool {
			field, ok := decl.(*ast.Field)
			if !ok {
				return false
			}
			key, _, _ := ast.LabelName(field.Label)
			return slices.Contains(keys, key)
		})
	}
	return has(specKeys...) && !has("name")
}

func packageOf(data []byte) string {
	file, err := parser.ParseFile("", bytes.NewBuffer(data), parser.PackageClauseOnly)
	if err != nil {
		return ""
	}
	return file.PackageName()
}
