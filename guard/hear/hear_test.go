package hear_test

import (
	"cmp"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"disclosegen/guard/hear"
)

var (
	today        = time.Date(2027, time.January, 1, 15, 0, 0, 0, time.UTC) // a Friday
	meaningNames = strings.Split(",Yes,No,DontKnow,Wait,Repeat,Resend,Cancel,Person,Goodbye,Skip,OnFile,All,Slower,Why,Scam,Backchannel,Thanks,Music,Garbled", ",")
	labels       = map[string][]string{
		"choice":  {"Current account ending 4417", "Savings account ending 9931", "Travel card ending 2050"},
		"visit":   {"2 March at 10:30", "3 March at 4", "First aid, 9 April", "Not urgent"},
		"account": {"checking", "savings"},
		"cuenta":  {"corriente", "ahorros"},
		"konto":   {"Girokonto 4417", "Sparkonto 9931"},
	}
)

const (
	customer = "Jordan Sample"
	readBack = "I'll cancel your order, and send you a refund. Ich sperre die Karte und schicke eine neue. Voy a cancelar el pedido y enviar otro."
)

// ask returns what e reads as the answer to a kind of question, or "" if it reads nothing.
func ask(e *hear.Ear, question, text string) string {
	kind := strings.TrimRight(question, "0123456789")
	length, _ := strconv.Atoi(question[len(kind):])
	switch kind {
	case "meaning":
		return meaningNames[e.Meaning(text)]
	case "identity":
		return meaningNames[e.Identity(text, customer)]
	case "disowns":
		return ifFound("true", e.Disowns(text, customer))
	case "digits":
		return describe(e.Digits(text, length))
	case "code":
		return describe(e.Code(text))
	case "cut":
		head, _, _ := e.CutAfterValue(text)
		return head
	case "cancel":
		return ifFound("true", e.YesWithVerb(text, readBack))
	case "email":
		return describe(e.Email(text))
	case "born", "date":
		return strings.Join(e.Date(text, today, kind == "born"), " ")
	case "amount":
		return e.Amount(text)
	case "number":
		return e.Number(text)
	case "mask":
		return ifFound(e.Mask(text))
	case "volunteered":
		return ifFound(e.MaskVolunteered(text, []int{4, 6}))
	case "dated":
		return ifFound(e.MaskVolunteeredKeepingDates(text, nil))
	case "without":
		return ifFound(hear.Without(text, "Blue Heron"))
	case "approves":
		return ifFound("true", e.Approves(text, readBack))
	case "backchannel", "stray", "closes", "unfinished", "emergency", "bereavement", "answer":
		test := map[string]func(string) bool{
			"backchannel": e.IsBackchannel, "stray": e.IsStray, "closes": e.NothingElse, "unfinished": e.Unfinished,
			"emergency": e.Emergency, "bereavement": e.Bereavement, "answer": e.MayHoldAnswer,
		}[kind]
		return ifFound("true", test(text))
	case "greets":
		return ifFound("true", e.Greets(text, ""))
	case "introduces":
		return ifFound("true", e.Greets(text, customer))
	case "gas":
		return ifFound("true", e.HasPhrase(text, []string{"smell gas", "gas leak", "can't breathe", "huele a gas"}))
	case "identifier":
		return ifFound(e.CorrectsIdentifier(text, "booking_reference"))
	case "phone":
		return describe(e.Phone(text))
	case "text":
		return describe(e.Text(text, "utility"))
	case "address":
		a := e.Address(text)
		return ifFound(strings.Join(a[hear.Street:], "/"), a != hear.Address{})
	case "time":
		return strings.Join(e.Time(text), " ")
	case "recent":
		return strings.Join(e.RecentDate(text, today), " ")
	case "usd", "eur":
		amount, foreign := e.Money(text, strings.ToUpper(kind))
		return amount + ifFound(" foreign", foreign)
	case "cards":
		return ifFound(e.MaskCards(text))
	case "dates":
		return strings.Join(e.DateReadings(text, today), " ")
	case "readings":
		return strings.Join(e.DigitReadings(text, length), " ")
	case "pieces":
		return describePieces(e.Pieces(text))
	case "choice", "visit", "konto", "account", "cuenta":
		i := e.Choice(text, labels[kind])
		return ifFound(strconv.Itoa(i), i != -1)
	}
	panic("unknown question " + question)
}

func ifFound(s string, found bool) string {
	if !found {
		return ""
	}
	return s
}

func describe(h hear.Heard) string {
	return h.Value + ifFound(" partial", h.Partial) + ifFound(" restart", h.Restart) + ifFound(" wait", h.Wait) + ifFound(" + "+h.Rest, h.Rest != "")
}

// describePieces writes what each piece spells, or else its words and what they sound like. An aside is in brackets.
func describePieces(pieces []hear.Piece) string {
	var out []string
	for _, p := range pieces {
		text := cmp.Or(p.Spells, p.Text) + ifFound("="+strings.Join(p.Sounds, "/"), len(p.Sounds) > 0) + ifFound("!", p.Corrects)
		out = append(out, cmp.Or(ifFound("("+text+")", p.Aside), text))
	}
	return strings.Join(out, " ")
}

func rows(t testing.TB, name string) (all [][]string) {
	t.Helper()
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	for _, line := range strings.Split(strings.TrimSpace(string(data)), "\n")[1:] {
		all = append(all, strings.Split(line, "\t"))
	}
	return all
}

func ear(language string) *hear.Ear {
	if language == "fr" {
		return hear.New(language, "oui", "non")
	}
	return hear.New(language, "", "")
}

// The rows of heard.tsv marked whisper are whisper-base's output for synthetic
// speech; those marked words are written out, as a recogniser with no number
// formatting gives them. The intact column is model-labelled: whether a careful
// reader could get the true value back.
func TestTranscripts(t *testing.T) {
	questions := map[string]string{
		"code": "digits6", "card": "digits4", "identifier": "digits8", "date": "born",
		"amount": "amount", "yes": "meaning", "not_yes": "meaning",
	}
	// The recogniser wrote another whole value, and nothing in the text shows it.
	plainlySays := map[string]string{"My debit card, ending 2653.": "2653"}
	intact, read := 0, 0
	for _, row := range rows(t, "heard.tsv") {
		kind, truth, text := row[0], row[1], row[2]
		got := ask(ear("en"), questions[kind], text)
		switch {
		case kind == "not_yes" && got != "Yes":
			got = truth
		case kind == "yes" && got == "Yes":
			got = truth
		}
		if row[4] != "yes" {
			if got != "" && got != truth && got != plainlySays[text] && !strings.Contains(got, "partial") {
				t.Errorf("damaged %q is read as %q", text, got)
			}
			continue
		}
		intact++
		switch got {
		case truth:
			read++
		case "":
			t.Logf("not read: %q", text)
		default:
			t.Errorf("%q is read as %q, want %q", text, got, truth)
		}
	}
	t.Logf("read %d of %d intact rows", read, intact)
	if read*10 < intact*9 {
		t.Error("that is under 90%")
	}
}

// The rows of wordings.tsv are model-written. An empty want means not read.
func TestWordings(t *testing.T) {
	for _, row := range rows(t, "wordings.tsv") {
		if got := ask(ear(row[0]), row[1], row[3]); got != row[2] {
			t.Errorf("%s %s: %q is read as %q, want %q", row[0], row[1], row[3], got, row[2])
		}
	}
}

func TestOwnYesApprovesButIsNoIdentity(t *testing.T) {
	e := hear.New("en", "make it so", "belay that")
	if e.Meaning("Make it so, please.") != hear.Yes || e.Meaning("Belay that.") != hear.No {
		t.Error("the given words are not read")
	}
	if got := e.Identity("Make it so.", customer); got != hear.Unknown {
		t.Errorf("Identity = %v", got)
	}
}

func TestNoNameAndNoSecret(t *testing.T) {
	if e := ear("en"); !e.Disowns("This is his wife.", "") || e.Disowns("I'm not.", "") {
		t.Error("Disowns is wrong without a name")
	}
	if rest, found := hear.Without("hello", " !"); found || rest != "hello" {
		t.Errorf("Without = %q, %v", rest, found)
	}
}

func TestLongTextIsMaskedButNotRead(t *testing.T) {
	e, padding := ear("en"), strings.Repeat("um ", 700)
	for question, text := range map[string]string{"meaning": "yes", "digits4": "4417", "amount": "50", "disowns": "I'm his son"} {
		if ask(e, question, padding[:1800]+text) == "" || ask(e, question, padding+text) != "" {
			t.Errorf("%s: the limit is not at 2,000 bytes", question)
		}
	}
	for _, question := range []string{"mask", "volunteered"} {
		if got := ask(e, question, padding+"4417"); got != padding+"[secret]" {
			t.Errorf("%s: long text is not masked", question)
		}
	}
}

func BenchmarkMask(b *testing.B) {
	e := ear("en")
	for _, size := range []int{100, 2000, 64000} {
		const words = "May 1st 1979, my PIN is 4 1 1 1 and password is "
		text := strings.Repeat(words, size/len(words))
		b.Run(strconv.Itoa(size), func(b *testing.B) {
			for b.Loop() {
				e.MaskVolunteered(text, nil)
			}
		})
	}
}
