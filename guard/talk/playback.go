package talk

import (
	"context"
	"slices"

	"disclosegen/guard/evidence"
)

// saidLine is a line that the relay has been given.
type saidLine struct {
	line
	ID     string `json:"id"`
	Played bool   `json:"played,omitempty"`
	// Old is set once the caller has had a turn since.
	Old bool `json:"old,omitempty"`
}

// cut reports whether the caller talked over the line, or over one before it.
func (l saidLine) cut() bool { return l.Old && !l.Played }

func (l saidLine) missed() bool { return l.cut() && l.Owed > 0 }

// notePlayed records the lines that the event names as played.
func (t *turn) notePlayed(ctx context.Context) error {
	played := func(id string) bool { return slices.Contains(t.event.Played, id) }
	top := t.top()
	top.Unplayed = slices.DeleteFunc(top.Unplayed, played)
	for i := range t.Said {
		l := &t.Said[i]
		if l.Played || !played(l.ID) {
			continue
		}
		l.Played = true
		t.call.Note(evidence.Step{Kind: evidence.Played, ID: evidence.ShortID(l.ID)})
		if l.Notice != "" {
			if err := t.call.Heard(ctx, l.Notice); err != nil {
				return err
			}
			t.replan()
		}
	}
	return nil
}

func (t *turn) onPlayed(ctx context.Context) error {
	allPlayed := !slices.ContainsFunc(t.Said, func(l saidLine) bool { return !l.Played })
	if !allPlayed || t.Model.HasTurn {
		t.listening = true
		return nil
	}
	return t.dispatch(ctx, command{kind: cmdPlayed, source: fromRuntime})
}

// beginCallerTurn ends the model's reading of the caller's last words. Any line that has not been played by now was cut.
func (t *turn) beginCallerTurn() {
	t.blankPassphrase()
	t.Model.Words = nil
	for i := range t.Said {
		t.Said[i].Old = true
	}
	// The relay starts a hand-off skill only after its line, so if that was cut the skill has no turn.
	if t.wasToldToLeave() && t.wasCut() {
		t.Model.HasTurn = false
	}
}

func (t *turn) wasCut() bool { return slices.ContainsFunc(t.Said, saidLine.cut) }

// overlapsVerdict reports whether the caller has yet to hear that their last answer was wrong. What
// they give before that is the same answer arriving twice, and must not cost a second attempt.
func (t *turn) overlapsVerdict() bool {
	return slices.ContainsFunc(t.Said, func(l saidLine) bool { return l.Kind == verdict && !l.Played })
}

// carryOn goes on from the line that was cut. If that leaves no question to say, it is asked in the usual way.
func (t *turn) carryOn(context.Context, command) error {
	from := slices.IndexFunc(t.Said, saidLine.cut)
	if from < 0 {
		return nil
	}
	top := t.top()
	stillAsked := t.Current && top.Said && top.Asked < maxAsked
	rest := t.Said[from:]
	t.Said = t.Said[:from:from]
	for _, l := range rest {
		if l.Kind != asking || stillAsked {
			t.say(l.line)
		}
	}
	if stillAsked && rest[len(rest)-1].Kind == asking {
		for i := range t.Said {
			t.Said[i].Old = false // They belong to the turn that now goes on.
		}
		top.Asked++
		top.Digits, top.Early = "", false
		t.endTurn()
	}
	return nil
}

// sayAgain repeats what the agent last told the caller. The open question follows in the usual way.
func (t *turn) sayAgain(context.Context, command) error {
	for _, l := range t.Said {
		if l.Kind != asking && l.Kind != arrival {
			t.say(l.line)
		}
	}
	t.Said = nil
	return nil
}

func (t *turn) hasMissed() bool { return slices.ContainsFunc(t.Said, saidLine.missed) }

// sayMissed says again each result that the caller talked over, now that their words have been dealt with.
func (t *turn) sayMissed() {
	if t.hasMissed() && len(t.lines) > 0 {
		t.say(asAside(t.word(&t.words.Missed)))
	}
	for _, l := range t.Said {
		if l.missed() {
			l.Owed--
			l.NoBargeIn = l.Kind == advisory
			t.say(l.line)
		}
	}
	t.Said = slices.DeleteFunc(t.Said, saidLine.missed)
}
