package talk_test

import (
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"disclosegen/guard"
	"disclosegen/guard/policy"
	"disclosegen/guard/store"
	"disclosegen/guard/talk"
	"disclosegen/guard/value"
	"disclosegen/internal/test/spectest"
	"disclosegen/internal/test/testenv"
	"disclosegen/internal/transcript"
)

// rig is testdata/bank.cue with two sample customers: Jordan has one card, and Sam two.
type rig struct {
	*talk.Talk
	service *guard.Service
	backend *spectest.Backend
	store   *spectest.Store
	clock   *spectest.Clock
	policy  *policy.Policy
	calls   int
}

func newRig(t *testing.T, additions ...string) *rig {
	t.Helper()
	r := &rig{policy: parse(t, additions...)}
	return r.afresh(t)
}

func parse(t *testing.T, additions ...string) *policy.Policy {
	t.Helper()
	source, err := os.ReadFile("testdata/bank.cue")
	if err != nil {
		t.Fatal(err)
	}
	return spectest.Parse(t, string(source)+strings.Join(additions, "\n")).Policy
}

// afresh returns a rig with the same spec, and nothing stored.
func (r *rig) afresh(t tester) *rig {
	r = &rig{policy: r.policy, clock: new(spectest.Clock)}
	held := func(parts ...string) policy.OnFile {
		return policy.OnFile{Parts: parts, Since: r.clock.Now().Add(-400 * 24 * time.Hour)}
	}
	customer := func(name, number, identifier string, cards ...policy.OnFile) *spectest.Customer {
		return &spectest.Customer{
			ID: "id of " + identifier, Number: number, Identifier: identifier,
			Profile: map[string]any{"customer_name": name, "balance": value.Cents(215000), "account_id": "acc_main"},
			Secrets: map[string]string{"passphrase": "blue heron", "code": "246810", "approval": "246810", "pin": "7351"},
			Records: map[string][]policy.OnFile{"card": cards, "address": {held("14 Wexley Row", "Bristol", "BS1 4TR")}},
		}
	}
	r.backend = &spectest.Backend{
		Customers: []*spectest.Customer{
			customer("Jordan", "+15550100", "100200", held("9931")),
			customer("Sam", "+15550101", "300400", held("4417"), held("4471")),
		},
		Returns: map[string]map[string]any{"view_transactions": {"transactions": []string{"rent of 900 dollars", "groceries of 40 dollars"}}},
	}
	r.store = newStore(r.clock)
	r.start(t)
	return r
}

func newStore(clock *spectest.Clock) *spectest.Store {
	return &spectest.Store{Store: store.NewMemory(clock.Now)}
}

func (r *rig) start(t tester) {
	options := guard.Options{Store: r.store, Key: []byte("a sample key, for tests"), Now: r.clock.Now, Logger: slog.New(slog.DiscardHandler)}
	service, err := guard.New(t.Context(), r.policy, r.backend, options)
	if err != nil {
		t.Fatalf("%v", err)
	}
	r.service, r.Talk = service, talk.New(service)
}

// deploy restarts the gate with another spec, under any calls in progress.
func (r *rig) deploy(t *testing.T, additions ...string) {
	r.policy = parse(t, additions...)
	r.start(t)
}

func TestSavedCalls(t *testing.T) {
	files, _ := filepath.Glob("testdata/*.txt")
	if len(files) == 0 {
		t.Fatal("there are no saved calls")
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			text, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			saved, err := transcript.Parse(string(text))
			if err != nil {
				t.Fatal(err)
			}
			additions, _ := os.ReadFile(strings.TrimSuffix(file, ".txt") + ".cue") // Most files need none.
			var r *rig
			if strings.Contains(string(additions), "\npackage ") { // It is a spec of its own.
				r = (&rig{policy: spectest.Parse(t, string(additions)).Policy}).afresh(t)
			} else {
				r = newRig(t, string(additions))
			}
			phone := transcript.Phone{Turn: r.Turn, SetClock: func(now time.Time) { r.clock.Advance(now.Sub(r.clock.Now())) }}
			played, err := phone.Replay(t.Context(), saved)
			if err != nil {
				t.Fatalf("%v after\n%s", err, transcript.Format(played))
			}
			testenv.Golden(t, file, transcript.Format(played))
		})
	}
}
