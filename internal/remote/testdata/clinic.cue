// A spec that needs every path and every key of the backend.
name:    "clinic"
service: "Sample Clinic"
tiers: ["none", "low", "basic", "strong"]
stages: [
	{name: "matched", on: "lookup", unless: spoofed: {field: "attestation", not: "A"}},
	{name: "confirmed", on: "confirmation", tier: "low"},
	{name: "identified", on: "verification", tier: "basic"},
]
identifier: parts: {
	name: ask: "What is your name?"
	born: {type: "date", ask: "And your date of birth?"}
}
roles: parent: about: "A parent."
factors: {
	questions: {
		grants: "basic"
		any:    2
		of: {
			pet: ask: "What is your pet called?"
			postcode: {type: "code", ask: "What is your postcode?"}
			last_bill: {type: "decimal", ask: "How much was your last bill?"}
		}
	}
	approval: {grants: "strong", needs: "basic", sent: true, per_action: true, digits: 6, sent_to: record: "mobile", ask: "What is the code?"}
}
fields: {
	attestation: {from: "call", values: ["B", "A"], speak: "never"}
	open_now: {type: "bool", speak: "always", memory: "always"}
	first_name: {speak: "matched"}
}
script: confirm: "Is that {first_name}, or someone else?"
records: mobile: types: value: "phone"
records: visit: {
	parts: ["id", "day", "room", "status"]
	match: ["day"]
	types: day: "date"
	optional: ["room"]
	speak: "identified"
	label: "the visit on {day}"
	roles: ["self", "parent"]
}
handoff: {to: "tel:+15550142", say: "I'll put you through."}
actions: list: {
	about: "Hear the coming visits."
	tier:  "basic"
	roles: ["self", "parent"]
	returns: visits: {record: "visit", many: true}
	returns: next: record: "visit"
	say: ok: "There is {visits}. The next is {next}."
}
actions: move: {
	about:        "Move a visit."
	tier:         "basic"
	irreversible: true
	roles: ["self", "parent"]
	inputs: {
		visit: {record: "visit", provenance: on_file: tier: "basic"}
		day: type: "date"
		fee: type: "decimal"
		note: optional: true
	}
	when: gone: {input: "visit.status", not: "booked", tier: "never"}
	when: dear: {input: "fee", above: 100, tier: "strong"}
}
