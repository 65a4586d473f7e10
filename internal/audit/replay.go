package audit

import (
	"fmt"

	"disclosegen/guard"
	"disclosegen/guard/evidence"
	"disclosegen/guard/policy"
)

// replay is what a call has earned, worked out again from its log.
type replay struct {
	standing policy.Standing
	role     string
	// lastOpen is the standing before the entry closedAt closed the call.
	lastOpen policy.Standing
	closedAt int
	// racing is the number of the last entry that was already under way by then.
	racing int

	notices   notices
	approval  approval
	readBacks map[string]*readBack // By request.
	started   map[string]string    // The key of each request's run since its last read-back.
	done      map[string]bool      // By a run's key.

	// These are for a conversation, in which a line counts only once it has been played.
	spokenAt int       // The number of the last entry that was an event of the conversation.
	reading  *readBack // The last one that was worded.
}

// approval is what a per-action factor has granted to one request.
type approval struct {
	request string
	tier    policy.Tier
	spent   bool
}

// take applies a step. If the spec did not allow it, take says why.
func (r *replay) take(b *rulebook, e *evidence.Entry, s evidence.Step) (breach string) {
	switch s.Kind {
	case evidence.Begin, evidence.Answer, evidence.Identify, evidence.Verify, evidence.End:
		r.moveTo(b.policy, e, r.after(b.policy, s))
	case evidence.ActFor:
		if s.Result == string(guard.ResultOK) {
			r.role = s.Name
		}
	case evidence.Challenge:
		if r.approval.request != s.ID || r.approval.spent {
			r.approval = approval{request: s.ID}
		}
	case evidence.ReadBack:
		r.reading = r.readBacks[s.ID]
		if r.reading == nil || r.reading.approved {
			r.reading = &readBack{}
			r.readBacks = with(r.readBacks, s.ID, r.reading)
		}
		r.reading.worded = e.N
		delete(r.started, s.ID)
	case evidence.Settle:
		r.done = with(r.done, s.Key, s.Result == evidence.Done)
	case evidence.Event, evidence.Say, evidence.Played, evidence.Approval:
		return r.converse(e, s)
	case evidence.Notice:
		return r.notices.take(s, r.spokenAt == e.N)
	case evidence.Quote:
		return r.quote(b.policy, e, s)
	case evidence.Field, evidence.Label:
		return r.release(b.policy, e, s)
	case evidence.Act:
		return r.act(b, e, s)
	}
	return ""
}

// after returns the standing that a step leads to.
func (r *replay) after(p *policy.Policy, s evidence.Step) policy.Standing {
	f, passed := p.Factor(s.Name), s.Result == string(guard.ResultOK)
	switch {
	case s.Kind == evidence.End, s.Result == string(guard.ResultLockedOut):
		return policy.Standing{}
	case s.Kind == evidence.Begin && s.Result == evidence.SignedIn:
		tier, _ := p.TierNamed(s.Name)
		return p.SignedIn(tier)
	case s.Kind == evidence.Begin:
		return p.Start(s.Result == evidence.Matched)
	case s.Kind == evidence.Answer:
		return p.Answered(r.standing, policy.Answer(s.Name))
	case s.Kind == evidence.Identify && passed:
		return p.Identified(r.standing)
	case s.Kind == evidence.Verify && passed && r.standing.MayTry(f):
		if f.PerAction {
			r.approval.tier = max(r.approval.tier, f.Grants)
		}
		return r.standing.Passed(f)
	}
	return r.standing
}

func (r *replay) moveTo(p *policy.Policy, e *evidence.Entry, next policy.Standing) {
	if next.Closed() && !r.standing.Closed() {
		r.lastOpen, r.closedAt, r.racing = r.standing, e.N, e.Latest
	}
	r.standing = next
	r.notices.reach(p.Stages[:p.StageOf(next)+1])
}

// standingFor returns the standing by which an entry is judged. A request that was
// under way when another closed the call is judged by what it could see.
func (r *replay) standingFor(e *evidence.Entry) policy.Standing {
	if r.closedAt < e.N && (e.N <= r.racing || e.Latest > 0 && e.Latest < r.closedAt) {
		return r.lastOpen
	}
	return r.standing
}

// converse follows which lines were played, and holds an approval to that.
func (r *replay) converse(e *evidence.Entry, s evidence.Step) (breach string) {
	switch {
	case s.Kind == evidence.Event:
		r.spokenAt = e.N
	case s.Kind == evidence.Say && r.notices.say(s):
	case s.Kind == evidence.Say && s.Result == evidence.ReadBack && r.reading != nil:
		r.reading.say(e, s)
	case s.Kind == evidence.Played && r.notices.play(s.ID):
	case s.Kind == evidence.Played && r.reading != nil:
		r.reading.play(s.ID)
	case s.Kind == evidence.Approval && (r.reading == nil || !r.reading.heard()):
		return fmt.Sprintf("a yes to %s counted before its read-back had been played", s.Name)
	case s.Kind == evidence.Approval:
		r.reading.approved = true
	}
	return ""
}
