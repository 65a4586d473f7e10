package review

import (
	"slices"

	"disclosegen/spec"
	"disclosegen/templates/guard"
)

// actionGap is a way round an action's rules.
type actionGap struct {
	lead, general string
	// find tells each way in which an action has the gap. An empty text means
	// that the general words say it all.
	find func(*action) []text
}

func (v *view) actionGaps() []text {
	var gaps []text
	for _, g := range []actionGap{
		{"A cooling-off can be avoided.", "A record that is worded differently no longer matches, so it counts as not on file and does not wait.", v.avoidableWaits},
		{"A new record counts at once.", "Being on file earns trust here even if the record was added minutes ago, by any channel.", newRecordsTrusted},
		{"A limit applies to each request.", "Several smaller requests are not added up.", splittableLimits},
		{"A result can give a field away.", "A caller who may not hear a field can tell from the answer whether a rule about it applied.", v.inferableFields},
		{"A result shows what is on file.", "A caller who holds the action's tier can test a guess.", testableRecords},
		{"A reworded request is a new one.", "The check for duplicates ignores only case and spacing.", rewordableInputs},
		{"Some actions can be repeated freely.", "They are not marked irreversible, so there is no read-back and no check for duplicates.", repeatable},
	} {
		var found []text
		for _, a := range v.actions {
			if ways := g.find(a); len(ways) > 0 {
				ways = present(ways)
				found = append(found, phrase("%%", a.link(), when(len(ways) > 0, phrase(" (%)", joined(ways, "; ", "; ")))))
			}
		}
		gaps = append(gaps, when(found != nil, gap(g.lead, "% This affects %.", plain(g.general), allOf(found))))
	}
	return gaps
}

func (v *view) avoidableWaits(a *action) []text {
	var ways []text
	for i, in := range a.Inputs {
		if coolingOff(in) == 0 {
			continue
		}
		if reworded := a.with(i, stated); reworded.Ruling == guard.Allow {
			ways = append(ways, phrase("a caller at tier % need not wait % for a new %",
				code(v.Tiers[reworded.Needs].Name), duration(coolingOff(in)), code(in.Name)))
		}
	}
	return ways
}

func newRecordsTrusted(a *action) []text {
	return a.inputsWhere(func(i int, in *spec.Input) bool {
		watched := slices.ContainsFunc(a.When, func(w *spec.When) bool { return w.Changed == in.Record })
		return in.OnFile != nil && coolingOff(in) == 0 && !watched && a.with(i, onFile).Needs < a.with(i, stated).Needs
	})
}

func testableRecords(a *action) []text {
	return a.inputsWhere(func(i int, in *spec.Input) bool {
		return in.Record != nil && (coolingOff(in) > 0 || a.with(i, onFile).Needs != a.with(i, stated).Needs)
	})
}

func splittableLimits(a *action) []text {
	return a.inputsWhere(func(_ int, in *spec.Input) bool {
		limited := in.Max != "" || slices.ContainsFunc(a.When, func(w *spec.When) bool { return w.Input == in })
		return limited && in.Type != spec.TypeDate
	})
}

func rewordableInputs(a *action) []text {
	return a.inputsWhere(func(_ int, in *spec.Input) bool {
		free := (in.Type == spec.TypeText || in.Type == spec.TypeList) && len(in.Values) == 0
		return a.Irreversible && (free || in.Stated != nil)
	})
}

// repeatable leaves out an action that only tells the caller something.
func repeatable(a *action) []text {
	saves := slices.ContainsFunc(a.Inputs, func(in *spec.Input) bool { return in.Saved })
	if a.Irreversible || len(a.Returns) > 0 && !saves {
		return nil
	}
	return []text{{}}
}

func (v *view) inferableFields(a *action) []text {
	var ways []text
	for _, c := range a.circumstances {
		if c.when == nil || c.when.Field == nil {
			continue
		}
		if slices.ContainsFunc(v.states, func(s spec.State) bool {
			held := standingOf(s)
			return s.Stage.Rank < c.when.Field.Speak.Rank && a.decide(held, nil) != a.decide(held, &c)
		}) {
			ways = append(ways, phrase("whether % is %", fieldName(c.when.Field), quote(c.when.Is)))
		}
	}
	return ways
}

func (a *action) inputsWhere(test func(int, *spec.Input) bool) []text {
	var names []text
	for i, in := range a.Inputs {
		if test(i, in) {
			names = append(names, code(in.Name))
		}
	}
	return names
}
