// Package prose writes durations, counts, lists and quotations in English, so that
// findings, diffs and the review all word them the same way.
package prose

import (
	"strconv"
	"strings"
	"time"
)

// Count writes "1 digit" or "6 digits".
func Count(n int, unit string) string {
	if n != 1 {
		unit += "s"
	}
	return strconv.Itoa(n) + " " + unit
}

// Times writes "once" or "3 times".
func Times(n int) string {
	if n == 1 {
		return "once"
	}
	return Count(n, "time")
}

// Duration writes whole minutes in the largest unit that fits exactly. One day
// is "24 hours", since "in the last 1 day" reads badly.
func Duration(d time.Duration) string {
	const day = 24 * time.Hour
	switch {
	case d%day == 0 && d > day:
		return Count(int(d/day), "day")
	case d%time.Hour == 0:
		return Count(int(d/time.Hour), "hour")
	}
	return Count(int(d/time.Minute), "minute")
}

// And writes "a, b and c".
func And(items []string) string { return list(items, " and ") }

// Or writes "a, b or c".
func Or(items []string) string { return list(items, " or ") }

func list(items []string, beforeLast string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	last := len(items) - 1
	return strings.Join(items[:last], ", ") + beforeLast + items[last]
}

// Words splits a name in a spec into its words: account_id is "account" and "ID".
func Words(name string) []string {
	words := strings.FieldsFunc(name, func(r rune) bool { return r == '_' })
	for i, word := range words {
		if isInitialism(word) {
			words[i] = strings.ToUpper(word)
		}
	}
	return words
}

// isInitialism knows those that Go's linters expect, and those of phone agents.
func isInitialism(word string) bool {
	switch word {
	case "acl", "amqp", "api", "ascii", "cpu", "css", "db", "dns", "eof", "gid", "guid", "html", "http", "https",
		"id", "ip", "json", "lhs", "qps", "ram", "rhs", "rpc", "rtp", "sip", "sla", "smtp", "sql", "ssh", "tcp",
		"tls", "ts", "ttl", "udp", "ui", "uid", "uri", "url", "utf8", "uuid", "vm", "xml", "xmpp", "xsrf", "xss",
		"bic", "iban", "ok", "otp", "pin", "sim", "sms", "ssn":
		return true
	}
	return false
}

// MaxQuoted is how many characters of the user's own a message repeats.
const MaxQuoted = 70

// Quote puts the user's text in quotes, cut to fit a one-line message.
func Quote(s string) string { return strconv.Quote(Clip(s, MaxQuoted)) }

// Shorten is Quote without the quotation marks.
func Shorten(s string) string {
	quoted := Quote(s)
	return quoted[1 : len(quoted)-1]
}

// Clip cuts a text after most characters.
func Clip(s string, most int) string {
	count := 0
	for i := range s {
		count++
		if count > most {
			return s[:i] + "..."
		}
	}
	return s
}
