package policy_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"disclosegen/guard/policy"
	"disclosegen/guard/value"
)

var addressRecord = &policy.Record{Name: "address", Parts: []string{"line1", "postcode"}, Match: []string{"line1", "postcode"}}

func manyAddresses(n int) (held []policy.OnFile) {
	for i := range n {
		held = append(held, policy.OnFile{Parts: value.Parts{fmt.Sprint(i, " Sample Lane"), "YO1 7HH"}})
	}
	return held
}

// Allocated bytes stand in for time, which a test cannot measure steadily.
func TestALongAddressIsNotReadAgainForEachRecord(t *testing.T) {
	held := manyAddresses(1_000)
	work := func(line1 string) uint64 {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		said := value.Parts{line1, "YO1 7HH"}
		addressRecord.NearMisses(said, held)
		addressRecord.Fitting(said, held, func(_, words string) bool { return len(strings.Fields(words)) == 0 })
		runtime.ReadMemStats(&after)
		return after.TotalAlloc - before.TotalAlloc
	}
	short := work("7 Sampel Lane")
	for _, unit := range []string{"Sample Lane ", "12 Mühle ", "abcdefghij", "0, "} {
		if long := work("7 " + strings.Repeat(unit, 2_000/len(unit))); long > 2*short {
			t.Errorf("2,000 bytes of %q allocate %d bytes, and a short address %d", unit, long, short)
		}
	}
	if near := addressRecord.NearMisses(value.Parts{"7 Sampel Lane", "YO1 7HH"}, held); len(near) != 1 || near[0].Parts[0] != "7 Sample Lane" {
		t.Errorf("%d records are near a slip for one", len(near))
	}
}

func BenchmarkNearMissesOfALongAddress(b *testing.B) {
	held, said := manyAddresses(10_000), value.Parts{strings.Repeat("Sample Lane ", 166), "YO1 7HH"}
	for b.Loop() {
		addressRecord.NearMisses(said, held)
	}
}
