// The shape of a disclosegen spec:
//
//	cue export disclosure.cue | cue vet -c -d '#Spec' schema.cue json: -
//
// Names, order and the rules of disclosure are checked by `disclosegen vet`.

#Spec: {
	#Notes

	// The name of the Go package.
	name!: #Name
	// The name that callers hear: {service} in a text.
	service!: #Plain
	// The language of the texts. The default is "en".
	language?: =~"^[a-z]{2,3}(-[A-Za-z0-9]{2,8})*$"
	// Levels of assurance, weakest first. A call starts at the first.
	tiers!: [#Name, #Name, ...#Name]
	// Points in a call from which more may be said, in order.
	stages!: [...#Stage]
	factors?: [#Name]: #Factor
	lockout?: #Lockout
	// A call that is unused for this long closes. The default is 30 minutes.
	idle?: #Duration
	fields?: [#Name]: #Field
	script?: #Script
	words?:  #Words
	responses?: [#Name]: #Response
	records?: [#Name]:   #Record
	actions?: [#Name]:   #Action
}

#Name:  =~"^[a-z][a-z0-9_]*$"
#Text:  =~"\\S"
#Plain: #Text & !~"[{}]"
#Type:  "text" | "int" | "decimal" | "date" | "bool" | "list"

#Duration: #Days | #Hours | #Minutes
#Days: {days!: int & >=1 & <=36500, hours?: _|_, minutes?: _|_}
#Hours: {days?: _|_, hours!: int & >=1 & <=876000, minutes?: _|_}
#Minutes: {days?: _|_, hours?: _|_, minutes!: int & >=1 & <=52560000}

#Notes: {
	// What it is. The model may see this.
	about?: string
	// The reason for the rule.
	why?: string
	// The laws and policies behind it.
	cites?: [...#Text]
}

#Stage: {
	#Notes
	name!: #Name
	on!:   "lookup" | "confirmation" | "verification"
	// The tier that a confirmation grants, or that a verification needs.
	tier?: #Name
	// Said word for word on arrival.
	say?: #Text
}

#Factor: {
	#Notes

	// The tier that a right answer earns.
	grants!: #Name
	ask!:    #Text
	// Its length on the keypad. Without it, the answer is spoken.
	digits?: int & >=1 & <=32
	// A code goes out first.
	sent?: bool
	// The tier held before it may be tried.
	needs?:   #Name
	sent_to?: #SentTo
	// It approves one request, and does not raise the call.
	per_action?: bool
}

// The code goes only to such a record, of at least this age.
#SentTo: {
	record!:      #Name
	cooling_off?: #Duration
}

#Lockout: {
	// Wrong answers to one factor. The default is 3.
	attempts?: int & >=1 & <=100
	// Unanswered codes for one factor. The default is 3.
	sends?: int & >=1 & <=100
	// The default is 30 minutes.
	lasts?: #Duration
}

#Field: {
	#Notes

	// The first stage at which the caller may hear it and the model may see it.
	speak!: #Name
	// The first stage at which it is in project memory. The default is "never".
	memory?: #Name
	// In memory, the model sees only that it is set.
	masked?: bool
	type?:   #Type
	values?: [#Text, ...#Text]
	// What the review and the default lines call it.
	label?: #Plain
}

#ActionLines: {
	read_back?:        #Text
	ok?:               #Text
	duplicate?:        #Text
	pending?:          #Text
	step_up_required?: #Text
	cooling_off?:      #Text
	refused?:          #Text
}

#Script: {
	greet?:       #Text
	confirm?:     #Text
	repeat?:      #Text
	thanks?:      #Text
	closed?:      #Text
	identify?:    #Text
	retry?:       #Text
	locked_out?:  #Text
	unavailable?: #Text
	#ActionLines
}

// Built in for en, de, es and fr.
#Words: {
	yes?:          #Plain
	no?:           #Plain
	and?:          #Plain
	none?:         #Plain
	decimal_mark?: #Plain
	group_mark?:   !~"[{}]"
	// Such as "{day} {month} {year}".
	date?: #Text
	months?: [#Plain, #Plain, #Plain, #Plain, #Plain, #Plain, #Plain, #Plain, #Plain, #Plain, #Plain, #Plain]
	on_file?: #Plain
	// Such as "The reference is {reference}."
	reference?:     #Text
	anything_else?: #Plain
	cancelled?:     #Plain
	still_there?:   #Plain
	cannot_help?:   #Plain
	resume?:        #Plain
	goodbye?:       #Plain
	or?: #Plain
	just_now?: #Plain
	minutes_ago?: #Text
	hours_ago?: #Text
	on_date?: #Text
	earlier?: #Text
	earlier_pending?: #Text
	same_pending?: #Text
	stale_pending?: #Text
	again?: #Text
	done_then?: #Text
	settled?: #Text
	read_back_first?: #Plain
	incomplete?: #Plain
	whose_call?: #Text
	this_customer?: #Plain
	request_is?: #Text
	value_is?: #Text
	list_is?: #Text
	no_value?: #Plain
	how_help?: #Plain
	not_heard?: #Plain
	take_your_time?: #Plain
	up_next?: #Plain
	read_again?: #Plain
	yes_or_no?: #Plain
	change_it?: #Plain
	another_way?: #Plain
	ask_part?: #Text
	which?: #Text
	did_you_mean?: #Text
	nth?: #Text
	not_found?: #Text
	one_of?: #Text
	at_least?: #Text
	at_most?: #Text
	earliest?: #Text
	latest?: #Text
	not_valid?: #Plain
	not_done?: #Plain
	next_step?: #Plain
	no_person?: #Plain
	ring_back?: #Plain
	putting_through?: #Plain
	ask_for_person?: #Plain
	month_by_name?: #Plain
	go_on?: #Plain
	yourself?: #Plain
	acting_for?: #Text
	nobody_else?: #Plain
}

#Response: {
	#Notes
	stage!: #Name
	text!:  #Text
	// Said before the stage, after closing, or when a value is missing.
	otherwise?: #Text
	rephrase?:  bool
}

#Record: {
	#Notes
	parts?: [#Name, ...#Name]
	// The parts that are compared. The default is all.
	match?: [#Name, ...#Name]
	// How a line names the record that is on file.
	on_file?: #Plain
}

#Action: {
	#Notes
	about!: #Text
	label?: #Plain
	// The least tier, whatever the inputs.
	tier!: #Name
	// Read back first, done at most once, and answered with a reference.
	irreversible?: bool
	// How long the same request is a duplicate. The default is 24 hours.
	once_per?: #Duration
	inputs?: [#Name]:  #Input
	returns?: [#Name]: #Return
	when?: [#Name]:    #When
	// The inputs that it puts on file.
	saves?: [...#Name]
	say?: #ActionLines
	declines?: [#Name]: #Text | #Decline
}

// A plain value, or a record with a provenance.
#Input: {
	#Notes
	label?: #Plain
	ask?:  #Text
	type?: #Type
	values?: [#Text, ...#Text]
	min?:        number | string
	max?:        number | string
	places?: int & >=0 & <=18
	optional?:   bool
	record?:     #Name
	provenance?: #Provenance
}

// A provenance with no row is refused.
#Provenance: {
	on_file?: #Row
	stated?: #Row & {cooling_off?: _|_}
	unknown?: #Row & {cooling_off?: _|_}
}

#Row: {
	#Notes
	tier!: #Name
	// How old the record must be, at any tier.
	cooling_off?: #Duration
}

#Return: {
	#Notes
	label?: #Plain
	type?: #Type
}

// One test: input with above, field with is, or changed with within.
#When: {
	#Notes

	// A tier, or "never".
	tier!:    #Name
	input?:   #Name
	above?:   number | string
	field?:   #Name
	is?:      number | string | bool
	changed?: #Name
	within?:  #Duration
}

#Decline: {
	#Notes
	say!: #Text
}
