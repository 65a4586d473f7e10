package finding

import (
	"strconv"
	"strings"
)

// MaxQuoted is how many characters of the user's own a message repeats.
const MaxQuoted = 70

// Quote puts the user's text in quotes, cut to fit a one-line message.
func Quote(s string) string { return strconv.Quote(clip(s, MaxQuoted)) }

// Shorten is Quote without the quotation marks.
func Shorten(s string) string {
	quoted := Quote(s)
	return quoted[1 : len(quoted)-1]
}

// OneLine joins the lines of s, and cuts it after most characters.
func OneLine(s string, most int) string { return clip(strings.Join(strings.Fields(s), " "), most) }

func clip(s string, most int) string {
	count := 0
	for i := range s {
		if count++; count > most {
			return s[:i] + "..."
		}
	}
	return s
}
