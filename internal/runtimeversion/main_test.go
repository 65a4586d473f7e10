package main

import (
	"testing"
	"testing/fstest"
)

func TestOnlyAChangeToTheContractChangesTheVersion(t *testing.T) {
	const policy = "package policy\n\ntype Action struct{ Tier int }\n"
	versionWith := func(name, content string) string {
		root := fstest.MapFS{"guard/policy/action.go": {Data: []byte(policy)}, "templates/typed/call.go": {Data: []byte("package typed\n")}}
		root[name] = &fstest.MapFile{Data: []byte(content)}
		v, err := version(root)
		if err != nil {
			t.Fatal(err)
		}
		return v
	}
	before := versionWith("guard/policy/action.go", policy)
	for _, tc := range []struct {
		name, content string
		changes       bool
	}{
		{"guard/policy/action.go", "package policy\n\ntype Action struct{ Tier, Limit int }\n", true},
		{"templates/typed/call.go", "package typed\n\nfunc Begin() {}\n", true},
		{"guard/policy/action.go", "package policy\r\n\r\n// Action has a comment.\r\ntype Action struct{ Tier int }\r\n", false},
		{"guard/policy/action_test.go", "package policy\n", false},
	} {
		if changed := versionWith(tc.name, tc.content) != before; changed != tc.changes {
			t.Errorf("the version changed: %t, with %s as\n%s", changed, tc.name, tc.content)
		}
	}
}
