package words

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"disclosegen/guard/policy"
)

func TestWordsFollowTheRegion(t *testing.T) {
	for tag, want := range map[string]string{
		"en": "{day} {month} {year} January .,", "en-us": "{month} {day}, {year} January .,",
		"de-AT": "{day}. {month} {year} Jänner ,.", "es-MX": "{day} de {month} de {year} enero .,",
		"nl": "{day} {month} {year} January .,",
	} {
		w, lacking := For(tag)
		if got := string(w.Date) + " " + w.Months[0] + " " + w.DecimalMark + w.GroupMark; got != want || (lacking != nil) != (tag == "nl") {
			t.Errorf("%s gives %q and lacks %v", tag, got, lacking)
		}
	}
}

func TestEachFileHasEveryWord(t *testing.T) {
	entries, _ := files.ReadDir(".")
	for _, entry := range entries {
		language := strings.TrimSuffix(entry.Name(), ".json")
		w, lacking := For(language)
		stray := read(language)
		for field := range reflect.TypeOf(w).Fields() {
			delete(stray, field.Tag.Get("spec"))
		}
		if lacking != nil || len(w.Months) != 12 || len(w.Weekdays) != 7 || len(stray) > 0 {
			t.Errorf("%s lacks %v, lacks a month or a weekday, or has a stray key", language, lacking)
		}
		for field, v := range reflect.ValueOf(w).Fields() {
			text, ok := v.Interface().(policy.Text)
			got, want := slices.Sorted(slices.Values(text.Placeholders())), slices.Sorted(strings.FieldsSeq(field.Tag.Get("uses")))
			if ok && text != "" && !slices.Equal(got, want) {
				t.Errorf("in %s, %s uses %v, want %v", language, field.Name, got, want)
			}
		}
	}
}
