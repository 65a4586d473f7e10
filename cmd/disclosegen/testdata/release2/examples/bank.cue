// What Northgate Bank's phone agent may say, remember and do, and for whom.
package bank

name:    "bank"
service: "Northgate Bank"

// Weakest first. A call starts at the first.
tiers: ["none", "low", "medium", "high"]

// In the order in which a call reaches them.
stages: [
	{name: "matched", on: "lookup"},
	{
		name: "confirmed"
		on:   "confirmation"
		tier: "low"
		say:  "Thank you, {customer_name}. You've been a {customer_tier} member since {member_since}. What can I do for you?"
	},
	{name: "verified", on: "verification", tier: "medium"},
]

factors: {
	passphrase: {grants: "medium", ask: "Please tell me your telephone passphrase."}
	one_time_code: {grants: "high", sent: true, digits: 6, label: "one-time code", ask: "I've sent you a code. Please read it to me."}
}

lockout: {attempts: 2, lasts: minutes: 30}

fields: {
	time_of_day: {values: ["morning", "afternoon", "evening"], speak: "always", memory: "always"}
	customer_name: {
		label:  "first name"
		about:  "First name only."
		speak:  "matched"
		memory: "confirmed"
		why:    "A number says which phone is calling, not who is holding it."
	}
	customer_tier: {label: "membership level", speak: "confirmed", memory: "confirmed"}
	member_since: {label: "year of joining", type: "int", speak: "confirmed", memory: "confirmed"}
	default_account_label: {label: "usual account", speak: "confirmed", memory: "confirmed"}
	default_account_id: {label: "account ID", speak: "never", memory: "confirmed", masked: true}
	balance: {speak: "verified", why: "Anyone can say yes, so money waits for a factor."}
}

script: confirm: "Good {time_of_day}, this is {service}. Am I talking to {customer_name}, or to someone else on {customer_name}'s phone?"

responses: offer_usual_account: {
	stage:     "confirmed"
	text:      "Shall I use your {default_account_label} account?"
	otherwise: "Which account do you mean?"
}

records: {
	card: {about: "The last four digits of the card.", types: value: "digits", speak: "verified", label: "the card ending {value}"}
	address: {parts: ["line1", "city", "postcode"], match: ["line1", "postcode"]}
}

actions: {
	block_card: {
		about:      "Card - stop a lost or stolen card. Do this first, for anyone who reports one."
		label:      "stop a card"
		tier:       "none"
		protective: true
		why:        "Whoever finds a card, or fails a check, must still be able to stop it."
		inputs: card: {record: "card", provenance: on_file: tier: "none"}
		say: {ok: "I've stopped {card}.", noted: "If {card} is on this account, it is now stopped."}
	}
	view_transactions: {
		about: "Account - read out recent payments in and out."
		label: "hear recent payments"
		tier:  "medium"
		returns: transactions: type: "list"
		say: ok: "Most recently, there was {transactions}."
	}
	reissue_card: {
		about:        "Card - post a replacement for a lost, stolen or damaged card."
		tier:         "medium"
		label:        "order a new card"
		irreversible: true
		why:          "A posted card cannot be called back."
		inputs: {
			card: {record: "card", provenance: on_file: tier: "medium"}
			address: {
				record: "address"
				provenance: {
					on_file: {tier: "medium", cooling_off: days: 7}
					stated: tier:  "high"
					unknown: tier: "high"
				}
			}
		}
		say: {
			read_back: "I'll post a replacement for {card} to {address}. Shall I go ahead?"
			ok:        "Your new card is on its way. The reference is {reference}."
		}
	}
}

handoff: {to: "tel:+15550199", say: "I'll put you through to a colleague.", skill: "put_through"}
