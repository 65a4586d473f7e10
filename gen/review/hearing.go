package review

import (
	"slices"

	"disclosegen/guard/policy"
	"disclosegen/spec/reach"
)

// newlyHeard tells all that a caller can hear and their base cannot. For someone who acts
// for another, that is what they hear of that person.
func (v *view) newlyHeard(c *caller) []text {
	gains := func(hears func(reach.State) bool) bool {
		return hears(c.State) && (c.base == nil || !hears(c.base.State))
	}
	reaches := func(stage policy.StageID) bool {
		return gains(func(s reach.State) bool { return s.Role == "" && s.Stage >= stage })
	}
	general := []text{when(reaches(v.ServiceFrom), phrase("The name of the service, %", plain(v.Service)))}
	for i, stage := range v.Stages {
		general = append(general, when(stage.Notice != "" && reaches(policy.StageID(i)), phrase("The notice %", v.said(stage.Notice))))
	}
	var fields, results []text
	for _, f := range v.Fields {
		if gains(func(s reach.State) bool { return hearsField(s, f) }) {
			fields = append(fields, phrase("%%", title(fieldLabel(f)), when(f.Unless != nil, plain(", unless withheld"))))
		}
	}
	for _, r := range v.Records {
		if gains(func(s reach.State) bool { return v.hearsLabel(s, r) }) {
			results = append(results, phrase("Each % on file, as %", plain(recordLabel(r.Name)), labelOf(r)))
		}
	}
	for _, a := range v.actions {
		if told := a.told(); len(told) > 0 && gains(func(s reach.State) bool { return a.allows(s, nil) }) {
			results = append(results, phrase("From %: %", a.named(), allOf(told)))
		}
	}
	return present(slices.Concat(general, firstFew(fields, fieldsTitle), firstFew(results, actionsTitle), []text{
		when(gains(v.hearsOfEarlier), plain("When an earlier request was made, and its reference")),
		when(gains(func(s reach.State) bool { return len(s.InRoles(v.Policy)) > 0 }), plain("The names of those whom the customer may act for")),
	}))
}

func hearsField(s reach.State, f *policy.Field) bool {
	return s.Stage >= f.Speak && (f.InProfile() && s.Holds(f.Roles) || !f.InProfile() && s.Role == "")
}

// hearsLabel reports whether some request would read out a record of this kind.
func (v *view) hearsLabel(s reach.State, r *policy.Record) bool {
	return s.Stage >= r.Speak && s.Holds(r.Roles) && slices.ContainsFunc(v.actions, func(a *action) bool {
		offers := slices.ContainsFunc(a.Inputs, func(in *policy.Input) bool { return in.Record == r.Name && a.showsFile(s, in) })
		return offers || slices.ContainsFunc(a.Returns, func(ret *policy.Return) bool { return ret.Record == r.Name }) && a.allows(s, nil)
	})
}

func (v *view) hearsOfEarlier(s reach.State) bool {
	return slices.ContainsFunc(v.actions, func(a *action) bool { return a.Irreversible && !s.Blind(a.Action) && a.allows(s, nil) })
}

// told returns what an action gives back, but for records, which are told by their labels.
func (a *action) told() []text {
	return present(each(a.Returns, func(r *policy.Return) text { return when(r.Record == "", returnLabel(r)) }))
}

// labelOf quotes what a record is called. Its placeholders are its own parts, and never fields.
func labelOf(r *policy.Record) text { return said(policy.Scope{Policy: &policy.Policy{}}, r.Label) }
