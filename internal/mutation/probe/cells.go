package probe

import (
	"fmt"
	"math/big"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Change is one change to one cell of the tables.
type Change struct {
	Path  []string // field names, and the names or numbers of rows
	How   string
	Unset bool // the cell was zero, and so is not written in the tables
	Apply func()
}

// never is the tier or the stage that no call reaches.
const never = 1 << 30

// Changes lists every change to every cell of a policy, written or not. Its order
// is fixed. A script has the given number of lines.
func Changes(policy any, lines int) []Change {
	w := &walker{policy: reflect.ValueOf(policy).Elem(), lines: lines}
	w.walk(nil, w.policy)
	return w.changes
}

type walker struct {
	policy  reflect.Value
	lines   int
	changes []Change
}

func (w *walker) set(path []string, how string, cell reflect.Value, to any) {
	apply := func() { cell.Set(reflect.ValueOf(to).Convert(cell.Type())) }
	w.changes = append(w.changes, Change{path, how, cell.IsZero(), apply})
}

func (w *walker) walk(path []string, cell reflect.Value) {
	under := func(name string) []string { return append(slices.Clip(path), name) }
	switch cell.Kind() {
	case reflect.Struct:
		for i := range cell.NumField() {
			if member := cell.Type().Field(i); member.IsExported() {
				w.walk(under(member.Name), cell.Field(i))
			}
		}
	case reflect.Pointer:
		if !cell.IsNil() {
			w.set(path, "removed", cell, reflect.Zero(cell.Type()).Interface())
			w.walk(path, cell.Elem())
		}
	case reflect.Slice:
		if path[len(path)-1] == "Values" {
			w.set(path, "extended", cell, append(slices.Clip(cell.Interface().([]string)), "sample-unlisted"))
		}
		for i := range cell.Len() {
			w.walk(under(rowName(cell.Index(i), i)), cell.Index(i))
		}
	case reflect.Map:
		for line := range w.lines {
			w.line(under(strconv.Itoa(line)), cell, reflect.ValueOf(line).Convert(cell.Type().Key()))
		}
	case reflect.Bool:
		w.set(path, "flipped", cell, !cell.Bool())
	case reflect.String:
		w.text(path, cell)
	default:
		w.number(path, cell)
	}
}

func rowName(row reflect.Value, i int) string {
	if row.Kind() == reflect.Struct && !row.FieldByName("Name").IsZero() {
		return row.FieldByName("Name").String()
	}
	return strconv.Itoa(i)
}

func (w *walker) line(path []string, script, key reflect.Value) {
	w.changes = append(w.changes, Change{path, "reworded", !script.MapIndex(key).IsValid(), func() {
		if script.IsNil() {
			script.Set(reflect.MakeMap(script.Type()))
		}
		text := "Changed."
		if old := script.MapIndex(key); old.IsValid() {
			text = old.String() + " " + text
		}
		script.SetMapIndex(key, reflect.ValueOf(text))
	}})
}

func (w *walker) text(path []string, cell reflect.Value) {
	text := cell.String()
	bound := slices.Contains([]string{"Min", "Max", "Above", "Is"}, path[len(path)-1])
	day, notDate := time.Parse(time.DateOnly, text)
	number, isNumber := new(big.Rat).SetString(text)
	switch {
	case bound && text == "":
		w.set(path, "set", cell, map[string]string{"Min": "9999", "Max": "0", "Above": "0", "Is": "0"}[path[len(path)-1]])
	case bound && notDate == nil:
		w.set(path, "up", cell, day.AddDate(0, 0, 1).Format(time.DateOnly))
		w.set(path, "down", cell, day.AddDate(0, 0, -1).Format(time.DateOnly))
	case bound && isNumber:
		_, places, _ := strings.Cut(text, ".")
		unit, _ := new(big.Rat).SetString(fmt.Sprint("1e-", len(places)))
		w.set(path, "up", cell, new(big.Rat).Add(number, unit).FloatString(len(places)))
		w.set(path, "down", cell, new(big.Rat).Sub(number, unit).FloatString(len(places)))
	default:
		w.set(path, "reworded", cell, text+"x")
	}
}

// number moves a count or an index by one, and a period by a minute, which is the least that a spec can.
func (w *walker) number(path []string, cell reflect.Value) {
	n, step := cell.Convert(reflect.TypeFor[int64]()).Int(), int64(1)
	if cell.Type() == reflect.TypeFor[time.Duration]() {
		step = int64(time.Minute)
	}
	up, down := n+step, n-step
	if table := w.policy.FieldByName(cell.Type().Name() + "s"); table.IsValid() { // a Tier or a Stage
		if last := int64(table.Len() - 1); n == last {
			up = never
		} else if n == never {
			down = last
		}
	}
	if n != never {
		w.set(path, "up", cell, up)
	}
	if n != 0 {
		w.set(path, "down", cell, down)
	}
}
