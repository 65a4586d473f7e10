package golang

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"disclosegen/templates/guard/policy"
)

// reading works out what the generated tests expect. It reads the policy's data and calls
// none of the runtime's decisions, so a mistake in either makes the tests fail.
type reading struct {
	*policy.Policy
	fields map[string]string // the sample customer's
}

func newReading(p *policy.Policy) *reading {
	r := &reading{p, map[string]string{}}
	tests := map[string][]policy.Test{}
	for _, a := range p.Actions {
		for _, when := range a.When {
			subject, _ := dissect(when.Test)
			tests[subject.Field] = append(tests[subject.Field], when.Test)
		}
	}
	for n, f := range p.Fields {
		r.fields[f.Name] = quietest(f.Type, fieldSamples(f, n, tests[f.Name]...), tests[f.Name])
	}
	return r
}

// dissect returns what a test looks at, and the literal that it compares with.
func dissect(test policy.Test) (policy.Subject, string) {
	switch test := test.(type) {
	case policy.Is:
		return test.Subject, test.Values[0]
	case policy.Above:
		return test.Subject, test.Limit
	}
	return test.(policy.Within).Subject, ""
}

func holdsFor(test policy.Test, t policy.Type, v string) bool {
	_, literal := dissect(test)
	if _, above := test.(policy.Above); above {
		return compare(t, v, literal) > 0
	}
	return compare(t, v, literal) == 0
}

// quietest picks a value that sets off none of the tests, if there is one, so that no when row hides another.
func quietest(t policy.Type, values []string, tests []policy.Test) string {
	return values[max(0, slices.IndexFunc(values, func(v string) bool {
		return !slices.ContainsFunc(tests, func(test policy.Test) bool { return holdsFor(test, t, v) })
	}))]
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

// result returns what comes of a request at a tier, and the tier that it needs. A call at
// the first tier is tied to no customer, so it has no records and no profile.
func (r *reading) result(a *policy.Action, c testCase, held policy.Tier) (result string, needs policy.Tier) {
	if held < a.Tier {
		return "step_up_required", a.Tier
	}
	needs, waits := a.Tier, false
	for _, in := range a.Inputs {
		tier, tooRecent := r.inputNeeds(in, c, held > 0)
		needs, waits = max(needs, tier), waits || tooRecent
	}
	for _, when := range a.When {
		if r.holds(a, when.Test, c, held > 0) {
			needs = max(needs, when.Tier)
		}
	}
	switch {
	case held == 0 && needs > 0:
		return "denied", needs
	case needs == policy.Never:
		return "refused", needs
	case held < needs:
		return "step_up_required", needs
	case waits:
		return "cooling_off", needs
	case c.again > 0 && c.again < a.OncePer:
		return "duplicate", needs
	}
	return cmp.Or(c.backendResult, "ok"), needs
}

func (r *reading) inputNeeds(in *policy.Input, c testCase, hasCustomer bool) (tier policy.Tier, tooRecent bool) {
	v := c.input(in.Name)
	switch {
	case v == "" && in.Optional, in.Record == "" && valid(in, v):
		return 0, false
	case v == "", in.Record == "", v == theOneOnFile && !hasCustomer:
		return policy.Never, false
	}
	row := in.Provenance.Stated
	if hasCustomer && r.isOnFile(in, v) {
		row = in.Provenance.OnFile
		if age, given := c.ages[in.Record]; given && row != nil && row.CoolingOff > 0 {
			if tooRecent = age != undated && age < row.CoolingOff; age == undated {
				row = in.Provenance.Unknown
			}
		}
	}
	if row == nil {
		return policy.Never, false
	}
	return row.Tier, tooRecent
}

func valid(in *policy.Input, v string) bool {
	return v != "" && (len(in.Values) == 0 || slices.Contains(in.Values, v)) &&
		(in.Min == "" || compare(in.Type, v, in.Min) >= 0) && (in.Max == "" || compare(in.Type, v, in.Max) <= 0)
}

func (r *reading) isOnFile(in *policy.Input, v string) bool {
	record := r.Record(in.Record)
	for i, part := range strings.Split(v, itemSeparator) {
		if slices.Contains(record.Match, record.Parts[i]) && slices.Contains(statedWords, part) {
			return false
		}
	}
	return v != ""
}

// holds is also true of a test that cannot be worked out.
func (r *reading) holds(a *policy.Action, test policy.Test, c testCase, hasCustomer bool) bool {
	subject, _ := dissect(test)
	switch {
	case subject.Input != "":
		v := c.input(subject.Input)
		return v != "" && holdsFor(test, a.Input(subject.Input).Type, v)
	case subject.Field != "":
		f, v := r.Field(subject.Field), r.field(c, subject.Field)
		return v == "" || !hasCustomer && f.Speak != policy.Always || holdsFor(test, f.Type, v)
	}
	age, given := c.ages[subject.Changed]
	return hasCustomer && given && age < test.(policy.Within).Period
}

func (r *reading) field(c testCase, name string) string {
	if v, given := c.fields[name]; given {
		return v
	}
	return r.fields[name]
}

// words fills in a text as it is heard at a stage, from own and then from the fields.
// It returns "" if a value is missing, since the caller then hears some other line.
func (r *reading) words(text policy.Text, stage policy.StageID, c testCase, own map[string]string) string {
	var pairs []string
	for _, name := range text.Placeholders() {
		v, isOwn := own[name]
		if f := r.Field(name); !isOwn && f != nil && f.Speak <= stage && r.field(c, name) != "" {
			v = spoken(&r.Words, f.Type, r.field(c, name))
		}
		if v == "" {
			return ""
		}
		pairs = append(pairs, name, v)
	}
	return text.With(pairs...)
}

func (r *reading) line(text policy.Text, stage policy.StageID) string {
	return r.words(text, stage, testCase{}, nil)
}

// actionLine returns the words for a result, or for the read-back, of a request with the usual inputs.
func (r *reading) actionLine(a *policy.Action, c testCase, result string, held policy.Tier) string {
	own := map[string]string{}
	if a.Irreversible && (result == "ok" || result == "duplicate") {
		own["reference"] = "REF-1"
	}
	for n, out := range a.Returns {
		if result == "ok" {
			own[out.Name] = spoken(&r.Words, out.Type, samples(out.Type, out.Name, n, nil)[0])
		}
	}
	for _, in := range a.Inputs {
		v := c.input(in.Name)
		switch {
		case held < a.Tier: // inputs are not echoed yet
			own[in.Name] = ""
		case in.Record == "":
			own[in.Name] = spoken(&r.Words, in.Type, v)
		default:
			parts := strings.Split(v, itemSeparator)
			own[in.Name] = strings.Join(parts, ", ")
			for i, part := range r.Record(in.Record).Parts {
				own[in.Name+"."+part] = parts[i]
			}
		}
	}
	text := cmp.Or(a.Say[policy.Line(result)], r.Script[policy.Line(result)])
	if result == "declined" {
		text = c.decline.Say
	}
	return r.words(text, r.stageAt(held), c, own)
}
