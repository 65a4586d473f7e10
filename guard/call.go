package guard

import (
	"context"
	"log/slog"
	"time"

	"disclosegen/guard/evidence"
	"disclosegen/guard/policy"
	"disclosegen/guard/store"
)

// Call is a phone call as one request sees it. Open one for each request, and keep
// none: it reads the stored state, so that a "no" on one replica counts on all, and
// loads each thing from the backend once. It is not safe for concurrent use.
type Call struct {
	*Service
	// WithMemory makes each Status carry the fields that may be in memory.
	WithMemory bool

	// Aloud makes lines say digits and codes one by one.
	Aloud bool
	// ReportsPlayback makes a notice wait for [Call.Heard]. Otherwise it counts as heard once it is returned.
	ReportsPlayback bool
	// Keeps makes the values that are released for memory or the script last beyond this request. See [Call.Recall].
	Keeps bool

	id       string
	now      time.Time
	row      *store.Row[callState]
	state    *callState // the row's value
	delivery string     // the same for each delivery of this request, if the client gave it an ID
	logs     bool       // whether the logger takes entries
	// numbersEarly is set for a single step. It has no last write, and one that came after
	// its last look at the call would leave time for a "no" to be missed.
	numbersEarly bool
	trail        trail
	// checkedErasure is set once the request has asked the store whether the call's customer was erased.
	checkedErasure, erased bool
	kept                   *kept // nil until it is needed
	loaded
}

// Call returns a call that has not been read yet. Only [Call.Converse] and [Call.End] may come first.
func (s *Service) Call(id string) *Call {
	row := store.NewRow[callState](s.db, s.db.Key("call", id))
	return &Call{Service: s, id: id, now: s.clock().In(s.policy.Location()), row: row, state: &row.Value, logs: s.logger.Enabled(context.Background(), slog.LevelInfo)}
}

// Open returns the call with this ID, on any replica. One that was never begun is closed.
// [Call.Record] must follow, or the call's log will lack an entry.
func (s *Service) Open(ctx context.Context, id string) (*Call, error) {
	if s == nil {
		return nil, ErrNoCall
	}
	c := s.Call(id)
	c.numbersEarly = true
	if err := c.touch(ctx); err != nil {
		return c, err
	}
	return c, c.takeNumber(ctx)
}

// ID returns the ID that the call was begun with.
func (c *Call) ID() string { return c.id }

// Standing returns what the call had earned when it was last read.
func (c *Call) Standing() policy.Standing { return c.state.Standing }

// Now returns the time of this request.
func (c *Call) Now() time.Time { return c.now }

// refresh reads the stored state again, if the backend has been asked anything since.
func (c *Call) refresh(ctx context.Context) error {
	before := c.state.Standing
	err := c.row.Read(ctx)
	c.state.resolve(c.policy)
	if err != nil {
		c.state.Standing = before // A store that fails has not closed the call.
	}
	return err
}

// touchesPerIdle bounds the writes that only keep a call from going idle. So a
// call may close a little early, and never late.
const touchesPerIdle = 60

// touch reads the call, ends it if that is due, and otherwise keeps it from going idle.
func (c *Call) touch(ctx context.Context) error {
	if err := c.refresh(ctx); err != nil || c.state.Ended || !c.row.Exists() {
		return err
	}
	due, err := c.dueEnd(ctx)
	recent := c.now.Unix() <= c.state.Used+int64(c.policy.Idle/touchesPerIdle/time.Second)
	if err != nil || due == "" && recent {
		return err
	}
	return c.update(ctx, func(*callState) {})
}

// dueEnd returns why the call must end before anything else is done on it, or "".
func (c *Call) dueEnd(ctx context.Context) (string, error) {
	if c.state.Ended || !c.row.Exists() {
		return "", nil
	}
	if c.now.Unix()-c.state.Used >= int64(c.policy.Idle/time.Second) {
		return EndIdle, nil
	}
	if erased, err := c.wasErased(ctx); !erased {
		return "", err
	}
	return EndErased, nil
}

// update applies change to the stored state, and again if a rival got in first. A call
// whose end is due is ended before the change, and one that is unknown is not stored.
func (c *Call) update(ctx context.Context, change func(*callState)) error {
	return c.write(ctx, change, false)
}

// updateLast is update for a request's last write, which also numbers its log entry.
func (c *Call) updateLast(ctx context.Context, change func(*callState)) error {
	return c.write(ctx, change, true)
}

func (c *Call) write(ctx context.Context, change func(*callState), last bool) error {
	before, n := c.state.Standing, 0
	var end evidence.Step
	err := c.row.TryUpdate(ctx, func(s *callState) (time.Duration, error) {
		s.resolve(c.policy)
		wasEnded := s.Ended
		due, err := c.dueEnd(ctx)
		if err != nil {
			return 0, err
		}
		end = evidence.Step{Kind: evidence.End, Name: due, Result: c.callOutcome(), Rule: due}
		if due != "" {
			s.end(c.policy)
		}
		people := s.people()
		change(s)
		if !c.row.Exists() {
			return store.Unchanged, nil
		}
		// The entry that ends a call is the last to get a number, so an audit knows when it has them all.
		n = c.trail.n
		if !wasEnded && (last || s.Ended) {
			n = c.number(s)
		}
		s.Used = max(s.Used, c.now.Unix())
		return c.policy.Idle + callRetention, c.noteErasures(ctx, s, people)
	})
	if err != nil {
		c.state.Standing = before
		return err
	}
	c.trail.n = n
	if end.Name != "" {
		c.Note(end)
		c.Record(ctx)
	}
	return nil
}

// callOutcome says where a call stands as it ends. It tells nothing that the caller was not told.
func (c *Call) callOutcome() string {
	switch {
	case c.state.Closed():
		return "closed"
	case c.Verified():
		return "verified"
	}
	return "unverified"
}
