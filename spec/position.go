package spec

// Source says where a value was written, and each key within it.
type Source struct {
	Pos  Pos
	Keys map[string]*Source
}

// nearest returns the value at a path, or else its nearest written ancestor.
func (v *Source) nearest(path []string) (_ *Source, exact bool) {
	for _, key := range path {
		next := v.Keys[key]
		if next == nil {
			return v, false
		}
		v = next
	}
	return v, true
}

// At returns the position of the key at a path, such as "actions", "pay", "tier",
// or else of its nearest written ancestor. The items of a list, such as stages,
// tiers and parts, go by name. The spec as a whole is at its name.
func (s *Spec) At(path ...string) Pos {
	v, _ := s.source.nearest(path)
	if v == s.source {
		v, _ = s.source.nearest([]string{"name"})
	}
	return v.Pos
}

// Written reports whether the user wrote the key at a path, rather than leave it
// to its default.
func (s *Spec) Written(path ...string) bool {
	_, exact := s.source.nearest(path)
	return exact
}
