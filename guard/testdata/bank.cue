// The spec behind the runtime's examples.
package bank

name:    "bank"
service: "Sample Bank"
tiers: ["none", "low", "medium", "high", "approved"]
stages: [
	{name: "matched", on: "lookup"},
	{name: "confirmed", on: "confirmation", tier: "low", say: "This call is recorded."},
	{name: "verified", on: "verification", tier: "medium", say: "You have {balance} this {time_of_day}."},
]
factors: {
	passphrase: {grants: "medium", ask: "Your passphrase?"}
	pin: {grants: "medium", digits: 4, ask: "Your PIN?"}
	code: {grants: "high", sent_to: {record: "phone", cooling_off: days: 2}, ask: "The code?"}
	approval: {grants: "approved", sent: true, per_action: true, needs: "medium", ask: "The approval code?"}
}
lockout: {attempts: 3, sends: 2, lasts: minutes: 20}
idle: hours: 1
fields: {
	customer_name: {speak: "matched", memory: "confirmed"}
	account_id: {speak: "never", memory: "confirmed", masked: true}
	balance: {type: "decimal", speak: "verified"}
	standing: {values: ["open", "frozen"], speak: "never"}
	time_of_day: {speak: "always", memory: "always"}
}
script: {
	greet:      "Hello."
	confirm:    "Is this {customer_name} this {time_of_day}, or someone else?"
	repeat:     "Again: {customer_name}, or not?"
	thanks:     "Thanks."
	closed:     "Not on this call."
	retry:      "Wrong."
	locked_out: "Locked."
	ok:         "Done."
	duplicate:  "Done before."
	refused:    "No."
}
responses: welcome: {stage: "confirmed", text: "{customer_name}, good {time_of_day}.", otherwise: "Welcome."}
records: {
	card: {}
	phone: {}
	address: {parts: ["line", "city", "postcode"], match: ["line", "postcode"]}
}
actions: {
	order_leaflet: {
		about: "Posts a leaflet."
		tier:  "none"
		when: {
			frozen: {field: "time_of_day", is: "night", tier: "never"}
			moved: {changed: "address", within: days: 30, tier: "high"}
		}
	}
	statement: {
		about: "Reads out payments."
		tier:  "medium"
		returns: {payments: type: "list", balance: type: "decimal"}
		say: refused: "No statement this {time_of_day}."
	}
	reissue: {
		about:        "Posts a new card."
		tier:         "medium"
		irreversible: true
		inputs: {
			card: {record: "card", provenance: on_file: tier: "medium"}
			address: {
				record: "address"
				provenance: {
					on_file: {tier: "medium", cooling_off: days: 7}
					stated: tier:  "high"
					unknown: tier: "high"
				}
			}
		}
		say: read_back: "{customer_name}: post {card} to {address.line}, {address.postcode}?"
	}
	pay: {
		about:        "Sends money."
		tier:         "medium"
		irreversible: true
		once_per: minutes: 10
		inputs: {
			amount: {type: "decimal", min: 0.01, max: 5000}
			reference: optional: true
		}
		returns: balance: type: "decimal"
		when: {
			large: {input: "amount", above: 100, tier: "approved"}
			frozen: {field: "standing", is: "frozen", tier: "never"}
		}
		declines: no_funds: "You lack {amount}, and have {balance}."
	}
}
