// A bank's payment, with a check of the payee's name and a warning about scams.
name:     "payments"
service:  "Sample Bank"
language: "en-GB"
tiers: ["none", "checked", "approved"]
stages: [{name: "checked", on: "verification", tier: "checked"}]
identifier: digits: 6
factors: {
	pin: {grants: "checked", digits: 4, ask: "Please enter your PIN."}
	code: {grants: "approved", sent: true, per_action: true, digits: 6, ask: "Please enter the code that I've texted you."}
}
actions: pay: {
	about:        "Send money to someone."
	tier:         "approved"
	irreversible: true
	inputs: {
		amount: type: "money"
		name: {type: "name", ask: "What is the name on their account?"}
		account: {digits: 8, ask: "What is their account number?"}
		purpose: {values: ["bill", "family", "investment"], ask: "Is it for a bill, for family, or an investment?"}
	}
	quote: name_check: values: ["match", "close", "different"]
	when: {
		investing: {input: "purpose", is: "investment", notice: "Most investment offers by phone are scams."}
		close: {quote: "name_check", is: "close", notice: "The name on that account is not quite {name}."}
		different: {quote: "name_check", is: "different", tier: "never", say: "That account does not belong to {name}, so I won't send it."}
	}
	say: read_back: "I'll send {amount} to {name}, account {account}, under {purpose}. Is that right?"
}
