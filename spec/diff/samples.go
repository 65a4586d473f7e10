package diff

import (
	"cmp"
	"hash/crc32"
	"maps"
	"slices"
	"strconv"
	"strings"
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
				r.Parts[part] = c.samplePart(kind, part, tag)
			}
		}
	}
	return r
}

func formOf(p *policy.Policy, kind, part string) policy.Form {
	return cmp.Or(p.Record(kind), &policy.Record{}).Types[part]
}

// samplePart returns a value that more accepts for a part, and that less does if it can find one.
func (c *comparison) samplePart(kind, part, tag string) string {
	more, less := formOf(c.more, kind, part), formOf(c.less, kind, part)
	if more.Values != nil {
		shared := slices.DeleteFunc(slices.Clone(more.Values), func(v string) bool { return less.Value(v) == nil })
		if len(shared) > 0 {
			more.Values = shared
		}
	} else if text := exampleOf(less, part, tag); less.Typed() && more.Value(text) != nil {
		return text
	}
	return exampleOf(more, part, tag)
}

func exampleOf(form policy.Form, part, tag string) string {
	n := int(crc32.ChecksumIEEE([]byte(part+tag)) % 1e7)
	// Where there are few values, two tags could give the same one by chance.
	n -= n % 2
	if !strings.HasPrefix(tag, "input ") {
		n++
	}
	if form.Values != nil {
		n %= 2
	}
	if !form.Typed() {
		return "sample " + part + " " + strconv.Itoa(n)
	}
	return form.Example(n)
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
