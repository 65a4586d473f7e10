package cueload

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/build"
	cueerrors "cuelang.org/go/cue/errors"
	"cuelang.org/go/cue/load"
	"cuelang.org/go/cue/parser"
	"cuelang.org/go/mod/modfile"
	"cuelang.org/go/mod/module"

	"disclosegen/spec"
)

// inModule reports whether dir has a cue.mod in or above it.
// Its package then also takes in files of the folders above.
func inModule(dir string) bool {
	dir, err := filepath.Abs(dir)
	for below := ""; err == nil && dir != below; below, dir = dir, filepath.Dir(dir) {
		if info, err := os.Stat(filepath.Join(dir, "cue.mod")); err == nil && info.IsDir() {
			return true
		}
	}
	return false
}

// loadPackage loads the files, which are all of dir if that is not "", with
// whatever they import.
func loadPackage(files []*ast.File, dir string) (*build.Instance, error) {
	named := filepath.Dir(files[0].Filename)
	abs, err := filepath.Abs(named)
	if err != nil {
		return nil, err
	}
	config := &load.Config{
		Dir:      abs,
		Registry: offline{},
		// Positions must name files as the user does, not by absolute path.
		ParseFile: func(name string, src any, config parser.Config) (*ast.File, error) {
			if relative, err := filepath.Rel(abs, name); err == nil {
				name = filepath.Join(named, relative)
			}
			if i := slices.IndexFunc(files, func(f *ast.File) bool { return filepath.Clean(f.Filename) == name }); i >= 0 {
				return files[i], nil
			}
			return parser.ParseFile(name, src, config)
		},
	}
	target := "."
	if dir == "" {
		target = "./" + filepath.Base(files[0].Filename)
	} else if files[0].PackageName() == "" {
		config.Package = "_"
	}
	inst := load.Instances([]string{target}, config)[0]
	if inst.Err != nil {
		return nil, inst.Err
	}
	return inst, nil
}

func loadFindings(err error, fallback spec.Pos) spec.Findings {
	first := cueerrors.Errors(err)[0]
	if pos := first.Position(); pos.IsValid() {
		fallback = position(pos)
	}
	problem := message(first)
	if missing, _, found := strings.Cut(problem, " imported but not defined"); found {
		problem = missing + " is not in CUE's standard library, and the spec is in no module"
	}
	return spec.Findings{spec.RuleSyntax.At(fallback, "the spec cannot be loaded: %s", problem)}
}

// offline is a registry with nothing in it. CUE's default uses the network.
type offline struct{}

var errOffline = errors.New("modules are never downloaded; copy the package into your own module")

func (offline) ModFile(context.Context, module.Version) (*modfile.File, error) {
	return nil, errOffline
}
func (offline) ModuleVersions(context.Context, string) ([]string, error) { return nil, errOffline }
func (offline) Fetch(context.Context, module.Version) (module.SourceLoc, error) {
	return module.SourceLoc{}, errOffline
}
