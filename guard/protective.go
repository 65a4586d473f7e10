package guard

import (
	"cmp"
	"context"
	"slices"
	"time"

	"disclosegen/guard/lockout"
	"disclosegen/guard/policy"
	"disclosegen/guard/store"
	"disclosegen/guard/value"
)

// A protective action is open to a caller who has shown nothing, even on a closed call.
// Such a caller is told nothing of what came of it: the request is done blind.

// MaxBlindTries is how many protective requests a call may make blind.
const MaxBlindTries = 5

// pointer is whom a call's number or identifier points to.
type pointer struct {
	Customer string `json:"customer,omitempty"` // empty for an identifier that nobody has
	Claim    string `json:"claim,omitempty"`
}

func (s *callState) pointer() *pointer {
	if s.Closed() || s.Phase == policy.Anonymous {
		return s.Pointed
	}
	return &pointer{s.Customer, s.Claim}
}

// Blind reports whether an action would be done blind.
func (c *Call) Blind(a *policy.Action) bool {
	return a.Protective && !c.Verified() && c.row.Exists() && !c.state.Ended
}

// NeedsIdentifier reports whether a protective action has no customer, and cannot be done without one. That is
// so if it searches their records, or if neither an input nor the calling number tells the backend what to protect.
func (c *Call) NeedsIdentifier(a *policy.Action) bool {
	hasNoSubject := len(a.Inputs) == 0 && c.state.Number == ""
	return c.Blind(a) && c.state.pointer() == nil && (a.SearchesRecords() || hasNoSubject)
}

// GoesByNumber reports whether a protective action would search the records of the calling number's customer.
func (c *Call) GoesByNumber(a *policy.Action) bool {
	to := c.state.pointer()
	return c.Blind(a) && a.SearchesRecords() && to != nil && to.Claim == ""
}

// OnlyHasNumber reports whether a protective action has nothing to go by but a calling number, which the caller
// has not said is the account's.
func (c *Call) OnlyHasNumber(a *policy.Action) bool {
	to := c.state.pointer()
	return c.Blind(a) && len(a.Inputs) == 0 && c.state.Phase != policy.Confirmed && (to == nil || to.Claim == "")
}

// ForgetNumber makes a closed call need an identifier for such an action.
func (c *Call) ForgetNumber(ctx context.Context) error {
	return c.update(ctx, func(s *callState) { s.Pointed = nil })
}

// blindJob makes a job of a protective request, whose records must be stated. One that need not
// be on file must be whole, since the caller cannot be told afterwards that it was not.
func (c *Call) blindJob(j *job) {
	j.blind, j.customer = true, c.state.Owner
	if to := c.state.pointer(); to != nil {
		j.customer, j.claim = to.Customer, to.Claim
	}
	for name, v := range j.said.Inputs {
		in := j.Input(name)
		if parts, stated := v.(value.Parts); in.Record != "" && (!stated || in.Provenance.Stated != nil && !c.policy.Record(in.Record).Complete(parts)) {
			j.said.Inputs[name] = value.Invalid{}
		}
	}
}

var endNoted = ending{result: ResultNoted, rule: "protective"}

func (c *Call) doBlind(ctx context.Context, j *job) (end ending, err error) {
	switch invalid := j.said.FirstInvalid(); {
	case c.NeedsIdentifier(j.Action):
		return ending{result: ResultStepUpRequired, rule: "protective"}, nil
	case j.claim != "" && j.claim == c.state.Capped && j.SearchesRecords():
		return ending{result: ResultRefused, rule: "number"}, nil // "noted" would be said of a search that was never made
	case invalid != nil:
		return ending{result: ResultRefused, invalid: invalid.Name, rule: "inputs." + invalid.Name}, nil
	case j.preview:
		return ending{result: ResultOK}, nil
	case j.Irreversible && (c.readBackOf(j) == nil || !c.sameWords(ctx, j, c.readBackOf(j))):
		return endUnread, c.loadErr
	}
	if end := c.unheardNotices(ctx, j); end != nil {
		return *end, c.loadErr
	}
	if counted, err := c.countBlindTry(ctx, j); !counted {
		return ending{result: ResultRefused, rule: "protective"}, err
	}
	kind, started := "protect "+j.Name, time.Now()
	end, err = c.decideAndAct(ctx, j)
	failed := err != nil || end.result == ResultPending
	// A failure is told, unless it would show that the identifier or the record exists.
	tellsFailure := !j.SearchesRecords() || !j.acted && j.claim == ""
	if failed && !tellsFailure && j.customer != "" {
		c.keepForRetry(ctx, j)
	}
	if j.acted {
		c.pace.Note(kind, time.Since(started))
	} else {
		c.pace.Mimic(ctx, kind, time.Since(started))
	}
	c.log("protect", j.Name, end.result, end.rule)
	if failed && tellsFailure {
		return endPending, err
	}
	c.loadErr = nil
	if err != nil {
		c.LogFailure(ctx, c.id, err)
	}
	return endNoted, nil
}

// countBlindTry caps tries, whatever comes of them: for the call, and for its number or else its identifier.
func (c *Call) countBlindTry(ctx context.Context, j *job) (counted bool, err error) {
	try := c.db.Key("try", j.claim, c.binding(j.said))
	err = c.update(ctx, func(s *callState) {
		counted = slices.Contains(s.BlindTries, try)
		if !counted && len(s.BlindTries) < MaxBlindTries {
			counted, s.BlindTries = true, append(s.BlindTries, try)
		}
	})
	if err != nil || !counted || !j.SearchesRecords() {
		return counted && err == nil, err
	}
	key := c.db.Key("protect", cmp.Or(c.state.Number, j.claim, j.customer))
	err = store.NewRow[lockout.Tried](c.db, key).Update(ctx, func(tried *lockout.Tried) time.Duration {
		counted = tried.Try(try, c.now)
		return lockout.NumberWindow
	})
	return counted && err == nil, err
}
