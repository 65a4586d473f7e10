package strictjson_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"disclosegen/guard/strictjson"
)

type header struct {
	Call string `json:"call"`
}

type item struct {
	Name string `json:"name,omitempty"`
}

type message struct {
	header
	Right  *bool           `json:"right"`
	Items  []*item         `json:"items"`
	ByName map[string]item `json:"by_name"`
	Free   map[string]any  `json:"free"`
	Hidden string          `json:"-"`
}

func TestOnlyAnObjectWithOneMeaningIsRead(t *testing.T) {
	for text, want := range map[string]string{
		` {"call": "a\"}, \"call\": \\", "right": true, "items": [{"name": "name"}, {"name": "{"}, null]} `: "<nil>",
		`{"free": {"a": {"a": ["a", "a", {"a": 1}]}, "A": 2}, "by_name": {"x": {"name": "x"}}}`:             "<nil>",

		`{"right": false, "RIGHT": true}`:        `a key is unknown; the keys here are by_name, call, free, items, right`,
		`{"right": false, "right": true}`:        `the key "right" is given twice`,
		`{"right": false, "\u0072ight": true}`:   `the key "right" is given twice`,
		`{"free": {"a": [{"be": 1, "be": 2}]}}`:  `the key "be" is given twice`,
		`{"items": [{}, {"Name": "x"}]}`:         `the key "Name" is unknown; the keys here are name`,
		`{"by_name": {"x": {"label": "x"}}}`:     `the key "label" is unknown; the keys here are name`,
		`{"item\u017f": []}`:                     `a key is unknown`,
		`{"pin4242": "x"}`:                       `a key is unknown`,
		`{"-": "x"}`:                             `a key is unknown`,
		`{"call": 4242}`:                         "call has the wrong type: it needs a string",
		`{"items": [{"name": {"secret": "x"}}]}`: "name has the wrong type: it needs a string",
		`{"right": "true"}`:                      "right has the wrong type: it needs true or false",
		`{"items": {"name": "x"}}`:               "items has the wrong type: it needs a list",
		`{"call": "a"} {"call": "b"}`:            "it is not a JSON object",
		`null`:                                   "it is not a JSON object",
		``:                                       "it is not a JSON object",
	} {
		if got := fmt.Sprint(strictjson.Decode([]byte(text), &message{})); !strings.HasPrefix(got, want) {
			t.Errorf("%s gave %s, want %s", text, got, want)
		}
	}
}

func TestANumberKeepsItsDigits(t *testing.T) {
	var m message
	if err := strictjson.Decode([]byte(`{"free": {"n": 9007199254740993.10}}`), &m); err != nil || m.Free["n"] != json.Number("9007199254740993.10") {
		t.Errorf("got %v and %v", m.Free, err)
	}
}

// What is accepted, package json reads too, and with no unknown key.
func FuzzDecode(f *testing.F) {
	f.Add(`{"call": "a\\", "items": [{"name": "b"}], "free": {"c": [1, {}]}}`)
	f.Fuzz(func(t *testing.T, text string) {
		if strictjson.Decode([]byte(text), &message{}) != nil {
			return
		}
		d := json.NewDecoder(strings.NewReader(text))
		d.DisallowUnknownFields()
		d.UseNumber()
		if err := d.Decode(&message{}); err != nil {
			t.Error(err)
		}
	})
}
