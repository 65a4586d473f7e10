package golang

import (
	"strconv"
	"time"

	"github.com/dave/jennifer/jen"

	"disclosegen/guard/policy"
)

// Small pieces of Go that several files need.

func id(name string) *jen.Statement { return jen.Id(name) }

// text is jen.Lit for a string, without its trip through fmt.
func text(s string) *jen.Statement { return jen.Id(strconv.Quote(s)) }

func each[T any, C jen.Code](things []T, code func(T) C) []jen.Code {
	codes := make([]jen.Code, len(things))
	for i, thing := range things {
		codes[i] = code(thing)
	}
	return codes
}

func ctxType() *jen.Statement  { return jen.Qual("context", "Context") }
func ctxParam() *jen.Statement { return id("ctx").Add(ctxType()) }

// rows is a composite literal's braces, with each item on its own line.
func rows(items ...jen.Code) *jen.Statement {
	return jen.Custom(jen.Options{Open: "{", Close: "}", Separator: ",", Multi: true}, items...)
}

// declare adds a declaration, set off from the one before it.
func declare(f *jen.File, doc comment, code ...jen.Code) { f.Line().Add(doc.over(code...)) }

func method(receiver, receiverType, name string) *jen.Statement {
	return jen.Func().Params(id(receiver).Id(receiverType)).Id(name)
}

// cells builds a keyed literal in a fixed order, which jen.Dict would not keep.
type cells []jen.Code

func (c cells) with(key string, value jen.Code) cells { return append(c, id(key).Op(":").Add(value)) }

func (c cells) withIf(wanted bool, key string, value jen.Code) cells {
	if !wanted {
		return c
	}
	return c.with(key, value)
}

func (c cells) inline() *jen.Statement { return jen.Values(c...) }

// inLargestUnit writes d in the largest unit that divides it, such as "7 * 24" and "Hour".
func inLargestUnit(d time.Duration) (count, unit string) {
	const day = 24 * time.Hour
	switch {
	case d%day == 0 && d != day:
		return strconv.Itoa(int(d/day)) + " * 24", "Hour"
	case d%time.Hour == 0:
		return strconv.Itoa(int(d / time.Hour)), "Hour"
	}
	return strconv.Itoa(int(d / time.Minute)), "Minute"
}

// goTypes has the Go type of each base type.
var goTypes = map[policy.Type]string{
	policy.TypeText: "string", policy.TypeInt: "int", policy.TypeBool: "bool", policy.TypeList: "[]string",
	policy.TypeDecimal: "Decimal", policy.TypeDate: "Date", policy.TypeTime: "TimeOfDay",
}

// goType returns the Go type of a value. An int or a bool that may be missing is
// a pointer, since its zero is a real value.
func goType(t policy.Type, mayBeMissing bool) *jen.Statement {
	name := goTypes[t.Base()]
	if mayBeMissing && needsPointer(t) {
		name = "*" + name
	}
	return id(name)
}

func needsPointer(t policy.Type) bool { return t == policy.TypeInt || t == policy.TypeBool }
