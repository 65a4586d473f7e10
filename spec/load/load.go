// Package load reads a spec and checks it in full: its shape, the rules of
// disclosure, and the names that each generator needs.
package load

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"disclosegen/gen/golang"
	"disclosegen/gen/rasa"
	"disclosegen/guard/policy"
	"disclosegen/internal/prose"
	"disclosegen/spec"
	"disclosegen/spec/check"
	"disclosegen/spec/internal/cueload"
	"disclosegen/spec/internal/decode"
)

// Spec reads and checks the spec in a .cue file, or in a folder that holds one
// CUE package. The result is nil if any finding is an error. An error means that
// the spec could not be read at all.
//
// CUE is evaluated in a child process, within limits of time and memory, so a
// spec that runs away gives a finding and leaves the caller unharmed.
func Spec(path string) (*spec.Spec, spec.Findings, error) { return ifValid(read(path)) }

// Earlier is [Spec] for a version that is only to be compared with. That may break
// a rule which is newer than it, so only an error that hides its meaning counts.
func Earlier(path string) (*spec.Spec, spec.Findings, error) {
	s, findings, err := read(path)
	unreadable := []spec.Rule{spec.RuleSyntax, spec.RuleSchema, spec.RuleLimit, spec.RuleUnknownName, spec.RuleStageOrder}
	if s != nil && s.Unread.Lists { // as when one has a name twice
		unreadable = append(unreadable, spec.RuleNameClash)
	}
	return ifValid(s, slices.DeleteFunc(findings, func(f spec.Finding) bool {
		return s != nil && !slices.ContainsFunc(unreadable, func(r spec.Rule) bool { return r.ID == f.Rule })
	}), err)
}

func ifValid(s *spec.Spec, findings spec.Findings, err error) (*spec.Spec, spec.Findings, error) {
	if findings.Failed() {
		s = nil
	}
	return s, findings, err
}

func read(path string) (*spec.Spec, spec.Findings, error) {
	files, err := cueload.Read(path)
	if err != nil {
		return nil, nil, err
	}
	root, findings, err := files.Evaluate()
	if err != nil {
		return nil, nil, err
	}
	s, findings := compile(root, findings)
	if !findings.Failed() {
		findings = append(findings, unreadFiles(path, files.Siblings())...)
	}
	return s, findings, nil
}

// Source is [Spec] for one file in memory.
func Source(filename string, src []byte) (*spec.Spec, spec.Findings) {
	root, findings, err := cueload.InMemory(filename, src).Evaluate()
	if err != nil {
		return nil, spec.Findings{spec.RuleLimit.At(spec.Pos{File: filename}, "%v", err)}
	}
	s, findings := compile(root, findings)
	if findings.Failed() {
		return nil, findings
	}
	return s, findings
}

func compile(root *cueload.Value, fromCUE spec.Findings) (*spec.Spec, spec.Findings) {
	if root == nil {
		return nil, fromCUE.Sorted()
	}
	s, findings := decode.Spec(root)
	if s == nil {
		return nil, findings
	}
	// Where a user's own definition refuses an unknown key too, the decoder says it better.
	decoded := map[spec.Pos]bool{}
	for _, f := range findings {
		decoded[f.Pos] = true
	}
	fromCUE = slices.DeleteFunc(fromCUE, func(f spec.Finding) bool { return decoded[f.Pos] && strings.HasSuffix(f.Message, "field not allowed") })
	findings = slices.Concat(fromCUE, findings, check.Spec(s), golang.NameClashes(s), rasa.NameClashes(s))
	if !findings.Failed() {
		findings = append(findings, check.Values(s)...)
	}
	return s, mergeRepeats(findings.Sorted())
}

// mergeRepeats merges findings that differ only in the path that starts them:
// one line in a loop or a template is one mistake, however much it makes.
func mergeRepeats(findings spec.Findings) spec.Findings {
	type mistake struct {
		spec.Pos
		complaint string
	}
	var kept spec.Findings
	first, repeats := map[mistake]int{}, map[int]int{}
	for _, f := range findings {
		_, complaint, _ := strings.Cut(f.Message, " ")
		if i, seen := first[mistake{f.Pos, complaint}]; seen {
			repeats[i]++
			continue
		}
		first[mistake{f.Pos, complaint}] = len(kept)
		kept = append(kept, f)
	}
	for i, count := range repeats {
		kept[i].Message += fmt.Sprintf(" (likewise %d more from this line)", count)
	}
	return kept
}

// unreadFiles warns of the files beside a named one that add to its package, as
// a compliance team's assertions do. They count only if the folder is named. A
// file with a name is a spec of its own, such as an older version.
func unreadFiles(named string, siblings []cueload.Sibling) (findings spec.Findings) {
	specKeys := decode.Keys(&policy.Policy{})
	isSpecKey := func(key string) bool { return slices.Contains(specKeys, key) }
	for _, file := range siblings {
		if slices.ContainsFunc(file.Keys, isSpecKey) && !slices.Contains(file.Keys, "name") {
			findings = append(findings, spec.RuleNoEffect.At(spec.Pos{File: file.Name},
				"this file is in package %s, but is not read when only %s is named; name the folder, %s, in each command and in the go:generate line",
				file.Package, named, prose.Quote(filepath.Dir(named))))
		}
	}
	return findings
}
