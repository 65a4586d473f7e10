package policy

import (
	"regexp"
	"slices"
	"strings"
)

var (
	helpline = regexp.MustCompile(`\b(?i:call|dial|ring|text|phone) (911|999|112|000|111|988|101|105|159|211|311|711|811)\b`)
	// digitRun takes a number whole, so that the end of a large amount is never judged by itself.
	// A slash may follow only an area code, as in German, since elsewhere it is in a date or between two numbers.
	digitRun = regexp.MustCompile(`((\b0|\+\d\d )\d{2,5} ?/ ?|\+)?(\(\d+\)|\b\d+)([ .-]?(\(\d+\)|\d+))*\b`)
	// phoneShape leaves out amounts, dates and opening hours, such as 1 000 000, 01-02-2027 and 0900-1700.
	phoneShape = regexp.MustCompile(`^(` +
		`(\+|\(?0)\d(\D*\d){7,}` + // with a country code or a trunk prefix
		`|0\d{3} \d{4}` +
		`|(1[ .-])?\(?\d{3}\)?[ .-]\d{3}[ .-]\d{4}` + // North American
		`|1[38]00 \d{3} \d{3}` + // Australian
		`)$`)
	digitGroup = regexp.MustCompile(`\+?\d+`)
)

// SpellPhoneNumbers keeps the telephone numbers in a spec's own text from being read as amounts.
// "Dial 911" becomes "Dial 9 1 1", and "0800 111 999" becomes "0 8 0 0, 1 1 1, 9 9 9".
func (w *Words) SpellPhoneNumbers(t Text) Text {
	if !strings.ContainsAny(string(t), "0123456789") {
		return t
	}
	text := digitRun.ReplaceAllStringFunc(string(t), func(run string) string {
		groups := digitGroup.FindAllString(run, -1)
		isSpelt := !slices.ContainsFunc(groups, func(group string) bool { return len(group) > 1 })
		if isSpelt || !phoneShape.MatchString(run) {
			return run
		}
		if len(groups) == 1 {
			groups = inGroups(run)
		}
		return w.spellGroups(groups)
	})
	return Text(helpline.ReplaceAllStringFunc(text, func(found string) string {
		verb, number, _ := strings.Cut(found, " ")
		return verb + " " + w.spellGroups([]string{number})
	}))
}
