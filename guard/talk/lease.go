package talk

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"disclosegen/guard"
	"disclosegen/guard/evidence"
	"disclosegen/guard/store"
)

// eventLog is what a call keeps about its events. It holds nothing about a customer, so it outlasts closing.
type eventLog struct {
	Seen          []string `json:"seen,omitempty"` // short hashes of their IDs
	Seq           int      `json:"seq,omitempty"`
	Started       bool     `json:"started,omitempty"`
	ReportsPlayed bool     `json:"reports_played,omitempty"`
	ClosedAt      string   `json:"closed_at,omitempty"` // the event whose reply first told of closing
	Ended         bool     `json:"ended,omitempty"`
	lease
}

// lease says which process is at work on an event. One that is left behind shows that an event did not finish.
type lease struct {
	Holder string `json:"holder,omitempty"`
	Until  int64  `json:"lease,omitempty"` // in Unix nanoseconds
	Beats  int    `json:"beats,omitempty"`
}

// A process renews its lease at each heartbeat. A rival that sees no beat for a few of them takes it
// to have crashed, and goes on. That needs no agreement between their clocks.
const (
	heartbeat   = time.Second
	missedBeats = 3
)

var errBusy = errors.New("an earlier event of this call is still being worked on")

// admit takes the call's lease for this event, and reports whether there is work to do.
// A hang-up does not wait for the lease, since it must stop what is under way.
func (t *turn) admit(ctx context.Context) (fresh bool, err error) {
	if t.event.Type == EventEnd {
		for _, id := range t.event.Played[:min(len(t.event.Played), maxSaid)] {
			t.call.Note(evidence.Step{Kind: evidence.Played, ID: evidence.ShortID(id)})
		}
		return false, t.call.End(ctx, t.hangsUp)
	}
	var rival lease
	var since time.Time
	for pause := time.Millisecond; ; pause = min(2*pause, 50*time.Millisecond) {
		busy := false
		err := t.call.Converse(ctx, func(stored *guard.Conversation) {
			t.log, t.state = decode(stored)
			t.wasClosed = t.call.Standing().Closed()
			if t.log.lease != rival {
				rival, since = t.log.lease, time.Now()
			}
			repeat := t.log.Ended || slices.Contains(t.log.Seen, shortHash(t.event.ID))
			busy = !repeat && t.service.Clock().UnixNano() < rival.Until && time.Since(since) < missedBeats*heartbeat
			fresh = !repeat && !busy
			if fresh {
				t.takeLease(stored)
			}
		})
		if err != nil || !busy {
			return fresh, err
		}
		select {
		case <-ctx.Done():
			return false, errBusy
		case <-time.After(pause):
		}
	}
}

func (t *turn) takeLease(stored *guard.Conversation) {
	unfinished := t.log.lease != lease{}
	if unfinished {
		t.replan() // That event may have done part of its work.
	}
	if unfinished || stored.Events == nil && stored.Dialogue != nil {
		stored.Dialogue = encode(&t.state)
	}
	t.log.lease = lease{Holder: store.RandomID(), Until: t.service.Clock().Add(t.service.Lease()).UnixNano()}
	stored.Events = encode(&t.log)
}

func (t *turn) hangsUp(stored *guard.Conversation) {
	_, t.state = decode(stored)
	t.blankPassphrase()
	t.log, t.state = eventLog{Ended: true, ClosedAt: t.event.ID}, state{}
	*stored = guard.Conversation{Events: encode(&t.log)}
}

// holdLease renews the lease until it is told to stop. Most events are over before the first beat.
func (t *turn) holdLease(ctx context.Context) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	id, holder := t.call.ID(), t.log.Holder
	timer := time.AfterFunc(heartbeat, func() {
		for ctx.Err() == nil {
			// If the store is down, so is the event's own work, which reports it.
			_ = t.service.Call(id).Converse(ctx, changeLease(holder, func(l *lease) { l.Beats++ }))
			select {
			case <-ctx.Done():
			case <-time.After(heartbeat):
			}
		}
	})
	return func() {
		timer.Stop()
		cancel()
	}
}

// abandon keeps nothing of this event, so that it can be repeated at once.
func (t *turn) abandon(ctx context.Context) error {
	return t.call.Converse(ctx, changeLease(t.log.Holder, func(l *lease) { l.Until = 0 }))
}

func changeLease(holder string, change func(*lease)) func(*guard.Conversation) {
	return func(stored *guard.Conversation) {
		if log := decodeLog(stored); log.Holder == holder {
			change(&log.lease)
			stored.Events = encode(&log)
		}
	}
}

// store keeps the state that the event leaves, and its reply, unless a rival has taken the lease.
func (t *turn) store(ctx context.Context) error {
	holder := t.log.Holder
	t.log.Seen, t.log.lease = appendLast(t.log.Seen, shortHash(t.event.ID), maxSeen), lease{}
	return t.call.Finish(ctx, func(stored *guard.Conversation) {
		log := decodeLog(stored)
		closed := t.call.Standing().Closed()
		if closed && !t.wasClosed && !t.closedHere || log.Ended {
			// Something else closed the call meanwhile, so these lines are not for the caller any more.
			t.reply, t.state = Reply{Results: t.reply.Results, Rewrite: t.reply.Rewrite}, state{}
		}
		if closed && t.log.ClosedAt == "" {
			t.log.ClosedAt = t.event.ID
		}
		t.Latest = &latest{t.event.ID, t.reply}
		if t.reply.Model != nil && t.Model.mayHoldPassphrase() {
			t.Latest.Reply.Model = &Model{}
		}
		if log.Holder == holder {
			*stored = guard.Conversation{Events: encode(&t.log), Dialogue: encode(&t.state)}
		}
	})
}

// The stored bytes are sealed, so they are what was written, or nothing.

func decodeLog(stored *guard.Conversation) (log eventLog) {
	_ = json.Unmarshal(stored.Events, &log)
	return log
}

func decode(stored *guard.Conversation) (log eventLog, s state) {
	if stored.Events == nil && stored.Dialogue != nil {
		return upgrade(stored.Dialogue)
	}
	_ = json.Unmarshal(stored.Dialogue, &s)
	return decodeLog(stored), s
}

func encode(v any) json.RawMessage {
	data, _ := json.Marshal(v) // Plain data cannot fail.
	return data
}

func shortHash(id string) string {
	sum := sha256.Sum256([]byte(id))
	return base64.RawStdEncoding.EncodeToString(sum[:6])
}
