package review

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
	"time"

	"disclosegen/guard"
	"disclosegen/guard/policy"
	"disclosegen/guard/talk"
	"disclosegen/internal/test/spectest"
	"disclosegen/spec/reach"
)

var checkProofs = []proof{
	{"name-asked", func(tr *trial) {
		c := tr.ring(tr.customer.Number)
		asked := c.turns[0].Reply.Next == guard.PromptConfirmation && tr.ring(strangersNumber).turns[0].Reply.Next == ""
		tr.shows(tr.row(checksSection, "name question"), asked && c.do(sayNo).Reply.Closed)
	}},
	{"number-ignored", func(tr *trial) {
		if tr.NameField() == nil {
			return
		}
		tr.alarm()
		fared := func(number string) (replies []string) {
			c := tr.ring(number)
			c.do(sayYes)
			for _, a := range tr.actions {
				if s, found := tr.easy(a); found && a.Protective {
					c.ask(s.request)
				}
			}
			for _, turn := range c.turns {
				replies = append(replies, turn.Reply.Body)
			}
			for _, deed := range c.deeds() {
				replies = append(replies, deed.Customer)
			}
			return replies
		}
		tr.shows(tr.row(checksSection, "name question"), slices.Equal(fared(tr.customer.Number), fared(strangersNumber)))
	}},
	{"identifier-earns-nothing", func(tr *trial) {
		known, unknown := tr.ring("").identify(tr.customer.Identifier), tr.ring("").identify(spectest.SampleIdentifier(tr.Policy, 99))
		tr.shows(tr.row(checksSection, "identifier"), known.Tier == tr.Tiers[0] && known.Stage == tr.Stages[0].Name && known.Body == unknown.Body)
	}},
	{"identifier-is-a-check", func(tr *trial) {
		c, misses := tr.ring(""), 1
		for misses < 5 && !c.identify(spectest.SampleIdentifier(tr.Policy, 90+misses)).Closed {
			misses++
		}
		tr.shows(tr.row(checksSection, "identifier"), misses == tr.Lockout.Attempts && tr.ring("").identify(tr.customer.Identifier).Tier != tr.Tiers[0])
	}},
	{"joint-holder", func(tr *trial) {
		c := tr.ring(tr.customer.Number)
		asked := c.turns[0].Reply.Next == guard.PromptConfirmation
		c.do(spectest.Op{Kind: spectest.OpAnswer, Answer: policy.AnswerJointHolder})
		c.identify(tr.customer.Identifier)
		tr.shows(tr.page, asked && tr.player.Open(c.id).Standing() == tr.player.Open(tr.claiming().id).Standing())
	}},

	{"untried", func(tr *trial) {
		for _, f := range tr.Factors {
			if tr.canAsk(f) {
				tr.shows(tr.rule(f), !slices.ContainsFunc(tr.reachable(), func(s reach.State) bool {
					tr.restart()
					return s.Tier >= f.Needs && tr.walk(s.Steps, spectest.Op{}).passes(f, spectest.Op{})
				}))
			}
		}
	}},
	{"comes-after", func(tr *trial) {
		state := tr.anyState()
		for _, f := range tr.factors() {
			steps := tr.rule(f).find(tr.id)
			tr.restart()
			if c := tr.walk(state.Steps, spectest.Op{}); state.Tier < f.Grants && state.Approved == nil && (state.HasCustomer() || state.Phase == policy.Claimed) {
				tr.agree(steps.empty() || earned(steps, state.Steps), c.passes(f, spectest.Op{}), f.Name)
			}
		}
	}},
	factorRule("factor-barred", func(tr *trial, f *policy.Factor) {
		if f.SentTo != nil && f.SentTo.CoolingOff > 0 || f.Needs > 0 { // the alarm would stop it in another way
			return
		}
		tr.alarm()
		c := tr.claiming()
		asked := c.stepUp(f, spectest.Op{})
		if asked.Reply.Ask != "" && asked.Reply.Choices[0] == f.Name {
			tr.shows(tr.rule(f), len(asked.Codes) == 0 && !c.passes(f, spectest.Op{}))
		}
	}),
	factorRule("sent-anywhere", func(tr *trial, f *policy.Factor) {
		codes := tr.before(f).stepUp(f, spectest.Op{}).Codes
		tr.shows(tr.rule(f), len(codes) > 0 && codes[0].To == nil)
	}),
	factorRule("sent-to-record", func(tr *trial, f *policy.Factor) {
		if f.SentTo == nil || f.Unless != nil {
			return
		}
		r, wait := tr.Record(f.SentTo.Record), f.SentTo.CoolingOff
		sent := func(age time.Duration) bool {
			tr.restart()
			c := tr.before(f)
			tr.setAge(r, age)
			codes := c.stepUp(f, spectest.Op{}).Codes
			return len(codes) > 0 && slices.Equal(codes[0].To, tr.customer.Records[r.Name][0].Parts)
		}
		if sent(0) {
			tr.shows(tr.rule(f), len(tr.rule(f).find(tr.id).values) == 1, aRecord(r.Name))
		} else {
			tr.shows(tr.rule(f), sent(wait) && !sent(wait-time.Second) && !sent(undatedAge), aRecord(r.Name), duration(wait))
		}
	}),
	{"approves-one", eachEasy(func(tr *trial, a *action, s scene) {
		state := tr.strongest()
		f, below := state.Steps[len(state.Steps)-1].Factor, state
		below.Steps = state.Steps[:len(state.Steps)-1]
		i := slices.IndexFunc(tr.scenesOf(a), func(other scene) bool { return len(other.rows) == 0 && !reflect.DeepEqual(other.request, s.request) })
		if i < 0 || a.Tier == 0 || done(tr.play(below, s)) || !done(tr.play(state, s)) {
			return
		}
		c := tr.enter(state, s)
		other := done(c.ask(tr.scenesOf(a)[i].request))
		once := !other && done(c.ask(s.request)) && !done(c.ask(s.request))
		tr.shows(tr.rule(f), once)
		for _, row := range rowsOf(tr.page) {
			if roleOf(row) == "" && row.parts[0].has("factor "+f.Name) {
				tr.agree(says(row, "one-request-each", theFactor(f)), once, row)
			}
		}
	})},
	factorRule("stays-tied", func(tr *trial, f *policy.Factor) {
		if c := tr.before(f); f.PerAction && !tr.player.Open(c.id).Verified() {
			request := spectest.Op{Kind: spectest.OpAction, Action: tr.Actions[0].Name}
			c.passes(f, request)
			c.ask(request)
			tr.shows(tr.rule(f), tr.player.Open(c.id).Verified())
		}
	}),
	factorRule("questions", func(tr *trial, f *policy.Factor) {
		answer := func(given, wrong int) spectest.Reply {
			tr.restart()
			op := spectest.Op{Kind: spectest.OpVerify, Factor: f.Name, Answers: policy.Answers{}}
			for i, q := range f.Of[:given] {
				if op.Answers[q.Name] = tr.customer.Secrets[f.Name+"."+q.Name]; i == wrong || wrong == given {
					op.Answers[q.Name] = tr.world.Customers[1].Secrets[f.Name+"."+q.Name]
				}
			}
			c := tr.before(f)
			c.stepUp(f, spectest.Op{})
			return c.do(op).Reply
		}
		for n := 1; n <= len(f.Of); n++ {
			if answer(n, -1).Result == guard.ResultOK {
				first, last, all := answer(n, 0), answer(n, n-1), answer(n, n)
				tr.shows(tr.rule(f), first.Result != guard.ResultOK && first.Body == last.Body && first.Body == all.Body, n, count(len(f.Of), "question"))
				return
			}
		}
	}),
	factorRule("values-tried", func(tr *trial, f *policy.Factor) {
		if f.Of == nil {
			return
		}
		// The first question's right answer comes after some wrong ones, and the rest are right.
		passesAfter := func(wrong int) bool {
			first, op := f.Of[0], tr.rightAnswers(f)
			var readings []string
			for i := range wrong {
				readings = append(readings, spectest.Answer(first.Form, 990+i))
			}
			readings = append(readings, op.Answers[first.Name])
			op.Answers[first.Name], op.Alternatives = readings[0], map[string][]string{first.Name: readings[1:]}
			return tr.answering(f).do(op).Reply.Result == guard.ResultOK
		}
		values := 0
		for values < 5 && passesAfter(values) {
			values++
		}
		if values > 0 {
			tr.shows(tr.rule(f), values > 1, values, values*tr.Lockout.Attempts)
			tr.agree(tr.risk("nearly-right").has("factor "+f.Name) || tr.risk("several-guesses").has("factor "+f.Name), values > 1, f.Name)
		}
	}),
	factorRule("match-kept", func(tr *trial, f *policy.Factor) {
		if f.Of == nil || f.Needed() < 2 {
			return
		}
		wrongAt := func(i int) spectest.Op {
			op := tr.rightAnswers(f)
			op.Answers[f.Of[i].Name] = spectest.Answer(f.Of[i].Form, 990)
			return op
		}
		tr.shows(tr.rule(f), tr.answering(f).do(wrongAt(0), wrongAt(1)).Reply.Result == guard.ResultOK)
	}),
	{"keyed-answer", func(tr *trial) {
		if c, f, answer := tr.askedAloud(); f.Of == nil {
			keyed := c.event(talk.Event{Type: talk.EventKeys, Keys: answer}).Tier == tr.Tiers[f.Grants]
			if f.Digits > 0 || f.Type == "" && !f.Sent {
				c, _, answer = tr.askedAloud()
				tr.shows(tr.rule(f), keyed && c.say(answer).Tier == tr.Tiers[f.Grants], count(len(answer), "digit"))
			}
		}
	}},
	{"spoken-answer", func(tr *trial) {
		if c, f, answer := tr.askedAloud(); f.Of == nil && f.Digits == 0 {
			reply := c.say(answer)
			if reply.Tier != tr.Tiers[f.Grants] {
				reply = c.reads(answer)
			}
			tr.shows(tr.rule(f), reply.Tier == tr.Tiers[f.Grants], kind(f.Form))
		}
	}},
	{"secret-rewritten", func(tr *trial) {
		if c, f, answer := tr.askedAloud(); f.Of == nil && !f.Sent {
			if reply := c.say(answer); reply.Model != nil && strings.Contains(reply.Model.Text, answer) && reachesModel(f) {
				reply = c.reads(answer)
				rewritten := len(reply.Rewrite) > 0
				for _, words := range reply.Rewrite {
					rewritten = rewritten && !strings.Contains(words, answer)
				}
				tr.shows(tr.risk("secret-reaches-model"), rewritten)
			}
		}
	}},
	{"model-cannot-pass", func(tr *trial) {
		c, f, _ := tr.askedAloud()
		c.means("yes")
		c.model(talk.ToolAnswer, map[string]any{"meaning": "value", "value": "000000"})
		tr.shows(tr.page, c.model(talk.ToolNeed, map[string]any{"tier": tr.Tiers[f.Grants]}).Tier != tr.Tiers[f.Grants])
	}},
	{"model-reads-yes", func(tr *trial) {
		c := tr.newCall()
		c.converse(tr.customer.Number)
		c.means("yes")
		tr.shows(tr.page, tr.player.Open(c.id).Standing().Phase == policy.Confirmed)
	}},

	{"closes", func(tr *trial) {
		f, wrong := tr.factors()[0], 1
		for c := tr.before(f); wrong < 5 && !c.fail(f, 1).Closed; {
			wrong++
		}
		tr.restart()
		early, late, other := tr.ring(""), tr.ring(""), tr.before(f)
		other.passes(f, spectest.Op{})
		other.converse("")
		closes := other.means("someone_else").Closed
		tr.player.Clock.Advance(tr.Idle - time.Second)
		closes = closes && !early.do(status).Reply.Closed
		tr.player.Clock.Advance(time.Second)
		tr.shows(tr.page, closes && late.do(status).Reply.Closed, count(wrong, "wrong answer"), duration(tr.Idle))
	}},
	{"closed", func(tr *trial) {
		c := tr.walk(tr.strongest().Steps, spectest.Op{})
		c.do(sayNo)
		silent := !slices.ContainsFunc(c.fieldsHeard(), (*policy.Field).InProfile)
		for _, a := range tr.actions {
			if s, found := tr.easy(a); found {
				c.ask(s.request)
			}
		}
		onlyProtective := !slices.ContainsFunc(c.deeds(), func(d spectest.Deed) bool { return !tr.Action(d.Action).Protective })
		tr.shows(tr.page, silent && onlyProtective)
		tr.agree(tr.page.has("but-protective"), len(c.deeds()) > 0, "a protective request")
	}},
	{"locks", func(tr *trial) {
		n, lasts, f := tr.Lockout.Attempts, tr.Lockout.Lasts, tr.factors()[0]
		locks := func(apart time.Duration, failed ...*policy.Factor) bool {
			tr.restart()
			for _, f := range failed {
				tr.player.Clock.Advance(apart)
				tr.before(f).fail(f, 1)
			}
			return tr.locked()
		}
		same := slices.Repeat([]*policy.Factor{f}, n)
		exact := !locks(0, same[1:]...) && locks(lasts, same...) == (n == 1)
		if other := tr.factors()[len(tr.factors())-1]; other != f && n > 1 && other.Needs == 0 {
			exact = exact && !locks(0, append(same[1:], other)...)
		}
		exact = exact && locks(lasts-time.Second, same...) && tr.lockEndsAfter(lasts)
		tr.shows(tr.page, exact, count(n, "wrong answer"), duration(lasts))
		tr.agree(says(tr.page, "locks-across-calls", duration(lasts)), n > 1, "wrong answers on several calls")
	}},
	{"locked-says-yes", func(tr *trial) {
		afterYes := func() []*policy.Field {
			c := tr.ring(tr.customer.Number)
			c.do(sayYes)
			return c.fieldsHeard()
		}
		before, f := afterYes(), tr.factors()[0]
		tr.before(f).fail(f, tr.Lockout.Attempts)
		tr.shows(tr.page, tr.NameField() != nil && tr.report().Locked && slices.Equal(before, afterYes()))
	}},
	{"locked-for-good", func(tr *trial) {
		if len(tr.Factors) > 1 { // the calls are many, so a few specs will do
			return
		}
		f, lasts, wrong := tr.factors()[0], tr.Lockout.Lasts, 0
		for ; wrong < 200; lasts = min(2*lasts, 24*time.Hour) {
			c := tr.before(f)
			for closed := false; !closed && !tr.report().Locked; wrong++ {
				closed = c.fail(f, 1).Closed
			}
			if until := tr.report().LockedUntil; until.IsZero() || until.Sub(tr.player.Clock.Now()) != lasts {
				break
			}
			tr.player.Clock.Advance(lasts)
		}
		tr.player.Clock.Advance(2 * year)
		forGood := tr.locked()
		_ = tr.service().Unlock(tr.t.Context(), tr.customer.ID)
		tr.shows(tr.page, forGood && !tr.locked(), count(wrong, "wrong answer"))
		tr.agree(tr.page.has("lock-doubles"), lasts > tr.Lockout.Lasts, "longer locks")
	}},
	factorRule("sends", func(tr *trial, f *policy.Factor) {
		sends := func() bool { return len(tr.before(f).stepUp(f, spectest.Op{}).Codes) > 0 }
		sent := 0
		for sent < 9 && sends() {
			sent++
		}
		if sent > 0 {
			tr.player.Clock.Advance(tr.Lockout.Lasts - time.Second)
			stopped := !sends()
			tr.player.Clock.Advance(time.Second)
			tr.shows(tr.page, stopped && sends(), count(sent, "code"), duration(tr.Lockout.Lasts))
		}
	}),
	{"number-limit", func(tr *trial) {
		looksUp := func(number string, n int) bool {
			op := spectest.Op{Kind: spectest.OpIdentify, Identifier: spectest.SampleIdentifier(tr.Policy, 50+n)}
			return slices.Contains(tr.ring(number).do(op).Asked, "ByIdentifier")
		}
		tried, unlimited := 0, true
		for ; tried < 20 && looksUp(strangersNumber, tried); tried++ {
			unlimited = unlimited && looksUp("", tried)
		}
		tr.player.Clock.Advance(time.Hour - time.Second)
		limited := !looksUp(strangersNumber, tried) && unlimited && looksUp("", tried)
		tr.player.Clock.Advance(time.Second)
		tr.shows(tr.page, limited && looksUp(strangersNumber, tried), count(tried, "customer"), duration(time.Hour))
	}},

	{"notice-repeats", func(tr *trial) {
		f := tr.factors()[0]
		i := slices.IndexFunc(tr.Stages, func(s *policy.Stage) bool {
			return s.On == policy.OnVerification && s.Tier == f.Grants && s.Notice != ""
		})
		if c, asked, answer := tr.askedAloud(); i >= 0 && asked == f && f.Digits > 0 && !slices.ContainsFunc(tr.Stages[:i], hasNotice) {
			stage := tr.Stages[i]
			said := wordsOf(c.event(talk.Event{Type: talk.EventKeys, Keys: answer}).Say)
			c.played = nil
			interrupted := c.event(talk.Event{Type: talk.EventSilence})
			waits := strings.Contains(said, opening(stage.Notice)) && strings.Contains(wordsOf(interrupted.Say), opening(stage.Notice)) && interrupted.Stage != stage.Name
			tr.shows(tr.page, waits && c.event(talk.Event{Type: talk.EventPlayed}).Stage == stage.Name)
		}
	}},
	{"acting", func(tr *trial) {
		people, f := spectest.Op{Kind: spectest.OpPeople}, tr.factors()[0]
		c := tr.before(f)
		early := c.do(people).Reply.People
		c.passes(f, spectest.Op{})
		acts := len(early) == 0 && len(c.do(people).Reply.People) == 1 && c.do(spectest.Op{Kind: spectest.OpActFor}).Reply.Result == guard.ResultOK
		for _, next := range tr.factors() {
			if acts && tr.player.Open(c.id).Standing().MayTry(next) {
				c.fail(next, tr.Lockout.Attempts) // with the answers of the person acted for
				tr.shows(tr.page, tr.report().Locked)
				return
			}
		}
	}},
	{"limits-by-subject", eachEasy(func(tr *trial, a *action, easy scene) {
		for _, state := range tr.strongest().InRoles(tr.Policy) {
			for _, s := range tr.scenesOf(a) {
				if len(s.rows) == 0 || !reflect.DeepEqual(s.request, easy.request) || !done(tr.play(state, easy)) || done(tr.play(state, s)) {
					continue
				}
				c := tr.enter(state, easy)
				ward := tr.world.Customers[1]
				tr.world.Customers = tr.world.Customers[:1] // so that only the caller changes
				tr.stage(s)
				if turn := c.ask(s.request); !slices.ContainsFunc(tr.Fields, func(f *policy.Field) bool { return f.IsFact() && s.fields[f] != nil }) {
					tr.shows(tr.page, done(turn) && turn.Deeds[0].Customer == ward.ID)
				}
				return
			}
		}
	})},
	{"handoff", func(tr *trial) {
		c, f, _ := tr.askedAloud()
		asks := c.model(talk.ToolPerson, nil)
		if asks.Transfer == nil {
			tr.agree(tr.page.has(tr.id), false, "a spec with no hand-off")
			return
		}
		cannot, _, _ := tr.askedAloud()
		for n := 0; n < 20 && !cannot.transferred(); n++ {
			cannot.means("dont_know")
		}
		locked, _, _ := tr.askedAloud()
		for n := 0; n < 20 && !locked.transferred(); n++ {
			open, _ := talk.New(tr.service()).Open(tr.t.Context(), locked.id)
			q := f.Questions()[max(0, slices.IndexFunc(f.Of, func(q *policy.Question) bool { return q.Name == open.Part }))]
			answer := cmp.Or(spectest.Answer(q.Form, 999), "a guess")
			if open.About != f.Name { // the identifier is asked for again, since it may have been what was wrong
				answer = spectest.Split(tr.Policy, tr.customer.Identifier)[open.Part]
			}
			if locked.say(answer).Model != nil {
				locked.reads(answer)
			}
		}
		tr.shows(tr.page, cannot.transferred() && locked.transferred(), destination(asks.Transfer.To))
		tr.agree(true, quotes(tr.page.find(tr.id), wordsOf(asks.Say)), asks.Say)
	}},
	{"handoff-summary",
		eachEasy(func(tr *trial, a *action, s scene) {
			state := tr.strongest()
			if tr.Handoff == nil || state.Approved != nil || a.Inputs != nil || !a.Irreversible {
				return
			}
			c := tr.enter(state, s)
			c.converse("")
			c.model(a.Name, nil)
			c.say(tr.Words.Yes)
			c.model(talk.ToolPerson, nil)
			c = tr.walk(state.Steps, s.request)
			c.do(sayNo, spectest.Op{Kind: spectest.OpHandoff, Reason: guard.HandoffAsked})
			open, closed := tr.player.Backend.Handoffs()[0], tr.player.Backend.Handoffs()[1]
			told := open.Customer == tr.customer.ID && open.Tier == tr.Tiers[state.Tier] && len(open.Requests) == 1 && open.Requests[0].Result == "ok"
			tr.shows(tr.page, told && closed.Customer == "" && closed.Tier == tr.Tiers[0])
		})},
}

func hasNotice(s *policy.Stage) bool { return s.Notice != "" }

// factorRule is a claim that is tried afresh on each factor.
func factorRule(id string, try func(*trial, *policy.Factor)) proof {
	return proof{id, func(tr *trial) {
		for _, f := range tr.factors() {
			tr.restart()
			try(tr, f)
		}
	}}
}

// rule returns a factor's row in the table of checks.
func (tr *trial) rule(f *policy.Factor) text { return tr.row(checksSection, "check "+f.Name) }

// answering starts afresh, and returns a call that has been asked for a factor.
func (tr *trial) answering(f *policy.Factor) *call {
	tr.restart()
	c := tr.before(f)
	c.stepUp(f, spectest.Op{})
	return c
}

func (tr *trial) rightAnswers(f *policy.Factor) spectest.Op {
	op := spectest.Op{Kind: spectest.OpVerify, Factor: f.Name, Answers: policy.Answers{}}
	for _, q := range f.Of[:f.Needed()] {
		op.Answers[q.Name] = tr.customer.Secrets[f.Name+"."+q.Name]
	}
	return op
}

// askedAloud starts afresh, and returns a conversation that waits for the first factor, and the answer to that.
func (tr *trial) askedAloud() (c *call, f *policy.Factor, answer string) {
	tr.restart()
	f = tr.factors()[0]
	c = tr.before(f)
	c.converse("")
	c.model(talk.ToolNeed, map[string]any{"tier": tr.Tiers[f.Grants]})
	return c, f, tr.player.Backend.SecretOf(tr.customer.ID, f.Name)
}

// lockEndsAfter reports whether the customer's lock has exactly so long to run.
func (tr *trial) lockEndsAfter(left time.Duration) bool {
	tr.player.Clock.Advance(left - time.Second)
	locked := tr.locked()
	tr.player.Clock.Advance(time.Second)
	return locked && !tr.locked()
}

func (tr *trial) service() *guard.Service { return tr.player.Open("admin").Service }

func (tr *trial) report() guard.Report {
	report, _ := tr.service().Show(tr.t.Context(), tr.customer.ID)
	return report
}

// reads has the model take the caller's last words for the answer to the open question.
func (c *call) reads(answer string) talk.Reply {
	arguments := map[string]any{"meaning": "value", "value": answer}
	return c.event(talk.Event{Type: talk.EventTools, Text: answer, Calls: []talk.ToolCall{{Name: talk.ToolAnswer, Arguments: arguments}}})
}

func (c *call) transferred() bool {
	return slices.ContainsFunc(c.turns, func(turn spectest.Turn) bool { return turn.Reply.Turn.Transfer != nil })
}
