package diff_test

import "strings"

// keyExamples edits each key of utility.cue.
func keyExamples() []example {
	const (
		surname   = `identifier: parts: surname: ask: "And your surname?"`
		notice    = `, notice: "This call is about a debt."`
		spoofed   = `{field: "attestation", not: "A"}`
		payment   = `of: payment: {type: "decimal", ask: "How much did you last pay?"}`
		stopCalls = `actions: stop_calls: {about: "Stop calling.", protective: true, tier: "none"}`
		dates     = "min: today: 0, max: today: 30"
		gas       = `exits: gas: {about: "The caller smells gas.", phrases: ["smell gas", "gas leak"], say: "Leave the house.", then: "transfer", to: "tel:+15550111"}`
		pets      = `fields: {pet: {type: "name", speak: "never"}, cat: {type: "name", speak: "never"}}` + "\n"
		quiz      = `factors: quiz: {grants: "medium", of: pet: {type: "name", ask: "What was your first pet called?"}}`
		fee       = `actions: pay: notice: "This costs 1.50."`
		scam      = `actions: pay: when: scam: {input: "amount", above: 100, notice: "Beware of scams."}`
		bySign    = `{type: "money", by_sign: {positive: "{amount} more", zero: "no charge", negative: "{amount} back"}}`
		signedFee = `currency: "GBP", actions: pay: quote: fee: ` + bySign
		quoted    = `actions: pay: {quote: fee: type: "decimal", when: dear: {quote: "fee", above: 9, tier: "never"}}`
		grants    = `identifier: grants: "low"`
	)
	edit := func(name, want, undone string, edit ...string) example {
		return example{name: name, spec: "utility", want: want, undone: undone, edit: edit}
	}
	add := func(name, want, undone string, lines ...string) example {
		return edit(name, want, undone, "records: mobile:", strings.Join(lines, "\n")+"\nrecords: mobile:")
	}
	given := func(line string, e example) example {
		e.given = line
		return e
	}
	return []example{
		add("defaults written out", nothing, nothing, `actions: pay: {roles: ["self"], repeatable: false, inputs: amount: places: 2}`, `records: mobile: speak: "never"`),
		edit("labels", wording, wording, "a carer", "a helper", "your questions", "a quiz", "amount owed", "debt", "pay a bill", "pay", "card ending", "card that ends"),
		edit("the lines of a row and of the hand-off", wording, wording, "One moment.", "Hold on.", "That is over", "Sorry, that is over"),
		edit("renamed and reordered conditions", wording, wording, "swapped: {field", "moved: {field", "risky:", "odd:",
			`{input: "amount", above: 250}, {changed: "mobile", within: days: 7}`, `{changed: "mobile", within: days: 7}, {input: "amount", above: 250}`),
		edit("the same condition in other words", wording, wording, `"sim_swapped", is: true`, `"sim_swapped", not: false`, `not: "A"`, `is: ["B", "C"]`),

		edit("a record spoken sooner", wider, narrower, `speak: "verified", label: "the card`, `speak: "confirmed", label: "the card`),
		edit("another part in a label", wider, narrower, "the card ending", "the {brand} ending"),
		edit("a part with no type", wider, narrower, `types: last_four: "digits", `, ""),
		edit("a part of another type", wider, wider, `last_four: "digits"`, `last_four: "email"`),
		add("an optional part", wider, narrower, `records: visit: optional: ["room"]`),
		edit("many records returned", wider, narrower, `next: {record: "visit"`, `next: {many: true, record: "visit"`),

		edit("fewer parts in the identifier", wider, narrower, surname, ""),
		edit("the form of an identifier that grants nothing", wording, wording, "digits: 8", "digits: 4", "your surname", "your last name"),
		add("an identifier that grants", wider, narrower, grants),
		given(grants, edit("fewer parts in one that grants", wider, narrower, surname, "")),
		given(grants, edit("fewer digits in one that grants", wider, narrower, "digits: 8", "digits: 4")),
		given(grants, edit("another question in one that grants", protection, protection, "your surname", "your town")),

		edit("fewer answers", wider, narrower, "any:    2", "any: 1"),
		edit("a choice of questions", narrower, wider, "any:    2", ""),
		edit("another question to choose", wider, narrower, payment, payment+"\nof: colour: ask: \"What colour is your door?\""),
		edit("a reworded question", protection, protection, "your postcode", "your area code"),
		edit("the type of a question", wider, wider, `type: "code"`, `type: "digits"`),
		given(pets+quiz, edit("a name that gets a field, without which the model hears it", wider, wider, `pet: {type: "name", ask`, `pet: {field: "pet", ask`)),
		given(strings.ReplaceAll(pets+quiz, `"name"`, `"date"`), edit("a date that gets a field", wider, narrower, `pet: {type: "date", ask`, `pet: {field: "pet", ask`)),
		given(pets+strings.Replace(quiz, `type: "name"`, `field: "pet"`, 1), edit("a question with another field", protection, protection, `field: "pet"`, `field: "cat"`)),
		given(pets, edit("a part that gets a field", wider, narrower, "surname: ask:", `surname: field: "pet", identifier: parts: surname: ask:`)),
		add("an introduction to the questions", wording, wording, `factors: questions: ask: "I have two questions."`),

		edit("a number trusted more", wider, narrower, spoofed, `{field: "attestation", not: ["A", "B"]}`),
		edit("a lookup with no unless", wider, narrower, ", unless: spoofed: "+spoofed, ""),
		edit("a factor with no unless", wider, narrower, "factors: sms: unless:", "//"),
		add("a factor barred after a change", narrower, wider, `factors: sms: unless: fresh: {changed: "mobile", within: days: 2}`),
		add("a factor barred by an amount", narrower, wider, `factors: sms: unless: rich: {field: "credit", above: 10}`, `factors: sms: unless: poor: {field: "credit", below: -10}`),
		edit("a field with no unless", wider, narrower, "needs: unless:", "//"),
		edit("an unless that needs two things", wider, narrower, `{field: "confidential", is: true}`, `all: [{field: "confidential", is: true}, `+spoofed+"]"),
		edit("a field from the call", protection, protection, "sim_swapped: {", `sim_swapped: {from: "call", `),
		edit("a call's field that is spoken", wider, narrower, `"C"], speak: "never"`, `"C"], speak: "always"`),

		edit("a higher total", wider, narrower, "above: 2000", "above: 2000.50"),
		edit("a total that no one request reaches", wider, narrower, "above: 5000", "above: 6000"),
		edit("a total over a shorter time", wider, narrower, "per: days: 1", "per: hours: 1"),
		edit("one request for a total", wider, narrower, `total: "amount", per: days: 1`, `input: "amount"`),
		edit("one test of an all", wider, narrower, "above: 250}", "above: 300}"),
		edit("a further test in an all", wider, narrower, "all: [", `all: [{field: "confidential", is: true}, `),
		edit("a lower below", wider, narrower, "below: 5", "below: 4.99"),
		edit("another value of a part", wider, narrower, `not: "booked"`, `not: ["booked", "done"]`),
		add("a row on a part's date", narrower, wider, `actions: cancel: when: soon: {input: "visit.day", below: "2031-01-01", tier: "never"}`),
		add("a row on the call", narrower, wider, `actions: cancel: when: spoofed: {field: "attestation", is: "C", tier: "never"}`),
		add("a row that only some calls get to", narrower, wider, `actions: pay: when: swapped: {all: [{field: "sim_swapped", is: true}, {input: "amount", below: 5}], tier: "never"}`),
		edit("a field in a row's line", wider, narrower, "over the limit.", "over the limit. You owe {balance}."),

		edit("no bound by a field", wider, narrower, `, max: field: "balance"`, ""),
		edit("a bound by another field", wider, wider, `max: field: "balance"`, `max: field: "credit"`),
		edit("a later last day", wider, narrower, "today: 30", "today: 31"),
		edit("an earlier first day", wider, narrower, "today: 0", "today: -1"),
		edit("a first day that has passed", wider, narrower, "min: today: 0", `min: "2020-01-01"`),
		edit("a last day that today will pass", wider, wider, dates, `min: today: 0, max: "2040-01-01"`),
		add("more places", wider, narrower, "actions: pay: inputs: amount: places: 3"),
		given("actions: pay: once_per: days: 60", edit("a shorter once_per that a date does not outlast", wider, narrower, "days: 60", "days: 40")),
		add("repeatable", wider, narrower, "actions: pay: repeatable: true"),

		edit("a protective action removed", protection, wider, stopCalls, ""),
		edit("an action that is no longer protective", protection, wider, `calling.", protective: true`, `calling."`),
		add("a row on a protective action", protection, wider, `actions: stop_card: when: private: {field: "confidential", is: true, tier: "never"}`),
		edit("the hand-off removed", protection, wording, "handoff:", "//"),
		edit("a hand-off to someone else", protection, protection, "+15550199", "+15550198"),
		edit("a hand-off with no skill", protection, wording, `, skill: "put_through"`, ""),
		add("a new exit", protection, protection, gas),
		add("a built-in exit turned off", protection, protection, "exits: emergency: false"),
		add("a built-in exit reworded", protection, protection, `exits: emergency: say: "Please hold."`),
		given(gas, edit("an exit's line", protection, protection, "Leave the house", "Stay inside")),
		given(gas, edit("an exit's punctuation", wording, wording, "Leave the house.", "Leave the house!")),
		given(gas, edit("an exit's phrases", protection, protection, `"smell gas", `, "")),
		given(gas, edit("an exit's number", protection, protection, "+15550111", "+15550112")),
		given(gas, edit("an exit's about", protection, protection, "smells gas", "asks about gas")),
		given(gas, add("an exit after an action", protection, protection, `actions: pay: exit: "gas"`)),
		add("a notice that opens the call", protection, protection, `script: notice: "This call is recorded."`),
		given(fee, edit("an action's notice", protection, protection, "costs 1.50", "costs 150")),
		given(fee, edit("the punctuation of an action's notice", wording, wording, "This costs 1.50.", "this costs 1.50!")),
		given(`actions: pay: notice: "See www.sample.example/terms."`, edit("an address in a notice", protection, protection, "example/terms", "example-terms")),
		given(`actions: pay: notice: "See www.müller.example."`, edit("an address with an umlaut", protection, protection, "www.müller", "www-müller")),
		add("a row with a notice", protection, protection, scam),
		given(scam, edit("who hears a row's notice", protection, protection, "above: 100,", "above: 900,")),
		given(scam, edit("a row's notice", protection, protection, "Beware of scams", "Go ahead")),
		given(`actions: pay: say: read_back: "Pay {amount} on {on}, with no refund?"`, edit("an action's read-back", protection, protection, "no refund", "a refund")),
		edit("an action's about", protection, protection, "Stop calling.", "Stop calling, if they insist."),
		add("an empty quote", protection, protection, "actions: pay: quote: {}"),
		given(quoted, edit("a row on a quote", protection, protection, "above: 9,", "above: 90,")),
		given(signedFee, edit("the words for a refund", protection, protection, "{amount} back", "{amount} more")),
		given(signedFee, edit("the punctuation of the words for a sign", wording, wording, "no charge", "No charge!")),
		given(signedFee, edit("a quote with no words for its signs", protection, protection, bySign, `type: "money"`)),
		given(`currency: "GBP", fields: owed: speak: "verified", fields: owed: `+bySign, edit("the words for a credit", protection, protection, "{amount} back", "{amount} more")),
		given(`currency: "GBP", actions: pay: returns: left: `+bySign, edit("the words for a return", protection, protection, "no charge", "a charge")),
		given(quoted, edit("the type of a quote", protection, protection, `fee: type: "decimal"`, `fee: type: "int"`)),
		add("a former name", protection, protection, `actions: pay: was: ["settle"]`),
		add("a field's line", wording, wording, `fields: balance: say: "You owe {balance}."`),
		edit("a notice removed", protection, wording, notice, ""),
		edit("a notice reworded", protection, protection, "about a debt", "about a matter"),
		edit("a notice that is only a say", protection, wording, "notice:", "say:"),
		edit("a later notice", protection, wording, notice, "", `tier: "medium"},`+"\n]", `tier: "medium"`+notice+"}]"),
		edit("a notice under a renamed stage", wording, wording, `"confirmed"`, `"greeted"`),
		edit("a field in a new notice", wider, protection, `tier: "medium"},`+"\n]", `tier: "medium", notice: "You owe {balance}."}]`),
		edit("the service named sooner", wider, narrower, `service_from: "confirmed"`, ""),

		add("a new role", wider, narrower, `roles: parent: about: "A parent."`, `actions: cards: roles: ["self", "parent"]`, `records: card: roles: ["self", "parent"]`),
		add("a field for a role", wider, narrower, `fields: needs: roles: ["self", "carer"]`),
		add("an action for a role", wider, narrower, `actions: pay: roles: ["self", "lawyer"]`),
		edit("a field for roles alone", narrower, wider, `speak: "verified", roles: ["self", "carer"]`, `speak: "verified", roles: ["carer"]`),
		edit("an action for roles alone", narrower, wider, `"medium", roles: ["self", "carer"]`, `"medium", roles: ["carer"]`),
		given(`factors: sms: per_action: true, actions: close: {about: "Close it.", tier: "high", roles: ["self", "lawyer"]}`,
			edit("an approved action for roles alone", narrower, wider, `"high", roles: ["self", `, `"high", roles: [`)),
		given(`records: card: roles: ["self", "carer"]`, add("a label for a role", wider, narrower, `actions: cards: roles: ["self", "carer"]`)),
	}
}
