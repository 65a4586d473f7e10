// Package generate runs the generators, and decides where their files go.
package generate

import (
	"cmp"
	"path/filepath"
	"slices"
	"sync"

	"disclosegen/gen"
	"disclosegen/gen/golang"
	"disclosegen/gen/openapi"
	"disclosegen/gen/python"
	"disclosegen/gen/rasa"
	"disclosegen/gen/review"
	"disclosegen/internal/output"
	"disclosegen/internal/sample"
	"disclosegen/spec"
)

// part is one generator and its place.
type part struct {
	render    func(*spec.Spec) ([]gen.File, error)
	territory []string
	unmarked  []string                                         // files of its own that cannot hold the notice
	clashes   func(dir string, files []gen.File) spec.Findings // with hand-written files; may be nil
	dir       string                                           // if the user named one
	underOut  string                                           // if not
}

// Output is the plan for all that a spec generates.
type Output struct {
	output.Plan
	module goModule
}

// Plan renders what dirs asks for and compares it with the disk. It writes nothing.
// The customers are for the review's sample calls, and may be nil.
func Plan(s *spec.Spec, dirs Dirs, customers *sample.Sample) (*Output, error) {
	goPart, module, err := goPackage(s, dirs)
	if err != nil {
		return nil, err
	}
	renderReview := func(s *spec.Spec) ([]gen.File, error) { return review.Generate(s, customers) }
	parts := []part{
		goPart,
		{render: rasa.Generate, territory: rasaTerritory, clashes: responseClashes, dir: dirs.Rasa, underOut: "rasa"},
		{render: renderReview, dir: dirs.Review, underOut: "review"},
	}
	parts = slices.DeleteFunc(parts, func(p part) bool { return p.dir == "" && dirs.Out == "" })
	if dirs.Python != "" {
		parts = append(parts, part{render: python.Generate, territory: pythonTerritory, dir: dirs.Python})
	}
	if dirs.OpenAPI != "" {
		render := func(s *spec.Spec) ([]gen.File, error) { return openapi.Generate(s.Policy, filepath.Base(dirs.OpenAPI)) }
		parts = append(parts, part{render: render, dir: filepath.Dir(dirs.OpenAPI)})
	}
	if dirs.Out != "" && dirs.Go == "" {
		parts = append(parts, packageRecord(dirs.Out, s.Name))
	}

	var wg sync.WaitGroup
	plans, errs := make([]*output.Plan, len(parts)), make([]error, len(parts))
	for i, p := range parts {
		wg.Go(func() { plans[i], errs[i] = p.plan(s, dirs.Out) })
	}
	wg.Wait()

	whole := &Output{module: module}
	for i, plan := range plans {
		if errs[i] != nil {
			return nil, errs[i]
		}
		whole.Add(plan)
	}
	return whole, nil
}

func goPackage(s *spec.Spec, dirs Dirs) (part, goModule, error) {
	p := part{territory: goTerritory, dir: dirs.Go, underOut: s.Name}
	if dirs.Go == "" && dirs.Out == "" {
		return p, goModule{}, nil
	}
	dir := cmp.Or(dirs.Go, filepath.Join(dirs.Out, s.Name))
	m, err := findModule(dir, s.Name)
	if m.ownsFile || m.alone {
		p.territory, p.unmarked = slices.Concat(goTerritory, moduleTerritory), []string{"go.sum"}
	}
	p.render = func(s *spec.Spec) ([]gen.File, error) {
		files, err := golang.Generate(s.Policy, m.runtime())
		return append(files, m.moduleFiles(dir)...), err
	}
	return p, m, err
}

func (p part) plan(s *spec.Spec, out string) (*output.Plan, error) {
	files, err := p.render(s)
	if err != nil {
		return nil, err
	}
	plan, err := output.NewPlan(p.folder(out, files))
	if err == nil && p.clashes != nil {
		plan.Add(&output.Plan{Obstacles: p.clashes(cmp.Or(p.dir, filepath.Join(out, p.underOut)), files)})
	}
	return plan, err
}
