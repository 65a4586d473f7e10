package golang

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"disclosegen/gen"
	"disclosegen/templates/guard/policy"
)

const rowsFile = `// %s

package %s

import (
	"time"

	%q
)

// guardRows is what the spec should come to. It was worked out without the runtime, so the
// tests fail if policy_gen.go allows more or less than this.
var guardRows = %s
`

// rowWriter writes the table that guardtest plays.
type rowWriter struct {
	*generator
	read *reading
}

func (g *generator) testRows() gen.File {
	w := rowWriter{g, newReading(g.Policy)}
	// A per-action factor is asked only for a request.
	factors := slices.DeleteFunc(slices.Clone(g.Factors), func(f *policy.Factor) bool { return f.PerAction && len(g.Actions) == 0 })
	var records entries
	for _, r := range g.Records {
		records = records.with(quote(r.Name), recordLiteral(r, sampleRecord(r, noPart)))
	}
	table := entries{}.
		with("Tiers", "[]guardtest.Constant{"+strings.Join(written(g.Tiers, tierConst), ", ")+"}").
		with("View", quote(goName(g.Stages[len(g.Stages)-1].Name))).
		with("Calls", listOf("[]guardtest.Call", w.calls())).
		with("Fields", listOf("[]guardtest.Field", written(g.Fields, w.field))).
		with("Responses", listOf("[]guardtest.Response", written(g.Responses, w.response))).
		with("Factors", listOf("[]guardtest.Factor", written(factors, w.factor))).
		with("Lockout", w.lockout()).
		with("Records", records.inline("map[string]any")).
		with("Actions", listOf("[]guardtest.Action", written(g.Actions, w.action)))
	return gen.File{
		Path:    "policy_gen_test.go",
		Content: fmt.Appendf(nil, rowsFile, gen.Notice, g.Name, g.internal("guardtest"), table.block("guardtest.Table")),
	}
}

func (w rowWriter) stage(s policy.StageID) string {
	if s == policy.Never {
		return ""
	}
	return stageConst(w.Stages[s])
}

func (w rowWriter) topTier() policy.Tier { return policy.Tier(len(w.Tiers) - 1) }

// toAnyone is a line as a caller who has earned nothing hears it.
func (w rowWriter) toAnyone(text policy.Text) string { return quote(w.read.line(text, policy.Always)) }

func (w rowWriter) calls() (calls []string) {
	add := func(name string, start entries, stage policy.StageID, tier policy.Tier, says ...policy.Text) {
		lines := written(says, func(say policy.Text) string { return w.read.line(say, stage) })
		calls = append(calls, append(entries{{"Name", quote(name)}}, start...).with("Stage", w.stage(stage)).with("Tier", w.tierConst(tier)).
			with("Says", quoteAll("[]string", slices.DeleteFunc(lines, func(line string) bool { return line == "" }))).inline(""))
	}
	script := w.Script
	unknown, known := entries{{"Number", "guardtest.UnknownNumber"}}, entries{{"Number", "guardtest.KnownNumber"}}
	add("unknown number", unknown, 0, 0, script[policy.LineGreet])
	add("asked who they are", unknown.with("StepUp", w.tierConst(w.topTier())), 0, 0, script[policy.LineIdentify])
	add("gave an identifier", unknown.with("Identifier", "guardtest.KnownIdentifier"), 0, 0)
	add("nearly idle", unknown.with("Silence", period(w.Idle-time.Second)), 0, 0)
	add("idle", unknown.with("Silence", period(w.Idle)).flag("Closed", true), 0, 0, script[policy.LineClosed])
	if name := w.NameField(); name == nil {
		add("known number", known, 0, 0, script[policy.LineGreet])
	} else {
		matched := name.Speak
		add("known number", known, matched, 0, w.Stages[matched].Say, script[policy.LineConfirm])
		add("unclear", known.with("Answer", `"unclear"`), matched, 0, script[policy.LineRepeat])
		add("no", known.with("Answer", `"no"`).flag("Closed", true), 0, 0, script[policy.LineThanks])
		for i, s := range w.Stages {
			if s.On == policy.OnConfirmation {
				add("yes", known.with("Answer", `"yes"`), max(policy.StageID(i), w.read.stageAt(s.Tier)), s.Tier, s.Say)
			}
		}
	}
	for tier := policy.Tier(1); tier <= w.topTier(); tier++ {
		var says []policy.Text
		for _, s := range w.Stages {
			if s.Tier == tier && (s.On == policy.OnVerification || w.NameField() == nil) {
				says = append(says, s.Say)
			}
		}
		add("signed in at "+w.Tiers[tier], entries{{"SignedIn", w.tierConst(tier)}}, w.read.stageAt(tier), tier, says...)
	}
	return calls
}

func (w rowWriter) field(f *policy.Field) string {
	v := w.read.fields[f.Name]
	row := entries{{"Name", quote(f.Name)}, {"Member", quote(goName(f.Name))}}.
		with("Speak", w.stage(f.Speak)).with("Memory", w.stage(f.Memory)).flag("Masked", f.Masked).
		with("Values", quoteAll("[]string", f.Values)).with("Sample", plainLiteral(f.Type, v))
	if f.Speak != policy.Never {
		row = row.with("Spoken", quote(spoken(&w.Words, f.Type, v)))
	}
	return row.inline("")
}

func (w rowWriter) response(r *policy.Response) string {
	return entries{
		{"Method", quote(respondMethod(r))}, {"Stage", w.stage(r.Stage)},
		{"Text", quote(w.read.line(r.Text, r.Stage))}, {"Otherwise", w.toAnyone(r.Otherwise)},
	}.inline("")
}

func (w rowWriter) factor(f *policy.Factor) string {
	right, wrong := "right answer", "something else"
	if f.Digits > 0 {
		right, wrong = strings.Repeat("2468", f.Digits)[:f.Digits], strings.Repeat("9753", f.Digits)[:f.Digits]
	}
	row := entries{{"Factor", factorConst(f)}, {"Needs", w.tierConst(f.Needs)}, {"Grants", w.tierConst(f.Grants)}}.flag("Sent", f.Sent)
	if f.PerAction {
		row = row.with("For", quote(w.Actions[0].Name))
	}
	if to := f.SentTo; to != nil {
		row = row.with("SentTo", quote(to.Record)).with("CoolingOff", period(to.CoolingOff))
	}
	return row.with("Right", quote(right)).with("Wrong", quote(wrong)).with("Ask", w.toAnyone(f.Ask)).inline("")
}

func (w rowWriter) lockout() string {
	return entries{
		{"Attempts", strconv.Itoa(w.Lockout.Attempts)}, {"Sends", strconv.Itoa(w.Lockout.Sends)}, {"Lasts", period(w.Lockout.Lasts)},
		{"Retry", w.toAnyone(w.Script[policy.LineRetry])}, {"LockedOut", w.toAnyone(w.Script[policy.LineLockedOut])},
	}.block("guardtest.Lockout")
}

func (w rowWriter) action(a *policy.Action) string {
	cases, told := w.read.cases(a), map[string]bool{}
	var returns entries
	for n, out := range a.Returns {
		returns = returns.with(quote(goName(out.Name)), plainLiteral(out.Type, samples(out.Type, out.Name, n, nil)[0]))
	}
	row := entries{{"Name", quote(a.Name)}, {"Method", quote(goName(a.Name))}, {"Request", inputType(a) + "{}"}}.
		with("Inputs", w.inputs(a, cases[0].usual)).with("Returns", returns.inline("guardtest.Values")).flag("Irreversible", a.Irreversible)
	if a.Irreversible {
		row = row.with("ReadBack", quote(w.read.actionLine(a, cases[0], string(policy.LineReadBack), w.topTier())))
	}
	return row.with("Cases", listOf("[]guardtest.Case", written(cases, func(c testCase) string {
		return append(w.given(a, c), w.expected(a, c, told)...).inline("")
	}))).block("")
}

// given says how a case differs from the usual request. Each of its maps has one entry at most.
func (w rowWriter) given(a *policy.Action, c testCase) entries {
	row := entries{{"Name", quote(c.name)}}.with("Inputs", w.inputs(a, c.inputs))
	for name, v := range c.inputs {
		in := a.Input(name)
		row = row.flag("Stored", in.Provenance.OnFile != nil && w.read.isOnFile(in, v))
	}
	for name, v := range c.fields {
		row = row.with("Fields", entries{{quote(goName(name)), plainLiteral(w.Field(name).Type, v)}}.inline("guardtest.Values"))
	}
	for record, age := range c.ages {
		row = row.with("Ages", entries{{quote(record), period(age)}}.inline("guardtest.Ages"))
	}
	switch c.backendResult {
	case "pending":
		row = row.with("Backend", "guardtest.ErrNoReply")
	case "refused":
		row = row.with("Backend", "ErrRefused")
	case "declined":
		row = row.with("Backend", declineConst(c.decline))
	}
	return row.with("Again", period(c.again))
}

// expected gives a case's results, and each line that no earlier case of the action has told.
func (w rowWriter) expected(a *policy.Action, c testCase, told map[string]bool) entries {
	var results []string
	strongest := map[string]policy.Tier{}
	for held := range w.topTier() + 1 {
		result, needs := w.read.result(a, c, held)
		strongest[result] = held
		if result == "step_up_required" {
			result = "needs " + w.Tiers[needs]
		}
		results = append(results, result)
	}
	var says entries
	for _, result := range slices.Sorted(maps.Keys(strongest)) {
		if c.inputs != nil {
			break // only the usual inputs are put in words
		}
		if line := w.read.actionLine(a, c, result, strongest[result]); line != "" && !told[result+line] {
			told[result+line], says = true, says.with(quote(result), quote(line))
		}
	}
	return entries{{"Want", quoteAll("guardtest.Results", results)}}.with("Says", says.inline("guardtest.Lines"))
}

func (w rowWriter) inputs(a *policy.Action, values map[string]string) string {
	var members entries
	for _, in := range a.Inputs {
		v, given := values[in.Name]
		if !given {
			continue
		}
		switch member := quote(goName(in.Name)); {
		case in.Record == "" || v == "":
			members = members.with(member, plainLiteral(in.Type, v))
		case v == theOneOnFile:
			members = members.with(member, "nil").flag(quote(onFileFlag(in)), true)
		default:
			members = members.with(member, recordLiteral(w.Record(in.Record), v))
		}
	}
	return members.inline("guardtest.Values")
}
