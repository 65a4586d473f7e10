package spec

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
	t.partial = t.partial || !isName(name)
}

// unreadable reports whether the named entries under key may not all have been read.
func (b block) unreadable(key string) bool {
	v := b.member(key)
	if v == nil {
		return b.unsure
	}
	for _, item := range v.items {
		if !isName(item.key) {
			return true
		}
	}
	return v.kind != kindBlock
}

// resolve returns the thing that v names, or nil.
func resolve[T named](d *decoder, t table[T], v *value) T {
	name := d.str(v)
	thing, found := t.byName[name]
	if !found && name != "" && !t.partial {
		d.report(ruleUnknownName, v.pos, "%s names %s, but there is no such %s; %s", v.path(), quote(name), t.what, d.suggest(name, t.names))
	}
	return thing
}

func (d *decoder) tier(v *value) *Tier {
	if v != nil && v.kind == kindText && v.text == never && !d.tiers.partial && d.tiers.byName[never] == nil {
		d.report(ruleUnknownName, v.pos, `%s is "never", which only a when row can ask for; write a tier, or leave out %s to refuse it`, v.path(), v.parent.path())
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
