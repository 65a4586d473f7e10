package golang

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"disclosegen/guard/policy"
)

// For an identifier with a part that has a field, the backend lists candidates and the runtime picks among them.

func (g *generator) candidateFields() (fields []*policy.Field) {
	for _, q := range g.Identifier.ComparedParts() {
		if f := g.Field(q.Field); !slices.Contains(fields, f) {
			fields = append(fields, f)
		}
	}
	return fields
}

func (g *generator) candidate(f *jen.File) {
	members := each(g.candidateFields(), func(field *policy.Field) jen.Code { return id(goName(field.Name)).Add(goType(field.Type, true)) })
	declare(f, commentf("Candidate is a customer who has the parts of an [Identifier]. The guard compares these fields with what the caller said. It prints redacted."),
		jen.Type().Id("Candidate").Struct(append([]jen.Code{id("guardRedacted"), id("Customer").Id("CustomerID")}, members...)...))
}

func candidatesSignature() (comment, jen.Code) {
	doc := commentf("ByIdentifier returns every customer who has these parts. The guard picks the one whose fields match "+
		"what the caller said. If none does, or several do, or there are more than %d, nobody is found.", policy.MaxCandidates)
	return doc, id("ByIdentifier").Params(ctxParam(), id("identifier").Id("Identifier")).Params(id("[]Candidate"), jen.Error())
}

// findCandidates is the body of the adapter's Candidates.
func (g *generator) findCandidates() []jen.Code {
	return []jen.Code{
		id("found, err :=").Add(team("ByIdentifier", g.typedIdentifier())),
		id("candidates :=").Make(jen.Index().Add(g.inGuard("Candidate")), id("len(found)")),
		jen.For(id("i, one := range found")).Block(
			id("candidates[i] =").Add(g.inGuard("Candidate")).Values(id("Customer: string(one.Customer), Fields: one.guardField")),
		),
		jen.Return(id("candidates, err")),
	}
}
