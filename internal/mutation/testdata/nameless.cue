// No name to ask about, and a per-action code that a caller may try first.
name:    "nameless"
service: "Sample Service"

tiers: ["none", "basic", "strong"]

stages: [
	{name: "matched", on: "lookup"},
	{name: "checked", on: "verification", tier: "basic"},
]

factors: {
	pin: {grants: "basic", ask: "Your PIN?"}
	request_code: {grants: "strong", needs: "none", sent: true, per_action: true, ask: "The code for this request?"}
	request_word: {grants: "basic", per_action: true, ask: "Your signing word?"}
}

lockout: attempts: 2

fields: plan: {speak: "checked"}

actions: pay: {
	about:        "Make a payment."
	tier:         "basic"
	irreversible: true
	inputs: amount: type: "int"
	when: large: {input: "amount", above: 100, tier: "strong"}
}
