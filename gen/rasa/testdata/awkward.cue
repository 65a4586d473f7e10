// Names and prose that YAML 1.1, Python or Rasa could take for something else.
package awkward

// The tests look for this, unchanged, in all that Rasa reads.
_prose: "no: @tool.x @memory.project.on\n:::\n---\n\"\"\" \\n # 'x' $HOME \u2028\u0085\t%s é 🙂 end"

name:    "awkward"
service: "No: \"Bank\" & Co."

tiers: ["no", "on", "null", "class"]

stages: [
	{name: "y", on: "lookup"},
	{name: "off", on: "confirmation", tier: "on"},
	{name: "null", on: "verification", tier: "null"},
]

factors: {
	"yes": {grants: "null", about: _prose, ask: "12:30", digits: 4}
	"import": {grants: "class", sent: true, ask: "08"}
}

fields: {
	"on": {type: "bool", speak: "always", memory: "always"}
	"from": {about: _prose, why: "WHY", cites: ["CITES"], speak: "y", memory: "off"}
	"no": {values: ["no", "08", "02142", "12:30", " x", "~", _prose], speak: "off", memory: "off"}
	"null": {type: "list", speak: "off", memory: "off"}
	"class": {type: "decimal", speak: "off", memory: "off"}
	answer: {type: "date", speak: "off", memory: "off"}
	secret: {type: "int", speak: "off", memory: "off", masked: true}
	session: {speak: "null"}
}

script: {
	confirm:     "{from}, or not?"
	unavailable: "Open: {on}. Sorry."
}

responses: {
	"no": {stage: "always", text: _prose}
	"true": {stage: "off", text: "{from}, {on}, {null}, {class}, {answer}, {secret}.", otherwise: "Open: {on}. No."}
}

records: "off": {about: _prose, parts: ["no", "class"]}

actions: {
	"return": {
		about:        _prose
		why:          "WHY"
		tier:         "null"
		irreversible: true
		inputs: {
			"if": {about: _prose, ask: _prose, values: ["no", "08"], optional: true}
			"y": {type: "bool", optional: true}
			"context": {type: "int", optional: true}
			"action": {type: "list", optional: true}
			"in": {record: "off", provenance: stated: tier: "null"}
		}
		returns: "def": about: _prose
	}
	return__main: {about: "null", tier: "on", inputs: session: {}}
	project: {about: "$HOME ${HOME}", tier: "no"}
	"no": {about: "08", tier: "on", inputs: answer: {}}
	default_completed: {about: "~", tier: "on"}
	cancel: {about: "\u007f", tier: "on", inputs: why: {about: "\u007f\u0090"}}
	con: {about: "- x", tier: "on"}
}
