// Package golang generates the Go package that enforces a spec: typed code over
// the spec's tables, the tests of those tables, and a copy of the runtime.
package golang

import (
	"bytes"
	"errors"
	"fmt"
	"sync"

	"github.com/dave/jennifer/jen"

	"disclosegen/gen"
	"disclosegen/spec"
	"disclosegen/templates/guard"
)

// Generate returns the files of the package.
func Generate(s *spec.Spec) ([]gen.File, error) {
	g := &generator{Spec: s, policy: s.Policy()}
	emitters := []struct {
		path string
		emit func(*jen.File)
	}{
		{"doc_gen.go", g.doc},
		{"names_gen.go", g.names},
		{"backend_gen.go", g.backend},
		{"views_gen.go", g.views},
		{"actions_gen.go", g.actions},
		{"policy_gen.go", g.tables},
		{"adapter_gen.go", g.adapter},
		{"policy_gen_test.go", g.tests},
		{"backend_gen_test.go", g.fakeBackend},
	}
	files, errs := make([]gen.File, len(emitters)), make([]error, len(emitters))
	var wg sync.WaitGroup
	for i, e := range emitters {
		wg.Go(func() { files[i], errs[i] = g.render(e.path, e.emit) })
	}
	copied, err := runtimeFiles(s.Name)
	wg.Wait()
	if err := errors.Join(append(errs, err)...); err != nil {
		return nil, err
	}
	return append(files, copied...), nil
}

type generator struct {
	*spec.Spec
	policy *guard.Policy
}

func (g *generator) render(path string, emit func(*jen.File)) (gen.File, error) {
	f := jen.NewFile(g.Name)
	f.HeaderComment(gen.Notice)
	emit(f)
	var source bytes.Buffer
	if err := f.Render(&source); err != nil {
		return gen.File{}, fmt.Errorf("generating %s: %w", path, err)
	}
	return gen.File{Path: path, Content: source.Bytes()}, nil
}
