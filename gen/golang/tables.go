package golang

import (
	"github.com/dave/jennifer/jen"

	"disclosegen/spec"
	"disclosegen/templates/guard"
)

// tables writes the policy as a literal. Each cell comes from the policy that
// vet, the review and diff searched; the model supplies only names and prose.
func (g *generator) tables(f *jen.File) {
	p := g.policy
	table := cells{}.
		withText("Name", p.Name).
		with("Fingerprint", id("Fingerprint")).
		withText("CallerName", p.CallerName).
		with("Attempts", jen.Lit(p.Attempts)).
		with("Sends", jen.Lit(p.Sends)).
		withDuration("LockLasts", p.LockLasts).
		withDuration("Idle", p.Idle).
		withTexts("Tiers", p.Tiers).
		withRows("Stages", "policyStage", indexed(g.allViews(), g.stageRow)).
		withRows("Factors", "policyFactor", indexed(g.Factors, g.factorRow)).
		withRows("Fields", "policyField", indexed(g.Fields, g.fieldRow)).
		withRows("Responses", "policyResponse", indexed(g.Responses, g.responseRow)).
		withRows("Records", "policyRecord", indexed(g.Records, g.recordRow)).
		withRows("Actions", "policyAction", indexed(g.Actions, g.actionRow)).
		with("Script", scriptTable(p.Script)).
		with("Words", wordsTable(p.Words))
	declare(f, commentf("tables is the spec, as the guard reads it."), jen.Var().Id("tables").Op("=").Id("policy").Add(rows(table...)))

	enumerate(f, nil, "field", 0, each(g.Fields, fieldConst))
	enumerate(f, nil, "response", 0, each(g.Responses, responseConst))
	enumerate(f, nil, "record", 0, each(g.Records, recordConst))
	enumerate(f, nil, "action", 0, each(g.Actions, actionConst))
}

func indexed[T any](things []T, row func(int, T) jen.Code) []jen.Code {
	codes := make([]jen.Code, len(things))
	for i, thing := range things {
		codes[i] = row(i, thing)
	}
	return codes
}

func (g *generator) tier(t guard.Tier) jen.Code {
	if t == guard.Never {
		return id("never")
	}
	return id(g.Tiers[t].GoConst())
}

func (g *generator) stage(s guard.Stage) jen.Code {
	switch s {
	case guard.Never:
		return id("never")
	case guard.StageAlways:
		return id(g.Always.GoConst())
	}
	return id(g.Stages[s-1].GoConst())
}

func named(name string) cells { return make(cells, 0, 8).withText("Name", name) }

func (g *generator) stageRow(i int, s *spec.Stage) jen.Code {
	row := &g.policy.Stages[i]
	return id(s.GoConst()).Op(":").Add(named(row.Name).
		withIf(row.On != 0, "On", id("on"+spec.GoName(guard.TriggerNames[row.On]))).
		withIf(row.Tier > 0, "Tier", g.tier(row.Tier)).
		withText("Say", row.Say).inline())
}

func (g *generator) factorRow(i int, f *spec.Factor) jen.Code {
	row := &g.policy.Factors[i+1]
	c := named(row.Name).with("Grants", g.tier(row.Grants)).with("Needs", g.tier(row.Needs)).
		withIf(row.Digits > 0, "Digits", jen.Lit(row.Digits)).
		withFlag("Sent", row.Sent).withFlag("PerAction", row.PerAction)
	if to := row.SentTo; to != nil {
		c = c.with("SentTo", id("&policyDestination").Add(
			cells{}.with("Record", recordConst(g.Records[to.Record])).withDuration("CoolingOff", to.CoolingOff).inline()))
	}
	return id(f.GoConst()).Op(":").Add(rows(c.withText("Ask", row.Ask)...))
}

func (g *generator) fieldRow(i int, f *spec.Field) jen.Code {
	row := &g.policy.Fields[i]
	return fieldConst(f).Op(":").Add(named(row.Name).
		with("Speak", g.stage(row.Speak)).with("Memory", g.stage(row.Memory)).
		withFlag("Masked", row.Masked).withTexts("Values", row.Values).inline())
}

func (g *generator) responseRow(i int, r *spec.Response) jen.Code {
	row := &g.policy.Responses[i]
	return responseConst(r).Op(":").Add(rows(named(row.Name).
		with("Stage", g.stage(row.Stage)).withText("Text", row.Text).withText("Otherwise", row.Otherwise)...))
}

func (g *generator) recordRow(i int, r *spec.Record) jen.Code {
	row := &g.policy.Records[i]
	parts := each(row.Parts, func(p guard.PartRow) jen.Code { return named(p.Name).withFlag("Match", p.Match).inline() })
	return recordConst(r).Op(":").Add(rows(named(row.Name).withText("OnFile", row.OnFile).withRows("Parts", "policyPart", parts)...))
}

func (g *generator) actionRow(i int, a *spec.Action) jen.Code {
	row := &g.policy.Actions[i]
	inputs := indexed(a.Inputs, func(j int, in *spec.Input) jen.Code { return g.inputRow(&row.Inputs[j], in) })
	when := indexed(a.When, func(j int, w *spec.When) jen.Code { return notes(w.Node).over(g.whenRow(&row.When[j])) })
	declines := indexed(a.Declines, func(j int, d *spec.Decline) jen.Code {
		return cells{}.with("Name", id(d.GoConst())).withText("Say", row.Declines[j].Say).inline()
	})
	return actionConst(a).Op(":").Add(rows(named(row.Name).
		with("Tier", g.tier(row.Tier)).
		withDuration("OncePer", row.OncePer).
		withRows("Inputs", "policyInput", inputs).
		withRows("When", "policyWhen", when).
		withTexts("Returns", row.Returns).
		withRows("Declines", "policyDecline", declines).
		withIf(len(row.Say) > 0, "Say", scriptTable(row.Say))...))
}

func (g *generator) inputRow(row *guard.InputRow, in *spec.Input) jen.Code {
	c := named(row.Name).with("Type", id("kind"+spec.GoName(guard.KindNames[row.Type]))).withFlag("Optional", row.Optional)
	if in.Record == nil {
		return c.withTexts("Values", row.Values).withText("Min", row.Min).withText("Max", row.Max).inline()
	}
	provenance := func(key string, tier guard.Tier, source *spec.Row) jen.Code {
		cell := id(key).Op(":").Add(g.tier(tier))
		if source == nil {
			return cell
		}
		return notes(source.Node).over(cell)
	}
	c = append(c.with("Record", recordConst(g.Records[row.Record])), provenance("OnFile", row.OnFile, in.OnFile))
	return rows(append(c.withDuration("CoolingOff", row.CoolingOff),
		provenance("Stated", row.Stated, in.Stated), provenance("Unknown", row.Unknown, in.Unknown))...)
}

func (g *generator) whenRow(row *guard.WhenRow) jen.Code {
	c := named(row.Name)
	switch {
	case row.Above != "":
		c = c.with("Input", jen.Lit(row.Input)).withText("Above", row.Above)
	case row.Field != "":
		c = c.withText("Field", row.Field).withText("Is", row.Is)
	default:
		c = c.with("Changed", recordConst(g.Records[row.Changed])).withDuration("Within", row.Within)
	}
	return c.with("Tier", g.tier(row.Tier)).inline()
}

func scriptTable(lines guard.Script) jen.Code {
	var c cells
	for line, name := range guard.LineNames {
		c = c.withText("line"+spec.GoName(name), lines[guard.LineID(line)])
	}
	return id("script").Add(rows(c...))
}

func wordsTable(w guard.Words) jen.Code {
	return id("words").Add(rows(cells{}.
		withText("Yes", w.Yes).withText("No", w.No).withText("And", w.And).withText("None", w.None).
		withText("DecimalMark", w.DecimalMark).withText("GroupMark", w.GroupMark).
		withText("Date", w.Date).withTexts("Months", w.Months).withText("Reference", w.Reference)...))
}
