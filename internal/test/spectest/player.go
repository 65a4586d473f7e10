package spectest

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"time"

	"disclosegen/guard"
	"disclosegen/guard/evidence"
	"disclosegen/guard/gate"
	"disclosegen/guard/policy"
	"disclosegen/guard/store"
	"disclosegen/guard/talk"
	"disclosegen/guard/value"
	"disclosegen/spec"
)

// Route is how a Player reaches a service.
type Route string

// Only ViaGate takes inputs that are not of the spec's types, as after an edit.
const (
	ViaGate Route = "gate"
	ViaGo   Route = "go"
)

// ErrInjected is the error of a Fault. No reply or log may repeat its words.
var ErrInjected = errors.New("injected failure with private words")

// Player runs a spec as two replicas on one store, one Op at a time.
type Player struct {
	Backend *Backend
	Store   *Store
	Clock   *Clock
	Log     *bytes.Buffer

	t        T
	route    Route
	policy   *policy.Policy
	served   guard.Backend
	replicas [2]*guard.Service
	turn     Turn
	counting sync.Mutex // A conversation asks the backend several things at once.
	uses     int
	people   map[string][]guard.Person // by call
}

// Play runs ops on a new Player.
func Play(t T, s *spec.Spec, w World, route Route, ops []Op) []Turn {
	t.Helper()
	return NewPlayer(t, s.Policy, w, route).Play(ops)
}

// Play does each Op in turn.
func (p *Player) Play(ops []Op) []Turn {
	turns := make([]Turn, len(ops))
	for i, op := range ops {
		turns[i] = p.Do(op)
	}
	return turns
}

// NewPlayer starts a service with an empty store.
func NewPlayer(t T, rules *policy.Policy, w World, route Route) *Player {
	t.Helper()
	p := &Player{t: t, route: route, policy: rules, Clock: new(Clock), Log: new(bytes.Buffer)}
	p.Backend = &Backend{CallFacts: w.Facts, Customers: w.Customers, Returns: w.Returns, Quotes: w.Quotes, Before: p.useBackend}
	p.Backend.After = func(string) error { return p.loseAnswer(false) }
	p.Store = &Store{
		Store:  punctualStore{p.Clock, map[string][]byte{}, map[string]time.Time{}},
		Before: func(string) error { return p.use(true, true) },
		After:  func(string, []byte) error { return p.loseAnswer(true) },
	}
	p.Serve(p.Backend)
	return p
}

// Serve starts both replicas again, over a backend that wraps the Player's own.
func (p *Player) Serve(backend guard.Backend) {
	p.served = backend
	p.replicas = [2]*guard.Service{p.start(), p.start()}
}

// StoreKey is the key of a Player's store.
const StoreKey = "the player's sample key"

// AuditKey returns the key that signs a Player's log.
func AuditKey() *evidence.Key { return evidence.NewKey(store.AuditKey([]byte(StoreKey))) }

func (p *Player) start() *guard.Service {
	return Service(p.t, p.policy, p.served, guard.Options{
		Store: p.Store, Key: []byte(StoreKey), Now: p.Clock.Now,
		Logger: slog.New(slog.NewJSONHandler(p.Log, nil)),
	})
}

func (p *Player) useBackend(name string) error {
	acts := p.policy.Action(name) != nil
	if acts && p.turn.Op.Decline != "" {
		return p.turn.Op.Decline
	}
	return p.use(false, acts)
}

// use counts one use of the store or the backend, and fails it if that is due.
func (p *Player) use(store, mayWrite bool) error {
	fault := p.turn.Op.Fault
	if fault.Store != store {
		return nil
	}
	p.counting.Lock()
	defer p.counting.Unlock()
	if p.uses++; p.uses != fault.At || fault.Late && mayWrite {
		return nil
	}
	p.turn.Failed = true
	return ErrInjected
}

func (p *Player) loseAnswer(store bool) error {
	p.counting.Lock()
	defer p.counting.Unlock()
	if fault := p.turn.Op.Fault; fault.Store != store || p.uses != fault.At || fault.At == 0 {
		return nil
	}
	p.turn.Failed = true
	return ErrInjected
}

// Open returns a call as the Go API has it.
func (p *Player) Open(id string) *guard.Call {
	call, err := p.replicas[0].Open(context.Background(), id)
	if err != nil {
		p.t.Fatalf("%v", err)
	}
	return call
}

// Do plays one Op.
func (p *Player) Do(op Op) Turn {
	op = p.filledIn(op)
	asked, codes, deeds := len(p.Backend.Asked()), len(p.Backend.Codes()), len(p.Backend.Deeds())
	right := len(snapshot(p.Backend, &p.Backend.right))
	logged := p.Log.Len()
	p.turn, p.uses = Turn{Op: op, At: p.Clock.Now()}, 0
	p.turn.Reply = p.reply(op)
	turn := p.turn
	if p.turn = (Turn{}); op.Kind == OpPeople {
		p.people = with(p.people, op.Call, turn.Reply.People)
	}
	turn.Asked, turn.Codes, turn.Deeds = p.Backend.Asked()[asked:], p.Backend.Codes()[codes:], p.Backend.Deeds()[deeds:]
	turn.Right = snapshot(p.Backend, &p.Backend.right)[right:]
	turn.Right = append(turn.Right, p.comparedRightly(p.Log.Bytes()[logged:])...)
	return turn
}

// comparedRightly returns the factors that the log says the runtime has passed by itself. The backend sees no check of those.
func (p *Player) comparedRightly(log []byte) (right []guard.Challenge) {
	if !p.policy.Compares() {
		return nil
	}
	for line := range bytes.Lines(log) {
		var record struct{ Evidence evidence.Entry }
		_ = json.Unmarshal(line, &record) // a line that is not an entry has no steps
		for _, step := range record.Evidence.Steps {
			f := p.policy.Factor(step.Name)
			if step.Kind != evidence.Verify || step.Result != string(guard.ResultOK) || step.Rule != "factors" || !f.Compared() {
				continue
			}
			person := cmp.Or(record.Evidence.Caller, record.Evidence.Customer)
			customer := p.Backend.find(func(c *Customer) bool { return AuditKey().Person(c.ID) == person })
			right = append(right, guard.Challenge{Customer: customer.ID, Factor: f.Name, Answers: map[string]value.Secret{}})
		}
	}
	return right
}

// filledIn gives an Op what only the backend, or an earlier reply, can tell.
func (p *Player) filledIn(op Op) Op {
	if people := p.people[op.Call]; op.Kind == OpActFor && op.Who == "" && len(people) > 0 {
		op.Who = people[0].Who
	}
	if op.Kind != OpVerify || op.Customer == "" {
		return op
	}
	if f := p.policy.Factor(op.Factor); f != nil && f.Of != nil {
		op.Answers = policy.Answers{}
		for _, q := range f.Of[len(f.Of)-f.Needed():] {
			op.Answers[q.Name] = p.Backend.SecretOf(op.Customer, secretName(f, q))
		}
	} else {
		op.Secret = p.Backend.SecretOf(op.Customer, op.Factor)
	}
	return op
}

func (p *Player) reply(op Op) Reply {
	service := p.replicas[op.Replica]
	switch op.Kind {
	case OpWait:
		p.Clock.Advance(op.Wait)
		return Reply{}
	case OpRestart:
		p.turn.Op.Fault = Fault{}
		p.replicas[op.Replica] = p.start()
		return Reply{}
	case OpSignIn:
		tier := policy.Tier(slices.Index(p.policy.Tiers, op.Tier))
		if _, err := service.BeginSignedIn(context.Background(), op.Call, op.Customer, tier); err != nil {
			return Reply{Error: "unavailable"}
		}
		op = Op{Kind: OpStatus, Call: op.Call}
	}
	if p.route == ViaGo {
		return p.viaGo(service, op)
	}
	return Post(p.t, service, op)
}

// Token is a bearer token that a gate accepts.
const Token = "a-sample-token-for-the-tests-only"

// Post sends an Op to a service's gate, in this process.
func Post(t T, service *guard.Service, op Op) Reply {
	t.Helper()
	handler, err := gate.New(service, Token)
	if err != nil {
		t.Fatalf("%v", err)
	}
	body, err := json.Marshal(message(service.Policy(), op))
	if err != nil {
		t.Fatalf("%v", err)
	}
	request := httptest.NewRequest(http.MethodPost, "/"+string(op.Kind), bytes.NewReader(body))
	request.Header.Set("Authorization", "Bearer "+Token)
	response := httptest.NewRecorder()
	handler.ServeHTTP(response, request)
	reply := Reply{Body: response.Body.String()}
	if op.Kind == OpTurn && response.Code == http.StatusOK {
		err = json.Unmarshal(response.Body.Bytes(), &reply.Turn)
		reply.Stage, reply.Tier, reply.Closed = reply.Turn.Stage, reply.Turn.Tier, reply.Turn.Closed
	} else {
		err = json.Unmarshal(response.Body.Bytes(), &reply)
	}
	if err != nil {
		t.Fatalf("%v in %s", err, reply.Body)
	}
	return reply
}

// message returns the body of an Op's request.
func message(p *policy.Policy, op Op) any {
	switch {
	case op.Kind == OpTurn:
		return struct {
			Call string `json:"call"`
			talk.Event
		}{op.Call, op.Event}
	case op.Kind == OpIdentify && p.Identifier.Parts != nil:
		return map[string]any{"call": op.Call, "identifier": Split(p, op.Identifier), "alternatives": op.Alternatives}
	}
	return op
}
