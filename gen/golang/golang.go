// Package golang generates the Go package that enforces a spec: typed code and
// tests for the spec, over the runtime.
package golang

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/dave/jennifer/jen"

	"disclosegen/gen"
	"disclosegen/guard/policy"
)

// Generate returns the files of the package, with those of the runtime if that is a copy.
func Generate(p *policy.Policy, runtime Runtime) ([]gen.File, error) {
	g := &generator{Policy: p, runtime: runtime}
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
	typed, typedErr := g.typedLayer()
	copied, copyErr := runtime.files()
	wg.Wait()
	if err := errors.Join(append(errs, typedErr, copyErr)...); err != nil {
		return nil, err
	}
	return slices.Concat(files, []gen.File{table, testRows}, typed, copied), nil
}

type generator struct {
	*policy.Policy
	runtime Runtime
}

func (g *generator) render(name string, emit func(*jen.File)) (gen.File, error) {
	f := jen.NewFile(g.Name)
	f.HeaderComment(gen.Notice)
	// An import's name is taken for the whole package, so these leave "policy" and "value" to the user.
	f.ImportName(g.runtime.pkg(""), "guard")
	f.ImportName(g.runtime.pkg("guardtest"), "guardtest")
	f.ImportAlias(g.runtime.pkg("policy"), "guardpolicy")
	f.ImportAlias(g.runtime.pkg("value"), "guardvalue")
	emit(f)
	var source bytes.Buffer
	if err := f.Render(&source); err != nil {
		return gen.File{}, fmt.Errorf("generating %s: %w", name, err)
	}
	return gen.File{Path: name, Content: []byte(g.groupImports(source.String()))}, nil
}

// groupImports sets the runtime's packages off from the standard library's, which jennifer does not do.
func (g *generator) groupImports(source string) string {
	head, rest, found := strings.Cut(source, "\nimport (\n")
	if !found {
		return source
	}
	imports, body, _ := strings.Cut(rest, ")\n")
	var standard, ours string
	for line := range strings.Lines(imports) {
		if strings.Contains(line, `"`+string(g.runtime)) {
			ours += line
		} else {
			standard += line
		}
	}
	return head + "\nimport (\n" + standard + only(standard != "" && ours != "", "\n") + ours + ")\n" + body
}

// Names in the runtime.

func (g *generator) inGuard(name string) *jen.Statement { return jen.Qual(g.runtime.pkg(""), name) }
func (g *generator) inTest(name string) *jen.Statement {
	return jen.Qual(g.runtime.pkg("guardtest"), name)
}
func (g *generator) inPolicy(name string) *jen.Statement {
	return jen.Qual(g.runtime.pkg("policy"), name)
}
func (g *generator) inValue(name string) *jen.Statement {
	return jen.Qual(g.runtime.pkg("value"), name)
}
