package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"disclosegen/guard/policy"
	"disclosegen/spec"
	"disclosegen/spec/reach"
)

// Laundering turns a value that a caller states into one that the spec trusts.
// A spec trusts a record in two places: an on_file row, and a factor's sent_to.
// The first is an end in itself. The second raises the caller, who can then save
// more, so chains run through codes. Each such place that some honest state can
// exploit is one finding, which follows the chain to its worst end.

// exploit is a takeover that has just used a place where a record is trusted.
type exploit struct {
	takeover
	saving saving
	gains  policy.Tier

	factor *policy.Factor // or else
	action *policy.Action
	input  *policy.Input
}

type launderer struct {
	*checker
	actions []*policy.Action // those that were read in full
	top     policy.Tier
}

func (c *checker) checkLaundering(states []reach.State) {
	l := launderer{c, slices.DeleteFunc(slices.Clone(c.Actions), isUnread), ceilingOf(states).request}
	states = slices.DeleteFunc(slices.Clone(states), func(s reach.State) bool { return !s.HasCustomer() })
	for _, state := range states {
		states = append(states, state.InRoles(c.Policy)...)
	}
	slices.SortStableFunc(states, func(a, b reach.State) int { return cmp.Compare(a.RequestTier(), b.RequestTier()) })
	tried, reported := map[position]bool{}, map[string]bool{}
	for _, state := range states {
		t := takeover{policy: c.Policy, state: state, start: state.RequestTier(), held: state.RequestTier()}
		if tried[t.position()] {
			continue
		}
		tried[t.position()] = true
		for _, step := range state.Steps {
			t = t.then("%s", step)
		}
		for _, first := range l.exploits(t) {
			if at := first.trustedAt(); !reported[at.String()] {
				reported[at.String()] = l.reportExploit(at, first, t.start)
			}
		}
	}
}

func isUnread(a *policy.Action) bool {
	return a.Tier == spec.Unreadable ||
		slices.ContainsFunc(a.Inputs, func(in *policy.Input) bool {
			return in.Type == "" && in.Record == "" || slices.ContainsFunc(rowsOf(in), func(row row) bool { return row.Tier == spec.Unreadable })
		}) ||
		slices.ContainsFunc(a.When, func(w *policy.When) bool { return w.Tier == spec.Unreadable || w.Test == nil })
}

// trustedAt returns the key that trusts the saved value.
func (e exploit) trustedAt() path {
	if e.factor != nil {
		return path{"factors", e.factor.Name, "sent_to"}
	}
	return rowPath(e.action, e.input, "on_file")
}

// reportExploit reports one, unless when rows keep it from leading anywhere.
func (l launderer) reportExploit(at path, first exploit, start policy.Tier) bool {
	whole, leadsSomewhere := l.furthest(first)
	if !leadsSomewhere {
		return false
	}
	steps := make([]string, len(whole.steps))
	for i, step := range whole.steps {
		steps[i] = fmt.Sprintf("(%d) %s", i+1, step)
	}
	s := first.saving
	otherwise := fmt.Sprintf("raise %s to %q", rowPath(s.action, s.input, "stated", "tier"), l.TierName(first.gains))
	if s.role != "" && first.factor != nil {
		otherwise = fmt.Sprintf("take %q out of %s", s.role, path{"actions", s.action.Name, "roles"})
	}
	l.report(spec.RuleProvenanceLaundering, at,
		"trusts any %s on file, even one saved a moment ago, so a caller who can earn only tier %s does this: %s; add a cooling_off here, such as cooling_off: days: 30, or %s",
		s.input.Record, l.TierName(start), strings.Join(steps, ", "), otherwise)
	return true
}

// savings returns the ways to save each record, less those that only change more
// than an earlier way, and so trip more when rows.
func (l launderer) savings(t takeover) map[string][]saving {
	ways := map[string][]saving{}
	for _, a := range l.actions {
		for _, in := range a.Inputs {
			if !slices.Contains(a.Saves, in.Name) || !t.passes(in.Provenance.Stated) || !t.state.MayAsk(l.Policy, a) || !t.permits(a) {
				continue
			}
			way := saving{a, in, t.state.Role, []string{in.Record}}
			for _, other := range a.Inputs {
				if slices.Contains(a.Saves, other.Name) && !t.passes(other.Provenance.OnFile) {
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
		if f.SentTo == nil || f.SentTo.CoolingOff > 0 {
			continue
		}
		for _, way := range ways[f.SentTo.Record] {
			if next, possible := t.save(way).receive(f); possible {
				found = append(found, exploit{takeover: next, saving: way, gains: f.Grants, factor: f})
			}
		}
	}
	for _, a := range l.actions {
		for _, in := range a.Inputs {
			// A protective action only makes things safer, whoever's record it is given.
			if !t.passes(in.Provenance.OnFile) || in.CoolingOff() > 0 || a.Protective || !t.state.MayAsk(l.Policy, a) {
				continue
			}
			gains, otherwise := l.ifStated(a, in, t.held)
			if t.held >= gains {
				continue
			}
			for _, way := range ways[in.Record] {
				if next := t.save(way); next.permits(a) {
					next = next.then("runs %s with that %s as on_file, though a stated one %s", a.Name, in.Record, otherwise)
					found = append(found, exploit{takeover: next, saving: way, gains: gains, action: a, input: in})
					break
				}
			}
		}
	}
	return found
}

// ifStated returns the tier that a stated value for an input can need, and says what comes of one.
func (l launderer) ifStated(a *policy.Action, in *policy.Input, held policy.Tier) (needs policy.Tier, outcome string) {
	needs, where := in.Provenance.Stated.Needs(), ""
	if w := reach.DodgedBySaving(policy.Scope{Policy: l.Policy, Action: a}, in, held); w != nil && w.Tier > needs {
		needs, where = w.Tier, " under the when row "+w.Name
	}
	if needs == policy.Never {
		return l.top, "is refused" + where
	}
	return needs, "needs " + l.TierName(needs) + where
}

// furthest follows an exploit to the shortest call that gets the highest tier's worth.
func (l launderer) furthest(first exploit) (best takeover, found bool) {
	var worth policy.Tier
	seen := map[position]bool{first.position(): true}
	for queue := []exploit{first}; len(queue) > 0; queue = queue[1:] {
		e := queue[0]
		end, gains := e.takeover, e.gains
		if e.factor != nil {
			end, gains = l.bestUse(e.takeover)
			for _, next := range l.exploits(e.takeover) {
				if next.factor == nil || !seen[next.position()] {
					seen[next.position()] = true
					queue = append(queue, next)
				}
			}
		}
		if gains > worth {
			best, worth = end, gains
		}
	}
	return best, worth > 0
}

// bestUse ends a takeover with the best use of the tier that it has gained, and
// returns that use's tier. That is 0 if when rows block every use.
func (l launderer) bestUse(t takeover) (end takeover, worth policy.Tier) {
	blocked, best := false, 0
	for _, a := range l.actions {
		needs, how := t.mostDemanding(a)
		switch {
		case needs <= t.start, !t.state.MayAsk(l.Policy, a):
		case !t.permits(a):
			blocked = true
		case severity(a, needs) > best:
			end, worth, best = t.then("runs %s%s, which needs %s", a.Name, how, l.TierName(needs)), needs, severity(a, needs)
		}
	}
	if stage := l.Stages[t.state.Stage]; max(worth, t.start) < stage.Tier {
		return t.then("reaches %s and hears its fields", stage.Name), stage.Tier
	}
	if worth == 0 && !blocked {
		return t, t.held // a team's own skills can need the tier
	}
	return end, worth
}

// severity orders uses by tier, then irreversible first, then those whose own
// tier it is.
func severity(a *policy.Action, needs policy.Tier) int {
	score := 4 * int(needs)
	if a.Irreversible {
		score += 2
	}
	if a.Tier == needs {
		score++
	}
	return score
}
