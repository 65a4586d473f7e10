package policy

import (
	"slices"
	"strings"
)

// Region returns the country of the spec's language, such as "US" for "en-US", or "" if it names none.
func (p *Policy) Region() string {
	for _, subtag := range strings.Split(p.Language, "-")[1:] {
		if len(subtag) == 2 {
			return strings.ToUpper(subtag)
		}
	}
	return ""
}

// postcodeShapes has the shapes of each region's postcodes, with the commonest first.
var postcodeShapes = []struct{ regions, shapes string }{
	{"GB GG IM JE", "AA99AA AA999AA A99AA A999AA A9A9AA AA9A9AA"},
	{"US PR", "99999 999999999"},
	{"CA", "A9A9A9"},
	{"IE", "A99XXXX A9AXXXX"},
	{"NL", "9999AA"},
	{"AR", "A9999AAA 9999"},
	{"AT AU BE CH DK HU LI LU NO NZ PH ZA", "9999"},
	{"CZ DE ES FI FR GR IT MX MY PL SE SK TR", "99999"},
	{"CN CO IN RO SG", "999999"},
	{"CL JP PT", "9999999"},
	{"BR", "99999999"},
}

// PostcodeShapes returns the shapes that a region's postcodes have, such as "AA99AA", or nil if they are
// not known. In a shape, A is a letter, 9 is a digit and X is either.
func PostcodeShapes(region string) []string {
	for _, row := range postcodeShapes {
		if len(region) == 2 && strings.Contains(row.regions, region) {
			return strings.Fields(row.shapes)
		}
	}
	return nil
}

// postcodeGroups splits a postcode where its region's people pause.
func postcodeGroups(code, region string) []string {
	last := map[string]int{"GB": 3, "GG": 3, "IM": 3, "JE": 3, "CA": 3, "IE": 4, "NL": 2}[region]
	if region == "US" && len(code) > 5 {
		last = 4
	}
	if last == 0 {
		return inGroups(code)
	}
	return []string{code[:len(code)-last], code[len(code)-last:]}
}

// isPostcode takes any code where the region's shapes are not known.
func isPostcode(code, region string) bool {
	shapes := PostcodeShapes(region)
	return shapes == nil || slices.ContainsFunc(shapes, func(shape string) bool { return hasShape(code, shape) })
}

func hasShape(code, shape string) bool {
	if len(code) != len(shape) {
		return false
	}
	for i, c := range []byte(code) {
		isLetter, isDigit := 'A' <= c && c <= 'Z', '0' <= c && c <= '9'
		fits := isLetter && shape[i] != '9' || isDigit && shape[i] != 'A'
		if !fits {
			return false
		}
	}
	return true
}
