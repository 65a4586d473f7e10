package golang

import (
	"strconv"

	"github.com/dave/jennifer/jen"

	"disclosegen/gen/golang/oracle"
	"disclosegen/spec"
)

// testFunctions are what the harness can play. Their names have an underscore,
// which no name from a spec has.
var testFunctions = []struct{ name, doc string }{
	{"Fields", "Every field at every stage and after closing: spoken, in memory and masked."},
	{"Values", "Each allowed value, a missing one, and the words for each type."},
	{"Responses", "Every response and stage line at every stage."},
	{"WrongListener", "No, early and late; a joint holder; yes is not verification."},
	{"StepUps", "What is asked on the way to each tier and stage."},
	{"Factors", "Every factor at every tier; an unknown identifier; where codes may go."},
	{"Lockout", "The last attempt, the last code, and the last second of a lock."},
	{"Idle", "The last second of an idle call."},
	{"Actions", "Every case of every action, at every tier and after closing."},
	{"Inputs", "Inputs that nobody could have said, and records said in other ways."},
	{"ReadBacks", "The words that the caller confirms."},
	{"Results", "Each decline and each return."},
	{"Once", "Repeats, redials, restarts, races, lost outcomes and the last second of a duplicate."},
	{"Approvals", "A per-action factor approves one request, once."},
	{"LateNo", "A no that arrives in the middle of a request."},
	{"Failures", "A backend or a store that fails in the middle of a request."},
	{"Corners", "Unlucky orders of events, and a damaged store."},
	{"Gate", "The token, and what only the gate shows."},
	{"Misuse", "Zero values and bad arguments."},
}

// tests writes the spec as rows for the harness. Nothing here reads g.policy: the
// rows must not share a fault with the tables.
func (g *generator) tests(f *jen.File) {
	for _, test := range testFunctions {
		declare(f, comment{test.doc}, jen.Func().Id("TestPolicy_"+test.name).Params(id("t").Op("*").Qual("testing", "T")).Block(
			id("harnessRows.Play"+test.name).Call(id("t"))))
	}
	facts, profile := g.splitFields()
	last := g.Stages[len(g.Stages)-1]
	table := cells{}.withText("name", g.Name).with("fingerprint", id("Fingerprint")).with("start", id("harnessStart")).
		with("lastView", jen.Func().Params(id("c").Id("*Call")).Any().Values(jen.Return(id("c").Dot(last.GoName).Call()))).
		withIf(len(facts) > 0, "facts", id("Facts{}")).withIf(len(profile) > 0, "profile", id("Profile{}")).
		with("attempts", jen.Lit(g.Lockout.Attempts)).with("sends", jen.Lit(g.Lockout.Sends)).
		withDuration("lockLasts", g.Lockout.Lasts).withDuration("idle", g.Idle)
	if name := g.NameField(); name != nil {
		stage, tier := oracle.AfterYes(g.Spec)
		table = table.withText("callerName", name.Name).with("onMatch", id(name.Speak.GoConst())).
			with("onYes", id("harnessLevel").Values(id(stage.GoConst()), id(tier.GoConst())))
	}
	table = table.
		withRows("tiers", "harnessTier", each(g.Tiers, g.tierCase)).
		withRows("stages", "harnessStage", each(g.allViews(), stageCase)).
		withRows("factors", "harnessFactor", each(g.Factors, factorCase)).
		withRows("fields", "harnessField", each(g.Fields, g.fieldCase)).
		withRows("responses", "harnessResponse", each(g.Responses, g.responseCase)).
		withRows("records", "harnessRecord", each(g.Records, recordCase)).
		withRows("actions", "harnessAction", each(g.Actions, g.actionCases)).
		with("script", lineCases(g.Script)).
		with("words", wordCases(g.Words))
	declare(f, commentf("harnessRows is what the spec says, read apart from the tables. See [harnessCase] for how to read an action's cases."),
		jen.Var().Id("harnessRows").Op("=").Id("&harnessSpec").Add(rows(table...)))
}

func caseNamed(name string) cells { return make(cells, 0, 6).withText("name", name) }

func (c cells) withKind(t spec.Type) cells {
	if t == spec.TypeText {
		return c
	}
	return c.withText("kind", string(t))
}

func (g *generator) tierCase(t *spec.Tier) jen.Code {
	return id(t.GoConst()).Op(":").Add(caseNamed(t.Name).with("brings", id(oracle.StageAt(g.Spec, t).GoConst())).inline())
}

func stageCase(s *spec.Stage) jen.Code {
	return id(s.GoConst()).Op(":").Add(caseNamed(s.Name).
		withIf(!s.Say.IsZero(), "method", id(s.GoView()+"."+s.GoLine())).withText("say", s.Say.String()).inline())
}

func factorCase(f *spec.Factor) jen.Code {
	c := cells{}.with("factor", id(f.GoConst())).withText("name", f.Name).
		with("needs", id(f.Needs.GoConst())).with("grants", id(f.Grants.GoConst())).
		withIf(f.Digits > 0, "digits", id(strconv.Itoa(f.Digits))).withFlag("sent", f.Sent).withFlag("perAction", f.PerAction)
	if to := f.SentTo; to != nil {
		c = c.withText("sentTo", to.Record.Name).withDuration("coolingOff", to.CoolingOff)
	}
	return c.withText("ask", f.Ask.String()).inline()
}

func (g *generator) stageCell(s *spec.Stage) jen.Code {
	if s == g.Never {
		return id("harnessNever")
	}
	return id(s.GoConst())
}

func (g *generator) fieldCase(f *spec.Field) jen.Code {
	return caseNamed(f.Name).withKind(f.Type).with("speak", g.stageCell(f.Speak)).with("memory", g.stageCell(f.Memory)).
		withFlag("masked", f.Masked).withTexts("values", f.Values).inline()
}

func (g *generator) responseCase(r *spec.Response) jen.Code {
	return rows(caseNamed(r.Name).withIf(r.Stage != g.Never, "method", id(r.Stage.GoView()+"."+r.GoMethod())).
		with("stage", g.stageCell(r.Stage)).withText("text", r.Text.String()).withText("otherwise", r.Otherwise.String())...)
}

func recordCase(r *spec.Record) jen.Code {
	var parts, match []string
	for _, part := range r.Parts {
		if parts = append(parts, part.Name); part.Match {
			match = append(match, part.Name)
		}
	}
	return caseNamed(r.Name).withTexts("parts", parts).withTexts("match", match).withText("onFile", r.OnFile).inline()
}

func lineCases(lines map[spec.Line]spec.Text) jen.Code {
	var c cells
	for _, line := range spec.Lines {
		if line != spec.LineUnavailable { // the agent says that one, when it cannot reach the guard
			c = c.withText(strconv.Quote(string(line)), lines[line].String())
		}
	}
	return id("map[string]string").Add(rows(c...))
}

func wordCases(w spec.Words) jen.Code {
	return id("harnessWords").Add(rows(cells{}.
		withText("yes", w.Yes).withText("no", w.No).withText("and", w.And).withText("none", w.None).
		withText("decimalMark", w.DecimalMark).withText("groupMark", w.GroupMark).
		withText("date", w.Date).withTexts("months", w.Months).withText("reference", w.Reference)...))
}
