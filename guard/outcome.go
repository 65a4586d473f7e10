package guard

import (
	"cmp"
	"context"
	"slices"

	"disclosegen/guard/evidence"
	"disclosegen/guard/ledger"
	"disclosegen/guard/policy"
)

// Outcome is the answer to a request.
type Outcome struct {
	Result Result
	// Reference comes with ResultOK and ResultDuplicate of an irreversible action.
	Reference string
	// Returns come with ResultOK. One that has no value is nil.
	Returns map[string]any
	// Needs comes with ResultStepUpRequired.
	Needs policy.Tier
	// Identify is set in place of Needs if a protective action needs the identifier.
	Identify bool
	// Decline comes with ResultDeclined.
	Decline string
	// Invalid names the input that was refused, once the call holds the action's tier.
	Invalid string
	// Again is the reference of an earlier run that the caller may ask to have repeated.
	Again string
	// Request comes with a read-back, and is the same for the same inputs and words.
	Request string
	// Notices come with ResultNoticeRequired. Give them after any Say, and ask again once each has been heard.
	Notices []Arrival
	// Say is the result in the spec's fixed words.
	Say string
	// OwnWords is set if those are the action's own, and not the script's.
	OwnWords bool
	// RowSays is set if they are those of the when row that decided.
	RowSays bool
	// Key is the place of those words in the spec, such as "actions.pay.say.ok".
	Key string
	// Exit is to be taken once Say has been said, and ExitLine is its line.
	Exit     *policy.Exit
	ExitLine string
}

// ending is an Outcome before it is put in words.
type ending struct {
	Receipt
	result  Result
	needs   policy.Tier
	decline *policy.Decline
	invalid string
	notices []Arrival
	say     policy.Text // of the when row that decided
	exit    string      // of the when row that decided
	rule    string      // for the log

	repeats   *ledger.Run // the run that a duplicate repeats
	overtaken bool        // by something that may have undone it
	followed  bool        // by another request of its action
	settled   *ledger.Run // the run whose lost outcome this is
	late      bool        // so that it is an old request, and not the one in hand
	preface   string
}

// outcome puts an ending in words. It cannot fail, so that an action which was
// done is never reported as an error.
func (c *Call) outcome(ctx context.Context, r policy.Request, end ending) Outcome {
	out := Outcome{Result: end.result, Reference: end.Reference, Returns: end.Returns, Needs: end.needs, Invalid: end.invalid}
	if end.result == ResultStepUpRequired && end.needs == r.Action.Tier {
		r.Inputs = nil // below the action's tier, the words are the same for any input
	}
	if out.Identify = end.result == ResultStepUpRequired && end.rule == endNoted.rule; out.Identify {
		return out
	}
	if out.Notices = end.notices; end.result == ResultNoticeRequired {
		for _, n := range end.notices {
			c.noteNotice(n, evidence.Due)
		}
		out.Say = end.preface
		return out
	}
	out.Exit = c.policy.Exit(end.exit)
	if end.result == ResultOK || end.result == ResultNoted {
		out.Exit = c.policy.Exit(r.Action.Exit)
	}
	if out.Exit != nil {
		out.ExitLine = c.Say(ctx, out.Exit.Say)
	}
	line := policy.Line(end.result) // a result's line has its name
	own, place := r.Action.Say[line], placeOf(r.Action, line)
	switch {
	case end.decline != nil:
		out.Decline, own, line = end.decline.Name, end.decline.Say, policy.LineRefused
		place = "actions." + r.Action.Name + ".declines." + end.decline.Name + ".say"
	case end.say != "":
		own, place = end.say, "actions."+r.Action.Name+"."+end.rule+".say"
	}
	if end.rule == endClosed.rule || c.state.Closed() && end.result == ResultRefused && !r.Action.Protective {
		own, line = "", policy.LineClosed
	}
	switch words := &c.policy.Words; {
	case end.result == ResultReadBackRequired:
		out.Say, out.Key = words.ReadBackFirst, "words.read_back_first"
	case end.overtaken: // "that has been done" may be false by now
		out.Again, out.Say = end.Reference, c.withReference(c.when(words.DoneThen, end.repeats), end.Reference)
		out.Key = "words.done_then"
	case end.followed: // The caller must not think that things are still as that run left them.
		out.Say = c.withReference(c.when(cmp.Or(words.DoneBeforeAnother, words.DoneThen), end.repeats), end.Reference)
		out.Key = "words.done_before_another"
	case end.settled != nil:
		out.Say, out.Key = c.settledLine(end), "words.settled"
	default:
		out.Say, _ = c.fill(ctx, own, &lineValues{Request: r, Receipt: end.Receipt})
		out.OwnWords, out.RowSays, out.Key = out.Say != "", out.Say != "" && end.say != "", place
		if !out.OwnWords {
			out.Say, out.Key = c.withReference(c.Say(ctx, c.policy.ScriptLine(r.Action, line)), end.Reference), "script."+string(line)
		}
	}
	out.Say = join(end.preface, out.Say)
	if c.loadErr != nil {
		c.LogFailure(ctx, c.id, c.loadErr)
	}
	return out
}

// placeOf returns the key of the spec that words one of an action's lines.
func placeOf(a *policy.Action, line policy.Line) string {
	if a.Say[line] == "" {
		return "script." + string(line)
	}
	return "actions." + a.Name + ".say." + string(line)
}

func (c *Call) when(text policy.Text, run *ledger.Run) string {
	return text.With("when", c.policy.Words.Ago(run.Time(), c.now))
}

// settledLine tells of a retry, which may be a replay, and so is never worded as fresh.
func (c *Call) settledLine(end ending) string {
	return c.withReference(c.when(c.policy.Words.Settled, end.settled), end.Reference)
}

// Unsaid returns those of an outcome's returns that have a value, and that its line has not said.
func (c *Call) Unsaid(a *policy.Action, o Outcome) map[string]Value {
	var said []string
	if o.OwnWords {
		said = a.Say[policy.LineOK].Placeholders()
	}
	values := make(map[string]Value, len(o.Returns))
	for name, v := range o.Returns {
		if v != nil && !slices.Contains(said, name) {
			values[name] = Value{Value: v, Spoken: c.speakHeld(a.Return(name).Form, v)}
		}
	}
	return values
}
