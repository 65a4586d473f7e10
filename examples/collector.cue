// A debt collector, whose own name would tell a stranger that someone is in debt.
package collector

name:         "collector"
service:      "Harbor Recovery"
service_from: "verified"
language:     "en-US"
time_zone:    "America/Chicago"

tiers: ["none", "verified"]

stages: [{
	name:   "verified"
	on:     "verification"
	tier:   "verified"
	notice: "This is {service}, a debt collector. This is an attempt to collect a debt, and any information obtained will be used for that purpose."
	why:    "Only the consumer may learn of the debt, and they must be told who is calling and why."
	cites: ["15 U.S.C. 1692c(b)", "15 U.S.C. 1692e(11)"]
}]

identifier: {type: "digits", digits: 8}

factors: questions: {
	label:  "security questions"
	grants: "verified"
	any:    2
	of: {
		born: {field: "born", label: "date of birth", ask: "What is your date of birth?"}
		zip: {field: "zip", label: "ZIP code", ask: "What is your ZIP code?"}
		ssn: {field: "ssn", label: "end of the Social Security number", ask: "What are the last four digits of your Social Security number?"}
	}
}

fields: {
	creditor: {speak: "verified", memory: "verified"}
	balance: {type: "money", speak: "verified"}
	disputed: {label: "dispute flag", type: "bool", speak: "never"}
	born: {label: "date of birth", type: "date", speak: "never"}
	zip: {label: "ZIP code", digits: 5, speak: "never", why: "As digits it must be exact. As a postcode, a neighbouring ZIP code would pass."}
	ssn: {label: "end of the Social Security number", digits: 4, speak: "never"}
}

script: identify: "What is the eight-digit reference on your letter?"

handoff: {to: "tel:+15550177", skill: "put_through"}

actions: {
	stop_calling: {
		about:      "Contact - stop all calls to the number that is calling, also if it is a wrong number. If the number is withheld, stop calls to the account's numbers."
		label:      "stop calls to their number"
		tier:       "none"
		protective: true
		why:        "Whoever answers the phone may ask for this, without saying who they are."
		cites: ["12 CFR 1006.14(h)"]
		say: {ok: "I've stopped our calls to you.", noted: "I've passed on your request that we stop calling."}
	}
	pay: {
		about:        "Payments - pay some or all of the balance from the bank account on file."
		label:        "make a payment"
		tier:         "verified"
		irreversible: true
		repeatable:   true
		inputs: {
			amount: {type: "money", max: field: "balance", ask: "How much would you like to pay?"}
			day: {type: "date", min: today: 0, max: today: 30, ask: "On which day?"}
		}
		when: {
			daily: {total: "amount", per: days: 1, above: 2000, tier: "never", say: "That is over the limit of 2,000 dollars a day on this line."}
			disputed: {field: "disputed", is: true, tier: "never", cites: ["15 U.S.C. 1692g(b)"]}
		}
		say: {
			read_back: "I'll take {amount} on {day}. Is that all right?"
			ok:        "Your payment is set up. The reference is {reference}."
		}
	}
}
