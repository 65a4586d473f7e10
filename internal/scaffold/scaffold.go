// Package scaffold starts a project: a spec, and a Go file that generates from it.
package scaffold

import (
	"errors"
	"fmt"
	"go/build"
	"go/token"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"disclosegen/internal/output"
	"disclosegen/templates/starter"
)

// The files that Init writes.
const (
	SpecFile = "disclosure.cue"
	GoFile   = "disclosure_generate.go"
)

// Project describes the Go module around a folder.
type Project struct {
	InModule bool
	Command  string // how it runs disclosegen
}

// Init writes both files into dir or, if either exists, neither.
func Init(dir string) (Project, error) {
	abs, err := filepath.Abs(dir)
	if err != nil {
		return Project{}, err
	}
	project, err := Inspect(dir)
	if err != nil {
		return project, err
	}
	goSource := fmt.Sprintf("package %s\n\n//go:generate %s generate %s\n", packageName(abs), project.Command, SpecFile)
	changes := []output.Change{
		{Kind: output.Create, Dir: dir, Path: SpecFile, New: starter.Spec},
		{Kind: output.Create, Dir: dir, Path: GoFile, New: []byte(goSource)},
	}
	for _, c := range changes {
		if _, err := os.Lstat(c.Name()); err == nil {
			return project, fmt.Errorf("%s exists, and init overwrites nothing; name another folder", c.Name())
		}
	}
	return project, output.Write(changes)
}

// Inspect reads the go.mod at or above dir. Command is set even if it fails.
func Inspect(dir string) (Project, error) {
	project := Project{Command: "disclosegen"}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return project, err
	}
	name := filepath.Join(dir, "go.mod")
	data, err := os.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		if parent := filepath.Dir(dir); parent != dir {
			return Inspect(parent)
		}
		return project, nil
	} else if err != nil {
		return project, err
	}
	mod, err := modfile.Parse(name, data, nil)
	if err != nil {
		return project, err
	}
	project.InModule = true
	if slices.ContainsFunc(mod.Tool, func(t *modfile.Tool) bool { return path.Base(t.Path) == "disclosegen" }) {
		project.Command = "go tool disclosegen"
	}
	return project, nil
}

// packageName returns the package of the Go files in dir, or else one made from
// the folder's name.
func packageName(dir string) string {
	if pkg, _ := build.ImportDir(dir, 0); pkg.Name != "" { // dir need not exist yet
		return pkg.Name
	}
	name := strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || '0' <= r && r <= '9' {
			return r
		}
		return -1
	}, strings.ToLower(filepath.Base(dir)))
	if !token.IsIdentifier(name) || name == "main" { // main would not build without its function
		return "disclosure"
	}
	return name
}
