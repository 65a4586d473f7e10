package spec

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"disclosegen/guard/policy"
	"disclosegen/internal/prose"
)

// Entry is a thing that a policy declares, or one of its keys.
type Entry struct {
	Path  []string // as for [Spec.At]
	Owner []string // the path of the thing that it belongs to; empty at the top
	Kind  EntryKind
	Value string // the same however the source is ordered, and in whatever units; empty for a Thing
	// Default marks a Reference that is the first tier or stage, or else the one in
	// its field's default tag. Any other key with its zero value is left out.
	Default bool
	// Struct and Key name the field of the policy that it comes from, such as Action and tier.
	Struct, Key string
	IsTest      bool // the struct is a kind of test
}

// EntryKind says what an Entry is.
type EntryKind uint8

// The kinds of entry.
const (
	Thing     EntryKind = iota // a stage, field, action, input, provenance row and so on
	Setting                    // its value is fit for a message
	Reference                  // a setting that names a tier or a stage
	Prose                      // words for callers or for readers
)

// Walk visits each thing that p declares, followed by each of its keys that is set.
func Walk(p *policy.Policy, visit func(Entry)) {
	walker{policy: p, visit: visit}.keys(reflect.ValueOf(p).Elem())
}

type walker struct {
	policy *policy.Policy
	visit  func(Entry)
	Entry  // the next to be visited, which has no Kind or Value yet
}

func (w walker) in(key string) walker {
	w.Path = append(slices.Clip(w.Path), key)
	return w
}

func (w walker) emit(kind EntryKind, value string) {
	if value != "" || kind == Thing {
		w.Kind, w.Value = kind, value
		w.visit(w.Entry)
	}
}

var testType = reflect.TypeFor[policy.Test]()

// keys visits the tagged fields of a struct, and those of the structs and the test within it.
func (w walker) keys(block reflect.Value) {
	for i := range block.NumField() {
		v := block.Field(i)
		if v.Kind() != reflect.Struct && !v.CanInt() && !v.CanUint() && v.IsZero() {
			continue // most keys are not set; a zero tier or stage is
		}
		field := block.Type().Field(i)
		switch key := field.Tag.Get("spec"); {
		case field.Anonymous:
			w.keys(v)
		case key == "" && v.Kind() == reflect.Interface:
			w.keys(v.Elem())
		case key != "" && key != "-":
			w.Struct, w.Key, w.IsTest = block.Type().Name(), key, block.Type().Implements(testType)
			w.in(key).key(block, field, v)
		}
	}
}

func (w walker) key(block reflect.Value, field reflect.StructField, v reflect.Value) {
	refer := func(name string) {
		fallback, tagged := field.Tag.Lookup("default")
		w.Kind, w.Value, w.Default = Reference, name, name == fallback || !tagged && v.IsZero()
		w.visit(w.Entry)
	}
	switch x := v.Interface().(type) {
	case policy.Tier:
		refer(w.policy.TierName(x))
	case policy.StageID:
		refer(w.policy.StageName(x))
	case policy.Script:
		if len(w.Path) == 1 && len(w.policy.Stages) > 0 {
			w.in("notice").emit(Prose, string(w.policy.Stages[policy.Always].Notice))
		}
		for _, line := range policy.Lines {
			w.in(string(line)).emit(Prose, string(x[line]))
		}
	case policy.Roles:
		if !slices.Equal(x, policy.Roles{policy.Self}) { // the default
			w.emit(w.list(x))
		}
	case policy.Type:
		if form := block.Interface().(policy.Form); form.Digits == 0 { // a number of digits implies the type
			w.emit(Setting, string(x))
		}
	case map[string]policy.Form:
		for _, part := range slices.Sorted(maps.Keys(x)) {
			if form := x[part]; form.Digits == 0 && form.Values == nil {
				w.in(part).emit(Setting, string(form.Type))
			} else {
				w.in(part).keys(reflect.ValueOf(form))
			}
		}
	case []policy.Test:
		for i, test := range x {
			w.in(strconv.Itoa(i)).keys(reflect.ValueOf(test))
		}
	case *policy.Bound:
		if x.Field != "" {
			w.emit(Setting, "field "+x.Field)
		} else {
			w.emit(Setting, fmt.Sprintf("today %+d", x.Today))
		}
	case policy.Text:
		w.emit(Prose, string(x))
	case string:
		w.emit(w.text(x))
	case []string:
		if test, isTest := block.Interface().(policy.Test); isTest {
			w.emit(Setting, w.literals(test.Subjects()[0], x))
		} else {
			w.emit(w.list(x))
		}
	case time.Duration:
		if x > 0 {
			w.emit(Setting, prose.Duration(x))
		}
	default:
		w.nested(v)
	}
}

func (w walker) nested(v reflect.Value) {
	switch {
	case v.IsZero():
	case v.Kind() == reflect.Slice:
		for i := range v.Len() {
			item := reflect.Indirect(v.Index(i))
			if stage, ok := v.Index(i).Interface().(*policy.Stage); !ok || stage != w.policy.Stages[policy.Always] {
				w.in(item.FieldByName("Name").String()).thing(item)
			}
		}
	case v.Kind() == reflect.Pointer && v.Elem().FieldByName("Notes").IsValid():
		w.thing(v.Elem())
	case v.Kind() == reflect.Pointer, v.Kind() == reflect.Struct:
		w.keys(reflect.Indirect(v))
	default:
		w.emit(Setting, fmt.Sprint(v))
	}
}

func (w walker) thing(v reflect.Value) {
	w.emit(Thing, "")
	w.Owner = w.Path
	w.keys(v)
}

func (w walker) text(text string) (EntryKind, string) {
	if w.Path[0] == "words" {
		return Prose, text
	}
	switch w.Path[len(w.Path)-1] {
	case "about", "why", "service", "language", "on_file", "label":
		return Prose, text
	case "min", "max", "above", "below":
		return Setting, trimZeros(text)
	}
	return Setting, text
}

// literals writes the values of an is or a not.
func (w walker) literals(s policy.Subject, values []string) string {
	write := trimZeros
	scope := policy.Scope{Policy: w.policy}
	if w.Path[0] == "actions" {
		scope.Action = w.policy.Action(w.Path[1])
	}
	if scope.Type(s) == policy.TypeText {
		write = strconv.Quote
	}
	written := make([]string, len(values))
	for i, v := range values {
		written[i] = write(v)
	}
	slices.Sort(written)
	if len(written) == 1 {
		return written[0]
	}
	return "[" + strings.Join(written, ", ") + "]"
}

func (w walker) list(items []string) (EntryKind, string) {
	sorted := slices.Sorted(slices.Values(items))
	switch key := w.Path[len(w.Path)-1]; {
	case len(items) == 0:
		return Setting, ""
	case w.Path[0] == "words":
		return Prose, strings.Join(items, ", ")
	case key == "cites":
		return Prose, strings.Join(sorted, "; ")
	case key == "tiers":
		sorted = items
	case key == "values":
		for i, item := range sorted {
			sorted[i] = strconv.Quote(item)
		}
	}
	return Setting, "[" + strings.Join(sorted, ", ") + "]"
}

// trimZeros drops the zeros that end 1000.50, and leaves a date or a bool alone.
func trimZeros(literal string) string {
	if !strings.Contains(literal, ".") {
		return literal
	}
	return strings.TrimSuffix(strings.TrimRight(literal, "0"), ".")
}
