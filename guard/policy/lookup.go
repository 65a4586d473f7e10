package policy

import (
	"slices"
	"sync"
	"time"
)

// lazyIndex is made at the first lookup, after which a Policy must not change.
type lazyIndex struct {
	once      sync.Once
	fields    map[string]*Field
	responses map[string]*Response
	records   map[string]*Record
	actions   map[string]*Action
	nameField *Field
	inMemory  []*Field
	location  *time.Location
	protects  bool
}

func (p *Policy) indexed() *lazyIndex {
	x := &p.index
	x.once.Do(func() {
		x.fields = byName(p.Fields, func(f *Field) string { return f.Name })
		x.responses = byName(p.Responses, func(r *Response) string { return r.Name })
		x.records = byName(p.Records, func(r *Record) string { return r.Name })
		x.actions = byName(p.Actions, func(a *Action) string { return a.Name })
		x.nameField = find(p.Fields, func(f *Field) bool { return p.HasStage(f.Speak) && p.Stages[f.Speak].On == OnLookup })
		x.location = loadLocation(p.TimeZone)
		x.protects = slices.ContainsFunc(p.Actions, func(a *Action) bool { return a.Protective })
		x.inMemory = slices.DeleteFunc(slices.Clone(p.Fields), func(f *Field) bool { return f.Memory == Never })
	})
	return x
}

func byName[T any](rows []*T, name func(*T) string) map[string]*T {
	index := make(map[string]*T, len(rows))
	for _, row := range rows {
		index[name(row)] = row
	}
	return index
}

// Field returns the field with this name, or nil.
func (p *Policy) Field(name string) *Field { return p.indexed().fields[name] }

// Response returns the response with this name, or nil.
func (p *Policy) Response(name string) *Response { return p.indexed().responses[name] }

// Record returns the kind of record with this name, or nil.
func (p *Policy) Record(name string) *Record { return p.indexed().records[name] }

// Action returns the action with this name, or nil.
func (p *Policy) Action(name string) *Action { return p.indexed().actions[name] }

// Factor returns the factor with this name, or nil.
func (p *Policy) Factor(name string) *Factor {
	return find(p.Factors, func(f *Factor) bool { return f.Name == name })
}

// NameField returns the one field that may be spoken when a number matches, or nil
// if the spec has no name to ask about.
func (p *Policy) NameField() *Field { return p.indexed().nameField }

// MemoryFields returns the fields that some stage puts in memory.
func (p *Policy) MemoryFields() []*Field { return p.indexed().inMemory }

// Protects reports whether some action is protective.
func (p *Policy) Protects() bool { return p.indexed().protects }

// TierNamed returns the tier with this name, or else the weakest.
func (p *Policy) TierNamed(name string) (tier Tier, known bool) {
	i := slices.Index(p.Tiers, name)
	return Tier(max(i, 0)), i >= 0
}

// StageNamed returns the stage with this name, or else Always.
func (p *Policy) StageNamed(name string) (stage StageID, known bool) {
	i := slices.IndexFunc(p.Stages, func(s *Stage) bool { return s.Name == name })
	return StageID(max(i, 0)), i >= 0
}

// HasTier reports whether a call could hold t.
func (p *Policy) HasTier(t Tier) bool { return t >= 0 && int(t) < len(p.Tiers) }

// HasStage reports whether s is one of the spec's stages, or Always.
func (p *Policy) HasStage(s StageID) bool { return s >= 0 && int(s) < len(p.Stages) }

// TierName returns a tier's name in the spec, or "never".
func (p *Policy) TierName(t Tier) string {
	if !p.HasTier(t) {
		return "never"
	}
	return p.Tiers[t]
}

// StageName returns a stage's name in the spec, or "never".
func (p *Policy) StageName(s StageID) string {
	if !p.HasStage(s) {
		return "never"
	}
	return p.Stages[s].Name
}
