// A payee check, whose backend gives the name on the account only for a close match.
name:     "payee_check"
service:  "Sample Bank"
language: "en-GB"
tiers: ["none", "checked"]
stages: [{name: "checked", on: "verification", tier: "checked"}]
identifier: digits: 6
factors: pin: {grants: "checked", digits: 4, ask: "Please enter your PIN."}
actions: pay: {
	about:        "Send money to someone."
	label:        "make a payment"
	tier:         "checked"
	irreversible: true
	inputs: amount: {type: "money", ask: "How much?"}
	inputs: payee: {type: "name", ask: "Who is it for?"}
	quote: {check: values: ["match", "close"], held_by: type: "name"}
	when: close: {quote: "check", is: "close", notice: "That account is in the name of {held_by}."}
	say: read_back: "I'll send {amount} to {payee}. Is that what you'd like me to do?"
}
