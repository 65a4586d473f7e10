package store_test

import (
	"errors"
	"strconv"
	"testing"
	"time"

	"disclosegen/guard/store"
	"disclosegen/internal/test/spectest"
	"disclosegen/internal/test/storetest"
)

type note struct {
	Text string `json:"text"`
}

func open(t *testing.T, s store.Store, key string) *store.DB {
	t.Helper()
	db, err := store.Open(t.Context(), s, "bank", []byte(key))
	must(t, err)
	return db
}

func write[T any](t *testing.T, db *store.DB, name string, value T) error {
	return store.NewRow[T](db, db.Key("note", name)).Update(t.Context(), func(stored *T) time.Duration {
		*stored = value
		return store.Forever
	})
}

func read(t *testing.T, db *store.DB, name string) string {
	t.Helper()
	row := store.NewRow[note](db, db.Key("note", name))
	must(t, row.Read(t.Context()))
	return row.Value.Text
}

func failsWith(t *testing.T, what string, got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Errorf("%s: got the error %v, want %v", what, got, want)
	}
}

func TestARekeyKeepsEveryRowAndRetiresTheKey(t *testing.T) {
	storetest.Each(t, func(t *testing.T, database storetest.Database) {
		s, keys := database.Store(t), []string{"x", "the second key", "the third key"}
		db := open(t, s, keys[0])
		for _, key := range keys[1:] {
			must(t, write(t, db, key, note{"before " + key}))
			must(t, db.Rekey(t.Context(), []byte(key)))
			db = open(t, s, key)
			equal(t, "the audit key", db.AuditKey(), store.AuditKey([]byte(key)))
		}
		for _, key := range keys[1:] {
			equal(t, "a row", read(t, db, key), "before "+key)
		}
		for _, key := range keys[:2] {
			_, err := store.Open(t.Context(), s, "bank", []byte(key))
			failsWith(t, "starting under a retired key", err, store.ErrOtherKey)
			failsWith(t, "going back to a retired key", db.Rekey(t.Context(), []byte(key)), store.ErrUsedKey)
		}
	})
}

// There are more rows here than a key keeps ciphers for.
func TestAnotherReplicaOpensEachOfManyRows(t *testing.T) {
	s := store.NewMemory(time.Now)
	writer, reader := open(t, s, "key"), open(t, s, "key")
	const rows = 5000
	for i := range rows {
		must(t, write(t, writer, strconv.Itoa(i), note{strconv.Itoa(i)}))
	}
	for i := range rows {
		equal(t, "a row", read(t, reader, strconv.Itoa(i)), strconv.Itoa(i))
	}
}

func TestAGateUnderTheOldKeyServesUntilOneStartsUnderTheNew(t *testing.T) {
	clock := new(spectest.Clock)
	s := store.NewMemory(clock.Now)
	old := open(t, s, "old")
	must(t, old.Rekey(t.Context(), []byte("new")))
	must(t, old.Health(t.Context()))
	failsWith(t, "a rival rekey", old.Rekey(t.Context(), []byte("rival")), store.ErrOtherKey)

	db := open(t, s, "new")
	clock.Advance(400 * day)
	storetest.Sweep(t, s)
	failsWith(t, "the old gate's health", old.Health(t.Context()), store.ErrSuperseded)
	must(t, write(t, old, "shared", note{"from the old gate"}))
	equal(t, "its row", read(t, db, "shared"), "from the old gate")
	must(t, write(t, db, "shared", note{"from the new gate"}))
	failsWith(t, "the old gate's next write", write(t, old, "shared", note{}), store.ErrSuperseded)

	// Even with the key's number changed, the old key does not open a new row.
	key := db.Key("note", "shared")
	stored := storetest.Get(t, s, key)
	storetest.Swap(t, s, key, stored, append([]byte{stored[0], 0}, stored[2:]...), store.Forever)
	if store.NewRow[note](old, key).Read(t.Context()) == nil {
		t.Error("the old key opened a new row")
	}
}

func TestWhatALaterReleaseWroteIsNeverRewritten(t *testing.T) {
	s := store.NewMemory(time.Now)
	db := open(t, s, "key")
	must(t, write(t, db, "wider", map[string]string{"text": "a", "added": "b"}))
	if write(t, db, "wider", note{"c"}) == nil {
		t.Error("a row with an unknown key was rewritten without it")
	}

	must(t, write(t, db, "later", note{"a"}))
	for _, key := range []string{db.Key("note", "later"), db.Key("health", ""), "key/bank"} {
		stored := storetest.Get(t, s, key)
		storetest.Swap(t, s, key, stored, append([]byte{stored[0] + 2}, stored[1:]...), store.Forever)
	}
	failsWith(t, "a write", write(t, db, "later", note{"b"}), store.ErrSuperseded)
	failsWith(t, "health", db.Health(t.Context()), store.ErrSuperseded)
	_, err := store.Open(t.Context(), s, "bank", []byte("key"))
	failsWith(t, "starting", err, store.ErrSuperseded)
}
