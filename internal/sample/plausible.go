package sample

import (
	"slices"
	"strings"

	"disclosegen/guard/policy"
	"disclosegen/guard/value"
)

// usualValues are for a value whose name says nothing more than its type.
var usualValues = map[policy.Type]any{
	policy.TypeInt: 12, policy.TypeBool: false,
	policy.TypeDecimal: value.Cents(123450), policy.TypeMoney: value.Cents(123450),
	policy.TypeDate:   value.MustDate("2029-11-19"), // shortly before the day on which play starts
	policy.TypeDigits: "4242", policy.TypeCode: "AB12", policy.TypeEmail: "sam@example.com", policy.TypePhone: "+12025550100",
}

// byWord suggests a value for anything that has one of some words in its name or its label. The first that fits
// the type is taken. The names are plainly samples.
var byWord = []struct {
	words string
	value any
}{
	{"born birth birthday dob geburtsdatum", value.MustDate("1984-04-23")},
	{"next due day", value.MustDate("2030-01-15")},
	{"year since", 2019},
	{"miles", 18400},
	{"difference fee charge price", value.Cents(18000)},
	{"balance amount due price fee bill total owed limit", "1,234.50"},
	{"street line1 address", "14 Sample Street"},
	{"city town", "Springfield"},
	{"postcode zip", "12345"},
	{"email", "sam@example.com"},
	{"tier level membership", "Gold"},
	{"plan tariff product", "Standard"},
	{"id number reference ref", "4242"},
	{"account", "Everyday"},
	{"status", "active"},
	{"time", "2:30 PM"},
	{"clinician doctor", "Dr Example"},
	{"creditor bank company", "Example Bank"},
	{"pharmacy", "Example Pharmacy"},
	{"item", "a desk lamp"},
	{"transactions payments", []string{"a card payment of 12.50", "a deposit of 800.00"}},
	{"medications medicines prescriptions", []string{"amoxicillin"}},
}

// StandIn is the text that is invented for something with a name, if no believable one is known.
func StandIn(name string) string { return "sample " + strings.ReplaceAll(name, "_", " ") }

// inventValue returns a believable value for something with a name, and perhaps a label.
// If that is a person's name, it is the given person's.
func inventValue(name, label string, form policy.Form, person string) any {
	words := strings.FieldsFunc(strings.ToLower(name+" "+label), func(r rune) bool { return r == '_' || r == ' ' })
	mentions := func(some string) bool {
		return slices.ContainsFunc(strings.Fields(some), func(word string) bool { return slices.Contains(words, word) })
	}
	isFreeText := !form.Typed() && form.Type != policy.TypeList
	switch {
	case form.Digits > 0:
		return strings.Repeat("2468101357", 4)[:form.Digits]
	case isFreeText && (mentions("first given") && mentions("name") || mentions("forename vorname nickname")):
		return strings.Fields(person)[0]
	case isFreeText && (mentions("last family") && mentions("name") || mentions("surname nachname")):
		return strings.Fields(person)[1]
	case form.UsualPlaces() == 0:
		return value.Cents(120000)
	}
	for _, row := range byWord {
		if t := policy.BaseOf(row.value); mentions(row.words) && (t == policy.TypeText && isFreeText || t != policy.TypeText && t == form.Type.Base()) {
			return row.value
		}
	}
	text := StandIn(name)
	switch {
	case form.Type == policy.TypeName, isFreeText && mentions("name"):
		return person
	case form.Type == policy.TypeList:
		return []string{text + " one", text + " two"}
	case usualValues[form.Type] != nil:
		return usualValues[form.Type]
	case form.Typed():
		return form.Value(form.Example(0))
	}
	return text
}
