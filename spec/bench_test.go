package spec_test

import (
	"fmt"
	"strings"
	"testing"

	"disclosegen/spec/load"
)

// bigSpec is the bank with more fields and actions.
func bigSpec(t testing.TB, fields, actions int) []byte {
	var b strings.Builder
	b.WriteString(plainBank(t) + "fields: {\n")
	for i := range fields {
		fmt.Fprintf(&b, "\tfact_%d: {speak: \"verified\", memory: \"verified\", why: \"Reason %d.\"}\n", i, i)
	}
	b.WriteString("}\nactions: {\n")
	for i := range actions {
		fmt.Fprintf(&b, `	send_task_%d: {
		about: "Task %[1]d."
		tier: "medium"
		irreversible: true
		inputs: address: {record: "address", provenance: {on_file: {tier: "medium", cooling_off: days: 7}, stated: tier: "medium"}}
		saves: ["address"]
		say: ok: "Done, with {fact_%[1]d}."
	}
`, i)
	}
	return []byte(b.String() + "}\n")
}

func BenchmarkParse(b *testing.B) {
	for _, fields := range []int{0, 100, 1_000, 10_000} {
		literal := bigSpec(b, fields, min(fields/20, 98))
		for _, form := range []struct {
			name string
			src  []byte
		}{
			{"literal", literal},
			{"computed", []byte(string(literal) + "_ten: 10\nidle: minutes: _ten\n")},
		} {
			b.Run(fmt.Sprintf("%s/%d", form.name, fields), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					if _, findings := load.Source("big.cue", form.src); findings != nil {
						b.Fatal(findings[0])
					}
				}
			})
		}
	}
}
