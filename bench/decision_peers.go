package main

import (
	"fmt"
	"strings"

	"disclosegen/templates/guard/policy"

	"cel.dev/cel-go/cel"
	celtypes "cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"github.com/cedar-policy/cedar-go"
)

// Each peer gets its best case: one precompiled policy for each action, chosen by
// index, with integer attributes that are built before the clock starts.

// conditions returns when an action is refused, needs a step up and is cooling
// off, in the syntax that CEL and Cedar share. Attribute names take a prefix.
func conditions(a *policy.Action, prefix string) (refuse, stepUp, coolOff string) {
	var refusals, stepUps, coolOffs []string
	stepUps = append(stepUps, fmt.Sprintf("%stier < %d", prefix, a.Tier))
	for _, in := range a.Inputs {
		is := func(source policy.Source) string { return fmt.Sprintf("%s%s == %d", prefix, in.Name, source) }
		undated := in.Provenance.OnFile.Needs()
		if in.CoolingOff() > 0 {
			undated = in.Provenance.Unknown.Needs()
		}
		for source, tier := range []policy.Tier{policy.SourceStated: in.Provenance.Stated.Needs(), policy.SourceDated: in.Provenance.OnFile.Needs(), policy.SourceUndated: undated} {
			if tier == policy.Never {
				refusals = append(refusals, is(policy.Source(source)))
			} else if tier > a.Tier {
				stepUps = append(stepUps, fmt.Sprintf("%s && %stier < %d", is(policy.Source(source)), prefix, tier))
			}
		}
		coolOffs = append(coolOffs, fmt.Sprintf("%s && %s%s_age < %d", is(policy.SourceDated), prefix, in.Name, in.CoolingOff()))
	}
	return strings.Join(refusals, " || "), strings.Join(stepUps, " || "), strings.Join(coolOffs, " || ")
}

var attributeNames = []string{"tier", "card", "card_age", "address", "address_age"}

func attributes(q question) []int64 {
	card, address := q.evidence.Inputs[0], q.evidence.Inputs[1]
	return []int64{int64(q.held), int64(card.Source), int64(card.Age), int64(address.Source), int64(address.Age)}
}

// celAttributes is an activation that needs no map.
type celAttributes [5]ref.Val

func (a *celAttributes) Parent() cel.Activation { return nil }

func (a *celAttributes) ResolveName(name string) (any, bool) {
	switch name {
	case "tier":
		return a[0], true
	case "card":
		return a[1], true
	case "card_age":
		return a[2], true
	case "address":
		return a[3], true
	}
	return a[4], name == "address_age"
}

func celEngine(p *policy.Policy, list []question) func(i int) int {
	var variables []cel.EnvOption
	for _, name := range attributeNames {
		variables = append(variables, cel.Variable(name, cel.IntType))
	}
	env := must(cel.NewEnv(variables...))
	programs := make([]cel.Program, len(p.Actions))
	for i := range p.Actions {
		refuse, stepUp, coolOff := conditions(p.Actions[i], "")
		ast, issues := env.Compile(fmt.Sprintf("%s ? %d : %s ? %d : %s ? %d : %d",
			refuse, policy.Refuse, stepUp, policy.StepUp, coolOff, policy.CoolOff, policy.Allow))
		check(issues.Err())
		programs[i] = must(env.Program(ast, cel.EvalOptions(cel.OptOptimize)))
	}
	activations := make([]celAttributes, len(list))
	for i, q := range list {
		for j, value := range attributes(q) {
			activations[i][j] = celtypes.Int(value)
		}
	}
	return func(i int) int {
		value, _, err := programs[list[i].action].Eval(&activations[i])
		check(err)
		return int(value.(celtypes.Int))
	}
}

func cedarEngine(p *policy.Policy, list []question) func(i int) bool {
	policies := make([]*cedar.PolicySet, len(p.Actions))
	for i := range p.Actions {
		refuse, stepUp, coolOff := conditions(p.Actions[i], "context.")
		source := fmt.Sprintf("permit (principal, action, resource) unless { %s || %s || %s };", refuse, stepUp, coolOff)
		policies[i] = must(cedar.NewPolicySetFromBytes("policy.cedar", []byte(source)))
	}
	requests := make([]cedar.Request, len(list))
	for i, q := range list {
		context := cedar.RecordMap{}
		for j, value := range attributes(q) {
			context[cedar.String(attributeNames[j])] = cedar.Long(value)
		}
		requests[i].Context = cedar.NewRecord(context)
	}
	entities := cedar.EntityMap{}
	return func(i int) bool {
		decision, _ := cedar.Authorize(policies[list[i].action], entities, requests[i])
		return decision == cedar.Allow
	}
}
