package golang

import (
	"github.com/dave/jennifer/jen"

	"disclosegen/guard/policy"
)

// constants writes the exported constants.
func (g *generator) constants(f *jen.File) {
	declare(f, commentf("Fingerprint identifies the policy. The decision log and the review carry it too."),
		jen.Const().Id("Fingerprint").Op("=").Add(text(g.Fingerprint)))

	enumerate(f, commentf("The tiers, weakest first."), "Tier", 0,
		each(g.Tiers, func(t string) jen.Code { return id(tierConst(t)) }))
	enumerate(f, commentf("The stages, in the order in which a call reaches them."), "Stage", 1,
		each(g.Stages[1:], func(s *policy.Stage) jen.Code {
			return commentf("%s is reached %s.", stageConst(s), g.reachedWhen(s)).about(s.Notes).over(id(stageConst(s)))
		}))
	enumerate(f, commentf("The factors."), "Factor", 1,
		each(g.Factors, func(factor *policy.Factor) jen.Code { return g.factorDoc(factor).over(id(factorConst(factor))) }))
	g.declines(f)
	if len(g.Roles) > 0 {
		declare(f, commentf("The ways in which a caller may act for someone else."), jen.Const().Defs(each(g.Roles, func(r *policy.Role) jen.Code {
			return notes(r.Notes).over(id(roleConst(r)).Id("Role").Op("=").Add(text(r.Name)))
		})...))
	}
	if g.Handoff != nil {
		declare(f, commentf("HandoffTo is where a caller is put through after [Call.HandOff].").about(g.Handoff.Notes),
			jen.Const().Id("HandoffTo").Op("=").Add(text(g.Handoff.To)))
	}
}

// enumerate declares names as consecutive constants, from first.
func enumerate(f *jen.File, doc comment, typeName string, first int, names []jen.Code) {
	if len(names) == 0 {
		return
	}
	head := jen.Add(names[0]).Id(typeName).Op("=").Iota()
	if first > 0 {
		head.Op("+").Lit(first)
	}
	names[0] = head
	declare(f, doc, jen.Const().Defs(names...))
}

func (g *generator) reachedWhen(s *policy.Stage) string {
	switch s.On {
	case policy.OnLookup:
		return "when the calling number matches a customer"
	case policy.OnConfirmation:
		return "when the caller says that they are that customer"
	}
	return "when the call holds [" + g.tierConst(s.Tier) + "]"
}

func (g *generator) factorDoc(f *policy.Factor) comment {
	doc := factorConst(f) + " grants [" + g.tierConst(f.Grants) + "]"
	if f.PerAction {
		doc += " to one request"
	}
	if f.Needs > 0 {
		doc += ", and may be tried from [" + g.tierConst(f.Needs) + "]"
	}
	return comment{doc + "."}.about(f.Notes)
}

func (g *generator) declines(f *jen.File) {
	var consts []jen.Code
	seen := map[string]bool{}
	for _, a := range g.Actions {
		for _, d := range a.Declines {
			if !seen[d.Name] {
				seen[d.Name] = true
				consts = append(consts, notes(d.Notes).over(id(declineConst(d)).Id("Decline").Op("=").Add(text(d.Name))))
			}
		}
	}
	if len(consts) > 0 {
		declare(f, commentf("The ways in which a [Backend] may say no. Return one as an action's error."), jen.Const().Defs(consts...))
	}
}
