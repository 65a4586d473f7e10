package guard

import "time"

// callState is all that is stored about a call. It holds no value and no secret.
type callState struct {
	standing
	customer CustomerID // a guess or a claim, until HasCustomer
	used     int64      // in Unix seconds, so that a burst of reads needs one write
	told     Stage      // the last stage whose line has been given out
	attempts []attempt
	codes    []code
	approval approval
}

// attempt is one answer to a factor.
type attempt struct {
	factor Factor
	id     string // a hash of the client's ID for it, if it gave one
	result Result // empty until it has been checked
}

// code records that a caller was told of a code, whether or not one went out.
type code struct {
	factor Factor
	sent   bool
}

// approval is the one request that a per-action factor is being asked for.
type approval struct {
	request string // a hash of its exact inputs
	id      string
	tier    Tier // what has been granted to it so far
	spent   bool
}

// callRetention is how long a call's ID is remembered after it has gone idle.
const callRetention = 24 * time.Hour

func (s *Service) callTTL() time.Duration { return s.policy.Idle + callRetention }

// moveTo changes a call's standing, and forgets what belonged to a customer
// whom it has left. Attempts stay: they count against the call.
func (s *callState) moveTo(next standing) {
	s.standing = next
	if next.Closed() || next.Phase == phaseAnonymous {
		s.pointAt("")
	}
}

func (s *callState) pointAt(customer CustomerID) {
	s.customer, s.codes, s.approval = customer, nil, approval{}
}

// encodeCall writes names, not indexes, so that a call keeps its meaning when
// a changed spec is deployed under it.
func (p *policy) encodeCall(s *callState) []byte {
	e := newEncoder().number(int64(s.Phase)).text(p.Tiers[s.Tier]).text(string(s.customer)).
		number(s.used).text(p.Stages[s.told].Name)
	e = e.number(int64(len(s.attempts)))
	for _, a := range s.attempts {
		e = e.text(p.factorName(a.factor)).text(a.id).text(string(a.result))
	}
	e = e.number(int64(len(s.codes)))
	for _, c := range s.codes {
		e = e.text(p.factorName(c.factor)).flag(c.sent)
	}
	return e.text(s.approval.request).text(s.approval.id).text(p.Tiers[s.approval.tier]).flag(s.approval.spent)
}

// decodeCall reads a name that the spec no longer has as the weakest of its kind.
func (p *policy) decodeCall(data []byte) (callState, error) {
	var s callState
	d := newDecoder(data)
	s.Phase = phase(d.number())
	s.Tier, _ = p.tierNamed(d.text())
	s.customer, s.used = CustomerID(d.text()), d.number()
	s.told, _ = p.stageNamed(d.text())
	for range d.count() {
		factor, _ := p.factorNamed(d.text())
		s.attempts = append(s.attempts, attempt{factor, d.text(), Result(d.text())})
	}
	for range d.count() {
		factor, _ := p.factorNamed(d.text())
		s.codes = append(s.codes, code{factor, d.flag()})
	}
	s.approval.request, s.approval.id = d.text(), d.text()
	s.approval.tier, _ = p.tierNamed(d.text())
	s.approval.spent = d.flag()
	if d.finish() != nil || s.Phase > phaseProven {
		return callState{}, errStoredValue
	}
	return s, nil
}
