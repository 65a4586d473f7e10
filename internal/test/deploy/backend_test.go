package deploy

import (
	"crypto/rand"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"sync"
	"testing"
)

// What testdata/disclosure.cue allows.
const (
	attempts   = 2
	maxAmount  = 5
	dailyLimit = 8
)

const rightPIN = "7351"

type payment struct {
	customer string
	amount   int
}

// backend knows every customer, by an identifier that is also their key. It remembers all that it was asked.
type backend struct {
	url string

	mu      sync.Mutex
	keys    map[payment][]string // each idempotency key under which a payment was made
	guesses map[string]int       // the wrong PINs that were checked, by customer
}

// lostAmount is the amount whose first reply is always lost, which leaves its request pending.
const lostAmount = 2

func startBackend(t *testing.T) *backend {
	b := &backend{keys: map[payment][]string{}, guesses: map[string]int{}}
	server := httptest.NewServer(b)
	t.Cleanup(server.Close)
	b.url = server.URL
	return b
}

func (b *backend) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var asked struct {
		Identifier, Customer, Answer, Key string
		Inputs                            struct{ Amount json.Number }
	}
	if err := json.NewDecoder(r.Body).Decode(&asked); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	answer := object{"fields": object{}}
	switch r.URL.Path {
	case "/by_identifier":
		answer = object{"customer": asked.Identifier}
	case "/check/pin":
		if asked.Answer != rightPIN {
			b.guesses[asked.Customer]++
		}
		answer = object{"right": asked.Answer == rightPIN}
	case "/actions/pay":
		p := payment{asked.Customer, int(must(asked.Inputs.Amount.Float64()))}
		if !slices.Contains(b.keys[p], asked.Key) {
			b.keys[p] = append(b.keys[p], asked.Key)
			if p.amount == lostAmount {
				w.WriteHeader(http.StatusBadGateway)
				return
			}
		}
		answer = object{"reference": "REF-" + asked.Key}
	}
	_ = json.NewEncoder(w).Encode(answer) // the gate may have gone
}

// sender sends one request to some replica.
type sender func(route string, body object) reply

// ring begins a call, and gives a PIN for a customer.
func (send sender) ring(customer, pin string) (call string, verified reply) {
	call = rand.Text()
	send("begin", object{"call": call})
	send("identify", object{"call": call, "identifier": customer})
	return call, send("verify", object{"call": call, "factor": "pin", "secret": pin, "attempt": "first"})
}

func (send sender) pay(call string, amount int) reply {
	request := object{"call": call, "action": "pay", "inputs": object{"amount": strconv.Itoa(amount)}}
	send("read_back", request)
	return send("action", request)
}
