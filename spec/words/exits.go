package words

import (
	"slices"
	"strings"

	"disclosegen/guard/policy"
)

// emergencyNumbers lists, for each number, the regions in which it reaches an ambulance.
var emergencyNumbers = map[string]string{
	"911": "AR BS CA CR DO EC HN MX PA PH PR PY SV US UY VE",
	"999": "GB GG HK IM JE KE",
	"112": "AD AT BE BG CH CY CZ DE DK EE ES FI FR GR HR HU IE IN IS IT LI LT LU LV MC MT NG NL NO PL PT RO SE SI SK SM ZA",
	"000": "AU",
	"111": "NZ",
	"123": "CO",
	"131": "CL",
	"192": "BR",
	"995": "SG",
}

// exitLines are under "exits" in a language's file.
type exitLines struct {
	Emergency   policy.Text
	NumberIs    policy.Text `json:"number"`       // the {number} of a region, from its {digits}
	LocalNumber string      `json:"local_number"` // the {number} where the region is not known
	Bereavement policy.Text
}

// Exits returns the lines of the built-in exits by name, for a language tag such as "en-US".
// English stands in for a language that is not built in.
func Exits(tag string) (lines map[string]policy.Text, translated bool) {
	language, _, _ := strings.Cut(tag, "-")
	file, translated := readFile(language)
	if !translated {
		file, _ = readFile("en")
	}
	number := file.Exits.LocalNumber
	for digits, regions := range emergencyNumbers {
		if slices.Contains(strings.Fields(regions), regionOf(tag)) {
			// A speech synthesiser reads 911 as nine hundred and eleven.
			number = file.Exits.NumberIs.With("digits", strings.Join(strings.Split(digits, ""), " "))
		}
	}
	return map[string]policy.Text{
		policy.ExitEmergency:   policy.Text(file.Exits.Emergency.With("number", number)),
		policy.ExitBereavement: file.Exits.Bereavement,
	}, translated
}

// regionOf returns "TW" for "zh-Hant-TW", and "" for a tag with no country.
func regionOf(tag string) string {
	for _, subtag := range strings.Split(tag, "-")[1:] {
		if len(subtag) == 2 {
			return strings.ToUpper(subtag)
		}
	}
	return ""
}
