package guard

import (
	"cmp"
	"fmt"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// The harness holds each value as a text, where "" is no value.

const harnessEmptyList = "[]"

// harnessSamples is what the backend knows, unless a test changes it.
type harnessSamples struct {
	fields         map[string]*harnessSample
	actions        map[string]*harnessAction
	facts, profile reflect.Value
}

type harnessSample struct {
	*harnessField
	text   string
	member reflect.StructField // of Facts or Profile
}

func (s *harnessSpec) makeSamples() {
	s.samples.fields = make(map[string]*harnessSample, len(s.fields))
	s.samples.actions = make(map[string]*harnessAction, len(s.actions))
	for i := range s.actions {
		s.samples.actions[s.actions[i].name] = &s.actions[i]
	}
	s.samples.facts = s.sampleStruct(s.facts, true)
	s.samples.profile = s.sampleStruct(s.profile, false)
}

func (s *harnessSpec) sampleStruct(zero any, facts bool) reflect.Value {
	if zero == nil {
		return reflect.Value{}
	}
	filled := reflect.New(reflect.TypeOf(zero)).Elem()
	members := harnessMembers(filled.Type())
	for i := range s.fields {
		f := &s.fields[i]
		if (f.speak == StageAlways) != facts {
			continue
		}
		sample := &harnessSample{f, harnessSampleOf(f.kind, f.name, i), members[0]}
		if f.values != nil {
			sample.text = f.values[0]
		}
		harnessSet(filled.FieldByIndex(sample.member.Index), f.kind, sample.text)
		s.samples.fields[f.name], members = sample, members[1:]
	}
	return filled
}

// harnessMembers returns a generated struct's own fields, which are in the spec's order.
func harnessMembers(t reflect.Type) (members []reflect.StructField) {
	for i := range t.NumField() {
		if member := t.Field(i); member.IsExported() {
			members = append(members, member)
		}
	}
	return members
}

// harnessSampleOf gives neighbours different values, so that a mix-up shows.
func harnessSampleOf(kind, name string, i int) string {
	switch kind {
	case "int":
		return strconv.Itoa(2000 + i)
	case "decimal":
		return strconv.Itoa(2000+i) + ".5"
	case "date":
		return time.Date(2020, time.March, 1+i, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
	case "bool":
		return strconv.FormatBool(i%2 == 0)
	case "list":
		return "sample-" + name + ",sample-item"
	}
	return "sample-" + name
}

// harnessVariants returns values that between them need each of a kind's words.
func harnessVariants(kind string) (texts []string) {
	for month := 1; kind == "date" && month <= 12; month++ {
		texts = append(texts, fmt.Sprintf("2021-%02d-09", month))
	}
	return append(texts, map[string][]string{
		"int":     {"0", "-12345"},
		"decimal": {"0", "-123.456", "1234567.8"},
		"bool":    {"true", "false"},
		"list":    {harnessEmptyList, "one", "one,two,three"},
	}[kind]...)
}

func harnessParse(kind, text string) any {
	switch {
	case text == "":
		return nil
	case kind == "int":
		n, _ := strconv.Atoi(text)
		return n
	case kind == "decimal":
		return MustDecimal(text)
	case kind == "date":
		return MustDate(text)
	case kind == "bool":
		return text == "true"
	case kind == "list" && text == harnessEmptyList:
		return []string{}
	case kind == "list":
		return strings.Split(text, ",")
	}
	return text
}

func harnessSet(member reflect.Value, kind, text string) {
	member.SetZero()
	if text == "" {
		return
	}
	if member.Kind() == reflect.Pointer {
		member.Set(reflect.New(member.Type().Elem()))
		member = member.Elem()
	}
	member.Set(reflect.ValueOf(harnessParse(kind, text)))
}

func harnessSetParts(record reflect.Value, parts []string) {
	members := harnessMembers(record.Type())
	for i, part := range parts {
		record.FieldByIndex(members[i].Index).SetString(part)
	}
}

func (w *harnessWords) speak(kind, text string) string {
	switch value := harnessParse(kind, text).(type) {
	case nil:
		return w.none
	case bool:
		return map[bool]string{true: w.yes, false: w.no}[value]
	case Decimal:
		whole, places, _ := strings.Cut(text, ".")
		grouped := ""
		for len(strings.TrimPrefix(whole, "-")) > 3 {
			whole, grouped = whole[:len(whole)-3], w.groupMark+whole[len(whole)-3:]+grouped
		}
		places = strings.TrimRight(places, "0")
		return whole + grouped + w.decimalMark + places + "00"[min(len(places), 2):]
	case Date:
		if w.months == nil {
			return text
		}
		year, month, day := value.Time().Date()
		return strings.NewReplacer("{day}", strconv.Itoa(day), "{month}", w.months[month-1], "{year}", strconv.Itoa(year)).Replace(w.date)
	case []string:
		if last := len(value) - 1; last > 0 {
			return strings.Join(value[:last], ", ") + " " + w.and + " " + value[last]
		}
		return cmp.Or(strings.Join(value, ""), w.none)
	}
	return text
}

var (
	harnessPlaceholder = regexp.MustCompile(`\{[^}]*\}`)
	harnessFullStop    = regexp.MustCompile(`[.?!][ \n]`)
	harnessSampleWord  = regexp.MustCompile(`sample-(\w+)`)
)

// harnessFill fills in a text, and reports whether it had every value.
func harnessFill(text string, spoken func(name string) (string, bool)) (filled string, complete bool) {
	complete = true
	filled = harnessPlaceholder.ReplaceAllStringFunc(text, func(placeholder string) string {
		words, ok := spoken(strings.Trim(placeholder, "{}"))
		complete = complete && ok
		return words
	})
	return filled, complete
}
