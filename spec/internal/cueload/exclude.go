package cueload

import (
	stderrors "errors"
	"os"
	"path/filepath"
	"slices"

	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/errors"
	"cuelang.org/go/cue/load"

	"disclosegen/spec"
)

// included drops the files that @ignore() or @if leave out, as the cue command
// does when no tag is set. It has findings only if it returns no file.
func included(sources []source) (kept []source, findings spec.Findings) {
	for _, src := range sources {
		pos := spec.Pos{File: src.Name}
		switch reason, err := exclusion(header(src)); {
		case err != nil:
			return nil, spec.Findings{spec.RuleSyntax.At(pos, "this file's @if cannot be read: %s", message(err))}
		case reason != "":
			findings = append(findings, spec.RuleSyntax.At(pos, "CUE leaves this file out (%s), so there is no spec; remove the attribute", reason))
		default:
			kept = append(kept, src)
		}
	}
	if kept == nil {
		return nil, findings
	}
	return kept, nil
}

// exclusion asks CUE's loader why it would pass over a file with this header.
// The loader is shown a copy in memory, since the file may have been a pipe.
func exclusion(header *ast.File) (reason string, err errors.Error) {
	isAttribute := func(decl ast.Decl) bool {
		_, ok := decl.(*ast.Attribute)
		return ok
	}
	if !slices.ContainsFunc(header.Decls, isAttribute) {
		return "", nil
	}
	dir, _ := filepath.Abs(filepath.Join(os.TempDir(), "disclosegen-header")) // never made
	inst := load.Instances([]string{"header.cue"}, &load.Config{
		Dir: dir, ModuleRoot: dir, Registry: offline{},
		Overlay: map[string]load.Source{filepath.Join(dir, "header.cue"): load.FromFile(header)},
	})[0]
	if excluded, ok := stderrors.AsType[*load.NoFilesError](inst.Err); ok && len(excluded.Package.IgnoredFiles) > 0 {
		return message(excluded.Package.IgnoredFiles[0].ExcludeReason), nil
	}
	return "", inst.Err
}
