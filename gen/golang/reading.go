package golang

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"disclosegen/guard/policy"
)

// reading works out what the generated tests expect. It reads the policy's data and calls
// none of the runtime's decisions, so a mistake in either makes the tests fail.
type reading struct {
	*policy.Policy
	// What the sample customer has: each field, and each part of a record, as in "card.status".
	fields, parts map[string]string
	verified      policy.Tier // the least that only a factor gives
	top           policy.Tier
}

func newReading(p *policy.Policy) *reading {
	r := &reading{
		Policy: p, fields: map[string]string{}, parts: map[string]string{},
		verified: p.Identifier.Grants + 1, top: policy.Tier(len(p.Tiers) - 1),
	}
	var unless []*policy.Condition
	for _, s := range p.Stages {
		unless = append(unless, s.Unless...)
		if s.On == policy.OnConfirmation {
			r.verified = max(r.verified, s.Tier+1)
		}
	}
	for _, f := range p.Factors {
		unless = append(unless, f.Unless...)
	}
	for _, f := range p.Fields {
		unless = append(unless, f.Unless...)
	}
	r.pickSamples(unless)
	return r
}

// pickSamples gives the sample customer values that set off no unless, and then no when, as far as that can be done.
func (r *reading) pickSamples(unless []*policy.Condition) {
	bars, raises := map[string][]policy.Test{}, map[string][]policy.Test{} // by field or part
	for _, one := range unless {
		for _, leaf := range leaves(one.Test) {
			bars[subjectOf(leaf).Field] = append(bars[subjectOf(leaf).Field], leaf)
		}
	}
	for _, a := range r.Actions {
		for _, leaf := range whenLeaves(a) {
			key := subjectOf(leaf).Field
			if name, part, isPart := strings.Cut(subjectOf(leaf).Input, "."); isPart {
				key = a.Input(name).Record + "." + part
			}
			raises[key] = append(raises[key], leaf)
		}
	}
	for n, f := range r.Fields {
		values := fieldSamples(f, n, slices.Concat(bars[f.Name], raises[f.Name])...)
		r.fields[f.Name] = quiet(f.Type, quiet(f.Type, values, bars[f.Name]), raises[f.Name])[0]
	}
	for _, record := range r.Records {
		for i, part := range record.Parts {
			key, t := record.Name+"."+part, record.Types[part].Type
			r.parts[key] = quiet(t, partSamples(record, i, raises[key]...), raises[key])[0]
		}
	}
}

func whenLeaves(a *policy.Action) (all []policy.Test) {
	for _, when := range a.When {
		all = append(all, leaves(when.Test)...)
	}
	return all
}

// stageAt returns the stage that a tier brings with it.
func (r *reading) stageAt(tier policy.Tier) (stage policy.StageID) {
	for i, s := range r.Stages {
		if s.Tier > 0 && s.Tier <= tier {
			stage = policy.StageID(i)
		}
	}
	return stage
}

const undated time.Duration = -1

// notDone follows "noted" if the backend is not asked to act.
const notDone = ", not done"

// verdict is what comes of a request.
type verdict struct {
	result string
	needs  policy.Tier
	say    policy.Text // of the when row that decided
	exit   string
}

func (r *reading) blind(a *policy.Action, held policy.Tier) bool {
	return a.Protective && held < r.verified
}

// at returns a case as a call that holds a tier plays it. At the first tier the call is tied to
// no customer, so it has no records and no profile, and only a verified one acts for someone else.
func (r *reading) at(a *policy.Action, c testCase, held policy.Tier) testCase {
	c.noCustomer = held == 0 && !a.Protective
	if held < r.verified && c.role != "" {
		c.role, c.earlier, c.again = "", nil, false
	}
	return c
}

func (r *reading) result(a *policy.Action, c testCase, held policy.Tier) verdict {
	c = r.at(a, c, held)
	switch {
	case r.blind(a, held):
		result := r.blindResult(a, c, held)
		return verdict{result: result, exit: only(strings.HasPrefix(result, "noted"), a.Exit)}
	case !r.mayUse(a, c) && (r.toldAt(held, a.Tier) || c.role != ""):
		return verdict{result: "refused"}
	case !r.toldAt(held, a.Tier):
		return verdict{result: "step_up_required", needs: a.Tier}
	case c.again && c.ago < a.OncePer && (!c.repeat || !a.Repeatable) && held >= r.decide(a, c.before(0), r.top).needs:
		return verdict{result: "duplicate"}
	}
	// The rows about a quote count only once the request gets as far as one.
	beforeQuote := c
	beforeQuote.unquoted = true
	v := r.decide(a, beforeQuote, held)
	if v.result == "ok" || v.result == "step_up_required" && r.toldAt(held, v.needs) {
		v = r.decide(a, c, held)
	}
	switch {
	case v.result != "ok":
	case c.unquoted || !r.canReadBack(a, c, held):
		v.result = "read_back_required"
	case c.backendResult != "":
		v.result = c.backendResult
	default:
		v.exit = a.Exit
	}
	return v
}

// notices returns those of an action, and of its rows that hold.
func (r *reading) notices(a *policy.Action, c testCase) (texts []policy.Text) {
	texts = append(texts, a.Notice)
	for _, when := range a.When {
		if when.Notice != "" && r.holds(a, when.Test, c) {
			texts = append(texts, when.Notice)
		}
	}
	return slices.DeleteFunc(texts, func(t policy.Text) bool { return t == "" })
}

// canReadBack reports whether each field in a request's notices and read-back has a value.
func (r *reading) canReadBack(a *policy.Action, c testCase, held policy.Tier) bool {
	texts := r.notices(a, c)
	if a.Irreversible || len(texts) > 0 { // Outside a conversation, a notice is given with the read-back.
		texts = append(texts, cmp.Or(a.Say[policy.LineReadBack], r.Script[policy.LineReadBack]))
	}
	return !slices.ContainsFunc(texts, func(t policy.Text) bool {
		return slices.ContainsFunc(t.Placeholders(), func(name string) bool {
			f := r.Field(name)
			return f != nil && (f.Speak > r.stageAt(held) || !r.givesOut(f, c))
		})
	})
}

// blindResult returns the result of a protective action before a factor is passed.
func (r *reading) blindResult(a *policy.Action, c testCase, held policy.Tier) string {
	switch {
	case slices.ContainsFunc(a.Inputs, func(in *policy.Input) bool { return !r.wellFormed(in, c) || r.input(in, c) == theOneOnFile }):
		return "refused"
	case !r.canReadBack(a, c, held):
		return "read_back_required"
	case r.decide(a, c, held).result != "ok", c.again && c.ago < a.OncePer && !a.Repeatable:
		return "noted" + notDone
	case c.backendResult == "pending" && !searchesRecords(a):
		return "pending"
	}
	return "noted"
}

func searchesRecords(a *policy.Action) bool {
	return slices.ContainsFunc(a.Inputs, func(in *policy.Input) bool { return in.Provenance.OnFile != nil })
}

// toldAt reports whether a call hears the verdict on what needs a tier. It must hold that tier, or be
// verified and lack only a per-action code.
func (r *reading) toldAt(held, needs policy.Tier) bool {
	lasting := slices.ContainsFunc(r.Factors, func(f *policy.Factor) bool { return f.Grants >= needs && !f.PerAction })
	code := slices.ContainsFunc(r.Factors, func(f *policy.Factor) bool { return f.Grants >= needs && f.Needs <= held })
	return held >= needs || held >= r.verified && code && !lasting
}

// decide goes through the rows of an action, for a call that hears its verdict.
func (r *reading) decide(a *policy.Action, c testCase, held policy.Tier) verdict {
	v, waits := verdict{result: "ok", needs: a.Tier}, false
	for _, in := range a.Inputs {
		tier, tooRecent := r.inputNeeds(in, c)
		v.needs, waits = max(v.needs, tier), waits || tooRecent
	}
	for _, when := range a.When {
		if when.Tier > v.needs && r.holds(a, when.Test, c) {
			v.needs, v.say, v.exit = when.Tier, when.Say, when.Exit
		}
	}
	switch {
	case c.noCustomer && v.needs > 0:
		return verdict{result: "denied"}
	case v.needs == policy.Never:
		v.result = "refused"
	case held < v.needs && (!waits || !r.toldAt(held, v.needs)):
		v.result = "step_up_required"
	case waits:
		v.result, v.say = "cooling_off", ""
	default:
		v.say = ""
	}
	return v
}

func allows(roles policy.Roles, c testCase) bool {
	return slices.Contains(roles, cmp.Or(c.role, policy.Self)) || len(roles) == 0 && c.role == ""
}

func (r *reading) mayUse(a *policy.Action, c testCase) bool {
	return allows(a.Roles, c) && !slices.ContainsFunc(a.Inputs, func(in *policy.Input) bool {
		return in.Record != "" && !allows(r.Record(in.Record).Roles, c)
	})
}

func (r *reading) inputNeeds(in *policy.Input, c testCase) (tier policy.Tier, tooRecent bool) {
	v, row := r.input(in, c), in.Provenance.Stated
	switch {
	case !r.wellFormed(in, c), v != "" && !r.withinBounds(in, v, c):
		return policy.Never, false
	case in.Record == "":
		return 0, false
	case r.isOnFile(in, c):
		row = in.Provenance.OnFile
		if age, given := c.ages[in.Record]; given && row != nil && row.CoolingOff > 0 {
			tooRecent = age != undated && age < row.CoolingOff
			if age == undated {
				row = in.Provenance.Unknown
			}
		}
	case v == theOneOnFile, r.lacks(in, v, func(record *policy.Record, part string) bool { return !slices.Contains(record.Optional, part) }):
		row = nil
	}
	if row == nil {
		return policy.Never, false
	}
	return row.Tier, tooRecent
}

// wellFormed reports whether an input passes the checks that need nothing from the backend.
func (r *reading) wellFormed(in *policy.Input, c testCase) bool {
	switch v := r.input(in, c); {
	case v == "":
		return in.Optional
	case in.Record == "":
		return valid(in, v)
	default:
		return v == theOneOnFile || !strings.Contains(v, malformed) &&
			!r.lacks(in, v, func(record *policy.Record, part string) bool { return slices.Contains(record.Match, part) })
	}
}

// lacks reports whether a stated record leaves out a part that is needed.
func (r *reading) lacks(in *policy.Input, v string, needed func(*policy.Record, string) bool) bool {
	record := r.Record(in.Record)
	for i, part := range strings.Split(v, itemSeparator) {
		if part == "" && needed(record, record.Parts[i]) {
			return true
		}
	}
	return false
}

func valid(in *policy.Input, v string) bool {
	unbounded := in.Min == ""
	switch {
	case v == malformed && canBeMalformed(in.Form),
		in.Type.Base() == policy.TypeDecimal && (placesOf(v) > in.Places || unbounded && compare(in.Type, v, "0") <= 0),
		in.Type == policy.TypeInt && unbounded && compare(in.Type, v, "0") < 0:
		return false
	}
	return (len(in.Values) == 0 || slices.Contains(in.Values, v)) &&
		(in.Min == "" || compare(in.Type, v, in.Min) >= 0) && (in.Max == "" || compare(in.Type, v, in.Max) <= 0)
}

func (r *reading) withinBounds(in *policy.Input, v string, c testCase) bool {
	least, most := r.bound(in.MinBy, c), r.bound(in.MaxBy, c)
	return (in.MinBy == nil || least != "" && compare(in.Type, v, least) >= 0) && (in.MaxBy == nil || most != "" && compare(in.Type, v, most) <= 0)
}

// bound returns what a bound comes to, or "" if there is none or it has no value.
func (r *reading) bound(b *policy.Bound, c testCase) string {
	switch {
	case b == nil:
		return ""
	case b.Field != "":
		return r.field(c, b.Field)
	}
	return r.today(c.back).AddDate(0, 0, b.Today).Format(time.DateOnly)
}

func (r *reading) isOnFile(in *policy.Input, c testCase) bool {
	record, v := r.Record(in.Record), r.input(in, c)
	if c.noCustomer || v == "" || v == theOneOnFile {
		return !c.noCustomer && v != ""
	}
	stored := r.stored(record, c)
	for i, part := range strings.Split(v, itemSeparator) {
		if slices.Contains(record.Match, record.Parts[i]) && part != stored[i] {
			return false
		}
	}
	return true
}

// input returns the value that the case gives, or else the usual one. The usual record is the one on file.
func (r *reading) input(in *policy.Input, c testCase) string {
	if v, given := c.inputs[in.Name]; given {
		return v
	}
	if in.Provenance.OnFile != nil {
		return strings.Join(r.stored(r.Record(in.Record), c), itemSeparator)
	}
	return c.usual[in.Name]
}

func (r *reading) stored(record *policy.Record, c testCase) []string {
	return written(record.Parts, func(part string) string { return changed(r.parts, c.parts, record.Name+"."+part) })
}

func (r *reading) field(c testCase, name string) string {
	if c.noCustomer && r.Field(name).InProfile() {
		return ""
	}
	return changed(r.fields, c.fields, name)
}

func changed(usual, changes map[string]string, key string) string {
	if v, given := changes[key]; given {
		return v
	}
	return usual[key]
}

// givesOut reports whether a field has a value for a caller who has reached its stage.
func (r *reading) givesOut(f *policy.Field, c testCase) bool {
	return r.field(c, f.Name) != "" && (!f.InProfile() || allows(f.Roles, c)) && !r.barred(f.Unless, c)
}
