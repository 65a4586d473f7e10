package lint

import (
	"fmt"
	"slices"
	"strings"

	"disclosegen/internal/lint/project"
	"disclosegen/spec"
)

// route is the way to a finding, through skills, steps, tools and helpers.
type route struct {
	names  []string
	places []spec.Pos // on which the finding may be waived
}

func (r route) to(name string, places ...spec.Pos) route {
	return route{append(slices.Clip(r.names), name), slices.Concat(r.places, places)}
}

// at adds a place without a name.
func (r route) at(place spec.Pos) route {
	return route{r.names, append(slices.Clip(r.places), place)}
}

func (r route) through(calls []project.Name) route {
	for _, call := range calls {
		r = r.to(fmt.Sprintf("%s (%s:%d)", call.Text, call.Pos.File, call.Pos.Line), call.Pos)
	}
	return r
}

func (r route) String() string { return strings.Join(r.names, " > ") }
