package typed

import (
	"context"

	"disclosegen/guard"
)

// Role is a way in which a caller acts for someone.
type Role string

// RoleSelf is the role of a caller who acts for nobody else.
const RoleSelf Role = "self"

// Role returns the role in which the caller is acting.
func (c CallInfo) Role() Role { return Role(c.info.Role) }

// Subject is someone for whom a customer may act.
type Subject struct {
	guardRedacted
	Customer CustomerID
	Role     Role
	Label    string // what the caller hears them called
}

func guardSubjects(subjects []Subject, err error) ([]guard.Subject, error) {
	return guardEach(subjects, func(s Subject) guard.Subject {
		return guard.Subject{Customer: string(s.Customer), Role: string(s.Role), Label: s.Label}
	}), err
}

// Person is a [Subject] as the caller may know them.
type Person struct {
	Who   string // for [Call.ActFor]; it means nothing on another call
	Role  Role
	Label string
}

// People lists whom the caller may act for. The Result is ResultStepUpRequired until a factor is passed.
func (c *Call) People(ctx context.Context) (people []Person, _ Outcome, _ error) {
	o, err := guardStep(ctx, c, func(call *guard.Call) (guard.Outcome, error) {
		listed, o, err := call.People(ctx)
		people = guardEach(listed, func(p guard.Person) Person { return Person{p.Who, Role(p.Role), p.Label} })
		return o, err
	})
	return people, guardOutcome(o), err
}

// ActFor makes the rest of the call about one of [Call.People], or about the caller
// again if who is "self". Drop the model's history when the Result is ResultOK.
func (c *Call) ActFor(ctx context.Context, who string) (Outcome, error) {
	o, err := guardStep(ctx, c, func(call *guard.Call) (guard.Outcome, error) { return call.ActFor(ctx, who) })
	return guardOutcome(o), err
}
