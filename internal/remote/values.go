package remote

import (
	"errors"
	"fmt"
	"time"

	"disclosegen/guard"
	"disclosegen/guard/policy"
	"disclosegen/guard/value"
)

func missing(key string) error { return fmt.Errorf("the reply has no %s", key) }

func readValue(key string, t policy.Type, raw any) (any, error) {
	v := t.Parse(raw)
	if value.IsInvalid(v) {
		return nil, fmt.Errorf("%s is not of type %s", key, t)
	}
	if list, isList := v.([]string); isList && list == nil {
		return []string{}, nil // "none" is a value
	}
	return v, nil
}

type onFile struct {
	Parts object  `json:"parts"`
	Since *string `json:"since"`
}

func (one onFile) read(r *policy.Record) (held policy.OnFile, err error) {
	if one.Since != nil {
		if held.Since, err = time.Parse(time.RFC3339, *one.Since); err != nil {
			return held, errors.New("records.since is not a time with its zone, such as 2027-01-31T09:00:00Z")
		}
	}
	held.Parts, err = readParts("records.parts", r, one.Parts)
	return held, err
}

func readParts(key string, r *policy.Record, raw any) (value.Parts, error) {
	given, _ := raw.(object)
	parts := make(value.Parts, len(r.Parts))
	for i, name := range r.Parts {
		part, present := given[name]
		if !present && (given == nil || r.Requires(i)) {
			return nil, missing(key + "." + name)
		}
		v, err := readValue(key+"."+name, r.Form(i).Type.Base(), part)
		if err != nil {
			return nil, err
		}
		if v != nil {
			parts[i] = fmt.Sprint(v)
		}
	}
	return parts, nil
}

// writeParts leaves out an optional part that is blank.
func writeParts(r *policy.Record, parts value.Parts) object {
	written := object{}
	for i, name := range r.Parts {
		switch form := r.Form(i); {
		case !r.Requires(i) && parts[i] == "":
		case form.Type == policy.TypeBool, form.Type == policy.TypeInt:
			written[name] = form.Value(parts[i])
		default:
			written[name] = parts[i]
		}
	}
	return written
}

func writeCall(c guard.CallInfo) object {
	if c.Context == nil {
		c.Context = map[string]string{}
	}
	return object{
		"id": c.ID, "number": orNull(c.Number), "context": c.Context, "tier": c.Tier,
		"passed": append([]string{}, c.Passed...), "caller": orNull(c.Caller), "role": c.Role,
	}
}

func orNull(text string) any {
	if text == "" {
		return nil
	}
	return text
}

// errUnknownDecline is for one such as "timeout", after which the backend may have acted.
var errUnknownDecline = errors.New(`decline is neither "refused" nor one of the action's declines`)

type receipt struct {
	Reference string `json:"reference"`
	Returns   object `json:"returns"`
	Decline   string `json:"decline"`
}

func (r receipt) read(p *policy.Policy, a *policy.Action) (got guard.Receipt, err error) {
	switch {
	case r.Decline != "" && r.Reference != "":
		return got, errors.New("the reply has both a decline and a reference")
	case r.Decline != "" && r.Decline != string(guard.ResultRefused) && a.Decline(r.Decline) == nil && (!a.Quoted || r.Decline != policy.DeclineChanged):
		return got, errUnknownDecline
	case len(r.Reference) > maxReferenceBytes:
		return got, fmt.Errorf("reference is over %d bytes", maxReferenceBytes)
	case r.Decline != "":
		return guard.Receipt{Decline: r.Decline}, nil
	case a.Irreversible && value.Blank(r.Reference):
		return got, missing("reference")
	case len(a.Returns) > 0 && r.Returns == nil:
		return got, missing("returns")
	}
	got = guard.Receipt{Reference: r.Reference, Returns: object{}}
	hasUnknown := false
	for name := range r.Returns {
		hasUnknown = hasUnknown || a.Return(name) == nil
	}
	for _, ret := range a.Returns {
		// A return that may be null may be left out too, unless another key could be its misspelling.
		raw, present := r.Returns[ret.Name]
		if !present && (ret.Many || hasUnknown) {
			return guard.Receipt{}, missing("returns." + ret.Name)
		}
		if got.Returns[ret.Name], err = readReturn(p, ret, raw); err != nil {
			return guard.Receipt{}, err
		}
	}
	return got, nil
}

func readReturn(p *policy.Policy, ret *policy.Return, raw any) (_ any, err error) {
	key := "returns." + ret.Name
	items, isList := raw.([]any)
	switch {
	case ret.Record == "":
		return readValue(key, ret.Type, raw)
	case !ret.Many && raw == nil:
		return nil, nil
	case !ret.Many:
		return readParts(key, p.Record(ret.Record), raw)
	case !isList && raw != nil:
		return nil, fmt.Errorf("%s is not a list", key)
	}
	records := make([]value.Parts, len(items))
	for i, item := range items {
		if records[i], err = readParts(key, p.Record(ret.Record), item); err != nil {
			return nil, err
		}
	}
	return records, nil
}
