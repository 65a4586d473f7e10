package talk

import "disclosegen/guard/policy"

// move is what the caller did, as the runtime heard it or as the model read it.
type move struct {
	kind    moveKind
	value   string
	options []option // with moveValue, the one that was chosen; with moveWhich, those that were possible
	byModel bool
	negated bool // a goodbye that came with a no
}

type moveKind uint8

const (
	moveNone moveKind = iota
	moveUnclear
	moveYes
	moveNo
	moveValue
	movePart       // the first digits of an answer, in value
	moveIncomplete // too few digits or too many, and no more to come
	moveWhich      // a value that can be read in two ways
	moveDontKnow
	moveResend
	moveSkip
	moveOnFile
	moveAll
	moveWait
	moveRepeat
	moveCancel
	movePerson
	moveGoodbye
	moveSomeoneElse
	moveJointHolder
)

// step is what the runtime does about a move.
type step struct {
	kind stepKind
	move        // that led to it
	say  string // first
}

type stepKind uint8

const (
	stepStay     stepKind = iota // say nothing more, and wait
	stepAskAgain                 // put the open question again
	stepAskShort                 // ask for a plain yes or no
	stepKeepPart                 // of an answer, and wait for the rest
	stepAnswer                   // the name question, with value
	stepWhose                    // account a protective request is for: the number's, unless the move is a no
	stepCollect                  // an answer to the identifier or a factor, and check it if that is the last
	stepResend                   // a code
	stepPassOn                   // this factor, for another
	stepFill                     // the input that was asked for
	stepOffer                    // options for that input
	stepApprove                  // the request, and act on it
	stepDecline                  // the request, which the caller may still correct
	stepCancel                   // the request
	stepGiveUp                   // on the request, and say what to do next
	stepHandOver                 // to a person
	stepHangUp                   // after saying goodbye
)

// next is the transition of the conversation. It is pure.
func next(q *question, m move, w *policy.Words) step {
	s := anyQuestion(q, m, w)
	if s == nil {
		s = map[Expects]func(*question, move, *policy.Words) *step{
			ExpectsConfirmation: onConfirmation,
			ExpectsIdentifier:   onIdentifier,
			ExpectsFactor:       onFactor,
			ExpectsInput:        onInput,
			ExpectsApproval:     onApproval,
			ExpectsAgain:        onApproval,
		}[q.Expects](q, m, w)
	}
	if s == nil {
		s = &step{kind: stepAskAgain, say: w.NotHeard}
	}
	if s.move.kind == moveNone && s.value == "" {
		s.move = m
	}
	return *s
}

func answer(a policy.Answer) *step { return &step{kind: stepAnswer, move: move{value: string(a)}} }

func anyQuestion(q *question, m move, w *policy.Words) *step {
	switch {
	case m.kind == moveNone:
		return &step{kind: stepStay}
	case m.kind == moveSomeoneElse:
		return answer(policy.AnswerNo)
	case m.kind == moveJointHolder:
		return answer(policy.AnswerJointHolder)
	case m.kind == movePerson:
		return &step{kind: stepHandOver}
	case m.kind == moveGoodbye && q.Short == 1 && !m.negated: // they may think that what they said before was a yes
		return &step{kind: stepAskShort}
	case m.kind == moveGoodbye:
		return &step{kind: stepHangUp}
	case m.kind == moveCancel, m.kind == moveNo && q.About == aboutNotice:
		return &step{kind: stepCancel}
	case q.About == aboutNumber && (m.kind == moveYes || m.kind == moveNo || m.kind == moveDontKnow):
		return &step{kind: stepWhose}
	case m.kind == moveWait:
		return &step{kind: stepStay, say: w.TakeYourTime}
	case m.kind == movePart:
		return &step{kind: stepKeepPart}
	case m.kind == moveIncomplete:
		return &step{kind: stepAskAgain, say: w.Incomplete}
	case m.kind == moveWhich && q.Expects != ExpectsInput: // to offer both would be to say a secret
		return &step{kind: stepAskAgain, say: w.MonthByName}
	case m.kind == moveRepeat, q.Expects == "":
		return &step{kind: stepAskAgain}
	}
	return nil
}

func onConfirmation(q *question, m move, _ *policy.Words) *step {
	switch {
	case m.kind == moveYes && q.Played:
		return answer(policy.AnswerYes)
	case m.kind == moveNo && q.Played:
		return answer(policy.AnswerNo)
	}
	return &step{kind: stepAskAgain} // the script's repeat says sorry itself
}

func onIdentifier(_ *question, m move, _ *policy.Words) *step {
	switch m.kind {
	case moveValue:
		return &step{kind: stepCollect}
	case moveDontKnow, moveNo:
		return &step{kind: stepGiveUp}
	}
	return nil
}

func onFactor(q *question, m move, w *policy.Words) *step {
	switch {
	case m.kind == moveValue:
		return &step{kind: stepCollect}
	case m.kind == moveResend:
		return &step{kind: stepResend}
	case m.kind == moveSkip && q.Part != "", m.kind == moveDontKnow && q.Part != "":
		return &step{kind: stepCollect, move: move{kind: moveSkip}}
	case m.kind == moveDontKnow && len(q.Others) > 0:
		return &step{kind: stepPassOn, say: w.AnotherWay}
	case m.kind == moveDontKnow:
		return &step{kind: stepPassOn}
	}
	return nil
}

func onInput(q *question, m move, w *policy.Words) *step {
	switch {
	case m.kind == moveYes && len(q.Options) == 1 && q.Played:
		return &step{kind: stepFill, move: move{kind: moveValue, options: q.Options}}
	case m.kind == moveYes && q.Optional: // "Would you like to give a reference?"
		return &step{kind: stepStay, say: w.TakeYourTime}
	case m.kind == moveWhich:
		return &step{kind: stepOffer}
	case m.kind == moveValue, m.kind == moveOnFile, m.kind == moveAll, m.kind == moveSkip, m.kind == moveNo, m.kind == moveDontKnow:
		return &step{kind: stepFill}
	}
	return nil
}

// onApproval gives an approval only for the caller's own plain yes, to a read-back that they have heard.
func onApproval(q *question, m move, w *policy.Words) *step {
	switch {
	case m.kind == moveNo:
		return &step{kind: stepDecline}
	case !q.Played:
		return &step{kind: stepAskAgain, say: w.ReadAgain}
	case m.kind == moveYes && !m.byModel:
		return &step{kind: stepApprove}
	}
	return &step{kind: stepAskShort}
}
