// Package words holds the built-in words of each language. A file has them under
// "words", keyed as in a spec, and under "regions" those that differ by region.
// The lines of the built-in exits are under "exits", and the names of money under "currencies".
package words

import (
	"embed"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"disclosegen/guard/policy"
)

//go:embed *.json
var files embed.FS

type byKey = map[string]json.RawMessage

// For returns the words for a language tag such as "de-AT". English stands in for
// those that the language lacks, whose keys are listed, unless it can do without them.
func For(tag string) (w policy.Words, lacking []string) {
	english, own := read("en"), read(tag)
	for field, v := range reflect.ValueOf(&w).Elem().Fields() {
		key := field.Tag.Get("spec")
		word, builtIn := own[key]
		if !builtIn && field.Tag.Get("optional") != "" {
			continue
		}
		if !builtIn {
			word, lacking = english[key], append(lacking, key)
		}
		mustDecode(key, word, v.Addr().Interface())
	}
	return w, lacking
}

// Money returns a language's words for a currency such as "USD". They are empty if it has none.
func Money(tag, currency string) policy.MoneyWords {
	language, _, _ := strings.Cut(tag, "-")
	file, _ := readFile(language)
	for codes, words := range file.Currencies {
		if slices.Contains(strings.Fields(codes), currency) {
			return words
		}
	}
	return policy.MoneyWords{}
}

func read(tag string) byKey {
	language, region, _ := strings.Cut(tag, "-")
	file, _ := readFile(language)
	for regions, overrides := range file.Regions {
		if slices.Contains(strings.Fields(regions), strings.ToUpper(region)) {
			maps.Copy(file.Words, overrides)
		}
	}
	return file.Words
}

type languageFile struct {
	Words      byKey
	Regions    map[string]byKey // by a list of regions, such as "CH LI"
	Exits      exitLines
	Currencies map[string]policy.MoneyWords // by a list of codes, such as "USD CAD"
}

func readFile(language string) (file languageFile, found bool) {
	data, err := files.ReadFile(language + ".json")
	if err != nil {
		return file, false
	}
	mustDecode(language, data, &file)
	return file, true
}

// mustDecode panics, since the files are part of the program, and a test reads them all.
func mustDecode(what string, data []byte, into any) {
	if err := json.Unmarshal(data, into); err != nil {
		panic(fmt.Sprintf("the built-in words for %s: %v", what, err))
	}
}
