package strictjson

import (
	"bytes"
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
	fields   map[string]reflect.Type // nil unless it is read into a struct
	seen     map[string]bool         // nil for a list
	wantsKey bool
	next     reflect.Type // what its next value is read into
}

// checkKeys scans valid JSON beside the type that it will be read into. It goes by the bytes,
// which is several times quicker than [json.Decoder.Token].
func checkKeys(data []byte, t reflect.Type) error {
	open := []container{{next: t}}
	for i := 0; i < len(data); i++ {
		inner := &open[len(open)-1]
		switch data[i] {
		case '{', '[':
			open = append(open, enter(inner.next, data[i] == '{'))
		case '}', ']':
			open = open[:len(open)-1]
		case ',':
			inner.wantsKey = inner.seen != nil
		case '"':
			quoted := stringAt(data[i:])
			i += len(quoted) - 1
			if !inner.wantsKey {
				continue
			}
			if err := inner.take(unquote(quoted)); err != nil {
				return err
			}
		}
	}
	return nil
}

func enter(t reflect.Type, isObject bool) container {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	c := container{next: anyType}
	if isObject {
		c.seen, c.wantsKey = map[string]bool{}, true
	}
	switch t.Kind() {
	case reflect.Struct:
		c.fields = fieldsOf(t)
	case reflect.Map, reflect.Slice:
		c.next = t.Elem()
	}
	return c
}

func (c *container) take(key string) error {
	if c.seen[key] {
		return &KeyError{Key: key, Twice: true}
	}
	c.seen[key], c.wantsKey = true, false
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
func stringAt(data []byte) []byte {
	end := 1
	for data[end] != '"' {
		if data[end] == '\\' {
			end++
		}
		end++
	}
	return data[:end+1]
}

func unquote(quoted []byte) (text string) {
	if !bytes.ContainsRune(quoted, '\\') {
		return string(quoted[1 : len(quoted)-1])
	}
	_ = json.Unmarshal(quoted, &text) // it is part of valid JSON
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
