package golang

import (
	"math/big"
	"slices"
	"strconv"
	"strings"
	"time"

	"disclosegen/templates/guard/policy"
)

// The generated tests hold each value as text, written as a spec would write it. The
// empty text is no value, and itemSeparator joins a list's items or a record's parts.
const (
	itemSeparator = "|"
	theOneOnFile  = "?"
	unlisted      = "unlisted sample"
)

// No word is a near miss of another, or starts like one.
var (
	storedWords = []string{"amber", "birch", "cobalt", "dune", "ember", "fjord"}
	statedWords = []string{"quartz", "walnut", "rhythm", "topaz", "violin", "juniper"}
)

// sampleRecord returns a record's parts. Those for which stated is true are not the ones on file.
func sampleRecord(r *policy.Record, stated func(part string) bool) string {
	parts := make([]string, len(r.Parts))
	for i, part := range r.Parts {
		if parts[i] = storedWords[i%len(storedWords)]; stated(part) {
			parts[i] = statedWords[i%len(statedWords)]
		}
	}
	return strings.Join(parts, itemSeparator)
}

func noPart(string) bool    { return false }
func everyPart(string) bool { return true }

// samples returns ordinary values for the nth field, input or return, which differ from its neighbours'.
func samples(t policy.Type, name string, n int, listed []string) []string {
	switch t {
	case policy.TypeInt:
		return []string{strconv.Itoa(20 + n)}
	case policy.TypeDecimal:
		return []string{strconv.Itoa(1200+n) + ".50"}
	case policy.TypeDate:
		return []string{time.Date(2031, time.May, 17+n%10000, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)}
	case policy.TypeBool:
		return []string{"true", "false"}
	case policy.TypeList:
		return []string{"first " + name + itemSeparator + "second " + name}
	}
	if len(listed) > 0 {
		return slices.Clone(listed)
	}
	return []string{"sample " + name}
}

// around returns a literal, with its nearest neighbours if its type is ordered.
func around(t policy.Type, literal string) (values []string) {
	day, notDate := time.Parse(time.DateOnly, literal)
	number, isNumber := new(big.Rat).SetString(literal)
	for _, step := range []int{0, -1, 1} {
		switch {
		case t == policy.TypeDate && notDate == nil:
			values = append(values, day.AddDate(0, 0, step).Format(time.DateOnly))
		case t == policy.TypeInt && isNumber:
			values = append(values, new(big.Rat).Add(number, big.NewRat(int64(step), 1)).FloatString(0))
		case t == policy.TypeDecimal && isNumber:
			values = append(values, new(big.Rat).Add(number, big.NewRat(int64(step), 100)).FloatString(2))
		case step == 0 && literal != "":
			values = append(values, literal)
		}
	}
	return slices.DeleteFunc(values, func(v string) bool { return !fits(t, v) })
}

// fits reports whether a Go value of the type can hold v.
func fits(t policy.Type, v string) bool {
	switch t {
	case policy.TypeInt, policy.TypeDecimal:
		return compare(t, strings.TrimPrefix(v, "-"), "1e18") < 0
	case policy.TypeDate:
		return len(v) == len(time.DateOnly) && v > "0001-01-01"
	}
	return true
}

// ordinary reports whether only the input's own bounds have a say in whether v is valid.
func ordinary(in *policy.Input, v string) bool {
	switch in.Type {
	case policy.TypeInt, policy.TypeDecimal:
		return in.Min != "" || compare(in.Type, v, "0") > 0
	case policy.TypeDate:
		return "1990" < v && v < "2100"
	}
	return true
}

func compare(t policy.Type, a, b string) int {
	if t != policy.TypeInt && t != policy.TypeDecimal {
		return strings.Compare(strings.ToLower(a), strings.ToLower(b))
	}
	x, _ := new(big.Rat).SetString(a)
	y, _ := new(big.Rat).SetString(b)
	return x.Cmp(y)
}

// spoken returns a value in the spec's words.
func spoken(w *policy.Words, t policy.Type, v string) string {
	switch t {
	case policy.TypeBool:
		return map[string]string{"true": w.Yes, "false": w.No}[v]
	case policy.TypeList:
		return strings.Replace(v, itemSeparator, " "+w.And+" ", 1)
	case policy.TypeDecimal:
		whole, places, _ := strings.Cut(v, ".")
		groups := ""
		for len(strings.TrimPrefix(whole, "-")) > 3 {
			whole, groups = whole[:len(whole)-3], w.GroupMark+whole[len(whole)-3:]+groups
		}
		return whole + groups + w.DecimalMark + places
	case policy.TypeDate:
		if day, _ := time.Parse(time.DateOnly, v); len(w.Months) > 0 {
			return w.Date.With("day", strconv.Itoa(day.Day()), "month", w.Months[day.Month()-1], "year", strconv.Itoa(day.Year()))
		}
	}
	return v
}
