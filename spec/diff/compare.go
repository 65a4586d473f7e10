package diff

import (
	"fmt"
	"strings"

	"disclosegen/internal/prose"
	"disclosegen/spec"
	"disclosegen/templates/guard/policy"
)

// side is one spec, indexed by name.
type side struct {
	*spec.Spec
	policy *policy.Policy
	search spec.Search

	fields    map[string]*spec.Field
	responses map[string]*spec.Response
	records   map[string]*spec.Record
	actions   map[string]*spec.Action
	factors   map[string]*spec.Factor

	fieldRows  map[string]*policy.Field
	actionRows map[string]*policy.Action
}

func newSide(s *spec.Spec) *side {
	p := s.Policy()
	d := &side{
		Spec: s, policy: p, search: s.Search(),
		fields:     index(s.Fields, func(f *spec.Field) string { return f.Name }),
		responses:  index(s.Responses, func(r *spec.Response) string { return r.Name }),
		records:    index(s.Records, func(r *spec.Record) string { return r.Name }),
		actions:    index(s.Actions, func(a *spec.Action) string { return a.Name }),
		factors:    index(s.Factors, func(f *spec.Factor) string { return f.Name }),
		fieldRows:  make(map[string]*policy.Field, len(p.Fields)),
		actionRows: make(map[string]*policy.Action, len(p.Actions)),
	}
	for i := range p.Fields {
		d.fieldRows[p.Fields[i].Name] = p.Fields[i]
	}
	for i := range p.Actions {
		d.actionRows[p.Actions[i].Name] = p.Actions[i]
	}
	return d
}

func index[T any](things []T, name func(T) string) map[string]T {
	byName := make(map[string]T, len(things))
	for _, thing := range things {
		byName[name(thing)] = thing
	}
	return byName
}

// comparison finds what more gives that less does not. To find widenings, more
// is the new spec; to find narrowings, it is the old one.
type comparison struct {
	verdict    Verdict
	more, less *side
	pairs      []*pair
	byStages   map[[2]int]*pair
	changes    Changes
}

func gains(verdict Verdict, more, less *side) Changes {
	c := &comparison{verdict: verdict, more: more, less: less, pairs: walk(more, less), byStages: map[[2]int]*pair{}}
	c.compareFields()
	c.compareOpening()
	c.compareResponses()
	c.compareActions()
	c.compareFactors()
	c.compareLimits()
	return c.changes
}

// either picks the words for a widening or for a narrowing.
func (c *comparison) either(wider, narrower string) string {
	if c.verdict == Wider {
		return wider
	}
	return narrower
}

// report records that the pair's call gains something. The last of the deeds says what.
func (c *comparison) report(subject string, p *pair, call Call, deeds ...string) {
	call.SignedIn, call.Steps = p.signedIn, p.steps
	var story []string
	if p.signedIn != "" {
		story = append(story, "is signed in at "+p.signedIn)
	}
	for _, step := range p.steps {
		story = append(story, step.String())
	}
	c.changes = append(c.changes, Change{
		Verdict: c.verdict, Subject: subject, Call: &call,
		Message: "someone " + prose.And(append(story, deeds...)),
	})
}

// reportWithoutCall records a widening that no one call shows.
func (c *comparison) reportWithoutCall(subject, format string, args ...any) {
	c.changes = append(c.changes, Change{Verdict: c.verdict, Subject: subject, Message: fmt.Sprintf(format, args...)})
}

// reportUnreached records a new field or action that no call gets. It is wider all
// the same, so that nothing enters a spec unseen.
func (c *comparison) reportUnreached(subject, remark string) {
	if c.verdict == Wider {
		c.reportWithoutCall(subject, "%s", remark)
	}
}

// now starts a gain that is a statement: "now hears", or "no longer hears".
func (c *comparison) now(format string, args ...any) string {
	return c.either("now ", "no longer ") + fmt.Sprintf(format, args...)
}

// can starts a gain that is an ability: "can now do", or "can no longer do".
func (c *comparison) can(format string, args ...any) string { return "can " + c.now(format, args...) }

func path(names ...string) string { return strings.Join(names, ".") }
