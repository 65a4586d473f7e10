package generate

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

	"disclosegen/gen"
	"disclosegen/gen/golang"
	"disclosegen/internal/output"
)

// goModule is how the generated package gets the import path by which it finds its runtime.
type goModule struct {
	importPath string
	// ownsFile is set if any go.mod in the package's folder is the generator's to write or remove.
	ownsFile bool
	// alone is set if no module holds the folder, so that the package needs a go.mod of its own.
	alone bool
	// hasLibrary is set if the module is ours or requires it, so that the runtime can be imported.
	hasLibrary bool
}

func (m goModule) runtime() golang.Runtime {
	if m.hasLibrary {
		return golang.Library
	}
	return golang.CopyIn(m.importPath)
}

// hasLibrary reports whether a go.mod is ours, or requires ours.
func hasLibrary(content []byte) bool {
	ours := path.Dir(string(golang.Library))
	f, err := modfile.ParseLax("go.mod", content, nil)
	return modfile.ModulePath(content) == ours || err == nil && slices.ContainsFunc(f.Require, func(r *modfile.Require) bool { return r.Mod.Path == ours })
}

// findModule looks for the module that holds dir: the one above where its files
// really go or, if a link leads out of every module, the one above the link.
func findModule(dir, name string) (goModule, error) {
	resolved, err := output.RealPath(dir)
	if err != nil {
		return goModule{}, err
	}
	m, err := moduleAbove(resolved, name)
	if err != nil || !m.alone {
		return m, err
	}
	named, err := filepath.Abs(dir)
	if err != nil {
		return m, err
	}
	if target, _ := output.RealPath(named); target != resolved {
		return m, nil // ".." led out of a link, so named is some other folder
	}
	return moduleAbove(named, name)
}

// moduleAbove finds the nearest go.mod that is the user's, as the go command would.
func moduleAbove(dir, name string) (goModule, error) {
	m := goModule{importPath: ownModulePath(name), alone: true}
	for root, within := dir, ""; ; root, within = filepath.Dir(root), path.Join(filepath.Base(root), within) {
		file := filepath.Join(root, "go.mod")
		content, err := os.ReadFile(file)
		switch {
		case errors.Is(err, fs.ErrPermission):
			return m, err
		case err != nil:
		case root == dir && isUntouched(content):
			m.ownsFile = true
		case m.ownsFile && replacesWith(content, within):
			return m, nil // the user's module depends on ours, so that must stay one
		default:
			m.importPath, m.alone, m.hasLibrary = path.Join(modfile.ModulePath(content), within), false, hasLibrary(content)
			if modfile.ModulePath(content) == "" {
				return m, fmt.Errorf("%s has no module line, so the generated package has no import path", file)
			}
			if err := module.CheckImportPath(m.importPath); err != nil {
				return m, fmt.Errorf("no Go package can be in %s: %w", dir, err)
			}
			return m, nil
		}
		if root == filepath.Dir(root) {
			return m, nil
		}
	}
}

// replacesWith reports whether a go.mod has a replace line that points at a folder below it.
func replacesWith(content []byte, folder string) bool {
	f, err := modfile.Parse("go.mod", content, nil)
	return err == nil && slices.ContainsFunc(f.Replace, func(r *modfile.Replace) bool {
		return path.Clean(filepath.ToSlash(r.New.Path)) == folder
	})
}

// takenPaths are the standard library's one-word packages, and the go command's patterns.
var takenPaths = strings.Fields(`all bufio builtin bytes cmd cmp context crypto embed encoding errors expvar flag fmt hash html
	image io iter log maps math mime net os path plugin reflect regexp runtime slices sort std strconv strings structs sync
	syscall testing time tool unicode unique unsafe weak work`)

func ownModulePath(name string) string {
	if slices.Contains(takenPaths, name) {
		return "disclosure/" + name
	}
	return name
}

// isUntouched tells our own go.mod from one that the go command has since added to.
func isUntouched(content []byte) bool {
	f, err := modfile.Parse("go.mod", content, nil)
	return err == nil && output.IsGenerated(content) && len(f.Syntax.Stmt) <= 3 && f.Go != nil && f.Go.Version == oldestGo
}

const oldestGo = "1.22"

func (m goModule) file() gen.File {
	return gen.File{Path: "go.mod", Content: fmt.Appendf(nil, "// %s\n\nmodule %s\n\ngo %s\n", gen.Notice, m.importPath, oldestGo)}
}
