package hear

import (
	"cmp"
	"slices"
	"strings"
)

// An AddressPart is one part of a postal address.
type AddressPart int

// The parts of an address, in the order in which they are said.
const (
	NotAddress AddressPart = iota
	Street
	Town
	Region
	Postcode
)

var addressPartNames = map[string]AddressPart{"street": Street, "town": Town, "region": Region, "postcode": Postcode}

// AddressPartNamed returns the part of an address that a spec's name, such as "line1" or "zip_code", stands for.
func (e *Ear) AddressPartNamed(name string) AddressPart {
	ts := e.tokens(name)
	if part, n := e.addressParts.matchAcross(ts); n == len(ts) {
		return part
	}
	return NotAddress
}

// An Address holds each part of a postal address that a caller has said.
type Address [Postcode + 1]string

// Address reads an address that opens with a house number and a street, or the rest of one: "River Falls,
// Oregon". Its Postcode may be unfinished. Only a language that lists street words has addresses.
func (e *Ear) Address(text string) Address {
	return e.address(e.plainWords(text, nil, func([]token) bool { return true }))
}

func (e *Ear) address(ts []token) (a Address) {
	if e.streetWords.empty() {
		return a
	}
	if street := e.streetLength(ts); street > 0 {
		a[Street], ts = e.withNumerals(ts[:street]), ts[street:]
		if a[Street] == "" {
			return Address{}
		}
	}
	for i := range ts {
		if code := cmp.Or(e.groups(ts[i:]), e.spelt(ts[i:])); strings.ContainsAny(code, "0123456789") {
			if !slices.ContainsFunc(ts[i:], func(t token) bool { return !t.glued }) {
				code = strings.ToUpper(e.withNumerals(ts[i:])) // "LS6 2AB" keeps its space
			}
			a[Postcode], ts = code, ts[:i]
			break
		}
	}
	for i := range ts {
		// "12 Main Street, Washington" names a town.
		if e.regions.span(ts[i:]) == len(ts)-i && (i > 0 || a[Street] == "") {
			a[Region], ts = e.withNumerals(ts[i:]), ts[:i]
			break
		}
	}
	if slices.ContainsFunc(ts, e.isNumberWord) || e.unitWords.within(ts) {
		return Address{} // a flat's number, or a street with no street word
	}
	a[Town] = e.withNumerals(ts)
	return a
}

// IsBareStreet reports whether text is a house number and a name with no street word after it, such as "22 Maple".
func (e *Ear) IsBareStreet(text string) bool {
	const longestName = 2
	isDigits := func(t token) bool { return (e.isNumberWord(t) || e.oh.has(t)) && !e.ordinals.has(t) }
	ts := e.plainWords(text, nil, e.streetWords.within)
	name := ts
	for len(name) > 0 && isDigits(name[0]) {
		name = name[1:]
	}
	hasBoth := len(name) < len(ts) && len(name) > 0 && len(name) <= longestName
	return hasBoth && !e.streetWords.empty() && !e.streetWords.within(name) && !slices.ContainsFunc(name, isDigits)
}

// MayEndStreet reports whether text opens with a word such as "Drive", which may belong to a street that came before a pause.
func (e *Ear) MayEndStreet(text string) bool { return e.streetWords.span(e.read(text)) > 0 }

// streetLength returns how many tokens open ts as a house number, a name and a street word.
func (e *Ear) streetLength(ts []token) int {
	if len(ts) == 0 || !e.isNumberWord(ts[0]) && !e.oh.has(ts[0]) {
		return 0
	}
	for i := 2; i < len(ts); i++ {
		_, ordinal := e.ordinal(ts[i-1:])
		isName := ordinal > 0 || !e.isNumberWord(ts[i-1]) // "12 Court Street" does not end at "Court"
		if isName && e.streetWords.has(ts[i]) && (i+1 == len(ts) || !e.streetWords.has(ts[i+1]) || isPause(ts[i].after)) {
			return i + 1
		}
	}
	return 0
}
