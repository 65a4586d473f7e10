package spectest_test

import (
	"maps"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"disclosegen/internal/test/spectest"
	"disclosegen/internal/test/testenv"
	"disclosegen/spec"
)

func TestDraftsAreValidAndUseEveryKey(t *testing.T) {
	unused := map[string]bool{}
	words := regexp.MustCompile(`(?s)#Words: \{.*?\n\}`)
	for _, key := range regexp.MustCompile(`(?m)^\t(\w+)[?!]:`).FindAllStringSubmatch(words.ReplaceAllString(spec.Schema(), ""), -1) {
		unused[key[1]] = true
	}
	if len(unused) < 60 {
		t.Fatalf("found only %d keys in the schema", len(unused))
	}
	runs := 200
	if testing.Short() {
		runs *= 5 // rapid then makes a fifth of them, which would be too few to meet every key
	}
	testenv.Check(t, runs, func(t *rapid.T) {
		draft := spectest.ApprovalDrafts().Draw(t, "spec") // It loads the one of FullDrafts that it starts from.
		draft.Spec(t)
		source := draft.Source()
		maps.DeleteFunc(unused, func(key string, _ bool) bool { return strings.Contains(source, `"`+key+`":`) })
	})
	if len(unused) > 0 {
		t.Errorf("no draft used %v", unused)
	}
}

func TestTheSameSeedPlaysTheSameCalls(t *testing.T) {
	play := func(seed int) (replies []spectest.Reply) {
		s := spectest.FullDrafts().Example(seed).Spec(t)
		w := spectest.Worlds(s).Example(seed)
		ops := spectest.WithFaults(spectest.Calls(s, w).Example(seed)).Example(seed)
		for _, turn := range spectest.Play(t, s, w, spectest.ViaGate, ops) {
			replies = append(replies, turn.Reply)
		}
		return replies
	}
	for seed := range 20 {
		if first, second := play(seed), play(seed); !reflect.DeepEqual(first, second) {
			t.Errorf("seed %d gave\n%+v\nand then\n%+v", seed, first, second)
		}
	}
}
