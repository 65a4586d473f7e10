package talk

import (
	"context"
	"slices"

	"disclosegen/guard"
	"disclosegen/guard/policy"
)

func chosenByModel(e *policy.Exit) bool { return e != nil && e.About != "" }

func exitKey(name string) string { return "exits." + name + ".say" }

// exitIn returns the exit whose phrase the caller has said, or nil. A danger to life comes first, unless another exit
// has a phrase for that very danger. A caller who goes on after an exit may mention its subject again, so only an
// emergency is heard twice.
func (t *turn) exitIn(text string) *policy.Exit {
	emergency := t.policy.Exit(policy.ExitEmergency)
	if emergency != nil && t.ear.HasPhrase(text, emergency.Phrases) {
		return emergency
	}
	inDanger := emergency != nil && t.ear.Emergency(text)
	for _, e := range t.policy.Exits {
		if !t.tookAndWentOn(e) && t.ear.HasPhrase(text, e.Phrases) && (!inDanger || !t.ear.DangerBeside(text, e.Phrases)) {
			return e
		}
	}
	if inDanger {
		return emergency
	}
	if e := t.policy.Exit(policy.ExitBereavement); e != nil && !slices.Contains(t.Exits, e.Name) && t.ear.Bereavement(text) {
		return e
	}
	return nil
}

// withGist has the model read the gist of words that are hidden from it, if they may mean an exit but
// have none of its phrases. "The kitchen stinks of gas" must not be taken for a misheard answer.
func (t *turn) withGist(r reading, text string) reading {
	var phrases []string
	for _, e := range t.policy.Exits {
		if chosenByModel(e) {
			phrases = append(phrases, e.Phrases...)
		}
	}
	gist, whole := t.ear.Gist(text, phrases)
	form := t.top().frame.question(t).form
	switch {
	case whole:
		return reading{kept: gist}
	case gist == "", form != nil && (form.Type == policy.TypeName || form.Type == policy.TypeEmail): // Someone may be called Power.
		return r
	case r.kind == cmdValue:
		r.kept, r.rest = gist, gist
		return r
	}
	return reading{kept: gist}
}

func (t *turn) tookAndWentOn(e *policy.Exit) bool {
	return e.Then == policy.ThenContinue && slices.Contains(t.Exits, e.Name)
}

func (t *turn) exitOnKey(key string) *policy.Exit {
	if i := slices.IndexFunc(t.policy.Exits, func(e *policy.Exit) bool { return e.Key == key }); i >= 0 && key != "" {
		return t.policy.Exits[i]
	}
	return nil
}

// exitOnPhrase takes an exit whose phrase the caller has said. If the same words may hold a request, the model
// reads them too. That comes after an exit that continues, and before any other, so that a protective request is not lost.
func (t *turn) exitOnPhrase(ctx context.Context, exit *policy.Exit, r reading) error {
	continues := exit.Then == policy.ThenContinue
	modelReads := t.Model.Exit == "" && !t.isLeaving() && t.ear.MayRequest(r.kept) && (continues || t.policy.Protects())
	if !modelReads || continues {
		if err := t.exitFrom(ctx, exit.Name, fromSpeech, r.command); err != nil || !modelReads {
			return err
		}
	} else if err := t.holdExit(ctx, exit, r.command); err != nil {
		return err
	}
	t.handOver(r)
	t.Model.answered() // The exit drops the open question.
	return nil
}

// holdExit has an exit wait for one response of the model's. The line for an emergency does not wait.
func (t *turn) holdExit(ctx context.Context, exit *policy.Exit, meant command) error {
	if err := t.disownBeforeExit(ctx, meant); err != nil {
		return err
	}
	t.Model.Exit = exit.Name
	if exit.Name == policy.ExitEmergency {
		t.say(line{Text: t.call.Say(ctx, exit.Say), Key: exitKey(exit.Name), Kind: advisory})
	}
	return nil
}

// heldExit returns the name of the exit that waits for the model, if the spec still has it.
func (t *turn) heldExit() string {
	if t.policy.Exit(t.Model.Exit) == nil {
		return ""
	}
	return t.Model.Exit
}

// exitFrom takes an exit in place of whatever else the turn meant. Only "I'm not them" still counts.
func (t *turn) exitFrom(ctx context.Context, name string, from source, others ...command) error {
	if err := t.disownBeforeExit(ctx, others...); err != nil {
		return err
	}
	t.Model.Exit = ""
	return t.dispatch(ctx, command{kind: cmdExit, source: from, value: name})
}

func (t *turn) disownBeforeExit(ctx context.Context, commands ...command) error {
	i := slices.IndexFunc(commands, command.disowns)
	if i < 0 {
		return nil
	}
	err := t.dispatch(ctx, commands[i])
	t.lines = nil // The exit's line is the answer to those words.
	return err
}

func (t *turn) startExit(ctx context.Context, c command) error {
	exit := t.policy.Exit(c.value)
	return t.takeExit(ctx, exit, t.call.Say(ctx, exit.Say))
}

// takeExit drops the open question and the waiting requests, says the exit's line, and does what the exit says.
// A protective request is never dropped. It runs if it can, and otherwise goes to the hand-off or is taken up again.
func (t *turn) takeExit(ctx context.Context, exit *policy.Exit, text string) error {
	if !slices.Contains(t.Exits, exit.Name) {
		t.Exits = append(t.Exits, exit.Name)
	}
	t.endRequests(t.notProtective, guard.ResultNotDone, "the call took the exit "+exit.Name)
	t.Stack, t.Declined = nil, nil
	t.Model.answered()
	for _, r := range slices.Clone(t.Queue) {
		t.protectAtOnce(ctx, r)
	}
	t.note("The runtime took the exit " + exit.Name + ", and said its line.")
	l := line{Text: text, Key: exitKey(exit.Name), Kind: advisory}
	switch {
	case exit.Then == policy.ThenContinue:
		l.Owed = 1
		t.say(l)
		t.endOnAdvice()
		return nil
	case exit.Then == policy.ThenHangUp && len(t.Queue) > 0:
		t.say(l)
		t.leaveByExit(exit, t.word(&t.words.Goodbye))
		return nil
	}
	t.leaveByExit(exit, l)
	return t.leaveNow(ctx)
}

// endOnAdvice leaves an exit's line as the last that the caller hears, with no question after it.
func (t *turn) endOnAdvice() {
	t.Closing = closeQuietly
	t.replan()
	t.endTurn()
}

// adviceWithoutTransfer returns an exit's own line for a transfer that has failed, if it has one.
func (t *turn) adviceWithoutTransfer(ctx context.Context, name string) line {
	exit := t.policy.Exit(name)
	if exit == nil {
		return line{}
	}
	return line{Text: t.call.Say(ctx, exit.TransferFailed), Key: "exits." + name + ".transfer_failed", Kind: advisory, Owed: 1}
}

// protectAtOnce runs a protective request that needs no question. A failure must not hold up the exit,
// so it leaves the request waiting.
func (t *turn) protectAtOnce(ctx context.Context, r *request) {
	a := t.policy.Action(r.Action)
	if r.needsOffer() || a.Irreversible && !r.approved() || t.Borrowed && t.call.GoesByNumber(a) {
		return
	}
	outcome, err := t.call.Preview(ctx, r.guard(t.policy))
	if err == nil && outcome.Result == guard.ResultOK {
		outcome, err = t.call.Do(ctx, r.guard(t.policy))
		if err == nil && outcome.Result != guard.ResultStepUpRequired && outcome.Result != guard.ResultReadBackRequired {
			t.tellOutcome(r, outcome)
		}
	}
	if err != nil {
		t.service.LogFailure(ctx, t.call.ID(), err)
	}
}
