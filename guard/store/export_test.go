package store

import "time"

// SetClock makes a store expire its values by a test's clock.
func SetClock(s Store, now func() time.Time) {
	switch s := s.(type) {
	case *memoryStore:
		s.now = now
	case *sqlStore:
		s.now = now
	}
}

// SetMachineClock gives a PostgreSQL store the clock of a machine whose time is wrong.
func SetMachineClock(s Store, now func() time.Time) {
	SetClock(s, now)
	s.(*sqlStore).db.(*postgres).now = now
}

// WritesToSweep returns how many keys must be written for a whole store to be swept.
func WritesToSweep(s Store) int {
	if _, inMemory := s.(*memoryStore); inMemory {
		return 32 * len(memoryStore{}.shards) // keys fall in shards at random
	}
	return 2
}

// CountInMemory returns how many values a memory store holds.
func CountInMemory(s Store) (n int) {
	m := s.(*memoryStore)
	for i := range m.shards {
		n += len(m.shards[i].items)
	}
	return n
}
