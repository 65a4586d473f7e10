package golang

import (
	"path"
	"strings"

	"github.com/dave/jennifer/jen"

	"disclosegen"
	"disclosegen/gen"
	"disclosegen/guard"
)

// Runtime is the import path by which a generated package finds the runtime.
type Runtime string

// Library is the runtime in this module, for a module that requires this one.
const Library Runtime = "disclosegen/guard"

// CopyIn is the runtime as a copy under the generated package that has this import path.
func CopyIn(importPath string) Runtime { return Runtime(path.Join(importPath, "internal", "guard")) }

func (r Runtime) pkg(name string) string { return path.Join(string(r), name) }

// versionCheck makes the package fail to compile against a runtime of another version.
func (g *generator) versionCheck(f *jen.File) {
	declare(f, commentf("If this does not compile, the package is for another version of the runtime. Run disclosegen generate again."),
		jen.Const().Id("_").Op("=").Add(g.inGuard("RunGenerateAgainIfUndefined"+guard.Version)))
}

// CopyMarker is a file that every copy of the runtime has.
const CopyMarker = "internal/guard/version.go"

const attributes = "# " + gen.Notice + "\n# The same for every spec, so a pull request can fold it away.\n* linguist-generated\n"

// files returns the copy of the runtime, or nothing if it is imported.
func (r Runtime) files() ([]gen.File, error) {
	if r == Library {
		return nil, nil
	}
	files := []gen.File{{Path: "internal/.gitattributes", Content: []byte(attributes)}}
	err := eachSource(disclosegen.Runtime, func(name, source string) {
		files = append(files, r.copyOf(path.Join("internal", name), source))
	})
	return files, err
}

// copyOf returns one of our own files as a generated one that imports this runtime.
// The data files that the runtime embeds take the same comments as Go.
func (r Runtime) copyOf(name, source string) gen.File {
	source = strings.ReplaceAll(source, `"`+string(Library), `"`+string(r))
	return gen.File{Path: name, Content: []byte("// " + gen.Notice + "\n\n" + source)}
}
