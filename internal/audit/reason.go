package audit

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"disclosegen/guard"
	"disclosegen/guard/evidence"
	"disclosegen/guard/policy"
	"disclosegen/internal/prose"
)

// reasons has the rules that mean the same in every spec.
var reasons = map[string]string{
	"closed":     "the call had closed",
	"notice":     "a notice had not been heard",
	"roles":      "the caller's role does not allow it",
	"backend":    "the backend refused it",
	"quote":      "the customer had asked for too many quotes",
	"ledger":     "the customer has too many recent requests",
	"lockout":    "the customer was locked after too many wrong answers, or had been sent too many codes",
	"sent_to":    "there was nowhere that a code could be sent",
	"number":     "the calling number had tried too many accounts",
	"protective": "the caller had made too many such requests without passing a check",
	"speak":      "the caller had not passed the checks that it needs",
}

// reason says why a step was not allowed, with the key of the spec that decided. It is "" for a step that was.
func (b *rulebook) reason(s evidence.Step) string {
	denials := []guard.Result{guard.ResultRefused, guard.ResultCoolingOff, guard.ResultStepUpRequired, guard.ResultDeclined}
	if !slices.Contains(denials, guard.Result(s.Result)) || s.Rule == "" {
		return ""
	}
	why := cmp.Or(reasons[s.Rule], b.actionReason(s), b.unlessReason(s))
	return strings.TrimSpace(why + " (rule " + s.Rule + ")")
}

func (b *rulebook) actionReason(s evidence.Step) string {
	a := b.policy.Action(s.Name)
	if a == nil {
		return ""
	}
	path := strings.Split(s.Rule, ".")
	switch {
	case s.Rule == "tier":
		return "it needs the tier " + b.policy.TierName(a.Tier)
	case len(path) < 2:
	case path[0] == "declines":
		return "it gave the reason " + words(path[1])
	case path[0] == "when":
		if i := slices.IndexFunc(a.When, func(w *policy.When) bool { return w.Name == path[1] }); i >= 0 {
			return b.describe(a, a.When[i].Test)
		}
	case path[0] == "inputs" && a.Input(path[1]) != nil:
		return inputReason(a.Input(path[1]), path[len(path)-1])
	}
	return ""
}

func inputReason(in *policy.Input, key string) string {
	input := "the " + cmp.Or(in.Label, words(in.Name))
	switch key {
	case "cooling_off":
		return input + " on file was added or changed in the last " + prose.Duration(in.CoolingOff())
	case "stated":
		return input + " was not on file"
	case "unknown":
		return input + " on file has no date"
	case "on_file":
		return input + " was on file"
	}
	return input + " was not a value that the spec allows"
}

func (b *rulebook) unlessReason(s evidence.Step) string {
	var rows []*policy.Condition
	if f := b.policy.Factor(s.Name); f != nil {
		rows = f.Unless
	} else if f := b.policy.Field(s.Name); f != nil {
		rows = f.Unless
	} else if stage, known := b.policy.StageNamed(s.Name); known {
		rows = b.policy.Stages[stage].Unless
	}
	if i := slices.IndexFunc(rows, func(c *policy.Condition) bool { return "unless."+c.Name == s.Rule }); i >= 0 {
		return b.describe(nil, rows[i].Test)
	}
	return ""
}

func (b *rulebook) describe(a *policy.Action, test policy.Test) string {
	var c clause
	test.Describe(policy.Scope{Policy: b.policy, Action: a}, &c)
	return c.String()
}

// clause is a [policy.ClauseWriter] of plain text.
type clause struct{ strings.Builder }

func (c *clause) Words(text string)      { c.WriteString(text) }
func (c *clause) IfUnknown(text string)  { c.WriteString(text) }
func (c *clause) Quote(text string)      { c.WriteString(`"` + text + `"`) }
func (c *clause) Period(d time.Duration) { c.WriteString(prose.Duration(d)) }

func (c *clause) Name(s policy.Subject) {
	c.WriteString(words(strings.ReplaceAll(cmp.Or(s.Input, s.Field, s.Quote, s.Changed, s.Total, s.Stated), ".", "_")))
}
