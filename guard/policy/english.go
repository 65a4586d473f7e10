package policy

import (
	"slices"
	"strings"
)

// A name in a spec can be any word. The default lines use one as a noun or a verb only if it is known to be one.

var (
	commonNouns = strings.Fields(`account address age agent allowance amount answer apartment appointment area author balance bank beneficiary bill birthday
		booking branch brand budget building cabin callback card carrier category charge choice city claim class clinic clinician code color colour company
		contact contract cost count country county coupon cover credit creditor currency customer date day deadline debt delivery deposit description device
		discount doctor dose driver due email end excess expiry fare fee flight floor frequency hotel hour house iban id interest invoice issue item key kind
		label language length letter level limit line loan lock mailbox manager medicine member message meter method minute mobile model month name network
		nickname note number offer order owner package parcel passenger passport payee period person pharmacy phone place plan plate point policy postcode
		premium price problem product provider purpose question rate reading reason receipt recipient record refund region rent report request result role room
		route salary score seat sender service shop sim size slot source start state status store street subject sum summary supplier supply surname tariff
		tax term text ticket tier time tip title topic total town trip type unit usage value vehicle visit voucher week weight window year zip zone`)
	commonVerbs = strings.Fields(`activate add apply block book buy cancel change check claim close confirm create deactivate delete disable dispute enable extend freeze
		lock mail make move open order pause pay post redeem refund register reissue remove renew replace report request reschedule reserve reset resume
		return save schedule send set ship start stop submit swap switch transfer unblock unfreeze unlock update upgrade withdraw`)
)

var nounEndings = []string{"tion", "sion", "ment", "ness", "ity", "ance", "ence", "ship"}

func listed(list, word string) bool { return slices.Contains(strings.Fields(list), word) }

// headOf returns the word that a phrase is about: "date" in both "due date" and "date of birth".
func headOf(phrase string) string {
	head := ""
	for word := range strings.FieldsSeq(strings.ToLower(phrase)) {
		if listed("of in on for to at from per", word) {
			break
		}
		if word = strings.TrimRight(word, "0123456789"); word != "" {
			head = word
		}
	}
	return head
}

// looksPlural reports whether a phrase, if it is a noun, is a plural one.
func looksPlural(phrase string) bool {
	head := headOf(phrase)
	return strings.HasSuffix(head, "s") && !slices.Contains([]string{"ss", "us", "is", "as"}, head[max(len(head)-2, 0):])
}

// IsSingularNoun reports whether "the ... is" fits something. A label is trusted to be a noun.
func IsSingularNoun(label, name string) bool {
	if label != "" {
		return !looksPlural(label)
	}
	phrase := strings.ReplaceAll(name, "_", " ")
	if first, _, _ := strings.Cut(phrase, " "); listed("is has was can needs wants how what which", first) {
		return false
	}
	head := headOf(phrase)
	return slices.Contains(commonNouns, head) || slices.ContainsFunc(nounEndings, func(ending string) bool { return strings.HasSuffix(head, ending) })
}

// AsVerb returns an action's name as an order, such as "reissue the card", or "" if it cannot be read as one.
func (a *Action) AsVerb() string {
	verb, object, _ := strings.Cut(a.Name, "_")
	if in := find(a.Inputs, func(in *Input) bool { return in.Record != "" }); object == "" && in != nil {
		object = in.Record
	}
	object = strings.ReplaceAll(object, "_", " ")
	first, _, _ := strings.Cut(object, " ")
	switch {
	case !slices.Contains(commonVerbs, verb) && !slices.Contains(commonVerbs, strings.TrimPrefix(verb, "re")), object == "":
		return ""
	case listed("a an the my all up off out in on for to calling texting emailing sending roaming", first):
		return verb + " " + object
	}
	return verb + " the " + object
}

// generalQuestion starts the English question that fits any name.
const generalQuestion = "What should I put for "

// EnglishQuestion returns the default question for a plain input. called is its label, or else its name as words.
func (in *Input) EnglishQuestion(called string) string {
	switch {
	case in.Type == TypeList && (in.Label != "" || looksPlural(called)):
		return "Please list the " + called + "."
	case IsSingularNoun(in.Label, in.Name):
		return "What is the " + called + "?"
	case in.Type == TypeInt && looksPlural(called):
		return "How many " + called + "?"
	case in.Label != "":
		return "What are the " + called + "?"
	}
	return generalQuestion + called + "?"
}

// AsksInGeneralWords reports whether a default question had no noun to build on.
func (t Text) AsksInGeneralWords() bool { return strings.HasPrefix(string(t), generalQuestion) }
