package audit

import (
	"slices"
	"time"

	"disclosegen/guard/evidence"
	"disclosegen/internal/prose"
)

// finish checks a call of which no more will be read, counts it, and forgets it.
func (a *auditor) finish(c *chain) {
	delete(a.open, c.id)
	lines := c.inOrder()
	entries := make([]*evidence.Entry, len(lines))
	for i, l := range lines {
		entries[i] = l.Entry
		a.runs.take(l.Entry)
	}
	verdict := a.judge(c, lines)
	if slices.ContainsFunc(entries, a.wants) {
		a.report.Stories = append(a.report.Stories, a.tell(entries, verdict))
	}
}

// judge adds a call to the report, and returns the verdict on it.
func (a *auditor) judge(c *chain, lines []line) string {
	// The entries before a gap, or before a change of spec, are still held to this spec.
	sound := 0
	for sound < len(lines) && lines[sound].N == sound+1 && a.whyUnchecked(lines[sound]) == "" {
		sound++
	}
	reached, unheard, allowed := a.check(lines[:sound])
	switch {
	case len(lines) < c.highest:
		a.reportGap(lines)
		return "Some of this call's entries are missing, so it has not passed."
	case sound < len(lines):
		why := a.whyUnchecked(lines[sound])
		if slices.ContainsFunc(lines, func(l line) bool { return l.Policy != lines[0].Policy }) {
			why = "the spec was changed in the middle"
		}
		a.report.Unchecked[why]++
		return "This call was not checked: " + why + "."
	}
	a.report.count(reached)
	a.listUnheard(c.id, unheard)
	switch {
	case !allowed:
		return "Something on this call was NOT allowed. The findings say what."
	case reached.ending == "":
		return "Every release and action up to here was allowed. The call has no ending, so any later entry may be missing."
	}
	return "Every release and action on this call was allowed."
}

// whyUnchecked says why an entry cannot be held to this spec, or returns "".
func (a *auditor) whyUnchecked(l line) string {
	switch {
	case l.Policy != a.policy.Fingerprint:
		return "the fingerprint is " + l.Policy
	case l.Began == 0:
		return "an earlier release served the start"
	}
	return ""
}

// check replays a call from its start, and reports each step that was not allowed.
func (a *auditor) check(lines []line) (reached *progress, unheard []string, allowed bool) {
	var earned replay
	reached, allowed = &progress{}, true
	for _, l := range lines {
		for _, step := range l.Steps {
			if breach := earned.take(a.rulebook, l.Entry, step); breach != "" {
				allowed = false
				a.report.add(ruleNotAllowed.At(l.Pos, "on call %s, %s", prose.Quote(l.Call), breach))
			}
			reached.take(step, earned.standing)
		}
	}
	return reached, earned.notices.unheard(), allowed
}

// reportGap reports the first number that a call lacks.
func (a *auditor) reportGap(lines []line) {
	for i, l := range lines {
		if l.N != i+1 {
			a.report.add(ruleMissingLine.At(l.Pos, "call %s lacks %s before this one, from number %d: removed, in a log that was not given, or lost in a crash",
				prose.Quote(l.Call), prose.Count(l.N-i-1, "line"), i+1))
			return
		}
	}
}

func (a *auditor) listUnheard(id callID, notices []string) {
	if len(notices) == 0 {
		return
	}
	r := a.report
	r.WithUnheard++
	if a.AllUnheard || len(r.Unheard) < maxListed {
		r.Unheard = append(r.Unheard, Unheard{id.id, time.Unix(id.began, 0).UTC(), notices})
	}
}
