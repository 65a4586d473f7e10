package sample

import (
	"context"
	"maps"
	"slices"

	"disclosegen/guard"
	"disclosegen/guard/policy"
	"disclosegen/guard/value"
)

// reply is how the backend answers a customer's requests for an action, if they have certain inputs.
type reply struct {
	inputs  map[string]string // canonical values, by an input's name or by "input.part"
	receipt guard.Receipt
	quotes  []map[string]any // Each but the last has changed by the time that it is approved.
}

func (r *parser) replies(n node, a *policy.Action) (replies []*reply) {
	for _, item := range items(n) {
		keys := r.mapping(item, "inputs", "returns", "decline", "quote")
		replies = append(replies, &reply{inputs: r.inputs(keys["inputs"], a), receipt: r.receipt(keys, a), quotes: r.quotes(keys["quote"], a)})
	}
	return replies
}

func (r *parser) inputs(n node, a *policy.Action) map[string]string {
	forms := map[string]policy.Form{}
	for _, in := range a.Inputs {
		if record := r.policy.Record(in.Record); record == nil {
			forms[in.Name] = in.Form
		} else {
			for i, part := range record.Parts {
				forms[in.Name+"."+part] = record.Form(i)
			}
		}
	}
	inputs, allowed := map[string]string{}, append([]string{}, slices.Sorted(maps.Keys(forms))...)
	for _, n := range r.entries(n, allowed) {
		inputs[n.key] = value.Canonical(forms[n.key].Fit(r.value(n, forms[n.key])))
	}
	return inputs
}

func (r *parser) quotes(n node, a *policy.Action) (quotes []map[string]any) {
	for _, item := range items(n) {
		given, quote := r.mapping(item, names(a.Quote, func(q *policy.QuoteValue) string { return q.Name })...), map[string]any{}
		for _, q := range a.Quote {
			if quote[q.Name] = r.value(given[q.Name], q.Form); quote[q.Name] == nil && !a.MayLack(q) {
				r.fail(item.Node, "this quote has no %s", q.Name)
			}
		}
		quotes = append(quotes, quote)
	}
	return quotes
}

// replyTo returns the first of a customer's replies whose inputs a request has, or else an empty one.
func (b *backend) replyTo(c *Customer, r guard.Request) *reply {
	given := map[string]string{}
	for _, in := range b.policy.Action(r.Action).Inputs {
		given[in.Name] = value.Canonical(r.Inputs[in.Name])
		record := b.policy.Record(in.Record)
		for i, part := range value.PartsOf(r.Inputs[in.Name]) {
			given[in.Name+"."+record.Parts[i]] = value.Canonical(record.Form(i).Value(part))
		}
	}
	for _, one := range c.replies[r.Action] {
		if one.isFor(given) {
			return one
		}
	}
	return &reply{}
}

func (r *reply) isFor(given map[string]string) bool {
	for name, wanted := range r.inputs {
		if given[name] != wanted {
			return false
		}
	}
	return true
}

// Quote gives an action's decline at once, so that the caller does not approve it first.
func (b *backend) Quote(_ context.Context, customer string, r guard.Request) (guard.Quote, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch reply := b.replyTo(b.customer(customer), r); {
	case reply.receipt.Decline != "":
		return guard.Quote{Decline: reply.receipt.Decline}, nil
	case len(reply.quotes) > 0:
		return guard.Quote{Values: reply.quotes[b.requoted[reply]]}, nil
	case len(b.policy.Action(r.Action).Quote) > 0:
		return guard.Quote{}, guard.SafeError("the sample customer has no actions." + r.Action + ".quote for these inputs")
	}
	return guard.Quote{}, nil
}

// requote moves on to a reply's next quote, and reports whether there was one.
func (b *backend) requote(r *reply) bool {
	if b.requoted[r] >= len(r.quotes)-1 {
		return false
	}
	b.requoted[r]++
	return true
}
