package policy

// Words are the small words around the script: how values are spoken, and what is
// said between requests. A Text must use the placeholders that its tag lists.
type Words struct {
	Yes         string   `spec:"yes"`
	No          string   `spec:"no"`
	And         string   `spec:"and"` // before the last item of a list
	Or          string   `spec:"or"`
	None        string   `spec:"none"` // an empty list
	DecimalMark string   `spec:"decimal_mark"`
	GroupMark   string   `spec:"group_mark"`
	Date        Text     `spec:"date" uses:"day month year"`
	Months      []string `spec:"months"`
	OnFile      string   `spec:"on_file"`                    // the default of Record.OnFile
	Reference   Text     `spec:"reference" uses:"reference"` // after the script's ok and duplicate

	// A language may do without these. Its values are then said more plainly.
	Weekdays   []string   `spec:"weekdays" optional:"true"` // from Monday
	Time       Text       `spec:"time" uses:"hour minute" optional:"true"`
	OnTheHour  Text       `spec:"on_the_hour" uses:"hour" optional:"true"`
	AM         Text       `spec:"am" uses:"time" optional:"true"` // with none, the clock has 24 hours
	PM         Text       `spec:"pm" uses:"time" optional:"true"`
	Money      MoneyWords `spec:"money" optional:"true"`
	Minus      Text       `spec:"minus" uses:"amount" optional:"true"`
	At         string     `spec:"at" optional:"true"` // in an e-mail address, as are the next four
	Dot        string     `spec:"dot" optional:"true"`
	Dash       string     `spec:"dash" optional:"true"`
	Underscore string     `spec:"underscore" optional:"true"`
	Plus       string     `spec:"plus" optional:"true"`
	RequestFor Text       `spec:"request_for" uses:"record" optional:"true"` // in a read-back, for a record whose label names it
	Done       Text       `spec:"done" uses:"action" optional:"true"`        // in place of the script's default ok
	AskOther   Text       `spec:"ask_other" uses:"name" optional:"true"`     // in place of AskPart, for a name that may be no noun

	AnythingElse string `spec:"anything_else"` // after a request
	Cancelled    string `spec:"cancelled"`     // the caller declined the read-back, or gave up
	StillThere   string `spec:"still_there"`   // after silence
	CannotHelp   string `spec:"cannot_help"`   // the agent has no skill for the request
	Resume       string `spec:"resume"`        // after a digression
	Goodbye      string `spec:"goodbye"`
	OneMoment    string `spec:"one_moment"` // a relay says it when a reply is slow

	// The {when} of an earlier request.
	JustNow    string `spec:"just_now"`
	MinutesAgo Text   `spec:"minutes_ago" uses:"n"`
	HoursAgo   Text   `spec:"hours_ago" uses:"n"`
	OnDate     Text   `spec:"on_date" uses:"date"`

	// Before a read-back, and in a result, when there was an earlier request.
	Earlier        Text `spec:"earlier" uses:"when"`
	EarlierPending Text `spec:"earlier_pending" uses:"when"`
	SamePending    Text `spec:"same_pending" uses:"when"`
	StalePending   Text `spec:"stale_pending" uses:"when"`
	Again          Text `spec:"again" uses:"when"`
	DoneThen       Text `spec:"done_then" uses:"when"`
	Settled        Text `spec:"settled" uses:"when"`

	QuoteChanged string `spec:"quote_changed"` // before a request is read back with a new quote
	// DoneBeforeAnother is for a duplicate of a run that a later one may have replaced. Without it, DoneThen is said.
	DoneBeforeAnother Text `spec:"done_before_another" uses:"when"`

	ReadBackFirst string `spec:"read_back_first"`
	Incomplete    string `spec:"incomplete"`             // an answer to a factor was not whole
	WhoseCall     Text   `spec:"whose_call" uses:"name"` // the caller names a second customer
	ThisCustomer  string `spec:"this_customer"`          // that {name}, if the spec has none

	// The default read-back, and values in a sentence.
	RequestIs Text   `spec:"request_is" uses:"action"`
	ValueIs   Text   `spec:"value_is" uses:"name value"`
	ListIs    Text   `spec:"list_is" uses:"name value"`
	NoValue   string `spec:"no_value"`
	NoneOf    Text   `spec:"none_of" uses:"name"`

	// The turns of a conversation.
	HowHelp      string `spec:"how_help"`
	NotHeard     string `spec:"not_heard"`
	TakeYourTime string `spec:"take_your_time"`
	UpNext       string `spec:"up_next"`    // a second request must wait
	ReadAgain    string `spec:"read_again"` // the read-back was talked over
	YesOrNo      string `spec:"yes_or_no"`
	ChangeIt     string `spec:"change_it"`     // after a no at the read-back
	AnotherCheck string `spec:"another_check"` // in place of the script's warning, once a factor has been passed
	AnotherWay   string `spec:"another_way"`   // before another factor

	// What a caller says about the conversation itself.
	AgainSlowly string `spec:"again_slowly"` // before the repeat, for "slower please"
	WhyCheck    string `spec:"why_check"`    // why a security question is asked
	WhyInput    string `spec:"why_input"`    // why any other question is asked
	IfInDoubt   string `spec:"if_in_doubt"`  // for "is this a scam?"
	NoRush      string `spec:"no_rush"`      // once, while the caller looks for something
	Missed      string `spec:"missed"`       // before a result that was talked over
	EndCall     string `spec:"end_call"`     // for a bare goodbye, while a request is open

	// Re-prompts: what an answer lacked, and then another way to give it.
	NeedDigits     Text   `spec:"need_digits" uses:"n"`
	StillNotHeard  string `spec:"still_not_heard"`
	UseKeypad      string `spec:"use_keypad"`
	UseKeypadHash  string `spec:"use_keypad_hash"`
	UseKeypadStar  string `spec:"use_keypad_star"`
	DateExample    string `spec:"date_example"`
	SpellIt        string `spec:"spell_it"`
	LetterByLetter string `spec:"letter_by_letter"`
	KeyDate        string `spec:"key_date"` // in the region's order
	PressYesOrNo   string `spec:"press_yes_or_no"`
	PressChoice    string `spec:"press_choice"`
	JustTheAnswer  string `spec:"just_the_answer"`
	InOneGo        string `spec:"in_one_go"` // after a wrong passphrase of one word

	// Asking for an input, and saying why one is bad.
	AskPart      Text   `spec:"ask_part" uses:"name"`
	Which        Text   `spec:"which" uses:"choices"`
	DidYouMean   Text   `spec:"did_you_mean" uses:"record"`
	Nth          Text   `spec:"nth" uses:"count n record"`
	NotFound     Text   `spec:"not_found" uses:"record"`
	NoneOnFile   string `spec:"none_on_file"`   // for "the usual one" or "all of them"
	CannotLookUp string `spec:"cannot_look_up"` // the same, to a caller who may not be offered their records
	OneOf        Text   `spec:"one_of" uses:"choices"`
	AtLeast      Text   `spec:"at_least" uses:"value"`
	AtMost       Text   `spec:"at_most" uses:"value"`
	Earliest     Text   `spec:"earliest" uses:"value"`
	Latest       Text   `spec:"latest" uses:"value"`
	NotValid     string `spec:"not_valid"`

	// The ways out.
	NotDone        string `spec:"not_done"`
	CannotUndo     string `spec:"cannot_undo"` // for "cancel that", once it has been done
	NextStep       string `spec:"next_step"`
	NoPerson       string `spec:"no_person"`       // the caller asks for one, and there is no hand-off
	CanStill       string `spec:"can_still"`       // after a lockout, before a protective request
	RingBack       string `spec:"ring_back"`       // to someone who is not the customer
	CallAgain      string `spec:"call_again"`      // after that, since the customer may have taken the phone
	PuttingThrough string `spec:"putting_through"` // the default of Handoff.Say
	AskForPerson   string `spec:"ask_for_person"`  // in place of NextStep, if there is a hand-off
	MonthByName    string `spec:"month_by_name"`   // a secret date could be either way round
	GoOn           string `spec:"go_on"`           // after a notice, when a request waits for it
	ThisNumber     string `spec:"this_number"`     // before a protective request from someone else's phone
	OnlyNumber     string `spec:"only_number"`     // after a protective request that had only the calling number to go by

	// Acting for someone else.
	Yourself   string `spec:"yourself"`
	ActingFor  Text   `spec:"acting_for" uses:"name"`
	NobodyElse string `spec:"nobody_else"`
}

// MoneyWords say an amount of the spec's currency.
type MoneyWords struct {
	One     string `spec:"one"`           // such as "1 dollar"
	Many    Text   `spec:"many" uses:"n"` // such as "{n} dollars"
	OneCent string `spec:"one_cent"`
	Cents   Text   `spec:"cents" uses:"n"`
}
