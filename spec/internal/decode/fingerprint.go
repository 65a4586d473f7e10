package decode

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"disclosegen/guard/policy"
	"disclosegen/spec"
)

// ordered are the things whose order changes what is asked first, or which rule is cited.
var ordered = []string{"stages", "factors", "inputs", "returns", "when", "parts", "of"}

// fingerprint identifies what a policy enforces and says, and what steers the model. It leaves out other notes, keys
// that are not set, and built-in words and lines, so that a release which adds a
// key does not change it.
func fingerprint(p, builtIn *policy.Policy) string {
	row := func(e spec.Entry) string { return strings.Join(e.Path, ".") + "=" + e.Value }
	skip := map[string]bool{}
	spec.Walk(builtIn, func(e spec.Entry) { skip[row(e)] = true })

	var rows, order []string
	spec.Walk(p, func(e spec.Entry) {
		isNote := e.Kind == spec.Prose && slices.Contains(noteKeys, e.Path[len(e.Path)-1]) && !steersModel(e.Path)
		if r := row(e); !isNote && !e.Default && !skip[r] {
			rows = append(rows, r)
		}
		if e.Kind == spec.Thing && len(e.Path) > 1 && slices.Contains(ordered, e.Path[len(e.Path)-2]) {
			order = append(order, strings.Join(e.Path, "."))
		}
	})
	for _, r := range p.Records {
		for _, part := range r.Parts {
			order = append(order, "records."+r.Name+"."+part)
		}
	}
	for _, e := range builtIn.Exits {
		if p.Exit(e.Name) == nil {
			rows = append(rows, "exits."+e.Name+"=false")
		}
	}
	slices.Sort(rows)
	parent := func(path string) string { return path[:strings.LastIndexByte(path, '.')] }
	slices.SortStableFunc(order, func(a, b string) int { return strings.Compare(parent(a), parent(b)) })
	digest := sha256.Sum256(fmt.Appendf(nil, "%q%q", rows, order))
	return hex.EncodeToString(digest[:8])
}

// steersModel reports whether a path is that of the about by which the model chooses an action or an exit.
func steersModel(path []string) bool {
	return len(path) == 3 && path[2] == "about" && (path[0] == "actions" || path[0] == "exits")
}
