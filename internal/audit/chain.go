package audit

import (
	"cmp"
	"hash/crc32"
	"maps"
	"slices"

	"disclosegen/guard/evidence"
	"disclosegen/internal/prose"
)

type callID struct {
	id    string
	began int64
}

func (x callID) compare(y callID) int {
	return cmp.Or(cmp.Compare(x.began, y.began), cmp.Compare(x.id, y.id))
}

// chain is the entries of one call that have been read so far, which may have come in any order.
type chain struct {
	id      callID
	lines   map[int]line // By number.
	highest int
}

// isWhole reports whether the call has its ending, and every entry before that.
func (c *chain) isWhole() bool {
	return len(c.lines) == c.highest && endsCall(c.lines[c.highest].Entry)
}

func endsCall(e *evidence.Entry) bool {
	return slices.ContainsFunc(e.Steps, func(s evidence.Step) bool { return s.Kind == evidence.End })
}

func (c *chain) inOrder() []line {
	return slices.SortedFunc(maps.Values(c.lines), func(x, y line) int { return cmp.Compare(x.N, y.N) })
}

// link puts an entry in its call's chain, and finishes the call if that makes it whole.
func (a *auditor) link(l line) error {
	id := callID{l.Call, l.Began}
	if digests := a.finished.digests(id); digests != nil {
		if l.N > len(digests) {
			a.takeUnchained(l)
		} else {
			a.takeSecond(l, digests[l.N-1])
		}
		return nil
	}
	c := a.open[id]
	if c == nil {
		c = &chain{id: id, lines: map[int]line{}}
		a.open[id] = c
	}
	if first, has := c.lines[l.N]; has {
		a.takeSecond(l, digest(first.Entry))
		return nil
	}
	c.lines[l.N], c.highest = l, max(c.highest, l.N)
	if c.isWhole() {
		a.finished.add(c)
		a.finish(c)
	}
	if len(a.open) > maxOpenCalls {
		return a.spill(maxOpenCalls / 2)
	}
	return nil
}

// takeSecond takes an entry whose number has been read before, when it had the digest first.
func (a *auditor) takeSecond(l line, first uint32) {
	if digest(l.Entry) == first {
		a.report.OtherLines["repeats of an entry"]++
		return
	}
	a.report.add(ruleConflictingLine.At(l.Pos, "call %s has two different entries with the number %d, so this one was not checked", prose.Quote(l.Call), l.N))
	a.runs.take(l.Entry)
	if a.wants(l.Entry) {
		a.forked = with(a.forked, l.Call, true)
	}
	a.tellAlone(l.Entry, forkedVerdict)
}

const forkedVerdict = "Two different entries of this call have one number, so it has not passed."

// digest tells apart entries whose signatures have been checked.
func digest(e *evidence.Entry) uint32 { return crc32.ChecksumIEEE([]byte(e.MAC)) }

// recentCalls has the digests of the entries of the calls that ended last, so that a line which was shipped twice does not start its call again.
type recentCalls struct{ newer, older map[callID][]uint32 }

func (r *recentCalls) digests(id callID) []uint32 {
	if digests, has := r.newer[id]; has {
		return digests
	}
	return r.older[id]
}

func (r *recentCalls) add(whole *chain) {
	const remembered = 1 << 14
	if len(r.newer) == remembered {
		r.newer, r.older = nil, r.newer
	}
	digests := make([]uint32, len(whole.lines))
	for n, l := range whole.lines {
		digests[n-1] = digest(l.Entry)
	}
	r.newer = with(r.newer, whole.id, digests)
}

func with[K comparable, V any](m map[K]V, key K, v V) map[K]V {
	if m == nil {
		m = map[K]V{}
	}
	m[key] = v
	return m
}
