// Package check applies the rules that relate one part of a spec to another.
package check

import (
	"fmt"
	"slices"
	"strings"

	"disclosegen/guard/policy"
	"disclosegen/internal/prose"
	"disclosegen/spec"
	"disclosegen/spec/reach"
)

type checker struct {
	*spec.Spec
	findings spec.Findings
}

// Spec runs each rule for which enough of the spec could be read, so that one
// mistake is not reported again as its consequences.
func Spec(s *spec.Spec) spec.Findings {
	c := &checker{Spec: s}
	for _, a := range c.Actions {
		if a.Protective {
			c.checkProtective(a)
		} else {
			c.checkProvenanceOrder(a)
		}
		for _, w := range a.When {
			c.checkWhen(a, w)
		}
	}
	for _, f := range c.Fields {
		c.checkUnless(f)
	}
	c.checkIdentifier()
	c.checkQuestions()
	c.checkRoles()
	c.checkExits()
	c.checkFormerNames()
	c.checkTranslation()
	c.checkReadBacks()
	if s.Unread.Stages || !c.checkStageOrder() {
		return c.findings
	}
	nameKnown := c.checkMatch(s.Unread.Fields)
	c.checkRecordStages()
	c.checkMemory()
	c.checkComparedFields()
	c.checkTexts(nameKnown)
	if tiersRise := c.checkStageTiers(); !tiersRise || !nameKnown || s.Unread.Reach {
		return c.findings
	}
	states := reach.All(s.Policy)
	c.checkReach(states)
	c.checkActionLines()
	c.checkExitLines()
	c.checkServiceName()
	c.checkLaundering(states)
	return c.findings
}

// path is the keys that lead to something in a spec.
type path []string

func (p path) String() string {
	keys := slices.Clone(p)
	for i, key := range keys {
		keys[i] = prose.Shorten(key)
	}
	return strings.Join(keys, ".")
}

func actionPath(a *policy.Action, keys ...string) path {
	return slices.Concat(path{"actions", a.Name}, keys)
}

func rowPath(a *policy.Action, in *policy.Input, keys ...string) path {
	return append(path{"actions", a.Name, "inputs", in.Name, "provenance"}, keys...)
}

// report adds a finding at a path, which starts the message.
func (c *checker) report(rule spec.Rule, at path, format string, args ...any) {
	c.findings = append(c.findings, rule.At(c.At(at...), "%s %s", at, fmt.Sprintf(format, args...)))
}

// row is a provenance row with its key.
type row struct {
	key string
	*policy.Row
}

// rowsOf returns the rows that an input has, from the best known value to the least.
func rowsOf(in *policy.Input) []row {
	rows := []row{{"on_file", in.Provenance.OnFile}, {"stated", in.Provenance.Stated}, {"unknown", in.Provenance.Unknown}}
	return slices.DeleteFunc(rows, func(r row) bool { return r.Row == nil })
}
