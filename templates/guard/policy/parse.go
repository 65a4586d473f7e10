package policy

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"disclosegen/templates/guard/value"
)

// ParseInput reads an input as JSON gives it, with numbers as [json.Number]. A value
// of the wrong form may be the caller's mistake, so it is [value.Invalid]. Only a part
// that the record does not have, which is the client's mistake, makes known false.
func (p *Policy) ParseInput(in *Input, raw any) (v any, known bool) {
	if in.Record != "" && raw != nil {
		return p.Record(in.Record).parse(raw)
	}
	return in.Type.Parse(raw), true
}

// Parse reads a plain value as JSON gives it.
func (t Type) Parse(raw any) any {
	if text, ok := jsonText(raw); ok {
		return t.parseText(strings.TrimSpace(text))
	}
	if _, isBool := raw.(bool); raw == nil || isBool && t == TypeBool {
		return raw
	}
	items, isList := raw.([]any)
	if !isList || t != TypeList {
		return value.Invalid{}
	}
	var list []string
	for _, item := range items {
		text, ok := jsonText(item)
		if !ok {
			return value.Invalid{}
		}
		list = append(list, text)
	}
	return list
}

// jsonText returns a string, or a number's own digits.
func jsonText(raw any) (string, bool) {
	if number, ok := raw.(json.Number); ok {
		return number.String(), true
	}
	text, ok := raw.(string)
	return text, ok
}

func (t Type) parseText(text string) any {
	switch {
	case t == TypeText, text == "":
		return text
	case t == TypeInt:
		return orInvalid(strconv.Atoi(text))
	case t == TypeDecimal:
		return orInvalid(value.ParseDecimal(text))
	case t == TypeDate:
		return orInvalid(value.ParseDate(text))
	}
	return value.Invalid{}
}

func orInvalid[T any](v T, err error) any {
	if err != nil {
		return value.Invalid{}
	}
	return v
}

func (r *Record) parse(raw any) (v any, known bool) {
	if text, ok := jsonText(raw); ok && len(r.Parts) == 1 {
		return value.Parts{text}, true
	}
	object, wellFormed := raw.(map[string]any)
	said, useOnFile := make(value.Parts, len(r.Parts)), false
	for name, item := range object {
		ok := true
		switch i := slices.Index(r.Parts, name); {
		case i < 0 && name != "on_file":
			return nil, false
		case item == nil:
		case i < 0:
			useOnFile, ok = item.(bool)
		default:
			said[i], ok = jsonText(item)
		}
		wellFormed = wellFormed && ok
	}
	if !wellFormed {
		return value.Invalid{}, true
	}
	return value.RecordInput(said, useOnFile), true
}
