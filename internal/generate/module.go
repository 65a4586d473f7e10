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

// goModule is the module that holds the generated package.
type goModule struct {
	importPath string
	// user is the nearest go.mod that is not the generator's, or nil.
	user *modfile.File
	// ownsFile is set if the go.mod in the package's folder is the generator's to write or remove.
	ownsFile bool
	// alone is set if the package is a module of its own.
	alone bool
}

// runtime is the library if the module is ours or requires it. Any other has nowhere to fetch that from.
func (m goModule) runtime() golang.Runtime {
	ours := path.Dir(string(golang.Library))
	if !m.alone && (m.user.Module.Mod.Path == ours || requires(m.user, ours)) {
		return golang.Library
	}
	return golang.CopyIn(m.importPath)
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
		case root == dir && runtimeNeeds().isUntouched(content):
			m.ownsFile = true
		default:
			return m.under(file, content, within)
		}
		if root == filepath.Dir(root) {
			return m, nil
		}
	}
}

// under places the package in the folder within, below the user's go.mod.
func (m goModule) under(file string, content []byte, within string) (goModule, error) {
	user, err := modfile.ParseLax(file, content, nil)
	if err != nil {
		return m, err
	}
	if user.Module == nil {
		return m, fmt.Errorf("%s has no module line, so the generated package has no import path", file)
	}
	m.user = user
	if m.ownsFile && replacesWith(content, within) {
		return m, nil // the user's module depends on ours, so that must stay one
	}
	m.importPath, m.alone = path.Join(user.Module.Mod.Path, within), false
	if err := module.CheckImportPath(m.importPath); err != nil {
		return m, fmt.Errorf("no Go package can be in %s: %w", filepath.Join(filepath.Dir(file), within), err)
	}
	return m, nil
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

// moduleFiles returns the go.mod and go.sum of a package in dir that is a module of its own.
func (m goModule) moduleFiles(dir string) []gen.File {
	if !m.alone {
		return nil
	}
	sums, _ := os.ReadFile(filepath.Join(dir, "go.sum")) // planning reports what is wrong with it
	return []gen.File{runtimeNeeds().goMod(m.importPath), runtimeNeeds().goSum(sums)}
}
