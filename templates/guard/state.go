package guard

import (
	"time"

	"disclosegen/templates/guard/policy"
	"disclosegen/templates/guard/store"
)

// callState is all that is stored about a call. It holds no value and no secret.
type callState struct {
	policy.Standing
	customer string         // a guess or a claim, until HasCustomer
	used     int64          // in Unix seconds, so that a burst of reads needs one write
	told     policy.StageID // the last stage whose line has been given out
	attempts []attempt
	codes    []code
	approval approval
}

// attempt is one answer to a factor.
type attempt struct {
	factor string
	id     string // a hash of the client's ID for it, if it gave one
	result Result // empty until it has been checked
}

// code records that a caller was told of a code, whether or not one went out.
type code struct {
	factor string
	sent   bool
}

// approval is the one request that a per-action factor is being asked for.
type approval struct {
	request string // a hash of its exact inputs
	id      string
	tier    policy.Tier // what has been granted to it so far
	spent   bool
}

// callRetention is how long a call's ID is remembered after it has gone idle.
const callRetention = 24 * time.Hour

func (s *Service) callTTL() time.Duration { return s.policy.Idle + callRetention }

// moveTo changes a call's standing, and forgets what belonged to a customer
// whom it has left. Attempts stay: they count against the call.
func (s *callState) moveTo(next policy.Standing) {
	s.Standing = next
	if next.Closed() || next.Phase == policy.Anonymous {
		s.pointAt("")
	}
}

func (s *callState) pointAt(customer string) {
	s.customer, s.codes, s.approval = customer, nil, approval{}
}

// encode writes names, not indexes, so that a call keeps its meaning when
// a changed spec is deployed under it.
func (s *callState) encode(p *policy.Policy) []byte {
	e := store.NewEncoder().Number(int64(s.Phase)).Text(p.Tiers[s.Tier]).Text(s.customer).
		Number(s.used).Text(p.Stages[s.told].Name)
	e = e.Number(int64(len(s.attempts)))
	for _, a := range s.attempts {
		e = e.Text(a.factor).Text(a.id).Text(string(a.result))
	}
	e = e.Number(int64(len(s.codes)))
	for _, c := range s.codes {
		e = e.Text(c.factor).Flag(c.sent)
	}
	return e.Text(s.approval.request).Text(s.approval.id).Text(p.Tiers[s.approval.tier]).Flag(s.approval.spent)
}

// decodeCall reads a name that the spec no longer has as the weakest of its kind.
func decodeCall(p *policy.Policy, data []byte) (callState, error) {
	var s callState
	d := store.NewDecoder(data)
	s.Phase = policy.Phase(d.Number())
	s.Tier, _ = p.TierNamed(d.Text())
	s.customer, s.used = d.Text(), d.Number()
	s.told, _ = p.StageNamed(d.Text())
	for range d.Count() {
		s.attempts = append(s.attempts, attempt{d.Text(), d.Text(), Result(d.Text())})
	}
	for range d.Count() {
		s.codes = append(s.codes, code{d.Text(), d.Flag()})
	}
	s.approval.request, s.approval.id = d.Text(), d.Text()
	s.approval.tier, _ = p.TierNamed(d.Text())
	s.approval.spent = d.Flag()
	if d.Finish() != nil || s.Phase > policy.Proven {
		return callState{}, store.ErrValue
	}
	return s, nil
}
