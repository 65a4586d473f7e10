package strictjson

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"
)

var anyType = reflect.TypeFor[any]()

// container is an object or a list that the scan is inside.
type container struct {
	start    int                     // its offset in the data
	fields   map[string]reflect.Type // nil unless it is read into a struct
	wantsKey bool
	next     reflect.Type // what its next value is read into
}

// member is a key of the object that starts at an offset.
type member struct {
	object int
	key    string
}

// checkKeys scans valid JSON beside the type that it will be read into. It goes by the bytes,
// which is several times quicker than [json.Decoder.Token].
func checkKeys(data string, t reflect.Type) error {
	open := append(make([]container, 0, 8), container{next: t})
	seen := map[member]bool{}
	for i := 0; i < len(data); i++ {
		inner := &open[len(open)-1]
		switch data[i] {
		case '{', '[':
			open = append(open, enter(inner.next, i, data[i] == '{'))
		case '}', ']':
			open = open[:len(open)-1]
		case ',':
			inner.wantsKey = data[inner.start] == '{'
		case '"':
			quoted := stringAt(data[i:])
			i += len(quoted) - 1
			if !inner.wantsKey {
				continue
			}
			m := member{inner.start, unquote(quoted)}
			if seen[m] {
				return &KeyError{Key: m.key, Twice: true}
			}
			seen[m] = true
			if err := inner.take(m.key); err != nil {
				return err
			}
		}
	}
	return nil
}

func enter(t reflect.Type, start int, isObject bool) container {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	c := container{start: start, wantsKey: isObject, next: anyType}
	switch t.Kind() {
	case reflect.Struct:
		c.fields = fieldsOf(t)
	case reflect.Map, reflect.Slice:
		c.next = t.Elem()
	}
	return c
}

func (c *container) take(key string) error {
	c.wantsKey = false
	if c.fields == nil {
		return nil
	}
	c.next = c.fields[key]
	if c.next == nil {
		return &KeyError{Key: key, Known: slices.Sorted(maps.Keys(c.fields))}
	}
	return nil
}

// stringAt returns the string that data starts with, in its quotes.
func stringAt(data string) string {
	end := 1
	for data[end] != '"' {
		if data[end] == '\\' {
			end++
		}
		end++
	}
	return data[:end+1]
}

func unquote(quoted string) string {
	if !strings.Contains(quoted, `\`) {
		return quoted[1 : len(quoted)-1]
	}
	var text string
	_ = json.Unmarshal([]byte(quoted), &text) // it is part of valid JSON
	return text
}

var fieldCache sync.Map // of each struct type, what fieldsOf returns

// fieldsOf returns the type of each field that has a json tag, by its key.
func fieldsOf(t reflect.Type) map[string]reflect.Type {
	if cached, ok := fieldCache.Load(t); ok {
		return cached.(map[string]reflect.Type)
	}
	fields := map[string]reflect.Type{}
	for _, f := range reflect.VisibleFields(t) {
		key, _, _ := strings.Cut(f.Tag.Get("json"), ",")
		if key != "" && key != "-" {
			fields[key] = f.Type
		}
	}
	fieldCache.Store(t, fields)
	return fields
}
