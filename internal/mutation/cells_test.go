package mutation

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"disclosegen/internal/mutation/probe"
	"disclosegen/spec"
	"disclosegen/templates/guard"
)

// likeliest names the tests to run first for each table, which only saves time.
var likeliest = map[string]string{
	"Actions": "Actions|ReadBacks", "Records": "Actions", "Factors": "Factors", "Fields": "Fields|Values", "Words": "Values",
}

// cellMutants changes each cell that the tables write, and sets each that a spec could have written.
func (b *subject) cellMutants() (mutants []mutant) {
	for i, change := range probe.Changes(b.Policy(), len(guard.LineNames)) {
		path := slices.Clone(change.Path)
		if last := len(path) - 1; last > 0 && (path[0] == "Script" || path[last-1] == "Say") {
			if line, err := strconv.Atoi(path[last]); err == nil {
				path[last] = guard.LineNames[line]
			}
		}
		if change.Unset && !b.couldWrite(path) {
			continue
		}
		mutants = append(mutants, mutant{fmt.Sprint(b.Name, " ", strings.Join(path, "."), " ", change.How), func() bool {
			return slices.ContainsFunc([]string{"-test.run=", "-test.skip="}, func(flag string) bool {
				_, red := b.run(fmt.Sprint(probe.Cell, "=", i), flag+cmp.Or(likeliest[path[0]], "Listener|Idle|Misuse|Lockout"))
				return red
			})
		}})
	}
	return mutants
}

// couldWrite reports whether a cell belongs to its kind of row: a text has no
// minimum, and a plain input no provenance.
func (b *subject) couldWrite(path []string) bool {
	key := path[len(path)-1]
	switch path[0] {
	case "Stages":
		return path[1] != b.Always.Name && (key != "Tier" || byName(b.Stages, path[1]).On != spec.OnLookup)
	case "Factors":
		return path[1] != "0"
	case "Fields":
		return key != "Values" || byName(b.Fields, path[1]).Type == spec.TypeText
	case "Actions":
		return couldWriteIn(byName(b.Actions, path[1]), path[2:], key)
	}
	return true
}

func couldWriteIn(a *spec.Action, path []string, key string) bool {
	switch path[0] {
	case "Say":
		return slices.Contains(spec.ActionLines, spec.Line(key)) && a.CanSay(spec.Line(key))
	case "Inputs":
		switch in := byName(a.Inputs, path[1]); key {
		case "Values":
			return in.Type == spec.TypeText
		case "Min", "Max":
			return in.Type == spec.TypeInt || in.Type == spec.TypeDecimal || in.Type == spec.TypeDate
		case "Record", "OnFile", "Stated", "Unknown":
			return in.Record != nil
		case "CoolingOff":
			return in.OnFile != nil
		}
	case "When":
		w := byName(a.When, path[1])
		return key == "Tier" || key == "Input" && w.Input != nil || key == "Changed" && w.Changed != nil
	}
	return true
}

func byName[T any](things []*T, name string) *T {
	return things[slices.IndexFunc(things, func(thing *T) bool { return reflect.ValueOf(thing).Elem().FieldByName("Name").String() == name })]
}
