package golang

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"disclosegen/gen"
	"disclosegen/guard/policy"
)

const tableFile = `// %s

package %s

import (
	"time"

	guardpolicy %q
)

// guardPolicy is the spec, as the runtime reads it.
var guardPolicy = %s

%s

%s
`

// table writes the policy as a literal. It walks the struct, so it has all that vet,
// the review and diff searched, and a new key needs nothing here.
func (g *generator) table() gen.File {
	var rules, wording entries
	for _, member := range g.members(reflect.ValueOf(g.Policy).Elem()) {
		if member.key == "Script" || member.key == "Words" { // These are long and mostly built in, so they go last.
			wording = append(wording, member)
		} else {
			rules = append(rules, member)
		}
	}
	table := append(rules, wording...).block("guardpolicy.Policy")
	return gen.File{Path: "policy_gen.go", Content: fmt.Appendf(nil, tableFile, gen.Notice, g.Name, g.runtime.pkg("policy"),
		table, ranks(written(g.Tiers, tierConst)), ranks(written(g.Stages, stageConst)))}
}

func ranks(constants []string) string {
	constants = written(constants, private)
	constants[0] += " = iota"
	return "const (\n\t" + strings.Join(constants, "\n\t") + "\n)"
}

// literal writes v. A composite's type is named only if typed is set, as a list's items need none.
func (g *generator) literal(v reflect.Value, typed bool) string {
	switch v.Type() {
	case reflect.TypeFor[time.Duration]():
		return period(time.Duration(v.Int()))
	case reflect.TypeFor[policy.Tier]():
		return rank(v, g.Tiers, tierConst)
	case reflect.TypeFor[policy.StageID]():
		return rank(v, g.Stages, stageConst)
	}
	switch v.Kind() {
	case reflect.String:
		return quote(v.String())
	case reflect.Bool:
		return strconv.FormatBool(v.Bool())
	case reflect.Int:
		return strconv.FormatInt(v.Int(), 10)
	case reflect.Interface:
		return g.literal(v.Elem(), true)
	case reflect.Pointer:
		return only(typed, "&") + g.literal(v.Elem(), typed)
	}
	var name string
	if typed {
		name = strings.ReplaceAll(v.Type().String(), "policy.", "guardpolicy.")
	}
	if v.Kind() == reflect.Slice {
		return g.list(v, name)
	}
	return cmp.Or(g.members(v).fit(name), name+"{}")
}

func rank[T any](v reflect.Value, all []T, constant func(T) string) string {
	if v.Int() == policy.Never {
		return "guardpolicy.Never"
	}
	return private(constant(all[v.Int()]))
}

// list puts each row on its own line, so that a small change to the spec is a small diff.
func (g *generator) list(v reflect.Value, name string) string {
	items := make([]string, v.Len())
	for i := range items {
		items[i] = g.literal(v.Index(i), false)
	}
	if v.Type().Elem().Kind() == reflect.String {
		return fitList(name, items)
	}
	return listOf(name, items)
}

// members returns the entries of a map or a struct. It leaves out what is empty, but
// for a tier or a stage, whose zero has a name.
func (g *generator) members(v reflect.Value) (members entries) {
	if v.Kind() == reflect.Map {
		for _, key := range keysInOrder(v) {
			members = append(members, entry{quote(key.String()), g.literal(v.MapIndex(key), false)})
		}
		return members
	}
	for i := range v.NumField() {
		if member := v.Field(i); member.CanInterface() && !isEmpty(member) {
			members = append(members, entry{v.Type().Field(i).Name, g.literal(member, true)})
		}
	}
	return members
}

func isEmpty(v reflect.Value) bool {
	switch {
	case v.Type() == reflect.TypeFor[policy.Tier](), v.Type() == reflect.TypeFor[policy.StageID]():
		return false
	case v.Kind() == reflect.Slice, v.Kind() == reflect.Map:
		return v.Len() == 0
	}
	return v.IsZero()
}

// keysInOrder puts a script's lines in the order of a call, and any other keys by name.
func keysInOrder(v reflect.Value) []reflect.Value {
	keys := v.MapKeys()
	place := func(key reflect.Value) int { return slices.Index(policy.Lines, policy.Line(key.String())) }
	slices.SortFunc(keys, func(a, b reflect.Value) int { return cmp.Or(place(a)-place(b), cmp.Compare(a.String(), b.String())) })
	return keys
}
