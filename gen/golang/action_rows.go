package golang

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"disclosegen/guard/policy"
)

func (w rowWriter) action(a *policy.Action) string {
	cases, told := w.read.cases(a), map[string]bool{}
	usual := cases[0]
	row := entries{{"Name", quote(a.Name)}, {"Method", quote(goName(a.Name))}, {"Request", inputType(a) + "{}"}}.
		with("Inputs", w.inputs(a, usual.usual))
	row = append(row, w.returns(a)...).flag("Irreversible", a.Irreversible).flag("Protective", a.Protective).
		flag("Notices", a.HasNotices()).with("Quote", w.quoteValues(a, usual, true)).
		flag("SearchesRecords", a.Protective && searchesRecords(a))
	if a.Irreversible {
		row = row.with("ReadBack", quoteLine(w.read.actionLine(a, usual, verdict{result: string(policy.LineReadBack)}, w.read.top)))
	}
	if done(w.read.result(a, usual, w.read.top)) {
		row = row.with("Arguments", w.arguments(a, usual.usual))
	}
	return row.with("Cases", listOf("[]guardtest.Case", written(cases, func(c testCase) string {
		return append(w.given(a, c), w.expected(a, c, told)...).fit("")
	}))).block("")
}

func (w rowWriter) returns(a *policy.Action) entries {
	var returns, labels entries
	for n, out := range a.Returns {
		member, given := quote(goName(out.Name)), plainLiteral(callersType(out), w.read.returned(out, n))
		if record := w.Record(out.Record); record != nil {
			labels, given = labels.with(member, given), recordLiteral(record, w.read.stored(record, testCase{}))
			if name := goName(record.Name); out.Many {
				given = fitList("[]"+name, []string{given[len(name):], recordLiteral(record, statedRecord(record))[len(name):]})
			}
		}
		returns = returns.with(member, given)
	}
	return entries{}.with("Returns", returns.fit("guardtest.Values")).with("Labels", labels.fit("guardtest.Values"))
}

// arguments writes a request as a model would.
func (w rowWriter) arguments(a *policy.Action, inputs map[string]string) string {
	args := map[string]any{}
	for _, in := range a.Inputs {
		items := strings.Split(inputs[in.Name], itemSeparator)
		switch {
		case in.Type == policy.TypeList:
			args[in.Name] = items
		case in.Record != "":
			parts := map[string]string{}
			for i, part := range w.Record(in.Record).Parts {
				parts[part] = items[i]
			}
			args[in.Name] = parts
		default:
			args[in.Name] = inputs[in.Name]
		}
	}
	data, _ := json.Marshal(args) // texts cannot fail
	if strings.ContainsFunc(string(data), func(r rune) bool { return r == '`' || !strconv.IsPrint(r) }) {
		return quote(string(data))
	}
	return "`" + string(data) + "`"
}

// given says how a case differs from the usual request.
func (w rowWriter) given(a *policy.Action, c testCase) entries {
	inputs, stored := map[string]string{}, false
	for _, in := range a.Inputs {
		if v := w.read.input(in, c); v != c.usual[in.Name] {
			inputs[in.Name] = v
			stored = stored || c.parts == nil && in.Provenance.OnFile != nil && w.read.isOnFile(in, c)
		}
	}
	row := entries{{"Name", quote(c.name)}}.with("Inputs", w.inputs(a, inputs)).flag("Stored", stored)
	row = append(row, w.holdings(c)...).text("Role", c.role)
	row = row.with("Quote", w.quoteValues(a, c, false)).with("QuoteError", only(c.unquoted, "ErrRefused"))
	switch c.backendResult {
	case "pending":
		row = row.with("Backend", "guardtest.ErrNoReply")
	case "refused":
		row = row.with("Backend", "ErrRefused")
	case "declined":
		row = row.with("Backend", declineConst(c.decline))
	}
	earlier := written(c.earlier, func(inputs map[string]string) string {
		return cmp.Or(strings.TrimPrefix(w.inputs(a, inputs), "guardtest.Values"), "{}")
	})
	return row.with("Earlier", fitList("[]guardtest.Values", earlier)).
		with("Ago", period(c.ago)).flag("Repeat", c.repeat)
}

// quoteValues writes the values that a case sets or, with all, every value of its quote.
func (w rowWriter) quoteValues(a *policy.Action, c testCase, all bool) string {
	var members entries
	for _, q := range a.Quote {
		if _, set := c.quote[q.Name]; set || all {
			members = members.with(quote(goName(q.Name)), plainLiteral(q.Type, w.read.quoteValue(a, q.Name, c)))
		}
	}
	return members.fit("guardtest.Values")
}

// notices writes the notices that a case's strongest call hears, or nothing if it gets to none.
func (w rowWriter) notices(a *policy.Action, c testCase) string {
	if !a.HasNotices() || !done(w.read.result(a, c, w.read.top)) {
		return ""
	}
	return quoteAll(written(w.read.notices(a, c), func(notice policy.Text) string {
		return w.read.actionLine(a, c, verdict{result: string(policy.LineReadBack), say: notice}, w.read.top)
	}))
}

// holdings says how what the backend holds in a case differs from the usual.
func (w rowWriter) holdings(c testCase) entries {
	var fields, ages, records entries
	for _, name := range sortedKeys(c.fields) {
		fields = fields.with(quote(goName(name)), plainLiteral(w.Field(name).Type, c.fields[name]))
	}
	for _, record := range sortedKeys(c.ages) {
		ages = ages.with(quote(record), period(c.ages[record]))
	}
	for _, name := range distinct(written(sortedKeys(c.parts), func(key string) string { return strings.Split(key, ".")[0] })) {
		records = records.with(quote(name), recordLiteral(w.Record(name), w.read.stored(w.Record(name), c)))
	}
	return entries{}.with("Fields", fields.fit("guardtest.Values")).with("Ages", ages.fit("guardtest.Ages")).
		with("Records", records.fit("map[string]any"))
}

// expected gives a case's results, and each line that no earlier case of the action has told.
func (w rowWriter) expected(a *policy.Action, c testCase, told map[string]bool) entries {
	var results entries
	strongest := map[string]policy.Tier{}
	for held := range w.read.top + 1 {
		v := w.read.result(a, c, held)
		strongest[strings.TrimSuffix(v.result, notDone)] = held
		if v.result == "step_up_required" {
			v.result = "needs " + w.Tiers[v.needs]
		}
		if len(results) == 0 || results[len(results)-1].value != quote(v.result) {
			results = results.with(w.tierConst(held), quote(v.result))
		}
	}
	var says, exits entries
	for _, result := range sortedKeys(strongest) {
		v := w.read.result(a, c, strongest[result])
		v.result = result
		exits = exits.text(quote(result), v.exit)
		asksForOnFile := result == "ok" && slices.Contains(slices.Collect(maps.Values(c.inputs)), theOneOnFile)
		if (c.inputs != nil || c.parts != nil) && v.say == "" && !asksForOnFile {
			continue // the same words with other values in them would prove no more
		}
		line := w.read.actionLine(a, c, v, strongest[result])
		if key := result + only(asksForOnFile, theOneOnFile) + line; line != "" && !told[key] {
			told[key] = true
			says = says.with(quote(result), quoteLine(line))
		}
	}
	return entries{{"Want", results.fit("guardtest.From")}}.with("Says", says.fit("guardtest.Lines")).
		with("Notices", w.notices(a, c)).with("Exits", exits.fit("guardtest.Lines"))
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
			members = members.with(member, recordLiteral(w.Record(in.Record), strings.Split(v, itemSeparator)))
		}
	}
	return members.fit("guardtest.Values")
}
