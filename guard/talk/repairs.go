package talk

import (
	"context"

	"disclosegen/guard/policy"
)

// repair is what happens to a command that the top frame passes on.
type repair struct {
	say  func(*turn) []line
	do   func(*turn, context.Context, command) error
	then outcome // Only retry uses up one of the caller's tries.
}

// newRepairs returns the table, which has a row for every command.
func newRepairs(w *policy.Words) map[commandKind]repair {
	noMatch := repair{say: reprompt(&w.NotHeard), then: retry}
	goodbye := repair{do: (*turn).hangUp, then: proceed}
	return map[commandKind]repair{
		// An answer that does not fit the question has failed.
		cmdNoMatch:    noMatch,
		cmdNo:         noMatch,
		cmdValue:      noMatch,
		cmdDontKnow:   noMatch,
		cmdSkip:       noMatch,
		cmdOnFile:     noMatch,
		cmdAll:        noMatch,
		cmdIdentifier: noMatch,
		cmdResend:     noMatch,
		cmdAmbiguous:  {say: reprompt(&w.MonthByName), then: retry}, // To offer both dates would be to say a secret.
		cmdIncomplete: {say: func(t *turn) []line { return t.reprompt(t.missing()...) }, then: retry},

		// Anything else that a caller says about the question is free.
		cmdYes:         {then: proceed}, // "Yes, I have it here."
		cmdRepeat:      {do: (*turn).sayAgain, then: proceed},
		cmdSlower:      {say: word(&w.AgainSlowly), do: (*turn).sayAgain, then: proceed},
		cmdWhy:         {say: func(t *turn) []line { return []line{t.top().frame.question(t).why} }, then: proceed},
		cmdScam:        {say: word(&w.IfInDoubt), then: proceed},
		cmdBackchannel: {do: (*turn).carryOn, then: proceed},

		// The caller needs time.
		cmdDigits:     {do: (*turn).keepDigits, then: listen},
		cmdUnfinished: {do: (*turn).keepWords, then: listen},
		cmdWait:       {say: word(&w.TakeYourTime), do: (*turn).startWaiting, then: listen},
		cmdPause:      {then: listen},
		cmdPlayed:     {then: listen},
		cmdLongPause:  {say: word(&w.NoRush), then: listen},
		cmdSilence:    {say: word(&w.StillThere), then: proceed},

		// The call changes course.
		cmdRequest:      {do: (*turn).takeRequests, then: proceed},
		cmdCancel:       {do: (*turn).cancel, then: proceed},
		cmdGiveUp:       {do: (*turn).giveUpOnQuestion, then: proceed},
		cmdSomeoneElse:  {do: (*turn).disown, then: proceed},
		cmdJointHolder:  {do: (*turn).disown, then: proceed},
		cmdPerson:       {do: (*turn).askForPerson, then: proceed},
		cmdExit:         {do: (*turn).startExit, then: proceed},
		cmdBareGoodbye:  {do: (*turn).confirmEnd, then: proceed},
		cmdGoodbye:      goodbye,
		cmdNoAndGoodbye: goodbye,
		cmdAbsent:       goodbye,
		cmdStalled:      {say: word(&w.NextStep), do: (*turn).hangUp, then: proceed},
	}
}

func word(w *string) func(*turn) []line {
	return func(t *turn) []line { return []line{t.word(w)} }
}

func reprompt(w *string) func(*turn) []line {
	return func(t *turn) []line { return t.reprompt(t.word(w)) }
}

// repair runs a command's row. A frame may call it too, to have one command treated as another.
func (t *turn) repair(ctx context.Context, c command) (outcome, error) {
	row := t.repairs[c.kind]
	lastTry := row.then == retry && t.top().Tries+1 >= maxTries
	if row.say != nil && !lastTry {
		for _, l := range row.say(t) {
			t.say(asAside(l))
		}
	}
	if row.do == nil {
		return row.then, nil
	}
	return row.then, row.do(t, ctx, c)
}

// treatAs runs the row of another kind of command.
func (t *turn) treatAs(ctx context.Context, kind commandKind) (outcome, error) {
	return t.repair(ctx, command{kind: kind, source: fromRuntime})
}
