package decode

import (
	"disclosegen/guard/policy"
	"disclosegen/internal/prose"
	"disclosegen/spec"
	"disclosegen/spec/internal/cueload"
)

// table holds the names that are declared for one kind of thing.
type table struct {
	what  string
	index map[string]int // into the policy's list of them
	names []string
	// partial is set if a declaration could not be read. It may be the one that
	// a name refers to, so an unknown name is then not a second mistake.
	partial bool
}

func (t *table) add(name string, index int) {
	if t.index == nil {
		t.index = map[string]int{}
	}
	t.index[name], t.names = index, append(t.names, name)
	t.partial = t.partial || !spec.IsName(name)
}

func (t *table) has(name string) bool {
	_, found := t.index[name]
	return found
}

// unreadable reports whether the named entries under key may not all have been read.
func (b block) unreadable(key string) bool {
	v := b.Member(key)
	if v == nil {
		return b.unsure
	}
	for _, item := range v.Items {
		if !spec.IsName(item.Key) {
			return true
		}
	}
	return v.Kind != cueload.Block
}

// resolve returns the index of the thing that v names, or spec.Unreadable.
func (d *decoder) resolve(t table, v *value) int {
	name := d.str(v)
	if t.has(name) {
		return t.index[name]
	}
	if name != "" && !t.partial {
		d.report(spec.RuleUnknownName, v.Pos, "%s names %s, but there is no such %s; %s", v.Path(), prose.Quote(name), t.what, d.suggest(name, t.names))
	}
	return spec.Unreadable
}

// resolveName returns the name in v if it is declared, and else "".
func (d *decoder) resolveName(t table, v *value) string {
	if d.resolve(t, v) == spec.Unreadable {
		return ""
	}
	return v.Text
}

func (d *decoder) tier(v *value) policy.Tier {
	if v != nil && v.Kind == cueload.Text && v.Text == never && !d.tiers.partial && !d.tiers.has(never) {
		d.report(spec.RuleUnknownName, v.Pos, `%s is "never", which only a when row can ask for; write a tier, or leave out %s to refuse it`, v.Path(), v.Parent.Path())
		return spec.Unreadable
	}
	return policy.Tier(d.resolve(d.tiers, v))
}

// suggest stops searching long lists after a while, since a spec with thousands
// of names may misspell thousands.
func (d *decoder) suggest(word string, choices []string) string {
	const longList, mostSearches = 100, 50
	if len(choices) > longList {
		d.suggestions++
		if d.suggestions > mostSearches {
			choices = nil
		}
	}
	return suggest(word, choices)
}
