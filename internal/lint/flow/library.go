package flow

import (
	"slices"
	"strconv"
	"strings"

	"disclosegen/spec"
)

// isPure reports whether what a module's functions give comes only from their arguments.
func isPure(name string) bool {
	top, _, _ := strings.Cut(name, ".")
	return name != "builtins.open" && slices.Contains([]string{
		"abc", "asyncio", "babel", "base64", "builtins", "calendar", "collections", "contextlib", "copy", "dataclasses",
		"datetime", "dateutil", "decimal", "enum", "functools", "hashlib", "inspect", "itertools", "json", "logging", "math",
		"operator", "os", "pendulum", "phonenumbers", "pydantic", "pytz", "random", "re", "secrets", "string", "structlog",
		"textwrap", "time", "types", "typing", "uuid", "zoneinfo",
	}, top)
}

func isAmbient(name, last string) bool {
	return isPure(name) && (strings.HasPrefix(name, "uuid.") ||
		slices.Contains([]string{"now", "utcnow", "today", "time", "monotonic", "localtime", "gmtime"}, last) ||
		name == "time.strftime")
}

// callExternal calls something that the project imports from elsewhere, or a builtin.
func (r *run) callExternal(name string, args arguments, at spec.Pos) value {
	last := name[strings.LastIndex(name, ".")+1:]
	if v, ok := r.callRasa(name, last, args, at); ok {
		return v
	}
	first := args.at(0, "")
	switch name {
	case "builtins.eval", "builtins.exec":
		return r.callUnread(last, Data{Origin: LookedUp}, arguments{listed: []value{of(contextHandle)}}, at)
	case "builtins.str":
		return r.concat(first)
	case "builtins.bool", "builtins.isinstance", "builtins.hasattr":
		return presence(first.data)
	case "builtins.dict", "collections.OrderedDict":
		return of(r.fill(&dict{}, args))
	case "collections.defaultdict":
		return of(r.fill(&dict{}, args.from(1)))
	case "types.SimpleNamespace":
		return of(&object{&class{}, r.fill(&dict{}, args)})
	case "builtins.list", "builtins.tuple", "builtins.set", "builtins.frozenset", "builtins.sorted", "builtins.reversed", "builtins.iter":
		items, exact := r.items(joinAll(args.listed))
		return of(&list{items, exact && (last == "list" || last == "tuple" || last == "frozenset")})
	case "builtins.next", "random.choice":
		items, _ := r.items(first)
		return joinAll(append(items, args.from(1).listed...))
	case "builtins.zip", "builtins.enumerate":
		return r.zip(last, args.listed)
	case "builtins.getattr":
		return r.getattr(first, args.at(1, ""), at)
	case "builtins.setattr":
		setAttribute(first, args.at(1, ""), args.at(2, ""))
		return of(none)
	case "builtins.vars", "dataclasses.asdict":
		return r.attribute(first, "__dict__", at)
	case "builtins.map", "builtins.filter":
		return r.mapOver(last, first, args.at(1, ""), at)
	case "copy.copy", "copy.deepcopy", "types.MappingProxyType", "asyncio.create_task", "asyncio.wait_for", "asyncio.shield":
		return first
	case "asyncio.to_thread":
		return r.call(first, args.from(1), at)
	case "typing.cast":
		return args.at(1, "val")
	case "asyncio.gather":
		return of(&list{args.listed, len(args.rest.atoms) == 0}).with(r.dataOf(args.rest))
	case "functools.partial":
		return of(&bound{first, args.from(1)})
	}
	switch {
	case isAmbient(name, last):
		return opaque(Data{Origin: Ambient})
	case isPure(name):
		return r.callBack(args, at).with(r.dataOf(args.values()...))
	case len(args.listed) == 1 && isFunction(first) && len(r.frames) == 0:
		return first // a decorator
	}
	return r.callUnread(name, Data{Origin: LookedUp}, args, at)
}

// callUnread calls code that lint cannot read, whose result has the given data.
func (r *run) callUnread(name string, data Data, args arguments, at spec.Pos) value {
	if given := args.values(); slices.ContainsFunc(given, reachesMemory) && !slices.ContainsFunc(given, isFunction) {
		r.emit(Escapes, name, Data{}, at)
	}
	from := r.dataOf(args.values()...)
	if data.IsLookedUp() {
		from.Labels = nil // a lookup by customer_id does not give the customer_id
	}
	return r.callBack(args, at).with(data).with(from)
}

// callBack calls a function that is handed to the likes of asyncio.to_thread, with the arguments after it.
func (r *run) callBack(args arguments, at spec.Pos) value {
	for i, v := range args.listed {
		if isFunction(v) || slices.Contains(v.atoms, atom(setHandle)) {
			return r.call(v, args.from(i+1), at)
		}
	}
	return opaque(Data{})
}

// unknownMethod calls a method of a value of which only the data is known.
func (r *run) unknownMethod(data Data, name string, args arguments, at spec.Pos) value {
	switch name {
	case "get", "pop", "get_slot":
		key, _ := args.at(0, "key").only()
		return opaque(data.part(key).With(r.dataOf(args.from(1).listed...)))
	case "run_in_executor":
		return r.call(args.at(1, "func"), args.from(2), at)
	case "astimezone": // still the time, even in a customer's zone
		return opaque(data)
	case "debug", "info", "warning", "error", "exception", "bind":
		return of(none)
	}
	return r.callUnread("the method "+name, data, args, at)
}

func (r *run) getattr(owner, name value, at spec.Pos) value {
	return name.each(func(a atom) value {
		if name, ok := a.(text); ok {
			return sample(r.attribute(owner, string(name), at), string(name))
		}
		return opaque(r.dataOf(owner))
	})
}

func (r *run) mapOver(name string, fn, sequence value, at spec.Pos) value {
	mapped := &list{}
	r.loop(sequence, func(item value) {
		v := r.call(fn, arguments{listed: []value{item}}, at)
		if name == "filter" {
			v = item.with(v.data.selected())
		}
		mapped.items = append(mapped.items, v)
	})
	return of(mapped)
}

// zip pairs the sequences whose items are known by position, and gives each row all of the others.
func (r *run) zip(name string, sequences []value) value {
	counted := name == "enumerate" && len(sequences) == 1
	if name == "enumerate" {
		sequences = sequences[:min(1, len(sequences))]
	}
	columns, length := make([][]value, len(sequences)), 1
	for i, sequence := range sequences {
		items, exact := r.items(sequence)
		if !exact {
			items = []value{joinAll(items).orUnknown()}
		}
		columns[i], length = items, max(length, len(items))
	}
	rows := &list{}
	r.spend(length * len(columns))
	for i := range length {
		var row []value
		if counted && length > 1 {
			row = append(row, of(constant(strconv.Itoa(i))))
		} else if name == "enumerate" {
			row = append(row, opaque(Data{}))
		}
		for _, column := range columns {
			if len(column) == 0 {
				return of(rows)
			}
			row = append(row, column[min(i, len(column)-1)])
		}
		rows.items = append(rows.items, tuple(row...))
	}
	return of(rows)
}
