package cueload

import (
	"strconv"

	"disclosegen/internal/prose"
	"disclosegen/spec"
)

// Kind says what a Value holds.
type Kind uint8

// The kinds of value.
const (
	Broken Kind = iota // did not evaluate, which has been reported
	Block
	List
	Text
	Number
	Bool
	Other // null or bytes, which no key takes
)

// Value is evaluated CUE as plain data.
type Value struct {
	Kind   Kind
	Pos    spec.Pos
	Parent *Value
	Key    string   // the label in a block, or the place in a list, from 1
	Text   string   // a text, or a number, bool or other as it would be written
	Items  []*Value // of a block or a list
	Hidden []*Value // a block's _x and #x
	Used   bool     // of a hidden value: something refers to its label
}

// Path names v for a message: actions.pay.tier.
func (v *Value) Path() string {
	switch {
	case v.Parent == nil:
		return "the spec"
	case v.Parent.Kind == List:
		if name := v.Member("name"); name != nil && spec.IsName(name.Text) {
			return v.Parent.Path() + "." + name.Text
		}
		if place, err := strconv.Atoi(v.Key); err == nil && v.Kind == Block { // its own keys may follow
			return v.Parent.Path() + "[" + strconv.Itoa(place-1) + "]"
		}
		return "item " + v.Key + " of " + v.Parent.Path()
	case v.Parent.Parent == nil:
		return prose.Shorten(v.Key)
	}
	return v.Parent.Path() + "." + prose.Shorten(v.Key)
}

// Member returns nil if v has no such key.
func (v *Value) Member(key string) *Value {
	for _, item := range v.Items {
		if item.Key == key {
			return item
		}
	}
	return nil
}

// Describe says what v is, for a message about a value of the wrong kind.
func (v *Value) Describe() string {
	switch v.Kind {
	case Block:
		return "a block in braces"
	case List:
		return "a list"
	case Text:
		return "the text " + prose.Quote(v.Text)
	case Number:
		return "the number " + prose.Shorten(v.Text)
	}
	return prose.Shorten(v.Text)
}
