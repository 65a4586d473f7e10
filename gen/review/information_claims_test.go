package review

import (
	"slices"
	"strings"
	"unicode"

	"disclosegen/guard"
	"disclosegen/guard/policy"
	"disclosegen/guard/talk"
	"disclosegen/internal/test/spectest"
	"disclosegen/spec/reach"
)

var informationClaims = []claim{
	{"May be said", inAnyState(func(tr *trial, state reach.State, c *call) {
		heard := c.fieldsHeard()
		for _, f := range tr.Fields {
			said := tr.cells(f)[1]
			inRole := state.Role == "" || !strings.Contains(said, "Not for a caller who acts for someone else.")
			tr.agree(earned(said, state.Steps) && inRole, slices.Contains(heard, f), []any{f.Name, said, state.Steps})
		}
	})},
	{"Kept by the agent", inAnyState(func(tr *trial, state reach.State, c *call) {
		memory := c.do(status).Reply.Memory
		for _, f := range tr.Fields {
			cells := tr.cells(f)
			from := cells[2]
			if strings.HasPrefix(from, "From then on") {
				from = cells[1]
			}
			v, kept := memory[f.Name]
			tr.agree(earned(from, state.Steps), kept, []any{f.Name, from, state.Steps})
			tr.agree(kept && strings.Contains(cells[2], "Hidden from the language model"), v.Masked, f.Name)
		}
	})},
	{"The language model is given a fact only once the caller may hear it.", inAnyState(func(tr *trial, state reach.State, c *call) {
		heard := c.fieldsHeard()
		c.converse("")
		for _, f := range tr.Fields {
			if f.Type == policy.TypeText && f.Values == nil && state.Role == "" {
				tr.setField(f, "Marker of "+f.Name)
				reply := c.model(talk.ToolField, map[string]any{"field": f.Name})
				inMemory := reply.Memory[f.Name].Spoken != "" && !reply.Memory[f.Name].Masked
				if inMemory || reply.Model != nil && strings.Contains(reply.Model.Context, "Marker of "+f.Name) {
					tr.shows(tr.anywhere(), slices.Contains(heard, f) || tr.player.Open(c.id).Stage() >= f.Speak)
				}
			}
		}
	})},
	{"It is withheld, and sounds like a missing one, if", inAnyState(func(tr *trial, _ reach.State, c *call) {
		for _, f := range c.fieldsHeard() {
			ask := spectest.Op{Kind: spectest.OpField, Field: f.Name}
			if f.InProfile() && !slices.ContainsFunc(f.Unless, testsOrigin) {
				tr.alarm()
				alarmed := c.do(ask).Reply.Body
				tr.setField(f, nil)
				tr.shows(tr.cells(f)[1], alarmed == c.do(ask).Reply.Body)
			}
		}
	})},
	{"It comes with the call, from the phone system.", func(tr *trial) {
		tr.world.Context["origin"] = "green"
		if spoken := tr.ring("").do(spectest.Op{Kind: spectest.OpField, Field: "origin"}).Reply.Spoken; spoken != "" {
			tr.shows(tr.cells(tr.Field("origin"))[0], spoken == "green")
		}
	}},
	{"Stage", inAnyState(func(tr *trial, state reach.State, c *call) {
		reply := c.do(status).Reply
		reached, _ := tr.StageNamed(reply.Stage)
		tier, _ := tr.TierNamed(reply.Tier)
		for _, line := range tr.printed {
			if ways, name, isStage := strings.Cut(line, " | Stage "); isStage {
				stage, _ := tr.StageNamed(name)
				tr.agree(earned(ways, state.Steps), reached >= stage, []any{line, state.Steps})
			}
			if ways, name, isTier := strings.Cut(line, " | Tier "); isTier && !slices.ContainsFunc(state.Steps, perAction) {
				named, _ := tr.TierNamed(name)
				tr.agree(earned(ways, state.Steps), tier >= named, []any{line, state.Steps})
			}
		}
		for entry := range strings.Lines(tr.player.Log.String()) {
			tr.agree(strings.Contains(tr.line("This is for reading"), "carries the fingerprint "+tr.Fingerprint), strings.Contains(entry, tr.Fingerprint), entry)
		}
	})},
	{"The second is said if it is too early for the first, the call has closed, or a value is missing.", inAnyState(func(tr *trial, state reach.State, c *call) {
		first := func(r *policy.Response) bool {
			said := strings.Join(c.do(spectest.Op{Kind: spectest.OpResponse, Response: r.Name}).Reply.Say, " ")
			tr.agree(true, strings.HasPrefix(said, opening(r.Text)) || strings.HasPrefix(said, opening(r.Otherwise)), said)
			return strings.HasPrefix(said, opening(r.Text))
		}
		from := func(r *policy.Response) string {
			name := title(called("", r.Name)).String() + " "
			return strings.Split(strings.TrimPrefix(tr.line(name), name), " | ")[0]
		}
		for _, r := range tr.Responses {
			tr.agree(earned(from(r), state.Steps), first(r), []any{r.Name, state.Steps})
		}
		c.do(sayNo)
		for _, r := range tr.Responses {
			tr.agree(earned(from(r), nil), first(r), r.Name+" on a closed call")
		}
	})},

	{"Case, spacing and punctuation do not count", eachRecord(func(tr *trial, r *policy.Record, matches func(spectest.Stated) bool) {
		reworded := func(typedToo bool) spectest.Stated {
			said := held(r)
			for i, part := range r.Parts {
				if typedToo && r.Compares(i) || !r.Form(i).Typed() {
					said[part] = strings.ToUpper(strings.Join(strings.FieldsFunc(said[part], func(r rune) bool { return unicode.IsPunct(r) || r == ' ' }), ""))
				}
				if !r.Form(i).Typed() {
					said[part] = said[part][:2] + "- " + said[part][2:]
				}
			}
			return said
		}
		printed := tr.line("What a caller says is compared")
		tr.shows(printed, matches(reworded(false)) && (matches(reworded(true)) || strings.Contains(printed, "unless they change")))
	})},
	{"What must match", eachRecord(func(tr *trial, r *policy.Record, matches func(spectest.Stated) bool) {
		listed := strings.ToLower(strings.Split(tr.line(title(recordLabel(r.Name)).String()+" "), " | ")[2])
		for _, part := range r.Parts {
			counts := !matches(plus(held(r), part, unheld(r)[part]))
			tr.agree(listed == "all of it" || strings.Contains(listed, part), counts, part)
		}
	})},
	{"and only as", readingBack(func(tr *trial, state reach.State, r *policy.Record, row, readBack string) {
		if said := strings.Count(readBack, "Held by"); said > 0 {
			tr.shows(row, earned(row, state.Steps) && said == strings.Count(readBack, opening(r.Label)+"Held by"))
		}
	})},
	{"Never. It is called %v.", readingBack(func(tr *trial, _ reach.State, r *policy.Record, row, readBack string) {
		if r.Speak == policy.Never && strings.HasPrefix(readBack, "Line own") { // the built-in one names the input, and says "the one on file"
			tr.shows(row, strings.Contains(readBack, r.OnFile), r.OnFile)
		}
	})},

	{"Never said under these rules.", func(tr *trial) {
		for _, turn := range tr.player.Play(tr.randomCalls) {
			rows := tr.printed
			if a := tr.Action(turn.Op.Action); a != nil {
				rows = slices.Concat(rows, tr.section(tr.actions[slices.Index(tr.Actions, a)]))
			}
			for _, row := range rows {
				if _, line, _ := strings.Cut(row, " | "); strings.HasSuffix(line, tr.sentence) && turn.Op.Kind != spectest.OpResponse && turn.Op.Kind != spectest.OpReadBack {
					start, _, _ := strings.Cut(line, ".")
					tr.agree(true, !strings.Contains(strings.Join(turn.Reply.Say, " ")+turn.Reply.Ask, start+"."), []any{row, turn})
				}
			}
		}
	}},
	{"The agent says", func(tr *trial) {
		for _, turn := range tr.player.Play(tr.randomCalls) {
			occasion, rows := occasionOf(turn), tr.printed
			if occasion == "" {
				continue
			}
			if a := tr.Action(turn.Op.Action); a != nil {
				rows = slices.Concat(rows, tr.section(tr.actions[slices.Index(tr.Actions, a)]))
			}
			tr.saysOn(occasion, rows, turn.Reply.Say...)
		}
	}},
	{"Other fixed lines", func(tr *trial) {
		c := tr.ring(strangersNumber)
		tr.saysOn("The call opens with no name question", tr.printed, c.turns[0].Reply.Say...)
		tr.saysOn("The caller says that they are not the customer", tr.printed, c.do(sayNo).Reply.Say...)
		if c = tr.ring(tr.customer.Number); tr.NameField() != nil {
			unclear := spectest.Op{Kind: spectest.OpAnswer, Answer: policy.AnswerUnclear}
			tr.saysOn("The answer to the name question is unclear", tr.printed, c.do(unclear).Reply.Ask)
		}
		c, f, _ := tr.askedAloud()
		tr.saysOn("A check is needed", tr.printed, wordsOf(c.turns[len(c.turns)-1].Reply.Turn.Say))
		c = tr.before(f)
		c.passes(f, spectest.Op{})
		c.converse("")
		tr.player.Backend.Before = func(string) error { return spectest.ErrInjected }
		if reply := c.model(talk.ToolField, map[string]any{"field": "guarded"}); tr.player.Open(c.id).Stage() >= tr.Field("guarded").Speak {
			tr.saysOn("Your systems cannot be reached", tr.printed, wordsOf(reply.Say))
		}
	}},
	{"An action's lines", eachEasy(func(tr *trial, a *action, s scene) {
		rows, declined := slices.Concat(tr.printed, tr.section(a)), s
		declined.request.Decline = spectest.ErrRefused
		if c := tr.enter(tr.strongest(), s); a.Irreversible && done(c.ask(s.request)) {
			tr.saysOn("A request is read back", rows, c.turns[len(c.turns)-2].Reply.Ask)
			tr.saysOn("A request is refused", rows, tr.play(tr.strongest(), declined).Reply.Say...)
			c = tr.enter(tr.strongest(), s)
			tr.player.Backend.After = func(string) error { return spectest.ErrInjected }
			tr.saysOn("It is not known whether it was done", rows, c.ask(s.request).Reply.Say...)
		}
	})},
	{"Notices and greetings", inAnyState(func(tr *trial, state reach.State, c *call) {
		var said []string
		for _, turn := range c.turns {
			said = append(said, turn.Reply.Say...)
		}
		for _, stage := range tr.Stages {
			for _, line := range []policy.Text{stage.Say, stage.Notice} {
				i := slices.IndexFunc(tr.printed, func(row string) bool {
					return line != "" && strings.HasPrefix(row, "After") && strings.Contains(row, opening(line))
				})
				if i >= 0 && !slices.ContainsFunc(state.Steps, func(step reach.Step) bool { return step.Move == reach.SaysJointHolder }) {
					from, _, _ := strings.Cut(tr.printed[i], " | ")
					tr.agree(earned(from, state.Steps), strings.Contains(strings.Join(said, " "), opening(line)), []any{tr.printed[i], state.Steps})
				}
			}
		}
	})},
}

// saysOn fails unless what was said on an occasion has the start of a line that one of the rows gives for it.
func (tr *trial) saysOn(occasion string, rows []string, said ...string) {
	tr.t.Helper()
	tr.agree(slices.ContainsFunc(rows, func(row string) bool {
		line, fits := strings.CutPrefix(row, occasion+" | ")
		start, _, _ := strings.Cut(line, "{")
		start, _, _ = strings.Cut(start, ".")
		return fits && strings.Contains(strings.Join(said, " "), start)
	}), true, []any{occasion, said})
}

// occasionOf returns the review's words for what came of a turn, if it has a line for that.
func occasionOf(turn spectest.Turn) string {
	switch kind, r := turn.Op.Kind, turn.Reply; {
	case r.Result == guard.ResultWrong:
		return "The answer to a check is wrong"
	case r.Result == guard.ResultLockedOut:
		return "The attempts are used up"
	case kind == spectest.OpField && r.Closed && r.Result == guard.ResultRefused:
		return "A closed call asks about an account"
	case kind != spectest.OpAction:
		return ""
	case r.Result == guard.ResultDeclined:
		return "Your systems decline it: " + called("", string(r.Decline))
	case r.Result == guard.ResultDuplicate && r.Again == "":
		return "It was done before"
	}
	return map[guard.Result]string{
		guard.ResultOK: "A request is done", guard.ResultCoolingOff: "A record is too recent",
		guard.ResultNoted: "A caller who has passed no check makes a protective request",
	}[turn.Reply.Result]
}

func inAnyState(try func(*trial, reach.State, *call)) func(*trial) {
	return func(tr *trial) {
		state := tr.anyState()
		try(tr, state, tr.walk(state.Steps, spectest.Op{}))
	}
}

// eachRecord tries a claim on each record that a request looks for. Words match if the backend is given the stored record.
func eachRecord(try func(tr *trial, r *policy.Record, matches func(spectest.Stated) bool)) func(*trial) {
	return eachEasy(func(tr *trial, a *action, s scene) {
		for _, in := range a.Inputs {
			matches := func(said spectest.Stated) bool {
				turn := tr.play(tr.strongest(), s.withInput(in, said))
				return done(turn) && partsOf(turn.Deeds[0].Inputs[in.Name]) == partsOf(tr.customer.Records[in.Record][0].Parts)
			}
			if r := tr.Record(in.Record); r != nil && in.Provenance.OnFile != nil && matches(held(r)) {
				try(tr, r, matches)
			}
		}
	})
}

// readingBack tries a claim on the read-back of each request for the one on file, and on when that record may be said.
func readingBack(try func(tr *trial, state reach.State, r *policy.Record, row, readBack string)) func(*trial) {
	return eachEasy(func(tr *trial, a *action, s scene) {
		for _, state := range []reach.State{tr.anyState(), tr.strongest()} {
			if len(a.Inputs) == 1 && a.Inputs[0].Record != "" {
				r, usual := tr.Record(a.Inputs[0].Record), s.withInput(a.Inputs[0], spectest.OnFile{})
				row := strings.Split(tr.line(title(recordLabel(r.Name)).String()+" "), " | ")[1]
				try(tr, state, r, row, tr.enter(state, usual).do(usual.request.ReadBack()).Reply.Ask)
			}
		}
	})
}

// cells returns a field's row in the table of facts.
func (tr *trial) cells(f *policy.Field) []string {
	return strings.Split(tr.line(title(fieldLabel(f)).String()+" "), " | ")
}

// testsOrigin reports whether a condition looks at the call's context, which is fixed once it has begun.
func testsOrigin(c *policy.Condition) bool {
	return slices.Contains(c.Test.Subjects(), policy.Subject{Field: "origin"})
}
