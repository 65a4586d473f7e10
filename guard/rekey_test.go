package guard_test

import (
	"errors"
	"testing"

	"disclosegen/guard"
	"disclosegen/guard/store"
	"disclosegen/internal/test/spectest"
	"disclosegen/internal/test/storetest"
)

// attach opens a sample as an operator's tool does, and reports any write to written.
func attach(t *testing.T, sample string, written func(key string)) *guard.Service {
	clock := new(spectest.Clock)
	memory := store.NewMemory(clock.Now)
	for key, value := range readSample(t, sample) {
		storetest.Swap(t, memory, key, nil, value, store.Forever)
	}
	watched := &spectest.Store{Store: memory, After: func(key string, _ []byte) error {
		written(key)
		return nil
	}}
	service, err := guard.Attach(t.Context(), bankPolicy(t), guard.Options{Store: watched, Key: sampleKey, Now: clock.Now})
	must(t, err)
	return service
}

func TestAnOperatorDoesNotConvertTheStoreOfAnEarlierRelease(t *testing.T) {
	for sample, listed := range map[string]int{format1: 0, format2: 1} {
		service := attach(t, sample, func(key string) { t.Errorf("%s: %s was written", sample, key) })
		report, err := service.Show(t.Context(), "c1")
		must(t, err)
		equal(t, "what is pending", []any{len(report.Pending), report.MayHaveMore}, []any{listed, sample == format1})
		report, err = service.Show(t.Context(), "c2")
		equal(t, "the lock", []any{report.Locked, err}, []any{true, nil})
		if err := service.Unlock(t.Context(), "c2"); !errors.Is(err, store.ErrEarlierRelease) {
			t.Errorf("unlocking gave %v", err)
		}
	}
}

func (r *rig) rekey(key string) {
	r.key = []byte(key)
	must(r.t, r.service.Rekey(r.t.Context(), r.key))
	r.restart()
}

func TestHistorySurvivesARekey(t *testing.T) {
	r := newRig(t)
	makeHistory(r)
	r.rekey("the second key, for tests")
	requireHistory(t, r, r.backend.Deeds()[1].Key)
}

func TestEarlierFormatsSurviveARekey(t *testing.T) {
	for sample, lostKey := range map[string]string{format1: lostInFormat1, format2: lostInFormat2} {
		r := upgraded(t, sample)
		r.rekey("the second key, for tests")
		r.rekey("the third key, for tests")
		requireHistory(t, r, lostKey)
		if r.service.Rekey(t.Context(), []byte("short")) == nil {
			t.Error("a short key was taken")
		}
	}
}
