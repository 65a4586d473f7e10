// An energy supplier, with a direct-debit guarantee and a gas emergency.
name:     "energy"
service:  "Sample Energy"
language: "en-GB"
tiers: ["none", "checked"]
stages: [{name: "checked", on: "verification", tier: "checked"}]
identifier: digits: 6
factors: pin: {grants: "checked", digits: 4, ask: "Please enter your PIN."}
script: notice: "This call is recorded."
handoff: to: "tel:+441632960100"
exits: gas: {
	about: "The caller smells gas, or fears a leak."
	phrases: ["smell gas", "gas leak"]
	say:  "Open the windows and leave the house. I'm putting you through."
	then: "transfer"
	to:   "tel:+441632960111"
}
actions: direct_debit: {
	about:        "Set up a monthly direct debit."
	label:        "set up a direct debit"
	tier:         "checked"
	irreversible: true
	inputs: day: {type: "int", min: 1, max: 28, ask: "On which day of the month?"}
	quote: monthly: {type: "money", label: "monthly amount"}
	notice: "You are protected by the Direct Debit Guarantee."
}
