package policy

import (
	"slices"
	"time"
)

// Action is something that the backend does for a caller.
type Action struct {
	Name         string
	Was          []string      `spec:"was"` // its former names, which stored requests may have
	Label        string        `spec:"label"`
	Tier         Tier          `spec:"tier"`
	Irreversible bool          `spec:"irreversible"`
	Repeatable   bool          `spec:"repeatable"`
	Protective   bool          `spec:"protective"`
	Roles        Roles         `spec:"roles"`
	OncePer      time.Duration `spec:"once_per"` // 0 unless Irreversible
	Inputs       []*Input      `spec:"inputs"`
	// Quoted is set if the backend is asked before the read-back, even if Quote has no values.
	Quoted bool          `spec:"quote"`
	Quote  []*QuoteValue `spec:"quote"`
	// Notice is heard before the read-back or, if there is none, before the action runs.
	Notice   Text       `spec:"notice"`
	Returns  []*Return  `spec:"returns"`
	When     []*When    `spec:"when"`
	Saves    []string   `spec:"saves"`
	Say      Script     `spec:"say"` // the lines that the action words itself
	Declines []*Decline `spec:"declines"`
	Exit     string     `spec:"exit"` // taken after the action has run
	Notes
}

// Input is a plain value or, if Record is set, a record with its provenance rows.
type Input struct {
	Name     string
	Was      []string `spec:"was"`
	Label    string   `spec:"label"`
	Ask      Text     `spec:"ask"`
	Optional bool     `spec:"optional"`

	Form          // empty for a record
	Min    string `spec:"min"` // a literal, such as "1000.50" or "2027-01-31"; empty if there is no bound
	Max    string `spec:"max"`
	MinBy  *Bound `spec:"min"` // in place of Min
	MaxBy  *Bound `spec:"max"`
	Places int    `spec:"places"` // of a decimal

	Record     string     `spec:"record"`
	Provenance Provenance `spec:"provenance"`
	Notes
}

// Bound is a limit that is worked out for each request: a field's value or, with no Field, a day.
type Bound struct {
	Field string `spec:"field"`
	Today int    `spec:"today"` // days from today
}

// Provenance has a row for each origin of a record input. A nil row refuses it.
type Provenance struct {
	OnFile  *Row `spec:"on_file"`
	Stated  *Row `spec:"stated"`
	Unknown *Row `spec:"unknown"`
}

// Row is what one provenance of an input needs.
type Row struct {
	Tier       Tier          `spec:"tier"`
	CoolingOff time.Duration `spec:"cooling_off"` // on_file only
	Notes
}

// Return is a value that an allowed action gives back.
type Return struct {
	Name   string
	Label  string `spec:"label"`
	Form          // empty for a record
	Record string `spec:"record"` // of which only the label is given out
	Many   bool   `spec:"many"`
	Notes
}

// Condition is a named test.
type Condition struct {
	Name string
	Test Test
	Notes
}

// When raises an action's tier, or adds a notice, while its test holds.
type When struct {
	Name   string
	Test   Test
	Tier   Tier   `spec:"tier"` // may be Never
	Say    Text   `spec:"say"`  // in place of the action's line, if this row decides
	Exit   string `spec:"exit"` // taken if this row refuses a request
	Notice Text   `spec:"notice"`
	Notes
}

// Decline is a way in which the backend may say no.
type Decline struct {
	Name string
	Say  Text `spec:"say"`
	Notes
}

// ActionThatWas returns the action that has this name, or had it before it was renamed. It may be nil.
func (p *Policy) ActionThatWas(name string) *Action {
	if a := p.Action(name); a != nil {
		return a
	}
	return find(p.Actions, func(a *Action) bool { return slices.Contains(a.Was, name) })
}

// Undoes reports whether a run of a may undo an earlier one of another action, because both save the same kind of record.
func (a *Action) Undoes(other *Action) bool {
	return slices.ContainsFunc(a.Saves, func(saved string) bool {
		return slices.ContainsFunc(other.Saves, func(earlier string) bool { return a.Input(saved).Record == other.Input(earlier).Record })
	})
}

// Input returns the input with this name, or nil.
func (a *Action) Input(name string) *Input {
	return find(a.Inputs, func(in *Input) bool { return in.Name == name })
}

// Return returns the return with this name, or nil.
func (a *Action) Return(name string) *Return {
	return find(a.Returns, func(r *Return) bool { return r.Name == name })
}

// Decline returns the decline with this name, or nil.
func (a *Action) Decline(name string) *Decline {
	return find(a.Declines, func(d *Decline) bool { return d.Name == name })
}

// CoolingOff returns how old a record must be for this input to use it.
func (in *Input) CoolingOff() time.Duration {
	if in.Provenance.OnFile == nil {
		return 0
	}
	return in.Provenance.OnFile.CoolingOff
}

func find[T any](rows []*T, matches func(*T) bool) *T {
	if i := slices.IndexFunc(rows, matches); i >= 0 {
		return rows[i]
	}
	return nil
}

// SearchesRecords reports whether an input is looked for on file.
func (a *Action) SearchesRecords() bool {
	return slices.ContainsFunc(a.Inputs, func(in *Input) bool { return in.Provenance.OnFile != nil })
}
