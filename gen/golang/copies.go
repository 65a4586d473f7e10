package golang

import (
	"io/fs"
	"path"
	"strings"

	"disclosegen/gen"
	"disclosegen/templates"
)

const attributes = "# " + gen.Notice + "\n# The same for every spec, so a pull request can fold it away.\n* linguist-generated\n"

// copies returns the files that are the same for every spec: the runtime, under
// internal, and the typed layer over it, in the package itself.
func (g *generator) copies() ([]gen.File, error) {
	files := []gen.File{{Path: "internal/.gitattributes", Content: []byte(attributes)}}
	err := fs.WalkDir(templates.Go, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.HasSuffix(name, "_test.go") || name == "typed/policy.go" {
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
