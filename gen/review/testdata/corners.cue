// Rules whose effect is not what they say at first sight.
name:    "corners"
service: "Sample Services"
tiers: ["none", "low", "medium", "high"]
stages: [
	{name: "matched", on: "lookup"},
	{name: "confirmed", on: "confirmation", tier: "low", say: "Your plan is {plan}."},
	{name: "verified", on: "verification", tier: "medium"},
]
factors: {
	pin: {grants: "medium", needs: "low", digits: 4, ask: "Your PIN?"}
	link: {grants: "medium", sent_to: record: "email", ask: "The emailed code?"}
	approval: {grants: "high", needs: "none", sent: true, per_action: true, ask: "The code for this request?"}
}
lockout: attempts: 1
fields: {
	name: speak: "matched"
	frozen: {type: "bool", speak: "never"}
	plan: {speak: "confirmed", unless: hidden: {field: "private", is: true}}
	private: {type: "bool", speak: "never"}
	nickname: {speak: "verified", memory: "confirmed", masked: true}
}
script: retry: "Try again."
records: {email: {}, address: {}}
actions: {
	brochure: {
		about: "Post a brochure."
		tier:  "none"
		inputs: address: {
			record: "address"
			provenance: {on_file: tier: "none", stated: tier: "none", unknown: {tier: "high", why: "Undated is suspect."}}
		}
		say: duplicate: "You already have one."
	}
	report_fault: {
		about: "Report a fault."
		tier:  "none"
		when: frozen: {field: "frozen", is: true, tier: "medium"}
	}
	pay: {
		about:        "Pay a bill."
		tier:         "medium"
		irreversible: true
		inputs: amount: {type: "int", min: 10, max: 500}
		when: {
			any_amount: {input: "amount", above: 5, tier: "high"}
			large: {input: "amount", above: 100, tier: "never"}
			larger: {input: "amount", above: 200, tier: "high"}
			impossible: {input: "amount", above: 500, tier: "high"}
		}
	}
	deliver: {
		about: "Deliver a parcel."
		tier:  "medium"
		inputs: address: {
			record: "address"
			provenance: {on_file: {tier: "medium", cooling_off: days: 7}, unknown: tier: "medium"}
		}
		when: moved: {changed: "address", within: days: 3, tier: "high"}
	}
}
