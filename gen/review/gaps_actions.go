package review

import (
	"slices"
	"time"

	"disclosegen/guard/policy"
	"disclosegen/spec/reach"
)

// actionGap is a way round an action's rules.
type actionGap struct {
	lead, general string
	// find returns whether an action has the gap, and in what, unless that is all of it.
	find func(*action) (where text, found bool)
}

func (v *view) actionGaps() []text {
	return each([]actionGap{
		{"A detail that is not on file does not wait.", "A recent record must wait, but one that is unlike any on file need not.", avoidableWaits},
		{"A new record counts at once.", "Being on file earns trust, even if the record was added minutes ago.", v.newRecordsTrusted},
		{"A limit applies to each request.", "Several smaller requests are not added up.", splittableLimits},
		{"A reply can give a fact away.", "A caller who may not hear it can tell whether a rule about it applied.", v.inferableFields},
		{"A reply shows what is on file.", "A caller who may make the request can test a guess.", v.testableRecords},
		{"A reworded request can be done again.", "The caller is first told of the earlier one.", rewordableInputs},
		{"Some requests can be repeated freely.", "They are not marked as irreversible, so nothing checks for duplicates.", unmarked},
	}, v.tellGap)
}

// tellGap names together the actions that have a gap in the same thing.
func (v *view) tellGap(g actionGap) text {
	var places []text
	actionsAt := map[string][]text{}
	for _, a := range v.actions {
		if where, found := g.find(a); found {
			key := where.String()
			if actionsAt[key] == nil {
				places = append(places, where)
			}
			actionsAt[key] = append(actionsAt[key], a.named())
		}
	}
	places = each(places, func(where text) text {
		return joined(present([]text{where, allOf(actionsAt[where.String()])}), "", " in ")
	})
	return gapIn(joined(places, "; ", "; and "), g.lead, g.general+" This affects %.")
}

func avoidableWaits(a *action) (text, bool) {
	return a.inputsWhere(func(in *policy.Input) bool { return in.CoolingOff() > 0 && a.with(in, stated).Ruling == policy.Allow })
}

func (v *view) newRecordsTrusted(a *action) (text, bool) {
	return a.inputsWhere(func(in *policy.Input) bool {
		if in.Provenance.OnFile == nil || in.CoolingOff() > 0 || a.Protective {
			return false
		}
		added := *a.from(in, onFile)
		for row, w := range a.When {
			if a.scope.Implies(justAdded(in.Record), w.Test) {
				added.implied = append(slices.Clip(added.implied), row)
			}
		}
		return slices.ContainsFunc(v.states, func(s reach.State) bool { return a.allows(s, &added) && !a.allows(s, a.from(in, stated)) })
	})
}

// justAdded holds if a record was put on file a minute ago.
func justAdded(record string) policy.Test {
	return policy.Within{Subject: policy.Subject{Changed: record}, Period: time.Minute}
}

// testableRecords leaves out those that the caller could hear anyway.
func (v *view) testableRecords(a *action) (text, bool) {
	return a.inputsWhere(func(in *policy.Input) bool {
		return in.Provenance.OnFile != nil && slices.ContainsFunc(v.states, func(s reach.State) bool {
			return s.Stage < v.Record(in.Record).Speak && a.testsGuess(s, in)
		})
	})
}

// testsGuess reports whether a right guess at a record can get another reply than a wrong one. That can be so
// short of the tier for one on file: a wrong guess needs more, or is refused since it is only enough to look for.
func (a *action) testsGuess(s reach.State, in *policy.Input) bool {
	r := a.scope.Policy.Record(in.Record)
	foundByPart := slices.ContainsFunc(r.Parts, func(part string) bool { return !slices.Contains(r.Match, part) && !slices.Contains(r.Optional, part) })
	return a.showsFile(s, in) || a.tellsApart(s, a.from(in, onFile), a.from(in, stated)) ||
		foundByPart && s.HasCustomer() && a.hearsVerdict(s, a.Tier) && a.answers(s)
}

func splittableLimits(a *action) (text, bool) {
	return a.inputsWhere(func(in *policy.Input) bool {
		if !in.Type.Numeric() || a.Totalled()[in.Name] > 0 {
			return false
		}
		subject := policy.Subject{Input: in.Name}
		huge := policy.Case{subject: in.Type.Parse("999999999")}
		return in.Max != "" || slices.ContainsFunc(a.When, func(w *policy.When) bool { return tests(w, subject) && w.Test.Holds(huge.Facts) })
	})
}

func tests(w *policy.When, s policy.Subject) bool { return slices.Contains(w.Test.Subjects(), s) }

func rewordableInputs(a *action) (text, bool) {
	return a.inputsWhere(func(in *policy.Input) bool {
		free := in.Type == policy.TypeList || in.Record == "" && !in.Typed()
		return a.Irreversible && !a.Protective && (free || in.Record != "" && a.with(in, stated).Ruling == policy.Allow)
	})
}

// unmarked leaves out an action that only tells the caller something, or only protects them.
func unmarked(a *action) (text, bool) {
	return text{}, !a.Irreversible && !a.Protective && (len(a.Returns) == 0 || len(a.Saves) > 0)
}

func (v *view) inferableFields(a *action) (text, bool) {
	var ways []text
	for _, c := range a.circumstances {
		if c.when != nil && slices.ContainsFunc(v.states, func(s reach.State) bool {
			unheard := slices.ContainsFunc(c.when.Test.Subjects(), func(subject policy.Subject) bool {
				f := v.Field(subject.Field)
				return f != nil && f.InProfile() && (!hearsField(s, f) || f.Unless != nil)
			})
			return unheard && a.tellsApart(s, nil, &c)
		}) {
			ways = append(ways, phrase("whether %", a.briefly(c.when)))
		}
	}
	return allOf(ways), len(ways) > 0
}

// tellsApart reports whether a caller gets another reply in one circumstance than in another.
func (a *action) tellsApart(s reach.State, one, other *circumstance) bool {
	if !a.answers(s) {
		return false
	}
	first, second := a.decide(s, one), a.decide(s, other)
	return first.Ruling != second.Ruling || first.Ruling == policy.StepUp && first.Needs != second.Needs || a.ownLine(first) != a.ownLine(second)
}

// ownLine returns the line of the when row that holds a request up, if there is one.
func (a *action) ownLine(v policy.Verdict) policy.Text {
	if v.Basis != policy.ByWhen || v.Ruling == policy.Allow {
		return ""
	}
	return a.When[v.Index].Say
}

func (a *action) inputsWhere(test func(*policy.Input) bool) (text, bool) {
	found := present(each(a.Inputs, func(in *policy.Input) text { return when(test(in), theInput(in)) }))
	return allOf(found), len(found) > 0
}
