package guard

import (
	"cmp"
	"context"
	"slices"
	"time"

	"disclosegen/guard/lockout"
	"disclosegen/guard/policy"
	"disclosegen/guard/store"
)

// Greet gives the opening of the call: the name question, or the greeting.
func (c *Call) Greet(ctx context.Context) (Status, error) {
	var status Status
	switch {
	case c.state.Closed():
		status.Say = c.sayLine(ctx, policy.LineClosed)
	case c.state.MayIdentify():
		status.Say = c.sayLine(ctx, policy.LineGreet)
	}
	return c.report(ctx, status)
}

// Answer records the reply to the name question.
func (c *Call) Answer(ctx context.Context, answer policy.Answer) (Status, error) {
	var wasClosed bool
	err := c.update(ctx, func(s *callState) {
		wasClosed = s.Closed()
		s.moveTo(c.policy, c.policy.Answered(s.Standing, answer))
	})
	if err != nil {
		return Status{}, err
	}
	c.log("answer", string(answer.Known()), ResultOK, "stages")
	var status Status
	switch {
	case wasClosed:
		status.Say = c.sayLine(ctx, policy.LineClosed)
	case c.state.Closed():
		status.Say = c.sayLine(ctx, policy.LineThanks)
	case c.state.Phase == policy.Asking:
		if ask, complete := c.fill(ctx, c.policy.Script[policy.LineRepeat], nil); complete {
			status.Next, status.Ask = PromptConfirmation, ask
		}
	}
	return c.report(ctx, status)
}

// Name returns the customer's name, if the call may hear it. Asking for it releases nothing.
func (c *Call) Name(ctx context.Context) string {
	if f := c.policy.NameField(); f != nil {
		if v := c.own(ctx, f, c.from(f.Speak), repeating); v != nil {
			return c.speakHeld(f.Form, v)
		}
	}
	return ""
}

// Identify records who the caller says they are. Unless the identifier grants a tier, the
// answer is the same whether or not that customer exists. Once the call is about a customer
// it is refused. A closed call may still say whom a protective action is for.
//
// Deliveries of a wrong identifier with the same attemptID, which may be empty, cost one attempt.
func (c *Call) Identify(ctx context.Context, attemptID string, given policy.Answers) (Status, error) {
	return c.IdentifyHeard(ctx, attemptID, HeardAs(given))
}

// IdentifyHeard is Identify with a recogniser's alternatives, which count only for a part that has a field.
func (c *Call) IdentifyHeard(ctx context.Context, attemptID string, heard map[string]Heard) (status Status, err error) {
	id := c.readIdentifier(heard)
	switch s := c.state; {
	case s.Closed() && !c.TakesIdentifier():
		status.Say = c.sayLine(ctx, policy.LineClosed)
	case !c.TakesIdentifier():
		if whose := c.whoseCall(ctx, id); whose != "" {
			status = Status{Result: ResultRefused, Say: Lines(whose)}
		}
	case !id.whole:
		status = c.askIdentifier(ctx, Status{Result: ResultIncomplete, Say: Lines(c.policy.Words.Incomplete)})
	default:
		if status, err = c.claim(ctx, attemptID, id); err != nil {
			return Status{}, err
		}
	}
	c.log("identify", "", cmp.Or(status.Result, ResultOK), "stages")
	return c.report(ctx, status)
}

// WhoseCall returns the line for an identifier that comes too late, or "" if it is the call's own.
func (c *Call) WhoseCall(ctx context.Context, given policy.Answers) string {
	return c.whoseCall(ctx, c.readIdentifier(HeardAs(given)))
}

func (c *Call) whoseCall(ctx context.Context, id identifier) string {
	if c.state.Claim == c.claimOf(id) {
		return ""
	}
	name := ""
	if f := c.policy.NameField(); f != nil {
		name, _ = c.spoken(ctx, f.Name, nil)
	}
	return c.policy.Words.WhoseCall.With("name", cmp.Or(name, c.policy.Words.ThisCustomer))
}

// HasClaimed reports whether the call already waits for a factor under this identifier.
func (c *Call) HasClaimed(given policy.Answers) bool {
	return c.state.Phase == policy.Claimed && c.state.Claim == c.claimOf(c.readIdentifier(HeardAs(given)))
}

// TakesIdentifier reports whether an identifier would change whom the call is about.
func (c *Call) TakesIdentifier() bool {
	if c.state.Closed() {
		return slices.ContainsFunc(c.policy.Actions, c.Blind)
	}
	return c.state.MayIdentify() || c.policy.GainsByIdentifier(c.state.Standing)
}

func (c *Call) askIdentifier(ctx context.Context, status Status) Status {
	status.Next = PromptIdentifier
	return c.withQuestions(ctx, status, c.policy.IdentifierQuestions())
}

func (c *Call) claim(ctx context.Context, attemptID string, id identifier) (status Status, err error) {
	claim := c.claimOf(id)
	customer, err := c.lookUpIdentifier(ctx, id, claim)
	if err != nil {
		return Status{}, err
	}
	if c.policy.GainsByIdentifier(c.state.Standing) {
		return c.claimForTier(ctx, customer, claim, claim+attemptID)
	}
	return Status{}, c.update(ctx, func(s *callState) {
		s.Names = s.namesWith(c.policy, id.compared)
		switch {
		case s.Closed():
			s.Pointed = &pointer{customer, claim}
		case s.MayIdentify():
			s.moveTo(c.policy, c.policy.Identified(s.Standing))
			// The same one again keeps its code and its round. With names that add up, the same words may find
			// another customer, so those always start afresh: the next question must not show which it was.
			if s.Claim != claim || s.Customer != customer || len(id.compared) > 0 {
				s.pointAt(customer, claim)
			}
		}
	})
}

// lookUpIdentifier finds nobody once the calling number has tried too many, except that number's own customer.
func (c *Call) lookUpIdentifier(ctx context.Context, id identifier, claim string) (customer string, err error) {
	allowed := true
	err = c.changeTried(ctx, func(tried *lockout.Tried) { allowed = tried.Try(claim, c.now) })
	if err == nil && (!allowed || c.state.Capped != "") {
		err = c.update(ctx, func(s *callState) {
			s.Capped = ""
			if !allowed {
				s.Capped = claim
			}
		})
	}
	started := time.Now()
	if err == nil && (allowed || c.state.Owner != "") {
		customer, err = c.findByIdentifier(ctx, id)
	}
	// A backend is often quicker to find nobody, and the caller could hear that.
	if customer != "" {
		c.pace.Note("identify", time.Since(started))
	} else if err == nil {
		c.pace.Mimic(ctx, "identify", time.Since(started))
	}
	if !allowed && (customer == "" || customer != c.state.Owner) {
		c.log("identify", "", ResultRefused, "number")
		return "", err
	}
	return customer, err
}

// identifierFactor is the name under which an identifier that grants a tier counts its misses.
var identifierFactor = &policy.Factor{Name: "#identifier"}

// claimForTier takes an identifier like a factor. A locked customer sounds like nobody, but can still be protected.
func (c *Call) claimForTier(ctx context.Context, customer, claim, attemptID string) (Status, error) {
	tally := c.tallyOf(customer, c.now)
	if err := tally.row.Read(ctx); err != nil {
		return Status{}, err
	}
	_, locked := tally.LockedUntil(&tally.row.Value)
	result := ResultRefused
	err := c.update(ctx, func(s *callState) {
		switch {
		case !c.policy.GainsByIdentifier(s.Standing):
		case customer != "" && !locked && (!s.HasCustomer() || s.Customer == customer):
			result = ResultOK
			s.moveTo(c.policy, c.policy.Identified(s.Standing))
			if s.Customer != customer {
				s.pointAt(customer, claim)
			}
			s.Claim = claim
		default:
			s.Pointed = nil
			if locked {
				s.Pointed = &pointer{customer, claim}
			}
			if s.attempt(identifierFactor, attemptID) == nil {
				s.Attempts = append(s.Attempts, attempt{Factor: identifierFactor.Name, ID: attemptID})
			}
			result = s.settle(c.policy, identifierFactor, attemptID, false)
		}
	})
	switch {
	case err != nil:
		return Status{}, err
	case result == ResultLockedOut:
		return Status{Result: result, Say: c.sayLine(ctx, policy.LineLockedOut)}, nil
	case result == ResultWrong:
		return c.askIdentifier(ctx, Status{Result: result, Say: c.sayLine(ctx, policy.LineRetry)}), nil
	}
	return Status{Result: result}, c.changeTried(ctx, func(tried *lockout.Tried) { delete(*tried, claim) })
}

// Unidentify forgets an identifier that no factor has been passed for, so that it is asked for again.
func (c *Call) Unidentify(ctx context.Context) error {
	return c.update(ctx, func(s *callState) {
		if s.Phase == policy.Claimed {
			s.Standing, s.Stored.Phase = policy.Standing{Phase: policy.Anonymous}, policy.Anonymous
		}
	})
}

// changeTried changes what the calling number has tried. Withheld numbers have no tally to share.
func (c *Call) changeTried(ctx context.Context, change func(*lockout.Tried)) error {
	if c.state.Number == "" {
		return nil
	}
	return store.NewRow[lockout.Tried](c.db, c.db.Key("number", c.state.Number)).Update(ctx, func(tried *lockout.Tried) time.Duration {
		change(tried)
		return lockout.NumberWindow
	})
}
