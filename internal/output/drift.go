package output

import (
	"bytes"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"disclosegen/spec"
)

// maxDiffLines is how much of one file's diff is shown.
const maxDiffLines = 200

// Finding reports the change as drift, which the command fix mends.
func (c Change) Finding(fix string) spec.Finding {
	pos := spec.Pos{File: c.Name(), Line: 1, Column: 1}
	switch c.Kind {
	case Create:
		return ruleMissing.At(pos, "this file is missing; run: %s", fix)
	case Delete:
		return ruleOrphan.At(pos, "the spec no longer produces this file; to delete it, run: %s", fix)
	}
	before, after := asCommitted(c.Old), asCommitted(c.New)
	same := 0
	for same < min(len(before), len(after)) && before[same] == after[same] {
		same++
	}
	pos.Line += bytes.Count(before[:same], []byte("\n"))
	stale := ruleStale.At(pos, "this file is not what the spec produces; run: %s", fix)
	stale.Detail = diff(filepath.ToSlash(c.Name()), before, after)
	return stale
}

// diff returns the start of a unified diff.
func diff(name string, before, after []byte) string {
	// udiff gives up on a minimal diff after 100 edits, so this takes linear time.
	diff := udiff.Unified(name, name, string(before), string(after))
	lines := strings.SplitAfterN(diff, "\n", maxDiffLines+1)
	if len(lines) <= maxDiffLines || lines[maxDiffLines] == "" {
		return diff
	}
	return strings.Join(lines[:maxDiffLines], "") + fmt.Sprintf("... and %d more lines\n", strings.Count(lines[maxDiffLines], "\n"))
}
