package rasa_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
	"pgregory.net/rapid"

	"disclosegen/gen"
	"disclosegen/gen/rasa"
	"disclosegen/guard/talk"
	"disclosegen/internal/test/spectest"
	"disclosegen/internal/test/testenv"
	"disclosegen/spec"
)

func generate(t spectest.T, s *spec.Spec) []gen.File {
	t.Helper()
	files, err := rasa.Generate(s)
	if err != nil {
		t.Fatalf("%v", err)
	}
	return files
}

func awkward(t *testing.T) *spec.Spec {
	t.Helper()
	source, err := os.ReadFile(filepath.Join("testdata", "awkward.cue"))
	if err != nil {
		t.Fatal(err)
	}
	return spectest.Parse(t, string(source))
}

func content(t *testing.T, files []gen.File, path string) string {
	t.Helper()
	i := slices.IndexFunc(files, func(f gen.File) bool { return f.Path == path })
	if i < 0 {
		t.Fatalf("there is no %s", path)
	}
	return string(files[i].Content)
}

// wellFormed checks what can be checked without Rasa.
func wellFormed(t spectest.T, files []gen.File) {
	t.Helper()
	paths := map[string]bool{}
	for _, f := range files {
		if paths[strings.ToLower(f.Path)] {
			t.Fatalf("%s is generated twice", f.Path)
		}
		paths[strings.ToLower(f.Path)] = true
		if marked := bytes.Contains(f.Content[:min(len(f.Content), 60)], []byte("# "+gen.Notice+"\n")); marked == f.Fragment {
			t.Fatalf("%s: fragment %v, notice %v", f.Path, f.Fragment, marked)
		}
		if filepath.Ext(f.Path) == ".yml" {
			decode(t, f.Path, string(f.Content), new(map[string]any))
		}
	}
}

func decode(t spectest.T, path, text string, into any) {
	t.Helper()
	if err := yaml.Unmarshal([]byte(text), into); err != nil {
		t.Fatalf("%s: %v", path, err)
	}
}

func TestFilesAreWellFormed(t *testing.T) {
	wellFormed(t, generate(t, awkward(t)))
	for _, name := range []string{"bank", "bank_de", "carrier", "clinic"} {
		wellFormed(t, generate(t, spectest.Example(t, name)))
	}
	testenv.Check(t, 50, func(t *rapid.T) {
		wellFormed(t, generate(t, spectest.Drafts().Draw(t, "spec").Spec(t)))
	})
}

func TestTheRelayHasEachToolsSchemaAsTheRuntimeGivesIt(t *testing.T) {
	for _, s := range []*spec.Spec{awkward(t), spectest.Example(t, "airline"), spectest.Example(t, "clinic")} {
		var names struct{ Tools []talk.Tool }
		decode(t, "names.yml", content(t, generate(t, s), "lib/disclosure/names.yml"), &names)
		tools := slices.DeleteFunc(talk.Tools(s.Policy), func(tool talk.Tool) bool { return tool.Name == talk.ToolNeed })
		for i, tool := range tools {
			got, _ := json.Marshal(names.Tools[i].Parameters)
			if want, err := json.Marshal(tool.Parameters); err != nil || !bytes.Equal(got, want) {
				t.Errorf("%s has %s, want %s (%v)", tool.Name, got, want, err)
			}
		}
	}
}

func TestOnlyAboutCanReachTheModel(t *testing.T) {
	for _, f := range generate(t, awkward(t)) {
		if bytes.Contains(f.Content, []byte("WHY")) || bytes.Contains(f.Content, []byte("CITES")) {
			t.Errorf("%s holds a why or a citation", f.Path)
		}
	}
}

func TestProjectMemoryHoldsOnlyFieldsWithAMemoryStage(t *testing.T) {
	var memory map[string]struct{ Pii bool }
	decode(t, "memory.yml", content(t, generate(t, spectest.Example(t, "bank")), "memory.yml"), &memory)
	_, hasBalance := memory["balance"]
	name, hasName := memory["customer_name"]
	if hasBalance || !hasName || name.Pii || !memory["default_account_id"].Pii {
		t.Errorf("%+v", memory)
	}
}

func TestAResponseNeedsItsStageAndItsValues(t *testing.T) {
	const want = `utter_offer_usual_account:
  - text: "Shall I use your {session.project.default_account_label} account?"
    condition: session.project.disclosure_stage_confirmed and not session.project.disclosure_closed and session.project.default_account_label != None
  - text: "Which account do you mean?"
`
	if got := content(t, generate(t, spectest.Example(t, "bank")), "responses.yml"); got != want {
		t.Errorf("got:\n%s", got)
	}
}

func TestTheRehearsalsAskForAnActionThatAClosedCallRefuses(t *testing.T) {
	bank := spectest.Example(t, "bank")
	if !bank.Actions[0].Protective {
		t.Fatal("the bank's first action is no longer protective, so this shows nothing")
	}
	for _, path := range []string{"tests/e2e/disclosure_someone_else.yml", "eval/scenarios/disclosure_someone_else.yml"} {
		if got := content(t, generate(t, bank), path); !strings.Contains(got, "hear recent payments") || strings.Contains(got, "stop a") {
			t.Errorf("%s is:\n%s", path, got)
		}
	}
}

// A team's own, named default_session_start or builtin_session_start, is then the only one.
func TestNoSessionStartIsGenerated(t *testing.T) {
	for _, f := range generate(t, spectest.Example(t, "bank")) {
		if strings.Contains(f.Path, "session_start") {
			t.Errorf("%s would stand beside the team's own", f.Path)
		}
	}
}

func BenchmarkGenerate(b *testing.B) {
	run := func(name string, s *spec.Spec) {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				generate(b, s)
			}
		})
	}
	run("bank", spectest.Example(b, "bank"))
	for _, fields := range []int{1000, 10000} {
		var source strings.Builder
		source.WriteString(`name: "big", service: "Big", tiers: ["none", "high"]
			stages: [{name: "verified", on: "verification", tier: "high"}]
			factors: pin: {grants: "high", ask: "PIN?"}` + "\n")
		for i := range fields {
			fmt.Fprintf(&source, `fields: f%d: {speak: "verified", memory: "verified"}`+"\n", i)
		}
		for i := range fields / 100 {
			fmt.Fprintf(&source, `actions: a%d: {about: "Do it.", tier: "high", irreversible: true, inputs: x: {}}`+"\n", i)
		}
		run(fmt.Sprint(fields, " fields"), spectest.Parse(b, source.String()))
	}
}
