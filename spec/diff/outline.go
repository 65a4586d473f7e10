package diff

import (
	"cmp"
	"slices"

	"disclosegen/spec"
)

// entry is a thing that a spec declares, or one of its keys.
type entry struct {
	spec.Entry
	path    string // Path, joined by dots
	builtIn bool   // it is prose that the user did not write
	source  *spec.Spec
}

// pos places a setting at the thing that it belongs to, so that the findings
// about one thing stay together.
func (e *entry) pos() spec.Pos {
	if e.Kind == spec.Thing || e.Kind == spec.Prose || e.Owner == nil {
		return e.source.At(e.Path...)
	}
	return e.source.At(e.Owner...)
}

// outline is a spec as a flat list, in which order and units leave no trace.
type outline struct {
	entries []*entry
	byPath  map[string]*entry
	levels  []string // the names of the tiers and stages
}

func outlineOf(s *spec.Spec) *outline {
	p := s.Policy
	o := &outline{byPath: map[string]*entry{}, levels: append(slices.Clone(p.Tiers), "never")}
	for _, stage := range p.Stages {
		o.levels = append(o.levels, stage.Name)
	}
	spec.Walk(p, func(e spec.Entry) {
		group, key := e.Path[0], e.Path[len(e.Path)-1]
		unwritten := e.Kind == spec.Prose && !s.Written(e.Path...)
		// These only repeat other entries, or say that a stage has no tier.
		if unwritten && group == "records" && e.Value == p.Words.OnFile || group == "stages" && e.Default {
			return
		}
		if group == "exits" && e.Kind != spec.Thing && !s.Written(e.Path...) {
			return // it follows from the language and the hand-off, which are compared
		}
		one := &entry{e, path(e.Path...), unwritten && (group == "script" || key == "ask"), s}
		o.entries, o.byPath[one.path] = append(o.entries, one), one
	})
	return o
}

// saying quotes the words of a response or a decline, and is empty for anything else.
func (o *outline) saying(e *entry) string {
	line := cmp.Or(o.byPath[path(e.path, "text")], o.byPath[path(e.path, "say")])
	if line == nil || line.Kind != spec.Prose || e.Path[0] == "stages" {
		return ""
	}
	return ", and says " + line.shown()
}
