package spec

import (
	"slices"
	"strconv"
	"strings"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/build"
	"cuelang.org/go/cue/cuecontext"
	"cuelang.org/go/cue/errors"
)

// evaluate returns the spec as plain data, in which whatever CUE could not
// work out is kindBroken and has a finding. It returns nil if nothing is left.
// dir is the folder that was loaded, if a folder was.
func evaluate(sources []source, dir string) (*value, Findings) {
	files, findings := parseAll(sources)
	if findings != nil {
		return nil, findings
	}
	o := outlineOf(files)
	if o.complete && !inModule(dir) {
		return o.root, nil
	}
	inst, err := instance(sources, files, dir)
	if err != nil {
		return nil, loadFindings(err, o.root.pos)
	}
	return evaluateInstance(inst, o)
}

func instance(sources []source, files []*ast.File, dir string) (*build.Instance, error) {
	if needsLoader(sources, files, dir) {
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
	outline          *outline
	files            []*ast.File
	findings         Findings
	values, textSize int
	overrun          *Finding

	explained map[string]bool    // paths whose errors have been reported
	fieldAt   map[Pos]*ast.Field // built on the first error
	mentioned map[string]bool    // hidden labels that something refers to
	// patched is set if unknown references were replaced by _, which explains
	// any value that is left open.
	patched bool
}

func evaluateInstance(inst *build.Instance, o *outline) (*value, Findings) {
	e := &evaluator{outline: o, files: inst.Files, explained: map[string]bool{}}
	v := cuecontext.New().BuildInstance(inst)
	problems := errors.Errors(v.Err())
	if i := slices.IndexFunc(problems, isAboutImport); i >= 0 {
		return nil, loadFindings(problems[i], o.root.pos)
	}
	if e.patchReferences(problems) {
		v = cuecontext.New().BuildInstance(&build.Instance{
			Files: inst.Files, PkgName: inst.PkgName, Imports: inst.Imports, Dir: inst.Dir, Root: inst.Root,
		})
	}
	root := &value{pos: o.root.pos}
	e.fill(root, v, o.root, 0)
	if e.overrun != nil {
		return nil, Findings{*e.overrun}
	}
	// This finds what is wrong with hidden values, which may be assertions.
	e.explain(errors.Errors(v.Validate()), v, root)
	if root.kind == kindBroken {
		return nil, e.findings
	}
	return root, e.findings
}

// fill copies v to out. written is the same value in the outline, or nil.
func (e *evaluator) fill(out *value, v cue.Value, written *value, depth int) {
	if e.values++; depth > maxDepth {
		e.overrun = new(nestingLimit(out.pos))
	} else if e.values > maxValues || e.textSize > maxAllText {
		e.overrun = new(RuleLimit.At(out.pos, "the spec evaluates to more than the limit of %d values or %d MiB of text", maxValues, maxAllText>>20))
	}
	if e.overrun != nil {
		return
	}
	v, _ = v.Default()
	switch v.Kind() {
	case cue.StructKind:
		out.kind = kindBlock
		e.fillMembers(out, v, written, depth)
	case cue.ListKind:
		out.kind = kindList
		e.fillMembers(out, v, written, depth)
	case cue.StringKind:
		out.kind = kindText
		out.text, _ = v.String()
		e.textSize += len(out.text)
	case cue.IntKind, cue.FloatKind:
		out.kind, out.text = kindNumber, asJSON(v)
	case cue.BoolKind:
		out.kind, out.text = kindBool, asJSON(v)
	case cue.NullKind:
		out.kind, out.text = kindOther, "null"
	case cue.BytesKind:
		out.kind, out.text = kindOther, "in single quotes"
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
func (e *evaluator) fillFailed(out *value, v cue.Value, written *value, depth int) {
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
			if out.kind = kindBlock; it.Selector().Type() == cue.IndexLabel {
				out.kind = kindList
			}
			e.fillMembers(out, v, written, depth)
			return
		}
	}
	e.explain(problems, v, out)
}

func (e *evaluator) fillMembers(out *value, v cue.Value, written *value, depth int) {
	for it, _ := v.Fields(cue.Hidden(true)); it.Next() && e.overrun == nil; {
		item, selector := &value{parent: out}, it.Selector()
		switch selector.LabelType() {
		case cue.StringLabel:
			item.key = selector.Unquoted()
		case cue.IndexLabel:
			item.key = strconv.Itoa(selector.Index() + 1)
		default:
			item.key, item.pos = selector.String(), position(it.Value().Pos())
			item.used = e.isMentioned(item.key)
			out.hidden = append(out.hidden, item)
			continue
		}
		member := e.outline.member(written, item.key)
		if member != nil {
			item.pos = member.pos
		} else if item.pos = position(it.Value().Pos()); item.pos.File == "" {
			item.pos = out.pos
		}
		out.items = append(out.items, item)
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
