package flow

import (
	"slices"

	"disclosegen/internal/lint/python"
	"disclosegen/spec"
)

func (r *run) defineClass(n *python.Node, outer *scope) value {
	c := &class{}
	for _, a := range joinAll(r.evalAll(n.All("bases"), outer)).atoms {
		if base, ok := a.(*class); ok {
			r.spend(len(base.bases) + len(base.fields))
			c.bases = append(append(c.bases, base), base.bases...)
			c.fields = append(c.fields, base.fields...)
		}
	}
	s := outer.child()
	r.block(n.All("body"), s)
	for _, statement := range n.All("body") {
		name := definedName(statement)
		for _, target := range slices.Concat(statement.All("targets"), statement.All("target")) {
			name = target.Text
		}
		if statement.Kind == "AnnAssign" {
			c.fields = append(c.fields, name)
		}
		if member, ok := s.vars[name]; ok {
			c.members.put(text(name), member)
			for _, a := range member.atoms {
				if method, ok := a.(*function); ok && method.node == statement {
					method.class, method.scope = c, outer // a method does not see its class's names
				}
			}
		}
	}
	return of(c)
}

// definedName keeps a property's setter from replacing its getter.
func definedName(n *python.Node) string {
	if slices.ContainsFunc(n.All("decorator_list"), func(d *python.Node) bool { return d.Text == "setter" }) {
		return setterOf(n.Text)
	}
	return n.Text
}

func setterOf(property string) string { return property + "=" }

func (r *run) construct(c *class, args arguments, at spec.Pos) value {
	o := &object{c, &dict{}}
	if _, ok := r.special(o, "__init__", args, at); ok {
		return of(o)
	}
	for i, name := range c.fields {
		if v, ok := args.get(i, name); ok {
			o.attrs.put(text(name), v)
		} else if fallback, _ := c.lookup(name); len(fallback.atoms)+len(args.spread(name).atoms) > 0 {
			o.attrs.put(text(name), join(args.spread(name), fallback))
		}
	}
	if len(c.fields) == 0 { // an enum, an exception, or a subclass of a library's class
		o.attrs.rest = opaque(r.dataOf(args.values()...))
	}
	r.special(o, "__post_init__", arguments{}, at)
	return of(o)
}

// special calls a method such as __init__, if a is an object that has it.
func (r *run) special(a atom, name string, args arguments, at spec.Pos) (value, bool) {
	if o, ok := a.(*object); ok {
		if method, ok := o.class.lookup(name); ok && isFunction(method) {
			return r.call(bindTo(of(o), method), args, at), true
		}
	}
	return value{}, false
}

func bindTo(self, method value) value {
	return of(&bound{method, arguments{listed: []value{self}}})
}

// inherited returns super().name in a method.
func inherited(f *frame, name string) value {
	if f != nil && f.fn.class != nil {
		for _, base := range f.fn.class.bases {
			if method, ok := base.members.lookup(name); ok {
				return bindTo(f.args.at(0, "self"), method)
			}
		}
	}
	return of(external("builtins.super"))
}

func (r *run) attribute(owner value, name string, at spec.Pos) value {
	data := owner.data.part(name)
	return owner.each(func(a atom) value {
		switch a := a.(type) {
		case *module:
			return r.program.member(a, name)
		case external:
			return of(a + "." + external(name)).with(data)
		case generated:
			return of(a)
		case handle:
			return a.attribute(name)
		case *class:
			return r.member(a, value{}, name, at)
		case *object:
			if v, ok := a.attrs.lookup(name); ok {
				return v.with(data)
			}
			if name == "__dict__" {
				return of(a.attrs).with(owner.data)
			}
			v := r.member(a.class, value{[]atom{a}, owner.data}, name, at).with(data)
			return v.with(a.attrs.rest.data.part(name))
		case *result:
			if name == "llm_response" {
				return a.response
			}
		case text:
			if name == "value" { // of an enum
				return of(a).with(owner.data)
			}
		case unknown:
			if name == "memory" && !owner.data.IsLookedUp() {
				return of(memoryHandle)
			}
		}
		return opaque(data)
	})
}

// member returns a class's member as seen from an object or, if self is zero, from the class.
func (r *run) member(c *class, self value, name string, at spec.Pos) value {
	member, ok := c.lookup(name)
	if !ok || len(member.atoms) == 0 { // it comes from a library's base class, such as an ORM's
		return opaque(Data{Origin: LookedUp})
	}
	switch fn, _ := member.atoms[0].(*function); {
	case fn == nil || fn.kind == "staticmethod":
		return member
	case fn.kind == "classmethod":
		return bindTo(of(c), member)
	case len(self.atoms) == 0:
		return member
	case fn.kind == "property":
		return r.call(bindTo(self, member), arguments{}, at)
	}
	return bindTo(self, member)
}

func setAttribute(owner, name, v value) {
	for _, a := range owner.atoms {
		switch a := a.(type) {
		case *object:
			a.attrs.add(name, v)
		case *class:
			a.members.add(name, v)
		case *module:
			if global, ok := name.only(); ok && a.globals != nil {
				a.globals.vars[global] = join(a.globals.vars[global], v)
			}
		}
	}
}
