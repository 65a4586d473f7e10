package check

import (
	"slices"

	"disclosegen/guard"
	"disclosegen/guard/policy"
	"disclosegen/internal/prose"
	"disclosegen/spec"
	"disclosegen/spec/words"
)

// checkExits makes sure that each exit can be reached, and that no two are started in the same way.
func (c *checker) checkExits() {
	byKey, byPhrase := map[string]string{}, map[string]string{}
	for _, e := range c.Exits {
		at := path{"exits", e.Name}
		if slices.Contains(guard.HandoffReasons(nil), e.Name) {
			c.report(spec.RuleNameClash, at, "has the name of one of a hand-off's own reasons, so the backend could not tell them apart; rename it")
		}
		if other, taken := byKey[e.Key]; taken && e.Key != "" {
			c.report(spec.RuleNameClash, append(at, "key"), "is %s, which already starts %s; choose another key", e.Key, other)
		}
		byKey[e.Key] = e.Name
		for _, phrase := range e.Phrases {
			switch other, taken := byPhrase[folded(phrase)]; {
			case phrase == "":
			case folded(phrase) == "":
				c.report(spec.RuleSchema, append(at, "phrases"), "has %s, which has no word that a caller could say; remove it", prose.Quote(phrase))
			case taken && other != e.Name:
				c.report(spec.RuleNameClash, append(at, "phrases"), "has %s, which already starts %s; remove it from one of them", prose.Quote(phrase), other)
			}
			byPhrase[folded(phrase)] = e.Name
		}
		if !e.OpenToAnyone() && len(c.actionsLeadingTo(e)) == 0 && e.Then != "" && !c.hasUnreadExit() {
			c.report(spec.RuleNoEffect, at, "has no effect, because nothing starts it; add an about, phrases or a key, or name it in the exit of an action or a when row")
		}
	}
	for _, a := range c.Actions {
		for _, w := range a.When {
			if a.Protective && w.Exit != "" {
				c.report(spec.RuleNotProtective, actionPath(a, "when", w.Name, "exit"), "would tell a stranger that the row holds, which the noted line hides; remove it")
			}
		}
	}
}

func (c *checker) actionsLeadingTo(e *policy.Exit) (actions []*policy.Action) {
	for _, a := range c.Actions {
		if a.Exit == e.Name || slices.ContainsFunc(a.When, func(w *policy.When) bool { return w.Exit == e.Name }) {
			actions = append(actions, a)
		}
	}
	return actions
}

// hasUnreadExit reports whether an action or a row names an exit that could not be found.
func (c *checker) hasUnreadExit() bool {
	return slices.ContainsFunc(c.Actions, func(a *policy.Action) bool {
		unread := func(w *policy.When) bool { return w.Exit == "" && c.Written(actionPath(a, "when", w.Name, "exit")...) }
		return a.Exit == "" && c.Written(actionPath(a, "exit")...) || slices.ContainsFunc(a.When, unread)
	})
}

// exitStage returns the first stage at which a call can take an exit.
func (c *checker) exitStage(e *policy.Exit) policy.StageID {
	actions := c.actionsLeadingTo(e)
	if e.OpenToAnyone() || len(actions) == 0 {
		return policy.Always
	}
	first := policy.StageID(policy.Never)
	for _, a := range actions {
		if a.Tier == spec.Unreadable {
			return spec.Unreadable
		}
		stage, _ := c.stageOf(a)
		first = min(first, stage)
	}
	return first
}

func (c *checker) checkExitLines() {
	for _, e := range c.Exits {
		stage := c.exitStage(e)
		for key, text := range map[string]policy.Text{"say": e.Say, "transfer_failed": e.TransferFailed} {
			switch at := (path{"exits", e.Name, key}); stage {
			case spec.Unreadable:
			case policy.Always:
				c.checkForAnyone(text, at)
			default:
				c.checkSpoken(text, stage, "at "+c.StageName(stage), at)
			}
		}
	}
}

// untranslatedExits lists the built-in exits whose line would be in English.
func (c *checker) untranslatedExits() (names []string) {
	if _, translated := words.Exits(c.Language); translated {
		return nil
	}
	for _, name := range policy.BuiltInExits {
		if c.Exit(name) != nil && !c.Written("exits", name, "say") {
			names = append(names, name)
		}
	}
	return names
}
