package diff

import (
	"fmt"
	"strings"

	"disclosegen/guard/policy"
	"disclosegen/guard/value"
	"disclosegen/internal/prose"
)

// comparison finds what more gives that less does not. To find widenings, more
// is the new spec; to find narrowings, it is the old one.
type comparison struct {
	verdict    Verdict
	more, less *policy.Policy
	today      value.Date
	pairs      []*pair
	byStages   map[stageGap]*pair
	changes    Changes
}

func gains(verdict Verdict, more, less *policy.Policy, today value.Date) Changes {
	c := &comparison{verdict: verdict, more: more, less: less, today: today, pairs: walk(more, less), byStages: map[stageGap]*pair{}}
	c.compareRoles()
	c.compareFields()
	c.compareOpening()
	c.compareResponses()
	c.compareLabels()
	c.compareActions()
	c.compareIdentifier()
	c.compareFactors()
	c.compareLimits()
	if verdict == Wider {
		c.compareProtections()
	}
	return c.changes
}

// either picks the words for a widening or for a narrowing.
func (c *comparison) either(wider, narrower string) string {
	if c.verdict == Wider {
		return wider
	}
	return narrower
}

// report records that the pair's call gains something. The last of the phrases says what.
func (c *comparison) report(subject string, p *pair, call Call, phrases ...string) {
	call.SignedIn, call.Steps = p.signedIn, p.steps
	var story []string
	if p.signedIn != "" {
		story = append(story, "is signed in at "+p.signedIn)
	}
	for _, step := range p.steps {
		story = append(story, step.String())
	}
	change := Change{Verdict: c.verdict, Subject: subject, Call: &call, Lost: c.verdict == Narrower}
	change.Message = "someone " + prose.And(append(story, phrases...))
	if c.barred(&call, p.more.Stage) {
		change.Call, change.Message = nil, "a caller who holds tier "+c.more.TierName(p.more.held)+" "+prose.And(phrases)
	}
	c.changes = append(c.changes, change)
}

// reportLoss records that the pair's call no longer gets a protection. More is the new spec.
func (c *comparison) reportLoss(subject string, p *pair, call Call, phrases ...string) {
	c.report(subject, p, call, phrases...)
	c.changes[len(c.changes)-1].lose()
}

func (c *comparison) reportExhausted(s *search, subject string) {
	if s.exhausted() && c.verdict == Wider {
		c.reportProtection(subject, "the conditions of %s are too entangled to compare", subject)
		c.changes[len(c.changes)-1].ifEdited = true
	}
}

// reportWithoutCall records a widening that no one call shows.
func (c *comparison) reportWithoutCall(subject, format string, args ...any) {
	c.changes = append(c.changes, Change{Verdict: c.verdict, Subject: subject, Message: fmt.Sprintf(format, args...)})
}

func (c *comparison) reportProtection(subject, format string, args ...any) {
	c.changes = append(c.changes, Change{Verdict: Protection, Subject: subject, Message: fmt.Sprintf(format, args...)})
}

// now starts a gain that is a statement: "now hears", or "no longer hears".
func (c *comparison) now(format string, args ...any) string {
	return c.either("now ", "no longer ") + fmt.Sprintf(format, args...)
}

// can starts a gain that is an ability: "can now do", or "can no longer do".
func (c *comparison) can(format string, args ...any) string { return "can " + c.now(format, args...) }

func path(names ...string) string { return strings.Join(names, ".") }
