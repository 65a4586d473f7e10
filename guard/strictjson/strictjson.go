// Package strictjson reads a JSON object that must mean one thing. Package json alone ignores
// the case of a key and keeps the last of two, so it reads {"right": false, "RIGHT": true} as true.
package strictjson

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"strings"
)

// ErrNotObject means that the data is not valid JSON, or is not one object.
var ErrNotObject = errors.New("it is not a JSON object")

// KeyError is a key that is unknown, or that one object has twice.
type KeyError struct {
	Key   string
	Twice bool
	Known []string // the keys that the object takes, if Key is unknown
}

// nameLike matches a key that a programmer wrote. Any other could be data, so it is not repeated.
var nameLike = regexp.MustCompile(`^[A-Za-z][a-z][A-Za-z_-]{0,30}$`)

func (e *KeyError) Error() string {
	key := "a key"
	if nameLike.MatchString(e.Key) {
		key = `the key "` + e.Key + `"`
	}
	if e.Twice {
		return key + " is given twice"
	}
	return key + " is unknown; the keys here are " + strings.Join(e.Known, ", ")
}

// Decode reads data into the struct that v points to. Each key must be spelt as in its json tag,
// and a number in an interface is a [json.Number]. No error holds a value.
func Decode(data []byte, v any) error {
	if !json.Valid(data) || bytes.TrimSpace(data)[0] != '{' {
		return ErrNotObject
	}
	if err := checkKeys(string(data), reflect.TypeOf(v)); err != nil {
		return err
	}
	d := json.NewDecoder(bytes.NewReader(data))
	d.UseNumber()
	err := d.Decode(v)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		key := wrong.Field[strings.LastIndexByte(wrong.Field, '.')+1:] // the rest may name embedded structs
		return fmt.Errorf("%s has the wrong type: it needs %s", key, describe(wrong.Type))
	}
	if err != nil {
		return errors.New("a value cannot be read as its type")
	}
	return nil
}

func describe(t reflect.Type) string {
	switch t.Kind() {
	case reflect.String:
		return "a string"
	case reflect.Bool:
		return "true or false"
	case reflect.Slice:
		return "a list"
	case reflect.Map, reflect.Struct:
		return "an object"
	}
	return "a whole number"
}
