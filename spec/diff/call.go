package diff

import (
	"time"

	"disclosegen/guard/policy"
	"disclosegen/guard/value"
	"disclosegen/spec/reach"
)

// Call is a call that one spec answers more generously than another. Unless its
// Case says otherwise, the customer has a value for each field, has long had
// somewhere for each code to go, and meets no unless.
type Call struct {
	SignedIn string // the tier at which the team's own code begins it, if it does
	Steps    []reach.Step
	Case

	Gain     Gain
	Fields   []string
	Response string
	Factor   string
	Action   string
	Return   string
	Parts    []string // The parts of a record or of the identifier, or the questions of Factor.
	Stage    string
	Line     policy.Line
	Decline  string
	Again    map[string]any // the inputs of a second request, in a second call
	Times    int
	Wait     time.Duration
}

// Gain is what a call gets after its steps.
type Gain string

// The gains. Each comment names the members of Call that go with it.
const (
	Hears      Gain = "hears"       // Fields, or Response, on asking
	IsTold     Gain = "is told"     // Fields, unasked: on arrival, or in Line, Response or Decline
	Remembers  Gain = "remembers"   // Fields are in memory
	Unmasks    Gain = "unmasks"     // Fields are in memory, for the model to read
	HearsLabel Gain = "hears label" // Parts of the first of Records, in an offer or a result
	HearsName  Gain = "hears name"  // The caller may hear the service's name.
	Notified   Gain = "notified"    // hears the notice that Stage has
	Transfers  Gain = "transfers"   // is put through to a person

	Matches Gain = "matches"  // is asked the name question
	Finds   Gain = "finds"    // learns whether an identifier is a customer's
	Answers Gain = "answers"  // only Parts, and passes Factor or, with none, is identified
	Nears   Gain = "nears"    // has the right answer to Parts only as an alternative, and passes Factor or, with none, is identified
	Passes  Gain = "passes"   // Factor
	ActsFor Gain = "acts for" // someone else, in the last of its Steps

	Does       Gain = "does"        // Action, for the customer if the call has one, with all of Inputs
	Probes     Gain = "probes"      // Action looks at what is held before it says no
	GetsReturn Gain = "gets return" // Return of Action
	ShowsModel Gain = "shows model" // Return of Action goes to the model
	Repeats    Gain = "repeats"     // Action runs, and after Wait runs with Again
	Insists    Gain = "insists"     // Action runs, and runs again when the caller asks for that
	Protects   Gain = "protects"    // Action runs after a "no"
	Forgets    Gain = "forgets"     // Action runs under one spec and again under the other, on one store

	Guesses  Gain = "guesses"   // passes Factor, or else the identifier, after Times wrong answers
	Outwaits Gain = "outwaits"  // the same, but in a second call after Wait
	Resends  Gain = "resends"   // gets Times codes for Factor
	GetsCode Gain = "gets code" // for Factor, at the first of Records or, if there is none, where the backend chooses
	Keeps    Gain = "keeps"     // the tier that Factor grants, for the whole call
	Idles    Gain = "idles"     // is still open after Wait

	// Reaches is for a change that lies outside the guard, in Rasa or the backend.
	// The call gets as far as Fields, Response, Factor or Action, maybe under both specs.
	Reaches Gain = "reaches"
)

// Case is what a caller asks for, and what the backend holds. A value is a
// string, an int, a value.Decimal, a value.Date, a bool, a []string or a Record.
type Case struct {
	Inputs  map[string]any
	Values  map[string]any // The fields' values, including those that come from the call. A missing one is nil.
	Records []Record       // The records that are on file.
	Earlier []Earlier
	Today   value.Date // zero if any day will do
}

// Earlier is what an input of the customer's earlier requests comes to.
type Earlier struct {
	Input string
	Sum   value.Decimal
	Age   time.Duration
}

// Record is a record as a caller states it or, with its age, as it is on file.
type Record struct {
	Kind  string
	Parts map[string]string
	Age   time.Duration
}

// Undated is the Age of a record with no date.
const Undated time.Duration = -1

// InputsFor returns the inputs that an action can take, as the runtime holds them.
func (c Case) InputsFor(p *policy.Policy, a *policy.Action) map[string]any {
	inputs := make(map[string]any, len(c.Inputs))
	for _, in := range a.Inputs {
		if value := valueFor(p, in, c.Inputs[in.Name]); value != nil {
			inputs[in.Name] = value
		}
	}
	return inputs
}

func valueFor(p *policy.Policy, in *policy.Input, value any) any {
	if said, ok := value.(Record); ok && said.Kind == in.Record {
		return said.partsOf(p.Record(in.Record))
	}
	if in.Record == "" && policy.BaseOf(value) == in.Type.Base() {
		return value
	}
	return nil
}

// ValueOf returns a field's value, or nil if the case has none of its type.
func (c Case) ValueOf(f *policy.Field) any {
	if value := c.Values[f.Name]; policy.BaseOf(value) == f.Type.Base() {
		return value
	}
	return nil
}

// OnFile returns the records of one kind, as a backend would at the given time.
func (c Case) OnFile(kind *policy.Record, now time.Time) []policy.OnFile {
	var held []policy.OnFile
	for _, r := range c.Records {
		if r.Kind != kind.Name {
			continue
		}
		one := policy.OnFile{Parts: r.partsOf(kind)}
		if r.Age != Undated {
			one.Since = now.Add(-r.Age)
		}
		held = append(held, one)
	}
	return held
}

func (r Record) partsOf(kind *policy.Record) value.Parts {
	parts := make(value.Parts, len(kind.Parts))
	for i, part := range kind.Parts {
		parts[i] = r.Parts[part]
	}
	return parts
}
