package golang

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"disclosegen/gen"
	"disclosegen/guard/policy"
	"disclosegen/templates"
)

// isCopied reports whether a spec's package gets a template. So that a spec need not
// avoid names that it has no use for, some of the typed layer is optional.
func isCopied(p *policy.Policy, name string) bool {
	switch name {
	case "typed/policy.go":
		return false
	case "typed/handoff.go":
		return p.Handoff != nil
	case "typed/roles.go":
		return len(p.Roles) > 0
	case "typed/compared.go":
		return p.Compares()
	case "typed/questions.go":
		return len(p.Identifier.Parts) > 0 || slices.ContainsFunc(p.Factors, hasQuestions)
	}
	return true
}

func hasQuestions(f *policy.Factor) bool { return len(f.Of) > 0 }

// backendChecked returns the factors whose answers the backend judges.
func (g *generator) backendChecked() []*policy.Factor {
	return slices.DeleteFunc(slices.Clone(g.Factors), (*policy.Factor).Compared)
}

// typedLayer returns the files of the package that are the same for every spec.
func (g *generator) typedLayer() (files []gen.File, err error) {
	err = eachSource(templates.Typed, func(name, source string) {
		if isCopied(g.Policy, name) {
			source = strings.Replace(source, "package typed", "package "+g.Name, 1)
			files = append(files, g.runtime.copyOf(strings.TrimSuffix(path.Base(name), ".go")+"_gen.go", source))
		}
	})
	return files, err
}

// eachSource visits each file that is not part of a test.
func eachSource(sources fs.FS, visit func(name, source string)) error {
	return fs.WalkDir(sources, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.Name() == "testdata":
			return fs.SkipDir
		case entry.IsDir() || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		content, err := fs.ReadFile(sources, name)
		visit(name, string(content))
		return err
	})
}
