package remote

import (
	"context"
	"errors"
	"maps"

	"disclosegen/guard"
	"disclosegen/guard/policy"
)

// Quote implements [guard.Backend].
func (b *Backend) Quote(ctx context.Context, customer string, r guard.Request) (guard.Quote, error) {
	a := b.policy.Action(r.Action)
	request := object{"customer": customer, "inputs": b.inputs(r)}
	return post(ctx, b, "quote/"+a.Name, request, func(reply quote) (guard.Quote, error) { return reply.read(a) })
}

type quote struct {
	Quote   object `json:"quote"`
	Decline string `json:"decline"`
}

func (q quote) read(a *policy.Action) (got guard.Quote, err error) {
	switch {
	case q.Decline != "" && q.Decline != string(guard.ResultRefused) && a.Decline(q.Decline) == nil:
		return got, errUnknownDecline
	case q.Decline != "" && len(q.Quote) > 0:
		return got, errors.New("the reply has both a decline and a quote")
	case q.Decline != "":
		return guard.Quote{Decline: q.Decline}, nil
	case q.Quote == nil: // Even an empty quote must be given, so that {} is never taken for the backend's consent.
		return got, missing("quote")
	}
	got.Values = object{}
	for _, v := range a.Quote {
		if q.Quote[v.Name] == nil && !a.MayLack(v) {
			return guard.Quote{}, missing("quote." + v.Name)
		}
		if got.Values[v.Name], err = readValue("quote."+v.Name, v.Type, q.Quote[v.Name]); err != nil {
			return guard.Quote{}, err
		}
	}
	for name := range q.Quote {
		if a.QuoteValue(name) == nil { // It could be a further charge, which the caller would not hear.
			return guard.Quote{}, errors.New("the quote has a value that the spec does not")
		}
	}
	return got, nil
}

// writeQuote gives an empty object, and never null, for a quote with no values.
func writeQuote(values map[string]any) object {
	written := object{}
	maps.Copy(written, values)
	return written
}
