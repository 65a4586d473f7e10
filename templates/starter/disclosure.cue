// What a phone agent may say, remember and do, and for whom.
// `disclosegen vet disclosure.cue` checks it; `disclosegen schema` lists every key.
package disclosure

name:    "guard"        // the generated Go package
service: "Example Shop" // what callers hear for {service}

// How sure we are who is calling, weakest first. A call starts at the first.
tiers: ["none", "low", "high"]

// How far a call has come. Each stage lets more be said.
stages: [
	{name: "matched", on: "lookup"},                      // the number is a customer's
	{name: "confirmed", on: "confirmation", tier: "low"}, // the caller says that it is them
	{name: "verified", on: "verification", tier: "high"}, // the caller has proved it
]

// Only a factor proves anything. Your backend checks the answer.
factors: pin: {grants: "high", digits: 4, ask: "Please enter your four-digit PIN."}

// speak:  the first stage at which the caller may hear it and the model may see it.
// memory: the first stage at which it enters Rasa's project memory, for good.
fields: {
	first_name: {speak: "matched", memory: "confirmed"}
	last_order: {speak: "verified", why: "Whoever picks up the phone can say yes."}
}

script: confirm: "Hello, this is {service}. Is that {first_name}, or is someone else on the line?"

// What you hold on file for a customer.
records: address: {parts: ["street", "postcode"]}

actions: resend_order: {
	about:        "Send the last order again." // the model routes on this
	tier:         "high"
	irreversible: true // read back first, and done at most once

	// Only to an address that has been on file for a week. Add a `stated` row to
	// accept one that the caller reads out.
	inputs: address: {
		record: "address"
		provenance: on_file: {tier: "high", cooling_off: days: 7}
	}
}
