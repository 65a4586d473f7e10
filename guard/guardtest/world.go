package guardtest

import (
	"errors"
	"io"
	"log/slog"
	"reflect"
	"slices"
	"sync"
	"time"
)

// The sample customer's number, and one that is nobody's.
const (
	KnownNumber   = "+12025550100"
	UnknownNumber = "+12025550199"
)

const (
	sampleCustomer = "sample-customer"
	reference      = "REF-1"
	decades        = 60 * 365 * 24 * time.Hour
)

// ErrNoReply is a backend's failure to say whether it acted.
var ErrNoReply = errors.New("no reply")

// World is what the fake Backend holds during one row, and what it was asked to do.
type World struct {
	Key    []byte
	Logger *slog.Logger

	player  *player
	now     time.Time
	given   Case
	returns Values
	quote   Values
	structs *sync.Map // the facts and the profile by their types, which the runtime may ask for at once

	sent       []send
	acted      []act
	approved   any // the quote that the backend last acted on
	handedOver []string
}

type send struct {
	factor string
	to     any
}

type act struct {
	action, customer, key string
	request               any
}

func (p *player) newWorld(given Case) *World {
	return &World{
		Key:     []byte("a key for these tests only"),
		Logger:  slog.New(slog.NewTextHandler(io.Discard, nil)),
		player:  p,
		now:     time.Date(2060, time.March, 1, 9, 0, 0, 0, time.UTC),
		given:   given,
		structs: new(sync.Map),
	}
}

// Now is the clock, which moves only when a row says so.
func (w *World) Now() time.Time { return w.now }

func (w *World) wait(d time.Duration) { w.now = w.now.Add(d) }

// Find returns the customer whom a number points to, if any.
func (*World) Find(number string) string {
	if number == KnownNumber {
		return sampleCustomer
	}
	return ""
}

// Identify returns the customer whom the parts of an identifier point to, if any.
func (w *World) Identify(parts ...string) string {
	exact := slices.DeleteFunc(slices.Clone(w.player.Identifier.Questions), func(q Question) bool { return q.Compared })
	if slices.EqualFunc(parts, exact, func(part string, q Question) bool { return part == q.Right }) {
		return sampleCustomer
	}
	return ""
}

// Candidates returns the customers who have the exact parts of an identifier. T is the Candidate of the generated package.
func Candidates[T any](w *World, parts ...string) []T {
	if w.Identify(parts...) == "" {
		return nil
	}
	return []T{build(reflect.TypeFor[T](), w.player.samples, Values{"Customer": sampleCustomer}).(T)}
}

// Fields returns the Facts or the Profile.
func Fields[T any](w *World) T {
	t := reflect.TypeFor[T]()
	fields, made := w.structs.Load(t)
	if !made {
		fields, _ = w.structs.LoadOrStore(t, build(t, w.player.samples, w.given.Fields))
	}
	return fields.(T)
}

// Records returns what is on file. T is an OnFile of the generated package.
func Records[T any](w *World, kind string) []T {
	onFile := Values{"Record": w.player.Records[kind], "Since": w.now.Add(-decades)}
	if record, given := w.given.Records[kind]; given {
		onFile["Record"] = record
	}
	if age, given := w.given.Ages[kind]; age == Undated {
		onFile["Since"] = nil
	} else if given {
		onFile["Since"] = w.now.Add(-age)
	}
	return []T{build(reflect.TypeFor[T](), onFile).(T)}
}

// Send notes that a code went out, to a record or else to nil.
func (w *World) Send(factor string, to any) error {
	w.sent = append(w.sent, send{factor, to})
	return nil
}

// Subjects returns someone for each role. T is the Subject of the generated package.
func Subjects[T any](w *World) (subjects []T) {
	for _, role := range w.player.Roles {
		subject := Values{"Customer": sampleCustomer + role.Name, "Role": role.Name, "Label": "sample " + role.Name}
		subjects = append(subjects, build(reflect.TypeFor[T](), subject).(T))
	}
	return subjects
}

// Handoff notes that a caller is put through.
func (w *World) Handoff(customer string, tier Constant) error {
	w.handedOver = append(w.handedOver, customer+" at "+tier.String())
	return nil
}

// Act notes that the backend was asked to act, and gives the row's answer.
func (w *World) Act(action, customer, key string, request any) (string, error) {
	w.acted = append(w.acted, act{action, customer, key, request})
	return reference, w.given.Backend
}

// Returns returns the output of the action that is being played.
func Returns[T any](w *World) T { return build(reflect.TypeFor[T](), w.returns).(T) }

// Quote returns the quote of the action that is being played.
func Quote[T any](w *World) (T, error) {
	return build(reflect.TypeFor[T](), w.quote, w.given.Quote).(T), w.given.QuoteError
}

// Approved notes the quote that the backend is given to act on.
func (w *World) Approved(quote any) { w.approved = quote }
