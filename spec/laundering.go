package spec

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Laundering turns a value that a caller states into one that the spec trusts.
// A spec trusts a record in two places: an on_file row, and a factor's sent_to.
// The first is an end in itself. The second raises the caller, who can then save
// more, so chains run through codes. Each such place that some honest state can
// exploit is one finding, told through to the most that it leads to.

// exploit is a takeover that has just used a place where a record is trusted.
type exploit struct {
	takeover
	saving saving
	gains  *Tier

	factor *Factor // or else
	action *Action
	input  *Input
}

type launderer struct {
	*checker
	search  Search
	actions []*Action // those that were read in full
	top     *Tier
}

func (c *checker) checkLaundering(states []State) {
	l := launderer{c, c.Search(), slices.DeleteFunc(slices.Clone(c.Actions), (*Action).unresolved), c.ceilingOf(states).request}
	states = slices.DeleteFunc(slices.Clone(states), func(s State) bool { return !s.Standing.HasCustomer() })
	slices.SortStableFunc(states, func(a, b State) int { return cmp.Compare(a.RequestTier().Rank, b.RequestTier().Rank) })
	tried, reported := map[[2]*Tier]bool{}, map[*value]bool{}
	for _, state := range states {
		t := takeover{state: state, start: state.RequestTier(), held: state.RequestTier()}
		if tried[t.standing()] {
			continue
		}
		tried[t.standing()] = true
		for _, step := range state.Steps {
			t = t.then("%s", step)
		}
		for _, first := range l.exploits(t) {
			if at := l.trusting(first); !reported[at] {
				reported[at] = l.tell(at, first)
			}
		}
	}
}

func (a *Action) unresolved() bool {
	return a.Tier == nil ||
		slices.ContainsFunc(a.Inputs, func(in *Input) bool {
			return in.Type == "" && in.Record == nil || slices.ContainsFunc(in.Rows(), func(row *Row) bool { return row.Tier == nil })
		}) ||
		slices.ContainsFunc(a.When, func(w *When) bool { return w.Tier == nil || w.Input == nil && w.Field == nil && w.Changed == nil })
}

func (l launderer) trusting(e exploit) *value {
	if e.factor != nil {
		return l.at("factors", e.factor.Name, "sent_to")
	}
	return l.atRow(e.action, e.input, e.input.OnFile)
}

// tell reports an exploit, unless when rows keep it from leading anywhere.
func (l launderer) tell(at *value, first exploit) bool {
	whole, leadsSomewhere := l.furthest(first)
	if !leadsSomewhere {
		return false
	}
	steps := make([]string, len(whole.steps))
	for i, step := range whole.steps {
		steps[i] = fmt.Sprintf("(%d) %s", i+1, step)
	}
	s := first.saving
	l.fault(ruleProvenanceLaundering, at,
		"trusts any %s on file, even one saved a moment ago, so a caller who can earn only tier %s does this: %s; add a cooling_off here, such as cooling_off: days: 30, or raise %s to %q",
		s.input.Record.Name, first.start.Name, strings.Join(steps, ", "), l.atRow(s.action, s.input, s.input.Stated, "tier").Path(), first.gains.Name)
	return true
}

// savings returns the ways to save each record, less those that only change more
// than an earlier way, and so trip more when rows.
func (l launderer) savings(t takeover) map[*Record][]saving {
	ways := map[*Record][]saving{}
	for _, a := range l.actions {
		for _, in := range a.Inputs {
			if !in.Saved || !t.passes(in.Stated) || !t.permits(a) {
				continue
			}
			way := saving{a, in, []*Record{in.Record}}
			for _, other := range a.Inputs {
				if other.Saved && !t.passes(other.OnFile) {
					way.saves = append(way.saves, other.Record)
				}
			}
			if !slices.ContainsFunc(ways[in.Record], way.savesAllOf) {
				ways[in.Record] = append(ways[in.Record], way)
			}
		}
	}
	for _, record := range t.saved {
		ways[record] = []saving{{}} // nothing more to do
	}
	return ways
}

// exploits returns each way in which one saved value gets the caller more than they hold.
func (l launderer) exploits(t takeover) []exploit {
	var found []exploit
	ways := l.savings(t)
	for _, f := range l.Factors {
		if f.SentTo == nil || f.SentTo.CoolingOff > 0 || t.holds(f.Grants) {
			continue
		}
		state, possible := l.search.Take(t.state, Step{PassesFactor, f})
		if !possible {
			continue
		}
		for _, way := range ways[f.SentTo.Record] {
			next := t.save(way).then("receives %s at that %s and passes it, which grants %s", f.Name, f.SentTo.Record.Name, f.Grants.Name)
			next.state, next.held = state, f.Grants
			found = append(found, exploit{takeover: next, saving: way, gains: f.Grants, factor: f})
		}
	}
	for _, a := range l.actions {
		for _, in := range a.Inputs {
			if !t.passes(in.OnFile) || in.OnFile.CoolingOff > 0 {
				continue
			}
			gains, otherwise := l.top, "is refused"
			if in.Stated != nil {
				gains, otherwise = in.Stated.Tier, "needs "+in.Stated.Tier.Name
			}
			if t.holds(gains) {
				continue
			}
			for _, way := range ways[in.Record] {
				if next := t.save(way); next.permits(a) {
					next = next.then("runs %s with that %s as on_file, though a stated one %s", a.Name, in.Record.Name, otherwise)
					found = append(found, exploit{takeover: next, saving: way, gains: gains, action: a, input: in})
					break
				}
			}
		}
	}
	return found
}

// furthest follows an exploit to the shortest call that gets the highest tier's worth.
func (l launderer) furthest(first exploit) (best takeover, found bool) {
	var worth *Tier
	seen := map[[2]*Tier]bool{first.standing(): true}
	for queue := []exploit{first}; len(queue) > 0; queue = queue[1:] {
		e := queue[0]
		end, gains := e.takeover, e.gains
		if e.factor != nil {
			end, gains = l.prize(e.takeover)
			for _, next := range l.exploits(e.takeover) {
				if next.factor == nil || !seen[next.standing()] {
					seen[next.standing()] = true
					queue = append(queue, next)
				}
			}
		}
		if gains != nil && (worth == nil || below(worth, gains)) {
			best, worth = end, gains
		}
	}
	return best, worth != nil
}

// prize ends a takeover with the best use of the tier that it has gained, and
// returns that use's tier. That is nil if when rows block every use.
func (l launderer) prize(t takeover) (end takeover, worth *Tier) {
	blocked, best := false, 0
	for _, a := range l.actions {
		needs, how := t.mostDemanding(a)
		switch {
		case !below(t.start, needs):
		case !t.permits(a):
			blocked = true
		case gravity(a, needs) > best:
			end, worth, best = t.then("runs %s%s, which needs %s", a.Name, how, needs.Name), needs, gravity(a, needs)
		}
	}
	if stage := t.state.Stage; below(cmp.Or(worth, t.start), stage.Tier) {
		return t.then("reaches %s and hears its fields", stage.Name), stage.Tier
	}
	if worth == nil && !blocked {
		return t, t.held // a team's own skills can need the tier
	}
	return end, worth
}

// gravity orders prizes by tier, then irreversible first, then those whose own
// tier it is.
func gravity(a *Action, needs *Tier) int {
	score := 4 * needs.Rank
	if a.Irreversible {
		score += 2
	}
	if a.Tier == needs {
		score++
	}
	return score
}
