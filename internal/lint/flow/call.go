package flow

import (
	"slices"

	"disclosegen/internal/lint/python"
	"disclosegen/spec"
)

// maxRecursion is how deep a function is followed into itself while its arguments keep changing.
const maxRecursion = 16

type arguments struct {
	listed []value
	named  *dict // may be nil
	rest   value // what a * of unknown length holds
}

// get returns the argument at a position or with a name.
func (a arguments) get(position int, name string) (value, bool) {
	if position >= 0 && position < len(a.listed) {
		return a.listed[position], true
	}
	return a.named.lookup(name)
}

// at is get for an argument that must be there, if only in a * or a **.
func (a arguments) at(position int, name string) value {
	if v, ok := a.get(position, name); ok {
		return v
	}
	return a.spread(name).orUnknown()
}

// spread returns what a * or a ** of unknown contents could give a parameter.
func (a arguments) spread(name string) value {
	if a.named == nil || len(a.named.rest.atoms) == 0 {
		return a.rest
	}
	return join(a.rest, value{a.named.rest.atoms, a.named.rest.data.part(name)})
}

func (a arguments) values() []value {
	values := append(slices.Clip(a.listed), a.spread(""))
	if a.named != nil {
		for _, key := range a.named.keys {
			values = append(values, a.named.entries[key])
		}
	}
	return values
}

func (a arguments) from(position int) arguments {
	a.listed = a.listed[min(position, len(a.listed)):]
	return a
}

// like reports whether a call with b could do nothing that one with a does not.
func (a arguments) like(b arguments) bool {
	return slices.EqualFunc(a.values(), b.values(), func(x, y value) bool {
		_, xKnown := x.literals()
		_, yKnown := y.literals()
		return x.data.Origin == y.data.Origin && (slices.Equal(x.atoms, y.atoms) || xKnown && yKnown && a.hasUnknown())
	})
}

func (a arguments) hasUnknown() bool {
	return slices.ContainsFunc(a.values(), func(v value) bool { return slices.Contains(v.atoms, atom(unknown{})) })
}

func (r *run) callExpression(n *python.Node, s *scope) value {
	r.program.followed[n] = true
	callee := n.Child("func")
	if callee.Kind != "Attribute" {
		return r.call(r.eval(callee, s), r.arguments(n, s), s.pos(n))
	}
	owner := callee.Child("value")
	if name := owner.Child("func"); owner.Kind == "Call" && name.Kind == "Name" && name.Text == "super" {
		return r.call(inherited(s.frame, callee.Text), r.arguments(n, s), s.pos(n))
	}
	receiver, args := r.eval(owner, s), r.arguments(n, s)
	v := r.callMethod(receiver, callee.Text, args, s.pos(n))
	if callee.Text == "get" {
		return readFrom(owner, v, args.at(0, "key"))
	}
	return v
}

func (r *run) arguments(n *python.Node, s *scope) arguments {
	args := arguments{named: newDict()}
	for _, arg := range n.All("args") {
		if arg.Kind != "Starred" {
			args.listed = append(args.listed, r.eval(arg, s))
		} else if items, exact := r.items(r.eval(arg.Child("value"), s)); exact {
			args.listed = append(args.listed, items...)
		} else {
			args.rest = join(args.rest, joinAll(items))
		}
	}
	for _, keyword := range n.All("keywords") {
		if v := r.eval(keyword.Child("value"), s); keyword.Text == "" {
			r.update(args.named, v)
		} else {
			args.named.put(text(keyword.Text), v)
		}
	}
	return args
}

func (r *run) call(callee value, args arguments, at spec.Pos) value {
	if !r.spend(1) {
		return opaque(Data{})
	}
	return callee.each(func(a atom) value {
		switch a := a.(type) {
		case *function:
			return r.callFunction(a, args, at)
		case *bound:
			all := arguments{slices.Concat(a.args.listed, args.listed), newDict(), join(a.args.rest, args.rest)}
			for _, named := range []*dict{a.args.named, args.named} {
				if named != nil {
					r.update(all.named, of(named))
				}
			}
			return r.call(a.callee, all, at)
		case *class:
			return r.construct(a, args, at)
		case handle:
			return r.callHandle(a, args, at)
		case external:
			return r.callExternal(string(a), args, at)
		case generated:
			return opaque(Data{})
		}
		if v, ok := r.special(a, "__call__", args, at); ok {
			return v
		}
		if v := args.at(0, ""); len(args.listed) == 1 && isFunction(v) {
			return v // a decorator from a library
		}
		return r.callUnread("a function", callee.data, args, at)
	})
}

func (r *run) callMethod(receiver value, name string, args arguments, at spec.Pos) value {
	return receiver.each(func(a atom) value {
		one := value{[]atom{a}, receiver.data}
		switch a := a.(type) {
		case text:
			return r.textMethod(one, name, args)
		case *list:
			return r.listMethod(a, name, args).with(receiver.data)
		case *dict:
			return r.dictMethod(one, a, name, args, at)
		case unknown, constant:
			return r.unknownMethod(receiver.data, name, args, at)
		case *object:
			if _, defined := a.class.lookup(name); !defined && slices.Contains([]string{"model_dump", "dict", "_asdict"}, name) {
				return of(a.attrs).with(receiver.data)
			}
		}
		return r.call(r.attribute(one, name, at), args, at)
	})
}

func (r *run) callFunction(fn *function, args arguments, at spec.Pos) value {
	depth := 0
	for _, f := range r.frames {
		if f.fn.node != fn.node {
			continue
		}
		if depth++; f.fn == fn && f.args.like(args) && depth > 1 || depth == maxRecursion {
			return opaque(r.dataOf(args.values()...))
		}
	}
	if len(r.frames) == maxCallDepth {
		r.spend(maxSteps)
		return opaque(Data{})
	}

	f := &frame{Call: Call{fn.node.Text, at}, fn: fn, args: args}
	s := fn.scope.child()
	s.frame = f
	r.bindParameters(fn, args, s)
	r.frames = append(r.frames, f)
	if fn.node.Kind == "Lambda" {
		f.Function = "lambda"
		f.returned = r.eval(fn.node.Child("body"), s)
	} else if !r.block(fn.node.All("body"), s) {
		f.returned = join(f.returned, of(none))
	}
	r.frames = r.frames[:len(r.frames)-1]
	if f.yielded != nil {
		return of(f.yielded)
	}
	return f.returned
}

func (r *run) bindParameters(fn *function, args arguments, s *scope) {
	signature := fn.node.Child("args")
	bind := func(param *python.Node, position int, fallback *python.Node) {
		v, ok := args.get(position, param.Text)
		if !ok {
			v = args.spread(param.Text)
			if fallback != nil && fallback.Kind != "Word" {
				v = join(v, r.eval(fallback, fn.scope))
			}
		}
		s.vars[param.Text] = v.orUnknown()
	}
	listed, defaults := slices.Concat(signature.All("posonlyargs"), signature.All("args")), signature.All("defaults")
	defaults = append(make([]*python.Node, len(listed)-len(defaults)), defaults...)
	for i, param := range listed {
		bind(param, i, defaults[i])
	}
	for i, param := range signature.All("kwonlyargs") {
		bind(param, -1, signature.All("kw_defaults")[i])
	}

	if param := signature.Child("kwarg"); param != nil {
		extra := newDict()
		if args.named != nil {
			for _, key := range args.named.keys {
				name, _ := literal(key)
				if _, taken := s.vars[name]; !taken {
					extra.put(key, args.named.entries[key])
				}
			}
		}
		extra.rest = args.spread("")
		s.vars[param.Text] = of(extra)
	}
	if param := signature.Child("vararg"); param != nil {
		extra := &list{items: slices.Clip(args.from(len(listed)).listed), exact: len(args.rest.atoms) == 0}
		if !extra.exact {
			extra.items = append(extra.items, args.rest)
		}
		s.vars[param.Text] = of(extra)
	}
}

// define returns a function as its decorators leave it. One of the project's
// own may wrap it; any other is taken to leave it as it is.
func (r *run) define(n *python.Node, s *scope) value {
	fn := &function{node: n, scope: s}
	v := of(fn)
	for _, decorator := range slices.Backward(n.All("decorator_list")) {
		switch applied := r.eval(decorator, s); {
		case decorator.Text == "property" || decorator.Text == "cached_property":
			fn.kind = "property"
		case decorator.Text == "staticmethod" || decorator.Text == "classmethod":
			fn.kind = decorator.Text
		default:
			wrapped := r.call(applied, arguments{listed: []value{v}}, s.pos(decorator))
			if isFunction(wrapped) {
				v = join(v, value{atoms: wrapped.atoms})
			}
		}
	}
	return v
}

func isFunction(v value) bool {
	return slices.ContainsFunc(v.atoms, func(a atom) bool {
		switch a.(type) {
		case *function, *bound:
			return true
		}
		return false
	})
}
