// Package lockout limits guessing: for each customer, across calls, and for each
// calling number. It holds the rules; the caller keeps the values in a store.
package lockout

import (
	"maps"
	"slices"
	"time"

	"disclosegen/guard/policy"
	"disclosegen/guard/store"
)

const (
	// MaxStreak is how many wrong answers in a row lock a customer until an operator
	// unlocks them, as NIST SP 800-63B asks.
	MaxStreak = 100
	// longestLock is where doubling stops.
	longestLock = 24 * time.Hour
	// streakMemory is how long wrong answers stay "in a row" while nobody calls.
	streakMemory = 365 * 24 * time.Hour
)

// Tally holds a customer's wrong answers and unanswered codes, by factor.
type Tally struct {
	Factors map[string]*Count `json:"factors,omitempty"`
}

// Count is the tally of one factor. Times are in Unix nanoseconds.
type Count struct {
	Guesses []Guess `json:"guesses,omitempty"` // since the last lock, or the last quiet period
	Codes   []int64 `json:"codes,omitempty"`
	Streak  int     `json:"streak,omitempty"` // guesses since the last right answer
	Locks   int     `json:"locks,omitempty"`  // served since the last right answer
}

// Guess is an answer that is wrong, or is still being checked.
type Guess struct {
	Call string `json:"call"`
	At   int64  `json:"at"`
}

// Limits applies a policy's lockout at one moment.
type Limits struct {
	policy.Lockout
	Now time.Time
}

// Guess counts an answer before it is checked, unless the customer is locked.
func (l Limits) Guess(t *Tally, factor, call string) (counted bool) {
	if _, locked := l.LockedUntil(t); locked {
		return false
	}
	c := t.count(factor)
	c.Guesses, c.Streak = append(c.Guesses, Guess{call, l.Now.UnixNano()}), c.Streak+1
	return true
}

// Continues reports whether a call may go on with an attempt of several answers, which it has counted
// already. A lock stops it, unless that very attempt is what brought the lock on.
func (l Limits) Continues(t *Tally, factor, call string) bool {
	c := t.count(factor)
	l.age(c)
	without := Tally{maps.Clone(t.Factors)}
	if last := len(c.Guesses) - 1; last >= 0 && c.Guesses[last].Call == call {
		without.Factors[factor] = &Count{Guesses: c.Guesses[:last], Streak: c.Streak - 1, Locks: c.Locks}
	}
	_, locked := l.LockedUntil(&without)
	return !locked
}

// Right clears a call's own guesses at a factor, and the code that it answered.
// Other calls' guesses stay, or a customer's right answer would give a thief more.
func (l Limits) Right(t *Tally, factor, call string) {
	c := t.count(factor)
	c.Guesses = slices.DeleteFunc(c.Guesses, func(g Guess) bool { return g.Call == call })
	c.Streak, c.Locks = 0, 0
	if len(c.Codes) > 0 {
		c.Codes = c.Codes[1:]
	}
}

// Unchecked takes back a guess that the backend failed to check. It stays in the
// streak, since the failure may have been the caller's doing.
func (l Limits) Unchecked(t *Tally, factor, call string) {
	c := t.count(factor)
	c.Guesses = deleteOne(c.Guesses, Guess{call, l.Now.UnixNano()})
}

// Send counts a code before it is sent, unless the customer is locked or has had enough.
func (l Limits) Send(t *Tally, factor string) (counted bool) {
	if _, locked := l.LockedUntil(t); locked || len(t.count(factor).Codes) >= l.Sends {
		return false
	}
	t.count(factor).Codes = append(t.count(factor).Codes, l.Now.UnixNano())
	return true
}

// Unsent takes back a code that did not go out.
func (l Limits) Unsent(t *Tally, factor string) {
	c := t.count(factor)
	c.Codes = deleteOne(c.Codes, l.Now.UnixNano())
}

// LockedUntil drops what has run out, and reports whether the customer is locked.
// The time is zero if only an operator can end the lock.
func (l Limits) LockedUntil(t *Tally) (until time.Time, locked bool) {
	forGood := false
	for _, c := range t.Factors {
		l.age(c)
		if len(c.Guesses) >= l.Attempts && l.end(c).After(until) {
			until = l.end(c)
		}
		forGood = forGood || c.Streak >= MaxStreak
	}
	if forGood {
		return time.Time{}, true
	}
	return until, !until.IsZero()
}

func (l Limits) age(c *Count) {
	if len(c.Guesses) > 0 && !l.Now.Before(l.end(c)) {
		if len(c.Guesses) >= l.Attempts {
			c.Locks++
		}
		c.Guesses = nil
	}
	if len(c.Codes) > 0 && !l.Now.Before(time.Unix(0, slices.Max(c.Codes)).Add(l.Lasts)) {
		c.Codes = nil
	}
}

// end returns when a factor's guesses stop counting. Each lock in a row is twice as long.
func (l Limits) end(c *Count) time.Time {
	lasts, latest := l.Lasts, int64(0)
	for i := 0; i < c.Locks && len(c.Guesses) >= l.Attempts && lasts < longestLock; i++ {
		lasts = min(2*lasts, longestLock)
	}
	for _, g := range c.Guesses {
		latest = max(latest, g.At)
	}
	return time.Unix(0, latest).Add(lasts)
}

// TTL returns how long the tally must be kept.
func (l Limits) TTL(t *Tally) time.Duration {
	ttl := l.Lasts
	for _, c := range t.Factors {
		if c.Streak >= MaxStreak {
			return store.Forever
		}
		if c.Streak > 0 {
			ttl = max(l.Lasts, streakMemory)
		}
	}
	return ttl
}

func (t *Tally) count(factor string) *Count {
	if t.Factors == nil {
		t.Factors = map[string]*Count{}
	}
	if t.Factors[factor] == nil {
		t.Factors[factor] = &Count{}
	}
	return t.Factors[factor]
}

func deleteOne[T comparable](list []T, item T) []T {
	if i := slices.Index(list, item); i >= 0 {
		return slices.Delete(list, i, i+1)
	}
	return list
}

// Upgrade implements [store.Upgrader].
func (t *Tally) Upgrade(d *store.Decoder) {
	for range d.Count() {
		c, isCode, at := t.count(d.Text()), d.Flag(), d.Number()
		if isCode {
			c.Codes = append(c.Codes, at)
		} else {
			c.Guesses, c.Streak = append(c.Guesses, Guess{At: at}), c.Streak+1
		}
	}
}
