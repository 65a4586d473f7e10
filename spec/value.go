package spec

import (
	"strconv"
	"strings"
)

type kind uint8

const (
	kindBroken kind = iota // did not evaluate, which has been reported
	kindBlock
	kindList
	kindText
	kindNumber
	kindBool
	kindOther // null or bytes, which no key takes
)

// value is evaluated CUE as plain data, so that only the loader knows CUE.
// A nil *value is a key that was left out.
type value struct {
	kind   kind
	pos    Pos
	parent *value
	key    string   // the label in a block, or the place in a list, from 1
	text   string   // a text, or a number, bool or other as it would be written
	items  []*value // of a block or a list
	hidden []*value // a block's _x and #x
	used   bool     // of a hidden value: something refers to its label
}

// path names v for a message: actions.pay.tier.
func (v *value) path() string {
	switch {
	case v.parent == nil:
		return "the spec"
	case v.parent.kind == kindList:
		if name := v.member("name"); name != nil && isName(name.text) {
			return v.parent.path() + "." + name.text
		}
		return "item " + v.key + " of " + v.parent.path()
	case v.parent.parent == nil:
		return shorten(v.key)
	}
	return v.parent.path() + "." + shorten(v.key)
}

func (v *value) member(key string) *value {
	for _, item := range v.items {
		if item.key == key {
			return item
		}
	}
	return nil
}

// describe says what v is, for a message about a value of the wrong kind.
func (v *value) describe() string {
	switch v.kind {
	case kindBlock:
		return "a block in braces"
	case kindList:
		return "a list"
	case kindText:
		return "the text " + quote(v.text)
	case kindNumber:
		return "the number " + shorten(v.text)
	}
	return shorten(v.text)
}

func quote(s string) string { return strconv.Quote(clip(s, maxQuoted)) }

// shorten makes the user's text fit in a one-line message.
func shorten(s string) string {
	quoted := quote(s)
	return quoted[1 : len(quoted)-1]
}

// maxQuoted is how many characters of the user's own a message repeats.
const maxQuoted = 70

func oneLine(s string, most int) string { return clip(strings.Join(strings.Fields(s), " "), most) }

func clip(s string, most int) string {
	count := 0
	for i := range s {
		if count++; count > most {
			return s[:i] + "..."
		}
	}
	return s
}
