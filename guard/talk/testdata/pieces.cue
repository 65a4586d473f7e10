language: "en-US"
records: phone: {types: value: "phone", about: "The phone number."}
actions: {
	call_back: {about: "Rings the caller back.", tier: "medium", irreversible: true, inputs: phone: {record: "phone", provenance: stated: tier: "medium"}}
	paperless: {about: "Turns paper statements off or on.", tier: "medium", irreversible: true, inputs: wanted: {type: "bool", ask: "Would you like to go paperless?"}}
}
