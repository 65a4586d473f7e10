// Money that has no decimal places, and words for each sign.
name:     "yen"
service:  "Sample Service"
currency: "JPY"
tiers: ["none", "known"]
stages: [{name: "known", on: "verification", tier: "known"}]
factors: pin: {grants: "known", digits: 4, ask: "Your PIN?"}

_signed: {type: "money", by_sign: {positive: "{amount} to pay", zero: "nothing to pay", negative: "{amount} to come back"}}

fields: owed: {_signed, speak: "known", say: "There is {owed}."}
records: ticket: {parts: ["number", "price"], match: ["number"], types: {number: digits: 4, price: "money"}}
actions: change_ticket: {
	about:        "Changes a ticket."
	tier:         "known"
	irreversible: true
	inputs: ticket: {record: "ticket", provenance: on_file: tier: "known"}
	quote: fee:    _signed
	returns: left: _signed
	when: owing: {field: "owed", above: 90000, tier: "never"}
	when: dear: {quote: "fee", above: 50000, tier: "never"}
	when: cheap: {input: "ticket.price", below: 10, tier: "never"}
	say: read_back: "I'll change {ticket}, with {fee}. Is that all right?"
	say: ok:        "That leaves {left}."
}
