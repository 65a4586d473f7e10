package policy

import (
	"cmp"
	"slices"
	"strings"

	"disclosegen/guard/value"
)

// Request is an action with checked inputs, by name. Each is valid, absent because
// it is optional and left out, or [value.Invalid].
type Request struct {
	Action *Action
	Inputs map[string]any
	// Quote is nil until the backend has given one.
	Quote map[string]any
}

// Check makes a request of the inputs as given. It needs no fact about the customer.
func (p *Policy) Check(a *Action, given map[string]any) Request {
	inputs := make(map[string]any, len(a.Inputs))
	for _, in := range a.Inputs {
		v := value.Present(given[in.Name])
		if v == nil && in.Optional {
			continue
		}
		switch parts, stated := v.(value.Parts); {
		case !p.Accepts(in, v):
			v = value.Invalid{}
		case stated:
			v = p.Record(in.Record).written(parts)
		case in.Record == "":
			v = in.Fit(v)
		}
		inputs[in.Name] = v
	}
	return Request{Action: a, Inputs: inputs}
}

// Accepts reports whether v is a valid value of an input.
func (p *Policy) Accepts(in *Input, v any) bool {
	switch v := v.(type) {
	case nil, value.Invalid:
		return false
	case string:
		_, whole := in.Written(v)
		return whole
	case []string:
		return len(v) > 0 && len(v) <= value.MaxListItems && value.Sayable(v...)
	case value.Parts:
		return p.Record(in.Record).searchable(v)
	case value.Decimal:
		if v.Places() > in.Places || in.Min == "" && value.Compare(v, "0") == 0 {
			return false
		}
	}
	least, most := in.Bounds()
	return (least == "" || value.Compare(v, least) >= 0) && (most == "" || value.Compare(v, most) <= 0)
}

// Bounds returns the least and the greatest value of an input, or "" where there is
// none. With no min, a number is not negative, and a decimal is not zero either.
func (in *Input) Bounds() (least, most string) {
	switch in.Type.Base() {
	case TypeInt, TypeDecimal:
		return cmp.Or(in.Min, "0"), in.Max
	case TypeDate:
		return cmp.Or(in.Min, "1900-01-01"), cmp.Or(in.Max, "2199-12-31")
	}
	return in.Min, in.Max
}

// FirstInvalid returns the first input that is invalid, or nil.
func (r Request) FirstInvalid() *Input {
	return find(r.Action.Inputs, func(in *Input) bool { return value.IsInvalid(r.Inputs[in.Name]) })
}

// Identity lists what makes two requests exactly the same. It is by name and sorted,
// so that reordering a spec changes nothing.
func (p *Policy) Identity(r Request) []string {
	items := make([]string, 0, len(r.Inputs)+1)
	for name, v := range r.Inputs {
		items = append(items, name+"="+p.Canonical(r.Action.Input(name), v))
	}
	slices.Sort(items)
	return append(items, r.Action.Name)
}

// Canonical returns the same text for values of an input that mean the same.
func (p *Policy) Canonical(in *Input, v any) string {
	if parts := value.PartsOf(v); parts != nil {
		return strings.Join(p.Record(in.Record).keys(parts), "\n")
	}
	return value.Canonical(v)
}
