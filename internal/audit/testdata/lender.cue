name:     "lender"
service:  "Sample Loans"
language: "en-GB"
tiers: ["none", "known", "strong"]
stages: [{name: "known", on: "verification", tier: "known", notice: "This call is about a debt."}]
identifier: digits: 4
factors: {
	pin: {grants: "known", digits: 4, ask: "What is your PIN?", label: "PIN"}
	code: {grants: "strong", sent: true, digits: 6, ask: "What is the code?"}
}
lockout: attempts: 2
fields: balance: {type: "decimal", speak: "known"}
actions: pay: {
	about:        "Take a payment."
	label:        "make a payment"
	tier:         "known"
	irreversible: true
	inputs: amount: {type: "decimal", label: "amount", ask: "How much?"}
	when: large: {input: "amount", above: 100, tier: "strong"}
	when: huge: {input: "amount", above: 1000, tier: "never"}
	say: read_back: "I'll take {amount}. Is that what you want?"
}
handoff: to: "tel:+441632960999"
