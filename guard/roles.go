package guard

import (
	"context"
	"slices"

	"disclosegen/guard/evidence"
	"disclosegen/guard/policy"
	"disclosegen/guard/value"
)

// self is the caller, as the number or the identifier has it.
func (c *Call) self() Subject { return Subject{Customer: c.state.Customer, Role: policy.Self} }

// subject is whom the caller is acting for.
func (c *Call) subject() Subject {
	if c.state.ActingFor != nil {
		return *c.state.ActingFor
	}
	return c.self()
}

// ActingFor returns the label of the person for whom the caller acts, and the role, which is self if there is none.
func (c *Call) ActingFor() (label, role string) { return c.subject().Label, c.subject().Role }

// Verified reports whether the caller has passed a factor, or was signed in as if they had.
func (c *Call) Verified() bool {
	return c.state.HasCustomer() && (len(c.state.Passed) > 0 || c.state.Tier >= c.policy.FirstVerifiedTier())
}

// Person is someone whom the caller may pick.
type Person struct {
	Who   string `json:"who"` // for ActFor; it means nothing on another call
	Role  string `json:"role"`
	Label string `json:"label"`
}

// People lists whom the caller may act for. The Result is ResultStepUpRequired until they are verified.
func (c *Call) People(ctx context.Context) ([]Person, Outcome, error) {
	subjects, outcome, err := c.subjects(ctx)
	var people []Person
	for _, s := range subjects {
		people = append(people, Person{c.who(s), s.Role, s.Label})
	}
	return people, outcome, err
}

func (c *Call) who(s Subject) string { return c.hash("who", c.id, s.Customer, s.Role) }

func (c *Call) subjects(ctx context.Context) (subjects []Subject, _ Outcome, err error) {
	ready := func() bool { return c.Verified() && !c.NoticeDue() }
	if customer := c.state.Customer; ready() && len(c.policy.Roles) > 0 {
		subjects, err = ask(ctx, c, "subjects", func(ctx context.Context) ([]Subject, error) { return c.backend.Subjects(ctx, customer) })
	}
	if err == nil {
		err = c.refresh(ctx)
	}
	switch {
	case err != nil:
		return nil, Outcome{}, err
	case c.state.Closed():
		return nil, Outcome{Result: ResultRefused, Say: c.SayLine(ctx, policy.LineClosed)}, nil
	case !ready():
		return nil, Outcome{Result: ResultStepUpRequired, Needs: c.policy.FirstVerifiedTier(), Say: c.Warning(ctx, "")}, nil
	}
	return slices.DeleteFunc(slices.Clone(subjects), func(s Subject) bool {
		return s.Customer == "" || value.Blank(s.Label) || !slices.ContainsFunc(c.policy.Roles, func(r *policy.Role) bool { return r.Name == s.Role })
	}), Outcome{Result: ResultOK}, nil
}

// ActFor makes the rest of the call about one of [Call.People], or about the caller again if who is "self".
func (c *Call) ActFor(ctx context.Context, who string) (Outcome, error) {
	subjects, outcome, err := c.subjects(ctx)
	if err != nil || outcome.Result != ResultOK {
		return outcome, err
	}
	var next *Subject
	name := c.policy.Words.Yourself
	if i := slices.IndexFunc(subjects, func(s Subject) bool { return c.who(s) == who }); i >= 0 {
		next, name = &subjects[i], subjects[i].Label
	} else if who != policy.Self {
		c.log("act_for", "", ResultRefused, "roles")
		return Outcome{Result: ResultRefused, Say: c.SayLine(ctx, policy.LineRefused)}, nil
	}
	err = c.update(ctx, func(s *callState) {
		if s.HasCustomer() {
			s.ActingFor = next
		}
	})
	if c.state.Closed() {
		return Outcome{Result: ResultRefused, Say: c.SayLine(ctx, policy.LineClosed)}, err
	}
	if err == nil {
		c.outdate(ctx)
		c.Note(evidence.Step{Kind: evidence.ActFor, Name: c.subject().Role, Result: string(ResultOK), Rule: "roles", ID: c.auditKey.Person(c.subject().Customer)})
	}
	return Outcome{Result: ResultOK, Say: c.policy.Words.ActingFor.With("name", name)}, err
}
