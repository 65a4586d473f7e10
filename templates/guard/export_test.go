package guard

import "time"

// What only generated code calls.
var (
	ParseTierOf = (*policy).parseTier
	StageLine   = (*Call).stageLine
	ReadDecimal = readAs[Decimal]
	IntPointer  = asPointer[int]
	PartAt      = partAt
	Untyped     = untyped[TypedRecord]
)

// TypedRecord is like a generated record.
type TypedRecord struct{ Line, City string }

func (r TypedRecord) parts() parts { return parts{r.Line, r.City} }

// SetSQLClock makes a SQL store expire its rows by a test's clock.
func SetSQLClock(store Store, now func() time.Time) { store.(*sqlStore).now = now }

// CountInMemory returns how many values a memory store holds.
func CountInMemory(store Store) (n int) {
	m := store.(*memoryStore)
	for i := range m.shards {
		n += len(m.shards[i].items)
	}
	return n
}

// WritesToSweep returns how many keys must be written for a whole store to be swept.
func WritesToSweep(store Store) int {
	if _, inMemory := store.(*memoryStore); inMemory {
		return 32 * len(memoryStore{}.shards) // keys fall in shards at random
	}
	return 2
}
