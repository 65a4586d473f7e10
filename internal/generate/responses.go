package generate

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"disclosegen/gen"
	"disclosegen/gen/rasa"
	"disclosegen/internal/merge"
	"disclosegen/internal/output"
	"disclosegen/spec"
)

const responsesFile = "responses.yml"

// responseClashes finds the team's responses that have a generated one's name.
// Rasa pools the responses of all files, and the last one read wins in silence.
func responseClashes(dir string, files []gen.File) spec.Findings {
	project := os.DirFS(dir)
	// Rasa passes over a folder that starts with an underscore. The pattern is well formed.
	inSkills, _ := fs.Glob(project, "skills/[^_]*/"+responsesFile)

	var handWritten []merge.Name
	for _, file := range append(inSkills, responsesFile) {
		// What cannot be read here, Rasa cannot read either, and says so.
		if content, err := fs.ReadFile(project, file); err == nil && !output.IsGenerated(content) {
			handWritten = append(handWritten, merge.Names(filepath.Join(dir, filepath.FromSlash(file)), content, "responses")...)
		}
	}
	if handWritten == nil {
		return nil
	}
	var generated []merge.Name
	for _, file := range files {
		switch {
		case path.Base(file.Path) != responsesFile:
		case file.Fragment:
			generated = append(generated, merge.Names(file.Path, file.Content)...)
		default:
			generated = append(generated, slices.DeleteFunc(merge.Names(file.Path, file.Content, "responses"), isBuiltIn)...)
		}
	}
	return merge.Clashes(handWritten, generated)
}

// isBuiltIn reports whether a generated skill's response only rewords one of
// Rasa's own, in which case the team's wording is meant to win.
func isBuiltIn(response merge.Name) bool {
	return !strings.HasPrefix(response.Name, "utter_"+rasa.Prefix)
}
