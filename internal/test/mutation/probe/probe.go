// Package probe lists the mutants of a policy. It is also compiled into a generated
// package, to switch one of them on, so it imports only the standard library.
package probe

import (
	"fmt"
	"math/big"
	"os"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Setting is the environment variable that holds an index into Mutants.
const Setting = "MUTANT"

// Start applies the mutant that the environment names, if any.
func Start(policy any) {
	if i, err := strconv.Atoi(os.Getenv(Setting)); err == nil {
		Mutants(policy)[i].apply()
	}
}

// Mutant is one change to one cell.
type Mutant struct {
	Name string
	// Wording is set if it changes a text, and not a tier, stage, number, flag or row.
	Wording bool
	apply   func()
}

// Mutants walks a policy, so that a new key needs nothing here. Its order is fixed.
func Mutants(policy any) []Mutant {
	w := &walker{policy: reflect.ValueOf(policy).Elem()}
	w.walk("", w.policy)
	return w.mutants
}

// skipped are the keys that label a policy or give its language's small words, and are no rule or line.
var skipped = []string{"Notes", "Name", "Fingerprint", "Service", "Language", "Type", "Words"}

type walker struct {
	policy  reflect.Value
	mutants []Mutant
}

// within walks a copy of a value that cannot be set in place, as in a map or an interface.
// Each of its mutants then stores the copy.
func (w *walker) within(path string, v reflect.Value, store func(reflect.Value)) {
	cell := reflect.New(v.Type()).Elem()
	cell.Set(v)
	first := len(w.mutants)
	w.walk(path, cell)
	for i := first; i < len(w.mutants); i++ {
		change := w.mutants[i].apply
		w.mutants[i].apply = func() { change(); store(cell) }
	}
}

func (w *walker) set(name string, cell reflect.Value, to any) {
	w.mutants = append(w.mutants, Mutant{Name: name, apply: func() { cell.Set(reflect.ValueOf(to).Convert(cell.Type())) }})
}

func (w *walker) walk(path string, cell reflect.Value) {
	switch cell.Kind() {
	case reflect.Struct:
		for i := range cell.NumField() {
			if member := cell.Type().Field(i); member.IsExported() && !slices.Contains(skipped, member.Name) {
				w.walk(path+"."+member.Name, cell.Field(i))
			}
		}
	case reflect.Pointer:
		if !cell.IsNil() {
			w.set(path+" removed", cell, reflect.Zero(cell.Type()).Interface())
			w.walk(path, cell.Elem())
		}
	case reflect.Interface:
		if !cell.IsNil() {
			w.within(path, cell.Elem(), cell.Set)
		}
	case reflect.Slice:
		w.list(path, cell)
	case reflect.Map:
		keys := cell.MapKeys()
		slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) })
		for _, key := range keys {
			w.within(path+"."+key.String(), cell.MapIndex(key), func(v reflect.Value) { cell.SetMapIndex(key, v) })
		}
	case reflect.Bool:
		w.set(path+" flipped", cell, !cell.Bool())
	case reflect.String:
		w.text(path, cell)
	default:
		w.number(path, cell)
	}
}

// list drops each item in turn. It leaves no nil row, whose panic would prove nothing.
func (w *walker) list(path string, list reflect.Value) {
	for i := range list.Len() {
		item, name := reflect.Indirect(list.Index(i)), fmt.Sprint(path, ".", i)
		if item.Kind() == reflect.Struct && item.FieldByName("Name").IsValid() {
			name = path + "." + item.FieldByName("Name").String()
		}
		if item.Kind() != reflect.String {
			rest := reflect.AppendSlice(list.Slice3(0, i, i), list.Slice(i+1, list.Len()))
			w.set(name+" removed", list, rest.Interface())
		}
		w.walk(name, item)
	}
}

// text moves a number or a date by its last digit, and rewords any other text.
func (w *walker) text(path string, cell reflect.Value) {
	text := cell.String()
	day, notDate := time.Parse(time.DateOnly, text)
	number, isNumber := new(big.Rat).SetString(text)
	switch {
	case text == "":
	case notDate == nil:
		w.set(path+" up", cell, day.AddDate(0, 0, 1).Format(time.DateOnly))
		w.set(path+" down", cell, day.AddDate(0, 0, -1).Format(time.DateOnly))
	case isNumber:
		_, places, _ := strings.Cut(text, ".")
		unit, _ := new(big.Rat).SetString(fmt.Sprint("1e-", len(places)))
		w.set(path+" up", cell, new(big.Rat).Add(number, unit).FloatString(len(places)))
		w.set(path+" down", cell, new(big.Rat).Sub(number, unit).FloatString(len(places)))
	default:
		w.set(path+" reworded", cell, "changed")
		w.mutants[len(w.mutants)-1].Wording = true
	}
}

// never is the tier or the stage that no call reaches.
const never = 1 << 30

// number moves a tier, a stage or a count by one, and a period by a minute, which is the least that a spec can.
func (w *walker) number(path string, cell reflect.Value) {
	n, step := cell.Int(), int64(1)
	if cell.Type() == reflect.TypeFor[time.Duration]() {
		step = int64(time.Minute)
	}
	up, down := n+step, n-step
	table := w.policy.FieldByName(strings.TrimSuffix(cell.Type().Name(), "ID") + "s") // Tiers or Stages
	switch {
	case !table.IsValid() && n == 0:
		return // the key is not set
	case !table.IsValid():
	case n == int64(table.Len()-1):
		up = never
	case n == never:
		down = int64(table.Len() - 1)
	}
	if n != never {
		w.set(path+" up", cell, up)
	}
	if n != 0 {
		w.set(path+" down", cell, down)
	}
}
