// A mobile carrier: call detail behind a password, an address that counts only
// after 30 days, a number that may be spoofed, and no texted code after a SIM swap.
package carrier

name:      "carrier"
service:   "Brightwave Mobile"
language:  "en-US"
time_zone: "America/Chicago"

tiers: ["none", "claimed", "password", "strong"]

stages: [
	{
		name: "matched"
		on:   "lookup"
		unless: spoofed: {
			field: "attestation"
			not: ["A", "TN-Validation-Passed-A", "TN-Validation-Passed"]
			why: "A number that its carrier does not vouch for may be spoofed."
		}
	},
	{name: "confirmed", on: "confirmation", tier: "claimed", say: "Thanks, {first_name}. How can I help?"},
	{
		name: "authenticated"
		on:   "verification"
		tier: "password"
		why:  "A caller is authenticated before hearing anything about their service."
		cites: ["47 CFR 64.2010(a)"]
	},
]

// How long an address must be on the account to be an address of record.
_ofRecord: days: 30

factors: {
	account_pin: {
		grants: "password"
		digits: 6
		ask:    "Please enter your six-digit account PIN."
		why:    "The question must not prompt for biographical or account information."
		cites: ["47 CFR 64.2010(b)"]
	}
	spoken_password: {
		about:  "For a caller who cannot use the keypad."
		grants: "password"
		ask:    "Please say your account password."
		cites: ["47 CFR 64.2010(b)"]
	}
	text_code: {
		label:  "texted code"
		grants: "strong"
		needs:  "password"
		sent:   true
		digits: 6
		ask:    "I've texted you a six-digit code. Please enter it now."
		unless: swapped: {
			field: "sim_swapped"
			is:    true
			why:   "After a SIM swap, the code would go to whoever holds the new SIM."
		}
	}
	email_code: {
		grants: "strong"
		needs:  "password"
		digits: 8
		sent_to: {record: "email", cooling_off: _ofRecord}
		ask: "I've emailed you an eight-digit code. Please enter it now."
		why: "Without the 30 days, a thief with the PIN could change the email address and receive the code."
		cites: ["47 CFR 64.2003(b)"]
	}
}

lockout: {attempts: 3, lasts: hours: 2}

fields: {
	first_name: {speak: "matched", memory: "confirmed"}
	plan: {speak: "authenticated", memory: "authenticated", cites: ["47 CFR 64.2010(a)"]}
	amount_due: {type: "money", speak: "authenticated", memory: "authenticated"}
	due_date: {type: "date", speak: "authenticated", memory: "authenticated"}
	sim_lock: {
		about: "Whether the customer has locked their line against SIM changes."
		values: ["locked", "unlocked"]
		speak: "authenticated"
	}
	sim_swapped: {label: "recent SIM change", about: "Whether the SIM was changed in the last seven days.", type: "bool", speak: "never"}
	attestation: {
		label: "caller ID attestation"
		from:  "call"
		// Twilio sends TN-Validation-Passed-A for full attestation, and Telnyx sends TN-Validation-Passed.
		// A value that is not listed counts as missing, so the number is not trusted.
		values: ["A", "B", "C", "TN-Validation-Passed", "TN-Validation-Passed-A", "TN-Validation-Passed-B", "TN-Validation-Passed-C"]
		speak: "never"
	}
	account_number: {
		speak:  "never"
		memory: "authenticated"
		masked: true
		why:    "It helps a thief to move the number to another carrier."
	}
}

identifier: {type: "digits", digits: 10}

script: identify: "What is the mobile number on the account?"

responses: bill: {
	stage:     "authenticated"
	text:      "Your bill is {amount_due}, due on {due_date}."
	otherwise: "I can't give you the bill until you've passed security."
}

records: {
	email: {about: "The email address.", types: value: "email", on_file: "the email address on your account"}
	address: {
		parts: ["street", "city", "zip"]
		match: ["street", "zip"]
		types: zip: "postcode"
		on_file: "the address on your account"
	}
}

actions: {
	read_call_detail: {
		about: "Usage - read out the calls made and received on one day."
		tier:  "password"
		why:   "Call detail is given by phone only after the password."
		cites: ["47 CFR 64.2003(d)", "47 CFR 64.2010(b)"]
		inputs: day: {type: "date", max: today: 0, ask: "For which day?"}
		returns: calls: type: "list"
		say: ok: "The calls on {day} were: {calls}."
	}
	mail_call_detail: {
		about: "Usage - mail a list of last month's calls, for a caller who has no password."
		tier:  "claimed"
		why:   "Without a password, call detail may be sent only to the address of record."
		cites: ["47 CFR 64.2010(b)"]
		inputs: address: {
			record: "address"
			ask:    "Which address should I mail it to?"
			provenance: on_file: {tier: "claimed", cooling_off: _ofRecord, cites: ["47 CFR 64.2003(b)"]}
		}
		say: {
			read_back:   "I'll mail last month's calls to {address}. Is that all right?"
			ok:          "I've asked for it to be mailed."
			cooling_off: "I can only mail it to an address that has been on the account for 30 days."
		}
	}
	change_email: {
		about:        "Account - change the email address."
		tier:         "password"
		irreversible: true
		inputs: email: {
			record: "email"
			ask:    "What is the new email address?"
			provenance: {on_file: tier: "password", stated: tier: "password"}
		}
		saves: ["email"]
		say: {
			read_back: "I'll change your email address to {email}. Is that all right?"
			ok:        "I've changed your email address. The reference is {reference}."
		}
	}
	change_address: {
		about:        "Account - change the mailing address."
		tier:         "password"
		irreversible: true
		inputs: address: {
			record: "address"
			ask:    "What is the new address?"
			provenance: {on_file: tier: "password", stated: tier: "password"}
		}
		saves: ["address"]
		say: {
			read_back: "I'll change your address to {address}. Is that all right?"
			ok:        "I've changed your address. The reference is {reference}."
		}
	}
	ship_sim: {
		about:        "SIM - mail a blank SIM card."
		tier:         "password"
		irreversible: true
		once_per: days: 7
		inputs: address: {
			record: "address"
			ask:    "Where should I send it?"
			provenance: {
				on_file: {tier: "password", cooling_off: _ofRecord}
				stated: tier:  "strong"
				unknown: tier: "strong"
			}
		}
		when: new_email: {
			changed: "email"
			within: days: 7
			tier: "strong"
			why:  "New contact details followed by a new SIM is the usual shape of a takeover."
		}
		say: {
			read_back:   "I'll mail a blank SIM card to {address}. Is that all right?"
			ok:          "Your SIM card is on its way. The reference is {reference}."
			cooling_off: "I can't mail a SIM card to an address that was put on the account in the last 30 days. A store can give you one today."
		}
	}
	swap_sim: {
		about:        "SIM - move the phone number to another SIM card."
		tier:         "strong"
		irreversible: true
		why:          "Whoever holds the new SIM receives the customer's calls and sign-in codes."
		cites: ["FCC 23-95, 88 FR 85794"]
		inputs: sim_number: ask: "What is the long number printed on the new SIM card?"
		when: {
			locked: {
				field: "sim_lock"
				is:    "locked"
				tier:  "never"
				why:   "The customer has asked that no SIM change be made."
				cites: ["FCC 23-95, 88 FR 85794"]
			}
			new_address: {
				changed: "address"
				within:  _ofRecord
				tier:    "never"
				why:     "A SIM sent to a new address may not be in the customer's hands."
			}
		}
		say: {
			read_back: "I'll move your number to SIM {sim_number}, and your current SIM will stop working. Is that all right?"
			ok:        "Your number is moving to the new SIM. The reference is {reference}."
			refused:   "I can't change this SIM by phone. Please visit a store with photo ID."
		}
		declines: sim_in_use: "That SIM card is already in use on another line."
	}
}
