package talk

import (
	"slices"
	"strings"
	"time"

	"disclosegen/templates/guard/hear"
	"disclosegen/templates/guard/policy"
	"disclosegen/templates/guard/value"
)

const masked = "[secret]"

// fewestDigits is the shortest whole answer of which the spec gives no length.
const fewestDigits = 4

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
	case ExpectsFactor:
		return e.policy.Factor(q.About) == nil
	case ExpectsInput, ExpectsApproval, ExpectsAgain:
		return len(queue) == 0 || queue[0].Action == "" || q.Expects == ExpectsInput && e.input(q, queue) == nil
	}
	return false
}

func (e ears) input(q *question, queue []*request) *policy.Input {
	return e.policy.Action(queue[0].Action).Input(q.About)
}

func (e ears) speech(s *state, text, name string, now time.Time) heard {
	q, plain := &s.Question, plainMoves[e.Meaning(text)]
	h := heard{kept: text}
	if q.Expects == ExpectsFactor && plain == moveNone {
		h = e.secret(q, text, s.ModelOn)
	} else if q.Expects != ExpectsIdentifier && q.Expects != ExpectsInput {
		h.kept, _ = e.MaskVolunteered(text, e.secretLengths(s))
	} else {
		h.kept, _ = e.MaskVolunteered(text, nil)
	}
	switch {
	case e.Disowns(text, name) && q.Expects != ExpectsInput:
		h.move, h.rest = move{kind: moveSomeoneElse}, ""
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
		if f.Digits > 0 && !s.ModelOn {
			lengths = append(lengths, f.Digits)
		}
	}
	return lengths
}

func (e ears) plainAnswer(s *state, plain moveKind, text, name string, now time.Time) move {
	q := &s.Question
	switch q.Expects {
	case "":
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
	case ExpectsIdentifier:
		if plain == moveNone {
			return e.identifier(text)
		}
	case ExpectsInput:
		if m := e.inputValue(e.input(q, s.Queue), q, plain, text, now); m.kind != moveNone {
			return m
		}
	}
	return move{kind: plain}
}

// secret reads the answer to a factor. One with digits never goes to the model.
func (e ears) secret(q *question, text string, modelOn bool) heard {
	f := e.policy.Factor(q.About)
	digits := e.Digits(text, f.Digits)
	kept, found := e.Mask(text)
	switch {
	case f.Digits == 0 && len(digits.Value) < fewestDigits && !(f.Sent && found):
		return heard{kept: text, mayHoldPassphrase: true}
	case f.Digits == 0 && digits.Value == "":
		digits = e.Code(text)
	case !e.policy.Hears() && digits.Value == "":
		kept, found = masked, true // its number words are not known
	}
	h := heard{kept: kept, rest: digits.Rest}
	switch {
	case digits.Value != "" && !(modelOn && digits.Partial):
		h.move = joined(q, digits, f.Digits)
	case found && !modelOn:
		h.kind = moveUnclear
	}
	return h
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

func (e ears) identifier(text string) move {
	if digits := e.Digits(text, 0); len(digits.Value) >= fewestDigits && digits.Rest == "" {
		return move{kind: moveValue, value: digits.Value}
	}
	return move{}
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
	case plain != moveNone, len(q.Options) == 1:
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
	case in.Record != "" && len(e.policy.Record(in.Record).Parts) == 1:
		if digits := e.Digits(text, 0); len(digits.Value) >= fewestDigits && digits.Rest == "" {
			read = []string{digits.Value}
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
	case value.Blank(m.value), strings.Contains(m.value, masked):
		m.kind = moveUnclear
	case q.Expects == ExpectsFactor && e.policy.Factor(q.About).Digits > 0:
		m.kind = moveUnclear // the model has not seen those digits
	case q.Expects == ExpectsInput:
		if read := e.inputValue(e.input(q, s.Queue), q, moveNone, m.value, now); read.kind != moveNone {
			return read
		}
	}
	return m
}

// keys reads key presses. An entry of known length is whole at its last digit, and
// any other at "#". "*" starts it again.
func (e ears) keys(q *question, keys string) move {
	length := 0
	switch q.Expects {
	case "":
		return move{}
	case ExpectsFactor:
		length = e.policy.Factor(q.About).Digits
	case ExpectsConfirmation, ExpectsApproval, ExpectsAgain:
		return move{kind: map[string]moveKind{"1": moveYes, "2": moveNo}[strings.Trim(keys, "# ")]}
	}
	entry, ended := q.Partial, false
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
	case length > 0 && len(entry) == length, length == 0 && ended:
		return move{kind: moveValue, value: entry}
	case ended, length > 0 && len(entry) > length, len(entry) > value.MaxTextBytes:
		return move{kind: moveIncomplete}
	}
	return move{kind: movePart, value: entry}
}
