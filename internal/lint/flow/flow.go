// Package flow works out what a Python tool does with memory, the caller and
// the model, by interpreting its syntax tree over sets of possible values.
// Nothing of the project is run.
package flow

import (
	"maps"
	"slices"
	"strings"

	"disclosegen/internal/lint/project"
	"disclosegen/internal/lint/python"
	"disclosegen/spec"
)

// Kind is a kind of Effect.
type Kind int

// The kinds of effect, with what Effect.Name holds.
const (
	Writes  Kind = iota // a memory key, or "" if it cannot be worked out
	Says                // nothing
	Returns             // the key under which the model gets the data, or ""
	Starts              // a skill
	Escapes             // code outside the project that is given the context
	GivesUp             // nothing: the code is past the limits
)

// Effect is something that a tool may do.
type Effect struct {
	Kind  Kind
	Name  string
	Data  Data
	Pos   spec.Pos
	Calls []project.Name // of the project's functions, that lead to Pos, outermost first
}

// Function is a tool or a hook.
type Function struct {
	Name       string
	Skill      string     // of a tool: whose folder has it, or "" if it is shared
	Header     []spec.Pos // its def, then its decorators
	Parameters []project.Name

	value   value
	context string // the parameter that takes it
}

// Memory returns what a tool gets when it reads a key. If it is nil, memory could hold anything.
type Memory func(key string) Data

// Program is the Python code of a project.
type Program struct {
	Tools, Hooks []*Function

	files    []*project.PythonFile
	modules  map[string]*module // by dotted name
	followed map[*python.Node]bool
	gaveUp   int      // runs that went past the limits
	loading  []Effect // the modules that are past the limits
}

// New finds the tools and hooks that Rasa would load from the files.
func New(files []*project.PythonFile) *Program {
	p := &Program{files: files, modules: map[string]*module{}, followed: map[*python.Node]bool{}}
	for _, file := range files {
		p.addModule(file)
	}
	for _, file := range files {
		skill, hasTools := file.ToolsOf()
		if !hasTools && !file.HasHooks() {
			continue
		}
		globals := p.load(p.modules[moduleName(file.Path)]).vars
		for _, name := range slices.Sorted(maps.Keys(globals)) {
			switch f, mark := describe(name, globals[name]); {
			case mark == "tool" && hasTools:
				f.Skill = skill
				p.Tools = append(p.Tools, f)
			case strings.HasPrefix(mark, "modify_") && file.HasHooks() && f.Header[0].File == file.Name: // Rasa skips an imported hook
				p.Hooks = append(p.Hooks, f)
			}
		}
	}
	return p
}

// describe returns a global as a Function, with the name of the Rasa decorator on it, if any.
func describe(name string, v value) (*Function, string) {
	for _, a := range v.atoms {
		fn, ok := a.(*function)
		if !ok || fn.mark == "" {
			continue
		}
		f := &Function{Name: name, Header: []spec.Pos{fn.scope.pos(fn.node)}, value: v, context: "context"}
		for _, decorator := range fn.node.All("decorator_list") {
			f.Header = append(f.Header, fn.scope.pos(decorator))
		}
		for _, param := range fn.node.Child("args").Children {
			switch {
			case param.Kind != "arg":
			case isContext(param):
				f.context = param.Text
			default:
				f.Parameters = append(f.Parameters, project.Name{Text: param.Text, Pos: fn.scope.pos(param)})
			}
		}
		return f, fn.mark
	}
	return nil, ""
}

// Run returns what a call of f by Rasa may do. The model fills the parameters that a step does not.
func (p *Program) Run(f *Function, parameters map[string]project.Literal, memory Memory) []Effect {
	r := p.newRun(f.Header[0])
	r.memory = memory
	args := arguments{}
	args.named.put(text(f.context), of(contextHandle))
	for _, param := range f.Parameters {
		args.named.put(text(param.Text), r.parameter(parameters[param.Text]))
	}
	effects := r.effectsOf(func() { r.returned(r.call(f.value, args, f.Header[0]), f.Header[0]) })
	for i := range effects {
		if e := &effects[i]; len(e.Calls) > 0 && e.Calls[0].Pos == f.Header[0] {
			e.Calls = e.Calls[1:] // Rasa's own call
		}
	}
	return effects
}

// Unreached returns the effects of the code that no Run has followed so far.
func (p *Program) Unreached() []Effect {
	var effects []Effect
	for _, file := range p.files {
		if file.Tree == nil || !file.Packaged() {
			continue
		}
		globals := p.load(p.modules[moduleName(file.Path)])
		file.Tree.Walk(func(def *python.Node) {
			if strings.HasSuffix(def.Kind, "FunctionDef") {
				effects = append(effects, p.unreachedIn(&function{node: def, scope: globals})...)
			}
		})
	}
	return append(effects, p.loading...)
}

func (p *Program) unreachedIn(fn *function) []Effect {
	missed := map[spec.Pos]bool{}
	fn.node.Walk(func(n *python.Node) {
		if n.Kind == "Call" && !p.followed[n] {
			missed[fn.scope.pos(n)] = true
		}
	})
	if len(missed) == 0 {
		return nil
	}
	r := p.newRun(fn.scope.pos(fn.node))
	r.everyBranch, r.reserve = true, r.budget-r.budget/1000
	effects := r.effectsOf(func() { r.callFunction(fn, arguments{rest: opaque(Data{})}, r.start) })
	return slices.DeleteFunc(effects, func(e Effect) bool {
		return e.Kind != GivesUp && !missed[e.Pos] && !slices.ContainsFunc(e.Calls, func(c project.Name) bool { return missed[c.Pos] })
	})
}
