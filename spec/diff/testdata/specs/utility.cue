// It has each key that the other specs lack, one to a line, for the tests to edit.
name:         "utility"
service:      "Sample Power"
service_from: "confirmed"
tiers: ["none", "low", "medium", "high"]
stages: [
	{name: "matched", on: "lookup", unless: spoofed: {field: "attestation", not: "A"}},
	{name: "confirmed", on: "confirmation", tier: "low", notice: "This call is about a debt."},
	{name: "verified", on: "verification", tier: "medium"},
]
identifier: parts: account: {digits: 8, ask: "What is your account number?"}
identifier: parts: surname: ask: "And your surname?"
handoff: {to: "tel:+15550199", say: "One moment.", skill: "put_through"}
roles: carer: {about: "A carer.", label: "a carer"}
roles: lawyer: about: "A lawyer."

factors: questions: {
	grants: "medium"
	label:  "your questions"
	any:    2
	of: born: {type: "date", ask: "When were you born?"}
	of: postcode: {type: "code", ask: "What is your postcode?"}
	of: payment: {type: "decimal", ask: "How much did you last pay?"}
}
factors: sms: {grants: "high", sent: true, digits: 6, ask: "What is the code?"}
factors: sms: unless: swapped: {field: "sim_swapped", is: true}

fields: {
	first_name: speak: "matched"
	attestation: {from: "call", values: ["A", "B", "C"], speak: "never"}
	sim_swapped: {type: "bool", speak: "never"}
	confidential: {type: "bool", speak: "never"}
	balance: {type: "decimal", speak: "verified", label: "amount owed", roles: ["self", "carer", "lawyer"]}
	credit: {type: "decimal", speak: "verified", roles: ["self", "carer"]}
	needs: speak: "verified"
	needs: unless: private: {field: "confidential", is: true}
}

records: mobile: {}
records: card: {parts: ["last_four", "brand"], match: ["last_four"], types: last_four: "digits", speak: "verified", label: "the card ending {last_four}"}
records: visit: {
	parts: ["day", "room", "status"]
	match: ["day"]
	types: day: "date"
	speak: "confirmed"
	label: "the visit on {day}"
	roles: ["self", "carer"]
}

actions: pay: {
	about:        "Pay a bill."
	label:        "pay a bill"
	tier:         "medium"
	irreversible: true
	inputs: amount: {type: "decimal", max: field: "balance"}
	inputs: on: {type: "date", min: today: 0, max: today: 30}
	when: daily: {total: "amount", per: days: 1, above: 2000, tier: "never", say: "That is over the limit."}
	when: weekly: {total: "amount", per: days: 7, above: 5000, tier: "never"}
	when: risky: {all: [{input: "amount", above: 250}, {changed: "mobile", within: days: 7}], tier: "high"}
	when: tiny: {input: "amount", below: 5, tier: "high"}
}
actions: cancel: {
	about: "Cancel a visit."
	tier:  "medium", roles: ["self", "carer"]
	inputs: visit: {record: "visit", provenance: {on_file: tier: "medium", stated: tier: "high"}}
	when: gone: {input: "visit.status", not: "booked", tier: "high"}
}
actions: next_visit: {about: "Tell the next visit.", tier: "low", returns: next: {record: "visit"}}
actions: cards: {about: "Check a card.", tier: "low", inputs: card: {record: "card", provenance: on_file: tier: "low"}}
actions: stop_card: {about: "Stop a card.", tier: "none", protective: true, roles: ["self"], inputs: card: {record: "card", provenance: on_file: tier: "none"}}
actions: stop_calls: {about: "Stop calling.", protective: true, tier: "none"}
