package spec

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestIsPlain(t *testing.T) {
	if !IsPlain("../examples/bank.cue") {
		t.Error("the bank is not plain, so each command on it pays for a second process")
	}
	for source, want := range map[string]bool{
		"package p\n\"a\": b: [1, 2.5, true, {c: \"d\"}]": true,

		"a: 1, b: a":                            false,
		"a: {b: 1}, c: {a}":                     false,
		`import "strings"`:                      false,
		`_a: "x" * 1000`:                        false,
		`a: "\(1)"`:                             false,
		`"\(1)": 1`:                             false,
		`a: [for x in [1] {1}]`:                 false,
		`a: 1 | 2`:                              false,
		`["a"]: 1`:                              false,
		`a: len("a")`:                           false,
		`let a = 1`:                             false,
		`a: {`:                                  false,
		strings.Repeat("a: ", maxDepth+1) + "1": false,
		strings.Repeat("// x\n", maxPlainBytes): false,
	} {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, "a.cue"), []byte(source), 0o644); err != nil {
			t.Fatal(err)
		}
		if got := IsPlain(dir); got != want {
			t.Errorf("IsPlain(%.40q) = %v", source, got)
		}
		if err := os.Mkdir(filepath.Join(dir, "cue.mod"), 0o755); err != nil {
			t.Fatal(err)
		}
		if IsPlain(dir) {
			t.Error("a package in a module is not plain: files in parent folders may join it")
		}
	}
}
