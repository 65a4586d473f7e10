name:     "rounds"
service:  "Sample Service"
language: "en-GB"
tiers: ["none", "known"]
stages: [{name: "known", on: "verification", tier: "known"}]
identifier: digits: 6
fields: {
	postcode: {type: "postcode", speak: "never"}
	full_name: {type: "name", speak: "never"}
	born: {type: "date", speak: "never"}
	flagged: {type: "bool", speak: "never"}
}
factors: questions: {
	grants: "known"
	of: {
		postcode: {field: "postcode", ask: "What is your postcode?"}
		name: {field: "full_name", ask: "What is your full name?"}
		born: {field: "born", ask: "What is your date of birth?"}
	}
	unless: flagged: {field: "flagged", is: true}
}
