package generate

import (
	"fmt"
	"go/version"
	"slices"
	"strings"
	"sync"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
	"golang.org/x/mod/semver"

	"disclosegen"
	"disclosegen/gen"
	"disclosegen/internal/output"
)

// imports lists the modules that the runtime imports, each with those that it imports in turn.
// A test holds the list to what the go command says.
var imports = map[string][]string{
	"github.com/nyaruka/phonenumbers": {"google.golang.org/protobuf"},
	"golang.org/x/text":               nil,
}

// needs is what a module must have to build the runtime.
type needs struct {
	goVersion string
	libraries map[string]string // the version of each module
}

// runtimeNeeds takes the versions from our own go.mod, so they are the ones that were tested.
var runtimeNeeds = sync.OnceValue(func() needs {
	ours, _ := modfile.ParseLax("go.mod", disclosegen.GoMod, nil) // the go command built this program from it
	versions := map[string]string{}
	for _, r := range ours.Require {
		versions[r.Mod.Path] = r.Mod.Version
	}
	n := needs{goVersion: ours.Go.Version, libraries: map[string]string{}}
	for direct, indirect := range imports {
		for _, path := range append([]string{direct}, indirect...) {
			n.libraries[path] = versions[path]
		}
	}
	return n
})

// goMod returns a go.mod for a package that is a module of its own, as "go mod tidy" would leave it.
func (n needs) goMod(modulePath string) gen.File {
	f, _ := modfile.Parse("go.mod", fmt.Appendf(nil, "// %s\n\nmodule %s\n\ngo %s\n", gen.Notice, modulePath, n.goVersion), nil) // the text is ours
	var requirements []*modfile.Require
	for path, v := range n.libraries {
		_, isDirect := imports[path]
		requirements = append(requirements, &modfile.Require{Mod: module.Version{Path: path, Version: v}, Indirect: !isDirect})
	}
	f.SetRequireSeparateIndirect(requirements)
	f.Cleanup()
	return gen.File{Path: "go.mod", Content: modfile.Format(f.Syntax)}
}

// goSum adds the libraries' checksums to a go.sum. It removes none, because
// "go mod tidy" also records those of the libraries' own tests.
func (n needs) goSum(existing []byte) gen.File {
	content := strings.ReplaceAll(string(existing), "\r\n", "\n")
	if content != "" && !strings.HasSuffix(content, "\n") {
		content += "\n"
	}
	for line := range strings.Lines(strings.ReplaceAll(string(disclosegen.GoSum), "\r\n", "\n")) {
		words := strings.Fields(line)
		isNeeded := n.libraries[words[0]] == strings.TrimSuffix(words[1], "/go.mod")
		if isNeeded && !strings.Contains(content, line) {
			content += line
		}
	}
	return gen.File{Path: "go.sum", Content: []byte(content)}
}

// isUntouched reports whether writing a go.mod afresh would lose nothing. It must carry the
// notice, and ask for nothing but Go and the runtime's libraries, at versions no newer than ours.
func (n needs) isUntouched(goMod []byte) bool {
	f, err := modfile.Parse("go.mod", goMod, nil)
	if err != nil || !output.IsGenerated(goMod) || f.Go == nil || compareGo(f.Go.Version, n.goVersion) > 0 {
		return false
	}
	otherDirectives := len(f.Replace) + len(f.Exclude) + len(f.Retract) + len(f.Tool) + len(f.Godebug) + len(f.Ignore)
	if otherDirectives > 0 || f.Toolchain != nil {
		return false
	}
	return !slices.ContainsFunc(f.Require, func(r *modfile.Require) bool {
		ours, isLibrary := n.libraries[r.Mod.Path]
		return !isLibrary || semver.Compare(r.Mod.Version, ours) > 0
	})
}

// tidyCommand returns the command that gives a user's module what the runtime needs, or "" if it has that.
func (n needs) tidyCommand(f *modfile.File) string {
	if f.Go == nil || compareGo(f.Go.Version, n.goVersion) < 0 {
		return "go mod tidy -go=" + n.goVersion
	}
	for path := range n.libraries {
		if !requires(f, path) {
			return "go mod tidy"
		}
	}
	return ""
}

func requires(f *modfile.File, modulePath string) bool {
	return slices.ContainsFunc(f.Require, func(r *modfile.Require) bool { return r.Mod.Path == modulePath })
}

func compareGo(a, b string) int { return version.Compare("go"+a, "go"+b) }
