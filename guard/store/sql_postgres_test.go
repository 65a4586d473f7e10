package store_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"disclosegen/guard/store"
	"disclosegen/internal/test/storetest"
	"disclosegen/internal/test/testenv"
)

func TestAWriteSurvivesACrashOfAServerThatDoesNotWaitForTheDisk(t *testing.T) {
	t.Parallel()
	server := testenv.NewCluster(t, "-c synchronous_commit=off -c wal_writer_delay=10s")
	db := storetest.Postgres(t, server.URL())
	s := db.Store(t)
	exec(t, db.Open(), "CHECKPOINT")
	storetest.Fill(t, s, 5)
	server.Crash()
	server.Restart()
	s = db.Store(t)
	for i := range 5 {
		equal(t, "the value", string(storetest.Get(t, s, fmt.Sprint("filler ", i))), "x")
	}
}

func TestAStandbyIsNeverRead(t *testing.T) {
	t.Parallel()
	primary := testenv.NewCluster(t, "")
	storetest.Fill(t, storetest.Postgres(t, primary.URL()).Store(t), 1)
	_, err := storetest.Postgres(t, primary.Standby().URL()).Store(t).Get(t.Context(), "filler 0")
	if err == nil || !strings.Contains(err.Error(), "is a standby") {
		t.Errorf("got %v", err)
	}
}

func TestAReplicaWithAWrongClockServesNothingAndDeletesNothing(t *testing.T) {
	for want, skew := range map[string]time.Duration{"72h0m0s ahead": 72 * time.Hour, "72h0m0s behind": -72 * time.Hour} {
		database := storetest.Postgres(t, testenv.PostgresDatabase(t))
		right, wrong := database.Store(t), database.Store(t)
		storetest.Swap(t, right, "ledger", nil, []byte("a card was posted"), day)
		db := open(t, wrong, "key")

		store.SetMachineClock(wrong, func() time.Time { return time.Now().Add(skew) })
		storetest.Swap(t, wrong, "a write that was under way", nil, []byte("x"), day) // it sets off a sweep
		_, errStart := store.Open(t.Context(), wrong, "bank", []byte("key"))
		for _, err := range []error{db.Health(t.Context()), errStart} {
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want a clock that is %s", err, want)
			}
		}
		equal(t, "the shared row", string(storetest.Get(t, right, "ledger")), "a card was posted")

		store.SetMachineClock(wrong, func() time.Time { return time.Now().Add(20 * time.Second) })
		must(t, db.Health(t.Context()))
	}
}
