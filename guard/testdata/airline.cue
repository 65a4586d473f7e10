name:      "airline"
service:   "Sample Air"
language:  "en-US"
time_zone: "America/Los_Angeles"
tiers: ["none", "known"]
stages: [
	{name: "matched", on: "lookup"},
	{name: "confirmed", on: "confirmation"},
	{name: "known", on: "verification", tier: "known"},
]
factors: pin: {grants: "known", digits: 4, ask: "Your PIN?"}
fields: {
	first_name: {type: "name", speak: "matched"}
	credit: {type: "money", speak: "known"}
	home_zip: {type: "postcode", speak: "known"}
	booking_code: {type: "code", speak: "known"}
}
script: greet: "Hello. In an emergency, dial 911. How can I help?"
records: {
	trip: {
		parts: ["number", "flown", "fare", "leaves"]
		match: ["number"]
		types: {number: digits: 4, flown: {type: "bool"}, fare: values: ["basic", "flex"], leaves: "time"}
		speak: "known"
		label: "the flight at {leaves}"
	}
	contact: types: value: "phone"
}
actions: {
	refund_trip: {
		about:        "Refunds a trip."
		tier:         "known"
		irreversible: true
		inputs: trip: {record: "trip", provenance: on_file: tier: "known"}
		when: flown: {input: "trip.flown", is: true, tier: "never"}
		when: basic: {input: "trip.fare", is: "basic", tier: "never"}
	}
	book_seat: {
		about:        "Books a seat."
		tier:         "known"
		irreversible: true
		inputs: day: {type: "date", min: today: 0, max: today: 30}
	}
	change_seat: {
		about:        "Changes a seat."
		tier:         "known"
		irreversible: true
		inputs: seat: type: "code"
		say: read_back: "I'll move you to {seat} now. Shall I?"
	}
	find_gate: {about: "Finds the gate.", tier: "known", returns: gate: digits: 2}
	send_text: {
		about:        "Texts a boarding pass."
		tier:         "known"
		irreversible: true
		inputs: contact: {record: "contact", provenance: stated: tier: "known"}
	}
}
