package flow

import (
	"cmp"
	"slices"

	"disclosegen/internal/lint/project"
	"disclosegen/internal/lint/python"
	"disclosegen/spec"
)

// maxRecursion is how deep a function is followed into itself while its arguments keep changing.
const maxRecursion = 16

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
	if callee.Text == "append" || callee.Text == "extend" {
		receiver = r.holding(owner, receiver, &list{}, s)
	}
	v := r.callMethod(receiver, callee.Text, args, s.pos(n))
	if callee.Text == "get" {
		return readFrom(owner, v, args.at(0, "key"))
	}
	return v
}

func (r *run) call(callee value, args arguments, at spec.Pos) value {
	r.spend(1)
	return callee.each(func(a atom) value {
		switch a := a.(type) {
		case *function:
			return r.callFunction(a, args, at)
		case *bound:
			all := arguments{listed: slices.Concat(a.args.listed, args.listed), rest: join(a.args.rest, args.rest)}
			r.update(&all.named, of(&a.args.named))
			r.update(&all.named, of(&args.named))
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
			_, defined := a.class.lookup(name)
			if _, held := a.attrs.lookup(name); defined || held {
				break
			}
			switch name { // what a library's base class gives a record
			case "model_dump", "dict", "_asdict":
				return of(a.attrs).with(receiver.data)
			case "get", "items", "keys", "values":
				return r.dictMethod(value{[]atom{a.attrs}, receiver.data}, a.attrs, name, args, at)
			}
		}
		return r.call(r.attribute(one, name, at), args, at)
	})
}

func (r *run) callFunction(fn *function, args arguments, at spec.Pos) value {
	if r.skips(fn, args) {
		return opaque(Data{Origin: Given | LookedUp})
	}
	depth := 0
	for _, f := range r.frames {
		if f.fn.node != fn.node {
			continue
		}
		depth++
		if f.fn == fn && f.args.like(args) && depth > 1 || depth == maxRecursion {
			return opaque(r.dataOf(args.values()...))
		}
	}
	if len(r.frames) == maxCallDepth {
		panic(overBudget{})
	}

	f := &frame{call: project.Name{Text: cmp.Or(fn.node.Text, "lambda"), Pos: at}, fn: fn, args: args}
	s := fn.scope.child()
	s.frame = f
	r.bindParameters(fn, args, s)
	r.frames = append(r.frames, f)
	if fn.node.Kind == "Lambda" {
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

// define returns a function as its decorators leave it. One of the project's
// own may wrap it; any other is taken to leave it as it is.
func (r *run) define(n *python.Node, s *scope) value {
	fn := &function{node: n, scope: s}
	v := of(fn)
	for _, decorator := range slices.Backward(n.All("decorator_list")) {
		switch decorator.Text {
		case "property", "cached_property":
			fn.kind = "property"
		case "setter":
		case "staticmethod", "classmethod":
			fn.kind = decorator.Text
		default:
			wrapped := r.call(r.eval(decorator, s), arguments{listed: []value{v}}, s.pos(decorator))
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
