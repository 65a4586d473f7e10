package diff

import (
	"fmt"
	"strings"

	"disclosegen/internal/prose"
	"disclosegen/templates/guard/policy"
)

// comparison finds what more gives that less does not. To find widenings, more
// is the new spec; to find narrowings, it is the old one.
type comparison struct {
	verdict    Verdict
	more, less *policy.Policy
	pairs      []*pair
	byStages   map[[2]policy.StageID]*pair
	changes    Changes
}

func gains(verdict Verdict, more, less *policy.Policy) Changes {
	c := &comparison{verdict: verdict, more: more, less: less, pairs: walk(more, less), byStages: map[[2]policy.StageID]*pair{}}
	c.compareFields()
	c.compareOpening()
	c.compareResponses()
	c.compareActions()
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
	c.changes = append(c.changes, Change{
		Verdict: c.verdict, Subject: subject, Call: &call,
		Message: "someone " + prose.And(append(story, phrases...)),
	})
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
