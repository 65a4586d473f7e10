package generate

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"disclosegen/gen/golang"
	"disclosegen/internal/output"
)

const importAdvice = `The runtime was copied into the Go package, because no go.mod above it requires disclosegen.
To import it instead, run this in your module with the path of your clone, and generate again:
  go mod edit -require=disclosegen@v0.0.0 -replace=disclosegen=PATH -tool=disclosegen/cmd/disclosegen && go mod tidy`

// Advice returns what the user should know or do now that the output is written, a paragraph each.
func (o *Output) Advice() []string {
	var advice []string
	if slices.ContainsFunc(o.Changes, startsCopy) {
		advice = append(advice, importAdvice)
	}
	if user := o.module.user; user != nil {
		if tidy := runtimeNeeds().tidyCommand(user); tidy != "" {
			advice = append(advice, fmt.Sprintf("The runtime needs more than %s has. In that folder, run:\n  %s", user.Syntax.Name, tidy))
		}
	}
	return advice
}

// startsCopy is true in one run only, so that go generate does not repeat the advice.
func startsCopy(c output.Change) bool {
	return c.Kind == output.Create && strings.HasSuffix(path.Join("/", c.Path), "/"+golang.CopyMarker)
}
