package generate

import (
	"testing"

	"disclosegen/internal/test/spectest"
)

// BenchmarkPlan renders the bank, and compares it with output that is up to date.
func BenchmarkPlan(b *testing.B) {
	s, dirs := spectest.Example(b, "bank"), Dirs{Out: b.TempDir()}
	for b.Loop() {
		plan, err := Plan(s, dirs, nil)
		if err == nil {
			err = plan.Apply()
		}
		if err != nil {
			b.Fatal(err)
		}
	}
}
