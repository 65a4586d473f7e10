package diff

import (
	"maps"
	"math/big"
	"slices"
	"strconv"
	"time"

	"disclosegen/spec"
	"disclosegen/templates/guard/value"
)

// samples returns enough values of a type to fall on every side of the constants
// that a spec compares it with. For text, the constants are its listed values too.
func samples(typ spec.Type, constants []string) []any {
	var values []any
	switch typ {
	case spec.TypeBool:
		return []any{true, false}
	case spec.TypeList:
		return []any{[]string{unlisted(nil)}}
	case spec.TypeText:
		for _, text := range append(distinct(constants), unlisted(constants)) {
			values = append(values, text)
		}
	case spec.TypeDate:
		for _, constant := range append(distinct(constants), "2030-01-01") {
			for _, days := range []int{0, 1, -1} {
				near := value.MustDate(constant).Time().AddDate(0, 0, days).Format(time.DateOnly)
				if date, err := value.ParseDate(near); err == nil {
					values = append(values, date)
				}
			}
		}
	default:
		for _, constant := range append(distinct(constants), "1") {
			for _, step := range []int64{0, 1, -1} {
				if number := shifted(typ, constant, step); number != nil {
					values = append(values, number)
				}
			}
		}
	}
	return values
}

// shifted returns a number plus a step, or nil if the type cannot hold that. A
// step of 1 is fine enough for decimals: the values that a spec allows form a
// closed range, so if one range leaves another, it does so at a constant or has no end.
func shifted(typ spec.Type, constant string, step int64) any {
	number, _ := new(big.Rat).SetString(constant)
	places, _ := number.FloatPrec()
	digits := number.Add(number, big.NewRat(step, 1)).FloatString(places)
	if n, err := strconv.Atoi(digits); typ == spec.TypeInt && err == nil {
		return n
	}
	if d, err := value.ParseDecimal(digits); typ == spec.TypeDecimal && err == nil {
		return d
	}
	return nil
}

// distinct drops blanks and repeats, and keeps the order.
func distinct(texts []string) []string {
	seen := map[string]bool{"": true}
	return slices.DeleteFunc(slices.Clone(texts), func(text string) bool {
		repeated := seen[text]
		seen[text] = true
		return repeated
	})
}

// unlisted returns a text that is none of the values.
func unlisted(values []string) string {
	text := "anything else"
	for n := 2; len(values) > 0 && value.Among(values, text) != nil; n++ {
		text = "anything else " + strconv.Itoa(n)
	}
	return text
}

// sample returns a record with every part that either spec knows. Records with
// different tags match in no part.
func (c *comparison) sample(kind, tag string) Record {
	r := Record{Kind: kind, Parts: map[string]string{}}
	for _, s := range []*side{c.more, c.less} {
		if declared := s.records[kind]; declared != nil {
			for _, part := range declared.Parts {
				r.Parts[part.Name] = "the " + part.Name + " of " + tag
			}
		}
	}
	return r
}

func (r Record) aged(age time.Duration) Record {
	r.Age = age
	return r
}

// with returns a copy of r in which the parts read text.
func (r Record) with(text string, parts []string) Record {
	r.Parts = maps.Clone(r.Parts)
	for _, part := range parts {
		r.Parts[part] = text
	}
	return r
}

// partsOnlyIn returns the suitable parts of one record that are not suitable parts of another.
func partsOnlyIn(one, another *spec.Record, suits func(*spec.Part) bool) []string {
	shared := map[string]bool{}
	for _, part := range another.Parts {
		shared[part.Name] = suits(part)
	}
	var names []string
	for _, part := range one.Parts {
		if suits(part) && !shared[part.Name] {
			names = append(names, part.Name)
		}
	}
	return names
}

func anyPart(*spec.Part) bool       { return true }
func compared(part *spec.Part) bool { return part.Match }
