package guard

import (
	"context"
	"time"
)

// Holdings is what a backend would answer about one call.
type Holdings struct {
	Standing Standing
	Values   Profile // facts and profile alike
	Records  func(record string) []OnFile[Parts]
	Now      time.Time
}

// Judge decides a request as a call would, but with no store and no backend.
func (p *policy) Judge(r Request, held Tier, h Holdings) Verdict {
	values := namedValues{p, h.Values}
	t := &turn{
		Service: &Service{policy: p, backend: heldRecords{policy: p, find: h.Records}},
		now:     h.Now, state: callState{standing: h.Standing},
		facts: values, profile: values,
	}
	j := &job{said: p.checked(r.request())}
	_ = t.judge(context.Background(), j, held) // only a backend can fail
	return j.verdict
}

// heldRecords is the one part of a backend that Judge reaches.
type heldRecords struct {
	backend
	policy *policy
	find   func(record string) []OnFile[Parts]
}

func (h heldRecords) records(_ context.Context, _ CustomerID, id record) ([]OnFile[parts], error) {
	return h.find(h.policy.Records[id].Name), nil
}

// Allows reports whether a list of values lets a text through. No list lets any.
func Allows(values []string, text string) bool { return among(values, text) != nil }
