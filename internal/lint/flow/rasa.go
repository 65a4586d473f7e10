package flow

import (
	"slices"
	"strings"

	"disclosegen/internal/lint/project"
	"disclosegen/internal/lint/python"
	"disclosegen/spec"
)

const (
	contextHandle handle = "context"
	memoryHandle  handle = "context.memory"
	getHandle     handle = "context.memory.get"
	setHandle     handle = "context.memory.set"
	streamHandle  handle = "context.stream"
	sayHandle     handle = "context.send" // and whatever else the caller hears or sees
	markHandle    handle = "decorator"    // with its name after it
)

func (h handle) attribute(name string) value {
	switch path := h + "." + handle(name); path {
	case memoryHandle, getHandle, setHandle, streamHandle:
		return of(path)
	case sayHandle, "context.set_buttons", "context.stream.write", "context.stream.set_buttons":
		return of(sayHandle)
	}
	return opaque(Data{Origin: Given})
}

func isContext(param *python.Node) (found bool) {
	param.Walk(func(n *python.Node) { found = found || n.Text == "ToolContext" })
	return found || param.Text == "context"
}

func reachesMemory(v value) bool {
	return slices.ContainsFunc(v.atoms, func(a atom) bool { return a == contextHandle || a == memoryHandle })
}

func (r *run) callHandle(h handle, args arguments, at spec.Pos) value {
	switch h {
	case setHandle:
		if len(args.listed) == 4 { // the engine's own memory takes a skill and a flow first
			args = args.from(2)
		}
		r.write(args.at(0, "entry"), args.at(1, "value"), at)
	case getHandle:
		fallback, _ := args.get(1, "default")
		return join(r.recall(args.at(0, "entry")), fallback)
	case sayHandle, streamHandle:
		buttons, _ := args.get(-1, "buttons")
		r.emit(Says, "", r.dataOf(args.at(0, "text"), buttons), at)
		return of(streamHandle)
	}
	if mark, ok := strings.CutPrefix(string(h), string(markHandle)); ok {
		for _, a := range args.at(0, "").atoms {
			if fn, ok := a.(*function); ok {
				fn.mark = mark
			}
		}
		return args.at(0, "")
	}
	return of(none)
}

func (r *run) write(key, v value, at spec.Pos) {
	data := r.dataOf(v)
	data.Blank = !slices.ContainsFunc(v.atoms, func(a atom) bool { return !isBlank(a) })
	data.Cleared = slices.Equal(v.atoms, []atom{none})
	keys, known := key.literals()
	if !known {
		keys = append(keys, "")
	}
	for _, name := range keys {
		r.emit(Writes, name, data, at)
	}
}

func (r *run) recall(key value) value {
	keys, known := key.literals()
	if !known || r.memory == nil {
		return opaque(Data{Origin: LookedUp})
	}
	var data Data
	for _, name := range keys {
		data = data.With(r.memory(name))
	}
	return opaque(data)
}

// parameter returns what a tool gets for a step's parameter, which may refer to memory.
func (r *run) parameter(written project.Literal) value {
	s, isText := written.Text()
	if _, ok := project.ParseReference(s); ok {
		return r.recall(of(text(s)))
	} else if isText {
		return of(text(s))
	}
	return opaque(Data{Origin: Given})
}

func isRasa(name string) bool {
	top, _, _ := strings.Cut(name, ".")
	return top == "rasa" || top == "rasa_sdk"
}

// callRasa calls a name from Rasa's package, wherever a release keeps it. A
// name that a star import brought looks like a builtin.
func (r *run) callRasa(name, last string, args arguments, at spec.Pos) (value, bool) {
	fromRasa := isRasa(name)
	switch {
	case !fromRasa && !strings.HasPrefix(name, "builtins."):
		return value{}, false
	case last == "tool" || strings.HasPrefix(last, "modify_"):
		decorator := markHandle + handle(last)
		if isFunction(args.at(0, "")) {
			return r.callHandle(decorator, args, at), true
		}
		return of(decorator), true
	case last == "ToolResult":
		return of(&result{args.at(0, "llm_response"), Effect{Pos: at, Calls: r.calls()}}), true
	case last == "ActivateSkill":
		skills, _ := args.at(0, "skill_id").literals()
		for _, skill := range skills {
			r.emit(Starts, skill, Data{}, at)
		}
	case last == "SlotSet" || last == "MemorySet" || last == "create_memory_write_event":
		r.write(args.at(0, "key"), args.at(1, "value"), at)
	case !fromRasa:
		return value{}, false
	}
	return opaque(r.dataOf(args.values()...).With(Data{Origin: Given})), true
}

// returned records what the model gets of a tool's result.
func (r *run) returned(v value, def spec.Pos) {
	for _, a := range v.atoms {
		res, ok := a.(*result)
		if !ok {
			res = &result{value{[]atom{a}, v.data}, Effect{Pos: def}}
		}
		r.walk(res.response, "", map[atom]bool{}, func(key string, part value) {
			if part.data.IsLookedUp() {
				r.effects = append(r.effects, Effect{Returns, key, part.data, res.made.Pos, res.made.Calls})
			}
		})
	}
}
