package rasa

import (
	"strings"
	"time"

	"disclosegen/spec"
	"disclosegen/templates/guard/policy"
)

// pythonNames writes the one Python module that differs between specs.
func pythonNames(w *writer, s *spec.Spec) {
	w.line(`"""The spec's names, and where Rasa keeps their values. The rules are in the gate."""`)

	w.table("Weakest first.", "STAGES: list[str]", "[]", each(s.Stages[1:], func(stage *policy.Stage) string { return quote(stage.Name) }))
	w.table("", "TIERS: list[str]", "[]", each(s.Tiers, quote))
	w.table("The fields that can be asked for.", "FIELDS: list[str]", "[]", each(s.Fields, func(f *policy.Field) string {
		return only(f.Speak != policy.Never, quote(f.Name))
	}))
	w.table("The fields that are about the call, not the customer.", "FACTS: list[str]", "[]", each(s.Fields, func(f *policy.Field) string {
		return only(f.IsFact(), quote(f.Name))
	}))
	w.table("The project memory that each field fills, and with which of its forms.", "MEMORY: dict[str, dict[str, str]]", "{}",
		each(s.Fields, func(f *policy.Field) string { return only(f.Memory != policy.Never, memoryEntry(f)) }))

	w.table("The skill that requests each action.", "SKILLS: dict[str, str]", "{}",
		each(s.Actions, func(a *policy.Action) string { return quote(a.Name) + ": " + quote(ActionSkill(a)) }))
	w.table("The memory field that holds each input, or each part of a record.", "INPUTS: dict[str, dict[str, str | dict[str, str]]]", "{}",
		each(s.Actions, func(a *policy.Action) string {
			return nested(a.Name, "{}", each(a.Inputs, func(in *policy.Input) string { return inputEntry(s, in) }))
		}))
	w.table("These are recorded as text, so that they can be left out.", "OPTIONAL_BOOLS: dict[str, list[str]]", "{}", inputsThat(s, isOptionalBool))
	w.table("These are left out by an empty list.", "OPTIONAL_LISTS: dict[str, list[str]]", "{}", inputsThat(s, isOptionalList))
	w.table("The actions that are read back first.", "IRREVERSIBLE: list[str]", "[]", each(s.Actions, func(a *policy.Action) string {
		return only(a.Irreversible, quote(a.Name))
	}))
	w.table("What the model is told that each returned value is.", "LABELS: dict[str, dict[str, str]]", "{}",
		each(s.Actions, func(a *policy.Action) string {
			return only(len(a.Returns) > 0, nested(a.Name, "{}", each(a.Returns, labelEntry)))
		}))
	w.line("\nCANCELLED = " + quote(s.Words.Cancelled))
	w.linef("IDLE_SECONDS = %d", s.Idle/time.Second)
}

// inputsThat returns a row for each action that has such inputs, with their names.
func inputsThat(s *spec.Spec, wanted func(*policy.Input) bool) []string {
	return each(s.Actions, func(a *policy.Action) string {
		names := each(a.Inputs, func(in *policy.Input) string { return only(wanted(in), quote(in.Name)) })
		return only(len(names) > 0, nested(a.Name, "[]", names))
	})
}

func memoryEntry(f *policy.Field) string {
	form := `"value"`
	if f.Type == policy.TypeDecimal || f.Type == policy.TypeDate {
		form = `"spoken"`
	}
	entry := quote(f.Name) + ": {" + quote(f.Name) + ": " + form
	if twin := SpokenField(f); twin != f.Name {
		entry += ", " + quote(twin) + `: "spoken"`
	}
	return entry + "}"
}

func inputEntry(s *spec.Spec, in *policy.Input) string {
	if in.Record == "" {
		return quote(in.Name) + ": " + quote(in.Name)
	}
	parts := inputFields(s, in)
	for i, part := range s.Record(in.Record).Parts {
		parts[i] = quote(part) + ": " + quote(parts[i])
	}
	return quote(in.Name) + ": {" + strings.Join(parts, ", ") + "}"
}

func labelEntry(r *policy.Return) string {
	label := strings.TrimRight(r.About, ". \n")
	if label == "" {
		label = capitalized(inWords(r.Name))
	}
	return quote(r.Name) + ": " + quote(label)
}

func (w *writer) table(comment, declaration, brackets string, rows []string) {
	if comment != "" {
		w.line("\n# " + comment)
	}
	w.line(declaration + " = " + literal("", brackets, rows))
}

func nested(key, brackets string, rows []string) string {
	return quote(key) + ": " + literal("    ", brackets, rows)
}

// literal returns a Python list or dict with one row on each line.
func literal(indent, brackets string, rows []string) string {
	if len(rows) == 0 {
		return brackets
	}
	inner := "\n" + indent + "    "
	return brackets[:1] + inner + strings.Join(rows, ","+inner) + ",\n" + indent + brackets[1:]
}

// each returns the rows that are not empty.
func each[T any](items []T, row func(T) string) []string {
	var rows []string
	for _, item := range items {
		if text := row(item); text != "" {
			rows = append(rows, text)
		}
	}
	return rows
}

func only(wanted bool, row string) string {
	if wanted {
		return row
	}
	return ""
}
