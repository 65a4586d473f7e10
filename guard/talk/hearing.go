package talk

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"disclosegen/guard/hear"
	"disclosegen/guard/policy"
	"disclosegen/guard/value"
)

const masked = "[secret]"

// fewestDigits is the shortest whole answer of which the spec gives no length.
const fewestDigits = 4

// fewestWords is how many words, beside what may be a secret, make a remark and not a misheard answer.
const fewestWords = 4

// ears reads what the caller says or keys, in the light of the open question.
type ears struct {
	*hear.Ear
	policy *policy.Policy
}

// heard is what an utterance comes to. If it has no move, the model must read it.
type heard struct {
	move
	kept              string // the words, less any secret
	rest              string // a further clause, for the model
	mayHoldPassphrase bool
}

var plainMoves = map[hear.Meaning]moveKind{
	hear.Yes: moveYes, hear.No: moveNo, hear.DontKnow: moveDontKnow, hear.Wait: moveWait, hear.Repeat: moveRepeat,
	hear.Resend: moveResend, hear.Cancel: moveCancel, hear.Person: movePerson, hear.Goodbye: moveGoodbye,
	hear.Skip: moveSkip, hear.OnFile: moveOnFile, hear.All: moveAll,
}

// lost reports whether the spec no longer has what a question is about.
func (e ears) lost(q *question, queue []*request) bool {
	switch q.Expects {
	case ExpectsFactor, ExpectsIdentifier:
		return e.asked(q) == nil
	case ExpectsInput:
		return len(queue) == 0 || !queue[0].ActFor && (queue[0].Action == "" || e.input(q, queue) == nil)
	case ExpectsApproval, ExpectsAgain:
		return len(queue) == 0 || queue[0].Action == ""
	}
	return false
}

// asked returns the open question of an identifier or a factor.
func (e ears) asked(q *question) *policy.Question {
	questions, _ := questionsOf(e.policy, q)
	if i := slices.IndexFunc(questions, func(one *policy.Question) bool { return one.Name == q.Part }); i >= 0 {
		return questions[i]
	}
	return nil
}

func (e ears) input(q *question, queue []*request) *policy.Input {
	if queue[0].ActFor {
		return &policy.Input{Form: policy.Form{Type: policy.TypeText}}
	}
	return e.policy.Action(queue[0].Action).Input(q.About)
}

// disowns reports whether the caller says that they are not the customer. Where one may act
// for another, "I'm her mother" says that only in answer to the name question.
func (e ears) disowns(q *question, text, name string) bool {
	return q.Expects != ExpectsInput && (len(e.policy.Roles) == 0 || q.Expects == ExpectsConfirmation) && e.Disowns(text, name)
}

func (e ears) speech(s *state, text, name string, now time.Time) heard {
	q, plain := &s.Question, plainMoves[e.Meaning(text)]
	h := heard{kept: text}
	switch {
	case q.Expects == ExpectsFactor && plain == moveNone:
		h = e.secret(s, text, now)
	case q.Expects == ExpectsIdentifier, q.Expects == ExpectsInput:
		h.kept, _ = e.MaskVolunteered(text, nil)
	default:
		h.kept, _ = e.MaskVolunteered(text, e.secretLengths(s))
	}
	switch {
	case e.disowns(q, text, name):
		h.move, h.rest = move{kind: moveSomeoneElse}, ""
		if e.policy.Protects() && e.Identity(text, name) == hear.Unknown {
			h.rest = h.kept // which may ask for something that anyone can do
		}
	case plain == movePerson:
		h.kind = plain
	case q.Expects == ExpectsFactor && plain == moveNone:
	case s.ModelOn: // these words answer the model, not the runtime
	case value.Blank(text):
		h.kind = moveUnclear
	default:
		h.move = e.plainAnswer(s, plain, text, name, now)
	}
	return h
}

// secretLengths returns how long a bare run of digits must be to be taken for a secret.
// A team's skill that has the floor may have asked for such digits.
func (e ears) secretLengths(s *state) (lengths []int) {
	for _, f := range e.policy.Factors {
		for _, q := range f.Questions() {
			if q.Digits > 0 && !s.ModelOn {
				lengths = append(lengths, q.Digits)
			}
		}
	}
	return lengths
}

func (e ears) plainAnswer(s *state, plain moveKind, text, name string, now time.Time) move {
	q := &s.Question
	switch q.Expects {
	case "":
		if q.isOwn() && slices.Contains([]moveKind{moveYes, moveNo, moveDontKnow, moveCancel, moveRepeat}, plain) {
			return move{kind: plain}
		}
		if plain == moveGoodbye || s.Offered && (plain == moveNo || plain == moveSkip) {
			return move{kind: moveGoodbye}
		}
		if plain != moveWait {
			plain = moveNone
		}
	case ExpectsConfirmation:
		if who := plainMoves[e.Identity(text, name)]; who != moveNone || plain == moveYes || plain == moveNo {
			plain = who
		}
	case ExpectsApproval, ExpectsAgain:
		if e.YesWithVerb(text, e.policy.LineOf(e.policy.Action(s.Queue[0].Action), policy.LineReadBack).Fixed()) {
			plain = moveYes
		}
	case ExpectsFactor:
		if plain == moveResend && !e.policy.Factor(q.About).Sent { // "I haven't got one"
			plain = moveDontKnow
		}
	case ExpectsIdentifier:
		if plain == moveNone {
			if m, rest := e.typed(e.asked(q).Form, q, text, now, true); rest == "" {
				return m
			}
		}
	case ExpectsInput:
		if s.Queue[0].ActFor && e.IsSelf(text) {
			return move{kind: moveValue, value: policy.Self}
		}
		if m := e.inputValue(e.input(q, s.Queue), q, plain, text, now); m.kind != moveNone {
			return m
		}
	}
	return move{kind: plain, negated: plain == moveGoodbye && e.Negates(text)}
}

// secret reads the answer to a factor. One with a type never goes to the model.
func (e ears) secret(s *state, text string, now time.Time) heard {
	q := &s.Question
	form := e.asked(q).Form
	kept, found := e.Mask(text)
	if !form.Typed() && found && e.policy.Factor(q.About).Sent {
		form.Type = policy.TypeDigits // a code that is sent is not a phrase
		if len(e.Digits(text, 0).Value) == 0 {
			form.Type = policy.TypeCode
		}
	}
	m, rest := e.typed(form, q, text, now, true)
	if m.kind == moveNone && q.Partial == "" {
		m, rest = e.opening(form, text, now)
	}
	switch {
	case !form.Typed() && m.kind == moveNone:
		return heard{kept: text, mayHoldPassphrase: true}
	case !e.policy.Hears(), form.Type == policy.TypeEmail, m.kind != moveNone && rest == "":
		kept, found = masked, true
	}
	switch {
	case s.ModelOn && m.kind != moveValue:
		m = move{} // a team's skill may have asked for a number
	case m.kind == moveNone && found && len(strings.Fields(strings.ReplaceAll(kept, masked, ""))) < fewestWords:
		m.kind = moveUnclear
	}
	return heard{move: m, kept: kept, rest: rest}
}

// opening reads a date or a code that has more after it, such as the answer to the next question. That one
// is asked for in its turn, since to say which question it answers would be to guess.
func (e ears) opening(form policy.Form, text string, now time.Time) (m move, rest string) {
	if form.Type != policy.TypeDate && form.Type != policy.TypeCode {
		return move{}, "" // any words could change it: "a hundred and something"
	}
	read := func(text string) move {
		m, _ := e.typed(form, &question{}, text, now, true)
		return m
	}
	head, rest, others := e.CutAfterValue(text)
	if m = read(head); m.kind != moveValue || slices.ContainsFunc(others, func(other string) bool { return read(other).kind == moveValue }) {
		return move{}, ""
	}
	if slices.Contains(others, strings.TrimRight(rest, ". ")) {
		rest = "" // there is nothing in it for the model
	}
	return m, rest
}

var plusSign = regexp.MustCompile(`(?i)\+|\bplus\b`)

// typed reads a value of a form. Plain text is read only if it is plainly a number.
func (e ears) typed(form policy.Form, q *question, text string, now time.Time, past bool) (m move, rest string) {
	var read hear.Heard
	switch {
	case form.Digits > 0, form.Type == policy.TypeDigits:
		if read = e.Digits(text, form.Digits); read.Value != "" {
			return joined(q, read, form.Digits), read.Rest
		}
	case form.Type == policy.TypePhone && plusSign.MatchString(text):
		if read = e.Digits(plusSign.ReplaceAllString(text, " "), 0); len(read.Value) < fewestDigits {
			return move{}, ""
		}
		read.Value = "+" + read.Value
	case form.Type == policy.TypeCode:
		read = e.Code(text)
	case form.Type == policy.TypeEmail:
		read = e.Email(text)
	case form.Type == policy.TypeDecimal:
		read.Value = e.Amount(text)
	case form.Type == policy.TypeDate:
		dates := e.Date(text, now, past)
		if dates == nil && e.Date(text, now, false) != nil {
			return move{kind: moveIncomplete}, "" // it has no year
		}
		return e.oneOf(&policy.Input{Form: policy.Form{Type: form.Type}}, dates), ""
	default:
		if read = e.Digits(text, 0); len(read.Value) < fewestDigits {
			return move{}, ""
		}
	}
	if read.Value == "" {
		return move{}, ""
	}
	return move{kind: moveValue, value: read.Value}, read.Rest
}

// joined adds digits to those that came before a pause.
func joined(q *question, digits hear.Heard, length int) move {
	all := digits.Value
	if short := digits.Partial || length == 0 && len(all) < fewestDigits; short && !digits.Restart && all != q.Partial {
		all = q.Partial + all
	}
	switch {
	case len(all) < length, length == 0 && len(all) < fewestDigits:
		return move{kind: movePart, value: all}
	case length > 0 && len(all) > length:
		return move{kind: moveIncomplete}
	}
	return move{kind: moveValue, value: all}
}

func (e ears) inputValue(in *policy.Input, q *question, plain moveKind, text string, now time.Time) move {
	if len(q.Options) > 1 {
		if i := e.Choice(text, labels(q.Options)); i >= 0 {
			return move{kind: moveValue, options: q.Options[i : i+1]}
		}
	}
	var read []string
	switch {
	case in.Type == policy.TypeBool && (plain == moveYes || plain == moveNo):
		read = []string{map[moveKind]string{moveYes: "true", moveNo: "false"}[plain]}
	case plain != moveNone, len(q.Options) == 1 && in.Record == "":
	case len(in.Values) > 0:
		if i := e.Choice(text, in.Values); i >= 0 {
			read = in.Values[i : i+1]
		}
	case in.Type == policy.TypeInt:
		read = []string{e.Number(text)}
	case in.Type == policy.TypeDecimal:
		read = []string{e.Amount(text)}
	case in.Type == policy.TypeDate:
		read = e.Date(text, now, false)
		if past := e.Date(text, now, true); !slices.Equal(past, read) && len(past) > 0 {
			read = append(read, past...) // with no year, it may be either side of today
		}
	case in.Record != "":
		record := e.policy.Record(in.Record)
		if i := partAsked(record, q.Part); i >= 0 {
			if m, rest := e.typed(record.Form(i), q, text, now, false); rest == "" {
				return m
			}
		}
	}
	return e.oneOf(in, read)
}

// oneOf returns the move for the readings of an input. Of several, those that it cannot take are dropped.
func (e ears) oneOf(in *policy.Input, read []string) move {
	if len(read) == 0 || read[0] == "" {
		return move{}
	}
	var options []option
	for _, text := range read {
		if v := in.Type.Parse(text); len(read) > 1 && e.policy.Accepts(in, v) {
			options = append(options, option{Label: e.policy.Words.Speak(v), Text: text})
		}
	}
	switch len(options) {
	case 0:
		return move{kind: moveValue, value: read[0]}
	case 1:
		return move{kind: moveValue, value: options[0].Text}
	}
	return move{kind: moveWhich, options: options}
}

func labels(options []option) []string {
	all := make([]string, len(options))
	for i, o := range options {
		all[i] = o.Label
	}
	return all
}

// modelValue checks a value that the model has picked out of the caller's words.
func (e ears) modelValue(s *state, m move, now time.Time) move {
	switch q := &s.Question; {
	case value.Blank(m.value), hasMask(m.value):
		m.kind = moveUnclear
	case q.Expects == ExpectsFactor && e.asked(q).Typed():
		m.kind = moveUnclear // the model has not seen that secret
	case q.Expects == ExpectsIdentifier && e.asked(q).Typed():
		if read, _ := e.typed(e.asked(q).Form, q, m.value, now, true); read.kind != moveNone {
			return read
		}
	case q.Expects == ExpectsInput:
		if read := e.inputValue(e.input(q, s.Queue), q, moveNone, m.value, now); read.kind != moveNone {
			return read
		}
	}
	return m
}

// keys reads key presses. An entry of known length is whole at its last digit, and
// any other at "#". "*" starts it again.
func (e ears) keys(s *state, keys string, now time.Time) move {
	q, form := &s.Question, policy.Form{}
	yesOrNo := move{kind: map[string]moveKind{"1": moveYes, "2": moveNo}[strings.Trim(keys, "# ")]}
	switch q.Expects {
	case "":
		if q.isOwn() {
			return yesOrNo
		}
		return move{}
	case ExpectsFactor, ExpectsIdentifier:
		form = e.asked(q).Form
	case ExpectsInput:
		in := e.input(q, s.Queue)
		mayBePart := in.Record != "" && partAsked(e.policy.Record(in.Record), q.Part) >= 0 // such as a card's first digit
		if n, _ := strconv.Atoi(keys); len(keys) == 1 && n >= 1 && n <= len(q.Options) && q.Partial == "" && !mayBePart {
			return move{kind: moveValue, options: q.Options[n-1 : n]}
		}
		form.Type = in.Type
	case ExpectsConfirmation, ExpectsApproval, ExpectsAgain:
		return yesOrNo
	}
	entry, ended, length := q.Partial, false, form.Digits
	const wholeDate = len("04231988")
	for _, key := range keys {
		switch {
		case key == '*':
			entry, ended = "", false
		case key == '#':
			ended = entry != ""
		case '0' <= key && key <= '9' && !ended:
			entry += string(key)
		}
	}
	switch {
	case entry == "" && q.Partial == "":
		return move{}
	case form.Type == policy.TypeDate && (ended || len(entry) == wholeDate):
		if m, _ := e.typed(form, q, entry, now, q.Expects != ExpectsInput); m.kind != moveNone {
			return m
		}
		return move{kind: moveIncomplete}
	case length > 0 && len(entry) == length, length == 0 && ended:
		return move{kind: moveValue, value: entry}
	case ended, length > 0 && len(entry) > length, len(entry) > value.MaxTextBytes:
		return move{kind: moveIncomplete}
	}
	return move{kind: movePart, value: entry}
}
