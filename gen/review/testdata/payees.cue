// Rules on whether a payee is new.
name:     "payees"
service:  "Sample Bank"
language: "en-GB"
tiers: ["none", "checked"]
stages: [{name: "checked", on: "verification", tier: "checked"}]
factors: pin: {grants: "checked", digits: 4, ask: "What is your PIN?"}
handoff: to: "tel:+441632960000"
records: payee: parts: ["name", "account"]
_payee: {record: "payee", label: "payee", provenance: on_file: tier: "checked"}
actions: pay: {
	about:        "Send money to someone."
	tier:         "checked"
	irreversible: true
	inputs: amount: type: "money"
	inputs: payee: _payee & {provenance: stated: tier: "checked"}
	when: large_and_new: {all: [{stated: "payee"}, {input: "amount", above: 500}], tier: "never"}
	say: read_back: "I'll send {amount} to {payee}. Is that right?"
}
actions: split: {
	about: "Share a bill between two payees."
	tier:  "checked"
	inputs: first: _payee & {provenance: stated: tier: "checked"}
	inputs: second: _payee
	when: new_first: {stated: "first", tier: "never", say: "Please add that payee in our app first."}
}
exits: emergency: then: "transfer"
