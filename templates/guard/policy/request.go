package policy

import (
	"slices"

	"disclosegen/templates/guard/value"
)

// Request is an action with checked inputs, by name. Each is valid, absent because
// it is optional and left out, or [value.Invalid].
type Request struct {
	Action *Action
	Inputs map[string]any
}

// Check makes a request of the inputs as given. It needs no fact about the customer.
func (p *Policy) Check(a *Action, given map[string]any) Request {
	inputs := make(map[string]any, len(a.Inputs))
	for _, in := range a.Inputs {
		v := value.Present(given[in.Name])
		if v == nil && in.Optional {
			continue
		}
		if v = value.Among(in.Values, v); !p.accepts(in, v) {
			v = value.Invalid{}
		}
		inputs[in.Name] = v
	}
	return Request{a, inputs}
}

func (p *Policy) accepts(in *Input, v any) bool {
	switch v := v.(type) {
	case nil, value.Invalid:
		return false
	case string:
		return value.Sayable(v)
	case []string:
		return len(v) > 0 && len(v) <= value.MaxListItems && value.Sayable(v...)
	case value.Parts:
		return p.Record(in.Record).searchable(v)
	}
	return (in.Min == "" || value.Compare(v, in.Min) >= 0) && (in.Max == "" || value.Compare(v, in.Max) <= 0)
}

// FirstInvalid returns the first input that is invalid, or nil.
func (r Request) FirstInvalid() *Input {
	return find(r.Action.Inputs, func(in *Input) bool { return value.IsInvalid(r.Inputs[in.Name]) })
}

// Identity lists what makes two requests the same. It is by name and sorted, so
// that reordering a spec does not make an old request look new. Unless exact is
// set, the parts of a record that are not compared are left out.
func (p *Policy) Identity(r Request, exact bool) []string {
	items := make([]string, 0, 2*len(r.Inputs)+1)
	for _, in := range r.Action.Inputs {
		switch v := r.Inputs[in.Name].(type) {
		case nil:
		case value.Invalid:
			items = append(items, in.Name+"!")
		case value.TheOneOnFile:
			items = append(items, in.Name+"?")
		case value.Parts:
			record := p.Record(in.Record)
			for i, part := range record.Parts {
				if record.Compares(i) || exact {
					items = append(items, in.Name+"."+part+"="+value.Fold(v[i]))
				}
			}
		default:
			items = append(items, in.Name+"="+value.Canonical(v))
		}
	}
	slices.Sort(items)
	return append(items, r.Action.Name)
}
