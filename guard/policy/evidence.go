package policy

import (
	"maps"
	"slices"
	"strings"
	"time"

	"disclosegen/guard/value"
)

// Holdings is what the backend holds about a call and its customer. For a call
// that is tied to no customer, it has no record and only the call's own fields.
type Holdings interface {
	HasCustomer() bool
	Field(*Field) any
	Records(*Record) []OnFile
	// Total sums an input over the customer's earlier requests of an action within a period.
	Total(a *Action, input string, per time.Duration) (sum value.Decimal, known bool)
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
	resolved = Request{a, maps.Clone(r.Inputs), r.Quote}
	valid := r.FirstInvalid() == nil
	for i, in := range a.Inputs {
		switch said := r.Inputs[in.Name]; {
		case value.IsInvalid(said):
		case valid && said != nil && !p.withinBounds(in, said, h):
			e.NeedsCustomer = e.NeedsCustomer || !h.HasCustomer() && p.boundByProfile(in)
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
	facts := p.facts(resolved, &e, h)
	for i, when := range a.When {
		e.When[i] = valid && (r.Quote != nil || !when.TestsQuote()) && when.Test.Holds(func(s Subject) (any, bool) {
			e.NeedsCustomer = e.NeedsCustomer || !h.HasCustomer() && s.Field != "" && p.Field(s.Field).InProfile()
			return facts(s)
		})
	}
	return e, resolved
}

// Limit works out a bound, or returns nil if that cannot be done.
func (p *Policy) Limit(b *Bound, h Holdings) any {
	if b.Field != "" {
		return h.Field(p.Field(b.Field))
	}
	return value.DateOf(value.DateOf(h.Now().In(p.Location())).Time().AddDate(0, 0, b.Today))
}

func (p *Policy) withinBounds(in *Input, v any, h Holdings) bool {
	within := func(b *Bound, beyond int) bool {
		if b == nil {
			return true
		}
		limit := p.Limit(b, h)
		return limit != nil && value.Order(v, limit) != beyond
	}
	return within(in.MinBy, -1) && within(in.MaxBy, +1)
}

func (p *Policy) boundByProfile(in *Input) bool {
	return slices.ContainsFunc([]*Bound{in.MinBy, in.MaxBy}, func(b *Bound) bool { return b != nil && b.Field != "" && p.Field(b.Field).InProfile() })
}

// AnyHolds returns the first condition that holds, or nil. Their subjects are not inputs.
func (p *Policy) AnyHolds(conditions []*Condition, h Holdings) *Condition {
	return find(conditions, func(c *Condition) bool { return c.Test.Holds(p.facts(Request{}, nil, h)) })
}

func (p *Policy) facts(resolved Request, e *Evidence, h Holdings) Facts {
	isOnFile := func(input string) bool {
		return e.Inputs[slices.Index(resolved.Action.Inputs, resolved.Action.Input(input))].Source >= SourceDated
	}
	return func(s Subject) (v any, known bool) {
		switch name, part, isPart := strings.Cut(s.Input, "."); {
		case isPart:
			if isOnFile(name) {
				v = p.Record(resolved.Action.Input(name).Record).part(value.PartsOf(resolved.Inputs[name]), part)
			}
		case s.Stated != "":
			v = !isOnFile(s.Stated)
		case s.Input != "":
			return resolved.Inputs[s.Input], true
		case s.Quote != "":
			v = resolved.Quote[s.Quote]
		case s.Field != "":
			v = h.Field(p.Field(s.Field))
		case s.Total != "":
			if sum, known := h.Total(resolved.Action, s.Total, s.Per); known {
				v = value.Present(sum.Plus(value.AsDecimal(resolved.Inputs[s.Total])))
			}
		default:
			return newest(h.Records(p.Record(s.Changed)), h.Now())
		}
		return v, v != nil
	}
}

// Totalled returns, for each input that a when row totals, the longest period over which one does.
func (a *Action) Totalled() (periods map[string]time.Duration) {
	for _, when := range a.When {
		for _, s := range when.Test.Subjects() {
			if s.Total == "" {
				continue
			}
			if periods == nil {
				periods = map[string]time.Duration{}
			}
			periods[s.Total] = max(periods[s.Total], s.Per)
		}
	}
	return periods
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
