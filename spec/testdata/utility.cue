// An energy supplier that uses each key which the bank does not.
package utility

name:         "utility"
service:      "Brightwell Energy"
service_from: "identified"
time_zone:    "Europe/London"
tiers: ["none", "basic", "checked", "strong"]

stages: [
	{name: "matched", on: "lookup", unless: spoofed: {field: "attestation", not: "A"}},
	{name: "identified", on: "verification", tier: "basic", notice: "This is {service}. Calls are recorded."},
	{name: "checked", on: "verification", tier: "checked"},
]

identifier: parts: {
	account: {digits: 8, ask: "What is your account number?"}
	surname: ask: "And your surname?"
}

factors: {
	postcode: {grants: "basic", type: "code", ask: "What is your postcode?"}
	questions: {
		label:  "security questions"
		grants: "checked"
		needs:  "basic"
		any:    2
		of: {
			born: {type: "date", ask: "What is your date of birth?"}
			sort_code: {digits: 6, ask: "What is your sort code?"}
			last_payment: {type: "decimal", label: "last payment", ask: "How much did you last pay?"}
		}
	}
	sms: {grants: "strong", sent: true, ask: "What is the code?", unless: swapped: {field: "sim_swapped", is: true}}
}

roles: carer: {about: "Someone named to help the customer.", label: "carer"}

fields: {
	attestation: {from: "call", values: ["A", "B", "C"], speak: "never"}
	sim_swapped: {type: "bool", speak: "never"}
	confidential: {type: "bool", speak: "never"}
	tariff: {label: "price plan", speak: "identified"}
	balance: {type: "decimal", speak: "checked", roles: ["self", "carer"]}
	needs: {speak: "checked", unless: private: {field: "confidential", is: true}}
}

records: {
	mobile: types: value: "phone"
	meter: {parts: ["serial"], types: serial: "code"}
	visit: {
		parts: ["id", "day", "engineer", "status"]
		match: ["day"]
		types: day: "date", types: status: values: ["booked", "moved", "done"]
		optional: ["engineer"]
		speak: "checked"
		label: "the visit on {day}, by {engineer}"
		roles: ["self", "carer"]
	}
}

handoff: {to: "tel:+15550199", say: "Putting you through.", skill: "transfer"}

actions: {
	report_leak: {
		about:        "Report a smell of gas."
		tier:         "none"
		protective:   true, roles: ["self"]
		irreversible: true
		inputs: meter: {record: "meter", provenance: on_file: tier: "none"}
		say: noted: "An engineer is on the way."
	}
	list_visits: {
		about: "Read out the booked visits."
		tier:  "checked"
		returns: visits: {record: "visit", many: true}
	}
	cancel_visit: {
		about:        "Cancel a visit."
		tier:         "checked"
		irreversible: true
		roles: ["self", "carer"]
		inputs: visit: {record: "visit", provenance: on_file: tier: "checked"}
		when: gone: {input: "visit.status", not: ["booked", "moved"], tier: "never", say: "That visit is over."}
	}
	pay: {
		about:        "Pay the bill."
		label:        "make a payment"
		tier:         "checked"
		irreversible: true
		repeatable:   true
		inputs: {
			amount: {type: "decimal", places: 2, max: field: "balance"}
			day: {type: "date", min: today: 0, max: today: 30}
		}
		when: {
			daily: {total: "amount", per: days: 1, above: 2000, tier: "never"}
			risky: {all: [{input: "amount", above: 250}, {changed: "mobile", within: days: 7}], tier: "strong"}
		}
	}
}
