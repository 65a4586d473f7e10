package generate

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

	"disclosegen/gen"
	"disclosegen/internal/output"
)

// goModule is how the generated package gets the import path by which it finds its runtime.
type goModule struct {
	importPath string
	// ownsFile is set if any go.mod in the package's folder is the generator's to write or remove.
	ownsFile bool
	// alone is set if no module holds the folder, so that the package needs a go.mod of its own.
	alone bool
}

// findModule looks for the module that holds dir, as the go command does.
func findModule(dir, name string) (goModule, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return goModule{}, err
	}
	m := goModule{importPath: name, alone: true}
	for root, within := dir, ""; ; root, within = filepath.Dir(root), path.Join(filepath.Base(root), within) {
		file := filepath.Join(root, "go.mod")
		content, err := os.ReadFile(file)
		switch {
		case errors.Is(err, fs.ErrPermission):
			return m, err
		case err != nil:
		case root == dir && isUntouched(content):
			m.ownsFile = true
		default:
			m.importPath, m.alone = path.Join(modfile.ModulePath(content), within), false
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

// isUntouched tells our own go.mod from one that the go command has since added to.
func isUntouched(content []byte) bool {
	f, err := modfile.Parse("go.mod", content, nil)
	return err == nil && output.IsGenerated(content) && len(f.Syntax.Stmt) <= 3 && f.Go != nil && f.Go.Version == oldestGo
}

const oldestGo = "1.22"

func (m goModule) file() gen.File {
	return gen.File{Path: "go.mod", Content: fmt.Appendf(nil, "// %s\n\nmodule %s\n\ngo %s\n", gen.Notice, m.importPath, oldestGo)}
}
