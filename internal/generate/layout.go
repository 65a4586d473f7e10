package generate

import (
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"disclosegen/gen"
	"disclosegen/gen/python"
	"disclosegen/internal/output"
	"disclosegen/spec"
)

// Dirs says where output goes. Each of Go, Rasa and Review that is empty goes
// under Out, or is left out if that is empty too.
type Dirs struct {
	Out, Go, Rasa, Review string
	Python                string // written only if it is named
	OpenAPI               string // a file, which is written only if it is named
}

// Where each generator's files can be, and so where its orphans are looked for.
// Each pattern has a fixed depth and its own kind of file, so that the output of
// another spec or generator, beside or inside the folder, is never taken for one.
// The review's names are fixed, so it has no orphans.
var (
	goTerritory = []string{
		"*.go", "internal/.gitattributes", "internal/guard/*.go", "internal/guard/*/*.go", "internal/guard/*/*/*.go", "internal/guard/*/*/*.txt",
		"internal/guardtest/*.go", // where earlier releases put that package
	}
	moduleTerritory = []string{"go.mod", "go.sum"}
	pythonTerritory = []string{python.Package + "/*.py", python.Package + "/requirements.txt"}
	rasaTerritory   = []string{
		"skills/*/skill.md", "skills/*/memory.yml", "skills/*/responses.yml", "skills/*/tools.py",
		"lib/disclosure/*.py", "lib/disclosure/*.yml", "tools/disclosure*.py", "hooks/disclosure*.py",
		"tests/e2e/disclosure_*.yml", "eval/scenarios/disclosure_*.yml",
	}
)

// folder is rooted at what the user named, since a link below that may be anyone's.
func (p part) folder(out string, files []gen.File) output.Folder {
	if p.dir != "" {
		return output.Folder{Dir: p.dir, Files: files, Territory: p.territory, Unmarked: p.unmarked}
	}
	folder := output.Folder{Dir: out, Territory: under(p.underOut, p.territory), Unmarked: under(p.underOut, p.unmarked)}
	for _, file := range files {
		file.Path = path.Join(p.underOut, file.Path)
		folder.Files = append(folder.Files, file)
	}
	return folder
}

func under(dir string, patterns []string) []string {
	var joined []string
	for _, pattern := range patterns {
		joined = append(joined, path.Join(dir, pattern))
	}
	return joined
}

const (
	recordFile = ".disclosegen"
	recordKey  = "\npackage: "
)

// packageRecord notes which folder of out holds this spec's package. Without it,
// the package of a spec that was renamed could not be told from another spec's.
func packageRecord(out, name string) part {
	content := "# " + gen.Notice + "\n# If the spec's name changes, this tells which package to remove." + recordKey + name + "\n"
	p := part{render: func(*spec.Spec) ([]gen.File, error) {
		return []gen.File{{Path: recordFile, Content: []byte(content)}}, nil
	}}
	record, _ := fs.ReadFile(os.DirFS(out), recordFile) // planning reports what is wrong with it
	_, previous, _ := strings.Cut(string(record), recordKey)
	previous = strings.TrimSpace(previous)
	if previous != "" && previous != name && strings.Trim(previous, "abcdefghijklmnopqrstuvwxyz0123456789_") == "" {
		p.territory = under(previous, slices.Concat(goTerritory, moduleTerritory))
		if goMod, _ := fs.ReadFile(os.DirFS(out), path.Join(previous, "go.mod")); output.IsGenerated(goMod) {
			p.unmarked = under(previous, []string{"go.sum"})
		}
	}
	return p
}
