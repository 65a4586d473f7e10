package hear_test

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"disclosegen/guard/hear"
	"disclosegen/guard/policy"
)

const (
	askAgain = "ask again"
	wait     = "wait"
)

// Each row of misread.tsv is a form that was once misread, or not read. A slash is a pause between turns.
func TestFormsThatWereMisread(t *testing.T) {
	// The day of the call is Wednesday 20 May 2026.
	inWords := map[string][]string{
		"+18005550143, or ask again":                {"+18005550143", askAgain},
		"wait, then ask again":                      {wait},
		"ask again, at no cost":                     {askAgain},
		"keep 042, and wait":                        {"042 " + wait},
		"this year's, or ask again":                 {"2026-05-12", askAgain},
		"the next Friday":                           {"2026-05-22"},
		"the next 15th":                             {"2026-06-15"},
		"that day if it is a Tuesday, or ask again": {askAgain}, // 8 June is a Monday
		"the next 28 October":                       {"2026-10-28"},
	}
	remark := regexp.MustCompile(` \([a-z].*\)$`)
	for _, row := range rows(t, "misread.tsv") {
		want := inWords[row[3]]
		if want == nil {
			want = strings.Split(row[3], ", or ")
		}
		if got := converse(row[0], row[1], strings.Split(remark.ReplaceAllString(row[2], ""), " / ")); !slices.Contains(want, got) {
			t.Errorf("%s: %q comes to %q, want one of %q", row[0], row[2], got, want)
		}
	}
}

// converse returns what the turns come to, when their pieces are joined as the conversation joins them.
func converse(kind, language string, turns []string) string {
	e := ear(language)
	if kind == "phone" || strings.HasPrefix(kind, "digits") {
		return converseDigits(e, kind, language, turns)
	}
	text := turns[0]
	for _, next := range turns[1:] {
		if !e.Unfinished(text) {
			return "finished at " + text
		}
		text += " " + next
	}
	var read []string
	switch day := time.Date(2026, time.May, 20, 0, 0, 0, 0, time.UTC); kind {
	case "identity":
		read = []string{strings.ToLower(meaningNames[e.Identity(text, "Zoë Sample")])}
	case "anything else":
		read = []string{ifFound("no", e.NothingElse(text))}
	case "choice":
		if i := e.Choice(text, labels["account"]); i >= 0 {
			read = labels["account"][i : i+1]
		}
	case "date", "birth date":
		read = e.Date(text, day, kind == "birth date")
	case "money":
		amount, foreign := e.Money(text, map[string]string{"en-US": "USD", "de": "EUR"}[language])
		read = []string{ifFound(amount, !foreign)}
	default:
		read = strings.Fields(ask(e, kind, text))
	}
	if len(read) != 1 || read[0] == "" {
		return askAgain
	}
	return read[0]
}

func converseDigits(e *hear.Ear, kind, language string, turns []string) string {
	length, _ := strconv.Atoi(strings.Trim(kind, "digts()"))
	var all hear.Heard
	for _, text := range turns {
		if e.Meaning(text) == hear.Wait {
			return wait
		}
		next := e.Digits(text, length)
		if kind == "phone" {
			next = e.Phone(text)
		}
		all = hear.Join(all.Value, next, length)
	}
	switch {
	case all.Value == "":
		return askAgain
	case all.Wait:
		return all.Value + " " + wait
	case all.Partial:
		return wait
	case kind == "phone":
		number, whole := policy.Form{Type: policy.TypePhone, Region: language[len("en-"):]}.Written(all.Value)
		return map[bool]string{true: number, false: askAgain}[whole]
	}
	return all.Value
}

func TestJoin(t *testing.T) {
	e := ear("en")
	for turns, want := range map[string]string{
		"twelve / twelve / thirty four": "121234",
		"one two / three":               "123 partial",
		"one two / sorry, four five":    "45 partial restart",
		"one two / 987654":              "987654",
		"five zero / five zero four":    "",
		"1234 / 12345":                  "12345 partial",
		"1234 / 567":                    "",
	} {
		var all hear.Heard
		for text := range strings.SplitSeq(turns, " / ") {
			all = hear.Join(all.Value, e.Digits(text, 6), 6)
		}
		if got := describe(all); got != want {
			t.Errorf("%q is joined as %q, want %q", turns, got, want)
		}
	}
}
