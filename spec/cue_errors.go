package spec

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/errors"
	"cuelang.org/go/cue/format"
)

// patchReferences reports each word that refers to nothing, which is usually a
// text without its quotes. It replaces the word by _, because CUE evaluates
// nothing while one remains, and reports whether it did.
func (e *evaluator) patchReferences(err error) bool {
	unknown := map[Pos]bool{}
	for _, problem := range errors.Errors(err) {
		if wording, _ := problem.Msg(); wording == "reference %q not found" {
			unknown[position(problem.Position())] = true
		}
	}
	if len(unknown) == 0 {
		return false
	}
	e.walk(func(n ast.Node) bool {
		if ident, ok := n.(*ast.Ident); ok && unknown[position(ident.Pos())] {
			e.findings = append(e.findings, ruleSyntax.At(position(ident.Pos()), "%s refers to nothing; %s", shorten(ident.Name), adviseOnWord(ident.Name)))
			ident.Name, e.patched = "_", true
		}
		return true
	}, nil)
	return e.patched
}

func adviseOnWord(word string) string {
	switch lower := strings.ToLower(word); {
	case isHidden(word):
		return "check the spelling, or define it"
	case lower == "yes" || lower == "true":
		return "write true"
	case lower == "no" || lower == "false":
		return "write false"
	}
	return "if it is a name or a text, put it in quotes: " + quote(word)
}

// reportOpen reports a type or a choice where one value belongs.
func (e *evaluator) reportOpen(out *value, v cue.Value) {
	if e.patched {
		return
	}
	open := shorten(strings.Join(strings.Fields(fmt.Sprint(v)), " "))
	advice := "write one value"
	if out.key == "type" && isName(open) {
		advice = "write the type in quotes, such as " + quote(strings.NewReplacer("string", "text", "float", "decimal", "number", "decimal").Replace(open))
	}
	pos := out.pos
	if out.parent != nil && out.parent.parent != nil && pos.File != out.parent.pos.File {
		pos, advice = out.parent.pos, fmt.Sprintf("%s, as %s asks", advice, out.pos)
	}
	e.findings = append(e.findings, ruleSchema.At(pos, "%s has no value, only the condition %s; %s", out.path(), strings.ReplaceAll(open, `\"`, `"`), advice))
}

// concerns reports whether any of the problems is with v itself, not a member.
func concerns(problems []errors.Error, v cue.Value) bool {
	depth := len(v.Path().Selectors())
	return slices.ContainsFunc(problems, func(problem errors.Error) bool { return len(problem.Path()) == depth })
}

// explain makes one finding of all the problems at each path. They were met
// while reading at, which may only refer to that path.
func (e *evaluator) explain(problems []errors.Error, at *value) {
	var paths []string
	byPath := map[string][]errors.Error{}
	for _, problem := range problems {
		path := strings.Join(problem.Path(), ".")
		if byPath[path] == nil && !e.explained[path] {
			paths = append(paths, path)
		}
		byPath[path] = append(byPath[path], problem)
	}
	for _, path := range paths {
		if !e.followsFromAnother(path) {
			e.explainPath(byPath[path], path, at)
		}
		e.explained[path] = true
	}
}

// followsFromAnother reports whether path is inside a value that has been explained.
func (e *evaluator) followsFromAnother(path string) bool {
	for i, c := range path {
		if c == '.' && e.explained[path[:i]] {
			return true
		}
	}
	return false
}

func (e *evaluator) explainPath(problems []errors.Error, path string, at *value) {
	subject := cmp.Or(shorten(path), at.path())
	if labels := problems[0].Path(); len(labels) > 0 && at.parent != nil && (labels[len(labels)-1] == at.key) {
		subject = at.path()
	}
	// The count of failed choices that heads CUE's list says nothing to a reader.
	problems = slices.DeleteFunc(problems, func(problem errors.Error) bool { return strings.Contains(message(problem), "disjunction") })
	cause := "it fits none of the allowed choices"
	if len(problems) > 0 {
		cause = message(problems[0])
	}
	sites := e.sites(problems, at.pos)
	report := func(pos Pos, format string, args ...any) {
		e.findings = append(e.findings, ruleSchema.At(pos, format, args...))
	}
	switch {
	case strings.Contains(cause, "required but not present") && at.parent != nil:
		report(at.parent.pos, "%s has no %s, which %s requires; add it", at.parent.path(), shorten(at.key), at.pos)
	case len(sites) > 1 && (strings.HasPrefix(cause, "conflicting values") || strings.HasPrefix(cause, "invalid value") || strings.HasPrefix(cause, "incompatible")):
		report(position(sites[0].Pos()), "%s is %s here, but must be %s by %s; both apply, so change the one that is wrong",
			subject, sourceOf(sites[0]), sourceOf(sites[1]), position(sites[1].Pos()))
	case e.patched && !strings.HasPrefix(cause, "conflicting values"):
	case len(sites) > 1:
		report(position(sites[0].Pos()), "%s is not accepted: %s; see %s", subject, cause, position(sites[1].Pos()))
	case len(sites) == 1 && at.parent == nil:
		report(position(sites[0].Pos()), "%s is not accepted: %s", subject, cause)
	case len(sites) == 1 && position(sites[0].Pos()) != at.pos:
		report(at.pos, "%s is not accepted: %s; see %s", subject, cause, position(sites[0].Pos()))
	case at.parent == nil && len(problems) > 0 && problems[0].Position().IsValid():
		report(position(problems[0].Position()), "%s is not accepted: %s", subject, cause)
	default:
		report(at.pos, "%s is not accepted: %s", subject, cause)
	}
}

// sites returns the declarations that the problems involve: first the one at
// own, if any, and the innermost before those that only enclose or import them.
func (e *evaluator) sites(problems []errors.Error, own Pos) []*ast.Field {
	var sites []*ast.Field
	for _, problem := range problems {
		for _, pos := range errors.Positions(problem) {
			if field := e.fieldAround(position(pos)); field != nil && !slices.Contains(sites, field) {
				sites = append(sites, field)
			}
		}
	}
	rank := func(field *ast.Field) int {
		labels := problems[0].Path()
		switch label, _, _ := ast.LabelName(field.Label); {
		case position(field.Pos()) == own:
			return 0
		case len(labels) > 0 && label == labels[len(labels)-1]:
			return 1
		}
		return 2
	}
	slices.SortStableFunc(sites, func(a, b *ast.Field) int { return rank(a) - rank(b) })
	return sites
}

func (e *evaluator) fieldAround(pos Pos) *ast.Field {
	if e.fieldAt == nil {
		e.fieldAt = map[Pos]*ast.Field{}
		open := []*ast.Field{nil}
		e.walk(func(n ast.Node) bool {
			field, ok := n.(*ast.Field)
			if !ok {
				field = open[len(open)-1]
			}
			open = append(open, field)
			// In a: b: 1, the value of a starts where b does, and the deeper one wins.
			e.fieldAt[position(n.Pos())] = field
			return true
		}, func(ast.Node) { open = open[:len(open)-1] })
	}
	return e.fieldAt[pos]
}

func sourceOf(field *ast.Field) string {
	if _, isBlock := field.Value.(*ast.StructLit); isBlock {
		return "a block"
	}
	text, _ := format.Node(field.Value) // it was parsed, so it can be printed
	return clip(strings.Join(strings.Fields(string(text)), " "), maxQuoted)
}
