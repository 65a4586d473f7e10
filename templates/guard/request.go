package guard

import "slices"

// Request is an action with its inputs. Each action's input type implements it.
type Request interface {
	request() request
}

type request struct {
	action action
	inputs []any // one for each row of the action's table
}

func (r request) request() request { return r }

// saidOrOnFile returns a record input as the guard holds it.
func saidOrOnFile(said parts, useOnFile bool) any {
	switch {
	case !useOnFile:
		return said
	case present(said) == nil:
		return theOneOnFile{}
	}
	return malformed{} // both at once: there is no telling which the caller meant
}

// checked returns a copy of r in which each input is valid, nil because it is
// optional and left out, or malformed. It needs no fact about the customer.
func (p *policy) checked(r request) request {
	rows := p.Actions[r.action].Inputs
	inputs := make([]any, len(rows))
	for i := range rows {
		value := present(r.inputs[i])
		if value == nil && rows[i].Optional {
			continue
		}
		if inputs[i] = among(rows[i].Values, value); !p.accepts(&rows[i], inputs[i]) {
			inputs[i] = malformed{}
		}
	}
	return request{r.action, inputs}
}

func (p *policy) accepts(in *policyInput, value any) bool {
	switch v := value.(type) {
	case nil, malformed:
		return false
	case string:
		return sayable(v)
	case []string:
		return len(v) > 0 && len(v) <= maxListItems && allSayable(v)
	case parts:
		return p.Records[in.Record].searchable(v)
	}
	return (in.Min == "" || compareTo(value, in.Min) >= 0) && (in.Max == "" || compareTo(value, in.Max) <= 0)
}

func allSayable(texts []string) bool {
	return !slices.ContainsFunc(texts, func(text string) bool { return !sayable(text) })
}

func (r request) wellFormed() bool {
	return !slices.ContainsFunc(r.inputs, func(value any) bool {
		_, bad := value.(malformed)
		return bad
	})
}

// searchable reports whether each part that is compared was said.
func (r *policyRecord) searchable(said parts) bool {
	for i, part := range r.Parts {
		if !sayable(said[i]) && (part.Match || !blank(said[i])) {
			return false
		}
	}
	return true
}

// identity lists what makes two checked requests the same. It is by name and
// sorted, so that reordering a spec does not make an old request look new.
// Unless exact is set, the parts of a record that are not compared are left out.
func (p *policy) identity(r request, exact bool) []string {
	a := &p.Actions[r.action]
	items := make([]string, 0, 2*len(a.Inputs)+1)
	for i := range a.Inputs {
		in := &a.Inputs[i]
		switch v := r.inputs[i].(type) {
		case nil:
		case malformed:
			items = append(items, in.Name+"!")
		case theOneOnFile:
			items = append(items, in.Name+"?")
		case parts:
			for j, part := range p.Records[in.Record].Parts {
				if part.Match || exact {
					items = append(items, in.Name+"."+part.Name+"="+fold(v[j]))
				}
			}
		default:
			items = append(items, in.Name+"="+canonical(v))
		}
	}
	slices.Sort(items)
	return append(items, a.Name)
}
