// Each type that a question can compare, in an identifier, a choice of questions and a per-action factor.
name:     "compared"
service:  "Sample Service"
language: "en-GB"
tiers: ["none", "known", "approved"]
stages: [{name: "known", on: "verification", tier: "known"}]
identifier: parts: {
	account: {digits: 6, ask: "What is your account number?"}
	name: {field: "full_name", ask: "What is your name?"}
}
fields: {
	full_name: {type: "name", speak: "known"}
	postcode: {type: "postcode", speak: "known"}
	pet: {type: "name", speak: "never"}
	born: {type: "date", speak: "never"}
	paid: {type: "money", speak: "never"}
	meter: {type: "code", speak: "never"}
	card: {digits: 4, speak: "never"}
	flagged: {type: "bool", speak: "never"}
}
factors: questions: {
	grants: "known"
	any:    2
	of: {
		postcode: {field: "postcode", ask: "What is your postcode?"}
		pet: {field: "pet", ask: "What was your first pet called?"}
		born: {field: "born", ask: "What is your date of birth?"}
		paid: {field: "paid", ask: "How much did you last pay?"}
	}
	unless: flagged: {field: "flagged", is: true}
}
factors: approval: {
	grants:     "approved"
	needs:      "known"
	per_action: true
	of: {
		meter: {field: "meter", ask: "What is your meter's number?"}
		card: {field: "card", ask: "What are the last four digits of your card?"}
	}
}
actions: close: {about: "Close the account.", label: "close the account", tier: "approved", irreversible: true}
