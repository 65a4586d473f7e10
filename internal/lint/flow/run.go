package flow

import (
	"maps"
	"slices"

	"disclosegen/internal/lint/project"
	"disclosegen/internal/lint/python"
	"disclosegen/spec"
)

const (
	maxSteps     = 1_000_000 // for one tool or module
	maxCallDepth = 64
	maxUnrolled  = 1024 // rounds of nested loops that are followed one by one
)

// run is one interpretation of a tool or of a module's top level.
type run struct {
	program     *Program
	start       spec.Pos
	memory      Memory
	everyBranch bool // follow even those that cannot be taken

	effects  []Effect
	thrown   Data // what is in the exceptions raised since the innermost try began
	frames   []*frame
	budget   int // steps left
	reserve  int // the part of the budget that is kept for code that could touch memory
	unrolled int
}

// frame is a call in progress.
type frame struct {
	call     project.Name
	fn       *function
	args     arguments
	returned value
	yielded  *list
}

func (p *Program) newRun(start spec.Pos) *run {
	// Many tools may share the code that one gave up on, so each time the next gets less.
	budget := maxSteps >> min(p.gaveUp, 4)
	return &run{program: p, start: start, budget: budget, reserve: budget - budget/20, unrolled: 1}
}

// overBudget is the panic that unwinds a run from any depth, as go/parser bails out.
type overBudget struct{}

// effectsOf does the work of a run. If the budget ends it early, the last effect is GivesUp.
func (r *run) effectsOf(work func()) (effects []Effect) {
	defer func() {
		if cause := recover(); cause == (overBudget{}) {
			r.program.gaveUp++
			r.effects = append(r.effects, Effect{Kind: GivesUp, Pos: r.start})
			effects = r.effects
		} else if cause != nil {
			panic(cause)
		}
	}()
	work()
	return r.effects
}

func (r *run) spend(steps int) {
	r.budget -= steps
	if r.budget < 0 {
		panic(overBudget{})
	}
}

// skips reports whether a call is not worth following. Once a run has grown
// long, a function that cannot touch memory is taken for a lookup.
func (r *run) skips(fn *function, args arguments) bool {
	if r.budget > r.reserve && len(r.frames) < maxCallDepth/2 || fn.scope.module.namesMemory() {
		return false
	}
	reachable := args.values()
	for s := fn.scope; s.parent != nil; s = s.parent {
		reachable = slices.AppendSeq(reachable, maps.Values(s.vars))
	}
	return !r.holdContext(reachable, 2)
}

func (r *run) holdContext(values []value, depth int) bool {
	r.spend(len(values) / 8)
	for _, v := range values {
		for _, a := range v.atoms {
			var inside []value
			switch a := a.(type) {
			case handle:
				return true
			case *list:
				inside = a.items
			case *dict, *object:
				inside = slices.Collect(maps.Values(fieldsOf(a).entries))
			}
			if depth > 0 && r.holdContext(inside, depth-1) {
				return true
			}
		}
	}
	return false
}

func (r *run) calls() []project.Name {
	calls := make([]project.Name, len(r.frames))
	for i, f := range r.frames {
		calls[i] = f.call
	}
	return calls
}

func (r *run) emit(kind Kind, name string, data Data, at spec.Pos) {
	r.spend(len(r.frames))
	r.effects = append(r.effects, Effect{kind, name, data, at, r.calls()})
}

// scope holds the variables of a module, a class body, a call or a comprehension.
type scope struct {
	module *module
	parent *scope
	frame  *frame // nil outside a function
	vars   map[string]value
	outer  []string // declared global or nonlocal

	// What the variables held wherever the try, or the round of a loop, that is being followed could stop.
	raised, broken map[string]value
}

func (s *scope) child() *scope {
	return &scope{module: s.module, parent: s, frame: s.frame, vars: map[string]value{}}
}

func (s *scope) pos(n *python.Node) spec.Pos {
	return spec.Pos{File: s.module.file.Name, Line: n.Line, Column: n.Column}
}

func (s *scope) owner(name string) *scope {
	for ; s != nil; s = s.parent {
		if _, ok := s.vars[name]; ok {
			return s
		}
	}
	return nil
}

func (s *scope) get(name string) value {
	if owner := s.owner(name); owner != nil {
		return owner.vars[name]
	}
	return of(external("builtins." + name))
}

func (s *scope) set(name string, v value) {
	if !slices.Contains(s.outer, name) {
		s.vars[name] = v
		return
	}
	owner := s.owner(name)
	if owner == nil {
		owner = s.module.globals
	}
	owner.vars[name] = join(owner.vars[name], v)
}

// either follows each path from the present variables and joins the results. A
// path reports whether it always leaves, by return or the like; so does either.
func (r *run) either(s *scope, paths ...func() bool) bool {
	before, after, leaves := s.vars, map[string]value{}, true
	for _, path := range paths {
		r.spend(len(before) / 4)
		s.vars = maps.Clone(before)
		leaves = path() && leaves
		joinInto(after, s.vars)
	}
	s.vars = after
	return leaves
}

// cutShort follows work that may stop early, and joins what [run.keep] has put in stops meanwhile.
func (r *run) cutShort(s *scope, stops *map[string]value, work func()) {
	outer := *stops
	*stops = map[string]value{}
	work()
	joinInto(s.vars, *stops)
	*stops = outer
}

func (r *run) keep(s *scope, stops map[string]value) {
	if stops != nil {
		r.spend(len(s.vars) / 4)
		joinInto(stops, s.vars)
	}
}

func joinInto(all, vars map[string]value) {
	for name, v := range vars {
		all[name] = join(all[name], v)
	}
}

func skip() bool { return false }
