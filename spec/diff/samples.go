package diff

import (
	"maps"
	"slices"
	"time"

	"disclosegen/templates/guard/policy"
)

// sample returns a record with every part that either spec knows. Records with
// different tags match in no part.
func (c *comparison) sample(kind, tag string) Record {
	r := Record{Kind: kind, Parts: map[string]string{}}
	for _, s := range []*policy.Policy{c.more, c.less} {
		if declared := s.Record(kind); declared != nil {
			for _, part := range declared.Parts {
				r.Parts[part] = "the " + part + " of " + tag
			}
		}
	}
	return r
}

func (r Record) aged(age time.Duration) Record {
	r.Age = age
	return r
}

// with returns a copy of r in which the parts read text.
func (r Record) with(text string, parts []string) Record {
	r.Parts = maps.Clone(r.Parts)
	for _, part := range parts {
		r.Parts[part] = text
	}
	return r
}

// without returns the names that are not among others, or nil.
func without(names, others []string) []string {
	var rest []string
	for _, name := range names {
		if !slices.Contains(others, name) {
			rest = append(rest, name)
		}
	}
	return rest
}
