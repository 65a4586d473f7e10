package guard

import (
	"time"

	"disclosegen/guard/policy"
	"disclosegen/guard/store"
)

// callState is all that is stored about a call. It holds names and not indexes, so
// that a call keeps its meaning when a changed spec is deployed under it, and a
// replica leaves alone a name that it does not know.
type callState struct {
	policy.Standing `json:"-"`
	Stored          storedStanding `json:"standing"`

	Customer string            `json:"customer,omitempty"` // Until HasCustomer, this is only a guess or a claim.
	Claim    string            `json:"claim,omitempty"`    // a hash of the identifier that the caller gave
	Number   string            `json:"number,omitempty"`
	Owner    string            `json:"owner,omitempty"`   // the customer whose number it is
	Context  map[string]string `json:"context,omitempty"` // the fields that come from the call
	Used     int64             `json:"used"`              // in Unix seconds

	Told      map[string]string `json:"told,omitempty"`    // the delivery that was given each stage's line
	Noticed   map[string]string `json:"noticed,omitempty"` // the delivery that was given each stage's notice
	Passed    []string          `json:"passed,omitempty"`  // the names of factors
	Attempts  []attempt         `json:"attempts,omitempty"`
	Codes     map[string]bool   `json:"codes,omitempty"` // A factor is here once the caller has been told of its code, and is true if that went out.
	Approval  *approval         `json:"approval,omitempty"`
	ReadBacks []readBack        `json:"read_backs,omitempty"`
	Quotes    []heldQuote       `json:"quotes,omitempty"`
	Warned    []string          `json:"warned,omitempty"` // the notices of requests that have been heard

	Rounds map[string]rounds `json:"rounds,omitempty"` // by factor
	Names  readings          `json:"names,omitempty"`  // what was heard for each of the identifier's parts that has a field, the latest first

	ActingFor *Subject `json:"acting_for,omitempty"`

	// What a protective action needs, even once the call has closed or its customer is locked, until it has ended.
	Pointed    *pointer `json:"pointed,omitempty"`
	BlindTries []string `json:"blind_tries,omitempty"`
	Capped     string   `json:"capped,omitempty"` // the last identifier, if the number had tried too many
	Ended      bool     `json:"ended,omitempty"`

	Erasures []string `json:"erasures,omitempty"` // These erasures happened before the call came to the customer, so they do not end it.

	Kept kept `json:"kept,omitzero"`

	Began        int64  `json:"began,omitempty"`         // in Unix seconds
	Logged       int    `json:"logged,omitempty"`        // how many log entries have been numbered
	LoggedMemory string `json:"logged_memory,omitempty"` // a hash of the fields that were last logged as in memory

	Conversation

	toldUpTo string // a stage, in format 1
}

type storedStanding struct {
	Phase policy.Phase `json:"phase"`
	Tier  string       `json:"tier,omitempty"`
}

// attempt is one answer to a factor.
type attempt struct {
	Factor  string `json:"factor"`
	ID      string `json:"id"`                // a hash of the client's ID for it, if it gave one
	Result  Result `json:"result,omitempty"`  // empty until it has been checked
	Cleared bool   `json:"cleared,omitempty"` // A right answer has followed. The attempt is kept to answer a repeated delivery.
}

// approval is the one request that a per-action factor is being asked for.
type approval struct {
	Request string `json:"request"` // a hash of its exact inputs
	ID      string `json:"id"`
	Tier    string `json:"tier,omitempty"` // what has been granted to it so far
	Spent   bool   `json:"spent,omitempty"`
}

// callRetention is how long a call's ID is remembered after it has gone idle.
const callRetention = 24 * time.Hour

// resolve reads the stored names by this replica's policy. A tier that it does not know is the weakest.
func (s *callState) resolve(p *policy.Policy) {
	s.Phase = s.Stored.Phase
	s.Tier, _ = p.TierNamed(s.Stored.Tier)
	if told, known := p.StageNamed(s.toldUpTo); known {
		for _, stage := range p.Stages[:told+1] {
			s.Told = with(s.Told, stage.Name, "")
		}
	}
}

// moveTo changes a call's standing, and forgets what belonged to a customer whom it
// has left. Attempts stay: they count against the call.
func (s *callState) moveTo(p *policy.Policy, next policy.Standing) {
	if next.Tier != s.Tier || next.Closed() {
		s.Stored.Tier = p.Tiers[next.Tier]
	}
	if next.Closed() && !s.Closed() {
		s.Pointed, s.ReadBacks, s.Dialogue, s.Passed, s.ActingFor = s.pointer(), nil, nil, nil, nil
		s.Names, s.Quotes = nil, nil
		if !p.Protects() {
			s.Pointed, s.Owner = nil, ""
		}
	}
	s.Standing, s.Stored.Phase = next, next.Phase
	if next.Closed() || next.Phase == policy.Anonymous {
		s.pointAt("", "")
	}
}

// end closes a call on which nobody is left, and forgets whom it was about.
func (s *callState) end(p *policy.Policy) {
	s.moveTo(p, policy.Standing{})
	s.Names, s.Kept = nil, kept{}
	s.Ended, s.Pointed, s.Owner, s.Number, s.Context, s.ReadBacks = true, nil, "", "", nil, nil
	s.Dialogue = nil // a call that had closed earlier may have talked since
}

func (s *callState) pointAt(customer, claim string) {
	s.Kept = s.Kept.of(customer)
	s.leaveRounds(customer)
	s.Customer, s.Claim, s.Codes, s.Approval = customer, claim, nil, nil
}

// Upgrade implements [store.Upgrader].
func (s *callState) Upgrade(d *store.Decoder) {
	s.Stored = storedStanding{policy.Phase(d.Number()), d.Text()}
	s.Customer, s.Used, s.toldUpTo = d.Text(), d.Number(), d.Text()
	for range d.Count() {
		s.Attempts = append(s.Attempts, attempt{Factor: d.Text(), ID: d.Text(), Result: Result(d.Text())})
	}
	for range d.Count() {
		s.Codes = with(s.Codes, d.Text(), d.Flag())
	}
	if a := (approval{d.Text(), d.Text(), d.Text(), d.Flag()}); a.ID != "" {
		s.Approval = &a
	}
	if s.Stored.Phase > policy.Proven {
		d.Fail()
	}
}
