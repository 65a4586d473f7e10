// Clean as it stands. Each laundering case takes a protection away.
name:    "takeover"
service: "Sample Mobile"
tiers: ["none", "pin", "code", "top"]
stages: [{name: "verified", on: "verification", tier: "pin"}]

factors: {
	pin: {grants: "pin", ask: "Your PIN?"}
	email_code: {grants: "code", ask: "The code?", sent_to: {record: "email", cooling_off: days: 30}}
	text_code: {grants: "top", ask: "The code?", sent_to: {record: "phone", cooling_off: days: 14}}
}

records: {email: {}, phone: {}, address: {}}

actions: change_email: {
	about: "Change the email address."
	tier:  "pin"
	inputs: email: {record: "email", provenance: stated: tier: "pin"}
	saves: ["email"]
}
actions: change_phone: {
	about: "Change the contact number."
	tier:  "code"
	inputs: phone: {record: "phone", provenance: stated: tier: "code"}
	saves: ["phone"]
}
actions: move_house: {
	about: "Change the address."
	tier:  "pin"
	inputs: new: {record: "address", provenance: stated: tier: "pin"}
	saves: ["new"]
}
actions: ship_phone: {
	about: "Post a handset."
	tier:  "pin"
	inputs: to: {record: "address", provenance: {
		on_file: {tier: "pin", cooling_off: days: 7}
		stated: {tier: "code"}
	}}
}
actions: swap_sim: {about: "Swap the SIM.", tier: "top", irreversible: true}
