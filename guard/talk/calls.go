package talk

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"disclosegen/guard/policy"
	"disclosegen/guard/value"
)

// calls is what one response of the model comes to. Nothing in it is trusted, and nothing
// in it is an error: what cannot be read is left out, or is an invalid input.
type calls struct {
	requests   []asked
	commands   []command
	exit       string
	identifier policy.Answers
	cancel     bool
	withdrawn  int  // the place in the queue of what is cancelled, from 1, if the model has given one
	identifies bool // The model called for it, even if no part of the identifier was whole.
	resume     bool
	leaving    bool // The caller said goodbye, which waits until the rest is done.
}

func (c calls) nothing() bool {
	return c.requests == nil && c.commands == nil && !c.cancel && !c.resume && !c.identifies && c.exit == ""
}

func (c calls) asksOnlyFor(r *request) bool { return len(c.requests) == 1 && c.requests[0].names(r) }

// asked is a request, or a change to one.
type asked struct {
	request
	inputs  map[string]any
	instead bool     // a change of person is for the open request too
	others  []string // the inputs for which the caller wants another record than the one on file
}

func (a asked) names(r *request) bool {
	return a.Action == r.Action && a.Field == r.Field && a.Stage == r.Stage && a.Tier == r.Tier
}

var (
	meaningNames = []string{"yes", "no", "someone_else", "joint_holder", "value", "dont_know", "resend", "wait", "repeat", "cancel", "goodbye", "unclear"}
	meaningKinds = []commandKind{cmdYes, cmdNo, cmdSomeoneElse, cmdJointHolder, cmdValue, cmdDontKnow, cmdResend, cmdWait, cmdRepeat, cmdCancel, cmdGoodbye, cmdNoMatch}
)

func readCalls(p *policy.Policy, given []ToolCall) (c calls) {
	for _, call := range given[:min(len(given), 2*maxQueue)] {
		args := arguments(call.Arguments)
		word := func(name string) string { return strings.TrimSpace(fmt.Sprint(orEmpty(args[name]))) }
		_, isStage := p.StageNamed(word("stage"))
		_, isTier := p.TierNamed(word("tier"))
		switch a := p.Action(call.Name); {
		case a != nil:
			c.add(readAction(p, a, args))
		case call.Name == ToolAnswer:
			m := command{kind: cmdNoMatch, source: fromModel, value: word("value")}
			if i := slices.Index(meaningNames, strings.ToLower(word("meaning"))); i >= 0 {
				m.kind = meaningKinds[i]
			}
			if m.kind == cmdCancel {
				c.cancel = true
				c.withdrawn, _ = strconv.Atoi(m.value)
			} else {
				c.commands = append(c.commands, m)
			}
		case call.Name == ToolIdentify:
			c.identifier, c.identifies = readIdentifier(p, args), true
		case call.Name == ToolPerson:
			c.commands = append(c.commands, command{kind: cmdPerson, source: fromModel})
		case call.Name == ToolField && p.Field(word("field")) != nil:
			c.add(asked{request: request{Field: word("field")}})
		case call.Name == ToolNeed && isStage:
			c.add(asked{request: request{Stage: word("stage")}})
		case call.Name == ToolNeed && isTier:
			c.add(asked{request: request{Tier: word("tier")}})
		case call.Name == ToolActFor && len(p.Roles) > 0:
			c.add(asked{request: request{ActFor: true, Who: clip(word("who"))}, instead: args["instead"] == true})
		case call.Name == ToolExit && chosenByModel(p.Exit(word("name"))) && c.exit != policy.ExitEmergency:
			c.exit = word("name")
		case call.Name == ToolResume:
			c.resume = true
		}
	}
	// A goodbye would drop what came with it, as in "stop calling me, goodbye".
	if c.requests != nil || slices.ContainsFunc(c.commands, func(m command) bool { return m.kind != cmdGoodbye }) {
		rest := slices.DeleteFunc(c.commands, func(m command) bool { return m.kind == cmdGoodbye })
		c.commands, c.leaving = rest, len(rest) < len(c.commands)
	}
	// A person who is named only at the end is the one whom the rest is for.
	if i := slices.IndexFunc(c.requests, func(a asked) bool { return a.ActFor }); i > 0 && i == len(c.requests)-1 {
		c.requests = slices.Concat(c.requests[i:], c.requests[:i])
	}
	return c
}

// add leaves out a call that only repeats another of the same response, for the same person.
func (c *calls) add(a asked) {
	for i := len(c.requests) - 1; i >= 0; i-- {
		if reflect.DeepEqual(a, c.requests[i]) {
			return
		} else if c.requests[i].ActFor {
			break
		}
	}
	c.requests = append(c.requests, a)
}

func orEmpty(v any) any {
	if v == nil {
		return ""
	}
	return v
}

// arguments goes through JSON, so that Go's values and the gate's are read alike.
func arguments(given any) (args map[string]any) {
	data, _ := json.Marshal(given) // what cannot be written has no arguments
	if text, ok := given.(string); ok {
		data = []byte(text)
	}
	d := json.NewDecoder(bytes.NewReader(data))
	d.UseNumber()
	_ = d.Decode(&args)
	return args
}

func readAction(p *policy.Policy, a *policy.Action, args map[string]any) asked {
	r := asked{request: request{Action: a.Name}, inputs: map[string]any{}}
	for _, in := range a.Inputs {
		object, _ := args[in.Name].(map[string]any)
		switch v := value.Present(readInput(p, in, args[in.Name])); {
		case object["all"] == true && in.Record != "", args[in.Name] == "all" && hasWhole(in):
			r.All = in.Name
		case v != nil:
			r.inputs[in.Name] = v
		case object["on_file"] == false && in.Record != "":
			r.others = append(r.others, in.Name)
		}
	}
	return r
}

// hasMask reports whether the model has copied words that were hidden from it. They must be asked for.
func hasMask(v any) bool { return strings.Contains(value.As[string](v), masked) }

// readInput is more forgiving than the gate: a model writes "true" for true, and adds keys of its own.
func readInput(p *policy.Policy, in *policy.Input, raw any) any {
	switch given := raw.(type) {
	case string:
		if flag, ok := map[string]bool{"true": true, "false": false}[given]; ok && in.Type == policy.TypeBool {
			return flag
		} else if value.Blank(given) || hasMask(given) {
			return nil
		} else if in.Type == policy.TypeList {
			raw = []any{given}
		}
	case map[string]any:
		given = maps.Clone(given)
		maps.DeleteFunc(given, func(key string, v any) bool {
			return in.Record == "" || key != "on_file" && !slices.Contains(p.Record(in.Record).Parts, key) || orEmpty(v) == "" || hasMask(v)
		})
		if len(given) > 1 {
			delete(given, "on_file") // what the caller stated says more
		}
		raw = given
	}
	v, _ := p.ParseInput(in, raw)
	if allowed := value.Among(in.Values, v); allowed != nil {
		return allowed
	}
	return v
}
