package review

import (
	"slices"

	"disclosegen/spec/reach"
	"disclosegen/templates/guard/policy"
)

// actionGap is a way round an action's rules.
type actionGap struct {
	lead, general string
	// find returns whether an action has the gap, and in what, unless that is all of it.
	find func(*action) (where text, found bool)
}

func (v *view) actionGaps() []text {
	return each([]actionGap{
		{"A stated value does not wait.", "A cooling-off holds back a recent record and its near misses, but not a value that is unlike any on file.", v.avoidableWaits},
		{"A new record counts at once.", "Being on file earns trust even if the record was added minutes ago, by any channel.", newRecordsTrusted},
		{"A limit applies to each request.", "Several smaller requests are not added up.", splittableLimits},
		{"A result can give a field away.", "A caller who may not hear a field can tell from the answer whether a rule about it applied.", v.inferableFields},
		{"A result shows what is on file.", "A caller who holds the action's tier can test a guess.", testableRecords},
		{"A reworded request can be approved again.", "Case, spacing and punctuation make no new request. Other words do, after a read-back that tells of the earlier one.", rewordableInputs},
		{"Some actions can be repeated freely.", "They are not marked irreversible, so there is no read-back and no check for duplicates.", repeatable},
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
			actionsAt[key] = append(actionsAt[key], a.link())
		}
	}
	places = each(places, func(where text) text {
		return joined(present([]text{where, allOf(actionsAt[where.String()])}), "", " in ")
	})
	return gapIn(joined(places, "; ", "; and "), g.lead, g.general+" This affects %.")
}

func anyFound(things []text) (text, bool) { return allOf(things), len(things) > 0 }

func (v *view) avoidableWaits(a *action) (text, bool) {
	var ways []text
	for _, in := range a.Inputs {
		if in.CoolingOff() == 0 {
			continue
		}
		if reworded := a.with(in, stated); reworded.Ruling == policy.Allow {
			ways = append(ways, phrase("%, for a caller at tier %,", code(in.Name), code(v.Tiers[reworded.Needs])))
		}
	}
	return anyFound(ways)
}

func newRecordsTrusted(a *action) (text, bool) {
	return a.inputsWhere(func(in *policy.Input) bool {
		watched := a.tests(policy.Subject{Changed: in.Record})
		return in.Provenance.OnFile != nil && in.CoolingOff() == 0 && !watched && a.with(in, onFile).Needs < a.with(in, stated).Needs
	})
}

func testableRecords(a *action) (text, bool) {
	return a.inputsWhere(func(in *policy.Input) bool {
		return in.Record != "" && (in.CoolingOff() > 0 || a.with(in, onFile).Needs != a.with(in, stated).Needs)
	})
}

func splittableLimits(a *action) (text, bool) {
	return a.inputsWhere(func(in *policy.Input) bool {
		limited := in.Max != "" || a.tests(policy.Subject{Input: in.Name})
		return limited && in.Type != policy.TypeDate
	})
}

func rewordableInputs(a *action) (text, bool) {
	return a.inputsWhere(func(in *policy.Input) bool {
		free := (in.Type == policy.TypeText || in.Type == policy.TypeList) && len(in.Values) == 0
		return a.Irreversible && (free || in.Provenance.Stated != nil)
	})
}

// repeatable leaves out an action that only tells the caller something.
func repeatable(a *action) (text, bool) {
	return text{}, !a.Irreversible && (len(a.Returns) == 0 || len(a.Saves) > 0)
}

func (v *view) inferableFields(a *action) (text, bool) {
	var ways []text
	for _, c := range a.circumstances {
		if c.when == nil {
			continue
		}
		speak := policy.Always // the stage from which all the fields that it tests are spoken
		for _, subject := range c.when.Test.Subjects() {
			if f := v.Field(subject.Field); f != nil {
				speak = max(speak, f.Speak)
			}
		}
		if slices.ContainsFunc(v.states, func(s reach.State) bool {
			held := accessOf(s)
			return s.Stage < speak && a.decide(held, nil) != a.decide(held, &c)
		}) {
			ways = append(ways, phrase("whether %", a.describe(c.when.Test, clauseWriter{knownOnly: true})))
		}
	}
	return anyFound(ways)
}

func (a *action) inputsWhere(test func(*policy.Input) bool) (text, bool) {
	var names []text
	for _, in := range a.Inputs {
		if test(in) {
			names = append(names, code(in.Name))
		}
	}
	return anyFound(names)
}
