package guard

import (
	"context"
	"errors"
	"slices"
	"strings"

	"disclosegen/guard/compare"
	"disclosegen/guard/match"
	"disclosegen/guard/policy"
	"disclosegen/guard/value"
)

// Candidate is a customer who has the exact parts of an identifier, with the fields that its other parts name.
type Candidate struct {
	Customer string
	Fields   Fields
}

// identifier is who a caller says they are.
type identifier struct {
	exact    policy.Answers // the parts that the backend is given, in their written forms
	compared readings       // the parts that have a field
	whole    bool
}

func (c *Call) readIdentifier(heard map[string]Heard) identifier {
	exact := slices.DeleteFunc(slices.Clone(c.policy.IdentifierQuestions()), (*policy.Question).Compared)
	var id identifier
	id.exact, id.whole = textsOf(heard).Written(exact, len(exact))
	for _, q := range exact {
		if id.whole && !q.Typed() {
			id.exact[q.Name] = match.Plain(id.exact[q.Name])
		}
	}
	compared := c.policy.Identifier.ComparedParts()
	id.compared, _ = c.read(compared, heard)
	id.whole = id.whole && len(id.compared) == len(compared)
	return id
}

// claimOf returns a hash of an identifier. It covers every value of a compared part, so
// that other alternatives count as another try against the calling number.
func (c *Call) claimOf(id identifier) string {
	var keys []string
	for _, q := range c.policy.IdentifierQuestions() {
		texts := []string{match.Key(id.exact[q.Name])}
		for _, v := range id.compared[q.Name] {
			texts = append(texts, v.Text)
		}
		keys = append(keys, strings.Join(texts, "|"))
	}
	return c.db.Key("claim", "", keys...)
}

// findByIdentifier returns the customer whom an identifier names, or "" for nobody.
func (c *Call) findByIdentifier(ctx context.Context, id identifier) (string, error) {
	if !c.policy.Identifier.Compared() {
		return findCustomer(ctx, c, c.backend.ByIdentifier, id.exact)
	}
	candidates, err := ask(ctx, c, "finding the customer", func(ctx context.Context) ([]Candidate, error) {
		return c.backend.Candidates(ctx, id.exact)
	})
	if errors.Is(err, ErrNotFound) || len(candidates) > policy.MaxCandidates {
		return "", nil
	} else if err != nil {
		return "", err
	}
	heard := c.state.namesWith(c.policy, id.compared)
	var found []string
	for _, candidate := range candidates {
		if c.isNamed(candidate, heard) && !slices.Contains(found, candidate.Customer) {
			found = append(found, candidate.Customer)
		}
	}
	if len(found) != 1 {
		return "", nil
	}
	return found[0], nil
}

// isNamed passes over a field that does not fit its type. An error would show that there are candidates.
func (c *Call) isNamed(candidate Candidate, heard readings) bool {
	named, reader := !value.Blank(candidate.Customer) && candidate.Fields != nil, c.reader()
	for _, q := range c.policy.Identifier.ComparedParts() {
		named = named && reader.Match(q.Form, heard[q.Name], q.Fit(candidate.Fields(q.Field))) == compare.Whole
	}
	return named
}

// namesWith adds new values to those that the call has heard. It keeps as many as the call's attempts could give.
func (s *callState) namesWith(p *policy.Policy, latest readings) (all readings) {
	for part, values := range latest {
		earlier := slices.DeleteFunc(slices.Clone(s.Names[part]), func(v compare.Value) bool { return slices.Contains(values, v) })
		values = slices.Concat(values, earlier)
		all = with(all, part, values[:min(len(values), compare.MaxValues*p.Lockout.Attempts)])
	}
	return all
}
