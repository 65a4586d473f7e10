// An airline that knows a traveller by their booking, and asks for a code before it charges much.
package airline

name:      "airline"
service:   "Larkspur Air"
language:  "en-US"
time_zone: "America/Denver"

tiers: ["none", "known", "strong"]

stages: [{name: "known", on: "verification", tier: "known", say: "Thanks, {first_name}."}]

identifier: {
	grants: "known"
	why:    "A booking code and a surname are what the airport asks for too. A large charge needs more."
	parts: {
		booking: {type: "code", ask: "What is your booking code?"}
		surname: {type: "name", ask: "And the last name on the booking?"}
	}
}

factors: text_code: {grants: "strong", needs: "known", sent: true, digits: 6, label: "texted code", ask: "I've texted you a six-digit code. Please enter it now."}

fields: {
	first_name: {speak: "known", memory: "known"}
	miles: {type: "int", speak: "known", say: "You have {miles} miles."}
	traveling_alone_as_minor: {type: "bool", speak: "never", label: "unaccompanied minor"}
}

script: {
	notice:           "This call is recorded."
	step_up_required: "Let me find your booking."
	retry:            "Sorry, that doesn't match."
}

handoff: to: "tel:+12025550199"

exits: {
	assistance: {
		about: "The caller needs a wheelchair, or other help with a disability."
		phrases: ["wheelchair", "service animal"]
		say:  "I'll put you through to our accessibility desk."
		then: "transfer"
		to:   "tel:+12025550188"
	}
	minors: {say: "I'll put you through to the team for young travelers.", then: "transfer"}
}

records: trip: {
	parts: ["city", "day", "fare"]
	match: ["city"]
	types: {day: "date", fare: values: ["refundable", "basic"]}
	speak: "known"
	label: "your {city} trip on {day}"
}

_trip: {record: "trip", ask: "Which city are you flying to?", provenance: on_file: tier: "known"}

actions: {
	list_trips: {
		about: "Trips - read out the traveler's upcoming trips."
		label: "hear their trips"
		tier:  "known"
		returns: trips: {record: "trip", many: true}
		say: ok: "For your trips, I have {trips}."
	}
	change_cabin: {
		about:        "Trips - move a trip to another cabin, and charge or refund the difference to the card on file."
		label:        "change cabin"
		tier:         "known"
		irreversible: true
		repeatable:   true // A traveler may change their mind, and then change it back.
		inputs: {
			trip: _trip
			cabin: {values: ["premium", "business"], ask: "Premium or business?"}
		}
		quote: difference: {
			type:  "money"
			about: "What the card on file will be charged. A refund is negative."
			by_sign: {positive: "for {amount} more", zero: "at no charge", negative: "with {amount} back to your card"}
		}
		when: {
			minor: {field: "traveling_alone_as_minor", is: true, tier: "never", exit: "minors", say: "I can't change this booking myself."}
			costly: {quote: "difference", above: 500, tier: "strong", say: "I can do that {difference}, but I need one more check."}
			basic: {input: "trip.fare", is: "basic", notice: "On a basic fare, an upgrade can't be refunded."}
		}
		declines: {
			sold_out:   "Sorry, {cabin} is sold out on that flight."
			same_cabin: "You already have a {cabin} seat on that flight."
		}
		say: {
			read_back: "I'll move {trip} to {cabin}, {difference}. Is that all right?"
			ok:        "I've moved you to {cabin}, {difference}. The reference is {reference}."
		}
	}
}
