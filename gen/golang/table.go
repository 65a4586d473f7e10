package golang

import (
	"cmp"
	"reflect"
	"slices"
	"strconv"
	"time"

	"github.com/dave/jennifer/jen"

	"disclosegen/templates/guard/policy"
)

// table writes the policy as a literal. It walks the struct, so it has all that vet,
// the review and diff searched, and a new key needs nothing here.
func (g *generator) table(f *jen.File) {
	declare(f, commentf("guardPolicy is the spec, as the runtime reads it."),
		jen.Var().Id("guardPolicy").Op("=").Add(g.literal(reflect.ValueOf(g.Policy).Elem(), true).code))
	enumerate(f, nil, "", 0, each(g.Tiers, func(t string) jen.Code { return id(private(tierConst(t))) }))
	enumerate(f, nil, "", 0, each(g.Stages, func(s *policy.Stage) jen.Code { return id(private(stageConst(s))) }))
}

// literal is code for a value, with about how wide it would be on one line.
type literal struct {
	code  jen.Code
	width int
}

const tableWidth = 190

func word(s string) literal { return literal{id(s), len(s)} }

// literal writes v. A composite's type is named only if typed is set, as a list's items need none.
func (g *generator) literal(v reflect.Value, typed bool) literal {
	switch v.Type() {
	case reflect.TypeFor[time.Duration]():
		return literal{duration(time.Duration(v.Int())), len("10 * time.Minute")}
	case reflect.TypeFor[policy.Tier]():
		return g.rank(v, func(i int64) string { return tierConst(g.Tiers[i]) })
	case reflect.TypeFor[policy.StageID]():
		return g.rank(v, func(i int64) string { return stageConst(g.Stages[i]) })
	}
	switch v.Kind() {
	case reflect.String:
		return word(strconv.Quote(v.String()))
	case reflect.Bool:
		return word(strconv.FormatBool(v.Bool()))
	case reflect.Int:
		return word(strconv.FormatInt(v.Int(), 10))
	case reflect.Interface:
		return g.literal(v.Elem(), true)
	case reflect.Pointer:
		if !typed {
			return g.literal(v.Elem(), false)
		}
	}
	braces := composite(g.items(reflect.Indirect(v)), v.Kind() == reflect.Slice && v.Type().Elem().Kind() != reflect.String)
	if typed {
		braces = literal{g.typeOf(v.Type(), "&").Add(braces.code), len(v.Type().String()) + braces.width}
	}
	return braces
}

func (g *generator) rank(v reflect.Value, constant func(int64) string) literal {
	if v.Int() == policy.Never {
		return literal{g.inPolicy("Never"), len("guardpolicy.Never")}
	}
	return word(private(constant(v.Int())))
}

func (g *generator) typeOf(t reflect.Type, pointer string) *jen.Statement {
	switch {
	case t.PkgPath() != "":
		return g.inPolicy(t.Name())
	case t.Kind() == reflect.Pointer:
		return jen.Op(pointer).Add(g.typeOf(t.Elem(), "*"))
	case t.Kind() == reflect.Slice:
		return jen.Index().Add(g.typeOf(t.Elem(), "*"))
	case t.Kind() == reflect.Map:
		return jen.Map(g.typeOf(t.Key(), "*")).Add(g.typeOf(t.Elem(), "*"))
	}
	return id(t.String())
}

// items returns what stands between a composite's braces. It leaves out what is
// empty, but for a tier or a stage, whose zero has a name.
func (g *generator) items(v reflect.Value) (items []literal) {
	add := func(key string, item reflect.Value, typed bool) {
		value := g.literal(item, typed)
		items = append(items, literal{id(key).Op(":").Add(value.code), len(key) + value.width})
	}
	switch v.Kind() {
	case reflect.Slice:
		for i := range v.Len() {
			items = append(items, g.literal(v.Index(i), false))
		}
	case reflect.Map:
		for _, key := range keysInOrder(v) {
			add(strconv.Quote(key.String()), v.MapIndex(key), false)
		}
	default:
		for i := range v.NumField() {
			if field := v.Type().Field(i); field.IsExported() && !isEmpty(v.Field(i)) {
				add(field.Name, v.Field(i), true)
			}
		}
	}
	return items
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

// composite puts items on one line if they fit. A list of rows has one on each line,
// so that a small change to the spec is a small diff.
func composite(items []literal, isRows bool) literal {
	width := 0
	for _, item := range items {
		width += item.width + len(", : ")
	}
	codes := each(items, func(item literal) jen.Code { return item.code })
	if isRows || width > tableWidth {
		return literal{rows(codes...), tableWidth}
	}
	return literal{jen.Values(codes...), width}
}
