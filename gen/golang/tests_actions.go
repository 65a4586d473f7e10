package golang

import (
	"maps"
	"strconv"
	"time"

	"github.com/dave/jennifer/jen"

	"disclosegen/gen/golang/oracle"
	"disclosegen/spec"
)

func (g *generator) actionCases(a *spec.Action) jen.Code {
	plan := oracle.PlanFor(g.Spec, a)
	inputs := each(a.Inputs, func(in *spec.Input) jen.Code {
		c := caseNamed(in.Name).withKind(in.Type)
		if in.Record != nil {
			c = c.withText("record", in.Record.Name)
		}
		return c.withText("usual", plan.Inputs[in]).inline()
	})
	given := each(plan.Fields, func(f *spec.Field) jen.Code { return id(strconv.Quote(f.Name) + ":").Add(text(plan.Given[f])) })
	say := maps.Clone(a.Say)
	if a.Irreversible {
		say[spec.LineReadBack] = g.LineOf(a, spec.LineReadBack)
	}
	return rows(caseNamed(a.Name).
		with("method", id("(*Call)."+a.GoName)).
		with("request", id(a.GoInput()+"{}")).
		with("tier", id(a.Tier.GoConst())).
		withDuration("oncePer", a.OncePer).
		withRows("inputs", "harnessInput", inputs).
		withIf(len(given) > 0, "given", id("map[string]string").Values(given...)).
		withRows("cases", "harnessCase", each(plan.Cases, actionCase)).
		withRows("returns", "harnessReturn", each(a.Returns, func(r *spec.Return) jen.Code { return caseNamed(r.Name).withKind(r.Type).inline() })).
		withRows("declines", "harnessDecline", each(a.Declines, func(d *spec.Decline) jen.Code { return jen.Values(text(d.Name), text(d.Say.String())) })).
		withIf(len(say) > 0, "say", lineCases(say))...)
}

func actionCase(c oracle.Case) jen.Code {
	row := make(cells, 0, 6)
	switch {
	case c.Input != nil:
		row = row.withText("input", c.Input.Name).with("is", text(c.Is))
	case c.Field != nil:
		row = row.withText("field", c.Field.Name).with("is", text(c.Is))
	case c.Record != nil:
		row = row.withText("record", c.Record.Name).withAge(c.Change)
	case c.Added != nil:
		row = row.withText("added", c.Added.Name).withAge(c.Change)
	}
	if c.But != nil {
		row = row.withText("but", c.But.Name)
	}
	if row = row.withFlag("stranger", c.Stranger); c.Needs != nil {
		row = row.with("needs", id(c.Needs.GoConst()))
	}
	return row.with("then", id(resultConsts[c.Then])).withText("rule", c.Rule).inline()
}

var resultConsts = map[oracle.Result]string{
	oracle.OK: "ResultOK", oracle.CoolingOff: "ResultCoolingOff", oracle.Refused: "ResultRefused",
}

// withAge writes an age that is one of the spec's periods, or a second short of one.
func (c cells) withAge(change oracle.Change) cells {
	switch age := change.Age; {
	case change.Undated:
		return c.withFlag("undated", true)
	case age == 0:
		return c.with("age", id("0"))
	case age < 0:
		return c.with("age", jen.Op("-").Qual("time", "Second"))
	case age%time.Minute != 0:
		return c.with("age", duration(age+time.Second).Op("-").Qual("time", "Second"))
	default:
		return c.withDuration("age", age)
	}
}
