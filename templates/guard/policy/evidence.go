package policy

import (
	"maps"
	"time"

	"disclosegen/templates/guard/value"
)

// Holdings is what the backend holds about a call and its customer. For a call
// that is tied to no customer, it has no record and only the call's own fields.
type Holdings interface {
	HasCustomer() bool
	Field(*Field) any
	Records(*Record) []OnFile
	Now() time.Time
}

// Evidence is what was looked up for one request.
type Evidence struct {
	Inputs []InputEvidence // one for each input
	When   []bool          // whether each when row applies
	// NeedsCustomer is set if the call is tied to nobody, and what a customer has on file could help.
	NeedsCustomer bool
}

// InputEvidence is the evidence for one input.
type InputEvidence struct {
	Source Source
	Age    time.Duration // of a dated record; negative if it is dated in the future
	Sole   bool          // it matches the only record on file
	// A stated value may be a near miss of records. Age is then that of the newest.
	NearDated, NearUndated bool
}

// Source is where an input's value comes from.
type Source uint8

// The sources.
const (
	SourceInvalid Source = iota
	SourcePlain          // a valid plain value, or an optional input left out
	SourceStated         // it matches no record
	SourceDated          // it matches a record of known age
	SourceUndated        // it matches a record with no date
)

// Gather looks up the evidence for a request. It also returns the request with
// stored records in place of the caller's words.
func (p *Policy) Gather(r Request, h Holdings) (e Evidence, resolved Request) {
	a := r.Action
	e = Evidence{Inputs: make([]InputEvidence, len(a.Inputs)), When: make([]bool, len(a.When))}
	resolved = Request{a, maps.Clone(r.Inputs)}
	valid := r.FirstInvalid() == nil
	for i, in := range a.Inputs {
		switch said := r.Inputs[in.Name]; {
		case value.IsInvalid(said):
		case in.Record == "" || !valid:
			e.Inputs[i].Source = SourcePlain
		default:
			record := p.Record(in.Record)
			held := h.Records(record)
			resolved.Inputs[in.Name], e.Inputs[i] = record.trace(said, held, h.Now())
			e.Inputs[i].Sole = len(held) == 1 && e.Inputs[i].Source >= SourceDated
			e.NeedsCustomer = e.NeedsCustomer || !h.HasCustomer() && in.Provenance.OnFile != nil
		}
	}
	facts := p.facts(r, h)
	for i, when := range a.When {
		e.When[i] = valid && when.Test.Holds(func(s Subject) (any, bool) {
			e.NeedsCustomer = e.NeedsCustomer || !h.HasCustomer() && s.Field != "" && !p.Field(s.Field).IsFact()
			return facts(s)
		})
	}
	return e, resolved
}

func (p *Policy) facts(r Request, h Holdings) Facts {
	return func(s Subject) (any, bool) {
		switch {
		case s.Input != "":
			return r.Inputs[s.Input], true
		case s.Field != "":
			v := h.Field(p.Field(s.Field))
			return v, v != nil
		}
		return newest(h.Records(p.Record(s.Changed)), h.Now())
	}
}

// newest returns the least age among records, which is not known if one has no date.
func newest(held []OnFile, now time.Time) (age any, known bool) {
	for i := range held {
		if !held[i].dated() {
			return nil, false
		}
		if a := now.Sub(held[i].Since); age == nil || a < age.(time.Duration) {
			age = a
		}
	}
	return age, true
}
