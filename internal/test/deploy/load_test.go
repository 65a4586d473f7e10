package deploy

import (
	"maps"
	"math/rand/v2"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"disclosegen/internal/test/testenv"
)

const (
	firstToken   = "the-first-token-0123456789abcdef"
	secondToken  = "the-second-token-0123456789abcdef"
	backendToken = "the-backends-token-0123456789abcdef"
	firstKey     = "the-first-store-key-0123456789abcdef"
	secondKey    = "the-second-store-key-0123456789abcdef"
)

// release is a binary and the secrets that it is started with.
type release struct{ binary, tokens, key string }

// fleet is replicas of one gate, and callers who keep ringing it.
type fleet struct {
	t       *testing.T
	db      string
	backend *backend
	client  *http.Client
	logs    []string // of every replica that has run

	// mu is held for each request, so that a replica is drained as a load balancer would drain it.
	mu       sync.RWMutex
	replicas []*server
	token    string

	calls, failures atomic.Int64
	stopping        atomic.Bool
	callers         sync.WaitGroup
}

// startFleet starts two replicas, and the load.
func startFleet(t *testing.T, db string, r release) *fleet {
	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 16}}
	f := &fleet{t: t, db: db, backend: startBackend(t), client: client, token: r.tokens}
	f.add(r)
	f.add(r)
	for i := range 8 {
		f.callers.Go(func() { f.keepCalling(rand.New(rand.NewPCG(1, uint64(i)))) })
	}
	t.Cleanup(f.stopCalling)
	f.serveSomeCalls()
	return f
}

func (f *fleet) command(r release, args ...string) *exec.Cmd {
	cmd := exec.Command(r.binary, slices.Concat(args[:1], []string{"testdata/disclosure.cue", "--db", f.db}, args[1:])...)
	cmd.Env = append(os.Environ(), "DISCLOSURE_GATE_TOKEN="+r.tokens, "DISCLOSURE_STORE_KEY="+r.key, "DISCLOSURE_BACKEND_TOKEN="+backendToken)
	return cmd
}

func (f *fleet) start(r release) *server {
	addr := testenv.FreeAddr(f.t)
	return startServer(f.t, addr, f.command(r, "serve", "--addr", addr, "--backend", f.backend.url))
}

func (f *fleet) add(r release) {
	replica := f.start(r).running()
	f.logs = append(f.logs, replica.LogPath)
	f.mu.Lock()
	defer f.mu.Unlock()
	f.replicas = append(f.replicas, replica)
}

// roll replaces each replica in turn. It wants this status from the health check of the one that is about to go.
func (f *fleet) roll(r release, oldHealth int) {
	f.t.Helper()
	for range 2 {
		f.add(r)
		f.serveSomeCalls()
		f.mu.Lock()
		old := f.replicas[0]
		f.replicas = f.replicas[1:]
		f.mu.Unlock()
		if got := old.health(); got != oldHealth {
			f.t.Errorf("an old replica's health check gave %d, want %d", got, oldHealth)
		}
		f.client.CloseIdleConnections() // or the server waits for one that was opened and never used
		old.stop()
	}
	f.serveSomeCalls()
}

func (f *fleet) rekey(r release, oldKey string) {
	cmd := f.command(r, "admin", "rekey")
	cmd.Env = append(cmd.Env, "DISCLOSURE_OLD_STORE_KEY="+oldKey)
	run(f.t, cmd)
	f.serveSomeCalls()
	if got := f.replicas[0].health(); got != http.StatusOK {
		f.t.Errorf("before any replica had the new key, a health check gave %d", got)
	}
}

func (f *fleet) useToken(token string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.token = token
}

// send tries the replicas in a random order. It ignores their health checks, which is the worst that a load balancer can do.
func (f *fleet) send(route string, body object) (r reply) {
	f.mu.RLock()
	defer f.mu.RUnlock()
	for _, i := range rand.Perm(len(f.replicas)) {
		r = testenv.Post(f.client, "http://"+f.replicas[i].addr+"/gate/"+route, f.token, body)
		if r.Error == "" {
			break
		}
		f.failures.Add(1)
	}
	return r
}

// keepCalling pays and guesses for a growing set of customers, so that each is asked about again and again, on old replicas and new.
func (f *fleet) keepCalling(random *rand.Rand) {
	send := sender(f.send)
	for !f.stopping.Load() {
		customer := random.Int64N(f.calls.Add(1)/12 + 2)
		if random.IntN(3) == 0 {
			send.ring(strconv.FormatInt(200000+customer, 10), "0000")
		} else {
			call, _ := send.ring(strconv.FormatInt(100000+customer, 10), rightPIN)
			send.pay(call, 1+random.IntN(maxAmount))
		}
	}
}

func (f *fleet) serveSomeCalls() {
	f.t.Helper()
	goal := f.calls.Load() + 60
	testenv.Await(f.t, "more calls", func() bool { return f.calls.Load() >= goal })
}

func (f *fleet) stopCalling() {
	f.stopping.Store(true)
	f.callers.Wait()
	f.client.CloseIdleConnections()
}

// requireNothingLost asks again for all that was done under the load, and checks what the backend saw.
func (f *fleet) requireNothingLost() {
	f.t.Helper()
	f.stopCalling()
	send := sender(f.send)
	f.backend.mu.Lock()
	payments, guesses := maps.Clone(f.backend.keys), maps.Clone(f.backend.guesses)
	f.backend.mu.Unlock()

	totals, locked := map[string]int{}, 0
	for p, keys := range payments {
		totals[p.customer] += p.amount
		call, _ := send.ring(p.customer, rightPIN)
		var got reply
		testenv.Await(f.t, "the lease of a superseded replica to end", func() bool {
			got = send.pay(call, p.amount)
			return got.Result != "pending"
		})
		if len(keys) != 1 || got.Reference != "REF-"+keys[0] {
			f.t.Errorf("%+v was paid under the keys %v, and asking again got %+v", p, keys, got)
		}
	}
	for customer, total := range totals {
		if total > dailyLimit {
			f.t.Errorf("%s has paid %d", customer, total)
		}
	}
	for customer, n := range guesses {
		if n < attempts {
			continue
		}
		locked++
		if _, got := send.ring(customer, rightPIN); n > attempts || got.Result != "wrong" {
			f.t.Errorf("%d guesses were checked for %s, and the right PIN then got %+v", n, customer, got)
		}
	}
	f.t.Logf("%d calls made %d payments and %d locks; %d requests failed on one replica", f.calls.Load(), len(payments), locked, f.failures.Load())
	if len(payments) < 10 || locked < 3 {
		f.t.Error("the load did too little to show anything")
	}
}

func TestATokenIsReplacedUnderLoadWithNoFailedRequest(t *testing.T) {
	db, binary := testenv.PostgresDatabase(t), thisRelease(t)
	f := startFleet(t, db, release{binary, firstToken, firstKey})
	f.roll(release{binary, secondToken + "," + firstToken, firstKey}, http.StatusOK)
	f.useToken(secondToken)
	f.roll(release{binary, secondToken, firstKey}, http.StatusOK)
	f.requireNothingLost()
	if n := f.failures.Load(); n > 0 {
		t.Errorf("%d requests failed", n)
	}
	f.useToken(firstToken)
	if got := f.send("begin", object{"call": "late"}); got.Error != "unauthorized" {
		t.Errorf("the old token got %+v", got)
	}
}

func TestTheStoreKeyIsReplacedUnderLoad(t *testing.T) {
	db, binary := testenv.PostgresDatabase(t), thisRelease(t)
	old, next := release{binary, firstToken, firstKey}, release{binary, firstToken, secondKey}
	f := startFleet(t, db, old)
	f.rekey(next, old.key)
	f.roll(next, http.StatusServiceUnavailable)
	f.requireNothingLost()
	f.requireRefusal(old, "not under the key")

	// Calls that were live at the change have entries under both audit keys.
	auditKey := func(r release) string {
		cmd := exec.Command(r.binary, "audit", "--print-key")
		cmd.Env = append(os.Environ(), "DISCLOSURE_STORE_KEY="+r.key)
		return strings.TrimSpace(run(t, cmd))
	}
	audit := exec.Command(binary, append([]string{"audit", "testdata/disclosure.cue"}, f.logs...)...)
	audit.Env = append(os.Environ(), "DISCLOSURE_AUDIT_KEY="+auditKey(old)+","+auditKey(next))
	run(t, audit)
}

func (f *fleet) requireRefusal(r release, message string) {
	f.t.Helper()
	if s := f.start(r); !s.HasEnded() || !strings.Contains(string(s.Log()), message) {
		f.t.Errorf("a replica that must not start logged:\n%s", s.Log())
	}
}

func TestARollingUpgradeFromTheLastRelease(t *testing.T) {
	testenv.PostgresURL(t)
	last, next := buildLastRelease(t), release{thisRelease(t), firstToken, firstKey}
	t.Run("with a store key", func(t *testing.T) {
		old := release{last, firstToken, firstKey}
		f := startFleet(t, testenv.PostgresDatabase(t), old)
		run(t, f.command(next, "admin", "show", "100000"))
		f.start(old).running().stop() // so show has converted nothing
		f.roll(next, http.StatusServiceUnavailable)
		f.requireNothingLost()
		f.requireRefusal(old, "another key")
	})
	t.Run("with a token of one letter as the key", func(t *testing.T) {
		f := startFleet(t, testenv.PostgresDatabase(t), release{last, "x", ""})
		f.requireRefusal(next, "admin SPEC rekey")
		// The last release takes one token, so the agent and the replicas change over together.
		f.rekey(next, "x")
		f.add(next)
		f.useToken(next.tokens)
		f.roll(next, http.StatusServiceUnavailable)
		f.requireNothingLost()
	})
}

// The database's clock is set back, by a function that hides PostgreSQL's own.
func TestAReplicaWhoseClockIs72HoursFastDoesNotStart(t *testing.T) {
	db := testenv.PostgresDatabase(t)
	run(t, exec.Command("psql", db, "--command",
		`CREATE FUNCTION public.clock_timestamp() RETURNS timestamptz LANGUAGE sql AS $$ SELECT now() - interval '72 hours' $$`))
	testenv.PostgresDefault(t, db, "search_path = public, pg_catalog")
	f := &fleet{t: t, db: db, backend: startBackend(t)}
	f.requireRefusal(release{thisRelease(t), firstToken, firstKey}, "clock is 72h0m0s ahead")
}
