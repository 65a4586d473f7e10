package hear

import (
	"embed"
	"fmt"
	"io/fs"
	"path"
	"strings"
	"sync"
)

// A language is the words of one language, from its data file. languages/en.txt says what each table is for.
type language struct {
	contractions map[string]string
	noises       *phrases[Meaning]

	// Whole utterances.
	exclamations                           *set
	meanings, identities                   *phrases[Meaning]
	verbs                                  *phrases[int] // the forms of one verb share a number
	verbPhrases                            *set
	farewells, closings, strays            *set
	closingTails, greetings, introductions *set
	disowning, afterClaim, titles          *set
	emergencies                            *phrases[danger]
	bereavements                           *phrases[bool] // false for a figure of speech
	alarmWords                             *set
	denials, requestWords, hedges          *set
	identifierNames, identifierOpen        *set

	// Around a value.
	fillers, asides, leads, tails, waits, corrections, negations   *set
	conjunctions, clauseOpeners, doubts, dangling, nameLike        *set
	sentenceWords, smallWords, remarkOpeners, fullNames, forOthers *set

	questionWords, falseStarts, centuries *set

	digitLeads, phoneLeads, codeLeads, emailLeads, dateLeads, timeLeads *set
	amountLeads, numberLeads, choiceLeads, textLeads, nameLeads         *set

	streetWords, unitWords, regions, addressLinks *set
	addressParts                                  *phrases[AddressPart]

	// Numbers.
	small, ordinals, scales, repeats *phrases[int] // small is 0 to 99
	oh, and, articles, plus          *set
	ordinalEndings                   *set
	bareScales                       bool // "hundert" needs no "ein"
	compoundParts                    map[string]bool
	longestPart                      int

	// Amounts.
	notation                                 notation
	point, half, thousands, cents, centLinks *set
	currencies                               *phrases[string] // the ISO 4217 codes that each may be

	// Dates and times.
	months, weekdays, relativeDays *phrases[int]
	dateQualifiers                 *phrases[qualifier]
	dateGlue, dayMarkers           *set
	monthFirst                     bool // some speakers put the month's number first
	clock, hours, fixedTimes       *phrases[int]
	dayParts                       *phrases[dayPart]

	// Spelling.
	alphabet, soundsLike, emailMarks *phrases[string]
	asIn, notCode                    *set

	// Choices.
	determiners, prepositions, choiceNouns, numbering, lastOne, middleOne, self *set
	directions                                                                  *phrases[Direction]
	valueLinks                                                                  *set

	// Masking.
	homophones, runGlue, harmless        *set
	secretNames                          *phrases[secretKind]
	copulas, secretLinks                 *set
	answerLeads, phraseLinks, notSecrets *set
}

var (
	meaningNames = map[string]Meaning{
		"yes": Yes, "no": No, "dont_know": DontKnow, "wait": Wait, "repeat": Repeat, "resend": Resend, "cancel": Cancel,
		"person": Person, "goodbye": Goodbye, "skip": Skip, "on_file": OnFile, "all": All, "slower": Slower, "why": Why,
		"scam": Scam, "backchannel": Backchannel, "thanks": Thanks, "music": Music, "garbled": Garbled, "unknown": Unknown,
		"okay": okay, "refusal": refusal, "opener": opener, "apology": apology, "enough": enough, "echo": echo,
		"filler": filler, "musing": musing, "courtesy": courtesy,
	}
	literally = map[string]bool{"": true, "not": false}
)

func parseLanguage(source string) (*language, error) {
	f := parseFile(source)
	l := &language{
		contractions: map[string]string{},
		noises:       table(f, "noise", meaningNames),

		meanings:        table(f, "meaning", meaningNames),
		identities:      table(f, "identity", meaningNames),
		verbs:           f.counted("verbs"),
		verbPhrases:     f.set("verb_phrases"),
		farewells:       f.set("farewells"),
		closings:        f.set("closings"),
		closingTails:    f.set("closing_tails"),
		greetings:       f.set("greetings"),
		introductions:   f.set("introductions"),
		strays:          f.set("strays"),
		disowning:       f.set("disowning"),
		afterClaim:      f.set("after_claim"),
		titles:          f.set("titles"),
		emergencies:     table(f, "emergency", dangerNames),
		bereavements:    table(f, "bereavement", literally),
		denials:         f.set("denials"),
		requestWords:    f.set("request_words"),
		alarmWords:      f.set("alarm_words"),
		hedges:          f.set("hedges"),
		identifierNames: f.set("identifier_names"),
		identifierOpen:  f.set("identifier_openers"),

		fillers:       f.set("fillers"),
		asides:        f.set("fillers", "asides", "name_like"),
		nameLike:      f.set("name_like"),
		leads:         f.set("leads"),
		tails:         f.set("fillers", "tails"),
		waits:         f.set("waits"),
		corrections:   f.set("corrections"),
		negations:     f.set("negations"),
		conjunctions:  f.set("conjunctions"),
		clauseOpeners: f.set("clause_openers"),
		doubts:        f.set("doubts"),
		dangling:      f.set("dangling"),
		questionWords: f.set("question_words"),
		falseStarts:   f.set("false_starts"),
		centuries:     f.set("centuries"),
		sentenceWords: f.set("sentence_words"),
		smallWords:    f.set("small_words"),
		remarkOpeners: f.set("remark_openers"),
		fullNames:     f.set("full_names"),
		forOthers:     f.set("for_others"),

		digitLeads:   f.set("digit_leads"),
		phoneLeads:   f.set("digit_leads", "phone_leads"),
		codeLeads:    f.set("code_leads"),
		emailLeads:   f.set("email_leads"),
		dateLeads:    f.set("date_leads"),
		timeLeads:    f.set("time_leads"),
		amountLeads:  f.set("amount_leads"),
		numberLeads:  f.set("number_leads"),
		choiceLeads:  f.set("choice_leads"),
		exclamations: f.set("exclamations"),
		textLeads:    f.set("text_leads", "introductions"),
		nameLeads:    f.set("name_leads", "introductions"),

		streetWords:  f.set("street_words"),
		unitWords:    f.set("unit_words"),
		regions:      f.set("regions"),
		addressParts: table(f, "address_part", addressPartNames),
		addressLinks: f.set("address_links"),

		small:          f.counted("numbers"),
		ordinals:       f.counted("ordinals"),
		scales:         f.counted("scale"),
		repeats:        f.counted("repeats"),
		oh:             f.set("oh"),
		and:            f.set("and"),
		articles:       f.set("articles"),
		plus:           f.set("plus"),
		ordinalEndings: f.set("ordinal_endings"),
		bareScales:     f.text("bare_scales") == "yes",

		notation:   notationOf(f.text("decimal_mark")),
		point:      f.set("point"),
		half:       f.set("half"),
		thousands:  f.set("thousands"),
		cents:      f.set("cents"),
		centLinks:  f.set("cent_links"),
		currencies: f.labelled("currency"),

		months:         f.counted("months"),
		weekdays:       f.counted("weekdays"),
		relativeDays:   f.counted("days_ahead"),
		dateQualifiers: table(f, "date_qualifier", qualifierNames),
		dateGlue:       f.set("date_glue"),
		dayMarkers:     f.set("day_markers"),
		monthFirst:     f.text("month_first") == "yes",
		clock:          f.counted("clock"),
		hours:          f.counted("hours"),
		fixedTimes:     f.counted("fixed_hour"),
		dayParts:       table(f, "day_part", dayPartNames),

		directions: table(f, "direction", directionNames),
		valueLinks: f.set("value_links"),

		alphabet:   withInitials(f.labelled("letter"), f.text("alphabet")),
		soundsLike: f.labelled("sounds_like"),
		emailMarks: f.labelled("email_mark"),
		asIn:       f.set("as_in"),
		notCode:    f.set("not_code"),

		determiners:  f.set("determiners"),
		prepositions: f.set("prepositions"),
		choiceNouns:  f.set("choice_nouns"),
		numbering:    f.set("numbering"),
		lastOne:      f.set("last_one"),
		middleOne:    f.set("middle_one"),
		self:         f.set("self"),

		homophones:  f.set("homophones"),
		runGlue:     f.set("run_glue"),
		harmless:    f.set("harmless"),
		secretNames: table(f, "secret", secretKindNames),
		copulas:     f.set("copulas"),
		secretLinks: f.set("secret_links"),
		phraseLinks: f.set("copulas", "phrase_links"),
		answerLeads: f.set("answer_leads"),
		notSecrets:  f.set("not_secrets"),
	}
	for pair := range strings.SplitSeq(fold(f.text("contractions")), ",") {
		short, long, _ := strings.Cut(pair, "=")
		l.contractions[strings.TrimSpace(short)] = long
	}
	l.joinNumbers(expand(f.text("number_links")))
	f.all(foreignKey)
	return l, f.err()
}

// withInitials adds each word of a spelling alphabet to p, as its first letter.
func withInitials(p *phrases[string], pattern string) *phrases[string] {
	for _, name := range expand(pattern) {
		if words := strings.Fields(name); len(words) > 0 {
			p.add(words, words[0][:1])
		}
	}
	return p
}

// joinNumbers lets the number words, and the links, be written as one word.
func (l *language) joinNumbers(links []string) {
	l.compoundParts = map[string]bool{}
	for _, p := range []*phrases[int]{l.small, l.scales, l.ordinals} {
		for _, first := range p.next {
			links = append(links, first.word)
		}
	}
	for _, part := range links {
		part = strings.TrimSpace(part)
		l.compoundParts[part], l.longestPart = true, max(l.longestPart, len(part))
	}
}

//go:embed languages/*.txt
var files embed.FS

const (
	otherLanguage = "other" // the file for a language that has none of its own
	foreignKey    = "foreign_numbers"
)

// sources returns each data file by its language.
var sources = sync.OnceValue(func() map[string]string {
	all := map[string]string{}
	names, _ := fs.Glob(files, "languages/*.txt")
	for _, name := range names {
		source, _ := files.ReadFile(name)
		all[strings.TrimSuffix(path.Base(name), ".txt")] = string(source)
	}
	return all
})

// languages has a loader for each data file, so that a program builds only the tables that it uses.
var languages = sync.OnceValue(func() map[string]func() *language {
	all := map[string]func() *language{}
	for name, source := range sources() {
		all[name] = sync.OnceValue(func() *language {
			l, err := parseLanguage(source)
			if err != nil {
				// The files are part of the program, and a test loads each one.
				panic(fmt.Sprintf("hear: languages/%s.txt: %v", name, err))
			}
			return l
		})
	}
	return all
})

// foreignNumbers has the number words of every language, since a caller may give a PIN in their own.
var foreignNumbers = sync.OnceValue(func() *set {
	all := &set{}
	for _, source := range sources() {
		f := parseFile(source)
		for _, key := range []string{"numbers", "scale", foreignKey} {
			all.define(strings.ReplaceAll(f.text(key), ";", ","), struct{}{})
		}
	}
	return all
})
