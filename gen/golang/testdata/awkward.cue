// Names that mean something in Go, Python or the generated code, and prose that
// tries to leave its comment or string.
package awkward

_prose: """
	A backtick `, a */, a \"\"\", a \\ and <script>.
	//go:build ignore
	// +build ignore
	Deprecated: no.

	\tfunc init() { panic("escaped") }
	\uFEFF\u202E\u2028\r # Heading %d
	"""
_notes: {about: _prose, why: _prose, cites: [_prose, "+build x"]}
_line: "Line \"one\" `two` */ \\n %s\nthree"

name:    "context"
service: "*/ \"Quotes\" & `Ticks`"
tiers: ["type", "func", "verified", "nil"]
stages: [
	{name: "range", on: "lookup"} & _notes,
	{name: "identified", on: "confirmation", tier: "func", say: _line},
	{name: "verified", on: "verification", tier: "verified"},
]
factors: {
	secret: {grants: "verified", ask: _line} & _notes
	order: {grants: "nil", sent: true, per_action: true, sent_to: record: "parts", ask: _line}
}
fields: {
	string: {speak: "range"} & _notes
	for n in ["type", "func", "err", "ctx", "call", "class", "from", "context", "error", "value", "account_id", "line", "index", "redacted", "x_test"] {
		(n): speak: "verified"
	}
	kind: {speak: "always", values: ["no", "08", " a \"b\"\nc"]}
}
responses: default: {stage: "verified", text: _line} & _notes
records: {
	parts: {parts: ["parts", "string", "type"]} & _notes
	time: {}
}
actions: {
	go: {
		_notes
		tier:         "verified"
		irreversible: true
		inputs: {
			request: {record: "parts", provenance: {on_file: {tier: "verified"} & _notes, stated: tier: "nil"}} & _notes
			format: {type: "int", optional: true, min: -5} & _notes
			in: {type: "bool", optional: true}
			time: {record: "time", provenance: stated: tier: "verified"}
		}
		returns: {out: {type: "date"} & _notes, error: type: "bool"}
		when: if: {input: "format", above: 3, tier: "nil"} & _notes
		declines: error: _line
	}
	perform_linux: {about: "x", tier: "type"}
}
