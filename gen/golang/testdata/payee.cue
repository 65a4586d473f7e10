// A stated record with two numbers side by side, rules on whether it is new, and a quoted request that a total stops from being repeated.
name:     "payee"
service:  "Sample Bank"
language: "en-GB"
tiers: ["none", "checked", "strong"]
stages: [{name: "checked", on: "verification", tier: "checked"}]
identifier: digits: 6
script: identify:   "What is your customer number?"
factors: pin: {grants: "checked", digits: 4, ask: "What is your PIN?"}
factors: code: {grants: "strong", needs: "checked", sent: true, digits: 6, ask: "What is the code?"}
handoff: to: "tel:+441632960000"
exits: fraud: {
	phrases: ["been scammed"]
	say:             "I'm putting you through to our fraud team."
	then:            "transfer"
	transfer_failed: "Please hang up and call 159, or +44 1632 960001."
}
records: payee: {
	parts: ["sort_code", "number", "holder"]
	match: ["sort_code", "number"]
	types: {sort_code: digits: 6, number: digits: 8, holder: "name"}
}
actions: pay: {
	about:        "Send money to someone."
	tier:         "checked"
	irreversible: true
	inputs: amount: {type: "money", ask: "How much?"}
	inputs: payee: {record: "payee", ask: "Who is it for?", provenance: {on_file: tier: "checked", stated: tier: "checked"}}
	when: new_payee: {stated: "payee", notice: "If anyone told you to make this payment, it may be a scam."}
	when: large_and_new: {all: [{stated: "payee"}, {input: "amount", above: 500}], tier: "strong"}
	say: read_back: "I'll send {amount} to {payee}. Is that right?"
}
actions: send_abroad: {
	about:        "Send money to the customer's own account abroad."
	tier:         "checked"
	irreversible: true
	repeatable:   true
	inputs: amount: {type: "money", ask: "How much?"}
	quote: fee: type: "money"
	when: daily: {total: "amount", per: days: 1, above: 2000, tier: "never"}
}
