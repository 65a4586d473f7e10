package golang

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"disclosegen/gen"
	"disclosegen/templates"
	"disclosegen/templates/guard/policy"
)

const attributes = "# " + gen.Notice + "\n# The same for every spec, so a pull request can fold it away.\n* linguist-generated\n"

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
	case "typed/questions.go":
		return len(p.Identifier.Parts) > 0 || slices.ContainsFunc(p.Factors, hasQuestions)
	}
	return true
}

func hasQuestions(f *policy.Factor) bool { return len(f.Of) > 0 }

// copies returns the files that are the same for every spec: the runtime, under
// internal, and the typed layer over it, in the package itself.
func (g *generator) copies() ([]gen.File, error) {
	files := []gen.File{{Path: "internal/.gitattributes", Content: []byte(attributes)}}
	err := fs.WalkDir(templates.Go, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.HasSuffix(name, "_test.go") || !isCopied(g.Policy, name) {
			return err
		}
		content, err := templates.Go.ReadFile(name)
		source := strings.ReplaceAll(string(content), `"disclosegen/templates/`, `"`+g.internal("")+"/")
		target := path.Join("internal", name)
		if base, typed := strings.CutPrefix(name, "typed/"); typed {
			target = strings.TrimSuffix(base, ".go") + "_gen.go"
			source = strings.Replace(source, "package typed", "package "+g.Name, 1)
		}
		files = append(files, gen.File{Path: target, Content: []byte("// " + gen.Notice + "\n\n" + source)})
		return err
	})
	return files, err
}
