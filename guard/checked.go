package guard

import (
	"disclosegen/guard/policy"
	"disclosegen/guard/value"
)

// A backend's value that does not fit its type is an error. If it were passed on, it would
// match no rule, and so turn the rule off.

func misfit(what string, form policy.Form) error {
	return SafeError(what + " is not " + form.Describe())
}

func checkRecords(r *policy.Record, held []policy.OnFile) error {
	for _, one := range held {
		if err := checkParts(r, one.Parts); err != nil {
			return err
		}
	}
	return nil
}

func checkReturns(p *policy.Policy, a *policy.Action, receipt Receipt) error {
	if receipt.Decline != "" {
		return nil
	}
	for _, ret := range a.Returns {
		if err := checkReturn(p, ret, receipt.Returns[ret.Name]); err != nil {
			return err
		}
	}
	return nil
}

func checkReturn(p *policy.Policy, ret *policy.Return, v any) error {
	if ret.Record == "" {
		if value.IsInvalid(ret.FitHeld(v)) {
			return misfit("the return "+ret.Name, ret.Form)
		}
		return nil
	}
	for _, parts := range append([]value.Parts{value.PartsOf(v)}, value.As[[]value.Parts](v)...) {
		if err := checkParts(p.Record(ret.Record), parts); err != nil {
			return err
		}
	}
	return nil
}

// checkParts passes over a part that is blank, since any rule that tests one holds.
func checkParts(r *policy.Record, parts value.Parts) error {
	for i, part := range parts[:min(len(parts), len(r.Parts))] {
		form := r.Form(i)
		if !form.Typed() || value.Blank(part) {
			continue
		}
		if v := form.Value(part); v == nil || value.IsInvalid(form.FitHeld(v)) {
			return misfit("the part "+r.Name+"."+r.Parts[i], form)
		}
	}
	return nil
}

// fieldOf returns a field's value in its written form, or nil. One that does not fit fails the request.
func (c *Call) fieldOf(fields Fields, f *policy.Field) any {
	if fields == nil {
		return nil
	}
	v := f.FitHeld(fields(f.Name))
	if value.IsInvalid(v) {
		c.fail(&backendError{"reading a field", misfit(f.Name, f.Form)})
		return nil
	}
	return v
}
