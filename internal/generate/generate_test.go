package generate

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"disclosegen/gen/rasa"
	"disclosegen/internal/output"
	"disclosegen/internal/test/spectest"
)

// A file outside its territory, or without the notice, would never be cleaned up.
func TestEveryFileCanBeFoundAgain(t *testing.T) {
	for _, name := range []string{"bank", "bank_de", "carrier", "clinic"} {
		s := spectest.Example(t, name)
		goPart, _, err := goPackage(s, Dirs{Go: t.TempDir()})
		if err != nil {
			t.Fatal(err)
		}
		for _, p := range []part{goPart, {render: rasa.Generate, territory: rasaTerritory}} {
			files, err := p.render(s)
			if err != nil {
				t.Fatal(err)
			}
			for _, file := range files {
				isOwned := output.IsGenerated(file.Content) || slices.Contains(p.unmarked, file.Path)
				if !file.Fragment && (!isOwned || !(output.Folder{Territory: p.territory}).Covers(file.Path)) {
					t.Errorf("%s: %s would be left behind", name, file.Path)
				}
			}
		}
	}
}

func TestResponseClashes(t *testing.T) {
	for _, tt := range []struct {
		file, response string
		clashes        int
	}{
		{"responses.yml", "utter_offer_usual_account", 1},
		{"skills/mine/responses.yml", "utter_offer_usual_account", 1},
		{"skills/_unused/responses.yml", "utter_offer_usual_account", 0},
		{"responses.yml", "utter_disclosure_unavailable", 1},
		{"responses.yml", "utter_ask_wants_to_continue", 0},
	} {
		dir := t.TempDir()
		name := filepath.Join(dir, tt.file)
		if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte("responses:\n  "+tt.response+":\n  - text: Mine.\n"), 0o644); err != nil {
			t.Fatal(err)
		}
		plan, err := Plan(spectest.Example(t, "bank"), Dirs{Rasa: dir}, nil)
		if err != nil {
			t.Fatal(err)
		}
		if len(plan.Obstacles) != tt.clashes {
			t.Errorf("%s in %s: %v", tt.response, tt.file, plan.Obstacles)
		}
	}
}
