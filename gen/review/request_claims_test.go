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

var requestClaims = []claim{
	summaryClause("Not if", func(said, done bool) (bool, bool) { return said, !done }),
	summaryClause("Even if", func(said, done bool) (bool, bool) { return said, done }),
	summaryClause("Only if", func(said, done bool) (bool, bool) { return true, said == done }),
	{"Allowed after", eachEasy(func(tr *trial, a *action, _ scene) {
		state := tr.anyState()
		if state.Role != "" || a.Protective {
			return
		}
		for i, c := range a.circumstances {
			if s, found := tr.under(a, &a.circumstances[i]); found {
				then := strings.Split(lineOf(tr.section(a), capital(c.clause).String()+" |"), " | ")[1]
				then, _, _ = strings.Cut(then, ".")
				if strings.HasPrefix(then, "Allowed after") {
					turn := tr.play(state, s) // with no customer, what is on file counts as stated
					tr.agree(earned(then, state.Steps), done(turn) && turn.Deeds[0].Customer != "", []any{a.Name, c.clause, then, state.Steps})
				}
			}
		}
		then, _, _ := strings.Cut(tr.section(a)[1+min(len(a.About), 1)], ".")
		if then == "Allowed for any caller" && !slices.ContainsFunc(a.When, combined) {
			tr.agree(true, tr.canDo(state, a), a.Name)
		}
	})},
	{"for a caller who acts", eachEasy(func(tr *trial, a *action, s scene) {
		self := tr.strongest()
		for _, acting := range self.InRoles(tr.Policy) {
			if self.Approved == nil && done(tr.play(self, s)) {
				section, did := strings.Join(tr.section(a), "\n"), done(tr.play(acting, s))
				tr.agree(strings.Contains(section, "Also for a caller who acts as "+roleLabel(tr.Roles[0])), did, a.Name)
				tr.agree(!strings.Contains(section, "Not for a caller who acts for someone else."), did, a.Name)
			}
		}
	})},
	{"A caller who has passed no check must state each detail, and is not told whether it matched or was done before.",
		protective(func(tr *trial, a *action, s scene) {
			c := tr.blind("")
			first, second := c.ask(s.request), c.ask(s.request)
			untold := done(first) && first.Reply.Body == second.Reply.Body
			for _, in := range a.Inputs {
				miss, usual := c.ask(s.withInput(in, unheld(tr.Record(in.Record))).request), c.ask(s.withInput(in, spectest.OnFile{}).request)
				untold = untold && !done(miss) && miss.Reply.Body == first.Reply.Body && usual.Reply.Result == guard.ResultRefused
			}
			tr.shows(lineOf(tr.section(a), "It is protective."), untold)
		})},
	{"Needs the customer's", protective(func(tr *trial, _ *action, s scene) {
		tr.shows(tr.line("1. "), !done(tr.ring(strangersNumber).ask(s.request)))
	})},
	{"A caller who withholds their number and gives no identifier counts as new on each call.", protective(func(tr *trial, a *action, s scene) {
		twice := func(number string) bool {
			first := tr.ring(number).ask(s.request)
			return done(first) && done(tr.ring(number).ask(s.request))
		}
		tr.shows(strings.Join(tr.section(a), "\n"), twice("") && !twice(strangersNumber))
	})},
	{"It runs only after it is read back and the caller agrees.", eachEasy(func(tr *trial, a *action, s scene) {
		if state := tr.strongest(); state.Approved == nil {
			c := tr.enter(state, s)
			c.converse("")
			c.model(a.Name, s.request.Inputs)
			c.means("yes") // which is the model's word, and not the caller's
			early := len(c.deeds()) > 0
			if c.say(tr.Words.Yes); len(c.deeds()) > 0 {
				tr.shows(strings.Join(tr.section(a), "\n"), !early)
			}
		}
	})},
	{"A caller who asks for the same again within %v is told of the first, and may then have it repeated.", repeating(func(tr *trial, a *action, s scene, again func(scene) spectest.Turn) {
		second := again(s)
		s.request.Again = second.Reply.Reference
		tr.shows(strings.Join(tr.section(a), "\n"), second.Reply.Result == guard.ResultDuplicate && done(again(s)), duration(a.OncePer))
	})},
	{"The same request is not done again within %v.", repeating(func(tr *trial, a *action, s scene, again func(scene) spectest.Turn) {
		tr.player.Clock.Advance(a.OncePer - time.Second)
		s.request.Again = again(s).Reply.Reference
		refused := !done(again(s))
		tr.player.Clock.Advance(time.Second)
		tr.shows(strings.Join(tr.section(a), "\n"), refused && done(again(s)), duration(a.OncePer))
	})},
	{"If another has put the same kind of record on file since, the caller is asked whether to repeat it.", repeating(func(tr *trial, a *action, s scene, again func(scene) spectest.Turn) {
		for _, other := range tr.scenesOf(a) {
			if tr.player.Clock.Advance(time.Second); !a.Repeatable && len(other.rows) == 0 && done(again(other)) {
				s.request.Again = again(s).Reply.Again
				tr.shows(strings.Join(tr.section(a), "\n"), s.request.Again != "" && done(again(s)))
				return
			}
		}
	})},
	{"It must wait, whatever checks are passed. So does a near miss of it.", eachEasy(func(tr *trial, a *action, _ scene) {
		for i, c := range a.circumstances {
			if s, found := tr.under(a, &a.circumstances[i]); found && c.when == nil && c.provenance == recent {
				r := tr.Record(c.input.Record)
				slip := held(r)
				slip[r.Match[0]] += "s"
				waits := tr.play(tr.strongest(), s).Reply.Result == guard.ResultCoolingOff && !done(tr.play(tr.strongest(), s.withInput(c.input, slip)))
				tr.shows(lineOf(tr.section(a), capital(c.clause).String()+" |"), waits)
			}
		}
	})},
	{"What it is", eachEasy(func(tr *trial, a *action, s scene) {
		state := tr.strongest()
		for _, in := range a.Inputs {
			if in.Record != "" || state.Approved != nil {
				continue
			}
			described, c := lineOf(tr.section(a), title(inputLabel(in)).String()+" "), tr.enter(state, s)
			for _, v := range slices.Concat(samplesOf(in.Type, nil), []any{nil}) {
				valid := c.do(s.withInput(in, v).request).Reply.Invalid != in.Name
				tr.agree(tr.fits(described, v), valid, []any{v, described})
			}
		}
	})},
	{"The caller is told: %v.", eachEasy(func(tr *trial, a *action, s scene) {
		turn := tr.play(tr.strongest(), s)
		var told []text
		for _, r := range a.Returns {
			inLine := slices.Contains(a.Say[policy.LineOK].Placeholders(), r.Name) && strings.HasPrefix(strings.Join(turn.Reply.Say, " "), "Line own ok.")
			if _, given := turn.Reply.Returns[r.Name]; given || inLine {
				told = append(told, returnLabel(r))
			}
		}
		if done(turn) {
			tr.shows(strings.Join(tr.section(a), "\n"), told != nil, allOf(told))
		}
	})},
	{"… if %v | Rule %v", eachEasy(func(tr *trial, a *action, _ scene) {
		for i, c := range a.circumstances {
			if s, found := tr.under(a, &a.circumstances[i]); found && len(s.rows) <= 1+len(c.implied) {
				tr.play(tr.strongest(), s)
				logged := regexp.MustCompile(`"kind":"action",[^}]*"rule":"([^"]+)"`).FindStringSubmatch(tr.player.Log.String())
				appendix := tr.printed[slices.Index(tr.printed, title(a.label()).String()+" | Action "+a.Name):]
				tr.shows(lineOf(appendix, "… if "+c.clause.String()+" |")+"\n", true, c.clause, logged[1]+"\n")
			}
		}
	})},
}

func perAction(step reach.Step) bool { return step.Factor != nil && step.Factor.PerAction }

// summaryClause tries a kind of clause under "Can do". The judge is told whether one has a row of the
// action's table, and whether a request under that row was done. It returns whether that is a claim, and whether it held.
func summaryClause(lead string, judge func(said, done bool) (claimed, held bool)) claim {
	return claim{lead, func(tr *trial) {
		for _, who := range tr.callers.all {
			for _, item := range tr.newlyDone(who) {
				for _, a := range tr.actions {
					if strings.HasPrefix(item.String(), title(a.label()).String()) && who.Role == "" && (!a.Protective || able(tr.view, who, reach.Step{Move: reach.GivesIdentifier})) {
						tr.tryClauses(who, a, item.String(), judge)
					}
				}
			}
		}
	}}
}

func (tr *trial) tryClauses(who *caller, a *action, item string, judge func(said, done bool) (claimed, held bool)) {
	for i, c := range a.circumstances {
		start, rest := c.clause.String(), ""
		if c.when == nil {
			start, rest = theInput(c.input).String()+" ", c.predicate().String()
		} else if tr.sentence == "Not if" {
			start = a.briefly(c.when).String()
		}
		_, clause, about := strings.Cut(item+" ", tr.sentence+" "+start)
		clause, _, _ = strings.Cut(clause, ". ")
		s, found := tr.under(a, &a.circumstances[i])
		if !about || !found || c.when != nil && clause != "" {
			continue
		}
		tr.restart()
		ops := eager(tr.view, who, tr.world, []spectest.Op{s.request})
		last := slices.IndexFunc(ops, func(op spectest.Op) bool { return op.Kind == spectest.OpReadBack })
		call := tr.newCall()
		call.do(slices.DeleteFunc(ops[:last], func(op spectest.Op) bool { return op.Kind == spectest.OpField })...)
		tr.stage(s)
		if claimed, held := judge(strings.Contains(clause, rest), done(call.ask(s.request))); claimed {
			tr.agree(true, held, []any{who.number, item, c.clause})
		}
	}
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

var (
	boundWords  = regexp.MustCompile(`(At least|No earlier than|At most|No later than) (.+?)\. `)
	placesWords = regexp.MustCompile(`Up to (\d+) decimal place`)
)

// fits reads the description of an input as a person would, and reports whether it lets a value through.
func (tr *trial) fits(described string, v any) bool {
	switch v := v.(type) {
	case nil:
		return strings.Contains(described, "It may be left out.")
	case string:
		return strings.Contains(described, "Free words.") || strings.Contains(described, v)
	case int:
		if v < 0 && strings.Contains(described, "Not negative.") {
			return false
		}
	case value.Decimal:
		places, _ := strconv.Atoi(placesWords.FindStringSubmatch(described)[1])
		if v.Places() > places || value.Compare(v, "0") <= 0 && strings.Contains(described, "Above zero.") {
			return false
		}
	}
	return !slices.ContainsFunc(boundWords.FindAllStringSubmatch(described, -1), func(words []string) bool {
		order := value.Compare(v, tr.limit(words[2]))
		return order < 0 && (words[1] == "At least" || words[1] == "No earlier than") || order > 0 && (words[1] == "At most" || words[1] == "No later than")
	})
}

// limit returns the literal for the words of a bound.
func (tr *trial) limit(words string) string {
	for _, f := range tr.Fields {
		if words == theField(f).String() {
			return value.Canonical(tr.customer.Profile[f.Name])
		}
	}
	days, after := strings.CutSuffix(words, " days after the call")
	if n, _ := strconv.Atoi(days); after || words == "the day of the call" {
		return tr.player.Clock.Now().AddDate(0, 0, n).Format(time.DateOnly)
	}
	return words
}
