package talk

import (
	"encoding/json"
	"maps"
	"slices"

	"disclosegen/guard"
	"disclosegen/guard/policy"
	"disclosegen/guard/value"
)

// state is what a conversation remembers between events. It is sealed with the call, and
// holds no whole secret. Once the call has closed, only the log of events
// and protective requests are kept.
type state struct {
	events

	Question  question          `json:"question"`
	Queue     []*request        `json:"queue,omitempty"`    // the first is being worked on
	Declined  *request          `json:"declined,omitempty"` // just now, by the caller or the backend; the caller may still correct it
	Unknown   []string          `json:"unknown,omitempty"`  // the factors that the caller cannot answer
	Answers   policy.Answers    `json:"answers,omitempty"`  // so far, to an identifier or a factor with several questions; a blank was passed over
	AnswersTo string            `json:"answers_to,omitempty"`
	AskAnew   bool              `json:"ask_anew,omitempty"` // for the identifier, after a wrong answer
	Notices   map[string]string `json:"notices,omitempty"`  // the stage of each notice's line
	Noticed   map[string]bool   `json:"noticed,omitempty"`  // the stages whose notice was said since the caller's last turn
	HandOff   string            `json:"hand_off,omitempty"` // why the caller is to be put through, once nothing waits
	Handed    *handover         `json:"handed,omitempty"`
	Notes     []string          `json:"notes,omitempty"` // what has happened, for the model
}

// events is the log of a call's events.
type events struct {
	Seen     []string `json:"seen,omitempty"` // short hashes of their IDs
	Seq      int      `json:"seq,omitempty"`
	LeaseEnd int64    `json:"lease,omitempty"` // until when a process is at work on one, in Unix nanoseconds
	Latest   *latest  `json:"latest,omitempty"`

	Started  bool          `json:"started,omitempty"`
	Silences int           `json:"silences,omitempty"`  // in a row
	Offered  bool          `json:"offered,omitempty"`   // the last line was "Anything else?"
	ModelOn  bool          `json:"model_on,omitempty"`  // the model or a team's skill has the floor
	ClosedAt string        `json:"closed_at,omitempty"` // the event whose reply first told of closing
	NameOpen bool          `json:"name_open,omitempty"` // the name question comes back whenever nothing else is asked
	Borrowed bool          `json:"borrowed,omitempty"`  // the caller is someone else, and has not said whose account they mean
	Done     []guard.Ended `json:"done,omitempty"`      // for a hand-off
	Ended    bool          `json:"ended,omitempty"`
}

// latest is the last event's reply, to be given again if it was lost.
type latest struct {
	ID    string `json:"id"`
	Reply Reply  `json:"reply"`
}

// question is the open question. The zero question is none.
type question struct {
	Expects Expects `json:"expects,omitempty"`
	About   string  `json:"about,omitempty"` // the factor, the input, or a hash of what is read back
	Part    string  `json:"part,omitempty"`  // of a record input or an identifier, or one of a factor's questions
	Text    string  `json:"text,omitempty"`

	Optional bool `json:"optional,omitempty"` // the input

	Line   string `json:"line,omitempty"`   // the ID of the line that last put it
	Played bool   `json:"played,omitempty"` // to its end, with nothing said by the model since
	Asked  int    `json:"asked,omitempty"`  // times since the last whole answer

	Short int `json:"short,omitempty"` // times that a plain yes or no has been asked for in its place

	Partial string   `json:"partial,omitempty"` // the first digits of the answer
	Others  []string `json:"others,omitempty"`  // the other factors that would do
	Options []option `json:"options,omitempty"` // to choose from, or one to agree to
}

// What the runtime's own yes-or-no questions are about. These are no names that a spec can have.
const (
	aboutNotice = "#notice" // whether to go on after it
	aboutNumber = "#number" // whether a protective request is for its customer
)

func (q *question) isOwn() bool { return q.About == aboutNotice || q.About == aboutNumber }

// maxAsked is how often a question is put without a whole answer.
const maxAsked = 3

func (q *question) sameAs(other *question) bool {
	return q.Expects == other.Expects && q.About == other.About && q.Part == other.Part
}

func (q *question) takesValue() bool {
	return q.Expects == ExpectsIdentifier || q.Expects == ExpectsFactor || q.Expects == ExpectsInput
}

// option is a value that the caller has been offered.
type option struct {
	Label string      `json:"label"`
	Text  string      `json:"text,omitempty"`
	Parts value.Parts `json:"parts,omitempty"` // of a record on file
}

// handover is a caller's turn that has been given to the model.
type handover struct {
	Event string `json:"event"`
	// Open is set until the model has said what the turn meant for the question that was open.
	Open   bool `json:"open,omitempty"`
	Played bool `json:"played,omitempty"` // that question had been heard
	// Identified is set once the model has passed on an identifier from it.
	Identified bool `json:"identified,omitempty"`
	Secret     bool `json:"secret,omitempty"` // the words may hold a passphrase
}

// request is something that waits its turn: an action, a change of person, a field, or a stage or tier.
type request struct {
	Action string            `json:"action,omitempty"`
	Inputs json.RawMessage   `json:"inputs,omitempty"`
	Picked map[string]option `json:"picked,omitempty"` // the inputs that are chosen records
	Asked  []string          `json:"asked,omitempty"`  // the optional inputs and near misses that have been asked about
	All    string            `json:"all,omitempty"`    // the input for which the caller means each record
	Tries  int               `json:"tries,omitempty"`  // bad inputs so far
	// Unnamed is set if the caller cannot name the record of a protective request.
	Unnamed bool `json:"unnamed,omitempty"`
	// Capped is set once such a request has had no blind tries left. A check is then offered in the same way.
	Capped bool `json:"capped,omitempty"`
	// Proposed is set once the runtime has filled in an input, which the caller must then hear.
	Proposed bool   `json:"proposed,omitempty"`
	Warned   bool   `json:"warned,omitempty"` // the caller has been told that a check is needed
	Again    string `json:"again,omitempty"`
	// Approved outlasts the event of the yes only while a per-action code is asked for.
	Approved bool `json:"approved,omitempty"`

	ActFor bool   `json:"act_for,omitempty"`
	Who    string `json:"who,omitempty"` // in the model's words, or as the guard knows them

	Field string `json:"field,omitempty"`
	Stage string `json:"stage,omitempty"`
	Tier  string `json:"tier,omitempty"`
	Skill string `json:"skill,omitempty"`
}

// Limits well above real use, which keep the stored state small.
const (
	maxQueue = 20
	maxSeen  = 256
	maxNotes = 12
)

func (r *request) inputs(p *policy.Policy) map[string]any {
	inputs := p.DecodeInputs(p.Action(r.Action), r.Inputs)
	for name, picked := range r.Picked {
		inputs[name] = value.Picked{Parts: picked.Parts, Called: picked.Label}
	}
	return inputs
}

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
	if r.Approved, r.Again = false, ""; r.All == name {
		r.All = ""
	}
	return true
}

// needsOffer reports whether a protective request cannot go on until the caller may be offered their records.
func (r *request) needsOffer() bool { return r.Unnamed || r.All != "" }

// askOnce notes that something has been asked about.
func (r *request) askOnce(about string) {
	if !slices.Contains(r.Asked, about) {
		r.Asked = append(r.Asked, about)
	}
}

func (s *state) note(note string) { s.Notes = appendLast(s.Notes, note, maxNotes) }

// appendLast appends to a list of which only the last few items are kept.
func appendLast[T any](list []T, item T, most int) []T {
	return append(list[max(0, len(list)-most+1):], item)
}

func with[V any](m map[string]V, key string, v V) map[string]V {
	if m == nil {
		m = map[string]V{}
	}
	m[key] = v
	return m
}

func (r *request) clone() *request {
	other := *r
	other.Picked, other.Asked = maps.Clone(r.Picked), slices.Clone(r.Asked)
	return &other
}
