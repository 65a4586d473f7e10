package cueload

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/errors"
	"cuelang.org/go/cue/format"

	"disclosegen/internal/prose"
	"disclosegen/spec"
)

const explicitError = "explicit error"

func isAboutImport(problem errors.Error) bool {
	wording, _ := problem.Msg()
	return strings.Contains(wording, "import")
}

// patchReferences reports each word that refers to nothing, which is usually a
// text without its quotes. It replaces the word by _, because CUE evaluates
// nothing while one remains, and reports whether it did.
func (e *evaluator) patchReferences(problems []errors.Error) bool {
	unknown := map[spec.Pos]bool{}
	for _, problem := range problems {
		if wording, _ := problem.Msg(); wording == "reference %q not found" {
			unknown[position(problem.Position())] = true
		}
	}
	if len(unknown) == 0 {
		return false
	}
	e.walk(func(n ast.Node) bool {
		if ident, ok := n.(*ast.Ident); ok && unknown[position(ident.Pos())] {
			e.findings = append(e.findings, spec.RuleSyntax.At(position(ident.Pos()), "%s refers to nothing; %s", prose.Shorten(ident.Name), adviseOnWord(ident.Name)))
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
	return "if it is a name or a text, put it in quotes: " + prose.Quote(word)
}

// reportOpen reports a type or a choice where one value belongs.
func (e *evaluator) reportOpen(out *Value, v cue.Value) {
	if e.patched {
		return
	}
	open := oneLine(fmt.Sprint(v), prose.MaxQuoted)
	advice := "write one value"
	if open == "_" {
		e.findings = append(e.findings, spec.RuleSchema.At(out.Pos, "%s has no value, or depends on itself; %s", out.Path(), advice))
		return
	}
	if out.Key == "type" && spec.IsName(open) {
		advice = "write the type in quotes, such as " + prose.Quote(strings.NewReplacer("string", "text", "float", "decimal", "number", "decimal").Replace(open))
	}
	pos := out.Pos
	if out.Parent != nil && out.Parent.Parent != nil && pos.File != out.Parent.Pos.File {
		pos, advice = out.Parent.Pos, fmt.Sprintf("%s, as %s asks", advice, out.Pos)
	}
	e.findings = append(e.findings, spec.RuleSchema.At(pos, "%s has no value, only the condition %s; %s", out.Path(), open, advice))
}

// concerns reports whether a problem is with v itself, not with a member of it
// or with something that it refers to.
func concerns(problem errors.Error, v cue.Value) bool {
	return slices.EqualFunc(problem.Path(), v.Path().Selectors(), func(label string, selector cue.Selector) bool {
		return label == selector.String()
	})
}

// explain makes one finding of all the problems at each path, which were met
// while reading v into at.
func (e *evaluator) explain(problems []errors.Error, v cue.Value, at *Value) {
	var paths []string
	byPath := map[string][]errors.Error{}
	for _, problem := range problems {
		path := strings.Join(problem.Path(), ".")
		if byPath[path] == nil {
			paths = append(paths, path)
		}
		byPath[path] = append(byPath[path], problem)
	}
	for _, path := range paths {
		if e.isExplained(path) {
			continue
		}
		e.explained[path] = true
		if path == "" || concerns(byPath[path][0], v) {
			e.explainAt(byPath[path], at)
		} else {
			e.explainAt(byPath[path], &Value{Key: path, Parent: &Value{}})
		}
	}
}

// isExplained reports whether path, or a value that holds it, has its finding.
func (e *evaluator) isExplained(path string) bool {
	for i, c := range path {
		if c == '.' && e.explained[path[:i]] {
			return true
		}
	}
	return e.explained[path] || path == "" && len(e.findings) > 0
}

// explainAt reports the problems of one value, whose position may be unknown.
func (e *evaluator) explainAt(problems []errors.Error, at *Value) {
	sites := e.sites(problems, at.Pos)
	// The count of failed choices that heads CUE's list says nothing to a reader.
	cause := "it fits none of the allowed choices"
	if i := slices.IndexFunc(problems, func(p errors.Error) bool { return !strings.Contains(message(p), "disjunction") }); i >= 0 {
		cause = message(problems[i])
	}
	var places []spec.Pos
	for _, site := range sites {
		places = append(places, position(site.Pos()))
	}
	places = slices.Compact(slices.DeleteFunc(append([]spec.Pos{at.Pos}, places...), func(pos spec.Pos) bool { return pos.Line == 0 }))
	if len(places) == 0 {
		places = []spec.Pos{cmp.Or(position(problems[0].Position()), e.mainFile)}
	}
	report := func(pos spec.Pos, format string, args ...any) {
		e.findings = append(e.findings, spec.RuleSchema.At(pos, format, args...))
	}
	is := func(prefix string) bool { return strings.HasPrefix(cause, prefix) }
	switch {
	case strings.Contains(cause, "exceeds limit"):
		e.findings = append(e.findings, spec.RuleLimit.At(places[0], "%s is too large to evaluate: %s", at.Path(), cause))
	case is("field is required") && at.Pos.Line > 0:
		report(at.Parent.Pos, "%s has no %s, which %s requires; add it", at.Parent.Path(), prose.Shorten(at.Key), at.Pos)
	case len(sites) > 1 && (is("conflicting values") || is("invalid value") || is("incompatible")):
		report(position(sites[0].Pos()), "%s is %s here, which disagrees with %s at %s; both apply, so change the one that is wrong",
			at.Path(), sourceOf(sites[0]), sourceOf(sites[1]), position(sites[1].Pos()))
	case e.patched && !is("conflicting values"):
	case is(explicitError) && len(places) > 1:
		report(places[0], "%s is forbidden by %s; remove it, or have that assertion changed", at.Path(), places[1])
	case len(places) > 1:
		report(places[0], "%s is not accepted: %s; see %s", at.Path(), cause, places[1])
	default:
		report(places[0], "%s is not accepted: %s", at.Path(), cause)
	}
}

// sites returns the declarations that the problems involve: first the one at
// own, if any, and the innermost before those that only enclose or import them.
func (e *evaluator) sites(problems []errors.Error, own spec.Pos) []*ast.Field {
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

func (e *evaluator) fieldAround(pos spec.Pos) *ast.Field {
	if e.fieldAt == nil {
		e.fieldAt = map[spec.Pos]*ast.Field{}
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
	return oneLine(string(text), prose.MaxQuoted)
}
