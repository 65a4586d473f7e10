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
	calls    map[callID]*call
	finished recentCalls
	runs     runs
}

// Run audits the logs. The error is for a log that could not be read.
func Run(p *policy.Policy, logs []Log, opts Options) (*Report, error) {
	a := &auditor{Options: opts, rulebook: newRulebook(p), report: newReport(p), calls: map[callID]*call{}, runs: runs{}}
	for _, key := range opts.Keys {
		if opts.Customer != "" {
			a.people = append(a.people, key.Person(opts.Customer))
		}
	}
	if err := merge(logs, opts.Keys, a.take); err != nil {
		return nil, err
	}
	unfinished := slices.SortedFunc(maps.Values(a.calls), func(x, y *call) int {
		return cmp.Or(cmp.Compare(x.id.began, y.id.began), cmp.Compare(x.id.id, y.id.id))
	})
	for _, c := range unfinished {
		a.finish(c)
	}
	a.conclude(spec.Pos{File: logs[0].Name})
	return a.report, nil
}

func (a *auditor) take(l line) {
	const progressEvery = 1 << 16
	r := a.report
	if r.Lines++; r.Lines%progressEvery == 0 && a.Progress != nil {
		a.Progress(r.Lines, r.Calls)
	}
	switch {
	case l.fault != nil:
		r.add(*l.fault)
	case l.Entry == nil:
		r.OtherLines[l.other]++
	default:
		a.runs.take(l.Entry)
		a.takeEntry(l)
	}
}

func (a *auditor) takeEntry(l line) {
	switch {
	case l.At.Before(a.Since), l.N > 0 && l.Began < a.Since.Unix():
		a.report.OtherLines["entries of calls that began before --since"]++
	case l.N == 0:
		a.report.OtherLines["signed entries outside any call's chain, such as an operator's"]++
		if slices.ContainsFunc(l.Steps, a.mustBeEarned) {
			a.report.add(RuleUncheckedEntry.At(l.pos, "on call %s, a release or an action has no number, so it was not checked", prose.Quote(l.Call)))
		}
		if a.wants(l.Entry) {
			a.report.Stories = append(a.report.Stories, a.tell([]*evidence.Entry{l.Entry}, "These steps are outside any call's chain, so they were not checked."))
		}
	default:
		a.report.cover(l.At)
		a.chain(l)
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
	for _, why := range slices.Sorted(maps.Keys(r.Unchecked)) {
		r.add(RuleUncheckedCalls.At(pos, "%s not checked: %s", prose.Count(r.Unchecked[why], "call"), why))
	}
	switch changed := r.Faults[RuleChangedLine.ID]; {
	case r.From.IsZero() && changed > 0:
		r.Findings = spec.Findings{RuleNothingChecked.At(pos, "no call's entries were signed with this key, so it is probably not the gate's")}
	case r.Calls == 0 && !r.Findings.Failed():
		r.add(RuleNothingChecked.At(pos, "none of these %s is part of a call under the fingerprint %s", prose.Count(r.Lines, "line"), r.Policy))
	}
}
