package review

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"disclosegen/guard"
	"disclosegen/guard/policy"
	"disclosegen/guard/value"
	"disclosegen/internal/test/spectest"
	"disclosegen/spec/reach"
)

var requestProofs = []proof{
	{"only-if", limitHolds},
	{"even-if", limitHolds},
	{"not-if", limitHolds},
	{"allowed-after", eachEasy(func(tr *trial, a *action, _ scene) {
		state := tr.anyState()
		if state.Role != "" || a.Protective {
			return
		}
		for i, c := range a.circumstances {
			s, found := tr.under(a, &a.circumstances[i])
			if then := tr.section(a).find("row "+c.id(), tr.id); found && !then.empty() {
				turn := tr.play(state, s) // with no customer, what is on file counts as stated
				tr.agree(earned(then, state.Steps), done(turn) && turn.Deeds[0].Customer != "", []any{a.Name, c.clause, then, state.Steps})
			}
		}
		if tr.section(a).has("easiest", "allowed-for-all") && !slices.ContainsFunc(a.When, combined) {
			tr.agree(true, tr.canDo(state, a), a.Name)
		}
	})},
	{"also-for-roles", eachEasy(func(tr *trial, a *action, s scene) {
		self := tr.strongest()
		for _, acting := range self.InRoles(tr.Policy) {
			if self.Approved == nil && done(tr.play(self, s)) {
				section, did := tr.section(a), done(tr.play(acting, s))
				tr.agree(says(section, tr.id, roleLabel(tr.Roles[0])), did, a.Name)
				tr.agree(!section.has("self-only"), did, a.Name)
			}
		}
	})},
	{"blind",
		protective(func(tr *trial, a *action, s scene) {
			c := tr.blind("")
			first, second := c.ask(s.request), c.ask(s.request)
			untold := done(first) && first.Reply.Body == second.Reply.Body
			for _, in := range a.Inputs {
				miss, usual := c.ask(s.withInput(in, unheld(tr.Record(in.Record))).request), c.ask(s.withInput(in, spectest.OnFile{}).request)
				untold = untold && !done(miss) && miss.Reply.Body == first.Reply.Body && usual.Reply.Result == guard.ResultRefused
			}
			tr.shows(tr.section(a), untold)
		})},
	{"allowed-if-pointed", protective(func(tr *trial, a *action, s scene) {
		needsCustomer := !done(tr.ring(strangersNumber).ask(s.request))
		tr.shows(tr.section(a).find("easiest"), needsCustomer && done(tr.blind("").ask(s.request)))
	})},
	{"blind-tries", protective(func(tr *trial, a *action, s scene) {
		c, taken := tr.ring(""), 0
		c.do(sayNo)
		for n := range 8 {
			if c.identify(spectest.SampleIdentifier(tr.Policy, 10+n)); c.ask(s.request).Reply.Result == guard.ResultNoted {
				taken++
			}
		}
		tr.shows(tr.section(a), true, count(taken, "request"))
	})},
	{"withheld-identifies", protective(func(tr *trial, a *action, s scene) {
		onlyIfShown := !done(tr.ring("").ask(s.request)) && done(tr.ring(strangersNumber).ask(s.request))
		tr.restart()
		tr.shows(tr.section(a), onlyIfShown && done(tr.blind("").ask(s.request)))
	})},
	{"read-back-first", eachEasy(func(tr *trial, a *action, s scene) {
		if state := tr.strongest(); state.Approved == nil {
			c := tr.enter(state, s)
			c.converse("")
			c.model(a.Name, s.request.Inputs)
			c.means("yes") // which is the model's word, and not the caller's
			early := len(c.deeds()) > 0
			if c.say(tr.Words.Yes); len(c.deeds()) > 0 {
				tr.shows(tr.section(a), !early)
			}
		}
	})},
	{"repeatable", repeating(func(tr *trial, a *action, s scene, again func(scene) spectest.Turn) {
		second := again(s)
		s.request.Again = second.Reply.Reference
		tr.shows(tr.section(a), second.Reply.Result == guard.ResultDuplicate && done(again(s)), duration(a.OncePer))
	})},
	{"once", repeating(func(tr *trial, a *action, s scene, again func(scene) spectest.Turn) {
		tr.player.Clock.Advance(a.OncePer - time.Second)
		s.request.Again = again(s).Reply.Reference
		refused := !done(again(s))
		tr.player.Clock.Advance(time.Second)
		tr.shows(tr.section(a), refused && done(again(s)), duration(a.OncePer))
	})},
	{"again-after-change", repeating(func(tr *trial, a *action, s scene, again func(scene) spectest.Turn) {
		for _, other := range tr.scenesOf(a) {
			if tr.player.Clock.Advance(time.Second); !a.Repeatable && len(other.rows) == 0 && done(again(other)) {
				s.request.Again = again(s).Reply.Again
				tr.shows(tr.section(a), s.request.Again != "" && done(again(s)))
				return
			}
		}
	})},
	{"waits", eachEasy(func(tr *trial, a *action, _ scene) {
		for i, c := range a.circumstances {
			if s, found := tr.under(a, &a.circumstances[i]); found && c.when == nil && c.provenance == recent {
				r := tr.Record(c.input.Record)
				slip := held(r)
				slip[r.Match[0]] += "s"
				waits := tr.play(tr.strongest(), s).Reply.Result == guard.ResultCoolingOff && !done(tr.play(tr.strongest(), s.withInput(c.input, slip)))
				tr.shows(tr.section(a).find("row "+c.id()), waits)
			}
		}
	})},
	{"bounds", eachEasy(func(tr *trial, a *action, s scene) {
		state := tr.strongest()
		for _, in := range a.Inputs {
			if in.Record != "" || state.Approved != nil {
				continue
			}
			described, c := tr.section(a).find("row input " + in.Name).parts[1], tr.enter(state, s)
			for _, v := range slices.Concat(samplesOf(in.Type, nil), []any{nil}) {
				valid := c.do(s.withInput(in, v).request).Reply.Invalid != in.Name
				tr.agree(tr.fits(described, v), valid, []any{v, described})
			}
		}
	})},
	{"returns", eachEasy(func(tr *trial, a *action, s scene) {
		turn := tr.play(tr.strongest(), s)
		var told []text
		for _, r := range a.Returns {
			inLine := slices.Contains(a.Say[policy.LineOK].Placeholders(), r.Name) && strings.HasPrefix(strings.Join(turn.Reply.Say, " "), "Line own ok.")
			if _, given := turn.Reply.Returns[r.Name]; given || inLine {
				told = append(told, returnLabel(r))
			}
		}
		if done(turn) {
			tr.shows(tr.section(a), told != nil, allOf(told))
		}
	})},
	{"logged-rule", eachEasy(func(tr *trial, a *action, _ scene) {
		for i, c := range a.circumstances {
			if s, found := tr.under(a, &a.circumstances[i]); found && len(s.rows) <= 1+len(c.implied) {
				tr.play(tr.strongest(), s)
				logged := regexp.MustCompile(`"kind":"action",[^}]*"rule":"([^"]+)"`).FindStringSubmatch(tr.player.Log.String())
				tr.shows(tr.row(namesSection, a.Name+" "+c.id()), true, logged[1])
			}
		}
	})},
}

func perAction(step reach.Step) bool { return step.Factor != nil && step.Factor.PerAction }

// limitHolds tries a request in each circumstance that one kind of limit under "Can do" speaks of.
func limitHolds(tr *trial) {
	for n, row := range rowsOf(tr.page) {
		for _, a := range tr.actions {
			item := row.find("does", "action "+a.Name)
			if item.empty() || roleOf(row) != "" {
				continue
			}
			for i := range a.circumstances {
				c := &a.circumstances[i]
				s, found := tr.under(a, c)
				if !found || limitOn(item, c) != tr.id {
					continue
				}
				allowed := tr.id != "not-if" && slices.ContainsFunc(item.all(tr.id), func(limit text) bool { return limit.has(c.id()) })
				// A scene avoids a row by the customer's profile, which a call with no customer does not have.
				if !allowed || tr.callers[n].HasCustomer() || !slices.ContainsFunc(a.When, testsField) {
					tr.agree(true, allowed == tr.doneBy(waysIn(row)[0], s), []any{row.parts[0], item, c.clause})
				}
			}
		}
	}
}

func testsField(w *policy.When) bool {
	return slices.ContainsFunc(w.Test.Subjects(), func(s policy.Subject) bool { return s.Field != "" })
}

// limitOn returns the id of the limit that decides a circumstance, or "".
func limitOn(item text, c *circumstance) string {
	for _, id := range []string{"not-if", "even-if", "only-if"} {
		if slices.ContainsFunc(item.all(id), func(limit text) bool {
			return limit.has(c.id()) || id == "only-if" && c.input != nil && limit.has("input "+c.input.Name)
		}) {
			return id
		}
	}
	return ""
}

// doneBy reports whether a caller with some means has a scene's request done.
func (tr *trial) doneBy(has means, s scene) bool {
	tr.restart()
	ops := eager(tr.view, has, "", tr.world, []spectest.Op{s.request})
	last := slices.IndexFunc(ops, func(op spectest.Op) bool { return op.Kind == spectest.OpReadBack })
	c := tr.newCall()
	c.do(slices.DeleteFunc(ops[:last], func(op spectest.Op) bool { return op.Kind == spectest.OpField })...)
	tr.stage(s)
	return done(c.ask(s.request))
}

// repeating tries a claim on each irreversible action that has just been done. Each further request is on a new call.
func repeating(try func(tr *trial, a *action, s scene, again func(scene) spectest.Turn)) func(*trial) {
	return eachEasy(func(tr *trial, a *action, s scene) {
		state := tr.strongest()
		if a.Irreversible && a.Totalled() == nil && done(tr.play(state, s)) && !slices.ContainsFunc(a.Inputs, boundByToday) {
			try(tr, a, s, func(next scene) spectest.Turn {
				return tr.walk(state.Steps, next.request).ask(next.request)
			})
		}
	})
}

func boundByToday(in *policy.Input) bool { return in.MinBy != nil && in.MinBy.Field == "" }

// fits reads the description of an input as a person would, and reports whether it lets a value through.
func (tr *trial) fits(described text, v any) bool {
	switch v := v.(type) {
	case nil:
		return described.has("optional")
	case string:
		return described.starting("value ") == nil || described.has("value "+v)
	case int:
		if v < 0 && described.has("not-negative") {
			return false
		}
	case value.Decimal:
		if v.Places() > numberIn(described.find("places")) || value.Compare(v, "0") <= 0 && described.has("positive") {
			return false
		}
	}
	least, most := described.find("min"), described.find("max")
	return (least.empty() || value.Compare(v, tr.limit(least)) >= 0) && (most.empty() || value.Compare(v, tr.limit(most)) <= 0)
}

// numberIn returns the number in a claim's first value, or 0 if there is no such claim.
func numberIn(c text) (n int) {
	if len(c.values) > 0 {
		n, _ = strconv.Atoi(strings.Fields(c.values[0].String())[0])
	}
	return n
}

// limit returns the literal for a bound.
func (tr *trial) limit(bound text) string {
	switch v := bound.values[0]; {
	case strings.HasPrefix(v.id, "literal "):
		return strings.TrimSuffix(strings.ReplaceAll(v.String(), ",", ""), " "+tr.Currency)
	case strings.HasPrefix(v.id, "field "):
		return value.Canonical(tr.customer.Profile[strings.TrimPrefix(v.id, "field ")])
	}
	return tr.player.Clock.Now().In(tr.Location()).AddDate(0, 0, numberIn(bound.find("days-after"))-numberIn(bound.find("days-before"))).Format(time.DateOnly)
}
