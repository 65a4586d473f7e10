package sample

import (
	"context"

	"disclosegen/guard"
	"disclosegen/guard/policy"
)

// A sample may list several quotes for an action. Each but the last has changed by the time that it is approved.

func (r *parser) quotes(n node, a *policy.Action) (quotes []map[string]any) {
	for _, item := range items(n) {
		given := r.mapping(item, names(a.Quote, func(q *policy.QuoteValue) string { return q.Name })...)
		quote := map[string]any{}
		for _, q := range a.Quote {
			quote[q.Name] = r.value(given[q.Name], q.Form)
			if quote[q.Name] == nil && !a.MayLack(q) {
				r.fail(item.Node, "this quote has no %s", q.Name)
			}
		}
		quotes = append(quotes, quote)
	}
	return quotes
}

type offer struct{ customer, action string }

// Quote gives an action's decline at once, so that the caller does not approve it first.
func (b *backend) Quote(_ context.Context, customer string, r guard.Request) (guard.Quote, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	c := b.customer(customer)
	switch quotes := c.quotes[r.Action]; {
	case c.receipts[r.Action].Decline != "":
		return guard.Quote{Decline: c.receipts[r.Action].Decline}, nil
	case len(quotes) > 0:
		return guard.Quote{Values: quotes[b.requoted[offer{customer, r.Action}]]}, nil
	case len(b.policy.Action(r.Action).Quote) > 0:
		return guard.Quote{}, guard.SafeError("the sample customer has no actions." + r.Action + ".quote")
	}
	return guard.Quote{}, nil
}

// requote moves on to a customer's next quote for an action, and reports whether there was one.
func (b *backend) requote(c *Customer, action string) bool {
	o := offer{c.ID, action}
	if b.requoted[o] >= len(c.quotes[action])-1 {
		return false
	}
	b.requoted[o]++
	return true
}
