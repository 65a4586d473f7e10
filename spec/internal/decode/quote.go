package decode

import (
	"disclosegen/guard/policy"
	"disclosegen/spec"
)

// readQuote reads an action's quote, and returns the names of its values.
func (d *decoder) readQuote(a *policy.Action, b block, reversible bool) table {
	names := table{what: "value in the quote of " + a.Name, partial: b.unreadable("quote")}
	a.Quoted = b.has("quote")
	if reversible && !a.Protective {
		b.forbid("a quote is approved in a read-back, which only an irreversible action has; add irreversible: true, or remove it", "quote")
	}
	for i, item := range d.entries(b.Member("quote"), maxMembers) {
		q := &policy.QuoteValue{Name: item.Key}
		written := d.read(item, q)
		q.Form = d.heldForm(written)
		if q.Type == policy.TypeList {
			d.report(spec.RuleSchema, written.Member("type").Pos, "%s is a list, but a quote holds single values; write another type", item.Path())
		}
		if written.unsure {
			q.Type = ""
		}
		a.Quote = append(a.Quote, q)
		names.add(q.Name, i)
	}
	return names
}
