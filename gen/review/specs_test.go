package review

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"disclosegen/internal/test/spectest"
	"disclosegen/internal/test/testenv"
	"disclosegen/spec"
	"disclosegen/spec/load"
)

// samples returns every example, and each spec in testdata, by name.
func samples(t testing.TB) map[string]*spec.Spec {
	paths, _ := filepath.Glob(filepath.Join(testenv.Root(t), "examples", "*.cue"))
	own, _ := filepath.Glob(filepath.Join("testdata", "*.cue"))
	specs := map[string]*spec.Spec{}
	for _, path := range append(paths, own...) {
		s, findings, err := load.Spec(path)
		if s == nil {
			t.Fatalf("loading %s: %v %v", path, err, findings)
		}
		specs[strings.TrimSuffix(filepath.Base(path), ".cue")] = s
	}
	return specs
}

// large is a spec of a given size, with three stages.
func large(t testing.TB, fields, actions int) *spec.Spec {
	var b strings.Builder
	b.WriteString(`name: "large", service: "Sample Bank", tiers: ["none", "low", "medium", "high"]
stages: [{name: "matched", on: "lookup"}, {name: "confirmed", on: "confirmation", tier: "low"}, {name: "verified", on: "verification", tier: "medium"}]
factors: {pin: {grants: "medium", ask: "Your PIN?"}, code: {grants: "high", sent: true, ask: "The code?"}}
records: address: parts: ["line1", "postcode"]
fields: {
first_name: speak: "matched"
`)
	rules := []string{
		`speak: "confirmed", memory: "confirmed"`, `speak: "verified", type: "decimal"`, `speak: "never", memory: "verified", masked: true`,
		`speak: "verified", memory: "verified", about: "A sample field.", why: "It is of use to a thief.", cites: ["Sample policy 4.2"]`,
	}
	for i := range fields - 1 {
		fmt.Fprintf(&b, "account_detail_%d: {%s}\n", i, rules[i%len(rules)])
	}
	b.WriteString("}\nactions: {\n")
	for i := range actions {
		fmt.Fprintf(&b, `send_item_%d: {about: "Post an item.", tier: "medium", irreversible: true
inputs: to: {record: "address", provenance: {on_file: {tier: "medium", cooling_off: days: 7}, stated: tier: "high"}}}
`, i)
	}
	return spectest.Parse(t, b.String()+"}")
}

// tall has many tiers, stages and factors, with the longest and widest names.
func tall(t testing.TB) *spec.Spec {
	name := func(i int) string { return fmt.Sprintf("%s%02d", strings.Repeat("mw"[i%2:i%2+1], 20+3*i), i) }
	d := &spectest.Draft{Name: "tall", Service: strings.Repeat("Sample", 20), Tiers: []string{"none"}}
	for i := 1; i <= 12; i++ {
		key := spectest.Key{Name: name(i)}
		d.Tiers = append(d.Tiers, name(i))
		d.Stages = append(d.Stages, spectest.Stage{Name: "s" + name(i), On: "verification", Tier: name(i)})
		d.Factors = append(d.Factors, spectest.Factor{Key: key, Grants: name(i), Needs: d.Tiers[max(i-1-i%3, 0)], Ask: fmt.Sprintf("Secret %d?", i)})
		d.Fields = append(d.Fields, spectest.Field{Key: spectest.Key{Name: "f" + name(i)}, Speak: "s" + name(i)})
	}
	return d.Spec(t)
}

// markup would do something in HTML, Markdown or Mermaid. It has no braces, which a line may not.
const markup = `1. <script>document.title="run"</script><img src=x.png> --> </td></svg> &amp; | **b** _i_ ~~s~~ ` +
	"`c` [l](x) ![m](y) $m$ :smile: www.a.test https://a.test \\\n\n# h\n```mermaid\n\"] --> click n1 %% ::: end"

// hostile has markup in every place where a spec takes prose. Each has its own
// suffix, and all are returned.
func hostile(t testing.TB) (*spec.Spec, []string) {
	var all []string
	prose := func() string {
		all = append(all, fmt.Sprintf("%s %d?", markup, len(all)))
		return all[len(all)-1]
	}
	notes := func() spectest.Notes { return spectest.Notes{About: prose(), Why: prose(), Cites: []string{prose()}} }
	key := func(name string) spectest.Key { return spectest.Key{Name: name, Notes: notes()} }
	row := func() spectest.Row { return spectest.Row{Notes: notes(), Tier: "high"} }
	status, roles := prose(), []string{"self", "carer"}
	d := &spectest.Draft{
		Notes: notes(), Name: "hostile", Service: prose(), Tiers: []string{"none", "high"},
		Stages: []spectest.Stage{
			{Notes: notes(), Name: "matched", On: "lookup"},
			{Notes: notes(), Name: "end", On: "verification", Tier: "high", Say: prose(), Notice: prose()},
		},
		Factors: spectest.Table[spectest.Factor]{{Key: key("click"), Label: prose(), Grants: "high", Ask: prose()}},
		Fields:  spectest.Table[spectest.Field]{{Key: key("state"), Label: prose(), Speak: "end", Roles: roles, Values: []string{status, "other"}}},
		Roles:   spectest.Table[spectest.Role]{{Key: key("carer"), Label: prose()}},
		Handoff: spectest.Handoff{To: "tel:+15550199", Say: prose(), Skill: "put_through"},
		Script:  map[string]string{"greet": prose(), "repeat": prose(), "ok": prose()},
		Words:   map[string]string{"goodbye": prose(), "and": prose()},
		Records: spectest.Table[spectest.Record]{{Key: key("address"), Speak: "end", Label: prose() + "{value}"}},
		Responses: spectest.Table[spectest.Response]{
			{Key: key("notice"), Stage: "end", Text: prose(), Otherwise: prose()},
		},
		Actions: spectest.Table[spectest.Action]{{
			Key: key("post"), Label: prose(), Tier: "high", Irreversible: true,
			Inputs: spectest.Table[spectest.Input]{{
				Key: key("to"), Label: prose(), Ask: prose(), Record: "address",
				Provenance: spectest.Provenance{OnFile: row(), Stated: row()},
			}},
			Returns: spectest.Table[spectest.Return]{{Key: key("eta"), Label: prose()}},
			When: spectest.Table[spectest.When]{
				{Key: key("frozen"), Tier: "never", Field: "state", Is: status, Say: prose()},
				{Key: key("moved"), Tier: "never", Changed: "address", Within: spectest.Duration(time.Hour)},
			},
			Say:      map[string]string{"read_back": prose() + "{to}", "refused": prose()},
			Declines: spectest.Table[spectest.Decline]{{Key: key("no_stock"), Say: prose()}},
		}},
	}
	return d.Spec(t), all
}
