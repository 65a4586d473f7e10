package merge

import (
	"reflect"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"disclosegen/gen"
)

const entry = "ours:\n  a: 1\n"

func fragment(content, under string) gen.File {
	return gen.File{Fragment: true, Content: []byte(content), Under: strings.Fields(under)}
}

// block returns the markers around entry.
func block(indent string) string {
	var b strings.Builder
	for line := range strings.Lines(Begin + "\n# " + gen.Notice + "\n" + entry + End + "\n") {
		b.WriteString(indent + line)
	}
	return b.String()
}

func crlf(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") }

var merges = []struct{ name, under, team, want string }{
	{"new file", "", "", block("")},
	{"new file with parents", "o p", "", "o:\n  p:\n" + block("    ")},
	{"top level", "", "x: 1\n", "x: 1\n" + block("")},
	{"only comments", "", "# mine\n", "# mine\n" + block("")},
	{"no final newline", "", "x: 1", "x: 1\n" + block("")},
	{"text that runs to the end", "", "# head\nx: |\n  text", "# head\n" + block("") + "x: |\n  text"},
	{"text that keeps its blank lines", "r", "r:\n  x: |+\n    text\n\nz: 1\n", "r:\n" + block("  ") + "  x: |+\n    text\n\nz: 1\n"},
	{"BOM and CRLF", "r", bom + crlf("r:\n  x: 1\n"), bom + crlf("r:\n  x: 1\n"+block("  "))},
	{"document markers", "r", "---\nr:\n  x: 1\n...\n", "---\nr:\n  x: 1\n" + block("  ") + "...\n"},
	{"only a document start", "", "---\n", "---\n" + block("")},
	{"indented top level", "", "  x: 1\n", "  x: 1\n" + block("  ")},
	{"four spaces", "o p", "o:\n    m: 1\n\n# rules\nz:\n- a\n", "o:\n    m: 1\n    p:\n" + block("        ") + "\n# rules\nz:\n- a\n"},
	{"last comment of the mapping", "r", "r:\n  x:\n  - a\n  # y: 2\nz: 1\n", "r:\n  x:\n  - a\n  # y: 2\n" + block("  ") + "z: 1\n"},
	{"quoted parent", "r", "\"r\":\n  x: 1\n", "\"r\":\n  x: 1\n" + block("  ")},
	{"no value", "r", "r: # none yet\nz: 1\n", "r: # none yet\n" + block("  ") + "z: 1\n"},
	{"null", "r", "r: null # none yet\n", "r: # none yet\n" + block("  ")},
	{"tilde", "o p", "o: ~\n", "o:\n  p:\n" + block("    ")},
	{"empty braces", "r", "r: {}\n", "r:\n" + block("  ")},
	{"file of empty braces", "", "{}\n", "\n" + block("")},
	{"anchors", "r", "r:\n  x: &x {a: 1}\n  y: *x\n", "r:\n  x: &x {a: 1}\n  y: *x\n" + block("  ")},
	{"same name elsewhere", "r", "ours: 1\nr:\n  x: {ours: 1}\n", "ours: 1\nr:\n  x: {ours: 1}\n" + block("  ")},
	{"line separator in a text", "r", "a: \"x\u2028 y\"\nr:\nz: 1\n", "a: \"x\u2028 y\"\nr:\n" + block("  ") + "z: 1\n"},
	{"replaces", "r", "r:\n  x: 1\n  " + Begin + "\n  old: [\n  " + End + "\n  y: 2", "r:\n  x: 1\n" + block("  ") + "  y: 2"},
	{"follows the team's siblings", "r", "r:\n" + block("  ") + "    x: 1\n", "r:\n  " + Begin + "\n    # " + gen.Notice + "\n    ours:\n      a: 1\n  " + End + "\n    x: 1\n"},
	{"markers put in by hand", "r", Begin + "\n" + End + "\n", "r:\n" + Begin + "\n  # " + gen.Notice + "\n  ours:\n    a: 1\n" + End + "\n"},
}

func TestInto(t *testing.T) {
	for _, tt := range merges {
		t.Run(tt.name, func(t *testing.T) {
			for _, content := range []string{tt.team, tt.want} {
				got, findings := Into("f.yml", []byte(content), fragment(entry, tt.under))
				if string(got) != tt.want {
					t.Errorf("from %q:\n got %q %v\nwant %q", content, got, findings, tt.want)
				}
			}
		})
	}
}

func TestEmptyFragment(t *testing.T) {
	want := "r:\n  " + Begin + "\n  # " + gen.Notice + "\n  " + End + "\n"
	for _, empty := range []string{"", "{}\n"} {
		for _, team := range []string{"", "r:\n" + block("  ")} {
			if got, findings := Into("f.yml", []byte(team), fragment(empty, "r")); string(got) != want {
				t.Errorf("%q into %q: got %q %v", empty, team, got, findings)
			}
		}
	}
}

var refusals = []struct{ name, under, team, at, says, rule string }{
	{"name taken", "r", "r:\n  x: 1\n  ours: 2\n", "3:3", `"ours"`, "name-taken"},
	{"name taken after the markers", "", block("") + "'ours': 2\n", "6:1", `"ours"`, "name-taken"},
	{"name taken through a merge key", "r", "b: &b\n  ours: 1\nr:\n  <<: *b\n", "2:3", `"ours"`, "name-taken"},
	{"no end", "", "x: 1\n" + Begin + "\n", "2:1", "has no", "broken-markers"},
	{"reversed", "", End + "\n" + Begin + "\n", "1:1", "has no", "broken-markers"},
	{"two pairs", "", block("") + block(""), "6:1", "second", "broken-markers"},
	{"markers in another mapping", "r", "r:\n  x: 1\nz:\n" + block("  "), "4:1", "under `r`", "broken-markers"},
	{"markers in a text", "", "x: |\n  " + Begin + "\n  mine\n  " + End + "\n", "2:1", "top level", "broken-markers"},
	{"markers inside an entry", "", "x:\n" + block("") + "  y: 1\n", "2:1", "whole entries", "broken-markers"},
	{"flow style", "r", "x: 1\nr: {a: 1}\n", "2:1", "flow style", "unmergeable-yaml"},
	{"JSON", "r", `{"r": {}}`, "1:1", "flow style", "unmergeable-yaml"},
	{"two documents", "", "x: 1\n---\ny: 2\n", "2:1", "second YAML document", "unmergeable-yaml"},
	{"tabs", "r", "r:\n  x: 1\n\ty: 2\n", "3:1", "tab", "unmergeable-yaml"},
	{"syntax", "", "x: 1\ny: a: b\n", "2:1", "not valid YAML", "unmergeable-yaml"},
	{"list", "r", "r:\n- a\n", "2:1", "must be a mapping", "unmergeable-yaml"},
	{"alias", "r", "b: &b {x: 1}\nr: *b\n", "2:1", "alias", "unmergeable-yaml"},
	{"shared mapping", "r", "r: &r\n  x: 1\nz: *r\n", "1:1", "*r", "unmergeable-yaml"},
	{"parent from a merge key", "o p", "b: &b\n  p: {x: 1}\no:\n  <<: *b\n", "2:1", "<<", "unmergeable-yaml"},
	{"parent twice", "r", "r:\n  x: 1\nr:\n  y: 1\n", "3:1", "twice", "unmergeable-yaml"},
	{"UTF-16", "", "\xff\xfex\x00:\x00", "1:1", "UTF-8", "unmergeable-yaml"},
}

func TestRefusals(t *testing.T) {
	for _, tt := range refusals {
		t.Run(tt.name, func(t *testing.T) {
			got, findings := Into("f.yml", []byte(tt.team), fragment(entry, tt.under))
			if got != nil || len(findings) != 1 {
				t.Fatalf("got %q, %v", got, findings)
			}
			if f := findings[0]; f.Pos.String() != "f.yml:"+tt.at || f.Rule != tt.rule || !strings.Contains(f.Message, tt.says) {
				t.Errorf("got %v\nwant %s at %s, saying %s", f, tt.rule, tt.at, tt.says)
			}
		})
	}
}

func TestMarkersThatRasaDropped(t *testing.T) {
	const stripped = "o:\n  p:\n    ours:\n      a: 1\n    mine: 2\nz: 1\n"
	file := fragment(entry, "o p")
	if _, findings := Into("f.yml", []byte(stripped), file); findings == nil {
		t.Error("in a file that Rasa never rewrites, an equal entry is the team's")
	}
	file.Path = "agent.yml"
	for team, want := range map[string]string{
		stripped:                             "o:\n  p:\n    mine: 2\n" + block("    ") + "z: 1\n",
		"o:\n  p:\n    ours: {a: 1}\n":       "o:\n  p:\n" + block("    "),
		"o:\n  p:\n    ours: {a: changed}\n": "",
	} {
		if got, findings := Into("f.yml", []byte(team), file); string(got) != want {
			t.Errorf("from %q: got %q %v", team, got, findings)
		}
	}
}

func TestFragmentCannotForgeAMarker(t *testing.T) {
	if got, findings := Into("f.yml", nil, fragment("a: |\n  "+End+"\n", "")); got != nil || findings == nil {
		t.Errorf("got %q", got)
	}
}

// FuzzInto judges a merge by decoding it, which Into never does.
func FuzzInto(f *testing.F) {
	for _, tt := range merges {
		f.Add(tt.team, uint8(len(strings.Fields(tt.under))))
	}
	for _, tt := range refusals {
		f.Add(tt.team, uint8(len(strings.Fields(tt.under))))
	}
	f.Fuzz(func(t *testing.T, team string, depth uint8) {
		file := fragment(entry, []string{"", "r", "o p"}[depth%3])
		file.Path = rewrittenByRasa
		merged, findings := Into("f.yml", []byte(team), file)
		if (merged == nil) == (findings == nil) {
			t.Fatalf("got %q and %v", merged, findings)
		}
		if merged == nil {
			return
		}
		if again, findings := Into("f.yml", merged, file); string(again) != string(merged) {
			t.Fatalf("%q became %q %v", merged, again, findings)
		}
		var want, got map[string]any
		if strings.Contains(team, Begin) || strings.Contains(strings.ToLower(team), ".nan") || yaml.Unmarshal([]byte(team), &want) != nil {
			return
		}
		if want = withEntry(want, file.Under); want == nil {
			return
		}
		if err := yaml.Unmarshal(merged, &got); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%q means %v (%v), want %v", merged, got, err, want)
		}
	})
}

// withEntry adds entry under path. It is nil if a key on the way is not a string.
func withEntry(m map[string]any, path []string) map[string]any {
	if m == nil {
		m = map[string]any{}
	}
	if len(path) == 0 {
		m["ours"] = map[string]any{"a": 1}
		return m
	}
	child, ok := m[path[0]].(map[string]any)
	if !ok && m[path[0]] != nil {
		return nil
	}
	if child = withEntry(child, path[1:]); child == nil {
		return nil
	}
	m[path[0]] = child
	return m
}
