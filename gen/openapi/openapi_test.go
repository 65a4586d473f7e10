package openapi_test

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"disclosegen/gen/openapi"
	"disclosegen/internal/test/openapitest"
	"disclosegen/internal/test/spectest"
	"disclosegen/internal/test/testenv"
)

func TestEachExampleGivesAValidDocument(t *testing.T) {
	specs, _ := filepath.Glob(filepath.Join(testenv.Root(t), "examples", "*.cue"))
	if len(specs) == 0 {
		t.Fatal("there are no examples")
	}
	for _, path := range specs {
		files, err := openapi.Generate(spectest.Example(t, strings.TrimSuffix(filepath.Base(path), ".cue")).Policy, "backend.yaml")
		if err != nil {
			t.Fatal(err)
		}
		openapitest.Load(t, files[0].Content)
	}
}

func TestTextStaysTextAndOnlyNeededPathsAreDescribed(t *testing.T) {
	files, err := openapi.Generate(spectest.Parse(t, `
		name: "shop", service: "Shop", tiers: ["none", "high"]
		stages: [{name: "verified", on: "verification", tier: "high"}]
		factors: pin: {grants: "high", digits: 4, ask: "Your PIN?"}
		actions: order: {about: "a: b\n# c \"d\"", tier: "high", inputs: size: values: ["no", "007"]}`).Policy, "backend.yml")
	if err != nil {
		t.Fatal(err)
	}
	paths := openapitest.Load(t, files[0].Content).Paths.Map()
	if got := slices.Sorted(maps.Keys(paths)); !slices.Equal(got, []string{"/actions/order", "/by_identifier", "/check/pin"}) {
		t.Fatalf("the paths are %q", got)
	}
	order := paths["/actions/order"].Post
	size := order.RequestBody.Value.Content["application/json"].Schema.Value.Properties["inputs"].Value.Properties["size"].Value
	if order.Description != "a: b\n# c \"d\"" || !slices.Equal(size.Enum, []any{"no", "007"}) {
		t.Errorf("got %q and %v", order.Description, size.Enum)
	}
}
