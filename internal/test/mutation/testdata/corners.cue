// What the examples lack, so that each kind of cell decides something.
name:    "corners"
service: "Sample Service"

tiers: ["none", "basic", "strong", "top"]

stages: [
	{name: "matched", on: "lookup", say: "Welcome, on this {weather} day."},
	{name: "confirmed", on: "confirmation", say: "Thanks, {first_name}. It is {weather}."},
	{name: "checked", on: "verification", tier: "basic", say: "Your plan is {plan}, {first_name}, and it is {weather}."},
	{name: "trusted", on: "verification", tier: "strong"},
]

factors: {
	long_pin: {grants: "strong", ask: "Your long PIN?"}
	pin: {grants: "basic", ask: "Your PIN?"}
	text_code: {grants: "basic", needs: "none", sent_to: record: "phone", ask: "The code?"}
	app_code: {grants: "strong", needs: "basic", sent: true, ask: "The code in the app?"}
	signature: {grants: "top", needs: "basic", per_action: true, ask: "Your signing word?"}
}

lockout: {attempts: 3, sends: 2}

fields: {
	renewal: {type: "date", speak: "trusted"}
	weather: {speak: "always", memory: "always"}
	first_name: {speak: "matched", memory: "confirmed"}
	plan: {speak: "checked", memory: "checked"}
	flags: {type: "int", speak: "never"}
	paused: {type: "bool", speak: "always"}
	credit: {type: "decimal", speak: "trusted"}
}

script: {
	greet:   "Hello. It is {weather}. How can I help?"
	refused: "Sorry, no."
}

responses: {
	plan: {stage: "checked", text: "You have {plan}, {first_name}, and it is {weather}.", otherwise: "It is {weather} at 9.30.\nAsk again later."}
	vip: {stage: "trusted", text: "You can skip the queue."}
}

records: {
	phone: {}
	address: {parts: ["street", "city"], match: ["street"]}
}

actions: {
	send_leaflet: {
		about: "Post a leaflet."
		tier:  "none"
		inputs: address: {record: "address", provenance: {on_file: tier: "none", stated: tier: "none"}}
		when: {
			flagged: {field: "flags", is: 3, tier: "basic"}
			paused: {field: "paused", is: true, tier: "never"}
			moved: {changed: "phone", within: days: 2, tier: "strong"}
		}
		say: {
			ok:               "{address} it is. A leaflet goes to {address}."
			step_up_required: "To post it to {address}, I need to check who you are."
		}
	}
	show_statement: {
		about: "Read out a statement."
		tier:  "top"
		inputs: {
			plan_name: {values: ["Gold", "Silver"]}
			pages: {type: "int", optional: true, min: 1}
		}
		returns: {total: type: "decimal", lines: type: "list", note: {}}
		when: long: {input: "pages", above: 50, tier: "never"}
		say: {
			ok:               "{first_name}, the total for {plan_name} is {total}."
			step_up_required: "For {plan_name} I need your signature."
		}
	}
	move_line: {
		about:        "Move the line to an address."
		tier:         "basic"
		irreversible: true
		inputs: {
			address: {record: "address", provenance: {on_file: {tier: "basic", cooling_off: days: 3}, stated: tier: "strong"}}
			on: {type: "date", min: "2030-01-01"}
			keep_number: {type: "bool", optional: true}
		}
		returns: engineer: {}
		when: {
			flagged: {field: "flags", is: 3, tier: "top"}
			much_later: {input: "on", above: "2036-01-01", tier: "top"}
			later: {input: "on", above: "2035-01-01", tier: "strong"}
		}
		say: {
			read_back: "I'll move {plan} to {address.city}, {address.street} on {on}. It is {weather}. Same number: {keep_number}. All right?"
			ok:        "{engineer} will move {plan}. The reference is {reference}."
		}
	}
	close_line: {
		about:        "Close the line."
		tier:         "top"
		irreversible: true
		inputs: phone: {record: "phone", provenance: on_file: tier: "top"}
	}
}
