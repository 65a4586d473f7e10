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
	// The first stage at which a caller may hear that name. The default is "always".
	service_from?: #Name
	// The language of the texts. The default is "en".
	language?: =~"^[a-z]{2,3}(-[A-Za-z0-9]{2,8})*$"
	// Of money, such as "USD". The default is that of the language's region.
	currency?: =~"^[A-Z]{3}$"
	// Where "today" is, such as "America/Chicago". The default is "UTC".
	time_zone?: #Plain
	// Levels of assurance, weakest first. A call starts at the first.
	tiers!: [#Name, #Name, ...#Name]
	// Points in a call from which more may be said, in order.
	stages!: [...#Stage]
	identifier?: #Identifier
	factors?: [#Name]: #Factor
	lockout?: #Lockout
	// A call that is unused for this long closes. The default is 30 minutes.
	idle?: #Duration
	roles?: [#Name]: #Role
	fields?: [#Name]: #Field
	script?: #Script
	words?:  #Words
	responses?: [#Name]: #Response
	records?: [#Name]:   #Record
	actions?: [#Name]:   #Action
	handoff?: #Handoff
	// Ways to leave the script at once. Every spec has emergency and bereavement, unless it sets them to false.
	exits?: {
		emergency?:   false | #Exit
		bereavement?: false | #Exit
		[#Name & !="emergency" & !="bereavement"]: #Exit & {say!: _, then!: _}
	}
}

#Name:  =~"^[a-z][a-z0-9_]*$"
#Text:  =~"\\S"
#Plain: #Text & !~"[{}]"
#Type:  "text" | "name" | "digits" | "code" | "postcode" | "email" | "phone" |
	"int" | "decimal" | "money" | "date" | "time" | "bool" | "list"

// The type of a field, an input, a return, a part of a record or an answer.
#Form: {
	// The default is "text".
	type?: #Type
	// The texts that it may be.
	values?: [#Text, ...#Text]
	// How many digits it has.
	digits?: int & >=1 & <=32
	// The words for a field, a quote or a return that is money. {amount} is said without its sign.
	by_sign?: #SignWords
}

#SignWords: {
	// Such as "for {amount} more".
	positive!: #Text
	// Such as "at no charge".
	zero!: #Text
	// Such as "with {amount} back to your card".
	negative!: #Text
}

// Who may use it. The default is ["self"].
#Roles: [#Name, ...#Name]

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
	// A line that the law requires. The stage's values and actions wait until it has been heard.
	notice?: #Text
	// On a lookup: while one holds, the number matches nobody.
	unless?: [#Name]: #Condition
}

// How a caller says who they are: one text, or several parts.
#Identifier: {
	#Notes
	#Form
	parts?: [#Name]: #Question
	// The tier that finding the customer earns.
	grants?: #Name
}

#Question: {
	#Notes

	// The field that holds the right answer. The runtime then compares the two, and the question has the field's type.
	field?: #Name
	ask!:    #Text
	#Form
	label?:  #Plain
}

// A way to act for someone else.
#Role: {
	#Notes
	label?: #Plain
}

#Handoff: {
	#Notes

	// Such as "tel:+15550199".
	to!: #Destination
	say?: #Text
	// The team's Rasa skill that transfers the call.
	skill?: =~"^[A-Za-z0-9_][-A-Za-z0-9_]*$"
}

// The model can choose an exit only if it has an about.
#Exit: {
	#Notes

	// Heard with no model, even while a secret is asked for.
	phrases?: [#Plain, ...#Plain]
	// It works while no question takes keys.
	key?: =~"^[0-9*]$"
	say?: #Text
	then?: "transfer" | "hang_up" | "continue"
	// The default is the handoff's.
	to?: #Destination
	// What a caller who could not be put through should do.
	transfer_failed?: #Text
}

#Destination: #Plain & =~"^(tel:\\+?[0-9][-.()0-9]*(;\\S+)?|sips?:\\S+)$"

#Factor: {
	#Notes

	// The tier that a right answer earns.
	grants!: #Name
	// Required, unless it introduces the questions in of.
	ask?: #Text
	#Form
	of?: [#Name]: #Question
	// How many of those must be answered. The default is all.
	any?: int & >=1 & <=10
	label?: #Plain
	// While one holds, nothing is sent and no answer passes.
	unless?: [#Name]: #Condition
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
	#Form
	// What the review and the default lines call it.
	label?: #Plain
	// Tells the value in fixed words, such as "Your balance is {balance}."
	say?: #Text
	// The channel gives it when the call begins.
	from?: "call"
	// While one holds, it sounds like a missing value.
	unless?: [#Name]: #Condition
	roles?: #Roles
}

#ActionLines: {
	read_back?:        #Text
	ok?:               #Text
	duplicate?:        #Text
	pending?:          #Text
	step_up_required?: #Text
	cooling_off?:      #Text
	refused?:          #Text
	noted?: #Text
}

#Script: {
	// It opens the call, and is repeated until it has been heard.
	notice?: #Text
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

// Built in for en, de, es, fr, it and pt.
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
	// From Monday.
	weekdays?: [#Plain, #Plain, #Plain, #Plain, #Plain, #Plain, #Plain]
	// Such as "{hour}:{minute}".
	time?: #Text
	on_the_hour?: #Text
	// Such as "{time} AM". With none, the clock has 24 hours.
	am?: #Text
	pm?: #Text
	// Such as "1 dollar", "{n} dollars", "1 cent" and "{n} cents".
	money?: {one?: #Plain, many?: #Text, one_cent?: #Plain, cents?: #Text}
	minus?: #Text
	at?: #Plain
	dot?: #Plain
	dash?: #Plain
	underscore?: #Plain
	plus?: #Plain
	request_for?: #Text
	done?: #Text
	ask_other?: #Text
	on_file?: #Plain
	// Such as "The reference is {reference}."
	reference?:     #Text
	anything_else?: #Plain
	cancelled?:     #Plain
	still_there?:   #Plain
	cannot_help?:   #Plain
	resume?:        #Plain
	goodbye?:       #Plain
	one_moment?:    #Plain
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
	done_before_another?: #Text
	settled?: #Text
	quote_changed?: #Plain
	read_back_first?: #Plain
	incomplete?: #Plain
	whose_call?: #Text
	this_customer?: #Plain
	request_is?: #Text
	value_is?: #Text
	list_is?: #Text
	no_value?: #Plain
	none_of?: #Text
	how_help?: #Plain
	not_heard?: #Plain
	take_your_time?: #Plain
	up_next?: #Plain
	read_again?: #Plain
	yes_or_no?: #Plain
	change_it?: #Plain
	another_check?: #Plain
	another_way?: #Plain
	again_slowly?: #Plain
	why_check?: #Plain
	why_input?: #Plain
	if_in_doubt?: #Plain
	no_rush?: #Plain
	missed?: #Plain
	end_call?: #Plain
	need_digits?: #Text
	still_not_heard?: #Plain
	use_keypad?: #Plain
	use_keypad_hash?: #Plain
	use_keypad_star?: #Plain
	date_example?: #Plain
	spell_it?: #Plain
	letter_by_letter?: #Plain
	key_date?: #Plain
	press_yes_or_no?: #Plain
	press_choice?: #Plain
	just_the_answer?: #Plain
	in_one_go?: #Plain
	ask_part?: #Text
	which?: #Text
	did_you_mean?: #Text
	nth?: #Text
	not_found?: #Text
	none_on_file?: #Plain
	cannot_look_up?: #Plain
	one_of?: #Text
	at_least?: #Text
	at_most?: #Text
	earliest?: #Text
	latest?: #Text
	not_valid?: #Plain
	not_done?: #Plain
	cannot_undo?: #Plain
	next_step?: #Plain
	no_person?: #Plain
	can_still?: #Plain
	ring_back?: #Plain
	call_again?: #Plain
	putting_through?: #Plain
	ask_for_person?: #Plain
	month_by_name?: #Plain
	go_on?: #Plain
	this_number?: #Plain
	only_number?: #Plain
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
	types?: [#Name]: #Type | #Form
	// The parts that a record may lack.
	optional?: [#Name, ...#Name]
	// The first stage at which a stored one is called by its label. The default is "never".
	speak?: #Name
	// Such as "{day} at {time}".
	label?: #Text
	roles?: #Roles
	// How a line names the record that is on file.
	on_file?: #Plain
}

#Action: {
	#Notes
	about!: #Text
	label?: #Plain
	// Its former names, so that earlier requests are still recognised.
	was?: [#Name, ...#Name]
	// The least tier, whatever the inputs.
	tier!: #Name
	// Read back first, done at most once, and answered with a reference.
	irreversible?: bool
	// A caller who is told of a duplicate may ask for it again.
	repeatable?: bool
	// It can only make things safer, so anyone may do it.
	protective?: bool
	roles?: #Roles
	// How long the same request is a duplicate. The default is 24 hours.
	once_per?: #Duration
	inputs?: [#Name]:  #Input
	// What the backend works out before the read-back. Even an empty one lets it decline first.
	quote?: [#Name]: #QuoteValue
	// Heard in full before the read-back or, if there is none, before it runs.
	notice?: #Text
	returns?: [#Name]: #Return
	when?: [#Name]:    #When
	// The inputs that it puts on file.
	saves?: [...#Name]
	say?: #ActionLines
	declines?: [#Name]: #Text | #Decline
	// Taken after it has run.
	exit?: #Name
}

// A plain value, or a record with a provenance.
#Input: {
	#Notes
	was?: [#Name, ...#Name]
	label?: #Plain
	ask?:  #Text
	#Form
	min?: #Limit
	max?: #Limit
	places?: int & >=0 & <=18
	optional?:   bool
	record?:     #Name
	provenance?: #Provenance
}

#Limit: number | string | #Bound

// A field's value, or a number of days from today.
#Bound: {
	field?: #Name
	today?: int & >=-36500 & <=36500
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

#QuoteValue: {
	#Notes
	#Form
	label?: #Plain
}

#Return: {
	#Notes
	label?: #Plain
	#Form
	// A kind of record, of which the caller gets only the label.
	record?: #Name
	many?: bool
}

#Literal: number | string | bool

// One subject and one comparison, or all.
#Test: {
	// An input or, as in "card.status", a part of the stored record that it matched.
	input?: =~"^[a-z][a-z0-9_]*(\\.[a-z][a-z0-9_]*)?$"
	field?: #Name
	// A value of the action's quote.
	quote?: #Name
	// An input, summed over this request and those within per.
	total?: #Name
	per?:   #Duration
	// A kind of record. It goes with within.
	changed?: #Name
	// A record input. With no comparison, it holds if the input matches nothing on file.
	stated?: #Name

	is?: #Literal | [#Literal, ...#Literal]
	not?: #Literal | [#Literal, ...#Literal]
	above?:  number | string
	below?:  number | string
	within?: #Duration

	all?: [...#Test]
}

#Condition: {
	#Notes
	#Test
}

#When: {
	#Notes
	#Test

	// A tier, or "never". It is required, unless the row has a notice.
	tier?: #Name
	// Heard in full before the request goes on, while this row holds.
	notice?: #Text
	// Said in place of the action's line, if this row decides.
	say?: #Text
	// Taken if this row refuses a request.
	exit?: #Name
}

#Decline: {
	#Notes
	say!: #Text
}
