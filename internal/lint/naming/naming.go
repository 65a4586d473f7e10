// Package naming judges what a field or an argument holds from its name, for
// the cases in which the code does not show it.
package naming

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

const (
	clockWords = "time day daypart today now hour hours weekday weekend holiday timestamp"
	fillers    = "of is at has id name date current local part period start started done word business office opening"
)

// AboutTheCall reports whether name is that of something like the time of day,
// which is the same whoever is calling.
func AboutTheCall(name string) bool {
	const subjects = "greeting greeted channel language locale timezone session call conversation " +
		"bank brand agent assistant bot open initialized initialised"
	words := split(name)
	return OfTheClock(name) || hasAny(words, subjects) && hasOnly(words, subjects+" "+clockWords+" "+fillers)
}

// Progress reports whether name is that of a note of how far the call has got, such as opener_done.
func Progress(name string) bool {
	const (
		parts = "opener opening intro introduction welcome welcomed hello greeting greeted disclaimer recording announcement " +
			"menu ivr prompt question session call init setup startup bootstrap turn turns retry retries attempt attempts silence"
		states = "is has was already first start started done finished complete completed ready " +
			"played said spoken asked shown given sent notice count counter left"
	)
	words := split(name)
	return hasAny(words, parts) && hasAny(words, states+" welcomed retries attempts turns") && hasOnly(words, parts+" "+states)
}

// OfTheClock reports whether name is that of the time or the date now.
func OfTheClock(name string) bool {
	words := split(name)
	return name == "date" || name == "current_date" || hasAny(words, clockWords) && hasOnly(words, clockWords+" "+fillers)
}

// Person reports whether name is that of a customer's record.
func Person(name string) bool {
	words := split(name)
	return len(words) > 0 && hasAny(words[len(words)-1:], "customer profile user member patient caller subscriber")
}

// Personal reports whether name is that of something that a customer's record holds.
func Personal(name string) bool {
	const endings = "name firstname surname tier segment since joined balance account accounts iban label " +
		"card cards address postcode email dob birthday birth plan profile customer"
	words := split(name)
	return Phone(name) || len(words) > 0 && !AboutTheCall(name) &&
		(hasAny(words[len(words)-1:], endings) || len(words) > 1 && hasAny(words[:1], "customer member account patient") &&
			hasAny(words[len(words)-1:], "id number year type"))
}

// PersonsName reports whether name is that of a person's name.
func PersonsName(name string) bool {
	words := split(name)
	return hasAny(words, "name firstname") &&
		hasOnly(words, "name firstname first given preferred candidate guessed matched possible expected customer caller member patient user")
}

// Phone reports whether name is that of a caller's or a customer's number.
func Phone(name string) bool {
	words := split(name)
	return hasAny(words, "phone mobile telephone caller calling ani msisdn") &&
		hasOnly(words, "phone mobile telephone caller calling ani msisdn user customer member patient home from number id")
}

// Settings reports whether name is that of a table of settings or wording, not of customers.
func Settings(name string) bool {
	return hasAny(split(name), "config settings bank brand company messages prompts lines texts templates questions")
}

// Trust returns what an argument claims about the caller: "a tier",
// "a verified flag" or "a provenance". It returns "" for any other name.
func Trust(name string) string {
	const (
		checks   = "auth authentication verification assurance trust security access identity kyc"
		products = "new target desired requested upgrade plan price pricing product subscription shipping delivery seat storage"
	)
	words := split(name)
	switch {
	case hasAny(words, "provenance"), strings.Contains("_"+strings.Join(words, "_")+"_", "_on_file_"),
		len(words) == 2 && hasAny(words[:1], "address payee email phone") && hasAny(words[1:], "source origin"):
		return "a provenance"
	case hasAny(words, "tier loa aal") && !hasAny(words, products),
		hasAny(words, checks) && hasAny(words, "level"):
		return "a tier"
	case hasAny(words, "verified authenticated authed authorized authorised") && !hasAny(words, "user users") ||
		len(words) > 0 && hasAny(words[len(words)-1:], "verified authenticated"),
		hasAny(words, checks+" pin otp mfa passphrase") && hasAny(words, "passed ok confirmed checked status valid skip"):
		return "a verified flag"
	}
	return ""
}

var camelHump = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)

// split returns the lower-case words of a name in snake_case or camelCase.
func split(name string) []string {
	spaced := strings.ToLower(camelHump.ReplaceAllString(name, "$1 $2"))
	return strings.FieldsFunc(spaced, func(r rune) bool { return !unicode.IsLetter(r) })
}

func hasAny(words []string, vocabulary string) bool {
	for known := range strings.FieldsSeq(vocabulary) {
		if slices.Contains(words, known) {
			return true
		}
	}
	return false
}

func hasOnly(words []string, vocabulary string) bool {
	for i := range words {
		if !hasAny(words[i:i+1], vocabulary) {
			return false
		}
	}
	return true
}
