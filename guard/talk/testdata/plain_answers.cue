language:  "en-US"
time_zone: "America/Los_Angeles"
actions: {
	pay_company: {
		about: "Pays a company.", tier: "low"
		inputs: {
			account: {values: ["checking", "savings"], ask: "From which account?"}
			company: ask: "What is the company's name?"
			address: ask: "What is its address?"
			amount: {type: "money", ask: "How much?"}
		}
		say: ok: "I've sent {amount} from {account} to {company}, {address}."
	}
	send_checks: {
		about: "Posts a checkbook.", tier: "low"
		inputs: address: {record: "address", provenance: stated: tier: "low"}
		say: ok: "It's on its way to {address}."
	}
	query_charge: {
		about: "Queries a charge.", tier: "low"
		inputs: day: {type: "date", max: today: 0, ask: "When was it?"}
		say: ok: "I'll look into {day}."
	}
}
