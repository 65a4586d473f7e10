package spec

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
)

func want[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

func TestDefaults(t *testing.T) {
	s := mustParse(t, readFile(t, "testdata/takeover.cue")+`
fields: plan: speak: "verified"
responses: plan: {stage: "verified", text: "Hello."}
`)
	want(t, "language", s.Language, "en")
	want(t, "lockout", s.Lockout, Lockout{Pos: s.Pos, Attempts: 3, Sends: 3, Lasts: 30 * time.Minute})
	want(t, "idle", s.Idle, 30*time.Minute)
	want(t, "memory", s.Fields[0].Memory, s.Never)
	want(t, "type", s.Fields[0].Type, TypeText)
	want(t, "otherwise", s.Responses[0].Otherwise.String(), s.Script[LineRefused].String())
	want(t, "part", s.Records[0].Parts[0].Name, "value")
	want(t, "on_file", s.Records[0].OnFile, "the email on file")
	want(t, "once_per of a reversible action", s.Actions[0].OncePer, 0)
	want(t, "once_per", s.Actions[4].OncePer, 24*time.Hour)
	want(t, "sent", s.Factors[1].Sent, true)
	want(t, "greet", s.Script[LineGreet].String(), "Hello, this is Sample Mobile. How can I help?")
	for i, needs := range []string{"none", "pin", "code"} {
		want(t, "needs of "+s.Factors[i].Name, s.Factors[i].Needs.Name, needs)
	}
	for _, line := range Lines {
		if text := s.Script[line]; text.IsZero() || !text.Default {
			t.Errorf("%s has no default", line)
		}
	}
}

func TestSentCodeDoesNotNeedAnApproval(t *testing.T) {
	src := strings.Replace(readFile(t, "testdata/takeover.cue"), `grants: "code",`, `grants: "code", per_action: true,`, 1)
	want(t, "needs", mustParse(t, src).Factors[2].Needs.Name, "pin")
}

func TestBankModel(t *testing.T) {
	s := mustParse(t, example(t, "bank"))
	want(t, "ranks", fmt.Sprint(s.Always.Rank, s.Stages[2].Rank, s.Never.Rank, s.NeverTier.Rank), "0 3 4 4")
	want(t, "name field", s.NameField().Pos, Pos{File: "spec.cue", Line: 31, Column: 2})
	want(t, "repeat's placeholder", s.Script[LineRepeat].Segments[1].Field, s.NameField())
	want(t, "words around {service}", s.Script[LineConfirm].Segments[2].Literal, ", this is Northgate Bank. Am I talking to ")

	reissue := s.Actions[1]
	card, address := reissue.Inputs[0], reissue.Inputs[1]
	want(t, "card's question", card.Ask.String(), "Please tell me the last four digits of the card.")
	want(t, "card's stated row", card.Stated, nil)
	want(t, "cooling-off", address.OnFile.CoolingOff, 7*24*time.Hour)
	want(t, "stated row", address.Stated.Tier, s.Tiers[3])
	want(t, "city is compared", address.Record.Parts[1].Match, false)
	want(t, "postcode is compared", address.Record.Parts[2].Match, true)
}

func TestLineOf(t *testing.T) {
	bank := mustParse(t, example(t, "bank"))
	german := mustParse(t, strings.Replace(example(t, "bank_de"), `read_back: "Ich überweise`, "//", 1))
	for _, c := range []struct {
		s    *Spec
		a    int
		line Line
		want string
	}{
		{bank, 1, LineReadBack, "Reissue card. Card: {card}. Address: {address}. Shall I go ahead?"},
		{bank, 1, LineOK, "Your new card is on its way. The reference is {reference}."},
		{bank, 1, LineDuplicate, "That has already been done, so I haven't done it again. The reference is {reference}."},
		{bank, 0, LineOK, "That's done."},
		{german, 1, LineReadBack, "{betrag}. {empfaenger}. {verwendungszweck}. Soll ich das ausführen?"},
		{german, 2, LineOK, "Das ist erledigt. Die Referenz lautet {reference}."},
	} {
		text := c.s.LineOf(c.s.Actions[c.a], c.line)
		want(t, string(c.line), text.String(), c.want)
		if slices.ContainsFunc(text.Segments, func(s Segment) bool { return s.Placeholder != "" && s.Input == nil && !s.Reference }) {
			t.Errorf("%s has a placeholder that points to nothing", text)
		}
	}
}

func TestNumbersStayExact(t *testing.T) {
	for written, digits := range map[string]string{
		"0.1": "0.1", "1000.50": "1000.50", "-0.01": "-0.01", "1e3": "1000", "2.5e-2": "0.025", "10K": "10000",
		"1_000": "1000", ".5": "0.5", `"19.90"`: "19.90", "9007199254740993.01": "9007199254740993.01", "0.1 + 0.2": "0.3",
	} {
		s := mustParse(t, example(t, "bank")+`actions: reissue_card: inputs: fee: {type: "decimal", max: `+written+"}")
		want(t, written, s.Actions[1].Inputs[2].Max, digits)
	}
}

func TestWordsFollowTheRegion(t *testing.T) {
	for tag, pattern := range map[string]string{
		"en": "{day} {month} {year} January .,", "en-US": "{month} {day}, {year} January .,",
		"de-AT": "{day}. {month} {year} Jänner ,.", "es-MX": "{day} de {month} de {year} enero .,", "fr": "{day} {month} {year} janvier , ",
	} {
		w, builtIn := builtinWords(tag)
		want(t, tag, w.Date+" "+w.Months[0]+" "+w.DecimalMark+w.GroupMark, pattern)
		want(t, tag+" is built in, with twelve months", builtIn && len(w.Months) == 12, true)
	}
}

func TestGoName(t *testing.T) {
	for name, goName := range map[string]string{
		"account_id": "AccountID", "identified": "Identified", "line_1": "Line1", "line1": "Line1",
		"swap_sim": "SwapSIM", "simple": "Simple", "a__b_": "AB", "type": "Type",
	} {
		want(t, name, GoName(name), goName)
	}
}

func FuzzSplitText(f *testing.F) {
	for _, seed := range []string{"", "plain", "{a}", "{a.b}{c} d", "{", "}", "{}", "{{a}}", "{a.}", "{a.b.c}", "{A}", "}{", "ü{a}\xff"} {
		f.Add(seed)
	}
	wellFormed := regexp.MustCompile(`^([^{}]|\{[a-z][a-z0-9_]*(\.[a-z][a-z0-9_]*)?\})*$`)
	f.Fuzz(func(t *testing.T, text string) {
		segments, bad := splitText(text)
		if (bad == "") != wellFormed.MatchString(text) || !strings.Contains(text, bad) {
			t.Fatalf("%q: the piece at fault is %q", text, bad)
		}
		if bad == "" && (Text{Segments: segments}).String() != text {
			t.Errorf("%q became %v", text, segments)
		}
		if slices.ContainsFunc(segments, func(s Segment) bool { return strings.ContainsAny(s.Literal, "{}") }) {
			t.Errorf("%q left a brace in %v", text, segments)
		}
	})
}
