package golang

import (
	"github.com/dave/jennifer/jen"

	"disclosegen/guard/policy"
)

// The types for an identifier with parts, and for a factor with several questions.

func (g *generator) identifierType() string {
	if len(g.Identifier.Parts) > 0 {
		return "Identifier"
	}
	return "string"
}

func (g *generator) identifier(f *jen.File) {
	if len(g.Identifier.Parts) > 0 {
		declare(f, commentf("Identifier is who a caller says they are. Every part is set. It prints redacted.").about(g.Identifier.Notes),
			questionsStruct("Identifier", g.Identifier.ExactParts(), answerType))
	}
	if g.Identifier.Compared() {
		g.candidate(f)
	}
}

func answerType(q *policy.Question) jen.Code { return goType(q.Type, true) }

func questionsStruct(name string, questions []*policy.Question, typeOf func(*policy.Question) jen.Code) jen.Code {
	members := each(questions, func(q *policy.Question) jen.Code { return notes(q.Notes).over(id(goName(q.Name)).Add(typeOf(q))) })
	return jen.Type().Id(name).Struct(append([]jen.Code{id("guardRedacted")}, members...)...)
}

// typedIdentifier is the adapter's identifier as the backend takes it.
func (g *generator) typedIdentifier() jen.Code {
	if len(g.Identifier.Parts) == 0 {
		return id(`identifier[""]`)
	}
	var parts cells
	for _, q := range g.Identifier.ExactParts() {
		parts = parts.with(goName(q.Name), g.fromText(q.Type, id("identifier").Index(text(q.Name))))
	}
	return id("Identifier").Add(rows(parts...))
}

func (g *generator) answers(f *jen.File, factor *policy.Factor) {
	given, onFile := answersType(factor), onFileType(factor)
	declare(f, commentf("%s holds the answers to [%s], of which at least %d are given.", given, factorConst(factor), factor.Needed()),
		questionsStruct(given, factor.Of, func(*policy.Question) jen.Code { return id("OptionalSecret") }))
	declare(f, commentf("%s holds a customer's right answers. Nothing matches one that is left empty. It prints redacted.", onFile),
		questionsStruct(onFile, factor.Of, answerType))
	args := []jen.Code{id(factorConst(factor)), id("[]OptionalSecret").Values(each(factor.Of, func(q *policy.Question) jen.Code { return id("a." + goName(q.Name)) })...)}
	args = append(args, each(factor.Of, func(q *policy.Question) jen.Code { return g.asText(q.Type, "right."+goName(q.Name)) })...)
	declare(f, commentf("Match reports whether enough answers were given, and every one of those is right."),
		method("a", given, "Match").Params(id("right").Id(onFile)).Bool().Block(jen.Return(id("guardMatch").Call(args...))))
}

// typedAnswers is the adapter's answer, or its challenge's answers, as the backend takes them.
func typedAnswers(f *policy.Factor) jen.Code {
	if !hasQuestions(f) {
		return id("Secret{secret: answer}")
	}
	var members cells
	for _, q := range f.Of {
		members = members.with(goName(q.Name), id("OptionalSecret{secret: c.Answers["+quote(q.Name)+"]}"))
	}
	return id(answersType(f)).Add(rows(members...))
}
