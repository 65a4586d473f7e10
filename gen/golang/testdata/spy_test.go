package keys

import (
	"context"
	"log"
	"reflect"
	"slices"
	"sync"
	"testing"
)

// seen holds each method that was given its call, and each fact that one could read.
var seen sync.Map

func spy(ctx context.Context, method string) {
	c := CallInfoFrom(ctx)
	if c.ID == "" {
		log.Fatalf("%s was given no call", method)
	}
	for name, holds := range map[string]bool{
		method:    true,
		"number":  c.Number != "",
		"context": c.Context().Risk != nil,
		"tier":    c.Tier == TierStrong,
		"passed":  slices.Contains(c.Passed, FactorBorn),
		"caller":  c.Caller != "",
		"role":    c.Role() == RoleCarer,
	} {
		if holds {
			seen.Store(name, true)
		}
	}
}

func TestMain(m *testing.M) {
	m.Run()
	want := []string{"number", "context", "tier", "passed", "caller", "role"}
	backend := reflect.TypeFor[Backend]()
	for i := range backend.NumMethod() {
		want = append(want, backend.Method(i).Name)
	}
	for _, name := range want {
		if _, ok := seen.Load(name); !ok {
			log.Fatalf("%s was never seen", name)
		}
	}
}
