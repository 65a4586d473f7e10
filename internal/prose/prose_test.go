package prose

import (
	"testing"
	"time"
)

func TestWording(t *testing.T) {
	for want, got := range map[string]string{
		"1 digit":    Count(1, "digit"),
		"0 digits":   Count(0, "digit"),
		"once":       Times(1),
		"2 times":    Times(2),
		"90 minutes": Duration(90 * time.Minute),
		"1 hour":     Duration(time.Hour),
		"24 hours":   Duration(24 * time.Hour),
		"49 hours":   Duration(49 * time.Hour),
		"2 days":     Duration(48 * time.Hour),
		"":           And(nil),
		"a":          Or([]string{"a"}),
		"a or b":     Or([]string{"a", "b"}),
		"a, b and c": And([]string{"a", "b", "c"}),
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
