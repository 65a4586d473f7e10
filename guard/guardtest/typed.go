package guardtest

import (
	"context"
	"fmt"
	"reflect"
	"strings"
	"testing"
)

// build makes a struct of a generated type. Later layers override earlier ones.
func build(t reflect.Type, layers ...Values) any {
	built := reflect.New(t).Elem()
	for i := range t.NumField() {
		member := t.Field(i)
		for last := len(layers) - 1; last >= 0; last-- {
			if v, given := layers[last][member.Name]; given {
				built.Field(i).Set(convert(v, member.Type))
				break
			}
		}
	}
	return built.Interface()
}

func convert(v any, t reflect.Type) reflect.Value {
	switch given := v.(type) {
	case Values:
		v = build(t, given)
	case []Values:
		list := reflect.Zero(t)
		for _, item := range given {
			list = reflect.Append(list, convert(item, t.Elem()))
		}
		return list
	}
	switch {
	case v == nil:
		return reflect.Zero(t)
	case t.Kind() == reflect.Pointer:
		pointer := reflect.New(t.Elem())
		pointer.Elem().Set(reflect.ValueOf(v))
		return pointer
	}
	return reflect.ValueOf(v).Convert(t)
}

// invoke calls a method that takes a context first and returns an error last.
func invoke(method reflect.Value, args ...any) ([]reflect.Value, error) {
	in := []reflect.Value{reflect.ValueOf(context.Background())}
	for i, arg := range args {
		in = append(in, convert(arg, method.Type().In(i+1)))
	}
	out := method.Call(in)
	err, _ := out[len(out)-1].Interface().(error)
	return out[:len(out)-1], err
}

func rank(c Constant) int { return int(reflect.ValueOf(c).Int()) }

// object is a generated Service or Call.
type object struct {
	t *testing.T
	reflect.Value
}

// must calls a method that has no reason to fail, and returns its first result.
func (o object) must(method string, args ...any) reflect.Value {
	o.t.Helper()
	out, err := invoke(o.MethodByName(method), args...)
	if err != nil {
		o.t.Fatalf("%s: %v", method, err)
	}
	return out[0]
}

// status is a generated Status, with all that it says as one text.
type status struct {
	stage, tier  Constant
	closed       bool
	result, says string
}

func (o object) step(method string, args ...any) status {
	o.t.Helper()
	member := o.must(method, args...).FieldByName
	says := append(member("Say").Interface().([]string), member("Ask").String())
	return status{
		stage:  member("Stage").Interface().(Constant),
		tier:   member("Tier").Interface().(Constant),
		closed: member("Closed").Bool(),
		result: member("Result").String(),
		says:   strings.Join(append(says, texts(member("Questions"), "Ask")...), " "),
	}
}

// texts returns one member of each struct in a list.
func texts(list reflect.Value, member string) (all []string) {
	for i := range list.Len() {
		all = append(all, list.Index(i).FieldByName(member).String())
	}
	return all
}

// outcome is a generated Outcome.
type outcome struct {
	result, says, reference, again, exit string
	needsIdentifier                      bool
	// summary is the result as [From] writes it.
	summary string
}

func outcomeOf(v reflect.Value) outcome {
	member := v.FieldByName
	o := outcome{result: member("Result").String(), says: member("Say").String(), reference: member("Reference").String()}
	o.again, o.needsIdentifier = member("Again").String(), member("NeedsIdentifier").Bool()
	if exit := member("Exit"); !exit.IsNil() {
		o.exit = exit.Elem().FieldByName("Name").String()
	}
	if o.summary = o.result; o.result == "step_up_required" {
		o.summary = fmt.Sprint("needs ", member("Needs"))
	}
	return o
}

// Pointer returns an int or a bool as a record's part holds it.
func Pointer[T int | bool](v T) *T { return &v }

// Text returns a part of an identifier as it is written.
func Text(v any) string {
	if number, isInt := v.(*int); isInt {
		return fmt.Sprint(*number)
	}
	return fmt.Sprint(v)
}
