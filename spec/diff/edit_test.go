package diff_test

import (
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"

	"disclosegen/internal/test/spectest"
	"disclosegen/spec/load"
)

// editor makes random edits to a draft. Many leave it invalid, and are taken back.
type editor struct {
	*rand.Rand
	draft *spectest.Draft
}

func choose[E any](e editor, choices ...E) E { return choices[e.IntN(len(choices))] }

// edit makes a valid edit of the draft, and returns the new version.
func (e editor) edit() version {
	before := e.draft.Source()
	for {
		// The kind of key comes first, so that rare keys are edited as often as common ones.
		sites := map[string][]reflect.Value{}
		collect(reflect.ValueOf(e.draft).Elem(), sites)
		key := choose(e, slices.Sorted(maps.Keys(sites))...)
		site := choose(e, sites[key]...)
		was := reflect.ValueOf(site.Interface())
		if !was.IsValid() {
			was = reflect.Zero(site.Type())
		}
		e.change(key, site)
		if after := e.draft.Source(); after != before {
			if s, _ := load.Source("new.cue", []byte(after)); s != nil {
				return version{after, s, marked(s.Policy)}
			}
		}
		site.Set(was)
	}
}

// collect lists all that can be edited, by keys such as "Input.Max".
func collect(v reflect.Value, sites map[string][]reflect.Value) {
	switch v.Kind() {
	case reflect.Slice:
		for i := range v.Len() {
			collect(v.Index(i), sites)
		}
	case reflect.Pointer:
		collect(v.Elem(), sites)
	case reflect.Struct:
		for i := range v.NumField() {
			if field := v.Type().Field(i); !field.Anonymous {
				key := v.Type().Name() + "." + field.Name
				sites[key] = append(sites[key], v.Field(i))
				collect(v.Field(i), sites)
			}
		}
	}
}

var (
	periods = []spectest.Duration{0, 10 * spectest.Minute, 20 * spectest.Minute, spectest.Hour, 7 * spectest.Day, 30 * spectest.Day}
	bounds  = []string{"", "", "-5", "10", "11", "500", "9000", "0.01", "25.50", "25.51", "1000", "2028-02-29", "2028-03-01", "2031-06-15"}
)

func (e editor) change(key string, site reflect.Value) {
	_, name, _ := strings.Cut(key, ".")
	switch v := site.Addr().Interface().(type) {
	case *bool:
		*v = !*v
	case *int:
		if *v = choose(e, 0, 1, 2, 3, 4, 6); name == "Digits" {
			*v = choose(e, 0, 4, 6, 8) // enough for no two customers to share an answer
		}
	case **int:
		*v = new(choose(e, -1, 0, 7, 30, 60))
	case *spectest.Duration:
		*v = choose(e, periods...)
	case *any:
		*v = choose[any](e, true, false, "red", "green", choose(e, bounds...))
	case *string:
		*v = e.word(name, *v)
	case *[]string:
		*v = e.words(name, *v)
	case *map[string]string:
		if name == "Types" {
			*v = map[string]string{choose(e, "line", "town"): choose(e, "text", "digits", "code", "email", "date")}
		} else if lines := slices.Sorted(maps.Keys(*v)); lines != nil {
			line := choose(e, lines...)
			*v = maps.Clone(*v)
			(*v)[line] = e.text((*v)[line])
		}
	default:
		if site.Kind() != reflect.Slice || site.Len() == 0 {
			site.SetZero()
			return
		}
		// Drop one entry, or move it to the end. Comparing the other way round adds one.
		i := e.IntN(site.Len())
		rest := reflect.AppendSlice(reflect.AppendSlice(reflect.Zero(site.Type()), site.Slice(0, i)), site.Slice(i+1, site.Len()))
		if e.IntN(4) == 0 {
			rest = reflect.Append(rest, site.Index(i))
		}
		site.Set(rest)
	}
}

func (e editor) word(name, was string) string {
	choices := []string{""}
	switch name {
	case "Tier", "Grants", "Needs":
		choices = slices.Concat(choices, e.draft.Tiers, []string{"never"})
	case "Speak", "Memory", "Stage", "ServiceFrom":
		choices = append(choices, "always", "never")
		for _, stage := range e.draft.Stages {
			choices = append(choices, stage.Name)
		}
	case "Record", "Changed":
		choices = append(choices, "item_a", "item_b")
	case "Field":
		for _, f := range e.draft.Fields {
			choices = append(choices, f.Name)
		}
	case "Type":
		choices = append(choices, "int", "decimal", "date", "bool", "list", "code", "digits")
	case "From":
		choices = append(choices, "call")
	case "To":
		choices = append(choices, "tel:+15550143")
	case "Label":
		return choose(e, "", was+" too", was+" in {town}")
	case "Min", "Max", "Above", "Below":
		choices = bounds
	case "Say", "Text", "Notice", "Ask":
		return e.text(was)
	case "Name":
		return was + "x"
	default:
		return was
	}
	return choose(e, choices...)
}

func (e editor) words(name string, was []string) []string {
	pool := map[string][]string{
		"Tiers":    {"extra"},
		"Values":   {"red", "Amber", "green", "blue"},
		"Parts":    {"line", "town", "zone", "floor"},
		"Match":    {"line", "town", "zone"},
		"Optional": {"town", "zone"},
		"Roles":    {"self", "carer"},
		"Saves":    {"arg_a", "arg_b"},
	}[name]
	now := slices.Clone(was)
	switch {
	case pool == nil, e.IntN(4) == 0:
		return nil
	case len(now) > 0 && e.IntN(2) == 0:
		i := e.IntN(len(now))
		now = slices.Delete(now, i, i+1)
		if e.IntN(2) == 0 {
			return now
		}
		pool = was[i : i+1]
	}
	return slices.Insert(now, e.IntN(len(now)+1), choose(e, pool...))
}

// text adds a field to a line, or drops its last sentence.
func (e editor) text(was string) string {
	if i := strings.LastIndex(was, ". "); i >= 0 && e.IntN(2) == 0 {
		return was[:i+1]
	}
	if len(e.draft.Fields) == 0 {
		return was
	}
	return strings.TrimSpace(was + " Also {" + choose(e, e.draft.Fields...).Name + "}.")
}
