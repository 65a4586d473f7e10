package openapi

import (
	"slices"

	"disclosegen/guard"
	"disclosegen/guard/policy"
)

func (d *document) addAction(a *policy.Action) {
	request, reply := properties{"customer": customer, "inputs": inputs(a)}, properties{}
	if a.Tier == 0 {
		request["customer"] = text("Your own key for the customer, or null if the call has none.").orNull()
	}
	if a.Irreversible {
		request["key"] = text("The idempotency key. Act once for each key, and answer a repeat with the same reference.")
		reply["reference"] = text("It is read to the caller. Give it unless you decline.").orNull()
	}
	if len(a.Returns) > 0 {
		reply["returns"] = returns(a).about("Give these unless you decline.")
	}
	reasons := declines(a)
	if a.Quoted {
		d.addQuote(a)
		request["quote"] = quote(a).about("What the caller approved. If that no longer holds, decline with changed.")
		reasons = declines(a, policy.DeclineChanged)
	}
	// The reply is one object, because code generators turn a oneOf into types that are hard to fill.
	reply["decline"] = text("Give it only if nothing was done, and nothing will be.").among(reasons)
	d.add("actions/"+a.Name, a.About, request, object(reply, "returns", "decline"))
}

func (d *document) addQuote(a *policy.Action) {
	reply := properties{
		"quote":   quote(a).about("Give it unless you decline, even if it is empty."),
		"decline": text("Give it only if the request would be declined.").among(declines(a)),
	}
	d.add("quote/"+a.Name, "Works out what the caller is to approve, and changes nothing.",
		properties{"customer": customer, "inputs": inputs(a)}, object(reply, "quote", "decline"))
}

func inputs(a *policy.Action) schema {
	all, optional := properties{}, []string{}
	for _, in := range a.Inputs {
		if in.Record == "" {
			all[in.Name] = typed(in.Form).about(in.About)
		} else {
			all[in.Name] = ref(recordName(in.Record))
		}
		if in.Optional {
			optional = append(optional, in.Name)
		}
	}
	return object(all, optional...)
}

func returns(a *policy.Action) schema {
	all := properties{}
	for _, r := range a.Returns {
		returned := typed(r.Form).orNull()
		if r.Many {
			returned = listOf(ref(recordName(r.Record)))
		} else if r.Record != "" {
			returned = schema{Type: "object", AllOf: []schema{ref(recordName(r.Record))}}.orNull() // A $ref alone cannot be nullable.
		}
		all[r.Name] = returned.about(r.About)
	}
	return object(all)
}

func quote(a *policy.Action) schema {
	all, optional := properties{}, []string{}
	for _, q := range a.Quote {
		all[q.Name] = typed(q.Form).about(q.About)
		if a.MayLack(q) {
			optional = append(optional, q.Name)
		}
	}
	return object(all, optional...)
}

// declines lists the ways in which a backend may say no to an action, with any others.
func declines(a *policy.Action, others ...string) []string {
	names := append([]string{string(guard.ResultRefused)}, others...)
	for _, decline := range a.Declines {
		names = append(names, decline.Name)
	}
	slices.Sort(names)
	return names
}
