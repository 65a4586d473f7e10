package golang

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/dave/jennifer/jen"

	"disclosegen/templates/guard/policy"
)

// rowWriter writes the table that guardtest plays.
type rowWriter struct {
	*generator
	read *reading
}

func (g *generator) testRows(f *jen.File) {
	w := rowWriter{g, newReading(g.Policy)}
	list := func(kind string, items []jen.Code) jen.Code { return jen.Index().Add(g.inTest(kind), rows(items...)) }
	// A per-action factor is asked only for a request.
	factors := slices.DeleteFunc(slices.Clone(g.Factors), func(f *policy.Factor) bool { return f.PerAction && len(g.Actions) == 0 })
	table := cells{}.
		with("Tiers", jen.Index().Add(g.inTest("Constant")).Values(each(g.Tiers, func(t string) jen.Code { return id(tierConst(t)) })...)).
		with("View", text(goName(g.Stages[len(g.Stages)-1].Name))).
		with("Calls", list("Call", w.calls())).
		withIf(len(g.Fields) > 0, "Fields", list("Field", each(g.Fields, w.field))).
		withIf(len(g.Responses) > 0, "Responses", list("Response", each(g.Responses, w.response))).
		withIf(len(factors) > 0, "Factors", list("Factor", each(factors, w.factor))).
		with("Lockout", w.lockout()).
		withIf(len(g.Records) > 0, "Records", byName(each(g.Records, func(r *policy.Record) jen.Code {
			return text(r.Name).Op(":").Add(recordLiteral(r, sampleRecord(r, noPart)))
		}))).
		withIf(len(g.Actions) > 0, "Actions", list("Action", each(g.Actions, w.action)))
	declare(f, commentf("guardRows is what the spec should come to. It was worked out without the runtime, "+
		"so the tests fail if policy_gen.go allows more or less than this."),
		jen.Var().Id("guardRows").Op("=").Add(g.inTest("Table"), rows(table...)))
}

func (w rowWriter) tier(t policy.Tier) jen.Code { return id(w.tierConst(t)) }

func (w rowWriter) stage(s policy.StageID) jen.Code {
	if s == policy.Never {
		return jen.Nil()
	}
	return id(stageConst(w.Stages[s]))
}

func texts(all ...string) jen.Code { return jen.Index().String().Values(each(all, text)...) }

// period writes a period of the spec, or one that is a second short of it.
func period(d time.Duration) jen.Code {
	switch {
	case d == time.Second:
		return jen.Qual("time", "Second")
	case d%time.Minute != 0:
		return duration(d+time.Second).Op("-").Qual("time", "Second")
	}
	return duration(d)
}

func (w rowWriter) calls() (calls []jen.Code) {
	add := func(name string, start cells, stage policy.StageID, tier policy.Tier, closed bool, says ...policy.Text) {
		var lines []string
		for _, say := range says {
			if line := w.read.line(say, stage); line != "" {
				lines = append(lines, line)
			}
		}
		calls = append(calls, append(cells{}.with("Name", text(name)), start...).
			with("Stage", w.stage(stage)).with("Tier", w.tier(tier)).
			withIf(closed, "Closed", jen.True()).saying(lines != nil, texts(lines...)).inline())
	}
	script := w.Script
	unknown, known := cells{}.with("Number", w.inTest("UnknownNumber")), cells{}.with("Number", w.inTest("KnownNumber"))
	add("unknown number", unknown, 0, 0, false, script[policy.LineGreet])
	add("asked who they are", unknown.with("StepUp", w.tier(policy.Tier(len(w.Tiers)-1))), 0, 0, false, script[policy.LineIdentify])
	add("gave an identifier", unknown.with("Identifier", w.inTest("KnownIdentifier")), 0, 0, false)
	add("nearly idle", unknown.with("Silence", period(w.Idle-time.Second)), 0, 0, false)
	add("idle", unknown.with("Silence", period(w.Idle)), 0, 0, true, script[policy.LineClosed])
	if name := w.NameField(); name == nil {
		add("known number", known, 0, 0, false, script[policy.LineGreet])
	} else {
		matched := name.Speak
		add("known number", known, matched, 0, false, w.Stages[matched].Say, script[policy.LineConfirm])
		add("unclear", known.with("Answer", text("unclear")), matched, 0, false, script[policy.LineRepeat])
		add("no", known.with("Answer", text("no")), 0, 0, true, script[policy.LineThanks])
		for i, s := range w.Stages {
			if s.On == policy.OnConfirmation {
				add("yes", known.with("Answer", text("yes")), max(policy.StageID(i), w.read.stageAt(s.Tier)), s.Tier, false, s.Say)
			}
		}
	}
	for tier := policy.Tier(1); int(tier) < len(w.Tiers); tier++ {
		var says []policy.Text
		for _, s := range w.Stages {
			if s.Tier == tier && (s.On == policy.OnVerification || w.NameField() == nil) {
				says = append(says, s.Say)
			}
		}
		add("signed in at "+w.Tiers[tier], cells{}.with("SignedIn", w.tier(tier)), w.read.stageAt(tier), tier, false, says...)
	}
	return calls
}

func (w rowWriter) field(f *policy.Field) jen.Code {
	v := w.read.fields[f.Name]
	return cells{}.with("Name", text(f.Name)).with("Member", text(goName(f.Name))).
		withIf(f.Speak != policy.Never, "Speak", w.stage(f.Speak)).
		withIf(f.Memory != policy.Never, "Memory", w.stage(f.Memory)).
		withIf(f.Masked, "Masked", jen.True()).
		withIf(len(f.Values) > 0, "Values", texts(f.Values...)).
		with("Sample", plainLiteral(f.Type, v)).
		withIf(f.Speak != policy.Never, "Spoken", text(spoken(&w.Words, f.Type, v))).inline()
}

func (w rowWriter) response(r *policy.Response) jen.Code {
	return cells{}.with("Method", text(respondMethod(r))).with("Stage", w.stage(r.Stage)).
		with("Text", text(w.read.line(r.Text, r.Stage))).with("Otherwise", text(w.read.line(r.Otherwise, policy.Always))).inline()
}

func (w rowWriter) factor(f *policy.Factor) jen.Code {
	right, wrong := "right answer", "something else"
	if f.Digits > 0 {
		right, wrong = strings.Repeat("2468", f.Digits)[:f.Digits], strings.Repeat("9753", f.Digits)[:f.Digits]
	}
	row := cells{}.with("Factor", id(factorConst(f))).with("Needs", w.tier(f.Needs)).with("Grants", w.tier(f.Grants)).
		withIf(f.Sent, "Sent", jen.True())
	if f.PerAction {
		row = row.with("For", text(w.Actions[0].Name))
	}
	if to := f.SentTo; to != nil {
		row = row.with("SentTo", text(to.Record)).withIf(to.CoolingOff > 0, "CoolingOff", period(to.CoolingOff))
	}
	return row.with("Right", text(right)).with("Wrong", text(wrong)).with("Ask", text(w.read.line(f.Ask, policy.Always))).inline()
}

func (w rowWriter) lockout() jen.Code {
	return w.inTest("Lockout").Add(rows(cells{}.
		with("Attempts", jen.Lit(w.Lockout.Attempts)).with("Sends", jen.Lit(w.Lockout.Sends)).with("Lasts", period(w.Lockout.Lasts)).
		with("Retry", text(w.read.line(w.Script[policy.LineRetry], policy.Always))).
		with("LockedOut", text(w.read.line(w.Script[policy.LineLockedOut], policy.Always)))...))
}

func (w rowWriter) action(a *policy.Action) jen.Code {
	cases, told := w.read.cases(a), map[string]bool{}
	var returns []jen.Code
	for n, out := range a.Returns {
		returns = append(returns, member(goName(out.Name), plainLiteral(out.Type, samples(out.Type, out.Name, n, nil)[0])))
	}
	row := cells{}.with("Name", text(a.Name)).with("Method", text(goName(a.Name))).with("Request", id(inputType(a)).Values()).
		withIf(len(a.Inputs) > 0, "Inputs", w.inputs(a, cases[0].usual)).
		withIf(len(returns) > 0, "Returns", w.inTest("Values").Values(returns...))
	if a.Irreversible {
		row = row.with("Irreversible", jen.True()).
			with("ReadBack", text(w.read.actionLine(a, cases[0], string(policy.LineReadBack), policy.Tier(len(w.Tiers)-1))))
	}
	return rows(row.with("Cases", jen.Index().Add(w.inTest("Case"),
		rows(each(cases, func(c testCase) jen.Code { return w.testCase(a, c, told) })...)))...)
}

func (w rowWriter) testCase(a *policy.Action, c testCase, told map[string]bool) jen.Code {
	row := cells{}.with("Name", text(c.name)).withIf(c.inputs != nil, "Inputs", w.inputs(a, c.inputs))
	for name, v := range c.inputs { // each of these maps has one entry at most
		in := a.Input(name)
		row = row.withIf(in.Provenance.OnFile != nil && w.read.isOnFile(in, v), "Stored", jen.True())
	}
	for name, v := range c.fields {
		row = row.with("Fields", w.inTest("Values").Values(member(goName(name), plainLiteral(w.Field(name).Type, v))))
	}
	for record, age := range c.ages {
		code := jen.Code(w.inTest("Undated"))
		if age != undated {
			code = period(age)
		}
		row = row.with("Ages", w.inTest("Ages").Values(member(record, code)))
	}
	switch c.backendResult {
	case "pending":
		row = row.with("Backend", w.inTest("ErrNoReply"))
	case "refused":
		row = row.with("Backend", id("ErrRefused"))
	case "declined":
		row = row.with("Backend", id(declineConst(c.decline)))
	}
	return append(row.withIf(c.again > 0, "Again", period(c.again)), w.expected(a, c, told)...).inline()
}

// expected gives a case's results, and each line that no earlier case of the action has told.
func (w rowWriter) expected(a *policy.Action, c testCase, told map[string]bool) cells {
	var results, says []jen.Code
	lines := map[string]string{}
	for held := range policy.Tier(len(w.Tiers)) {
		result, needs := w.read.result(a, c, held)
		if c.inputs == nil {
			lines[result] = w.read.actionLine(a, c, result, held)
		}
		if result == "step_up_required" {
			result = "needs " + w.Tiers[needs]
		}
		results = append(results, text(result))
	}
	for _, result := range slices.Sorted(maps.Keys(lines)) {
		if line := lines[result]; line != "" && !told[result+line] {
			told[result+line], says = true, append(says, member(result, text(line)))
		}
	}
	return cells{}.with("Want", w.inTest("Results").Values(results...)).saying(says != nil, w.inTest("Lines").Values(says...))
}

// saying puts what a row says on a line of its own.
func (c cells) saying(wanted bool, lines jen.Code) cells { return c.withIf(wanted, "\nSays", lines) }

func member(name string, v jen.Code) jen.Code { return text(name).Op(":").Add(v) }

func (w rowWriter) inputs(a *policy.Action, values map[string]string) jen.Code {
	var members []jen.Code
	for _, in := range a.Inputs {
		switch v, given := values[in.Name]; {
		case !given:
		case in.Record == "" || v == "":
			members = append(members, member(goName(in.Name), plainLiteral(in.Type, v)))
		case v == theOneOnFile:
			members = append(members, member(goName(in.Name), jen.Nil()), member(onFileFlag(in), jen.True()))
		default:
			members = append(members, member(goName(in.Name), recordLiteral(w.Record(in.Record), v)))
		}
	}
	return w.inTest("Values").Values(members...)
}

func recordLiteral(r *policy.Record, v string) jen.Code {
	var parts cells
	for i, part := range strings.Split(v, itemSeparator) {
		parts = parts.with(goName(r.Parts[i]), text(part))
	}
	return id(goName(r.Name)).Add(parts.inline())
}

func plainLiteral(t policy.Type, v string) jen.Code {
	switch {
	case v == "":
		return jen.Nil()
	case t == policy.TypeText:
		return text(v)
	case t == policy.TypeList:
		return texts(strings.Split(v, itemSeparator)...)
	case hasTwin(t):
		return id(fmt.Sprintf("Must%s(%q)", goName(string(t)), v))
	}
	return id(v)
}
