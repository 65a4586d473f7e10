package check

import (
	"strings"

	"disclosegen/guard/policy"
	"disclosegen/spec"
)

// checkWording warns where a caller would hear a default that had too little to go on.
func (c *checker) checkWording() {
	if c.Currency != "" && c.Words.Money.Many == "" {
		c.report(spec.RuleUnclearWording, path{"currency"},
			`is %s, which has no built-in name in this language, so a caller would hear its letters; write words: money: many: "{n} ..."`, c.Currency)
	}
	for _, a := range c.Actions {
		c.checkRepeatedCurrency(a)
		if !c.English() {
			continue // the untranslated rule asks for every line
		}
		usesName := a.Irreversible && a.Say[policy.LineReadBack] == ""
		if usesName && a.AsVerb() == "" && a.Label == "" {
			c.report(spec.RuleUnclearWording, actionPath(a), `is read back only as "your %s request"; add a label that says what it does, such as "order a new card"`, c.Called("", a.Name))
		}
		for _, in := range a.Inputs {
			if in.Ask.AsksInGeneralWords() && !c.Written("actions", a.Name, "inputs", in.Name, "ask") {
				c.report(spec.RuleUnclearWording, actionPath(a, "inputs", in.Name), "is asked for with %q; add an ask", in.Ask.Sentences()[0])
			}
		}
	}
}

// checkRepeatedCurrency finds "{amount} dollars", which is left over when a decimal becomes money.
func (c *checker) checkRepeatedCurrency(a *policy.Action) {
	unit := strings.TrimSpace(c.Words.Money.Many.Fixed())
	for _, in := range a.Inputs {
		for _, line := range policy.ActionLines {
			if in.Type == policy.TypeMoney && unit != "" && strings.Contains(string(a.Say[line]), "{"+in.Name+"} "+unit) {
				c.report(spec.RuleUnclearWording, actionPath(a, "say", string(line)), "has %q after {%s}, but money is said with its currency; remove the word", unit, in.Name)
			}
		}
	}
}
