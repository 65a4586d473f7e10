// The spec behind the saved calls in this folder.
package bank

name:     "bank"
service:  "Sample Bank"
language: *"en" | "en-US"
tiers: ["none", "low", "medium", "high", "approved"]
stages: [
	{name: "matched", on: "lookup"},
	{name: "confirmed", on: "confirmation", tier: "low", say: "Thank you, {customer_name}. What can I do for you?"},
	{name: "verified", on: "verification", tier: "medium"},
]
factors: {
	passphrase: {grants: "medium", ask: "What is your passphrase?"}
	code: {grants: "high", sent: true, digits: 6, ask: "I've sent you a code. What is it?"}
	pin: {grants: "high", needs: "medium", digits: 4, ask: "What is your PIN?"}
	approval: {grants: "approved", sent: true, per_action: true, needs: "medium", digits: 6, ask: "I've sent a code for this payment. What is it?"}
}
lockout: attempts: 2
fields: {
	customer_name: {speak: "matched", memory: "confirmed"}
	balance: {type: "decimal", speak: "verified"}
	account_id: {speak: "never", memory: "confirmed", masked: true}
}
records: {
	card: about: "The last four digits of the card."
	address: {parts: ["line1", "city", "postcode"], match: ["line1", "postcode"]}
}
actions: {
	view_transactions: {
		about: "Reads out recent payments."
		tier:  "medium"
		returns: transactions: type: "list"
	}
	reissue_card: {
		about:        "Posts a new card."
		tier:         "medium"
		irreversible: true
		inputs: {
			card: {record: "card", provenance: on_file: tier: "medium"}
			address: {record: "address", provenance: {on_file: {tier: "medium", cooling_off: days: 7}, stated: tier: "high"}}
		}
	}
	pay: {
		about:        "Pays a bill."
		tier:         "medium"
		irreversible: true
		inputs: {
			amount: {type: "decimal", max: 5000, ask: "How much?"}
			day: {type: "date", optional: true, ask: "Would you like it paid on a later day?"}
		}
		when: large: {input: "amount", above: 1000, tier: "approved"}
		say: read_back: "I'll pay {amount} dollars, on {day}. Shall I go ahead?"
	}
}
