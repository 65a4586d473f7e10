package policy

import (
	"bytes"
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"disclosegen/guard/match"
	"disclosegen/guard/value"
)

// ParseInput reads an input as JSON gives it, with numbers as [json.Number]. A value
// of the wrong form may be the caller's mistake, so it is [value.Invalid]. Only a part
// that the record does not have, which is the client's mistake, makes known false.
func (p *Policy) ParseInput(in *Input, raw any) (v any, known bool) {
	if in.Record != "" && raw != nil {
		return p.Record(in.Record).parse(raw)
	}
	if text, _ := jsonText(raw); in.Type.Base() == TypeDecimal && in.Places < 3 && thousands.MatchString(text) {
		return value.Invalid{}, true
	}
	return in.Type.Parse(raw), true
}

// thousands is a number such as 1.200, which much of the world reads as twelve hundred.
var thousands = regexp.MustCompile(`^\s*-?[1-9]\d{0,2}\.\d{3}\s*$`)

// Parse reads a plain value as JSON gives it.
func (t Type) Parse(raw any) any {
	if text, ok := jsonText(raw); ok && (t != TypeBool || text == "") {
		return t.ParseText(strings.TrimSpace(text))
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

// ParseText reads a plain value from its text.
func (t Type) ParseText(text string) any {
	t = t.Base()
	if t == TypeText || text == "" {
		return text
	}
	text = match.Plain(text)
	switch {
	case t == TypeBool && (text == "true" || text == "false"):
		return text == "true"
	case t == TypeInt:
		return orInvalid(strconv.Atoi(text))
	case t == TypeDecimal:
		return orInvalid(value.ParseDecimal(text))
	case t == TypeDate:
		return orInvalid(value.ParseDate(text))
	case t == TypeTime:
		return orInvalid(value.ParseTimeOfDay(text))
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
	if text, ok := r.partText(0, raw); ok && len(r.Parts) == 1 {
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
			said[i], ok = r.partText(i, item)
		}
		wellFormed = wellFormed && ok
	}
	if !wellFormed {
		return value.Invalid{}, true
	}
	return value.RecordInput(said, useOnFile), true
}

// partText returns the ith part, as JSON gives it, as a text.
func (r *Record) partText(i int, raw any) (string, bool) {
	if flag, isBool := raw.(bool); isBool && r.Form(i).Type == TypeBool {
		return strconv.FormatBool(flag), true
	}
	return jsonText(raw)
}

// Written returns an input as JSON gives it, so that ParseInput reads it back.
func (p *Policy) Written(in *Input, v any) any {
	switch v := v.(type) {
	case value.TheOneOnFile:
		return map[string]any{"on_file": true}
	case int:
		return json.Number(strconv.Itoa(v))
	case value.Invalid:
		return []any{nil} // No type reads this.
	}
	parts := value.PartsOf(v)
	if parts == nil {
		return v
	}
	object := make(map[string]any, len(parts))
	for i, name := range p.Record(in.Record).Parts {
		object[name] = parts[i]
	}
	return object
}

// EncodeInputs returns a request's inputs as JSON.
func (p *Policy) EncodeInputs(r Request) json.RawMessage {
	written := make(map[string]any, len(r.Inputs))
	for name, v := range r.Inputs {
		written[name] = p.Written(r.Action.Input(name), v)
	}
	data, _ := json.Marshal(written) // plain values cannot fail
	return data
}

// DecodeInputs reads what EncodeInputs wrote. The spec may have changed since, so an input
// is also found under a former name, and one that the spec cannot read any more is left out.
func (p *Policy) DecodeInputs(a *Action, data json.RawMessage) map[string]any {
	var written map[string]any
	d := json.NewDecoder(bytes.NewReader(data))
	d.UseNumber()
	_ = d.Decode(&written) // no inputs are read from what is not an object
	inputs := make(map[string]any, len(written))
	for _, in := range a.Inputs {
		for _, name := range slices.Concat(in.Was, []string{in.Name}) {
			if v, _ := p.ParseInput(in, written[name]); v != nil {
				inputs[in.Name] = v
			}
		}
	}
	return inputs
}
