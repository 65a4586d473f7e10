// Every type, in every place that can have it.
name:      "types"
service:   "Sample Service"
language:  "en-GB"
time_zone: "Pacific/Honolulu"
tiers: ["none", "known"]
stages: [{name: "known", on: "verification", tier: "known"}]

_answers: {
	for t in ["name", "code", "postcode", "email", "phone", "int", "decimal", "money", "date", "time"] {
		"a_\(t)": type: t
	}
}
_single: {_answers, a_bool: type: "bool", four_digits: digits: 4, a_choice: values: ["red", "green"]}
_all: {_single, a_list: type: "list"}

identifier: parts: {
	number: {type: "int", ask: "Your number?"}
	slot: {type: "time", ask: "Your usual time?"}
	team: {values: ["north", "south"], ask: "Your team?"}
}
factors: questions: {
	grants: "known"
	any:    2
	of: {for name, form in _answers {(name): {form, ask: "Which \(form.type) is yours?"}}}
}
fields: {
	for name, form in _all {(name): {form, speak: "known", memory: "known"}}
	for name, form in _single {"call_\(name)": {form, speak: "known", from: "call"}}
}
records: thing: {
	parts: [for name, _ in _single {name}]
	match: ["four_digits", "a_time"]
	types: _single
	speak: "known"
	label: "the one at {a_time} for {a_money} on {a_date}"
}
actions: change_thing: {
	about:        "Changes a thing."
	tier:         "known"
	irreversible: true
	inputs: thing: {record: "thing", provenance: {on_file: tier: "known", stated: tier: "known"}}
	when: flagged: {input: "thing.a_bool", is: true, tier: "never"}
	when: red: {input: "thing.a_choice", is: "red", tier: "never"}
	when: late: {input: "thing.a_time", above: "18:00", tier: "never"}
	when: many: {input: "thing.a_int", above: 100, tier: "never"}
	say: ok: "I've changed {thing}."
}
actions: send_values: {
	about: "Takes and gives each type."
	tier:  "known"
	inputs: {for name, form in _all {"new_\(name)": {form, ask: "Which \(name)?"}}}
	inputs: new_a_time: {min: "09:00", max: "17:30"}
	returns: {for name, form in _all {"old_\(name)": form}}
	when: home: {input: "new_a_postcode", is: "bs1 4tr", tier: "never"}
	when: ours: {field: "a_phone", is: "020 7946 0000", tier: "never"}
	say: ok: "It was {old_a_money} at {old_a_time}, and is {new_a_money} at {new_a_time}."
}
