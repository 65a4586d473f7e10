package check

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"disclosegen/guard/policy"
	"disclosegen/spec"
)

// folded returns a text's words in small letters, with one space between them.
func folded(text string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), " ")
}

// formalities are the words of a company's name that people leave out.
var formalities = regexp.MustCompile(`^the |( (inc|llc|llp|ltd|limited|plc|corp|corporation|co|company|gmbh|ag|kg|sa|bv))+$`)

// checkServiceName looks for the service's name in all that is written, since
// {service} has been filled in by now and the runtime cannot hold it back.
func (c *checker) checkServiceName() {
	if c.ServiceFrom == policy.Always || c.ServiceFrom == spec.Unreadable || folded(c.Service) == "" {
		return
	}
	name := regexp.MustCompile(`(^|[^a-z0-9])` + regexp.QuoteMeta(formalities.ReplaceAllString(folded(c.Service), "")) + `s?($|[^a-z0-9])`)
	secret := "which is a secret until " + c.StageName(c.ServiceFrom)
	if c.ServiceFrom == policy.Never {
		secret = "which may never be spoken"
	}
	spec.Walk(c.Policy, func(e spec.Entry) {
		key, text := e.Path[len(e.Path)-1], e.Value
		if e.Kind == spec.Thing {
			text = key
		} else if slices.Contains([]string{"name", "service", "why", "cites", "to"}, key) || e.Kind == spec.Reference {
			return
		}
		// A decline may be its line alone, with no key.
		written := c.Written(e.Path...) || key == "say" && len(e.Path) > 3 && e.Path[2] == "declines"
		if !written || !name.MatchString(folded(text)) {
			return
		}
		switch stage, isLine := c.firstHeard(e.Path); {
		case !isLine || e.Kind == spec.Thing:
			c.report(spec.RuleSpokenTooEarly, e.Path, "has the service's name, %s, but is open to the model or the agent's files from the start; take the name out", secret)
		case c.ServiceFrom == policy.Never:
			c.report(spec.RuleSpokenTooEarly, e.Path, "has the service's name, %s; take it out, or name a stage in service_from", secret)
		case stage != spec.Unreadable && stage < c.ServiceFrom:
			c.report(spec.RuleSpokenTooEarly, e.Path, "has the service's name, %s, but can be heard before then; take it out, and say it in that stage's say or notice", secret)
		}
	})
}

// saidBelowTier are the lines of an action that a call can get without its tier.
var saidBelowTier = []policy.Line{policy.LineStepUpRequired, policy.LineReadBack, policy.LineRefused}

// firstHeard returns the first stage at which the line at a path can be said. What
// is not a line, such as an about, may be seen at any time.
func (c *checker) firstHeard(at path) (stage policy.StageID, isLine bool) {
	key := at[len(at)-1]
	switch {
	case at[0] == "stages" && len(at) == 3 && (key == "say" || key == "notice"):
		stage, _ = c.StageNamed(at[1])
		return stage, true
	case at[0] == "script" && (key == string(policy.LineConfirm) || key == string(policy.LineRepeat)) && c.NameField() != nil:
		return c.NameField().Speak, true
	case at[0] == "fields" && len(at) == 3 && key == "say":
		return c.Field(at[1]).Speak, true
	case at[0] == "exits" && len(at) == 3 && key == "say":
		return c.exitStage(c.Exit(at[1])), true
	case at[0] == "responses" && key == "text":
		return c.Response(at[1]).Stage, true
	case at[0] == "actions" && len(at) == 3 && key == "notice": // It is said with the read-back.
		return policy.Always, true
	case at[0] == "actions" && len(at) > 3 && (at[2] == "say" || key == "say" || key == "notice"):
		a := c.Action(at[1])
		if slices.Contains(saidBelowTier, policy.Line(key)) {
			return policy.Always, true
		}
		if a.Tier == spec.Unreadable {
			return spec.Unreadable, true
		}
		stage, _ = c.stageOf(a)
		return stage, true
	}
	return policy.Always, at[0] == "script" || at[0] == "words" || key == "ask" || key == "say" || key == "otherwise"
}
