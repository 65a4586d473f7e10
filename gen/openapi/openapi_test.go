package openapi_test

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"

	"disclosegen/gen/openapi"
	"disclosegen/internal/test/openapitest"
	"disclosegen/internal/test/spectest"
	"disclosegen/internal/test/testenv"
)

// exampleDocuments returns the document of each example, by its name.
func exampleDocuments(t *testing.T) map[string][]byte {
	specs, _ := filepath.Glob(filepath.Join(testenv.Root(t), "examples", "*.cue"))
	if len(specs) == 0 {
		t.Fatal("there are no examples")
	}
	documents := map[string][]byte{}
	for _, path := range specs {
		name := strings.TrimSuffix(filepath.Base(path), ".cue")
		files, err := openapi.Generate(spectest.Example(t, name).Policy, "backend.yaml")
		if err != nil {
			t.Fatal(err)
		}
		documents[name] = files[0].Content
	}
	return documents
}

func TestEachExampleGivesAValidDocumentWithNamedSchemas(t *testing.T) {
	for name, content := range exampleDocuments(t) {
		document := openapitest.Load(t, content)
		for path, item := range document.Paths.Map() {
			checkNamed(t, name+path, item.Post.RequestBody.Value.Content["application/json"].Schema)
			checkNamed(t, name+path, item.Post.Responses.Status(200).Value.Content["application/json"].Schema)
		}
	}
}

func checkNamed(t *testing.T, place string, s *openapi3.SchemaRef) {
	if s.Ref == "" && len(s.Value.Properties)+len(s.Value.Enum) > 0 {
		t.Errorf("%s has no name", place)
	}
	if s.Value.Items != nil {
		checkNamed(t, place, s.Value.Items)
	}
	for key, member := range s.Value.Properties {
		if member.Value.Nullable && slices.Contains(s.Value.Required, key) {
			t.Errorf("%s.%s is required and may be null, which datamodel-code-generator misreads", place, key)
		}
		checkNamed(t, place+"."+key, member)
	}
}

func TestRedoclyPassesEachExample(t *testing.T) {
	lint := exec.Command(testenv.Redocly(t), "lint")
	lint.Dir, lint.Env = t.TempDir(), append(os.Environ(), "REDOCLY_TELEMETRY=off", "REDOCLY_SUPPRESS_UPDATE_NOTICE=true")
	for name, content := range exampleDocuments(t) {
		if err := os.WriteFile(filepath.Join(lint.Dir, name+".yaml"), content, 0o644); err != nil {
			t.Fatal(err)
		}
		lint.Args = append(lint.Args, name+".yaml")
	}
	if out, err := lint.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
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
