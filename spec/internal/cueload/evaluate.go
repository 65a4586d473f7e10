package cueload

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/build"
	"cuelang.org/go/cue/cuecontext"
	"cuelang.org/go/cue/errors"

	"disclosegen/spec"
)

// evaluate is the work of Files.Evaluate, in the child process.
func evaluate(sources []source, dir string) (*Value, spec.Findings) {
	files, findings := parseAll(sources)
	if findings != nil {
		return nil, findings
	}
	written := outlineOf(files)
	inst, err := instance(sources, files, dir)
	if err != nil {
		return nil, loadFindings(err, written.pos)
	}
	return evaluateInstance(inst, written)
}

func instance(sources []source, files []*ast.File, dir string) (*build.Instance, error) {
	if sources[0].OnDisk && inModule(filepath.Dir(sources[0].Name)) {
		return loadPackage(files, dir)
	}
	inst := build.NewContext().NewInstance("", nil)
	for _, file := range files {
		if err := inst.AddSyntax(file); err != nil {
			return nil, err
		}
	}
	return inst, nil
}

// evaluator turns CUE's values into plain ones, and its errors into findings.
type evaluator struct {
	mainFile         spec.Pos // where a finding goes that has no better place
	files            []*ast.File
	findings         spec.Findings
	values, textSize int
	overrun          *spec.Finding

	explained map[string]bool         // paths whose errors have been reported
	fieldAt   map[spec.Pos]*ast.Field // built on the first error
	mentioned map[string]bool         // hidden labels that something refers to
	// patched is set if unknown references were replaced by _, which explains
	// any value that is left open.
	patched bool
}

func evaluateInstance(inst *build.Instance, written *outline) (*Value, spec.Findings) {
	e := &evaluator{mainFile: written.pos, files: inst.Files, explained: map[string]bool{}}
	v := cuecontext.New().BuildInstance(inst)
	problems := errors.Errors(v.Err())
	if i := slices.IndexFunc(problems, isAboutImport); i >= 0 {
		return nil, loadFindings(problems[i], written.pos)
	}
	if e.patchReferences(problems) {
		v = cuecontext.New().BuildInstance(&build.Instance{
			Files: inst.Files, PkgName: inst.PkgName, Imports: inst.Imports, Dir: inst.Dir, Root: inst.Root,
		})
	}
	root := &Value{Pos: written.pos}
	e.fill(root, v, written, 0)
	if e.overrun != nil {
		return nil, spec.Findings{*e.overrun}
	}
	// This finds what is wrong with hidden values, which may be assertions.
	e.explain(errors.Errors(v.Validate()), v, root)
	if root.Kind == Broken {
		return nil, e.findings
	}
	return root, e.findings
}

// fill copies v to out. written is the same value in the outline, or nil.
func (e *evaluator) fill(out *Value, v cue.Value, written *outline, depth int) {
	e.values++
	if depth > maxDepth {
		e.overrun = new(nestingLimit(out.Pos))
	} else if e.values > maxValues || e.textSize > maxAllText {
		e.overrun = new(spec.RuleLimit.At(out.Pos, "the spec evaluates to more than the limit of %d values or %d MiB of text", maxValues, maxAllText>>20))
	}
	if e.overrun != nil {
		return
	}
	v, _ = v.Default()
	switch v.Kind() {
	case cue.StructKind:
		out.Kind = Block
		e.fillMembers(out, v, written, depth)
	case cue.ListKind:
		out.Kind = List
		e.fillMembers(out, v, written, depth)
	case cue.StringKind:
		out.Kind = Text
		out.Text, _ = v.String()
		e.textSize += len(out.Text)
	case cue.IntKind, cue.FloatKind:
		out.Kind, out.Text = Number, asJSON(v)
	case cue.BoolKind:
		out.Kind, out.Text = Bool, asJSON(v)
	case cue.NullKind:
		out.Kind, out.Text = Other, "null"
	case cue.BytesKind:
		out.Kind, out.Text = Other, "in single quotes"
	default:
		e.fillFailed(out, v, written, depth)
	}
}

func asJSON(v cue.Value) string {
	text, _ := v.MarshalJSON() // cannot fail for a number or a bool
	return string(text)
}

// fillFailed saves what it can of a value that CUE could not work out. A block
// fails with any of its members, and the others are still worth checking.
func (e *evaluator) fillFailed(out *Value, v cue.Value, written *outline, depth int) {
	err := v.Err()
	if err == nil {
		e.reportOpen(out, v)
		return
	}
	problems := errors.Errors(err)
	own := slices.ContainsFunc(problems, func(problem errors.Error) bool {
		// The error of _|_ takes on the path of every block around it.
		return concerns(problem, v) && !strings.HasPrefix(message(problem), explicitError)
	})
	for it, _ := v.Fields(cue.Hidden(true)); !own && it.Next(); {
		if it.Value().Err() != nil {
			out.Kind = Block
			if it.Selector().Type() == cue.IndexLabel {
				out.Kind = List
			}
			e.fillMembers(out, v, written, depth)
			return
		}
	}
	e.explain(problems, v, out)
}

func (e *evaluator) fillMembers(out *Value, v cue.Value, written *outline, depth int) {
	for it, _ := v.Fields(cue.Hidden(true)); it.Next() && e.overrun == nil; {
		item, selector := &Value{Parent: out}, it.Selector()
		switch selector.LabelType() {
		case cue.StringLabel:
			item.Key = selector.Unquoted()
		case cue.IndexLabel:
			item.Key = strconv.Itoa(selector.Index() + 1)
		default:
			item.Key, item.Pos = selector.String(), position(it.Value().Pos())
			item.Used = e.isMentioned(item.Key)
			out.Hidden = append(out.Hidden, item)
			continue
		}
		member := written.find(item.Key)
		if member != nil {
			item.Pos = member.pos
		} else if item.Pos = position(it.Value().Pos()); item.Pos.File == "" {
			item.Pos = out.Pos
		}
		out.Items = append(out.Items, item)
		e.fill(item, it.Value(), member, depth+1)
	}
}

// isMentioned reports whether a hidden label appears anywhere but before a colon.
func (e *evaluator) isMentioned(label string) bool {
	if e.mentioned == nil {
		e.mentioned = map[string]bool{}
		labels := map[ast.Node]bool{}
		e.walk(func(n ast.Node) bool {
			if field, ok := n.(*ast.Field); ok {
				labels[field.Label] = true
			} else if ident, ok := n.(*ast.Ident); ok && !labels[n] {
				e.mentioned[ident.Name] = true
			}
			return true
		}, nil)
	}
	return e.mentioned[label]
}

func (e *evaluator) walk(before func(ast.Node) bool, after func(ast.Node)) {
	for _, file := range e.files {
		ast.Walk(file, before, after)
	}
}
