name:    "library"
service: "Sample Library"

tiers: ["none", "member", "strong"]
stages: [
	{name: "matched", on: "lookup"},
	{name: "confirmed", on: "confirmation"},
	{name: "checked", on: "verification", tier: "member"},
]
factors: {
	pin: {grants: "member", digits: 4, ask: "Please enter your PIN."}
	code: {grants: "strong", digits: 6, sent_to: {record: "email", cooling_off: days: 2}, ask: "Please enter the code."}
}
fields: {
	first_name: {speak: "matched", memory: "confirmed"}
	fines: {type: "decimal", speak: "checked"}
	barred: {type: "bool", speak: "never"}
}
records: email: {}
actions: pay_fine: {
	about:        "Pay a fine."
	tier:         "member"
	irreversible: true
	inputs: amount: {type: "decimal", min: 1, max: 200}
	when: {
		large: {input: "amount", above: 50, tier: "strong"}
		barred: {field: "barred", is: true, tier: "never"}
	}
}
