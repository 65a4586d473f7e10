// The spec behind the tests of records, roles, conditions and the rest.
package clinic

name:    "clinic"
service: "Sample Clinic"
tiers: ["none", "low", "checked", "high", "approved"]
stages: [
	{name: "matched", on: "lookup", unless: spoofed: {field: "attestation", not: "A"}},
	{name: "confirmed", on: "confirmation", tier: "low"},
	{name: "verified", on: "verification", tier: "checked"},
]
identifier: parts: {
	surname: ask: "Your surname?"
	born: {type: "date", ask: "Your date of birth?"}
}
factors: {
	questions: {
		grants: "checked"
		any:    2
		of: {
			postcode: {type: "code", ask: "Your postcode?"}
			joined: {type: "date", ask: "When did you join?"}
			last_payment: {type: "decimal", ask: "Your last payment?"}
		}
	}
	sms: {grants: "high", needs: "checked", digits: 6, sent: true, ask: "The code?", unless: swapped: {field: "sim_swapped", is: true}}
	approval: {grants: "approved", needs: "checked", digits: 6, sent: true, per_action: true, ask: "The approval code?"}
}
lockout: attempts: 2
roles: parent: about: "A parent of a young patient."
handoff: {to: "tel:+15550199", say: "Putting you through."}
fields: {
	first_name: {speak: "matched", memory: "confirmed"}
	attestation: {from: "call", values: ["A", "B"], speak: "never"}
	sim_swapped: {type: "bool", speak: "never"}
	confidential: {type: "bool", speak: "never"}
	medicines: {speak: "verified", roles: ["self", "parent"], unless: confidential: {field: "confidential", is: true}}
	balance: {type: "decimal", speak: "verified", roles: ["self", "parent"]}
	doctor: {speak: "verified", memory: "verified"}
}
records: {
	appointment: {
		parts: ["id", "day", "time", "room", "status"]
		match: ["day"]
		types: day: "date"
		optional: ["room"]
		speak: "verified"
		label: "{day} at {time}"
		roles: ["self", "parent"]
	}
	card: {types: value: "digits", speak: "verified", label: "the card ending {value}", roles: ["self", "parent"]}
	address: {parts: ["line", "town", "note"], match: ["line"], optional: ["note"]}
}
actions: {
	list: {
		about: "Lists appointments."
		tier:  "checked"
		roles: ["self", "parent"]
		returns: appointments: {record: "appointment", many: true}
	}
	cancel: {
		about:        "Cancels an appointment."
		label:        "cancel an appointment"
		tier:         "checked"
		irreversible: true
		roles: ["self", "parent"]
		inputs: appointment: {record: "appointment", provenance: on_file: tier: "checked"}
		when: gone: {input: "appointment.status", not: "booked", tier: "never", say: "That one is gone."}
	}
	pay: {
		about:        "Pays a bill."
		tier:         "checked"
		irreversible: true
		repeatable:   true
		roles: ["self", "parent"]
		inputs: amount: {type: "decimal", max: field: "balance"}
		when: daily: {total: "amount", per: days: 1, above: 2000, tier: "never", say: "That is over your daily limit."}
	}
	book: {
		about: "Books a visit."
		tier:  "checked"
		inputs: on: {type: "date", min: today: 0, max: today: 30}
		when: soon: {all: [{input: "on", below: "2030-01-03"}, {changed: "card", within: days: 7}], tier: "high"}
	}
	post_notes: {
		about: "Posts the patient's notes."
		tier:  "checked"
		inputs: address: {record: "address", provenance: {on_file: tier: "high", stated: tier: "high"}}
	}
	consent: {
		about: "Consents to a child's treatment."
		tier:  "approved"
		roles: ["parent"]
	}
	block_card: {
		about:      "Stops a lost card."
		protective: true
		tier:       "none"
		roles: ["self", "parent"]
		inputs: card: {record: "card", ask: "Which card?", provenance: on_file: tier: "none"}
	}
	stop_contact: {about: "Stops calls and texts.", protective: true, tier: "none"}
	report_hazard: {
		about:      "Reports a hazard at an address."
		roles: ["self"]
		protective: true
		tier:       "none"
		inputs: address: {record: "address", provenance: {on_file: tier: "none", stated: tier: "none"}}
	}
}
