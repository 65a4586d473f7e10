package golang

import (
	"cmp"
	"slices"
	"time"

	"disclosegen/templates/guard/policy"
)

// testCase is a request for the generated tests to make, by how it differs from the usual one.
type testCase struct {
	name           string
	usual          map[string]string
	inputs, fields map[string]string
	ages           map[string]time.Duration
	again          time.Duration

	backendResult string // if the backend does not simply act
	decline       *policy.Decline
}

func (c testCase) input(name string) string {
	if v, given := c.inputs[name]; given {
		return v
	}
	return c.usual[name]
}

// cases varies one thing at a time: each answer of the backend, input, provenance, boundary and when row.
func (r *reading) cases(a *policy.Action) []testCase {
	usual := map[string]string{}
	cases := []testCase{{name: "usual"}, {name: "backend refuses", backendResult: "refused"}}
	for _, d := range a.Declines {
		cases = append(cases, testCase{name: d.Name, backendResult: "declined", decline: d})
	}
	for n, in := range a.Inputs {
		var others []testCase
		if in.Record == "" {
			usual[in.Name], others = plainCases(a, in, n)
		} else {
			usual[in.Name], others = r.recordCases(in)
		}
		if in.Optional || !needsPointer(in.Type) {
			others = append(others, withInput(in, "left out", ""))
		}
		cases = append(cases, others...)
	}
	for _, when := range a.When {
		cases = append(cases, r.whenCases(when)...)
	}
	if result, _ := r.result(a, testCase{usual: usual}, policy.Tier(len(r.Tiers)-1)); a.Irreversible && result == "ok" {
		cases = append(cases,
			testCase{name: "no reply", backendResult: "pending"},
			testCase{name: "again too soon", again: a.OncePer - time.Second},
			testCase{name: "again later", again: a.OncePer})
	}
	for i := range cases {
		cases[i].usual = usual
	}
	return cases
}

func withInput(in *policy.Input, how, v string) testCase {
	return testCase{name: in.Name + " " + how, inputs: map[string]string{in.Name: v}}
}

// ageCases has a record just too recent for a period, just old enough, and with no date.
func ageCases(name, record string, period time.Duration) []testCase {
	aged := func(how string, age time.Duration) testCase {
		return testCase{name: name + " " + how, ages: map[string]time.Duration{record: age}}
	}
	if period == 0 {
		return []testCase{aged("just added", time.Second), aged("undated", undated)}
	}
	return []testCase{aged("too recent", period-time.Second), aged("old enough", period), aged("undated", undated)}
}

func plainCases(a *policy.Action, in *policy.Input, n int) (usual string, cases []testCase) {
	values := slices.Concat(samples(in.Type, in.Name, n, in.Values), around(in.Type, in.Min), around(in.Type, in.Max))
	var tests []policy.Test
	for _, when := range a.When {
		if subject, literal := dissect(when.Test); subject.Input == in.Name {
			tests, values = append(tests, when.Test), append(values, around(in.Type, literal)...)
		}
	}
	if len(in.Values) > 0 {
		values = append(values, unlisted)
	}
	values = slices.DeleteFunc(values, func(v string) bool { return !ordinary(in, v) })
	usual = cmp.Or(in.Min, in.Max) // for bounds that leave no ordinary value
	if allowed := slices.DeleteFunc(slices.Clone(values), func(v string) bool { return !valid(in, v) }); len(allowed) > 0 {
		usual = quietest(in.Type, allowed, tests)
	}
	for i, v := range values {
		if v != usual && slices.Index(values, v) == i {
			cases = append(cases, withInput(in, v, v))
		}
	}
	return usual, cases
}

func (r *reading) recordCases(in *policy.Input) (usual string, cases []testCase) {
	record := r.Record(in.Record)
	stored, stated := sampleRecord(record, noPart), sampleRecord(record, everyPart)
	if in.Provenance.OnFile == nil {
		return stated, []testCase{withInput(in, "on file", stored)}
	}
	cases = []testCase{withInput(in, "as the one on file", theOneOnFile), withInput(in, "stated", stated)}
	for _, part := range record.Parts {
		if len(record.Parts) > 1 {
			cases = append(cases, withInput(in, "with another "+part, sampleRecord(record, func(p string) bool { return p == part })))
		}
	}
	return stored, append(cases, ageCases(in.Name, in.Record, in.Provenance.OnFile.CoolingOff)...)
}

// whenCases is for a row about a field or a record. An input's own cases cover a row about it.
func (r *reading) whenCases(when *policy.When) (cases []testCase) {
	if within, ok := when.Test.(policy.Within); ok {
		return ageCases(when.Name+": "+within.Changed, within.Changed, within.Period)
	}
	subject, _ := dissect(when.Test)
	if f := r.Field(subject.Field); f != nil {
		values := append(fieldSamples(f, 0, when.Test), "")
		for i, v := range values {
			if v != r.fields[f.Name] && slices.Index(values, v) == i {
				name := when.Name + ": " + f.Name + " " + cmp.Or(v, "missing")
				cases = append(cases, testCase{name: name, fields: map[string]string{f.Name: v}})
			}
		}
	}
	return cases
}

// fieldSamples returns ordinary values for the nth field, and those at the edges of its tests.
func fieldSamples(f *policy.Field, n int, tests ...policy.Test) []string {
	values := samples(f.Type, f.Name, n, f.Values)
	for _, test := range tests {
		_, literal := dissect(test)
		values = append(values, around(f.Type, literal)...)
	}
	return values
}
