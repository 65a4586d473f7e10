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

var informationProofs = []proof{
	{"from", inAnyState(func(tr *trial, state reach.State, c *call) {
		heard := c.fieldsHeard()
		for _, f := range tr.Fields {
			said := tr.cells(f)[1]
			inRole := state.Role == "" || !said.has("self-only")
			tr.agree(earned(said, state.Steps) && inRole, slices.Contains(heard, f), []any{f.Name, said, state.Steps})
		}
	})},
	{"kept-as-said", inAnyState(func(tr *trial, state reach.State, c *call) {
		memory := c.do(status).Reply.Memory
		for _, f := range tr.Fields {
			cells := tr.cells(f)
			from := cells[2]
			if from.has(tr.id) {
				from = cells[1]
			}
			v, kept := memory[f.Name]
			tr.agree(earned(from, state.Steps), kept, []any{f.Name, from, state.Steps})
			tr.agree(kept && cells[2].has("masked"), v.Masked, f.Name)
		}
	})},
	{"model-waits", inAnyState(func(tr *trial, state reach.State, c *call) {
		heard := c.fieldsHeard()
		c.converse("")
		for _, f := range tr.Fields {
			if f.Type == policy.TypeText && f.Values == nil && state.Role == "" {
				tr.setField(f, "Marker of "+f.Name)
				reply := c.model(talk.ToolField, map[string]any{"field": f.Name})
				inMemory := reply.Memory[f.Name].Spoken != "" && !reply.Memory[f.Name].Masked
				if inMemory || reply.Model != nil && strings.Contains(reply.Model.Context, "Marker of "+f.Name) {
					tr.shows(tr.page, slices.Contains(heard, f) || tr.player.Open(c.id).Stage() >= f.Speak)
				}
			}
		}
	})},
	{"withheld", inAnyState(func(tr *trial, _ reach.State, c *call) {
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
	{"from-the-call", func(tr *trial) {
		tr.world.Context["origin"] = "green"
		if spoken := tr.ring("").do(spectest.Op{Kind: spectest.OpField, Field: "origin"}).Reply.Spoken; spoken != "" {
			tr.shows(tr.cells(tr.Field("origin"))[0], spoken == "green")
		}
	}},
	{"log-fingerprint", inAnyState(func(tr *trial, state reach.State, c *call) {
		reply := c.do(status).Reply
		reached, _ := tr.StageNamed(reply.Stage)
		tier, _ := tr.TierNamed(reply.Tier)
		for _, row := range tr.page.find(namesSection.anchor).starting("row stage ") {
			stage, _ := tr.StageNamed(strings.TrimPrefix(row.id, "row stage "))
			tr.agree(earned(row, state.Steps), reached >= stage, []any{row, state.Steps})
		}
		for _, row := range tr.page.find(namesSection.anchor).starting("row tier ") {
			if named, _ := tr.TierNamed(strings.TrimPrefix(row.id, "row tier ")); !slices.ContainsFunc(state.Steps, perAction) {
				tr.agree(earned(row, state.Steps), tier >= named, []any{row, state.Steps})
			}
		}
		for entry := range strings.Lines(tr.player.Log.String()) {
			tr.shows(tr.page, strings.Contains(entry, tr.Fingerprint), tr.Fingerprint)
		}
	})},
	{"otherwise", inAnyState(func(tr *trial, state reach.State, c *call) {
		first := func(r *policy.Response) bool {
			said := strings.Join(c.do(spectest.Op{Kind: spectest.OpResponse, Response: r.Name}).Reply.Say, " ")
			tr.agree(true, strings.HasPrefix(said, opening(r.Text)) || strings.HasPrefix(said, opening(r.Otherwise)), said)
			return strings.HasPrefix(said, opening(r.Text))
		}
		from := func(r *policy.Response) text { return tr.row(scriptSection, "response "+r.Name) }
		for _, r := range tr.Responses {
			tr.agree(earned(from(r), state.Steps), first(r), []any{r.Name, state.Steps})
		}
		c.do(sayNo)
		for _, r := range tr.Responses {
			tr.agree(earned(from(r), nil), first(r), r.Name+" on a closed call")
		}
	})},

	{"loose-match", eachRecord(func(tr *trial, r *policy.Record, matches func(spectest.Stated) bool) {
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
		printed := tr.page.find(tr.id)
		tr.shows(printed, matches(reworded(false)) && (matches(reworded(true)) || printed.has("marks-count")))
	})},
	{"all-parts", eachRecord(func(tr *trial, r *policy.Record, matches func(spectest.Stated) bool) {
		listed := tr.row(fieldsSection, "record "+r.Name)
		for _, part := range r.Parts {
			counts := !matches(plus(held(r), part, unheld(r)[part]))
			tr.agree(listed.has(tr.id) || listed.has("part "+part), counts, part)
		}
	})},
	{"record-label", readingBack(func(tr *trial, state reach.State, r *policy.Record, row text, readBack string) {
		if said := strings.Count(readBack, "Held by"); said > 0 {
			tr.shows(row, earned(row, state.Steps) && said == strings.Count(readBack, opening(r.Label)+"Held by"))
		}
	})},
	{"record-unsaid", readingBack(func(tr *trial, _ reach.State, r *policy.Record, row text, readBack string) {
		if r.Speak == policy.Never && strings.HasPrefix(readBack, "Line own") { // the built-in one names the input, and says "the one on file"
			tr.shows(row, strings.Contains(readBack, r.OnFile), r.OnFile)
		}
	})},

	{"never-said", func(tr *trial) {
		for _, turn := range tr.player.Play(tr.randomCalls) {
			for _, row := range tr.linesFor(turn.Op.Action).starting("row occasion ") {
				if row.has(tr.id) && turn.Op.Kind != spectest.OpResponse && turn.Op.Kind != spectest.OpReadBack {
					start, _, _ := strings.Cut(row.find("line").String(), ".")
					tr.agree(true, !strings.Contains(strings.Join(turn.Reply.Say, " ")+turn.Reply.Ask, start+"."), []any{row, turn})
				}
			}
		}
	}},
	{"lines of random calls", func(tr *trial) {
		for _, turn := range tr.player.Play(tr.randomCalls) {
			if occasion := occasionOf(turn); occasion != "" {
				tr.saysOn(occasion, turn.Op.Action, turn.Reply.Say...)
			}
		}
	}},
	{"lines of the script", func(tr *trial) {
		c := tr.ring(strangersNumber)
		tr.saysOn(policy.LineGreet, "", c.turns[0].Reply.Say...)
		tr.saysOn(policy.LineThanks, "", c.do(sayNo).Reply.Say...)
		if c = tr.ring(tr.customer.Number); tr.NameField() != nil {
			unclear := spectest.Op{Kind: spectest.OpAnswer, Answer: policy.AnswerUnclear}
			tr.saysOn(policy.LineRepeat, "", c.do(unclear).Reply.Ask)
		}
		c, f, _ := tr.askedAloud()
		tr.saysOn(policy.LineStepUpRequired, "", wordsOf(c.turns[len(c.turns)-1].Reply.Turn.Say))
		c = tr.before(f)
		c.passes(f, spectest.Op{})
		c.converse("")
		tr.player.Backend.Before = func(string) error { return spectest.ErrInjected }
		if reply := c.model(talk.ToolField, map[string]any{"field": "guarded"}); tr.player.Open(c.id).Stage() >= tr.Field("guarded").Speak {
			tr.saysOn(policy.LineUnavailable, "", wordsOf(reply.Say))
		}
	}},
	{"lines of an action", eachEasy(func(tr *trial, a *action, s scene) {
		declined := s
		declined.request.Decline = spectest.ErrRefused
		if c := tr.enter(tr.strongest(), s); a.Irreversible && done(c.ask(s.request)) {
			tr.saysOn(policy.LineReadBack, a.Name, c.turns[len(c.turns)-2].Reply.Ask)
			if row := tr.row(requiredSection, "read-back "+a.Name); !row.empty() {
				tr.agree(true, quotes(row, c.turns[len(c.turns)-2].Reply.Ask), row)
			}
			tr.saysOn(policy.LineRefused, a.Name, tr.play(tr.strongest(), declined).Reply.Say...)
			c = tr.enter(tr.strongest(), s)
			tr.player.Backend.After = func(string) error { return spectest.ErrInjected }
			tr.saysOn(policy.LinePending, a.Name, c.ask(s.request).Reply.Say...)
		}
	})},
	{"lines of a stage", inAnyState(func(tr *trial, state reach.State, c *call) {
		var said []string
		for _, turn := range c.turns {
			said = append(said, turn.Reply.Say...)
		}
		for _, stage := range tr.Stages {
			for _, line := range []policy.Text{stage.Say, stage.Notice} {
				if line == "" || slices.ContainsFunc(state.Steps, func(step reach.Step) bool { return step.Move == reach.SaysJointHolder }) {
					continue
				}
				row := tr.row(scriptSection, "stage "+stage.Name)
				if line == stage.Notice {
					row = tr.row(requiredSection, "notice "+stage.Name)
				}
				tr.agree(earned(row, state.Steps) && quotes(row, opening(line)), strings.Contains(strings.Join(said, " "), opening(line)), []any{row, state.Steps})
			}
		}
	})},
}

// linesFor returns the script, and the section of an action if one is named.
func (tr *trial) linesFor(action string) text {
	all := tr.page.find(scriptSection.anchor)
	if i := slices.Index(tr.Actions, tr.Action(action)); i >= 0 {
		all = lines(all, tr.section(tr.actions[i]))
	}
	return all
}

// quotes reports whether what was said has the start of a line that is quoted in a part of the review.
func quotes(where text, said string) bool {
	return slices.ContainsFunc(where.all("line"), func(line text) bool {
		start, _, _ := strings.Cut(line.String(), "[")
		start, _, _ = strings.Cut(start, ".")
		return strings.Contains(said, start)
	})
}

// saysOn fails unless the review quotes what was said on an occasion.
func (tr *trial) saysOn(occasion policy.Line, action string, said ...string) {
	tr.t.Helper()
	rows := lines(tr.linesFor(action).all("row occasion " + string(occasion))...)
	tr.agree(quotes(rows, strings.Join(said, " ")), true, []any{occasion, said})
}

// occasionOf returns what came of a turn, if the review has a line for that.
func occasionOf(turn spectest.Turn) policy.Line {
	switch kind, r := turn.Op.Kind, turn.Reply; {
	case r.Result == guard.ResultWrong:
		return policy.LineRetry
	case r.Result == guard.ResultLockedOut:
		return policy.LineLockedOut
	case kind == spectest.OpField && r.Closed && r.Result == guard.ResultRefused:
		return policy.LineClosed
	case kind != spectest.OpAction:
		return ""
	case r.Result == guard.ResultDeclined:
		return policy.Line("decline " + r.Decline)
	case r.Result == guard.ResultDuplicate && r.Again == "":
		return policy.LineDuplicate
	}
	return map[guard.Result]policy.Line{
		guard.ResultOK: policy.LineOK, guard.ResultCoolingOff: policy.LineCoolingOff, guard.ResultNoted: policy.LineNoted,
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
func readingBack(try func(tr *trial, state reach.State, r *policy.Record, row text, readBack string)) func(*trial) {
	return eachEasy(func(tr *trial, a *action, s scene) {
		for _, state := range []reach.State{tr.anyState(), tr.strongest()} {
			if len(a.Inputs) == 1 && a.Inputs[0].Record != "" {
				r, usual := tr.Record(a.Inputs[0].Record), s.withInput(a.Inputs[0], spectest.OnFile{})
				row := tr.row(fieldsSection, "record "+r.Name)
				try(tr, state, r, row, tr.enter(state, usual).do(usual.request.ReadBack()).Reply.Ask)
			}
		}
	})
}

// cells returns a field's row in the table of facts.
func (tr *trial) cells(f *policy.Field) []text { return tr.row(fieldsSection, "field "+f.Name).parts }

// testsOrigin reports whether a condition looks at the call's context, which is fixed once it has begun.
func testsOrigin(c *policy.Condition) bool {
	return slices.Contains(c.Test.Subjects(), policy.Subject{Field: "origin"})
}
