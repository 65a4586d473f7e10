package golang

import (
	"github.com/dave/jennifer/jen"

	"disclosegen/spec"
)

// names writes the exported constants.
func (g *generator) names(f *jen.File) {
	declare(f, commentf("Fingerprint identifies the policy. The decision log and the review carry it too."),
		jen.Const().Id("Fingerprint").Op("=").Add(text(g.policy.Fingerprint)))

	enumerate(f, commentf("The tiers, weakest first."), "Tier", 0,
		each(g.Tiers, func(t *spec.Tier) jen.Code { return id(t.GoConst()) }))
	enumerate(f, commentf("The stages, in the order in which a call reaches them."), "Stage", 1,
		each(g.Stages, func(s *spec.Stage) jen.Code {
			return commentf("%s is reached %s.", s.GoConst(), reachedWhen(s)).about(s.Node).over(id(s.GoConst()))
		}))
	enumerate(f, commentf("The factors."), "Factor", 1,
		each(g.Factors, func(factor *spec.Factor) jen.Code {
			return factorDoc(factor).over(id(factor.GoConst()))
		}))
	g.declines(f)

	declare(f, commentf("ParseTier reads a tier's name, ignoring case and surrounding space. Any other text is the weakest tier."),
		jen.Func().Id("ParseTier").Params(id("text").String()).Id("Tier").Block(
			jen.Return(id("tables").Dot("parseTier").Call(id("text")))))
	for _, kind := range []struct{ receiver, name, lookup string }{
		{"t", "Tier", "tierName"}, {"s", "Stage", "stageName"}, {"f", "Factor", "factorName"},
	} {
		declare(f, commentf("String returns the name in the spec."),
			method(kind.receiver, kind.name, "String").Params().String().Block(
				jen.Return(id("tables").Dot(kind.lookup).Call(id(kind.receiver)))))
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

func reachedWhen(s *spec.Stage) string {
	switch s.On {
	case spec.OnLookup:
		return "when the calling number matches a customer"
	case spec.OnConfirmation:
		return "when the caller says that they are that customer"
	}
	return "when the call holds [" + s.Tier.GoConst() + "]"
}

func factorDoc(f *spec.Factor) comment {
	doc := f.GoConst() + " grants [" + f.Grants.GoConst() + "]"
	if f.PerAction {
		doc += " to one request"
	}
	if f.Needs.Rank > 0 {
		doc += ", and may be tried from [" + f.Needs.GoConst() + "]"
	}
	return comment{doc + "."}.about(f.Node)
}

func (g *generator) declines(f *jen.File) {
	var consts []jen.Code
	seen := map[string]bool{}
	for _, a := range g.Actions {
		for _, d := range a.Declines {
			if !seen[d.Name] {
				seen[d.Name] = true
				consts = append(consts, notes(d.Node).over(id(d.GoConst()).Id("Decline").Op("=").Add(text(d.Name))))
			}
		}
	}
	if len(consts) > 0 {
		declare(f, commentf("The ways in which a [Backend] may say no. Return one as an action's error."), jen.Const().Defs(consts...))
	}
}
