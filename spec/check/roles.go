package check

import (
	"slices"

	"disclosegen/guard/policy"
	"disclosegen/spec"
)

// isKnown reports whether each of the roles could be read.
func isKnown(roles policy.Roles) bool { return !slices.Contains(roles, "") }

// lacking returns a role that users has and allowed does not, or "".
func lacking(allowed, users policy.Roles) string {
	if users == nil {
		users = policy.Roles{policy.Self}
	}
	for _, role := range users {
		if isKnown(allowed) && isKnown(users) && !allowed.Allow(role) {
			return role
		}
	}
	return ""
}

// checkFieldRoles checks a field that is given, at a path, to callers in some roles.
func (c *checker) checkFieldRoles(f *policy.Field, users policy.Roles, at path) {
	if role := lacking(f.Roles, users); role != "" && f.InProfile() {
		c.report(spec.RuleRoleMismatch, at, "uses %s, which the role %s may not hear; add %[2]q to fields.%[1]s.roles, or take it out of here", f.Name, role)
	}
}

func (c *checker) checkRecordRoles(a *policy.Action, record string, at path) {
	if r := c.Record(record); r != nil {
		if role := lacking(r.Roles, a.Roles); role != "" {
			c.report(spec.RuleRoleMismatch, at, "is %s, which the role %s may not use, though it may do the action; add %[2]q to records.%[1]s.roles, or list the action's roles without it", r.Name, role)
		}
	}
}

func (c *checker) checkRoles() {
	var used policy.Roles
	for _, f := range c.Fields {
		used = append(used, f.Roles...)
		switch at := (path{"fields", f.Name, "roles"}); {
		case f.Roles == nil || !isKnown(f.Roles) || !hasStages(f):
		case !f.InProfile():
			c.report(spec.RuleNoEffect, at, "has no effect, because the field is about the call, not a customer; remove it")
		case !f.Roles.Allow(policy.Self) && f.Memory != policy.Never:
			c.report(spec.RuleRoleMismatch, at, `leaves out "self", but memory holds only the caller's own fields; add "self", or remove memory`)
		}
	}
	for _, a := range c.Actions {
		used = append(used, a.Roles...)
		if a.Protective && !a.Roles.Allow(policy.Self) {
			continue // reported as not protective
		}
		for _, in := range a.Inputs {
			c.checkRecordRoles(a, in.Record, actionPath(a, "inputs", in.Name, "record"))
		}
		for _, r := range a.Returns {
			c.checkRecordRoles(a, r.Record, actionPath(a, "returns", r.Name, "record"))
		}
	}
	for _, role := range c.Roles {
		if isKnown(used) && !slices.Contains(used, role.Name) && spec.IsName(role.Name) {
			c.report(spec.RuleNoEffect, path{"roles", role.Name}, `may hear and do nothing; write roles: ["self", %q] on each field, record and action that it is for`, role.Name)
		}
	}
}
