package decode

import (
	"cmp"
	"slices"
	"strings"

	"disclosegen/guard/policy"
	"disclosegen/internal/prose"
	"disclosegen/spec"
	"disclosegen/spec/internal/cueload"
)

var (
	subjectKeys    = []string{"input", "field", "total", "changed", "quote", "stated"}
	comparisonKeys = []string{"is", "not", "above", "below", "within"}
	// testKeys are the keys of a test, in a when row, an unless or an all.
	testKeys = slices.Concat(subjectKeys, []string{"per"}, comparisonKeys, []string{"all"})
)

func (d *decoder) when(v *value, in scope) *policy.When {
	w := &policy.When{Name: v.Key}
	b := d.read(v, w, "tier", "say", "exit", "notice")
	w.Tier, w.Test, w.Exit = d.rowTier(b, in.action), d.test(b, in, 0), d.resolveName(d.exits, b.Member("exit"))
	if w.Tier == policy.Never {
		b.forbid("the row refuses the request, so nothing follows that a notice could come before; write say in its place, or remove tier", "notice")
	} else if w.Tier != spec.Unreadable {
		b.forbid(`a row leads to its exit only when it refuses a request; write tier: "never", or remove it`, "exit")
	}
	w.Notice = d.text(b.Member("notice"), in.forLine(policy.LineReadBack))
	in = in.forLine(policy.LineRefused)
	in.hasQuote = w.Test == nil || w.TestsQuote()
	w.Say = d.text(b.Member("say"), in)
	return w
}

// rowTier returns the action's own tier for a row that only adds a notice.
func (d *decoder) rowTier(b block, a *policy.Action) policy.Tier {
	if b.has("notice") && !b.has("tier") {
		return a.Tier
	}
	tier := b.need("tier", `the tier that it raises the action to, or tier: "never", or a notice`)
	if tier != nil && tier.Text == never {
		return policy.Never
	}
	return d.tier(tier)
}

func (d *decoder) unless(v *value) (conditions []*policy.Condition) {
	for _, item := range d.namedTests(v) {
		c := &policy.Condition{Name: item.Key}
		c.Test = d.test(d.read(item, c), scope{}, 0)
		conditions = append(conditions, c)
	}
	return conditions
}

// namedTests returns the rows of a when or an unless.
func (d *decoder) namedTests(v *value) []*value {
	if v != nil && slices.ContainsFunc(v.Items, isTestKey) {
		d.report(spec.RuleSchema, v.Pos, "%s has a test with no name; write %s: some_name: {field: ...}", v.Path(), v.Key)
		return nil
	}
	return d.entries(v, maxMembers)
}

// isTestKey tells a key of a test from a row that happens to have its name.
func isTestKey(v *value) bool {
	return slices.Contains(testKeys, v.Key) && v.Kind != cueload.Block && v.Kind != cueload.Broken
}

func (b block) among(keys []string) []string {
	return slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return !b.has(key) })
}

// test returns nil if the test cannot be read.
func (d *decoder) test(b block, in scope, depth int) policy.Test {
	subjects, comparisons := b.among(subjectKeys), b.among(comparisonKeys)
	switch {
	case b.has("all") && len(b.among(testKeys)) == 1:
		return d.all(b.Member("all"), in, depth)
	case b.has("all"), len(subjects) > 1, len(comparisons) > 1:
		d.report(spec.RuleSchema, b.Pos, "%s has %s, but makes one test; join tests with all: [{...}, {...}], or write a row for each", b.Path(), prose.And(b.among(testKeys)))
	case b.has("stated"):
		return d.stated(b, in)
	case len(subjects) == 1 && len(comparisons) == 1:
		return d.comparison(b, b.Member(subjects[0]), b.Member(comparisons[0]), in)
	case b.unsure:
	case len(subjects) == 0:
		d.report(spec.RuleSchema, b.Pos, "%s tests nothing; add %s", b.Path(), prose.Or(subjectKeys))
	case subjects[0] == "changed":
		b.need("within", "how far back a change counts, such as within: days: 30")
	default:
		d.report(spec.RuleSchema, b.Pos, "%s compares its %s with nothing; add is, not, above or below", b.Path(), subjects[0])
	}
	return nil
}

func (d *decoder) all(v *value, in scope, depth int) policy.Test {
	const example = `[{input: "amount", above: 250}, {field: "frozen", is: true}]`
	if depth >= maxNesting {
		d.report(spec.RuleLimit, v.Pos, "%s is nested more than %d deep; list its tests in the outer all", v.Path(), maxNesting)
		return nil
	}
	var tests []policy.Test
	for _, item := range d.list(v, maxMembers, example) {
		tests = append(tests, d.test(d.block(item, testKeys), in, depth+1))
	}
	if v.Kind == cueload.List && len(tests) == 0 {
		d.report(spec.RuleSchema, v.Pos, "%s is an empty list; write one such as %s", v.Path(), example)
	}
	if len(tests) == 0 || slices.Contains(tests, nil) {
		return nil
	}
	all := policy.All{Tests: tests}
	if count := len(all.Subjects()); count > maxTests {
		d.report(spec.RuleLimit, v.Pos, "%s joins %d tests; the limit is %d, so have the backend work some out as one field", v.Path(), count, maxTests)
		return nil
	}
	return all
}

func (d *decoder) stated(b block, in scope) policy.Test {
	name := b.Member("stated")
	b.forbid("stated is a whole test, which holds if that input matches nothing on file; remove it", append([]string{"per"}, comparisonKeys...)...)
	if in.action == nil {
		d.reportNoRequest(name)
		return nil
	}
	switch input := in.action.Input(d.resolveName(in.inputs, name)); {
	case input == nil:
	case input.Record != "":
		return policy.Stated{Subject: policy.Subject{Stated: input.Name}}
	case input.Type != "":
		d.report(spec.RuleSchema, name.Pos, "%s names %s, which is not a record, so it is never on file; name an input that has a record", name.Path(), input.Name)
	}
	return nil
}

func (d *decoder) reportNoRequest(name *value) {
	d.report(spec.RuleSchema, name.Pos, "%s looks at a request, but there is none here; test a field or changed, or move it to an action's when", name.Path())
}

// subject is what a test looks at, and the values that it can have.
type subject struct {
	policy.Subject
	policy.Form // its Type is empty if it cannot be read
}

func (d *decoder) comparison(b block, name, operand *value, in scope) policy.Test {
	if name.Key != "total" {
		b.forbid("only a total is summed over a period; remove it", "per")
	}
	switch {
	case in.action == nil && (name.Key == "input" || name.Key == "total" || name.Key == "quote"):
		d.reportNoRequest(name)
	case name.Key == "changed" && operand.Key == "within":
		if record, period := d.resolveName(d.records, name), d.duration(operand); record != "" {
			return policy.Within{Subject: policy.Subject{Changed: record}, Period: period}
		}
	case name.Key == "changed":
		d.report(spec.RuleSchema, operand.Pos, "%s cannot test a change; write how far back one counts, such as within: days: 30", operand.Path())
	case operand.Key == "within" && name.Key == "total":
		d.report(spec.RuleSchema, operand.Pos, "%s goes only with changed; for a total, write per and above", operand.Path())
	case operand.Key == "within":
		d.report(spec.RuleSchema, operand.Pos, "%s goes only with changed, which names a kind of record; write changed, or use is, not, above or below", operand.Path())
	default:
		return d.compare(d.subject(b, name, in), name, operand)
	}
	return nil
}

func (d *decoder) subject(b block, name *value, in scope) (s subject) {
	switch name.Key {
	case "field":
		if i := d.resolve(d.fields, name); i != spec.Unreadable {
			s = subject{policy.Subject{Field: name.Text}, d.Fields[i].Form}
		}
	case "quote":
		if q := in.action.QuoteValue(d.resolveName(in.quote, name)); q != nil {
			s = subject{policy.Subject{Quote: q.Name}, q.Form}
		}
	case "total":
		s = d.total(b, name, in)
	default:
		s = d.inputSubject(name, in)
	}
	return s
}

func (d *decoder) total(b block, name *value, in scope) subject {
	per := d.duration(b.need("per", "the period to sum over, such as per: days: 1"))
	switch input := in.action.Input(d.resolveName(in.inputs, name)); {
	case input == nil || per == 0 || input.Type == "" && input.Record == "":
	case !input.Type.Numeric():
		d.report(spec.RuleSchema, name.Pos, `%s sums %s, which is not a number; give that input type: "int", "decimal" or "money"`, name.Path(), input.Name)
	case in.reversible:
		d.report(spec.RuleSchema, name.Pos, "%s sums earlier requests, which are kept only for an irreversible action; add irreversible: true", name.Path())
	case !b.has("above") && !b.has("below"):
		d.report(spec.RuleSchema, name.Pos, "%s is a sum, which can pass any one value; write above", name.Path())
	default:
		return subject{Subject: policy.Subject{Total: input.Name, Per: per}, Form: input.Form}
	}
	return subject{}
}

func (d *decoder) inputSubject(v *value, in scope) subject {
	name, part, dotted := strings.Cut(v.Text, ".")
	if v.Kind != cueload.Text || name == "" || part == "" {
		name, dotted = v.Text, false
	}
	switch input := in.action.Input(d.resolveName(in.inputs, withText(v, name))); {
	case input == nil:
	case input.Record == "" && !dotted:
		return subject{policy.Subject{Input: name}, input.Form}
	case input.Type != "":
		d.report(spec.RuleUnknownName, v.Pos, "%s names a part of %s, which is not a record; write %q", v.Path(), name, name)
	case input.Record != "":
		r := d.Records[d.records.index[input.Record]]
		if !dotted && r.Parts != nil {
			d.report(spec.RuleSchema, v.Pos, "%s names a whole record; test one part of it, such as %q, or write stated: %q to test whether it is new", v.Path(), name+"."+r.Parts[len(r.Parts)-1], name)
		} else if dotted && d.resolve(partsOf(r), withText(v, part)) != spec.Unreadable {
			form := r.Types[part]
			form.Type = cmp.Or(form.Type, policy.TypeText)
			return subject{policy.Subject{Input: v.Text}, form}
		}
	}
	return subject{}
}

// withText returns a piece of v's text, in v's place.
func withText(v *value, text string) *value {
	piece := *v
	piece.Text = text
	return &piece
}

func (d *decoder) compare(s subject, name, operand *value) policy.Test {
	ordering := operand.Key == "above" || operand.Key == "below"
	switch {
	case s.Type == "":
		return nil
	case s.Type == policy.TypeList:
		d.report(spec.RuleSchema, name.Pos, "%s compares %s, which is a list; test one that holds a single value", name.Parent.Path(), name.Text)
		return nil
	case ordering && !s.Type.Ordered():
		advice := `give that ` + name.Key + ` type: "int", "decimal" or "date"`
		if _, part, dotted := strings.Cut(name.Text, "."); dotted {
			advice = `give its record types: ` + part + `: "decimal" or "date"`
		}
		d.report(spec.RuleSchema, name.Pos, "%s compares %s, which is not a number or a date; %s, or use is or not", name.Parent.Path(), name.Text, advice)
		return nil
	}
	switch values := d.operands(s, name, operand, ordering); {
	case len(values) == 0 || slices.Contains(values, ""):
		return nil
	case operand.Key == "above":
		return policy.Above{Subject: s.Subject, Limit: values[0]}
	case operand.Key == "below":
		return policy.Below{Subject: s.Subject, Limit: values[0]}
	case operand.Key == "not":
		return policy.Not{Subject: s.Subject, Values: values}
	default:
		return policy.Is{Subject: s.Subject, Values: values}
	}
}

// operands reads one value or, for is and not, a list of them.
func (d *decoder) operands(s subject, name, v *value, single bool) (values []string) {
	items := []*value{v}
	if v.Kind == cueload.List && !single {
		items = d.limit(v, maxMembers)
		if len(items) == 0 {
			d.report(spec.RuleSchema, v.Pos, "%s is an empty list; write a value, or a list of them", v.Path())
		}
	}
	for _, item := range items {
		literal := d.literal(item, s.Form)
		if literal != "" && s.Values != nil && !slices.Contains(s.Values, literal) {
			d.report(spec.RuleSchema, item.Pos, "%s has %s, which is not one of the values of %s; %s", v.Path(), prose.Quote(literal), name.Text, d.suggest(literal, s.Values))
		}
		values = append(values, literal)
	}
	return values
}
