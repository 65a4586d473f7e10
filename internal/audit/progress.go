package audit

import (
	"slices"
	"strings"

	"disclosegen/guard"
	"disclosegen/guard/evidence"
	"disclosegen/guard/policy"
)

// progress is how far one call got.
type progress struct {
	identified, verified bool
	conversation         bool
	open                 string // The question that waits for an answer.
	asked, failed        []string
	requests             []Outcome
	handoff              string
	ending               string
}

// Outcome is an action, and how a request for it ended.
type Outcome struct {
	Action string `json:"action"`
	Result string `json:"result"`
}

func (p *progress) take(s evidence.Step, standing policy.Standing) {
	p.identified = p.identified || standing.HasCustomer() || standing.Phase == policy.Claimed
	switch result := guard.Result(s.Result); s.Kind {
	case evidence.Begin:
		p.verified = standing.Phase == policy.Proven
	case evidence.Event:
		p.conversation = true
	case evidence.Verify:
		p.verified = p.verified || result == guard.ResultOK
		p.answer("factors."+s.Name, result == guard.ResultWrong || result == guard.ResultLockedOut)
	case evidence.Ask:
		if strings.HasPrefix(s.Name, "words.") {
			return // Questions such as "Anything else?" are on nobody's way to a request.
		}
		p.answer(s.Name, s.Result == evidence.NoMatch)
		if s.Result != evidence.Answered {
			p.open = s.Name
		}
	case evidence.Action:
		// A conversation goes on after these two, and logs the result that its request ends with.
		if !p.conversation && result != guard.ResultStepUpRequired && result != guard.ResultReadBackRequired {
			p.requests = append(p.requests, Outcome{s.Name, s.Result})
		}
	case evidence.Result:
		p.requests = append(p.requests, Outcome{s.Name, s.Result})
	case evidence.Handoff:
		p.handoff = s.Name
	case evidence.End:
		p.ending = s.Name
	}
}

func (p *progress) answer(question string, failed bool) {
	p.open = ""
	if !slices.Contains(p.asked, question) {
		p.asked = append(p.asked, question)
	}
	if failed && !slices.Contains(p.failed, question) {
		p.failed = append(p.failed, question)
	}
}
