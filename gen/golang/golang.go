// Package golang generates the Go package that enforces a spec: typed code and
// tests for the spec, over a copy of the runtime.
package golang

import (
	"bytes"
	"errors"
	"fmt"
	"path"
	"sync"

	"github.com/dave/jennifer/jen"

	"disclosegen/gen"
	"disclosegen/templates/guard/policy"
)

// Generate returns the files of the package that will have this import path.
func Generate(p *policy.Policy, importPath string) ([]gen.File, error) {
	g := &generator{Policy: p, importPath: importPath}
	emitters := []struct {
		path string
		emit func(*jen.File)
	}{
		{"doc_gen.go", g.doc},
		{"names_gen.go", g.constants},
		{"backend_gen.go", g.backend},
		{"views_gen.go", g.views},
		{"actions_gen.go", g.actions},
		{"adapter_gen.go", g.adapter},
		{"backend_gen_test.go", g.testBackend},
	}
	files, errs := make([]gen.File, len(emitters)), make([]error, len(emitters))
	var wg sync.WaitGroup
	for i, e := range emitters {
		wg.Go(func() { files[i], errs[i] = g.render(e.path, e.emit) })
	}
	table, testRows := g.table(), g.testRows()
	copied, err := g.copies()
	wg.Wait()
	if err := errors.Join(append(errs, err)...); err != nil {
		return nil, err
	}
	return append(append(files, table, testRows), copied...), nil
}

type generator struct {
	*policy.Policy
	importPath string
}

func (g *generator) render(name string, emit func(*jen.File)) (gen.File, error) {
	f := jen.NewFile(g.Name)
	f.HeaderComment(gen.Notice)
	// An import's name is taken for the whole package, so these leave "policy" and "value" to the user.
	f.ImportName(g.internal("guard"), "guard")
	f.ImportName(g.internal("guardtest"), "guardtest")
	f.ImportAlias(g.internal("guard/policy"), "guardpolicy")
	f.ImportAlias(g.internal("guard/value"), "guardvalue")
	emit(f)
	var source bytes.Buffer
	if err := f.Render(&source); err != nil {
		return gen.File{}, fmt.Errorf("generating %s: %w", name, err)
	}
	return gen.File{Path: name, Content: source.Bytes()}, nil
}

func (g *generator) internal(pkg string) string { return path.Join(g.importPath, "internal", pkg) }

// Names in the copied runtime.

func (g *generator) inGuard(name string) *jen.Statement { return jen.Qual(g.internal("guard"), name) }
func (g *generator) inTest(name string) *jen.Statement {
	return jen.Qual(g.internal("guardtest"), name)
}
func (g *generator) inPolicy(name string) *jen.Statement {
	return jen.Qual(g.internal("guard/policy"), name)
}
func (g *generator) inValue(name string) *jen.Statement {
	return jen.Qual(g.internal("guard/value"), name)
}
