package golang

import (
	"cmp"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"time"

	"disclosegen/guard/policy"
)

// The generated tests hold each value as text, written as a spec would write it. The
// empty text is no value, and itemSeparator joins a list's items or a record's parts.
const (
	itemSeparator = "|"
	theOneOnFile  = "?"
	unlisted      = "unlisted sample"
	malformed     = "malformed"
)

// testClock is the time in guardtest's World.
var testClock = time.Date(2060, time.March, 1, 9, 0, 0, 0, time.UTC)

// pair is a text that the backend holds, and one that is no near miss of it.
type pair struct{ held, stated string }

// textsByName are for the parts and questions that most specs have. The one with no name is a factor's or the identifier's.
var textsByName = map[string]pair{
	"":      {"right answer", "bad guess"},
	"name":  {"Sam Sample", "Robin Other"},
	"line1": {"14 Elm Street", "Quarry Lodge"}, "street": {"14 Elm Street", "Quarry Lodge"},
	"city": {"Bristol", "York"}, "town": {"Bristol", "York"},
	"postcode": {"BS1 4TR", "YO9 7HH"}, "zip": {"24680", "97531"},
}

// sampleNames are for a person's name, which the runtime compares only if it sounds like one.
var sampleNames = []pair{{"Sam Sample", "Robin Other"}, {"Alex Example", "Morgan Unknown"}, {"Dana Specimen", "Kim Stranger"}}

// No word is a near miss of another, or starts like one.
var (
	storedWords = []string{"amber", "birch", "cobalt", "dune", "ember", "fjord"}
	statedWords = []string{"quartz", "walnut", "rhythm", "topaz", "violin", "juniper"}
)

// farAway is the number of an example that differs from the first ones in every place.
const farAway = 1_987_654_321

// sampleText returns a value for the ith part or question: the one that the backend holds, or one that is far from it.
func sampleText(name string, form policy.Form, i int, held bool) string {
	word, digits, year := storedWords[i%len(storedWords)], "2468", 1980
	if !held {
		word, digits, year = statedWords[i%len(statedWords)], "9753", 2013
	}
	run := func(n int) string { return strings.Repeat(digits, n+1)[i%len(digits):][:n] }
	switch t := form.Type; {
	case form.Digits > 0, t == policy.TypeDigits:
		return run(cmp.Or(form.Digits, 4))
	case t == policy.TypeCode:
		return strings.ToUpper(word) + run(2)
	case t == policy.TypeEmail:
		return word + "@example.com"
	case t == policy.TypePhone:
		return "+1202555" + run(4)
	case t == policy.TypeDate:
		return time.Date(year, time.Month(year%12), year%28+i, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
	case t.Base() == policy.TypeDecimal:
		return run(2) + fraction(form, ".25")
	case t == policy.TypeName && held:
		return sampleNames[i%len(sampleNames)].held
	case t == policy.TypeName:
		return sampleNames[i%len(sampleNames)].stated
	case form.Typed() && held:
		return form.Example(i)
	case form.Typed():
		return form.Example(farAway + i)
	}
	texts, known := textsByName[name]
	if !known {
		texts = pair{"sample " + strings.ReplaceAll(name, "_", " "), "unknown " + word}
	}
	if held {
		return texts.held
	}
	return texts.stated
}

// sampleMalformed returns a text that is not of a form, if there is one.
func sampleMalformed(form policy.Form) string {
	if form.Digits > 0 {
		return strings.Repeat("1", form.Digits+1)
	}
	anyCode := form.Type == policy.TypeCode || form.Type == policy.TypePostcode && policy.PostcodeShapes(form.Region) == nil
	return only(form.Typed() && !anyCode, malformed)
}

// canBeMalformed reports whether a form's Go type can hold a value that does not fit.
func canBeMalformed(form policy.Form) bool {
	return form.Type.Base() == policy.TypeText && sampleMalformed(form) != ""
}

// statedRecord returns a record that is not on file.
func statedRecord(r *policy.Record) []string {
	parts := make([]string, len(r.Parts))
	for i := range parts {
		parts[i] = sampleText(r.Parts[i], r.Form(i), i, false)
	}
	return parts
}

// samples returns ordinary values for the nth field, input or return, which differ from its neighbours'.
func samples(form policy.Form, name string, n int) []string {
	switch form.Type.Base() {
	case policy.TypeInt:
		if strings.Contains(name, "year") || strings.HasSuffix(name, "since") {
			return []string{strconv.Itoa(2010 + n)}
		}
		return []string{strconv.Itoa(20 + n)}
	case policy.TypeDecimal:
		return []string{strconv.Itoa(1200+n) + fraction(form, ".50")}
	case policy.TypeDate:
		return []string{time.Date(2031, time.May, 17+n%10000, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)}
	case policy.TypeBool:
		return []string{"true", "false"}
	case policy.TypeList:
		return []string{"first " + name + itemSeparator + "second " + name}
	}
	if len(form.Values) > 0 {
		return slices.Clone(form.Values)
	}
	if form.Typed() || form.Type == policy.TypeName {
		return []string{sampleText(name, form, n, true)}
	}
	return []string{"sample " + name}
}

// fraction returns the end of a sample amount, which is whole in a currency such as the yen.
func fraction(form policy.Form, usual string) string {
	if form.UsualPlaces() == 0 {
		return ".00"
	}
	return usual
}

// around returns a literal, with its nearest neighbours if its type is ordered.
func around(t policy.Type, places int, literal string) []string {
	if literal == "" {
		return nil
	}
	values := distinct([]string{moved(t, places, literal, 0), moved(t, places, literal, -1), moved(t, places, literal, +1)})
	return slices.DeleteFunc(values, func(v string) bool { return !fits(t, v) })
}

// moved moves a date by days, a time by minutes, or a number by steps of its last place. Other values stay as they are.
func moved(t policy.Type, places int, v string, steps int) string {
	switch t.Base() {
	case policy.TypeDate:
		day, _ := time.Parse(time.DateOnly, v)
		return day.AddDate(0, 0, steps).Format(time.DateOnly)
	case policy.TypeTime:
		clock, _ := time.Parse("15:04", v)
		return clock.Add(time.Duration(steps) * time.Minute).Format("15:04")
	case policy.TypeInt:
		return number(sum([]string{v, strconv.Itoa(steps)})).FloatString(0)
	case policy.TypeDecimal:
		return sum([]string{v, strconv.Itoa(steps) + "e-" + strconv.Itoa(places)})
	}
	return v
}

// number reads a number. No value counts as zero.
func number(v string) *big.Rat {
	n, _ := new(big.Rat).SetString(cmp.Or(v, "0"))
	return n
}

// sum adds amounts, and writes the total as a Decimal does, with at least two places.
func sum(amounts []string) string {
	total := new(big.Rat)
	for _, amount := range amounts {
		total.Add(total, number(amount))
	}
	places, _ := total.FloatPrec()
	return total.FloatString(max(places, 2))
}

func placesOf(v string) int {
	places, _ := number(v).FloatPrec()
	return places
}

// fits reports whether a Go value of the type can hold v.
func fits(t policy.Type, v string) bool {
	switch t.Base() {
	case policy.TypeInt, policy.TypeDecimal:
		return compare(t, strings.TrimPrefix(v, "-"), "1e18") < 0 && placesOf(v) <= 18
	case policy.TypeDate:
		return len(v) == len(time.DateOnly) && v > "0001-01-01"
	}
	return true
}

// ordinary reports whether the limits that every input has leave v alone.
func ordinary(in *policy.Input, v string) bool {
	return fits(in.Type, v) && (in.Type != policy.TypeDate || "1990" < v && v < "2100")
}

func compare(t policy.Type, a, b string) int {
	if !t.Numeric() {
		return strings.Compare(strings.ToLower(a), strings.ToLower(b))
	}
	return number(a).Cmp(number(b))
}
