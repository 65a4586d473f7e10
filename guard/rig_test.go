package guard_test

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"disclosegen/guard"
	"disclosegen/guard/policy"
	"disclosegen/guard/store"
	"disclosegen/guard/value"
	"disclosegen/internal/test/spectest"
)

const (
	day   = 24 * time.Hour
	lease = time.Minute // how long a running request is waited for, by default

	jordanNumber = "+15550100"
	jordanID     = "100200"
	samID        = "300400"
	passphrase   = "blue heron"
)

var (
	sampleKey = []byte("a sample key, for tests")
	home      = spectest.Stated{"line": "14 Wexley Row", "city": "Bristol", "postcode": "BS1 4TR"}
	elsewhere = spectest.Stated{"line": "2 Far Lane", "city": "Leeds", "postcode": "LS1 1AA"}
	card      = spectest.Stated{"value": "9931"}
	onFile    = spectest.OnFile{}
)

// rig is a service for testdata/bank.cue with two sample customers. Its methods may
// be used from several goroutines.
type rig struct {
	t       testing.TB
	policy  *policy.Policy
	backend *bank
	jordan  *spectest.Customer
	clock   *spectest.Clock
	store   *spectest.Store
	key     []byte
	log     *journal
	service *guard.Service
}

// bank is a backend whose reissue replaces the card.
type bank struct {
	*spectest.Backend
	mu    sync.Mutex
	cards map[string]bool // posted, by key
}

func (b *bank) Records(ctx context.Context, id string, record string) ([]policy.OnFile, error) {
	held, err := b.Backend.Records(ctx, id, record)
	return b.current(record, held), err
}

func (b *bank) current(record string, held []policy.OnFile) []policy.OnFile {
	if n := b.posted(); record == "card" && n > 0 {
		return []policy.OnFile{{Parts: value.Parts{fmt.Sprint(4400 + n)}}}
	}
	return held
}

func (b *bank) Act(ctx context.Context, permit guard.Permit, r guard.Request) (guard.Receipt, error) {
	receipt, err := b.Backend.Act(ctx, permit, r)
	if err == nil {
		err = ctx.Err()
	}
	if err == nil && receipt.Decline == "" && r.Action == "reissue" {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.cards[permit.Key()] = true
	}
	return receipt, err
}

func (b *bank) posted() int {
	b.mu.Lock()
	defer b.mu.Unlock()
	return len(b.cards)
}

type journal struct {
	mu   sync.Mutex
	text strings.Builder
}

func (j *journal) Write(p []byte) (int, error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.text.Write(p)
}

func bankPolicy(t testing.TB, edits ...string) *policy.Policy {
	t.Helper()
	return editedPolicy(t, "testdata/bank.cue", edits...)
}

// editedPolicy loads a spec, after replacing each odd text by the one after it.
func editedPolicy(t testing.TB, path string, edits ...string) *policy.Policy {
	t.Helper()
	file, err := os.ReadFile(path)
	must(t, err)
	source := string(file)
	for i := 0; i < len(edits); i += 2 {
		if !strings.Contains(source, edits[i]) {
			t.Fatalf("the spec has no %s", edits[i])
		}
		source = strings.ReplaceAll(source, edits[i], edits[i+1])
	}
	if p, loaded := policies.Load(source); loaded {
		return p.(*policy.Policy)
	}
	p := spectest.Parse(t, source).Policy
	policies.Store(source, p)
	return p
}

var policies sync.Map

func newRig(t testing.TB, edits ...string) *rig {
	t.Helper()
	r := &rig{t: t, policy: bankPolicy(t, edits...), clock: new(spectest.Clock), key: sampleKey, log: new(journal)}
	r.jordan = &spectest.Customer{
		ID: "c1", Number: jordanNumber, Identifier: jordanID,
		Profile: map[string]any{"customer_name": "Jordan", "account_id": "acc_main", "balance": value.Cents(215000), "standing": "open"},
		Secrets: map[string]string{"passphrase": passphrase, "pin": "7351"},
		Records: map[string][]policy.OnFile{
			"card": {r.held(400*day, "9931")}, "phone": {r.held(400*day, jordanNumber)},
			"address": {r.held(400*day, "14 Wexley Row", "Bristol", "BS1 4TR")},
		},
	}
	sam := &spectest.Customer{
		ID: "c2", Number: "+15550101", Identifier: samID,
		Profile: map[string]any{"customer_name": "Sam", "account_id": "acc_other", "balance": value.Cents(777), "standing": "open"},
		Secrets: map[string]string{"passphrase": "red kite", "pin": "2468"},
	}
	r.backend = &bank{cards: map[string]bool{}, Backend: &spectest.Backend{
		CallFacts: map[string]any{"time_of_day": "morning"},
		Customers: []*spectest.Customer{r.jordan, sam},
		Returns:   map[string]map[string]any{"statement": {"payments": []string{"Payroll"}}, "pay": {"balance": value.Cents(214500)}},
	}}
	r.use(store.NewMemory(r.clock.Now))
	return r
}

func (r *rig) held(age time.Duration, parts ...string) policy.OnFile {
	return policy.OnFile{Parts: parts, Since: r.clock.Now().Add(-age)}
}

func (r *rig) use(s store.Store) {
	r.store = &spectest.Store{Store: s}
	r.restart()
}

func (r *rig) restart() { r.serve(r.backend) }

func (r *rig) serve(backend guard.Backend) {
	r.service = spectest.Service(r.t, r.policy, backend, guard.Options{
		Store: r.store, Key: r.key, Now: r.clock.Now, Logger: slog.New(slog.NewJSONHandler(r.log, nil)),
	})
}

// replica returns another service on the same store and backend.
func (r *rig) replica() *rig {
	other := *r
	other.restart()
	return &other
}

// failing makes the backend's method or action of this name fail, until it is called with "".
func (r *rig) failing(name string) {
	r.backend.Before = func(asked string) error {
		if asked == name {
			return spectest.ErrInjected
		}
		return nil
	}
}

func (r *rig) timesAsked(name string) (n int) {
	for _, asked := range r.backend.Asked() {
		if asked == name {
			n++
		}
	}
	return n
}

// line is one call, through the gate.
type line struct {
	*rig
	id string
}

func (r *rig) dial(id, number string) line {
	l := line{r, id}
	l.begin(number)
	return l
}

func (r *rig) confirmed(id string) line {
	l := r.dial(id, jordanNumber)
	l.answer(policy.AnswerYes)
	return l
}

func (r *rig) claiming(id, identifier string) line {
	l := r.dial(id, "")
	l.identify(identifier)
	return l
}

func (r *rig) verified(id string) line {
	r.t.Helper()
	l := r.confirmed(id)
	want(r.t, l.verify("passphrase", passphrase), reply{Tier: "medium"})
	return l
}

func (r *rig) high(id string) line {
	r.t.Helper()
	l := r.verified(id)
	l.stepUp("high")
	want(r.t, l.verify("code", r.lastCode("code")), reply{Tier: "high"})
	return l
}

func (r *rig) lastCode(factor string) string { return r.backend.SecretOf(r.jordan.ID, factor) }

type (
	op    = spectest.Op
	reply = spectest.Reply
)

// post sends one request to the gate.
func (l line) post(o op) reply {
	o.Call = l.id
	return spectest.Post(l.t, l.service, o)
}

// do is post, but an irreversible action is read back first, as a client would. That
// goes through another replica, which no hook, count or log of the test sees.
func (l line) do(o op) reply {
	if a := l.policy.Action(o.Action); o.Kind == spectest.OpAction && a != nil && a.Irreversible {
		backend := quietBank{&spectest.Backend{CallFacts: l.backend.CallFacts, Customers: l.backend.Customers}, l.backend}
		o.Call = l.id
		spectest.Post(l.t, spectest.Service(l.t, l.policy, backend, guard.Options{Store: l.store.Store, Key: l.key, Now: l.clock.Now}), o.ReadBack())
	}
	return l.post(o)
}

// quietBank has a bank's data, and none of its hooks.
type quietBank struct {
	*spectest.Backend
	bank *bank
}

func (b quietBank) Records(ctx context.Context, id string, record string) ([]policy.OnFile, error) {
	held, err := b.Backend.Records(ctx, id, record)
	return b.bank.current(record, held), err
}

// open returns the call as one request in Go sees it.
func (l line) open() *guard.Call {
	l.t.Helper()
	call, err := l.service.Open(l.t.Context(), l.id)
	must(l.t, err)
	return call
}

func (l line) begin(number string) reply    { return l.do(op{Kind: spectest.OpBegin, Number: number}) }
func (l line) status() reply                { return l.do(op{Kind: spectest.OpStatus}) }
func (l line) answer(a policy.Answer) reply { return l.do(op{Kind: spectest.OpAnswer, Answer: a}) }
func (l line) identify(id string) reply     { return l.do(op{Kind: spectest.OpIdentify, Identifier: id}) }
func (l line) stepUp(tier string) reply     { return l.do(op{Kind: spectest.OpStepUp, Tier: tier}) }
func (l line) field(name string) reply      { return l.do(op{Kind: spectest.OpField, Field: name}) }

func (l line) verify(factor, secret string) reply {
	return l.do(op{Kind: spectest.OpVerify, Factor: factor, Secret: secret})
}

// approve passes the per-action factor for a request.
func (l line) approve(request op) {
	l.t.Helper()
	l.do(stepUpFor(request))
	want(l.t, l.verify("approval", l.lastCode("approval")), reply{Result: guard.ResultOK, Tier: "medium"})
}

func stepUpFor(request op) op {
	request.Kind, request.Tier = spectest.OpStepUp, "approved"
	return request
}

func readBack(request op) op { return request.ReadBack() }

func reissue(card, address any) op {
	return op{Kind: spectest.OpAction, Action: "reissue", Inputs: map[string]any{"card": card, "address": address}}
}

func pay(amount any) op {
	return op{Kind: spectest.OpAction, Action: "pay", Inputs: map[string]any{"amount": amount}}
}

var (
	statement = op{Kind: spectest.OpAction, Action: "statement"}
	leaflet   = op{Kind: spectest.OpAction, Action: "order_leaflet"}
	welcome   = op{Kind: spectest.OpResponse, Response: "welcome"}
	resend    = op{Kind: spectest.OpStepUp, Tier: "high", Resend: true}
)

var (
	done        = reply{Result: guard.ResultOK}
	refused     = reply{Result: guard.ResultRefused}
	unavailable = reply{Error: "unavailable"}
)

// want compares the fields that are set in expected.
func want(t testing.TB, got, expected reply) {
	t.Helper()
	fields := reflect.ValueOf(expected)
	for i := range fields.NumField() {
		if f := fields.Field(i); !f.IsZero() && !reflect.DeepEqual(f.Interface(), reflect.ValueOf(got).Field(i).Interface()) {
			t.Errorf("want %s %v, got %s", fields.Type().Field(i).Name, f, got.Body)
		}
	}
}

func equal[T any](t testing.TB, what string, got, expected T) {
	t.Helper()
	if !reflect.DeepEqual(got, expected) {
		t.Errorf("%s: got %+v, want %+v", what, got, expected)
	}
}

func lacks(t testing.TB, text string, values ...string) {
	t.Helper()
	for _, value := range values {
		if strings.Contains(text, value) {
			t.Errorf("%q is in %s", value, text)
		}
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func say(lines ...string) []string { return lines }

// together runs n copies of work at once.
func together(n int, work func(i int)) {
	var group sync.WaitGroup
	for i := range n {
		group.Go(func() { work(i) })
	}
	group.Wait()
}
