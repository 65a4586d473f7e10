// A gas and electricity supplier. It is larger than any example, and its signed pages must still fit.
name:      "energy"
service:   "Fenwick Energy"
language:  "en-GB"
time_zone: "Europe/London"
tiers: ["none", "named", "checked", "strong"]
stages: [
	{name: "matched", on: "lookup"},
	{name: "confirmed", on: "confirmation", tier: "named"},
	{name: "checked", on: "verification", tier: "checked", notice: "Calls about your account are kept for six years."},
	{name: "strong", on: "verification", tier: "strong"},
]
identifier: parts: {
	account: {digits: 8, ask: "What is your account number?"}
	postcode: {type: "postcode", ask: "And the postcode of the supply?"}
}
roles: {
	nominee: about: "Someone whom the account holder has nominated."
	landlord: about: "The owner of the property."
}
factors: {
	questions: {
		label: "security questions"
		grants: "checked"
		any: 2
		of: {
			born: {field: "born", ask: "What is your date of birth?"}
			holder: {field: "full_name", ask: "What is your full name?"}
			last_payment: {field: "last_payment", ask: "How much did you last pay?"}
		}
	}
	text_code: {grants: "strong", sent: true, digits: 6, sent_to: {record: "mobile", cooling_off: days: 3}, ask: "Please enter the code that I've sent.",
		unless: swap: {field: "sim_swapped", is: true}}
}
fields: {
	first_name: {speak: "matched", memory: "confirmed"}
	power_cut: {type: "bool", speak: "always"}
	engineer_visit: {type: "date", speak: "confirmed"}
	balance: {type: "money", speak: "checked", roles: ["self", "nominee"], say: "Your balance is {balance}."}
	tariff: {values: ["fixed", "variable"], speak: "checked", roles: ["self", "nominee", "landlord"]}
	medical_needs: {speak: "strong", why: "It is health data.", cites: ["UK GDPR, article 9"]}
	born: {type: "date", speak: "never"}
	full_name: {type: "name", speak: "never"}
	last_payment: {type: "money", speak: "never"}
	sim_swapped: {type: "bool", speak: "never"}
	vulnerable: {type: "bool", speak: "never"}
	credit: {type: "money", speak: "checked"}
}
records: {
	mobile: {types: value: "phone"}
	bank_account: {parts: ["sort_code", "number"], types: {sort_code: digits: 6, number: digits: 8}}
	top_up_key: {types: value: digits: 5, roles: ["self", "nominee", "landlord"]}
}
handoff: {to: "tel:+15550199", say: "I'll put you through to an adviser."}
script: notice: "This call is recorded."
exits: {
	gas: {about: "The caller smells gas.", phrases: ["smell gas", "gas leak"], say: "Open the windows and leave the house. I'm putting you through.", then: "transfer", to: "tel:+15550111"}
	support: {say: "An adviser will help you with this.", then: "transfer"}
}
actions: {
	submit_reading: {
		label: "give a meter reading"
		about: "Record a meter reading."
		tier: "named"
		roles: ["self", "nominee", "landlord"]
		inputs: reading: {type: "int", max: 99999}
	}
	refund_credit: {
		about: "Refund credit to a bank account."
		tier: "checked"
		irreversible: true
		inputs: amount: {type: "money", max: field: "credit"}
		inputs: bank_account: {record: "bank_account", provenance: {on_file: {tier: "checked", cooling_off: days: 14}, stated: tier: "strong", unknown: tier: "strong"}}
		when: large: {input: "amount", above: 500, tier: "strong", notice: "If someone has told you to ask for this refund, hang up."}
		when: weekly: {total: "amount", per: days: 7, above: 1500, tier: "never"}
	}
	switch_tariff: {
		about: "Move to another tariff."
		tier: "checked"
		irreversible: true
		roles: ["self", "nominee"]
		inputs: new_tariff: values: ["fixed", "variable"]
		quote: {exit_fee: type: "money", starts: type: "date"}
		notice: "You can cancel within 14 days."
		when: vulnerable: {field: "vulnerable", is: true, tier: "never", exit: "support"}
		when: costly: {quote: "exit_fee", above: 100, tier: "strong"}
	}
	change_mobile: {
		about: "Change the mobile number."
		tier: "strong"
		irreversible: true
		saves: ["mobile"]
		inputs: mobile: {record: "mobile", provenance: stated: tier: "strong"}
	}
	cancel_key: {
		label: "cancel a lost top-up key"
		about: "Cancel a lost top-up key."
		tier: "none"
		protective: true
		inputs: key: {record: "top_up_key", provenance: on_file: tier: "none", ask: "What are the key's last five digits?"}
	}
}
