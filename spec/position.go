package spec

import "disclosegen/spec/internal/cueload"

// positions finds where a key was written.
type positions struct {
	root    *cueload.Value
	members map[member]*cueload.Value
}

type member struct {
	parent *cueload.Value
	key    string
}

func newPositions(root *cueload.Value) positions {
	p := positions{root, map[member]*cueload.Value{}}
	p.index(root)
	return p
}

func (p positions) index(v *cueload.Value) {
	for _, item := range v.Items {
		key := item.Key
		if v.Kind == cueload.List {
			key = item.Text
			if name := item.Member("name"); name != nil {
				key = name.Text
			}
		}
		if p.members[member{v, key}] == nil {
			p.members[member{v, key}] = item
		}
		p.index(item)
	}
}

// nearest returns the value at a path, or else its nearest written ancestor.
func (p positions) nearest(path []string) (v *cueload.Value, exact bool) {
	v = p.root
	for _, key := range path {
		next := p.members[member{v, key}]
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
	v, _ := s.nearest(path)
	if v == s.root {
		v, _ = s.nearest([]string{"name"})
	}
	return v.Pos
}

// Written reports whether the user wrote the key at a path, rather than leave it
// to its default.
func (s *Spec) Written(path ...string) bool {
	_, exact := s.nearest(path)
	return exact
}
