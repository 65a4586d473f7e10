package flow

import (
	"slices"

	"disclosegen/internal/lint/python"
)

type arguments struct {
	listed []value
	named  dict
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
	return join(a.rest, value{a.named.rest.atoms, a.named.rest.data.part(name)})
}

func (a arguments) values() []value {
	values := append(slices.Clip(a.listed), a.spread(""))
	for _, key := range a.named.keys {
		values = append(values, a.named.entries[key])
	}
	return values
}

func (a arguments) from(position int) arguments {
	a.listed = a.listed[min(position, len(a.listed)):]
	return a
}

// like reports whether a recursive call with b could show nothing that one with a does not.
func (a arguments) like(b arguments) bool {
	return slices.EqualFunc(a.values(), b.values(), func(x, y value) bool {
		return x.data.Origin == y.data.Origin && slices.Equal(x.atoms, y.atoms)
	})
}

func (r *run) arguments(n *python.Node, s *scope) arguments {
	var args arguments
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
			r.update(&args.named, v)
		} else {
			args.named.put(text(keyword.Text), v)
		}
	}
	return args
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
		extra := &dict{rest: args.spread("")}
		for _, key := range args.named.keys {
			name, _ := literal(key)
			if _, taken := s.vars[name]; !taken {
				extra.put(key, args.named.entries[key])
			}
		}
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
