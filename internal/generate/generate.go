// Package generate runs the generators, and decides where their files go.
package generate

import (
	"errors"
	"sync"

	"disclosegen/gen"
	"disclosegen/gen/golang"
	"disclosegen/gen/rasa"
	"disclosegen/gen/review"
	"disclosegen/internal/output"
	"disclosegen/spec"
)

// Plan renders what dirs asks for and compares it with the disk. It writes nothing.
func Plan(s *spec.Spec, dirs Dirs) (*output.Plan, error) {
	goPart := &part{render: golang.Generate, territory: goTerritory, dir: dirs.Go, underOut: s.Name}
	rasaPart := &part{render: rasa.Generate, territory: rasaTerritory, dir: dirs.Rasa, underOut: "rasa"}
	reviewPart := &part{render: review.Generate, dir: dirs.Review, underOut: "review"}
	parts := []*part{goPart, rasaPart, reviewPart}

	var wg sync.WaitGroup
	errs := make([]error, len(parts))
	for i, p := range parts {
		if p.dir != "" || dirs.Out != "" {
			wg.Go(func() { p.files, errs[i] = p.render(s) })
		}
	}
	wg.Wait()
	if err := errors.Join(errs...); err != nil {
		return nil, err
	}

	var folders []output.Folder
	for _, p := range parts {
		if p.files != nil {
			folders = append(folders, p.folder(dirs.Out))
		}
	}
	if dirs.Out != "" && dirs.Go == "" {
		folders = append(folders, packageRecord(dirs.Out, s.Name))
	}
	plan, err := output.NewPlan(folders...)
	if err != nil || rasaPart.files == nil {
		return plan, err
	}
	plan.Obstacles = append(plan.Obstacles, responseClashes(rasaPart.location(dirs.Out), rasaPart.files)...).Sorted()
	return plan, nil
}

// part is one generator and its place.
type part struct {
	render    func(*spec.Spec) ([]gen.File, error)
	territory []string
	dir       string // if the user named one
	underOut  string // if not
	files     []gen.File
}
