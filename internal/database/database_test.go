package database_test

import (
	"testing"

	"disclosegen/guard/store"
	"disclosegen/internal/database"
	"disclosegen/internal/test/storetest"
	"disclosegen/internal/test/testenv"
)

func TestThePrimaryIsFoundBehindAStandbyAndAfterAFailover(t *testing.T) {
	primary := testenv.NewCluster(t, "-c synchronous_standby_names=*")
	standby := primary.Standby()
	db, err := database.Open(t.Context(), primary.URL(standby))
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	storetest.Swap(t, db, "ledger", nil, []byte("one card"), store.Forever)

	primary.Crash()
	standby.Promote()
	for range 2 {
		_, _ = db.Get(t.Context(), "ledger") // each of its two connections may fail once
	}
	if !storetest.Swap(t, db, "ledger", []byte("one card"), []byte("two cards"), store.Forever) {
		t.Error("the new primary lacks the row")
	}
}
