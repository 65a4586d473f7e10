// A gas supplier, with no hand-off. Anyone may report a leak, or have a lost top-up card stopped.
package utility

name:     "utility"
service:  "Sample Gas"
language: "en-GB"

tiers: ["none", "claimed", "checked"]

stages: [
	{name: "matched", on: "lookup"},
	{name: "confirmed", on: "confirmation", tier: "claimed"},
	{name: "checked", on: "verification", tier: "checked"},
]

identifier: {type: "digits", digits: 6}
factors: pin: {grants: "checked", digits: 4, ask: "What is your PIN?"}
lockout: attempts: 2

fields: {
	first_name: {speak: "matched", memory: "confirmed"}
	balance: {type: "decimal", speak: "checked"}
}

records: card: {about: "The last four digits of the top-up card.", types: value: "digits"}
records: address: {parts: ["street"], speak: "checked", label: "{street}"}

_safety: "An engineer is on the way. Open the windows, don't touch any switches, and wait outside."

actions: {
	report_leak: {
		about:      "Emergency - report a smell of gas."
		tier:       "none"
		protective: true
		inputs: place: ask: "Where can you smell gas?"
		say: {ok: _safety, noted: _safety}
	}
	read_meter: {
		about: "Have a meter read."
		tier:  "checked"
		inputs: address: {record: "address", ask: "What is the address?", provenance: {on_file: tier: "checked", stated: tier: "checked"}}
	}
	stop_card: {
		about:        "Stop a lost top-up card."
		tier:         "none"
		protective:   true
		irreversible: true
		inputs: card: {record: "card", provenance: on_file: tier: "none"}
		say: read_back: "I'll stop the card ending {card}. Shall I go ahead?"
	}
}
