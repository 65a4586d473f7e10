package spec

import (
	"path/filepath"
	"slices"
	"strings"

	"disclosegen/spec/internal/cueload"
	"disclosegen/spec/internal/finding"
)

// value is evaluated CUE as plain data. A nil *value is a key that was left out.
type value = cueload.Value

// Load reads and checks the spec in a .cue file, or in a folder that holds one
// CUE package. The Spec is nil if any finding is an error. An error means that
// the spec could not be read at all.
//
// CUE is evaluated in a child process, within limits of time and memory, so a
// spec that runs away gives a finding and leaves the caller unharmed.
func Load(path string) (*Spec, Findings, error) {
	files, err := cueload.Read(path)
	if err != nil {
		return nil, nil, err
	}
	root, findings, err := files.Evaluate()
	if err != nil {
		return nil, nil, err
	}
	s, findings := compile(root, findings)
	if s != nil {
		findings = append(findings, unreadParts(path, files.Siblings())...)
	}
	return s, findings, nil
}

// Parse is Load for one file in memory.
func Parse(filename string, src []byte) (*Spec, Findings) {
	root, findings, err := cueload.InMemory(filename, src).Evaluate()
	if err != nil {
		return nil, Findings{ruleLimit.At(Pos{File: filename}, "%v", err)}
	}
	return compile(root, findings)
}

func compile(root *value, findings Findings) (*Spec, Findings) {
	if root == nil {
		return nil, findings.Sorted()
	}
	d := decode(root)
	if d.overrun != nil {
		return nil, Findings{*d.overrun}
	}
	// Where a user's own definition refuses an unknown key too, the decoder says it better.
	decoded := map[Pos]bool{}
	for _, f := range d.findings {
		decoded[f.Pos] = true
	}
	findings = slices.DeleteFunc(findings, func(f Finding) bool { return decoded[f.Pos] && strings.HasSuffix(f.Message, "field not allowed") })
	findings = withoutEchoes(slices.Concat(findings, d.findings, check(d)).Sorted())
	if findings.Failed() {
		return nil, findings
	}
	return d.spec, findings
}

// unreadParts warns of the files beside a named one that add to its package, as
// a compliance team's assertions do. They count only if the folder is named. A
// file with a name is a spec of its own, such as an older version.
func unreadParts(named string, siblings []cueload.Sibling) (findings Findings) {
	isSpecKey := func(key string) bool { return slices.Contains(specKeys, key) }
	for _, file := range siblings {
		if slices.ContainsFunc(file.Keys, isSpecKey) && !slices.Contains(file.Keys, "name") {
			findings = append(findings, ruleNoEffect.At(Pos{File: file.Name},
				"this file is in package %s, but is not read when only %s is named; name the folder, %s, in each command and in the go:generate line",
				file.Package, named, finding.Quote(filepath.Dir(named))))
		}
	}
	return findings
}
