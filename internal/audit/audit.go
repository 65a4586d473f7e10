// Package audit checks decision logs against a spec, and sums up what happened on their calls.
//
// It trusts none of the gate's conclusions. It works out each call's standing again from the
// answers and checks in the log, and holds each release and action to that.
package audit

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"disclosegen/guard/evidence"
	"disclosegen/guard/policy"
	"disclosegen/internal/prose"
	"disclosegen/spec"
)

// Options say what an audit is to keep, beside its counts.
type Options struct {
	Keys []*evidence.Key
	// Since leaves out the calls that began before it.
	Since time.Time
	// Customer or Call chooses the calls whose stories are told.
	Customer, Call string
	// AllUnheard lists every call with an unheard notice, and not only the first of them.
	AllUnheard bool
	// Progress, if it is set, is called now and then with the counts so far.
	Progress func(lines, calls int)
}

// maxListed bounds each list that would otherwise grow with the logs.
const maxListed = 100

// auditor is one audit, while it reads.
type auditor struct {
	Options
	*rulebook
	report   *Report
	people   []string // The customer's hash under each key.
	open     map[callID]*chain
	overflow overflow
	finished recentCalls
	runs     runs
	forked   map[string]bool // The calls in stories that have conflicting entries, which may come after a story is told.
}

// Run audits the logs. The error is for a log that could not be read, or a temporary file that could not be written.
func Run(p *policy.Policy, logs []Log, opts Options) (*Report, error) {
	a := &auditor{Options: opts, rulebook: newRulebook(p), report: newReport(p), open: map[callID]*chain{}, runs: runs{}}
	defer func() { a.overflow.discard() }()
	for _, key := range opts.Keys {
		if opts.Customer != "" {
			a.people = append(a.people, key.Person(opts.Customer))
		}
	}
	if err := merge(logs, opts.Keys, a.take); err != nil {
		return nil, err
	}
	if err := a.finishOpenCalls(); err != nil {
		return nil, err
	}
	a.conclude(spec.Pos{File: logs[0].Name})
	return a.report, nil
}

func (a *auditor) take(l line) error {
	const progressEvery = 1 << 16
	r := a.report
	r.Lines++
	if r.Lines%progressEvery == 0 {
		a.showProgress()
	}
	switch {
	case l.fault != nil:
		r.add(*l.fault)
	case l.Entry == nil:
		r.OtherLines[l.other]++
	case l.At.Before(a.Since), l.N > 0 && l.Began < a.Since.Unix():
		r.OtherLines["entries of calls that began before --since"]++
		a.runs.take(l.Entry)
	case l.N == 0:
		a.takeUnchained(l)
	default:
		r.cover(l.At)
		return a.link(l)
	}
	return nil
}

func (a *auditor) showProgress() {
	if a.Progress != nil {
		a.Progress(a.report.Lines, a.report.Calls)
	}
}

// takeUnchained takes an entry that has no place in a call: an operator's, or one that came after its call's end.
func (a *auditor) takeUnchained(l line) {
	a.report.OtherLines["signed entries outside any call's chain, such as an operator's"]++
	a.runs.take(l.Entry)
	if slices.ContainsFunc(l.Steps, a.mustBeEarned) {
		a.report.add(ruleUncheckedEntry.At(l.Pos, "on call %s, a release or an action is outside the call's chain, so it was not checked", prose.Quote(l.Call)))
	}
	a.tellAlone(l.Entry, "These steps are outside any call's chain, so they were not checked.")
}

// tellAlone makes a story of one entry, if it was asked for.
func (a *auditor) tellAlone(e *evidence.Entry, verdict string) {
	if a.wants(e) {
		a.report.Stories = append(a.report.Stories, a.tell([]*evidence.Entry{e}, verdict))
	}
}

// wants reports whether an entry is part of a story that was asked for.
func (a *auditor) wants(e *evidence.Entry) bool {
	isWanted := func(person string) bool {
		return person == e.Customer || person == e.Caller || slices.ContainsFunc(e.Steps, func(s evidence.Step) bool { return s.ID == person })
	}
	return a.Call != "" && a.Call == e.Call || slices.ContainsFunc(a.people, isWanted)
}

// conclude adds what is known only once everything has been read.
func (a *auditor) conclude(pos spec.Pos) {
	r := a.report
	r.Pending = a.runs.pending()
	slices.SortStableFunc(r.Stories, func(x, y Story) int { return x.Began.Compare(y.Began) })
	for i, story := range r.Stories {
		if a.forked[story.Call] {
			r.Stories[i].Verdict = forkedVerdict
		}
	}
	slices.SortFunc(r.Unheard, func(x, y Unheard) int { return cmp.Or(x.Began.Compare(y.Began), cmp.Compare(x.Call, y.Call)) })
	for _, why := range slices.Sorted(maps.Keys(r.Unchecked)) {
		r.add(ruleUncheckedCalls.At(pos, "%s not checked: %s", prose.Count(r.Unchecked[why], "call"), why))
	}
	switch changed := r.Faults[ruleChangedLine.ID]; {
	case r.From.IsZero() && changed > 0:
		r.Findings = spec.Findings{ruleNothingChecked.At(pos, "no call's entries were signed with this key, so it is probably not the gate's")}
	case r.Calls == 0 && !r.Findings.Failed():
		r.add(ruleNothingChecked.At(pos, "none of these %s is part of a call under the fingerprint %s", prose.Count(r.Lines, "line"), r.Policy))
	}
}
