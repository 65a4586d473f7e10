package audit

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"disclosegen/guard/evidence"
	"disclosegen/internal/prose"
)

type callID struct {
	id    string
	began int64
}

// call is a call whose last entry has not been taken yet.
type call struct {
	id    callID
	taken int          // How many entries have been replayed.
	early map[int]line // Entries that came before their turn, by number.
	replay
	progress
	unchecked string // Why the call cannot be held to this spec.
	// entries are kept only if stories were asked for, since a call's customer may come up in any of them.
	entries []*evidence.Entry
}

// chain puts an entry in its place in its call, and replays all that are then in order.
func (a *auditor) chain(l line) {
	id := callID{l.Call, l.Began}
	c := a.calls[id]
	if c == nil && !a.finished.has(id) {
		c = &call{id: id}
		a.calls[id] = c
	}
	if c == nil || l.N <= c.taken || c.early[l.N].Entry != nil {
		a.report.OtherLines["repeats of an entry"]++
		return
	}
	if l.N > c.taken+1 {
		c.early = with(c.early, l.N, l)
		return
	}
	for ; l.Entry != nil; l = c.early[c.taken+1] {
		delete(c.early, l.N)
		a.replay(c, l)
	}
	if c.ending != "" {
		a.finish(c)
	}
}

func (a *auditor) replay(c *call, l line) {
	c.taken++
	if a.Customer != "" || a.Call != "" {
		c.entries = append(c.entries, l.Entry)
	}
	switch {
	case l.Policy != a.policy.Fingerprint:
		c.unchecked = cmp.Or(c.unchecked, "the fingerprint is "+l.Policy)
	case l.Began == 0:
		c.unchecked = "an earlier release served the start"
	}
	for _, step := range l.Steps {
		if c.unchecked == "" {
			if breach := c.replay.take(a.rulebook, l.Entry, step); breach != "" {
				c.breaches++
				a.report.add(RuleNotAllowed.At(l.pos, "on call %s, %s", prose.Quote(l.Call), breach))
			}
		}
		c.progress.take(step, c.standing)
	}
}

// finish counts a call, and forgets it.
func (a *auditor) finish(c *call) {
	delete(a.calls, c.id)
	a.finished.add(c.id)
	r, verdict := a.report, "Every release and action on this call was allowed."
	switch {
	case len(c.early) > 0:
		verdict = "Some of this call's entries are missing, so it has not passed."
		a.reportGap(c)
	case c.unchecked != "":
		verdict = "This call was not checked: " + c.unchecked + "."
		r.Unchecked[c.unchecked]++
	default:
		if c.breaches > 0 {
			verdict = "Something on this call was NOT allowed. The findings say what."
		}
		r.count(&c.progress)
		a.listUnheard(c)
	}
	if slices.ContainsFunc(c.entries, a.wants) {
		r.Stories = append(r.Stories, a.tell(c.entries, verdict))
	}
}

func (a *auditor) reportGap(c *call) {
	numbers := slices.Sorted(maps.Keys(c.early))
	next := c.early[numbers[0]]
	missing := next.N - c.taken - 1
	a.report.add(RuleMissingLine.At(next.pos, "call %s lacks %s before this one, from number %d: removed, in a log that was not given, or lost in a crash",
		prose.Quote(c.id.id), prose.Count(missing, "line"), c.taken+1))
	for _, n := range numbers {
		c.entries = append(c.entries, c.early[n].Entry)
	}
}

func (a *auditor) listUnheard(c *call) {
	notices, r := c.notices.unheard(), a.report
	if len(notices) == 0 {
		return
	}
	if r.WithUnheard++; a.AllUnheard || len(r.Unheard) < maxListed {
		r.Unheard = append(r.Unheard, Unheard{c.id.id, time.Unix(c.id.began, 0).UTC(), notices})
	}
}

// recentCalls remembers the calls that finished last, so that a line which was shipped twice does not start its call again.
type recentCalls struct{ newer, older map[callID]bool }

func (r *recentCalls) has(id callID) bool { return r.newer[id] || r.older[id] }

func (r *recentCalls) add(id callID) {
	const remembered = 1 << 14
	if len(r.newer) == remembered {
		r.newer, r.older = nil, r.newer
	}
	r.newer = with(r.newer, id, true)
}

func with[K comparable, V any](m map[K]V, key K, v V) map[K]V {
	if m == nil {
		m = map[K]V{}
	}
	m[key] = v
	return m
}
