package spec

import "strings"

// Reserved names.
const (
	always    = "always"
	never     = "never"
	onFile    = "on_file"
	service   = "service"
	reference = "reference"
)

// GoName returns the exported Go form of a name: account_id is AccountID.
func GoName(name string) string {
	var b strings.Builder
	for word := range strings.SplitSeq(name, "_") {
		if isInitialism(word) {
			b.WriteString(strings.ToUpper(word))
		} else if word != "" {
			b.WriteString(strings.ToUpper(word[:1]))
			b.WriteString(word[1:])
		}
	}
	return b.String()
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

// spoken returns a name as English words: line_1 is "line 1".
func spoken(name string) string {
	words := strings.FieldsFunc(name, func(r rune) bool { return r == '_' })
	for i, word := range words {
		if isInitialism(word) {
			words[i] = strings.ToUpper(word)
		}
	}
	return strings.Join(words, " ")
}

// label is spoken, to start a sentence.
func label(name string) string {
	words := spoken(name)
	if words == "" {
		return ""
	}
	return strings.ToUpper(words[:1]) + words[1:]
}

func (n *Node) node() *Node { return n }

// named is any pointer to something that embeds Node.
type named interface {
	comparable
	node() *Node
}

func namesOf[T named](things []T) []string {
	names := make([]string, len(things))
	for i, thing := range things {
		names[i] = thing.node().Name
	}
	return names
}
