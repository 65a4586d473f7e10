package audit

import (
	"cmp"
	"slices"
	"time"

	"disclosegen/guard/evidence"
)

// Pending is an irreversible request that went to the backend, and whose outcome is not in the logs.
type Pending struct {
	Action   string    `json:"action"`
	Key      string    `json:"key"` // The idempotency key that the backend was given.
	Since    time.Time `json:"since"`
	Call     string    `json:"call"`
	Customer string    `json:"customer"` // The log's hash.
}

// runs holds, by key, each run of which only the start or only the outcome has been read. The
// outcome may be on another call or an operator's, and the logs may be in any order.
type runs map[string]*Pending

func (open runs) take(e *evidence.Entry) {
	for _, s := range e.Steps {
		start, met := open[s.Key]
		switch starts := s.Kind == evidence.Act && s.Result != evidence.Retry; {
		case s.Key == "":
		case met && (starts && start == nil || s.Kind == evidence.Settle && start != nil):
			delete(open, s.Key)
		case starts:
			open[s.Key] = &Pending{s.Name, s.Key, e.At, e.Call, e.Customer}
		case s.Kind == evidence.Settle:
			open[s.Key] = nil
		}
	}
}

func (open runs) pending() []Pending {
	all := []Pending{}
	for _, start := range open {
		if start != nil {
			all = append(all, *start)
		}
	}
	slices.SortFunc(all, func(a, b Pending) int { return cmp.Or(a.Since.Compare(b.Since), cmp.Compare(a.Key, b.Key)) })
	return all
}
