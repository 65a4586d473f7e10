package project

import (
	"regexp"
	"slices"
	"strconv"
)

// Literal is a value as a condition writes it, with text in single quotes.
type Literal string

// The literals that have names.
const (
	Unknown Literal = ""      // any value
	Falsy   Literal = "falsy" // any value that Python takes for false
	None    Literal = "None"
	True    Literal = "True"
	False   Literal = "False"
)

func quoted(text string) Literal { return Literal("'" + text + "'") }

// Blank reports whether Python takes the value for false.
func (l Literal) Blank() bool {
	if number, err := strconv.ParseFloat(string(l), 64); err == nil {
		return number == 0
	}
	return l == Falsy || l == None || l == False || l == "''"
}

// Text returns the value without its quotes, and whether it is a text.
func (l Literal) Text() (string, bool) {
	if len(l) < 2 || l[0] != '\'' {
		return string(l), false
	}
	return string(l[1 : len(l)-1]), true
}

// State says what each field holds at some point in a call, or Unknown.
type State func(Key) Literal

// Condition is a Rasa condition. The zero Condition always holds.
type Condition struct{ tokens []string }

const maxConditionTokens = 2000

var conditionToken = regexp.MustCompile(`'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|[\pL\pN_.]+|[=!<>]=|\S`)

// ParseCondition reads a condition. One that is malformed may or may not hold.
func ParseCondition(text string) Condition {
	return Condition{conditionToken.FindAllString(text, -1)}
}

// CanHold reports whether the condition could be true in the state.
func (c Condition) CanHold(state State) bool { return !c.evaluate(state).Blank() }

// MustHold reports whether the condition is certain to be true in the state.
func (c Condition) MustHold(state State) bool { return truth(c.evaluate(state)) == True }

func (c Condition) evaluate(state State) Literal {
	switch {
	case len(c.tokens) == 0:
		return True
	case len(c.tokens) > maxConditionTokens:
		return Unknown
	}
	e := evaluator{tokens: c.tokens, state: state}
	if result := e.or(); len(e.tokens) == 0 && !e.malformed {
		return result
	}
	return Unknown
}

// evaluator parses and evaluates in one pass, in three-valued logic.
type evaluator struct {
	tokens    []string
	state     State
	malformed bool
}

func (e *evaluator) take(options ...string) string {
	if len(e.tokens) == 0 || len(options) > 0 && !slices.Contains(options, e.tokens[0]) {
		return ""
	}
	token := e.tokens[0]
	e.tokens = e.tokens[1:]
	return token
}

func (e *evaluator) or() Literal  { return e.chain("or", True, e.and) }
func (e *evaluator) and() Literal { return e.chain("and", False, e.not) }

// chain evaluates operands joined by a word, of which one that is decisive settles the result.
func (e *evaluator) chain(word string, decisive Literal, operand func() Literal) Literal {
	result := operand()
	for e.take(word) != "" {
		switch left, right := truth(result), truth(operand()); {
		case left == decisive || right == decisive:
			result = decisive
		case left == Unknown || right == Unknown:
			result = Unknown
		default:
			result = right
		}
	}
	return result
}

func (e *evaluator) not() Literal {
	if e.take("not") != "" {
		return negate(e.not())
	}
	left := e.operand()
	switch e.take("==", "!=", "<", "<=", ">", ">=") {
	case "":
		return left
	case "==":
		return equal(left, e.operand())
	case "!=":
		return negate(equal(left, e.operand()))
	}
	e.operand()
	return Unknown
}

func (e *evaluator) operand() Literal {
	token := e.take()
	if key, ok := ParseReference(token); ok {
		return e.state(key)
	}
	switch literal := Literal(token); {
	case token == "(":
		inner := e.or()
		e.malformed = e.take(")") == "" || e.malformed
		return inner
	case len(token) > 1 && (token[0] == '\'' || token[0] == '"'):
		return quoted(token[1 : len(token)-1])
	case literal == None || literal == True || literal == False || isNumber(literal):
		return literal
	}
	e.malformed = true
	return Unknown
}

func isNumber(l Literal) bool {
	_, err := strconv.ParseFloat(string(l), 64)
	return err == nil
}

func equal(a, b Literal) Literal {
	switch {
	case a == Unknown || b == Unknown:
		return Unknown
	case a == Falsy || b == Falsy:
		if a.Blank() && b.Blank() {
			return Unknown
		}
	case a == b:
		return True
	case a != None && b != None && (isNumber(a) || isNumber(b)): // 1 == 1.0 == True
		return Unknown
	}
	return False
}

func truth(l Literal) Literal { return negate(negate(l)) }

func negate(l Literal) Literal {
	switch {
	case l == Unknown:
		return Unknown
	case l.Blank():
		return True
	}
	return False
}
