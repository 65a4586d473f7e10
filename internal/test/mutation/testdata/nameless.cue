// No name to ask about, and a per-action code that a caller may try first.
name:    "nameless"
service: "Sample Service"

tiers: ["none", "basic", "strong"]

stages: [
	{name: "matched", on: "lookup"},
	{name: "checked", on: "verification", tier: "basic"},
	{name: "trusted", on: "verification", tier: "strong"},
]

factors: {
	pin: {grants: "basic", ask: "Your PIN?"}
	long_pin: {grants: "strong", needs: "basic", ask: "Your long PIN?"}
	app_code: {grants: "basic", needs: "none", sent: true, ask: "The code in the app?"}
	request_code: {grants: "strong", needs: "none", sent: true, per_action: true, ask: "The code for this request?"}
	request_word: {grants: "basic", per_action: true, ask: "Your signing word?"}
}

lockout: attempts: 2

fields: {
	plan: {speak: "checked", memory: "trusted"}
	reference: {speak: "always"}
	offer: {speak: "always"}
}

actions: pay: {
	about:        "Make a payment."
	tier:         "basic"
	irreversible: true
	inputs: amount: type: "int"
	when: large: {input: "amount", above: 100, tier: "strong"}
}

// Outside its ok line, the name of a return is a field's, and so is "reference".
actions: next_offer: {
	about: "Say what the next offer is."
	tier:  "basic"
	returns: offer: {}
	say: refused: "Not while {reference} is on {offer}."
}
