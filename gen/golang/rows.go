package golang

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"disclosegen/gen"
	"disclosegen/guard/policy"
)

const rowsFile = `// %s

package %s

import (
	"time"

	%q
)

// guardRows is what the spec should come to. It was worked out without the runtime, so the
// tests fail if policy_gen.go allows more or less than this.
//
// A field with no Speak is never spoken, and one with no Memory never enters memory.
//
// Each case of an action says how it differs from the usual request, which has the action's
// Inputs and records that have been on file for years:
//
//   - Ages says how long a record has been on file.
//   - Earlier has the requests that were done Ago. An empty one is this very request.
//   - Stored means that the backend gets the record on file, and not the caller's words.
//   - Want gives the result at a tier, and at those above it up to the next that is listed.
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
	factors := filter(g.Factors, func(f *policy.Factor) bool { return !f.PerAction || len(g.Actions) > 0 })
	var records entries
	for _, r := range g.Records {
		records = records.with(quote(r.Name), recordLiteral(r, w.read.stored(r, testCase{})))
	}
	table := entries{}.
		with("Tiers", "[]guardtest.Constant{"+strings.Join(written(g.Tiers, tierConst), ", ")+"}").
		with("View", quote(goName(g.Stages[len(g.Stages)-1].Name))).
		text("SecretName", only(g.ServiceFrom > policy.Always, g.Service)).
		with("SecretUntil", only(g.ServiceFrom > policy.Always, w.stage(g.ServiceFrom))).
		flag("Notices", slices.ContainsFunc(g.Stages, func(s *policy.Stage) bool { return s.Notice != "" })).
		with("Yes", quote(g.Words.Yes)).
		with("Identifier", w.identifier()).
		with("Lookup", w.unless(w.lookupUnless(), func(c testCase) bool { return !w.matches(c) })).
		with("Calls", listOf("[]guardtest.Call", w.calls())).
		with("Fields", listOf("[]guardtest.Field", written(g.Fields, w.field))).
		with("Responses", listOf("[]guardtest.Response", written(g.Responses, w.response))).
		with("Factors", listOf("[]guardtest.Factor", written(factors, w.factor))).
		with("Lockout", w.lockout()).
		with("Roles", listOf("[]guardtest.Role", written(w.read.roles()[1:], w.role))).
		with("Handoff", w.handoff()).
		with("Exits", listOf("[]guardtest.Exit", written(g.Exits, w.exit))).
		with("Records", records.fit("map[string]any")).
		with("Actions", listOf("[]guardtest.Action", written(g.Actions, w.action)))
	return gen.File{
		Path:    "policy_gen_test.go",
		Content: fmt.Appendf(nil, rowsFile, gen.Notice, g.Name, g.runtime.pkg("guardtest"), table.block("guardtest.Table")),
	}
}

func (w rowWriter) stage(s policy.StageID) string {
	if s == policy.Never {
		return ""
	}
	return stageConst(w.Stages[s])
}

// toAnyone is a line as a caller who has earned nothing hears it.
func (w rowWriter) toAnyone(text policy.Text) string {
	return quoteLine(w.read.line(text, policy.Always))
}

// aloud is toAnyone for a line of a conversation. It expects nothing of one with a value that is said in other words than it is written.
func (w rowWriter) aloud(text policy.Text) string {
	isReworded := func(name string) bool {
		f := w.Field(name)
		return f != nil && (f.Type == policy.TypePhone || f.Type == policy.TypeEmail)
	}
	if slices.ContainsFunc(text.Placeholders(), isReworded) {
		text = ""
	}
	return w.toAnyone(text)
}

func (w rowWriter) calls() (calls []string) {
	add := func(name string, start entries, stage policy.StageID, tier policy.Tier, says ...policy.Text) {
		for _, s := range w.Stages[:stage+1] {
			says = append(says, s.Notice)
		}
		var lines []string
		for _, say := range says {
			if line := w.read.line(say, stage); line != "" {
				lines = append(lines, quoteLine(line))
			}
		}
		row := append(entries{{"Name", quote(name)}}, start...).
			with("Stage", w.stage(stage)).with("Tier", w.tierConst(tier)).with("Says", fitList("[]string", lines))
		calls = append(calls, row.fit(""))
	}
	script := w.Script
	unknown, known := entries{{"Number", "guardtest.UnknownNumber"}}, entries{{"Number", "guardtest.KnownNumber"}}
	add("unknown number", unknown, 0, 0, script[policy.LineGreet])
	add("gave an identifier", unknown.flag("Identified", true), w.read.stageAt(w.Identifier.Grants), w.Identifier.Grants)
	add("nearly idle", unknown.with("Silence", period(w.Idle-time.Second)), 0, 0)
	idle := unknown.with("Silence", period(w.Idle)).flag("Closed", true)
	if slices.ContainsFunc(w.Fields, func(f *policy.Field) bool { return isFromCall(f) && min(f.Speak, f.Memory) == 0 }) {
		add("idle", idle.flag("LosesValues", true), 0, 0)
	} else {
		add("idle", idle, 0, 0, script[policy.LineClosed])
	}
	if !w.matches(testCase{}) {
		add("known number", known, 0, 0, script[policy.LineGreet])
	} else {
		matched := w.NameField().Speak
		add("known number", known, matched, 0, w.Stages[matched].Say, script[policy.LineConfirm])
		add("unclear", known.with("Answer", `"unclear"`), matched, 0, script[policy.LineRepeat])
		add("no", known.with("Answer", `"no"`).flag("Closed", true), 0, 0, script[policy.LineThanks])
		for i, s := range w.Stages {
			if s.On == policy.OnConfirmation {
				add("yes", known.with("Answer", `"yes"`), max(policy.StageID(i), w.read.stageAt(s.Tier)), s.Tier, s.Say)
			}
		}
	}
	for tier := policy.Tier(1); tier <= w.read.top; tier++ {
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

// lookupUnless returns what can keep a known number from matching.
func (w rowWriter) lookupUnless() []*policy.Condition {
	name := w.NameField()
	if name == nil {
		return nil
	}
	return slices.Concat(w.Stages[name.Speak].Unless, name.Unless)
}

func (w rowWriter) matches(c testCase) bool {
	return w.NameField() != nil && w.read.field(c, w.NameField().Name) != "" && !w.read.barred(w.lookupUnless(), c)
}

// unless writes the cases of some conditions, each with whether it bars the thing that has them.
func (w rowWriter) unless(conditions []*policy.Condition, bars func(testCase) bool) string {
	var rows []string
	for _, one := range conditions {
		for _, c := range w.read.conditionCases(nil, one.Name, one.Test, testCase{}) {
			rows = append(rows, append(entries{{"Name", quote(c.name)}}, w.holdings(c)...).flag("Bars", bars(c)).fit(""))
		}
	}
	return listOf("[]guardtest.Unless", rows)
}

func (w rowWriter) field(f *policy.Field) string {
	v := w.read.fields[f.Name]
	withheld := func(c testCase) bool { return !w.read.givesOut(f, c) }
	row := entries{{"Name", quote(f.Name)}, {"Member", quote(goName(f.Name))}}.
		with("Speak", w.stage(f.Speak)).with("Memory", w.stage(f.Memory)).flag("Masked", f.Masked).flag("Withheld", withheld(testCase{}))
	if !slices.ContainsFunc(f.Values, func(v string) bool { return withheld(withField(f.Name, v)) }) {
		row = row.with("Values", fitList("[]string", written(f.Values, quote)))
	}
	row = row.with("Sample", plainLiteral(f.Type, v))
	if f.Speak != policy.Never {
		row = row.with("Spoken", quote(w.read.spokenHeld(f.Form, v)))
	}
	row = row.with("Say", only(f.Say != "" && f.Speak != policy.Never, quote(w.read.line(f.Say, f.Speak))))
	if len(f.Unless) > 0 {
		return row.with("Unless", w.unless(f.Unless, withheld)).block("")
	}
	return row.fit("")
}

func (w rowWriter) response(r *policy.Response) string {
	otherwise := w.read.line(r.Otherwise, policy.Always)
	return entries{
		{"Method", quote(respondMethod(r))}, {"Stage", w.stage(r.Stage)},
		{"Text", quoteLine(cmp.Or(w.read.line(r.Text, r.Stage), otherwise))}, {"Otherwise", quoteLine(otherwise)},
	}.fit("")
}

func (w rowWriter) questions(questions []*policy.Question) string {
	var rows []string
	for i, q := range questions {
		right, bad := sampleText(q.Name, q.Form, i, true), sampleMalformed(q.Form)
		if q.Compared() {
			right = w.read.fields[q.Field]
		}
		rows = append(rows, entries{}.text("Name", q.Name).with("Ask", w.toAnyone(q.Ask)).
			flag("Compared", q.Compared()).with("Right", quote(right)).with("Wrong", quote(sampleText(q.Name, q.Form, i, false))).
			text("Malformed", bad).fit(""))
	}
	if len(rows) == 1 {
		return "guardtest.Questions{" + rows[0] + "}"
	}
	return listOf("guardtest.Questions", rows)
}

func (w rowWriter) identifier() string {
	return entries{{"Grants", w.tierConst(w.Identifier.Grants)}, {"Questions", w.questions(w.IdentifierQuestions())}}.block("guardtest.Identifier")
}

func (w rowWriter) factor(f *policy.Factor) string {
	barred := func(c testCase) bool {
		answerChanged := func(q *policy.Question) bool {
			return q.Compared() && w.read.field(c, q.Field) != w.read.fields[q.Field]
		}
		return w.read.barred(f.Unless, c) || slices.ContainsFunc(f.Of, answerChanged)
	}
	row := entries{{"Factor", factorConst(f)}, {"Needs", w.tierConst(f.Needs)}, {"Grants", w.tierConst(f.Grants)}}.
		flag("Sent", f.Sent).flag("Barred", barred(testCase{}))
	if f.PerAction {
		row = row.with("For", quote(w.Actions[0].Name))
	}
	if to := f.SentTo; to != nil {
		row = row.with("SentTo", quote(to.Record)).with("CoolingOff", period(to.CoolingOff))
	}
	row = row.with("Any", only(f.Any > 0, strconv.Itoa(f.Any))).with("Questions", w.questions(f.Questions()))
	if len(f.Unless) > 0 || len(f.Of) > 1 {
		return row.with("Unless", w.unless(f.Unless, barred)).block("")
	}
	return row.fit("")
}

func (w rowWriter) role(name string) string {
	var hears []string
	for _, f := range w.Fields {
		if f.Speak <= w.read.stageAt(w.read.top) && w.read.givesOut(f, testCase{role: name}) {
			hears = append(hears, f.Name)
		}
	}
	return entries{{"Name", quote(name)}, {"From", w.tierConst(w.read.verified)}}.with("Hears", quoteAll(hears)).fit("")
}

func (w rowWriter) handoff() string {
	if w.Handoff == nil {
		return ""
	}
	return entries{{"To", quote(w.Handoff.To)}, {"Say", w.aloud(w.Handoff.Say)}}.
		text("Skill", w.Handoff.Skill).fit("&guardtest.Handoff")
}

func (w rowWriter) exit(e *policy.Exit) string {
	return entries{{"Name", quote(e.Name)}, {"Then", quote(string(e.Then))}}.text("To", e.To).flag("Chosen", e.About != "").
		with("Phrases", quoteAll(e.Phrases)).text("Key", e.Key).with("Say", w.aloud(e.Say)).
		with("TransferFailed", only(e.TransferFailed != "", w.aloud(e.TransferFailed))).fit("")
}

func (w rowWriter) lockout() string {
	return entries{
		{"Attempts", strconv.Itoa(w.Lockout.Attempts)}, {"Sends", strconv.Itoa(w.Lockout.Sends)}, {"Lasts", period(w.Lockout.Lasts)},
		{"Retry", w.toAnyone(w.Script[policy.LineRetry])}, {"LockedOut", w.toAnyone(w.Script[policy.LineLockedOut])},
	}.block("guardtest.Lockout")
}
