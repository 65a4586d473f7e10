package golang

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"disclosegen/guard/policy"
)

// testCase is a request for the generated tests to make, by how it differs from the usual one.
type testCase struct {
	name                  string
	usual                 map[string]string
	inputs, fields, parts map[string]string
	quote                 map[string]string
	ages                  map[string]time.Duration
	role                  string // empty for self

	// The requests that were done before, by how their inputs differ, and how long ago.
	earlier []map[string]string
	ago     time.Duration
	again   bool // the one earlier request was this very one
	repeat  bool // and the caller, told so, asks for it again

	backendResult string // if the backend does not simply act
	decline       *policy.Decline
	unquoted      bool // the backend declines to quote

	// These are set while a case is read.
	noCustomer bool
	back       time.Duration // how long before the test's clock it is made
}

// and returns the case with another's differences as well.
func (c testCase) and(other testCase) testCase {
	c.name = other.name
	c.inputs, c.fields, c.parts = merged(c.inputs, other.inputs), merged(c.fields, other.fields), merged(c.parts, other.parts)
	c.quote = merged(c.quote, other.quote)
	c.ages = merged(c.ages, other.ages)
	if other.earlier != nil {
		c.earlier, c.ago = other.earlier, other.ago
	}
	return c
}

func merged[V any](under, over map[string]V) map[string]V {
	if len(over) == 0 {
		return under
	}
	all := map[string]V{}
	maps.Copy(all, under)
	maps.Copy(all, over)
	return all
}

// before returns the ith earlier request as a case of its own.
func (c testCase) before(i int) testCase {
	c = c.and(testCase{inputs: c.earlier[i]})
	c.earlier, c.back, c.ago, c.again = c.earlier[:i], c.ago, 0, false
	return c
}

// playable reports whether each earlier request of a case would be done.
func (r *reading) playable(a *policy.Action, c testCase) bool {
	for i, inputs := range c.earlier {
		isThisOne := inputs != nil && maps.Equal(merged(merged(c.usual, c.inputs), inputs), merged(c.usual, c.inputs))
		if isThisOne || !done(r.result(a, c.before(i), r.top)) {
			return false
		}
	}
	return true
}

func done(v verdict) bool { return v.result == "ok" || v.result == "noted" }

// cases varies one thing at a time: each answer of the backend, input, provenance, boundary, when row and role.
func (r *reading) cases(a *policy.Action) []testCase {
	base := testCase{usual: map[string]string{}}
	cases := []testCase{{name: "usual"}, {name: "backend refuses", backendResult: "refused"}}
	for _, d := range a.Declines {
		cases = append(cases, testCase{name: d.Name, backendResult: "declined", decline: d})
	}
	if a.Quoted {
		cases = append(cases, testCase{name: "no quote", unquoted: true})
	}
	for _, q := range a.Quote {
		if q.BySign != nil {
			cases = append(cases,
				testCase{name: q.Name + " zero", quote: map[string]string{q.Name: "0.00"}},
				testCase{name: q.Name + " negative", quote: map[string]string{q.Name: "-40.00"}})
		}
	}
	for n, in := range a.Inputs {
		var others []testCase
		if in.Record == "" {
			base.usual[in.Name], others = r.plainCases(a, in, n)
		} else {
			base.usual[in.Name], others = r.recordCases(in)
		}
		if in.Optional || !needsPointer(in.Type) {
			others = append(others, withInput(in, "left out", ""))
		}
		cases = append(cases, others...)
	}
	roles := r.roles()
	if i := slices.IndexFunc(roles, func(role string) bool { return r.mayUse(a, testCase{role: role}) }); i >= 0 {
		base.role = roles[i]
	}
	for _, when := range a.When {
		if s := subjectOf(when.Test); len(leaves(when.Test)) > 1 || s.Input+s.Stated == "" || strings.Contains(s.Input, ".") {
			cases = append(cases, r.conditionCases(a, when.Name, when.Test, base)...) // else the input's own cases cover it
		}
	}
	if a.Irreversible && done(r.result(a, base, r.top)) {
		same := []map[string]string{nil}
		cases = append(cases,
			testCase{name: "no reply", backendResult: "pending"},
			testCase{name: "again too soon", again: true, earlier: same, ago: a.OncePer - time.Second},
			testCase{name: "again on purpose", again: true, earlier: same, ago: time.Second, repeat: true},
			testCase{name: "again later", again: true, earlier: same, ago: a.OncePer})
	}
	for i := range cases {
		cases[i].usual, cases[i].role = base.usual, base.role
	}
	for _, role := range roles {
		if role != base.role {
			cases = append(cases, testCase{name: "as " + cmp.Or(role, policy.Self), usual: base.usual, role: role})
		}
	}
	return slices.DeleteFunc(cases, func(c testCase) bool { return !r.playable(a, c) })
}

// roles returns those in which a caller can come to act. The first is self, which is empty.
func (r *reading) roles() []string {
	if r.top < r.verified {
		return []string{""}
	}
	return append([]string{""}, written(r.Roles, func(role *policy.Role) string { return role.Name })...)
}

func withInput(in *policy.Input, how, v string) testCase {
	return testCase{name: in.Name + " " + how, inputs: map[string]string{in.Name: v}}
}

func withField(name, v string) testCase {
	return testCase{name: name + " " + cmp.Or(v, "missing"), fields: map[string]string{name: v}}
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

func (r *reading) plainCases(a *policy.Action, in *policy.Input, n int) (usual string, cases []testCase) {
	tests := slices.DeleteFunc(whenLeaves(a), func(leaf policy.Test) bool {
		return subjectOf(leaf).Input != in.Name && subjectOf(leaf).Total != in.Name
	})
	values := r.inputSamples(in, n, tests...)
	allowed := filter(values, func(v string) bool { return valid(in, v) && r.withinBounds(in, v, testCase{}) })
	usual = cmp.Or(in.Min, in.Max, values[0]) // The bounds may leave no ordinary value.
	if len(allowed) > 0 {
		usual = quiet(in.Type, allowed, tests)[0]
	}
	for _, v := range values {
		if v != usual {
			cases = append(cases, withInput(in, v, v))
		}
	}
	for _, b := range []*policy.Bound{in.MinBy, in.MaxBy} {
		if b != nil && b.Field != "" {
			cases = append(cases, withField(b.Field, ""))
		}
	}
	return usual, cases
}

// inputSamples returns ordinary values for the nth input, and those at the edges of its bounds and tests.
func (r *reading) inputSamples(in *policy.Input, n int, tests ...policy.Test) []string {
	values := samples(in.Form, in.Name, n)
	for _, limit := range []string{in.Min, in.Max, r.bound(in.MinBy, testCase{}), r.bound(in.MaxBy, testCase{})} {
		values = append(values, around(in.Type, in.Places, limit)...)
	}
	values = append(values, edges(in.Type, in.Places, tests...)...)
	if len(in.Values) > 0 {
		values = append(values, unlisted)
	} else if canBeMalformed(in.Form) {
		values = append(values, malformed)
	}
	if in.Type.Base() == policy.TypeDecimal { // with all the places that it may have, and with one more
		near := cmp.Or(in.Min, r.bound(in.MinBy, testCase{}), "0")
		values = append(values, moved(in.Type, in.Places, near, 1), moved(in.Type, in.Places+1, near, 1))
	}
	return distinct(slices.DeleteFunc(values, func(v string) bool { return !ordinary(in, v) }))
}

func (r *reading) recordCases(in *policy.Input) (usual string, cases []testCase) {
	record := r.Record(in.Record)
	stored, stated := r.stored(record, testCase{}), statedRecord(record)
	join := func(parts []string) string { return strings.Join(parts, itemSeparator) }
	but := func(parts []string, i int, v string) string {
		return join(slices.Replace(slices.Clone(parts), i, i+1, v))
	}
	if in.Provenance.OnFile == nil {
		usual, cases = join(stated), []testCase{withInput(in, "on file", join(stored))}
	} else {
		usual, cases = join(stored), []testCase{withInput(in, "as the one on file", theOneOnFile), withInput(in, "stated", join(stated))}
		cases = append(cases, ageCases(in.Name, in.Record, in.Provenance.OnFile.CoolingOff)...)
	}
	for i, part := range record.Parts {
		if in.Provenance.OnFile != nil && len(record.Parts) > 1 {
			cases = append(cases, withInput(in, "with another "+part, but(stored, i, stated[i])))
		}
		if in.Provenance.Stated != nil && !slices.Contains(record.Match, part) {
			cases = append(cases, withInput(in, "stated with no "+part, but(stated, i, "")))
		}
		if canBeMalformed(record.Form(i)) {
			cases = append(cases, withInput(in, "with a malformed "+part, but(strings.Split(usual, itemSeparator), i, malformed)))
		}
	}
	return usual, cases
}
