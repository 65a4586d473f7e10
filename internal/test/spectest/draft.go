package spectest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"time"

	"disclosegen/spec"
)

// Draft is a spec as its author writes it: plain data, which a test may edit and
// render again. A zero value leaves its key out.
type Draft struct {
	Notes
	Name        string            `json:"name"`
	Service     string            `json:"service"`
	Language    string            `json:"language,omitempty"`
	Currency    string            `json:"currency,omitempty"`
	TimeZone    string            `json:"time_zone,omitempty"`
	Tiers       []string          `json:"tiers"`
	Stages      []Stage           `json:"stages"`
	Factors     Table[Factor]     `json:"factors,omitempty"`
	Lockout     Lockout           `json:"lockout,omitzero"`
	Idle        Duration          `json:"idle,omitempty"`
	Fields      Table[Field]      `json:"fields,omitempty"`
	Script      map[string]string `json:"script,omitempty"`
	Words       map[string]string `json:"words,omitempty"`
	Responses   Table[Response]   `json:"responses,omitempty"`
	Records     Table[Record]     `json:"records,omitempty"`
	Actions     Table[Action]     `json:"actions,omitempty"`
	ServiceFrom string            `json:"service_from,omitempty"`
	Identifier  Identifier        `json:"identifier,omitzero"`
	Roles       Table[Role]       `json:"roles,omitempty"`
	Handoff     Handoff           `json:"handoff,omitzero"`
	Exits       Table[Exit]       `json:"exits,omitempty"`
}

// The parts of a Draft. Each mirrors the definition of that name in the schema.
type (
	// Notes are the keys that explain a rule.
	Notes struct {
		About string   `json:"about,omitempty"`
		Why   string   `json:"why,omitempty"`
		Cites []string `json:"cites,omitempty"`
	}
	// Key is the name of an entry in a Table.
	Key struct {
		Name string `json:"-"`
		Notes
	}
	// Stage is an item of stages.
	Stage struct {
		Notes
		Name   string      `json:"name"`
		On     string      `json:"on"`
		Tier   string      `json:"tier,omitempty"`
		Say    string      `json:"say,omitempty"`
		Notice string      `json:"notice,omitempty"`
		Unless Table[When] `json:"unless,omitempty"`
	}
	// Factor is an entry of factors.
	Factor struct {
		Key
		Grants    string          `json:"grants"`
		Ask       string          `json:"ask,omitempty"`
		Digits    int             `json:"digits,omitempty"`
		Sent      bool            `json:"sent,omitempty"`
		Needs     string          `json:"needs,omitempty"`
		SentTo    SentTo          `json:"sent_to,omitzero"`
		PerAction bool            `json:"per_action,omitempty"`
		Label     string          `json:"label,omitempty"`
		Type      string          `json:"type,omitempty"`
		Any       int             `json:"any,omitempty"`
		Of        Table[Question] `json:"of,omitempty"`
		Unless    Table[When]     `json:"unless,omitempty"`
	}
	// Identifier is the spec's identifier.
	Identifier struct {
		Type   string          `json:"type,omitempty"`
		Digits int             `json:"digits,omitempty"`
		Parts  Table[Question] `json:"parts,omitempty"`
		Grants string          `json:"grants,omitempty"`
	}
	// Question is an entry of an identifier's parts, or of a factor's of.
	Question struct {
		Key
		Field  string `json:"field,omitempty"`
		Ask    string `json:"ask,omitempty"`
		Type   string `json:"type,omitempty"`
		Digits int    `json:"digits,omitempty"`
		Label  string `json:"label,omitempty"`
	}
	// Role is an entry of roles.
	Role struct {
		Key
		Label string `json:"label,omitempty"`
	}
	// Handoff is the spec's handoff.
	Handoff struct {
		To    string `json:"to,omitempty"`
		Say   string `json:"say,omitempty"`
		Skill string `json:"skill,omitempty"`
	}
	// Exit is an entry of exits.
	Exit struct {
		Key
		Phrases []string `json:"phrases,omitempty"`
		Keypad  string   `json:"key,omitempty"`
		Say     string   `json:"say,omitempty"`
		Then    string   `json:"then,omitempty"`
		To      string   `json:"to,omitempty"`
		Failed  string   `json:"transfer_failed,omitempty"`
	}
	// SentTo is a factor's sent_to.
	SentTo struct {
		Record     string   `json:"record"`
		CoolingOff Duration `json:"cooling_off,omitempty"`
	}
	// Lockout is the spec's lockout.
	Lockout struct {
		Attempts int      `json:"attempts,omitempty"`
		Sends    int      `json:"sends,omitempty"`
		Lasts    Duration `json:"lasts,omitempty"`
	}
	// Field is an entry of fields.
	Field struct {
		Key
		Label  string            `json:"label,omitempty"`
		Speak  string            `json:"speak"`
		Say    string            `json:"say,omitempty"`
		Memory string            `json:"memory,omitempty"`
		Masked bool              `json:"masked,omitempty"`
		Type   string            `json:"type,omitempty"`
		Values []string          `json:"values,omitempty"`
		BySign map[string]string `json:"by_sign,omitempty"`
		From   string            `json:"from,omitempty"`
		Roles  []string          `json:"roles,omitempty"`
		Unless Table[When]       `json:"unless,omitempty"`
	}
	// Response is an entry of responses.
	Response struct {
		Key
		Stage     string `json:"stage"`
		Text      string `json:"text"`
		Otherwise string `json:"otherwise,omitempty"`
		Rephrase  bool   `json:"rephrase,omitempty"`
	}
	// Record is an entry of records.
	Record struct {
		Key
		Parts    []string       `json:"parts,omitempty"`
		Match    []string       `json:"match,omitempty"`
		OnFile   string         `json:"on_file,omitempty"`
		Types    map[string]any `json:"types,omitempty"`
		Optional []string       `json:"optional,omitempty"`
		Speak    string         `json:"speak,omitempty"`
		Label    string         `json:"label,omitempty"`
		Roles    []string       `json:"roles,omitempty"`
	}
	// Action is an entry of actions.
	Action struct {
		Key
		Tier         string            `json:"tier"`
		Irreversible bool              `json:"irreversible,omitempty"`
		OncePer      Duration          `json:"once_per,omitempty"`
		Inputs       Table[Input]      `json:"inputs,omitempty"`
		Returns      Table[Return]     `json:"returns,omitempty"`
		When         Table[When]       `json:"when,omitempty"`
		Saves        []string          `json:"saves,omitempty"`
		Say          map[string]string `json:"say,omitempty"`
		Declines     Table[Decline]    `json:"declines,omitempty"`
		Label        string            `json:"label,omitempty"`
		Repeatable   bool              `json:"repeatable,omitempty"`
		Protective   bool              `json:"protective,omitempty"`
		Was          []string          `json:"was,omitempty"`
		Quote        *Table[Return]    `json:"quote,omitempty"` // an empty one is written
		Notice       string            `json:"notice,omitempty"`
		Exit         string            `json:"exit,omitempty"`
		Roles        []string          `json:"roles,omitempty"`
	}
	// Input is an entry of an action's inputs.
	Input struct {
		Key
		Ask        string     `json:"ask,omitempty"`
		Type       string     `json:"type,omitempty"`
		Values     []string   `json:"values,omitempty"`
		Min        string     `json:"min,omitempty"`
		Max        string     `json:"max,omitempty"`
		Places     int        `json:"places,omitempty"`
		Optional   bool       `json:"optional,omitempty"`
		Record     string     `json:"record,omitempty"`
		Provenance Provenance `json:"provenance,omitzero"`
		Label      string     `json:"label,omitempty"`
		MinBy      *Bound     `json:"-"` // in place of Min
		MaxBy      *Bound     `json:"-"`
	}
	// Bound is a min or a max that is worked out for each request.
	Bound struct {
		Field string `json:"field,omitempty"`
		Today *int   `json:"today,omitempty"`
	}
	// Provenance holds a record input's rows.
	Provenance struct {
		OnFile  Row `json:"on_file,omitzero"`
		Stated  Row `json:"stated,omitzero"`
		Unknown Row `json:"unknown,omitzero"`
	}
	// Row is one provenance.
	Row struct {
		Notes
		Tier       string   `json:"tier"`
		CoolingOff Duration `json:"cooling_off,omitempty"`
	}
	// Return is an entry of an action's returns.
	Return struct {
		Key
		Type   string            `json:"type,omitempty"`
		Label  string            `json:"label,omitempty"`
		BySign map[string]string `json:"by_sign,omitempty"`
		Record string            `json:"record,omitempty"`
		Many   bool              `json:"many,omitempty"`
	}
	// When is an entry of an action's when or, with no Tier, a test in an unless or an all.
	When struct {
		Key
		Tier    string   `json:"tier,omitempty"`
		Input   string   `json:"input,omitempty"`
		Above   string   `json:"above,omitempty"`
		Field   string   `json:"field,omitempty"`
		Is      any      `json:"is,omitempty"` // a string, a bool, or a list of them
		Changed string   `json:"changed,omitempty"`
		Within  Duration `json:"within,omitempty"`
		Not     any      `json:"not,omitempty"`
		Below   string   `json:"below,omitempty"`
		Total   string   `json:"total,omitempty"`
		Per     Duration `json:"per,omitempty"`
		All     []When   `json:"all,omitempty"`
		Stated  string   `json:"stated,omitempty"`
		Quote   string   `json:"quote,omitempty"`
		Notice  string   `json:"notice,omitempty"`
		Exit    string   `json:"exit,omitempty"`
		Say     string   `json:"say,omitempty"`
	}
	// Decline is an entry of an action's declines.
	Decline struct {
		Key
		Say string `json:"say"`
	}
)

func (k Key) key() string { return k.Name }

// MarshalJSON implements json.Marshaler.
func (in Input) MarshalJSON() ([]byte, error) {
	type plain Input
	return json.Marshal(struct {
		plain
		Min any `json:"min,omitempty"`
		Max any `json:"max,omitempty"`
	}{plain(in), limit(in.Min, in.MinBy), limit(in.Max, in.MaxBy)})
}

func limit(literal string, by *Bound) any {
	if by != nil {
		return by
	} else if literal != "" {
		return literal
	}
	return nil
}

// Table is written as a struct of its entries by name, in order.
type Table[Entry interface{ key() string }] []Entry

// MarshalJSON implements json.Marshaler.
func (table Table[Entry]) MarshalJSON() ([]byte, error) {
	members := make([][]byte, len(table))
	for i, entry := range table {
		body, err := json.Marshal(entry)
		if err != nil {
			return nil, err
		}
		members[i] = fmt.Appendf(nil, "%q:%s", entry.key(), body)
	}
	return fmt.Appendf(nil, "{%s}", bytes.Join(members, []byte(","))), nil
}

// Duration is a whole number of minutes, written in the largest unit that fits.
type Duration time.Duration

// Units of a Duration.
const (
	Minute = Duration(time.Minute)
	Hour   = 60 * Minute
	Day    = 24 * Hour
)

// MarshalJSON implements json.Marshaler.
func (d Duration) MarshalJSON() ([]byte, error) {
	switch {
	case d%Day == 0:
		return fmt.Appendf(nil, `{"days":%d}`, d/Day), nil
	case d%Hour == 0:
		return fmt.Appendf(nil, `{"hours":%d}`, d/Hour), nil
	}
	return fmt.Appendf(nil, `{"minutes":%d}`, d/Minute), nil
}

// Source renders the draft as JSON, which is also CUE.
func (d *Draft) Source() string {
	source, err := json.MarshalIndent(d, "", " ")
	if err != nil {
		panic(err) // a When.Is that is not plain data
	}
	return string(source)
}

// GoString makes a failing property test print the source.
func (d *Draft) GoString() string { return d.Source() }

// Spec loads the draft, which must be valid. To load one that may not be, pass
// its Source to load.Source.
func (d *Draft) Spec(t T) *spec.Spec {
	t.Helper()
	return Parse(t, d.Source())
}
