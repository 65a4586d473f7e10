// Both this release and the last one must accept this spec.
package payments

name:    "payments"
service: "Sample Payments"

tiers: ["none", "checked"]
stages: [{name: "verified", on: "verification", tier: "checked"}]

identifier: digits: 6
factors: pin: {grants: "checked", digits: 4, ask: "What is your PIN?"}
lockout: {attempts: 2, lasts: hours: 1}

actions: pay: {
	about:        "Sends money."
	tier:         "checked"
	irreversible: true
	inputs: amount: {type: "decimal", min: 1, max: 5}
	when: daily: {total: "amount", per: days: 1, above: 8, tier: "never"}
}
