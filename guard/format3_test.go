package guard_test

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"testing"

	"disclosegen/guard/store"
	"disclosegen/internal/test/spectest"
	"disclosegen/internal/test/storetest"
)

// The samples of format 3. The first is of a store that has had an earlier key.
const (
	format3       = "testdata/format3.txt"
	format3Clinic = "testdata/format3_clinic.txt"
)

// recordSample saves all that makeHistory writes to a store, but only if the sample does not
// exist yet and UPDATE_GOLDEN is set. A sample of a released format is never rewritten.
func recordSample(t *testing.T, path string, s *spectest.Store, makeHistory func()) {
	if _, err := os.Stat(path); err == nil || os.Getenv("UPDATE_GOLDEN") == "" {
		return
	}
	values := map[string][]byte{}
	s.After = func(key string, value []byte) error {
		values[key] = value
		return nil
	}
	makeHistory()
	var file []byte
	for _, key := range slices.Sorted(maps.Keys(values)) {
		file = fmt.Appendf(file, "%s %x\n", key, values[key])
	}
	must(t, os.WriteFile(path, file, 0o644))
}

func TestFormat3IsStillRead(t *testing.T) {
	r := newRig(t)
	r.key = []byte("an earlier key, for tests")
	r.use(store.NewMemory(r.clock.Now))
	recordSample(t, format3, r.store, func() {
		r.rekey(string(sampleKey))
		makeHistory(r)
	})
	r = upgraded(t, format3)
	requireHistory(t, r, r.show().Pending[0].Key)

	c := newClinic(t)
	recordSample(t, format3Clinic, c.Store, func() { makeClinicHistory(c) })
	c = newClinic(t)
	for key, value := range readSample(t, format3Clinic) {
		storetest.Swap(t, c.Store, key, storetest.Get(t, c.Store, key), value, store.Forever)
	}
	requireClinicHistory(t, c, func(p *phone) *phone { return p })
}
