package spec

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

func dump(v *value) string {
	text := fmt.Sprintf("%q %d %q %s {", v.key, v.kind, v.text, v.pos)
	for _, item := range v.items {
		text += dump(item)
	}
	return text + "}\n"
}

// randomDecls writes literals under so few labels that they often meet.
func randomDecls(r *rand.Rand, depth int) string {
	pick := func(choices ...string) string { return choices[r.IntN(len(choices))] }
	var b strings.Builder
	for range 1 + r.IntN(3) {
		b.WriteString(pick("a", "z", "m", `"a"`, `"_q"`, "b") + ": ")
		switch shape := r.IntN(6); {
		case depth > 0 && shape < 4:
			b.WriteString("{" + randomDecls(r, depth-1) + "}")
		case depth > 0 && shape == 4:
			b.WriteString("[1, {" + randomDecls(r, depth-1) + "}]")
		default:
			b.WriteString(pick("0", "1.50", "0.0", "00.5", "true", `"x\u00fc\n"`, `"y"`, "{}", "[]", "1.", "0x1F", `#"\n"#`, "null"))
		}
		b.WriteString("\n")
	}
	return b.String()
}

// A complete outline stands in for CUE's evaluation, so it must be the same.
func TestOutlineAgreesWithCUE(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	sources := []string{example(t, "bank"), example(t, "clinic"), string(bigSpec(t, 20, 3))}
	for range 5000 {
		sources = append(sources, randomDecls(r, 2))
	}
	complete := 0
	for i, text := range sources {
		src := []source{{name: "spec.cue", data: []byte(text)}}
		files, findings := parseAll(src)
		if findings != nil {
			t.Fatal(text, findings)
		}
		o := outlineOf(files)
		if !o.complete {
			if i < 3 {
				t.Errorf("spec %d is all literals, but would be evaluated", i)
			}
			continue
		}
		complete++
		inst, err := instance(src, files, "")
		if err != nil {
			t.Fatal(err)
		}
		evaluated, findings := evaluateInstance(inst, o)
		if findings != nil || dump(evaluated) != dump(o.root) {
			t.Fatalf("%s\nCUE gives %v\n%s\nthe outline is\n%s", text, findings, dump(evaluated), dump(o.root))
		}
	}
	if complete < 500 {
		t.Errorf("only %d sources were compared", complete)
	}
}
