package spec

import (
	"disclosegen/spec/internal/cueload"
	"disclosegen/spec/internal/finding"
)

// table holds the declared things of one kind.
type table[T named] struct {
	what   string
	byName map[string]T
	names  []string
	// partial is set if a declaration could not be read. It may be the one that
	// a name refers to, so an unknown name is then not a second mistake.
	partial bool
}

func newTable[T named](what string, things []T) table[T] {
	t := table[T]{what: what, byName: make(map[string]T, len(things))}
	for _, thing := range things {
		t.add(thing)
	}
	return t
}

func (t *table[T]) add(thing T) {
	name := thing.node().Name
	t.byName[name] = thing
	t.names = append(t.names, name)
	t.partial = t.partial || !cueload.IsName(name)
}

// unreadable reports whether the named entries under key may not all have been read.
func (b block) unreadable(key string) bool {
	v := b.Member(key)
	if v == nil {
		return b.unsure
	}
	for _, item := range v.Items {
		if !cueload.IsName(item.Key) {
			return true
		}
	}
	return v.Kind != cueload.Block
}

// resolve returns the thing that v names, or nil.
func resolve[T named](d *decoder, t table[T], v *value) T {
	name := d.str(v)
	thing, found := t.byName[name]
	if !found && name != "" && !t.partial {
		d.report(ruleUnknownName, v.Pos, "%s names %s, but there is no such %s; %s", v.Path(), finding.Quote(name), t.what, d.suggest(name, t.names))
	}
	return thing
}

func (d *decoder) tier(v *value) *Tier {
	if v != nil && v.Kind == cueload.Text && v.Text == never && !d.tiers.partial && d.tiers.byName[never] == nil {
		d.report(ruleUnknownName, v.Pos, `%s is "never", which only a when row can ask for; write a tier, or leave out %s to refuse it`, v.Path(), v.Parent.Path())
		return nil
	}
	return resolve(d, d.tiers, v)
}

func (d *decoder) stage(v *value) *Stage { return resolve(d, d.stages, v) }

// suggest stops searching long lists after a while, since a spec with thousands
// of names may misspell thousands.
func (d *decoder) suggest(word string, choices []string) string {
	const longList, mostSearches = 100, 50
	if len(choices) > longList {
		if d.suggestions++; d.suggestions > mostSearches {
			choices = nil
		}
	}
	return suggest(word, choices)
}
