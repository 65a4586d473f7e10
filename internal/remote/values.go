package remote

import (
	"errors"
	"fmt"
	"time"

	"disclosegen/templates/guard"
	"disclosegen/templates/guard/policy"
	"disclosegen/templates/guard/value"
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
		if !present {
			return nil, missing(key + "." + name)
		}
		v, err := readValue(key+"."+name, policy.TypeText, part)
		if err != nil {
			return nil, err
		}
		parts[i] = value.As[string](v)
	}
	return parts, nil
}

func writeParts(names []string, parts value.Parts) object {
	written := object{}
	for i, name := range names {
		written[name] = parts[i]
	}
	return written
}

type receipt struct {
	Reference string `json:"reference"`
	Returns   object `json:"returns"`
	Decline   string `json:"decline"`
}

func (r receipt) read(_ *policy.Policy, a *policy.Action) (got guard.Receipt, err error) {
	switch {
	case r.Decline != "" && r.Reference != "":
		return got, errors.New("the reply has both a decline and a reference")
	case r.Decline != "":
		return guard.Receipt{Decline: r.Decline}, nil
	case a.Irreversible && value.Blank(r.Reference):
		return got, missing("reference")
	case len(a.Returns) > 0 && r.Returns == nil:
		return got, missing("returns")
	}
	got = guard.Receipt{Reference: r.Reference, Returns: object{}}
	for _, ret := range a.Returns {
		if got.Returns[ret.Name], err = readValue("returns."+ret.Name, ret.Type, r.Returns[ret.Name]); err != nil {
			return guard.Receipt{}, err
		}
	}
	return got, nil
}
