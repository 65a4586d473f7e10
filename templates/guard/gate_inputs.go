package guard

import (
	"context"
	"encoding/json"
	"strconv"
	"strings"
)

// gateRequest is an action and its inputs, as JSON gives them.
type gateRequest struct {
	gateCall
	Action string         `json:"action"`
	Inputs map[string]any `json:"inputs"`
}

func (m *gateRequest) open(ctx context.Context, call *Call) (*turn, request, error) {
	r, err := m.parse(call.service.policy)
	if err != nil {
		return nil, r, err
	}
	t, err := call.open(ctx, nil)
	return t, r, err
}

// parse fails on an unknown name, which is the client's mistake. A value of the
// wrong form may be the caller's, so that is left for the guard to refuse.
func (m *gateRequest) parse(p *policy) (request, error) {
	id, known := p.named().actions[m.Action]
	if !known {
		return request{}, unknown("action")
	}
	a := &p.Actions[id]
	inputs := make([]any, len(a.Inputs))
	for name, raw := range m.Inputs {
		i := a.inputNamed(name)
		switch {
		case i < 0:
			return request{}, unknown("input")
		case raw == nil:
		case a.Inputs[i].Type == kindRecord:
			if inputs[i], known = p.Records[a.Inputs[i].Record].parse(raw); !known {
				return request{}, unknown("part of a record")
			}
		default:
			inputs[i] = parsePlain(a.Inputs[i].Type, raw)
		}
	}
	return request{id, inputs}, nil
}

// jsonText returns a string, or a number's own digits.
func jsonText(raw any) (string, bool) {
	if number, ok := raw.(json.Number); ok {
		return number.String(), true
	}
	text, ok := raw.(string)
	return text, ok
}

func parsePlain(k kind, raw any) any {
	if text, ok := jsonText(raw); ok {
		return parseText(k, strings.TrimSpace(text))
	}
	if _, isBool := raw.(bool); isBool && k == kindBool {
		return raw
	}
	items, isList := raw.([]any)
	if !isList || k != kindList {
		return malformed{}
	}
	var list []string
	for _, item := range items {
		text, ok := jsonText(item)
		if !ok {
			return malformed{}
		}
		list = append(list, text)
	}
	return list
}

func parseText(k kind, text string) any {
	switch {
	case k == kindText, text == "":
		return text
	case k == kindInt:
		return orMalformed(strconv.Atoi(text))
	case k == kindDecimal:
		return orMalformed(ParseDecimal(text))
	case k == kindDate:
		return orMalformed(ParseDate(text))
	}
	return malformed{}
}

func orMalformed[T any](value T, err error) any {
	if err != nil {
		return malformed{}
	}
	return value
}

// parse reads a record input, and reports whether all its keys are known.
func (r *policyRecord) parse(raw any) (value any, known bool) {
	if text, ok := jsonText(raw); ok && len(r.Parts) == 1 {
		return parts{text}, true
	}
	object, wellFormed := raw.(map[string]any)
	said, useOnFile := make(parts, len(r.Parts)), false
	for name, item := range object {
		ok := true
		switch i := r.partNamed(name); {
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
		return malformed{}, true
	}
	return saidOrOnFile(said, useOnFile), true
}
