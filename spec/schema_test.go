package spec_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/cuecontext"

	"disclosegen/guard/policy"
	"disclosegen/internal/test/spectest"
	"disclosegen/spec"
	"disclosegen/spec/internal/decode"
	"disclosegen/spec/load"
)

func keysByDefinition() map[string][]string {
	keys := map[string][]string{"#Days": {"days", "hours", "minutes"}, "#Script": {"notice"}}
	for definition, block := range map[string]any{
		"#Spec": &policy.Policy{}, "#Stage": &policy.Stage{}, "#Factor": &policy.Factor{}, "#SentTo": &policy.Destination{},
		"#Lockout": &policy.Lockout{}, "#Field": &policy.Field{}, "#Words": &policy.Words{}, "#Response": &policy.Response{},
		"#Record": &policy.Record{}, "#Action": &policy.Action{}, "#Input": &policy.Input{}, "#Provenance": &policy.Provenance{},
		"#Row": &policy.Row{}, "#Return": &policy.Return{}, "#When": &policy.When{}, "#Decline": &policy.Decline{},
		"#Identifier": &policy.Identifier{}, "#Question": &policy.Question{}, "#Role": &policy.Role{}, "#Handoff": &policy.Handoff{},
		"#Exit": &policy.Exit{}, "#Form": &policy.Form{}, "#SignWords": &policy.SignWords{}, "#QuoteValue": &policy.QuoteValue{}, "#Bound": &policy.Bound{}, "#Condition": &policy.Condition{},
	} {
		keys[definition] = decode.Keys(block)
	}
	for definition, lines := range map[string][]policy.Line{"#Script": policy.Lines, "#ActionLines": policy.ActionLines} {
		for _, line := range lines {
			keys[definition] = append(keys[definition], string(line))
		}
	}
	return keys
}

func TestSchemaHasTheLoadersKeys(t *testing.T) {
	compiled := cuecontext.New().CompileString(spec.Schema())
	for definition, keys := range keysByDefinition() {
		var got []string
		it, err := compiled.LookupPath(cue.ParsePath(definition)).Fields(cue.Optional(true))
		if err != nil {
			t.Fatal(definition, err)
		}
		for it.Next() {
			got = append(got, it.Selector().Unquoted())
		}
		if slices.Sort(got); !slices.Equal(got, slices.Sorted(slices.Values(keys))) {
			t.Errorf("%s has %v, and the loader %v", definition, got, keys)
		}
	}
}

func TestSchemaCanBeEmbedded(t *testing.T) {
	for _, name := range wholeSpecs {
		src := readFile(t, name)
		want(t, name, spectest.Parse(t, src+spec.Schema()+"#Spec\n").Fingerprint, spectest.Parse(t, src).Fingerprint)
	}
	twoUnits := plainBank(t) + "idle: {hours: 1, minutes: 1}\n" + spec.Schema() + "#Spec\n"
	if cuecontext.New().CompileString(twoUnits).Validate() == nil {
		t.Error("the schema accepts a duration in two units")
	}
}

// Each value of each example is taken out, given each other kind, and given a
// stray key. The loader must refuse all that the schema does, with one finding.
// The schema may accept more only where one key depends on another.
func TestSchemaAndLoaderAgree(t *testing.T) {
	ctx := cuecontext.New()
	definition := ctx.CompileString(spec.Schema()).LookupPath(cue.ParsePath("#Spec"))
	tried := map[string]bool{}
	for _, name := range wholeSpecs {
		document := asData(t, ctx.CompileString(readFile(t, name)))
		judge := func(change string) {
			src, err := json.Marshal(document)
			if err != nil {
				t.Fatal(err)
			}
			refusal := definition.Unify(ctx.CompileBytes(src)).Validate(cue.Concrete(true))
			_, findings := load.Source("spec.cue", src)
			shape := slices.ContainsFunc(findings, func(f spec.Finding) bool { return f.Rule == spec.RuleSchema.ID })
			if refusal != nil && (!shape || len(findings) != 1) || refusal == nil && shape && !dependsOnAnother(change) {
				t.Errorf("%s, %s:\nschema: %v\nloader: %v", name, change, refusal, findings)
			}
		}
		judge("unchanged")
		mutate(document, "", func(change string) {
			if !tried[change] {
				tried[change] = true
				judge(change)
			}
		})
	}
}

func dependsOnAnother(change string) bool {
	return slices.ContainsFunc([]string{"stages.*.tier removed", ".inputs.*.", ".when.*.", ".unless.*.", ".irreversible removed", "fields.*.type removed",
		"factors.*.ask removed", "factors.*.of removed", "records.*.label removed", "returns.*.record removed"},
		func(piece string) bool { return strings.Contains(change, piece) && !strings.Contains(change, "stray") })
}

func asData(t *testing.T, v cue.Value) map[string]any {
	t.Helper()
	text, err := v.MarshalJSON()
	if err != nil {
		t.Fatal(err)
	}
	var data map[string]any
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	if err := decoder.Decode(&data); err != nil {
		t.Fatal(err)
	}
	return data
}

// mutate makes each change in turn, and undoes it after try. Changes are named
// by their path with * for the user's own names, so that like ones are tried once.
func mutate(data any, path string, try func(change string)) {
	replace := func(old any, path string, set func(any)) {
		for _, other := range []any{"", json.Number("-1"), []any{nil}} {
			set(other)
			try(fmt.Sprintf("%s = %#v", path, other))
		}
		set(old)
		mutate(old, path, try)
	}
	switch data := data.(type) {
	case []any:
		for i, item := range data {
			replace(item, path+".*", func(v any) { data[i] = v })
		}
	case map[string]any:
		section := path[strings.LastIndex(path, ".")+1:]
		ownNames := slices.Contains([]string{"factors", "fields", "responses", "records", "actions", "inputs", "returns", "when", "declines",
			"roles", "exits", "quote", "parts", "of", "unless", "types"}, section)
		for _, key := range slices.Sorted(maps.Keys(data)) {
			item, at := data[key], path+"."+key
			if ownNames {
				at = path + ".*"
			} else {
				delete(data, key)
				try(at + " removed")
			}
			replace(item, at, func(v any) { data[key] = v })
		}
		if !ownNames {
			data["stray"] = 1
			try(path + " with a stray key")
			delete(data, "stray")
		}
	}
}
