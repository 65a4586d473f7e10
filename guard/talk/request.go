package talk

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"disclosegen/guard"
	"disclosegen/guard/match"
	"disclosegen/guard/policy"
	"disclosegen/guard/value"
)

// request is something that waits its turn: an action, a change of person, a field, or a stage or tier.
type request struct {
	ID int `json:"id,omitempty"`

	Action string            `json:"action,omitempty"`
	Inputs json.RawMessage   `json:"inputs,omitempty"`
	Picked map[string]option `json:"picked,omitempty"` // the inputs that are chosen records
	Asked  []string          `json:"asked,omitempty"`  // the optional inputs and near misses that have been asked about
	All    string            `json:"all,omitempty"`    // the input for which the caller means each record, or the whole amount
	Tries  int               `json:"tries,omitempty"`  // bad inputs so far
	// Unnamed is set if the caller cannot name the record of a protective request.
	Unnamed bool `json:"unnamed,omitempty"`
	// Capped is set once such a request has had no blind tries left. A check is then offered in the same way.
	Capped bool `json:"capped,omitempty"`
	// Proposed is set once the runtime has filled in an input, which the caller must then hear.
	Proposed bool `json:"proposed,omitempty"`
	// Unsure is set if the caller sounded unsure of the record that they last named.
	Unsure bool `json:"unsure,omitempty"`
	// Warned is set once the caller has been told that a check is needed.
	Warned bool   `json:"warned,omitempty"`
	Again  string `json:"again,omitempty"` // the reference of an earlier run that this would repeat
	// ApprovedBy says how the caller approved it. That outlasts the event of the yes only while a per-action code is asked for.
	ApprovedBy source `json:"approved_by,omitempty"`

	ActFor bool   `json:"act_for,omitempty"`
	Who    string `json:"who,omitempty"` // in the model's words, or as the guard knows them

	Field string `json:"field,omitempty"`
	Stage string `json:"stage,omitempty"`
	Tier  string `json:"tier,omitempty"`
	Skill string `json:"skill,omitempty"`
}

func (r *request) approved() bool { return r.ApprovedBy != "" }

func (r *request) inputs(p *policy.Policy) map[string]any {
	inputs := p.DecodeInputs(p.Action(r.Action), r.Inputs)
	for name, picked := range r.Picked {
		inputs[name] = picked.record()
	}
	return inputs
}

func (o option) record() value.Picked { return value.Picked{Parts: o.Parts, Called: o.Label} }

func (r *request) guard(p *policy.Policy) guard.Request {
	return guard.Request{Action: r.Action, Inputs: r.inputs(p), Again: r.Again}
}

// set changes one input, or removes it if v is nil. A change voids the caller's approval.
func (r *request) set(p *policy.Policy, name string, v any) (changed bool) {
	inputs := r.inputs(p)
	old, had := inputs[name]
	in := p.Action(r.Action).Input(name)
	if had == (v != nil) && p.Canonical(in, old) == p.Canonical(in, v) && !value.IsInvalid(v) {
		return false
	}
	delete(inputs, name)
	delete(r.Picked, name)
	if picked, ok := v.(value.Picked); ok {
		r.Picked = with(r.Picked, name, option{Label: picked.Called, Parts: picked.Parts})
	} else if v != nil {
		inputs[name] = v
	}
	r.Inputs = p.EncodeInputs(policy.Request{Action: p.Action(r.Action), Inputs: inputs})
	r.ApprovedBy, r.Again = "", ""
	if r.All == name {
		r.All = ""
	}
	return true
}

// propose fills in an input that the caller has not stated, and so must hear.
func (r *request) propose(p *policy.Policy, name string, v any) {
	r.set(p, name, v)
	r.Proposed = true
}

// merged lets a change to one part of a record keep the others. Another name makes it another record, so that
// "pay Sam instead" never keeps the last payee's account.
func (r *request) merged(p *policy.Policy, name string, v any) any {
	parts, isStated := v.(value.Parts)
	old, wasStated := r.inputs(p)[name].(value.Parts)
	if !isStated || !wasStated || namesAnother(p.Record(p.Action(r.Action).Input(name).Record), old, parts) {
		return v
	}
	for i := range parts {
		if value.Blank(parts[i]) {
			parts[i] = old[i]
		}
	}
	return v
}

// namesAnother reports whether a part that names a record now names something else. A corrected
// number does not, nor does a slip in a street's name. But "Mark Jones" is no slip for "Mary Jones".
func namesAnother(record *policy.Record, old, given value.Parts) bool {
	for i := range record.Parts {
		was, now := withoutNumber(old[i]), withoutNumber(given[i])
		isStreet := was != old[i] && now != given[i]
		same := match.Same(was, now) || isStreet && (match.Near(was, now) || strings.HasPrefix(now, was+" "))
		if isNamingPart(record, i) && !value.Blank(old[i]) && !value.Blank(given[i]) && was != now && !same {
			return true
		}
	}
	return false
}

// isNamingPart reports whether a part says which record is meant: the first, the first of free text, a name, or one in the label.
func isNamingPart(record *policy.Record, i int) bool {
	firstText := slices.IndexFunc(record.Parts, func(part string) bool { return !record.Types[part].Typed() })
	return i == 0 || i == firstText || record.Form(i).Type == policy.TypeName || slices.Contains(record.Label.Placeholders(), record.Parts[i])
}

// withoutNumber drops the number that opens a text, such as a house's.
func withoutNumber(text string) string { return strings.TrimLeft(text, "0123456789 -") }

// amend changes the inputs that the model has given, and reports whether any was different.
func (r *request) amend(p *policy.Policy, a asked) (changed bool) {
	for _, name := range a.others {
		r.askOnce(name)
		if p.Action(r.Action).Input(name).Provenance.Stated != nil {
			r.askOnce(noneListed(name))
		}
		changed = r.set(p, name, nil) || changed
	}
	for name, v := range a.inputs {
		if value.PartsOf(v) != nil {
			r.Unnamed = false
		}
		changed = r.set(p, name, r.merged(p, name, v)) || changed
	}
	return changed
}

// needsOffer reports whether a protective request cannot go on until the caller may be offered their records.
func (r *request) needsOffer() bool { return r.Unnamed || r.All != "" }

// needsReadBack reports whether the caller must approve a request. A protective one loses no time over that,
// unless it may be for the wrong record.
func (r *request) needsReadBack(a *policy.Action) bool {
	if a.Protective {
		return a.Irreversible || r.Unsure && a.SearchesRecords()
	}
	return a.Irreversible || r.Proposed
}

// askOnce notes that something has been asked about.
func (r *request) askOnce(about string) {
	if !slices.Contains(r.Asked, about) {
		r.Asked = append(r.Asked, about)
	}
}

func (r *request) clone() *request {
	other := *r
	other.Picked, other.Asked = maps.Clone(r.Picked), slices.Clone(r.Asked)
	return &other
}

func (t *turn) isProtective(r *request) bool {
	a := t.policy.Action(r.Action)
	return a != nil && a.Protective
}

func (t *turn) notProtective(r *request) bool { return !t.isProtective(r) }
