package diff

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"maps"
	"slices"
	"time"

	"disclosegen/guard/policy"
)

// sample returns a record with every part that either spec knows. Records with
// different tags match in no part, and are no near misses.
func (c *comparison) sample(kind, tag string) Record {
	r := Record{Kind: kind, Parts: map[string]string{}}
	for _, s := range []*policy.Policy{c.more, c.less} {
		if declared := s.Record(kind); declared != nil {
			for _, part := range declared.Parts {
				r.Parts[part] = samplePart(c.formOf(kind, part).Type, part, tag)
			}
		}
	}
	return r
}

// formOf returns a form that more accepts for a part, and that less does if any does.
func (c *comparison) formOf(kind, part string) policy.Form {
	formIn := func(p *policy.Policy) policy.Form {
		return policy.Form{Type: cmp.Or(p.Record(kind), &policy.Record{}).Types[part]}
	}
	more, less := formIn(c.more), formIn(c.less)
	if _, fits := more.Written(samplePart(less.Type, part, "")); fits && less.Typed() {
		return less
	}
	return more
}

func samplePart(typ policy.Type, part, tag string) string {
	n := int(crc32.ChecksumIEEE([]byte(part+tag)) % 1e7)
	switch typ {
	case policy.TypeDigits:
		return fmt.Sprintf("%07d", n)
	case policy.TypeEmail:
		return fmt.Sprintf("sample%d@example.org", n)
	case policy.TypePhone:
		return fmt.Sprintf("+1555%07d", n)
	case policy.TypeDate:
		return time.Date(1900, time.January, 1+n%100_000, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
	case policy.TypeDecimal:
		return fmt.Sprintf("%d.25", n)
	}
	return fmt.Sprintf("sample %s %d", part, n)
}

func (r Record) aged(age time.Duration) Record {
	r.Age = age
	return r
}

// with returns a copy of r that has some parts of another record.
func (r Record) with(other Record, parts []string) Record {
	r.Parts = maps.Clone(r.Parts)
	for _, part := range parts {
		r.Parts[part] = other.Parts[part]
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
