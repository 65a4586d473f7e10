package compare_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"disclosegen/guard/compare"
	"disclosegen/guard/policy"
	"disclosegen/internal/test/testenv"
)

var (
	today    = time.Date(2030, time.March, 1, 0, 0, 0, 0, time.UTC)
	postcode = policy.Form{Type: policy.TypePostcode, Region: "GB"}
	zip      = policy.Form{Type: policy.TypePostcode, Region: "US"}
	code     = policy.Form{Type: policy.TypeCode}
	name     = policy.Form{Type: policy.TypeName}
	date     = policy.Form{Type: policy.TypeDate}
	digits   = policy.Form{Type: policy.TypeDigits, Digits: 4}
	money    = policy.Form{Type: policy.TypeMoney, Currency: "GBP"}
	forms    = []policy.Form{postcode, zip, code, name, date, digits, money}
)

// said is an answer whose transcripts are separated by bars. One that starts with # was keyed.
func said(transcripts string) compare.Heard {
	texts := strings.Split(transcripts, "|")
	text, keyed := strings.CutPrefix(texts[0], "#")
	return compare.Heard{Text: text, Alternatives: texts[1:], Keyed: keyed}
}

// passes reports whether some answers, in separate rounds, add up to the one on file.
func passes(language string, form policy.Form, onFile string, answers ...string) bool {
	r := compare.New(language)
	var matched compare.Parts
	for _, answer := range answers {
		matched |= r.Match(form, r.Read(form, said(answer), today), form.Value(onFile))
	}
	return matched == compare.Whole
}

func TestWhatMatches(t *testing.T) {
	for _, c := range []struct {
		language  string
		form      policy.Form
		onFile    string
		pass, not []string
	}{
		{"en-GB", postcode, "NF5 2ZM", []string{
			"NF5 2ZM", "nf52zm", "n f 5 2 z m", "um, my postcode is N F five two zed M, thanks", "and f v to said m",
			"November Foxtrot 5 2 Zulu Mike", "n for Norman f 4 Freddie 5 2 z m", "n n f 5 2 z m", "n a f 5 2 z m",
			"my area is n f 5 2 z m", "N S 5 2 Z N", "n f 5 2 z q", "f 5 2 z m", "n f 6, sorry, n f 5 2 z m", "AB1 1AB|CD2 2DE|NF5 2ZM",
			"n 4 November f 4 Foxtrot 5 2 z 4 Zulu m 4 Mike", "m for November s for Foxtrot 5 2 c for Zulu m", "f 5 2 z n",
		}, []string{
			"NF5 2AB", "NF6 3ZM", "NS5 2ZQ", "N F 5", "AB1 1AB|CD2 2DE|EF3 3FG|NF5 2ZM", "#52",
			"AB1 1AB or CD2 2DE or EF3 3FG or GH4 4HJ or NF5 2ZM or JK5 5JL",
		}},
		{"en-GB", postcode, "SO40 8AA", []string{"s oh four oh eight double a", "S0 40 8 a a", "s o forty 8 a a"}, nil},
		{"en-GB", postcode, "LS9 4LH", []string{"alpha Lima s 9 4 alpha Lima h", "l 5 9 4 l 8"}, nil},
		{"en-GB", postcode, "IM2 7UH", []string{"I am 2 7 uh"}, []string{"I am 2 7 b d"}},
		{"en-US", zip, "20740", []string{"two oh seven four oh", "20741", "#20740"}, []string{"20851", "#20741", "2 0 7"}},
		{"de-AT", policy.Form{Type: policy.TypePostcode, Region: "AT"}, "1040", []string{"eins null vier null"}, []string{"1050", "1 0 4"}},
		{"en-US", code, "XKD4471", []string{"XKD4471", "x k d 4 4 7 1", "it's x-ray kilo tango double four seven one", "XKD4472"}, []string{"XKD4482", "XKD", "#4471"}},
		{"en-US", code, "AMBER24", []string{"amber24", "AMBER 24"}, []string{"QUARTZ97"}},
		{"en-US", code, "B12", []string{"b 1 2", "d 1 2"}, []string{"b 1 3", "x 1 2"}},

		{"en-GB", name, "Philippa Knight", []string{
			"Philippa Knight", "filippa night", "it's Mrs Philippa Jane Knight, thank you", "my name is Phillipa Nite", "Philip a knight",
			"philippaknight", "Philippa k n i g h t", "p h i l i p p a k n i g h t", "pH i l i double p a space k and i g h t",
			"Philippa Knight, and I want to pay", "Philippa Knight born on 4 June 1980", "Philippa Knight June 4th 1980", "Fiona, sorry, Philippa Knight", "full upper night|Philippa Knight",
		}, []string{
			"Philip Knight", "Robert Knight", "Philippa Jones", "Philippa", "Knight", "Knight Philippa", "#7445",
			"Mary Philippa Knight", "Philippa Knight Jones", "Ann Knight|Beth Knight|Cora Knight|Philippa Knight",
		}},
		{"en-GB", name, "John Smith", []string{"Jon Smyth", "j o h n s m i t h"}, []string{"Jane Smith", "James Smith", "Mary Smith", "John Smart", "John Jones", "j a n e s m i t h"}},
		{"en-GB", name, "Paul Oakes", nil, []string{"Paula Oakes", "Pauline Oakes"}},
		{"en-GB", name, "Mark Oakes", []string{"Marc Oaks"}, []string{"Mary Oakes", "Mike Oakes", "m a r y o a k e s"}},
		{"en-GB", name, "Dr Zoë O'Hara-Quill Jr.", []string{"Zoe O'Hara Quill", "zoe ohara quill junior"}, []string{"Doctor Quill"}},
		{"en-GB", name, "QUILL, Mike Victor", []string{"Mike Quill", "Mike J R Quill"}, []string{"Victor Quill"}},
		{"en-GB", name, "Miriam O'Hara", []string{
			"m i r I am o apostrophe h a r a", "okay, it's m i r i a m o h a r a", "first name Miriam last name O'Hara",
		}, nil},
		{"en-GB", name, "Amy May", []string{"I am y m a y", "I am a m y m a y", "Amy May, 4 June 1980", "June 4th 1980, Amy May"}, nil},
		{"en-GB", name, "Nia Love", []string{"Nia Love", "Nia Love, please"}, nil},
		{"en-GB", name, "Jo Wu", []string{"Jo Wu", "Joe Woo"}, []string{"Al Wu"}},
		{"en-GB", name, "Pemberton", []string{"Pemberton", "it was Pembarton", "p e m b e r t o n"}, []string{"Templeman"}},
		{"de", name, "Jürgen Meier", []string{"Juergen Mayer", "Herr Jürgen Meyer"}, []string{"Jochen Müller", "Petra Meier"}},
		{"es", name, "Ximena Vázquez", []string{"Jimena Basques"}, []string{"Lucía Vázquez"}},
		{"ja", name, "山田 太郎", []string{"山田太郎"}, []string{"山田次郎"}},

		{"en-GB", date, "1984-06-15", []string{
			"1984-06-15", "the fifteenth of June 1984", "15 June 84", "1506 1984", "15061 984", "15th May 6th 1984", "15th of June 1980 4",
			"15061 1984", "15:00 6 1984", "15 June 19 1984", "50 June 1984",
			"#15061984", "15 June 1948|15 June 1984",
		}, []string{
			"16 June 1984", "15 July 1984", "15 June 1985", "June 1984", "#16061984|15 June 1984",
			"1 May 1984|1 July 1984|1 April 1984|15 June 1984", "16 June 1984|15 June 1984",
		}},
		{"en-GB", date, "1940-05-13", []string{"13 May 1914"}, []string{"30 May 1940", "#13051914", "13 May 1915"}},
		{"en-GB", date, "1984-06-19", nil, []string{"June 1984", "of June 1984"}},
		{"en-GB", date, "2005-03-27", []string{"20703 2005", "27032 1005"}, nil},
		{"en-GB", date, "2014-03-09", []string{"9 March 20014", "9 March 2000 and 14", "9 March 2040"}, nil},
		{"en-GB", date, "1984-03-04", []string{"04 03 1984"}, []string{"03 04 1984"}},
		{"en-US", date, "1984-03-04", []string{"03 04 1984", "#03041984"}, []string{"04 03 1984"}},
		{"en-US", digits, "4821", []string{"4821", "for ate two one", "forty eight twenty one", "#4821", "4831|4821"}, []string{"4822", "482", "48211", "#4831|4821"}},
		{"en-GB", money, "45.50", []string{"45.5", "forty five pounds fifty", "#45*50"}, []string{"45", "4550"}},
	} {
		for _, answer := range slices.Concat(c.pass, c.not) {
			if want := slices.Contains(c.pass, answer); passes(c.language, c.form, c.onFile, answer) != want {
				t.Errorf("%q for %s: passes is %t. It was read as %v", answer, c.onFile, !want, compare.New(c.language).Read(c.form, said(answer), today))
			}
		}
	}
}

func TestTheHalvesOfANameAddUp(t *testing.T) {
	for want, calls := range map[bool][][]string{
		true:  {{"Knight", "p h i l i p p a"}, {"Philippa", "Knight"}, {"flipper Knight", "Papa Hotel India Lima India Papa Papa Alpha"}},
		false: {{"Philippa Garcia", "Robert Knight"}, {"Knight", "Knight"}},
	} {
		for _, answers := range calls {
			if passes("en-GB", name, "Philippa Knight", answers...) != want {
				t.Errorf("%q: passes is %t", answers, !want)
			}
		}
	}
}

func TestWordsThatAreNoAnswer(t *testing.T) {
	remarks := []string{"", "um", "okay", "I want to pay my bill", "can you tell me what this is about", strings.Repeat("a 1 ", 15_000)}
	for _, c := range []struct {
		form      policy.Form
		fragments []string
	}{
		{postcode, []string{"N F 5", "November", "my postcode is", "4 June"}},
		{date, []string{"15", "the 15th of June", "June 1984", "1984", "1506", "15 1984"}},
		{digits, []string{"4 8"}},
		{name, []string{"my name is", "p", "15 June 1984"}},
		{code, []string{"it is"}},
	} {
		for _, text := range append(c.fragments, remarks...) {
			if got := compare.New("en-GB").Read(c.form, said(text), today); got != nil {
				t.Errorf("%.40q was read as the %s %v", text, c.form.Type, got)
			}
		}
	}
}

func TestNothingMatchesAMissingAnswer(t *testing.T) {
	r := compare.New("en")
	for _, form := range forms {
		for _, missing := range []any{nil, "", " ", "-"} {
			if r.Match(form, []compare.Value{{}, {Text: "a"}, {Text: "a", Spelt: true}}, missing) != 0 {
				t.Errorf("%q is matched as a %s", missing, form.Type)
			}
		}
	}
}

var vocabulary = strings.Fields(`a b e f n s v o 0 1 4 8 19 84 1984 1506 15th June May and for to said oh double whiskey sorry no um
	my name is space Ann Knight O'Hara Zoë 山 twenty hundred pounds . , + - mrs junior`)

func drawTranscript(t *rapid.T) string {
	return strings.Join(rapid.SliceOfN(rapid.OneOf(rapid.SampledFrom(vocabulary), rapid.SampledFrom(vocabulary), rapid.StringN(0, 4, 12)), 0, 12).Draw(t, "words"), " ")
}

func TestAnAnswerTriesAtMostThreeValues(t *testing.T) {
	testenv.Check(t, 300, func(t *rapid.T) {
		r := compare.New(rapid.SampledFrom([]string{"en-GB", "en", "de", "es", "fr"}).Draw(t, "language"))
		heard := compare.Heard{Text: drawTranscript(t), Alternatives: rapid.SliceOfN(rapid.Custom(drawTranscript), 0, 12).Draw(t, "alternatives")}
		for _, form := range forms {
			values := r.Read(form, heard, today)
			if len(values) > compare.MaxValues {
				t.Fatalf("a %s has the values %v", form.Type, values)
			}
			r.Match(form, values, form.Value(heard.Text))
		}
	})
}

// A list of names, in one transcript or in many, must pass for no more of them than three answers would.
func TestAListOfNamesTriesAtMostThree(t *testing.T) {
	firsts := []string{"Abigail", "Bruno", "Cuthbert", "Dimitri", "Esther", "Fergus", "Gwen", "Hamid"}
	testenv.Check(t, 200, func(t *rapid.T) {
		var transcripts []string
		for range rapid.IntRange(1, 8).Draw(t, "transcripts") {
			list := rapid.SliceOfN(rapid.SampledFrom(firsts), 1, 5).Draw(t, "names")
			between := rapid.SampledFrom([]string{" ", " or ", ", sorry, ", " Knight "}).Draw(t, "between")
			transcripts = append(transcripts, strings.Join(list, between)+" Knight")
		}
		passed := slices.DeleteFunc(slices.Clone(firsts), func(first string) bool {
			return !passes("en", name, first+" Knight", strings.Join(transcripts, "|"))
		})
		if len(passed) > compare.MaxValues {
			t.Fatalf("%q passes for %v", transcripts, passed)
		}
	})
}

func TestEachPostcodeMatchesItselfAndNotOneTwoSlipsAway(t *testing.T) {
	testenv.Check(t, 200, func(t *rapid.T) {
		written := rapid.StringMatching(`[A-PR-UWY][A-HK-Y]?[0-9][0-9A-HJKPS-UW]? [0-9][ABD-HJLNP-UW-Z]{2}`).Draw(t, "postcode")
		spelt := strings.Join(strings.Split(strings.ToLower(strings.ReplaceAll(written, " ", "")), ""), " ")
		far := []byte(written)
		for _, i := range []int{len(far) - 1, len(far) - 2} {
			far[i] = map[bool]byte{true: 'H', false: 'W'}[far[i] == 'W'] // neither sounds like another letter
		}
		if strings.ContainsAny(written[len(written)-2:], "HW") {
			t.Skip("the two might be one slip apart")
		}
		for _, text := range []string{written, spelt} {
			if !passes("en-GB", postcode, written, text) || passes("en-GB", postcode, string(far), text) {
				t.Fatalf("%q, read as %v, against %s and %s", text, compare.New("en-GB").Read(postcode, said(text), today), written, far)
			}
		}
	})
}

func benchmark(b *testing.B, form policy.Form, onFile string, heard compare.Heard) {
	r, right := compare.New("en-GB"), form.Value(onFile)
	b.SetBytes(int64(len(heard.Text)))
	for b.Loop() {
		r.Match(form, r.Read(form, heard, today), right)
	}
}

var benchmarks = []struct {
	form         policy.Form
	onFile, text string
}{
	{postcode, "NF5 2ZM", "my postcode is and for November f v to said m "},
	{name, "Philippa Knight", "Philippa p h i l i double p a Knight k and i g h t "},
	{date, "1984-06-15", "it's the 15061 984 "},
}

// BenchmarkAnswer reads and compares one answer with five alternatives.
func BenchmarkAnswer(b *testing.B) {
	for _, c := range benchmarks {
		heard := compare.Heard{Text: c.text}
		for _, stray := range strings.Fields("a the oh 8 well") {
			heard.Alternatives = append(heard.Alternatives, stray+" "+c.text)
		}
		b.Run(string(c.form.Type), func(b *testing.B) { benchmark(b, c.form, c.onFile, heard) })
	}
}

// BenchmarkLongUtterance goes up to the longest transcript that is read, and on to 60 kB.
func BenchmarkLongUtterance(b *testing.B) {
	for _, c := range benchmarks {
		for _, size := range []int{100, 200, 400, 6000, 60_000} {
			text := strings.Repeat(c.text, size)[:size]
			b.Run(fmt.Sprint(c.form.Type, "/", size), func(b *testing.B) { benchmark(b, c.form, c.onFile, compare.Heard{Text: text}) })
		}
	}
}
