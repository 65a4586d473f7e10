package flow

import (
	"path"
	"slices"
	"strings"
	"sync"

	"disclosegen/internal/lint/project"
	"disclosegen/internal/lint/python"
	"disclosegen/spec"
)

// module is a file of the project or, with no file, a folder of them.
type module struct {
	name    string
	file    *project.PythonFile
	globals *scope // nil until it is loaded

	namesMemory func() bool // whether it has an attribute called memory
}

func moduleName(file string) string {
	return strings.ReplaceAll(strings.TrimSuffix(strings.TrimSuffix(file, ".py"), "/__init__"), "/", ".")
}

func (p *Program) addModule(file *project.PythonFile) {
	name := moduleName(file.Path)
	p.modules[name] = &module{name: name, file: file, namesMemory: sync.OnceValue(func() (found bool) {
		file.Tree.Walk(func(n *python.Node) { found = found || n.Kind == "Attribute" && n.Text == "memory" })
		return found
	})}
	for folder := path.Dir(file.Path); folder != "."; folder = path.Dir(folder) {
		if name := moduleName(folder); p.modules[name] == nil {
			p.modules[name] = &module{name: name}
		}
	}
}

// load interprets a module's top level, once.
func (p *Program) load(m *module) *scope {
	if m.globals != nil {
		return m.globals
	}
	m.globals = &scope{module: m, vars: map[string]value{}}
	if m.file != nil && m.file.Tree != nil {
		r := p.newRun(spec.Pos{File: m.file.Name, Line: 1, Column: 1})
		effects := r.effectsOf(func() { r.block(m.file.Tree.Children, m.globals) })
		p.loading = append(p.loading, slices.DeleteFunc(effects, func(e Effect) bool { return e.Kind != GivesUp })...)
	}
	return m.globals
}

// member returns a module's global or submodule.
func (p *Program) member(m *module, name string) value {
	if v, ok := p.load(m).vars[name]; ok {
		return v
	}
	if sub := p.modules[m.name+"."+name]; sub != nil {
		p.load(sub)
		return of(sub)
	}
	if m.file != nil && m.file.Generated {
		return of(generated{})
	}
	return of(external(m.name + "." + name))
}

// find returns what an import in the module from names.
func (p *Program) find(from *module, name string) value {
	folder := path.Dir(from.file.Path)
	absolute := strings.TrimLeft(name, ".")
	for range max(len(name)-len(absolute)-1, 0) {
		folder = path.Dir(folder)
	}
	candidates := []string{moduleName(path.Join(folder, absolute))}
	if absolute == name { // a sibling is found too, by projects that extend sys.path
		candidates = []string{name, "lib." + name, candidates[0]}
	}
	for i, candidate := range candidates {
		if m := p.modules[candidate]; m != nil && m != from && (i == 0 || !isPure(name)) {
			p.load(m)
			return of(m)
		}
	}
	if absolute != name && candidates[0] == from.name {
		return of(from)
	}
	if isPure(name) || isRasa(name) {
		return of(external(name))
	}
	return of(external(name)).with(Data{Origin: LookedUp})
}

func (r *run) importNames(n *python.Node, s *scope) {
	for _, alias := range n.Children {
		var v value
		name := alias.Text
		switch as := alias.Child("asname"); {
		case name == "*":
			r.importAll(r.program.find(s.module, n.Text), s)
			continue
		case n.Kind == "ImportFrom":
			v = r.attribute(r.program.find(s.module, n.Text), name, s.pos(n))
		case as != nil:
			v = r.program.find(s.module, name)
		default:
			name, _, _ = strings.Cut(name, ".")
			v = r.program.find(s.module, name)
		}
		if as := alias.Child("asname"); as != nil {
			name = as.Text
		}
		s.set(name, v)
	}
}

func (r *run) importAll(from value, s *scope) {
	if m, ok := from.atoms[0].(*module); ok {
		for name, v := range r.program.load(m).vars {
			s.set(name, v)
		}
	}
}
