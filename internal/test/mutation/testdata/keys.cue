// The uses of records, checks, conditions and roles that no example has.
name:    "keys"
service: "Sample Energy"
tiers: ["none", "named", "checked", "strong"]
stages: [
	{name: "matched", on: "lookup", unless: moved: {changed: "phone", within: days: 3}},
	{name: "confirmed", on: "confirmation", tier: "named", notice: "This call is recorded, {first_name}."},
	{name: "checked", on: "verification", tier: "checked"},
]
identifier: {
	grants: "named"
	parts: {postcode: {type: "code", ask: "Postcode?"}, paid: {type: "decimal", ask: "Last payment?"}}
}
factors: {
	facts: {grants: "checked", of: {email: {type: "email", ask: "E-mail?"}, phone: {type: "phone", ask: "Phone?"}}}
	born: {grants: "checked", type: "date", ask: "Born?", unless: young: {field: "age", below: 18}}
	code: {
		grants: "strong", digits: 4, ask: "Code?", sent_to: record: "phone"
		unless: risky: all: [{field: "risk", above: 70}, {changed: "phone", within: days: 2}]
	}
}
roles: {carer: about: "A carer.", landlord: about: "A landlord."}
fields: {
	first_name: speak: "matched"
	age: {type: "int", speak: "never"}
	risk: {from: "call", type: "int", speak: "never"}
	abroad: {from: "call", type: "bool", speak: "never"}
	queued: {from: "call", type: "date", speak: "always"}
	least: {type: "decimal", speak: "checked"}
	tariff: {values: ["fixed", "variable", "prepaid"], speak: "checked", roles: ["self", "landlord"]}
	needs: {speak: "checked", memory: "checked", roles: ["self", "carer"], unless: private: {field: "tariff", is: ["variable", "prepaid"]}}
}
records: {
	phone: types: value: "phone"
	meter: {
		parts: ["serial", "read", "units", "note"]
		match: ["serial"]
		types: {serial: "code", read: "date", units: "decimal"}
		optional: ["note"]
		speak: "checked"
		label: "meter {serial}, at {units}"
		roles: ["self", "landlord"]
	}
}
handoff: {to: "tel:+15550100", skill: "transfer"}
actions: {
	report_leak: {about: "Report a leak.", tier: "none", protective: true, irreversible: true, inputs: place: ask: "Where?"}
	stop_meter: {
		about: "Stop a meter.", tier: "none", protective: true, roles: ["self"], irreversible: true
		inputs: meter: {record: "meter", provenance: on_file: tier: "none"}
		when: idle: {input: "meter.units", below: 10, tier: "never"}
	}
	main_meter: {
		about: "Hear the main meter.", tier: "checked", roles: ["landlord"]
		returns: {meter: record: "meter", count: type: "int"}
		when: away: {field: "abroad", is: true, tier: "strong", say: "You are abroad."}
		say: ok: "It is {meter}, of {count}."
	}
	move_meter: {
		about: "Move a meter.", tier: "checked"
		inputs: meter: {record: "meter", provenance: {on_file: tier: "checked", stated: tier: "strong"}}
	}
	top_up: {
		about: "Top up.", tier: "checked", irreversible: true, roles: ["self", "carer"]
		inputs: {units: {type: "int", min: 1, max: 40}, rate: {type: "decimal", places: 3}}
		when: weekly: {all: [{total: "units", per: days: 7, above: 100}, {field: "tariff", not: ["prepaid", "fixed"]}], tier: "strong"}
	}
	pay: {
		about: "Pay.", tier: "checked"
		inputs: {amount: {type: "decimal", min: field: "least"}, tip: {type: "decimal", places: 0}}
		when: middling: {all: [{input: "amount", above: 2000}, {input: "amount", below: 3000}], tier: "strong"}
	}
}
