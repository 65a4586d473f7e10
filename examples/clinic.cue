// A clinic, where being a patient is itself the secret. There is no lookup
// stage and no name to offer, so every caller hears the same words until they
// have passed a check, whatever number they call from.
package clinic

name:      "clinic"
service:   "Larkfield Clinic"
language:  "en-US"
time_zone: "America/New_York"

tiers: ["none", "basic", "strong"]

stages: [
	{
		name: "identified"
		on:   "verification"
		tier: "basic"
		say:  "Thank you, {first_name}."
		why:  "Asking for a patient by name would tell whoever holds the phone that they are a patient."
		cites: ["45 CFR 164.514(h)(1)"]
	},
	{
		name: "verified"
		on:   "verification"
		tier: "strong"
		say:  "I may now mention details of your care, so please make sure that you can't be overheard."
		why:  "A relative may know the PIN. Clinical details also need the patient's own device."
		cites: ["45 CFR 164.514(h)(1)"]
	},
]

// Two patients may share a phone, and a name. The backend lists those with the date
// of birth, and the runtime picks the one whose name sounds like the caller's.
identifier: parts: {
	name: {field: "full_name", ask: "What is your own full name?"}
	born: {type: "date", ask: "And your date of birth?"}
}

roles: parent: {label: "parent", about: "A parent or guardian of a patient under 16."}
_orParent: ["self", "parent"]

factors: {
	phone_pin: {
		label:  "phone PIN"
		grants: "basic"
		digits: 6
		ask:    "Please enter your six-digit phone PIN."
		why:    "A date of birth is known to the very people from whom a patient may want privacy."
	}
	questions: {
		label:  "security questions"
		about:  "For a patient who has no PIN."
		grants: "basic"
		any:    2
		of: {
			member_id: {field: "member_id", label: "insurance member ID", ask: "What is your insurance member ID?"}
			last_bill: {field: "last_bill", label: "last bill", ask: "How much was your last bill?"}
			last_visit: {field: "last_visit", label: "last visit", ask: "On what day, month and year was your last visit?"}
		}
	}
	portal_code: {
		grants: "strong"
		sent:   true
		digits: 6
		ask:    "I've sent a code to your patient portal. Please enter it now."
		why:    "A text message from a clinic shows on a locked screen. The portal does not."
	}
}

lockout: {attempts: 3, sends: 2, lasts: hours: 1}
idle: minutes: 10

fields: {
	open_now: {about: "Whether the front desk is staffed.", type: "bool", speak: "always", memory: "always"}
	first_name: {speak: "identified", memory: "identified"}
	next_visit: {about: "The date of the next appointment.", type: "date", speak: "identified", memory: "identified", roles: _orParent}
	amount_due: {type: "money", speak: "identified"}
	clinician: {speak: "verified", why: "A clinician's name gives away their specialty."}
	medications: {
		type:  "list"
		speak: "verified"
		roles: _orParent
		unless: confidential: {field: "confidential", is: true, why: "Some care is the patient's own business, at any age."}
		cites: ["45 CFR 164.514(h)(1)"]
	}
	confidential: {label: "confidential care flag", type: "bool", speak: "never"}
	results_ready: {type: "bool", speak: "verified", why: "That there is a result says that there was a test."}
	results_held: {
		about: "Whether a clinician wants to give the latest results in person."
		type:  "bool"
		speak: "never"
	}
	full_name: {type: "name", speak: "never"}
	member_id: {label: "insurance member ID", type: "code", speak: "never"}
	last_bill: {type: "money", speak: "never"}
	last_visit: {type: "date", speak: "never"}
	record_number: {speak: "never", memory: "identified", masked: true}
}

script: {
	greet:      "Hello, this is {service}. If this is an emergency, hang up and dial 911. How can I help?"
	locked_out: "Sorry, I couldn't verify that, so I can't go further on this call."
	closed:     "I can't say whether anyone is a patient here. I can help with our hours and directions."
}

words: goodbye: "Thank you for calling. Take care."

responses: {
	next_visit: {
		stage:     "identified"
		text:      "Your next appointment is on {next_visit}."
		otherwise: "I can't give you an appointment date right now."
	}
	directions: {
		stage:    "always"
		text:     "{service} is on the second floor, and parking is free."
		rephrase: true
	}
}

records: appointment: {
	parts: ["id", "day", "time", "room", "status"]
	match: ["day", "time"]
	types: {day: "date", time: "time", status: values: ["booked", "with the hospital"]}
	optional: ["room"]
	speak: "identified"
	label: "{day} at {time}"
	roles: _orParent
}

records: pharmacy: {
	about: "The name and ZIP code of the pharmacy."
	parts: ["name", "zip"]
	types: zip: "postcode"
	on_file: "your usual pharmacy"
}

handoff: {to: "tel:+15550142", say: "I'll put you through to the front desk.", skill: "put_through"}

actions: {
	list_visits: {
		about: "Appointments - read out the coming appointments."
		label: "hear appointments"
		tier:  "basic"
		roles: _orParent
		returns: appointments: {record: "appointment", many: true}
		say: ok: "On the calendar I have {appointments}."
	}
	cancel_visit: {
		about:        "Appointments - cancel an appointment."
		label:        "cancel an appointment"
		tier:         "basic"
		irreversible: true
		roles:        _orParent
		inputs: appointment: {record: "appointment", ask: "Which appointment?", provenance: on_file: tier: "basic"}
		when: gone: {input: "appointment.status", not: "booked", tier: "never"}
		say: {
			read_back: "I'll cancel the appointment on {appointment}. Is that all right?"
			ok:        "That appointment is cancelled. The reference is {reference}."
			refused:   "I can't cancel that appointment on this line."
		}
	}
	book_visit: {
		about:        "Appointments - book a visit on a given day."
		tier:         "basic"
		irreversible: true
		roles:        _orParent
		once_per: hours: 12
		inputs: {
			day: {type: "date", min: today: 1, max: today: 180, ask: "Which day would you like to come in?"}
			part_of_day: {values: ["morning", "afternoon"], ask: "Morning or afternoon?"}
			interpreter: {type: "bool", ask: "Will you need an interpreter?"}
		}
		returns: time: {about: "The time of the appointment.", type: "time"}
		say: {
			read_back: "That's the {part_of_day} of {day}, and you said {interpreter} to an interpreter. Shall I book it?"
			ok:        "You're booked for {time} on {day}. The reference is {reference}."
		}
		declines: fully_booked: "Sorry, the {part_of_day} of {day} is fully booked."
	}
	read_results: {
		about: "Results - read out the latest test results."
		tier:  "strong"
		cites: ["45 CFR 164.514(h)(1)"]
		when: held: {
			field: "results_held"
			is:    true
			tier:  "never"
			why:   "Some results should come from a clinician, not from an automated line."
		}
		returns: {
			taken: type:   "date"
			results: type: "list"
		}
		say: {
			ok:      "Your results from {taken} are: {results}."
			refused: "I can't give results on this line. The front desk can arrange a call with your care team."
		}
	}
	request_refill: {
		about:        "Prescriptions - send refills to a pharmacy."
		tier:         "strong"
		irreversible: true
		once_per: days: 3
		inputs: {
			medicines: {type: "list", ask: "Which medicines do you need?"}
			days_supply: {type: "int", min: 7, max: 90, ask: "How many days should the refill cover?"}
			pharmacy: {
				record: "pharmacy"
				ask:    "Which pharmacy should it go to?"
				provenance: on_file: {
					tier: "strong"
					why:  "A prescription discloses a condition, so it goes only to a pharmacy that the patient has registered."
				}
			}
		}
		say: {
			read_back: "I'll send a refill of {medicines} for {days_supply} days to {pharmacy}. Is that all right?"
			ok:        "I've sent the refill. The reference is {reference}."
		}
		declines: needs_review: {
			say: "A clinician needs to review that prescription first."
			why: "The agent never decides whether a refill is appropriate."
		}
	}
}
