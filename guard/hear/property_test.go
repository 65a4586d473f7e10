package hear_test

import (
	"fmt"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"pgregory.net/rapid"

	"disclosegen/guard/hear"
	"disclosegen/internal/test/testenv"
)

// A speaker says values in random ways, with words of its own and not the package's.
type speaker struct {
	*rapid.T
	language string
}

func newSpeaker(t *rapid.T) speaker {
	return speaker{t, rapid.SampledFrom([]string{"en-GB", "en-US", "de"}).Draw(t, "language")}
}

func (s speaker) german() bool { return s.language == "de" }

func (s speaker) between(low, high int) int { return rapid.IntRange(low, high).Draw(s.T, "n") }

func (s speaker) oneOf(options ...string) string { return options[s.between(0, len(options)-1)] }

// in returns the options of the speaker's language.
func (s speaker) in(english, german string) []string {
	if s.german() {
		return strings.Split(german, "|")
	}
	return strings.Split(english, "|")
}

func (s speaker) pick(english, german string) string { return s.oneOf(s.in(english, german)...) }

func (s speaker) words(n int) string {
	small := s.in("zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|thirteen|fourteen|fifteen|sixteen|seventeen|eighteen|nineteen",
		"null|eins|zwei|drei|vier|fünf|sechs|sieben|acht|neun|zehn|elf|zwölf|dreizehn|vierzehn|fünfzehn|sechzehn|siebzehn|achtzehn|neunzehn")
	tens := s.in("||twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety", "||zwanzig|dreißig|vierzig|fünfzig|sechzig|siebzig|achtzig|neunzig")
	prefix := func(n int) string { return strings.Replace(s.words(n)+"$", "eins$", "ein$", 1) }
	scale, name := 1000, s.pick(" thousand", "tausend")
	switch {
	case n < 20:
		return small[n]
	case n < 100 && n%10 == 0:
		return tens[n/10]
	case n < 100 && s.german():
		return strings.Replace(prefix(n%10), "$", "und", 1) + tens[n/10]
	case n < 100:
		return tens[n/10] + s.oneOf(" ", "-") + small[n%10]
	case n < 1000:
		scale, name = 100, s.pick(" hundred", "hundert")
	}
	text := strings.Replace(prefix(n/scale), "$", name, 1)
	if n%scale == 0 {
		return text
	}
	return text + s.pick(" | and ", "|und") + s.words(n%scale)
}

func (s speaker) number(n int) string { return s.oneOf(fmt.Sprint(n), s.words(n)) }

func (s speaker) digits(value string) string {
	var text string
	for value != "" {
		n, part, gap := 1, s.number(int(value[0]-'0')), s.oneOf(" ", ", ", "-", ". ", s.pick(" um ", " äh "))
		switch form := s.between(0, 3); {
		case form == 0 && value[0] == '0':
			part = s.pick("oh", "null")
		case form == 1 && len(value) > 1 && value[0] == value[1]:
			n, part = 2, s.pick("double ", "zweimal die ")+part
		case form == 2 && len(value) > 1 && value[0] != '0':
			// Without a pause, "twenty" and then "one" is the same speech as 21.
			if n, part = 2, s.words(int(value[0]-'0')*10+int(value[1]-'0')); value[1] == '0' {
				gap = ", "
			}
		case form == 3:
			n = s.between(1, len(value))
			part = value[:n]
		}
		if text, value = text+part, value[n:]; value != "" {
			text += gap
		}
	}
	return text
}

func (s speaker) wrap(value string) string {
	return s.pick("|It's |Um, |Yeah, that's |Hang on. Okay, ", "|Das ist |Äh, |Ja, also |Moment. ") + value +
		s.pick("|.|, thanks.| please|, I think", "|.|, danke.| bitte|, glaube ich")
}

// readsRightOrNot checks that what is said is never misread, and is nearly always read.
func readsRightOrNot(t *testing.T, say func(speaker) (question, text, want string)) {
	t.Helper()
	said, read := 0, 0
	testenv.Check(t, 2000, func(t *rapid.T) {
		s := newSpeaker(t)
		question, text, want := say(s)
		text = s.wrap(text)
		got := ask(ear(s.language), question, text)
		if said++; got == want {
			read++
		} else if got != "" {
			t.Fatalf("%q is read as %q, want %q", text, got, want)
		}
	})
	t.Logf("read %d of %d", read, said)
	if read*10 < said*9 {
		t.Error("that is under 90%")
	}
}

func TestSpokenDigits(t *testing.T) {
	readsRightOrNot(t, func(s speaker) (question, text, want string) {
		want = rapid.StringMatching(`[0-9]{4,8}`).Draw(s.T, "digits")
		if s.between(0, 3) == 3 {
			text = s.digits(fmt.Sprint(s.between(1, 999))) + s.pick(", sorry, | no ", ", nein, | Entschuldigung ")
		}
		return fmt.Sprint("digits", len(want)), text + s.digits(want), want
	})
}

func TestSpokenAmounts(t *testing.T) {
	readsRightOrNot(t, func(s speaker) (question, text, want string) {
		whole, cents := s.between(1, 999_999), s.between(0, 99)
		unit := s.pick(" pounds| dollars", " Euro")
		switch s.between(0, 2) {
		case 0:
			text, cents = s.number(whole)+s.oneOf("", unit), 0
		case 1:
			text = s.number(whole) + unit + s.pick(" | and ", " | und ") + s.number(cents) + s.pick(" cents| pence|", " Cent|")
		default:
			text = fmt.Sprintf("%s%d%s%02d", s.oneOf("", "€"), whole, s.pick(".", ","), cents)
		}
		return "amount", text, fmt.Sprintf("%d.%02d", whole, cents)
	})
}

func TestSpokenDates(t *testing.T) {
	readsRightOrNot(t, func(s speaker) (question, text, want string) {
		born := today.AddDate(0, 0, -s.between(0, 99*365))
		y, m, d := born.Date()
		year := s.oneOf(fmt.Sprint(y), born.Format("06"), s.words(y))
		if y%100 >= 10 && s.between(0, 1) == 1 {
			year = s.oneOf("", s.words(y/100)+" ") + s.words(y%100)
		}
		month := s.oneOf(s.number(int(m)),
			s.pick(m.String(), strings.Fields("Januar Februar März April Mai Juni Juli August September Oktober November Dezember")[m-1]))
		first, second := s.number(d), month
		if s.language == "en-US" {
			first, second = second, first
		}
		return "born", first + ", " + second + s.oneOf(", ", ". ") + year, born.Format(time.DateOnly)
	})
}

func TestSpokenTimes(t *testing.T) {
	readsRightOrNot(t, func(s speaker) (question, text, want string) {
		hour, minute := s.between(0, 23), s.between(0, 59)
		onClock := func(hour int) string { return s.number((hour+11)%12 + 1) }
		half := s.in(" a.m.| p.m.", " morgens| nachmittags")[hour/12]
		switch form := s.between(0, 2); {
		case form == 0 && minute > 30:
			text = s.number(60-minute) + s.pick(" to | minutes to ", " vor ") + onClock(hour+1)
		case form == 1 && minute > 0:
			text = s.number(minute) + s.pick(" past ", " nach ") + onClock(hour)
		default:
			text = fmt.Sprintf("%d:%02d", (hour+11)%12+1, minute)
		}
		return "time", text + half, fmt.Sprintf("%02d:%02d", hour, minute)
	})
}

func TestSpokenCardsAreMasked(t *testing.T) {
	testenv.Check(t, 500, func(t *rapid.T) {
		s := newSpeaker(t)
		// These are the numbers that payment providers publish for tests.
		number := s.oneOf("4111111111111111", "4242424242424242", "5555555555554444", "378282246310005", "6011000990139424")
		code := rapid.StringMatching(`[0-9]{3}`).Draw(t, "code")
		before, between := s.pick("|use ", "|nehmen Sie "), s.pick(" with ", " mit ")
		text := before + s.digits(number) + between + s.digits(code)
		if got := ask(ear(s.language), "volunteered", text); got != before+"[secret]"+between+"[secret]" {
			t.Fatalf("%q becomes %q", text, got)
		}
	})
}

func TestSpokenDigitsAreMasked(t *testing.T) {
	testenv.Check(t, 1000, func(t *rapid.T) {
		s := newSpeaker(t)
		before, after := s.pick("my PIN is |the code was ", "meine PIN ist |die TAN lautet "), s.pick("|, does that help", "|, hilft das")
		text := before + s.digits(rapid.StringMatching(`[0-9]{4,8}`).Draw(t, "digits")) + after
		for _, question := range []string{"mask", "volunteered"} {
			if got := ask(ear(s.language), question, text); got != before+"[secret]"+after {
				t.Fatalf("%s: %q becomes %q", question, text, got)
			}
		}
	})
}

func TestQualifiedYesIsNeverYes(t *testing.T) {
	testenv.Check(t, 5000, func(t *rapid.T) {
		s := newSpeaker(t)
		yes := s.pick("yes|yes please|yeah go ahead|sure|okay do it|that's right|of course|please do|yes I do|absolutely thanks",
			"ja|ja bitte|genau|das stimmt|natürlich|ja machen Sie das|okay gerne|auf jeden Fall")
		if ear(s.language).Meaning(yes) != hear.Yes {
			t.Fatalf("%q is not Yes", yes)
		}
		added := s.pick("no|not|don't|never|but|if it's free|unless|only|as long as|maybe|wait|hang on|I think|I guess|tomorrow|or|fifty|cancel|sorry|hmm|?",
			"nein|nicht|nie|kein|aber|wenn|falls|nur|vielleicht|Moment|glaube ich|morgen|oder|fünfzig|doch nicht|hm|?")
		words := strings.Fields(yes)
		at, gap := s.between(0, len(words)), s.oneOf(" ", ", ", ". ")
		text := strings.Join(words[:at], " ") + gap + added + gap + strings.Join(words[at:], " ")
		if text = strings.Trim(text, ", "); ear(s.language).Meaning(text) == hear.Yes {
			t.Fatalf("%q is Yes", text)
		}
	})
}

// Random bytes seldom make words, so this shuffles real ones.
func TestJumbledWords(t *testing.T) {
	var words []string
	for _, row := range rows(t, "wordings.tsv") {
		words = append(words, strings.Fields(row[3])...)
	}
	testenv.Check(t, 3000, func(t *rapid.T) {
		checkAnyText(t.Errorf, strings.Join(rapid.SliceOfN(rapid.SampledFrom(words), 1, 5).Draw(t, "words"), " "))
	})
}

func FuzzEar(f *testing.F) {
	for _, row := range rows(f, "heard.tsv") {
		f.Add(row[2])
	}
	f.Fuzz(func(t *testing.T, text string) { checkAnyText(t.Errorf, text) })
}

// checkAnyText asks every question, and checks what holds whatever was said.
func checkAnyText(errorf func(string, ...any), text string) {
	for _, e := range []*hear.Ear{ear("en"), ear("de"), ear("es"), ear("fr")} {
		for _, question := range strings.Fields(`identity disowns digits0 code cut approves email usd number choice visit volunteered without backchannel stray
			closes greets unfinished emergency answer gas identifier phone text address time recent cards dates readings0 pieces`) {
			ask(e, question, text)
		}
		if e.Meaning(text) == hear.Yes && strings.ContainsAny(text, "?0123456789") {
			errorf("%q is Yes", text)
		}
		masked, found := e.Mask(text)
		if strings.ContainsAny(masked, "023456789") || !found && masked != text || utf8.ValidString(text) && !utf8.ValidString(masked) {
			errorf("%q is masked as %q", text, masked)
		}
		h := e.Digits(text, 6)
		if len(h.Value) > 6 || strings.Trim(h.Value, "0123456789") != "" || !strings.Contains(text, h.Rest) || len(h.Value) == 6 && !found {
			errorf("%q is read as %+v, and masked as %q", text, h, masked)
		}
		for _, past := range []bool{true, false} {
			dates := e.Date(text, today, past)
			for _, date := range dates {
				if day, err := time.Parse(time.DateOnly, date); err != nil || past && day.After(today) || len(dates) > 2 {
					errorf("%q is read as %q", text, dates)
				}
			}
		}
	}
}
