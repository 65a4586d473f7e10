package rasa

import (
	"cmp"
	"slices"

	"disclosegen/gen"
	"disclosegen/spec"
	"disclosegen/templates/guard/policy"
)

// What the model records in place of a value. inputs.py reads them.
const (
	onFile  = "(on file)"
	leftOut = "(none)"
)

// keepZeros is for text fields, which a model may otherwise fill with a number.
const keepZeros = "Give it as a string, and keep any leading zeros."

// actionSkill collects an action's inputs and then loops around the gate: a
// read-back, the request, any step-up, and the result in the gate's words.
func actionSkill(s *spec.Spec, a *policy.Action) []gen.File {
	name := capitalized(inWords(a.Name))
	k := newSkill(ActionSkill(a), name, cmp.Or(sentences(a.About), name))
	k.collectInputs(s, a)

	for _, flag := range []string{"disclosure_alone", "disclosure_warned", "disclosure_in_doubt"} {
		k.declare(flag, "type: bool")
	}
	l := loop{
		tool:         "disclosure_request",
		parameters:   "parameters: {action: " + scalar(a.Name) + "}",
		picks:        []string{"check", "finish", "stop"},
		failure:      utterUnavailable,
		afterFailure: "finish",
	}
	if a.Irreversible {
		l.picks = append([]string{"ask", "listen", "hear"}, l.picks...)
		l.failure = "utter_disclosure_" + k.id + "_failure"
	}
	if len(a.Returns) > 0 {
		l.picks = append(l.picks, "tell")
	}
	k.run(l)

	if a.Irreversible {
		k.readBack()
		k.respond(l.failure, failureVariants(s, a, k.ref("disclosure_in_doubt"))...)
	} else {
		k.declare("disclosure_line", "type: text, pii: true")
	}
	k.check("open", branch{ref("project", ClosedFlag), "stop"}, then("finish"))
	if len(a.Returns) > 0 {
		response := "utter_disclosure_" + k.id + "_returns"
		k.respond(response, variant{text: "{" + k.ref("disclosure_line") + "}", rephrase: true})
		k.step("tell", "action: "+response, then("finish"))
	}
	// Rasa asks this by itself only once in a call, and then leaves it to the model.
	k.step("finish", "noop: true", branch{k.ref("disclosure_alone"), "anything_else"}, then("END"))
	k.step("anything_else", "action: "+utterAnythingElse, then("stop"))
	return k.files()
}

func (k *skill) readBack() {
	k.declare("disclosure_read_back", "type: json, pii: true")
	k.declare("disclosure_approved", "type: json, pii: true")
	k.private.settable("disclosure_go_ahead", []string{"type: bool"},
		"Whether the caller agreed to the request that was just read back. If they change a detail, correct that instead.")
	k.ask(then("await_go_ahead"))
	k.step("await_go_ahead", "collect: disclosure_go_ahead", then("open"))
}

// failureVariants say pending if the request may have reached the backend, and else unavailable.
func failureVariants(s *spec.Spec, a *policy.Action, inDoubt string) []variant {
	pending := spoken(s, s.Script[policy.LinePending])
	if own, ok := whole(s, a.Say[policy.LinePending]); ok && own.text != "" && len(own.conditions) == 0 {
		pending = []variant{own}
	}
	var variants []variant
	for _, v := range pending {
		variants = append(variants, v.when(inDoubt))
		if len(v.conditions) == 0 {
			break
		}
	}
	return append(variants, spoken(s, s.Script[policy.LineUnavailable])...)
}

// collectInputs adds a step for each input, or for each part of one. The fields
// are public so that the caller can still correct them during a step-up.
func (k *skill) collectInputs(s *spec.Spec, a *policy.Action) {
	if len(a.Inputs) == 0 {
		return
	}
	first := func(i int) string {
		if i == len(a.Inputs) {
			return "open"
		}
		return "input_" + inputFields(s, a.Inputs[i])[0]
	}
	k.step("start", "noop: true", branch{ref("project", ClosedFlag), "open"}, then(first(0)))
	for i, in := range a.Inputs {
		// The dot keeps the action's name apart from the input's.
		question := "utter_disclosure_" + k.id + "." + in.Name
		k.respond(question, spoken(s, in.Ask)...)
		fields := inputFields(s, in)
		for j, field := range fields {
			k.public.settable(field, inputType(in), inputDescription(s, in, j))
			body, next := "collect: "+scalar(field), []branch{then(first(i + 1))}
			if j+1 < len(fields) {
				next = []branch{then("input_" + fields[j+1])}
			}
			if j == 0 { // the model asks for any other part that the answer lacks
				body += "\nutterance: " + question
			}
			if j == 0 && len(fields) > 1 {
				next = slices.Insert(next, 0, branch{k.ref(field) + " == '" + onFile + "'", first(i + 1)})
			}
			k.step("input_"+field, body, next...)
		}
	}
}

// inputFields returns the memory field that holds an input, or one for each of its parts.
func inputFields(s *spec.Spec, in *policy.Input) (fields []string) {
	record := s.Record(in.Record)
	if record == nil || len(record.Parts) == 1 {
		return []string{in.Name}
	}
	for _, part := range record.Parts {
		fields = append(fields, in.Name+"_"+part)
	}
	return fields
}

func isOptionalBool(in *policy.Input) bool { return in.Optional && in.Type == policy.TypeBool }

func isOptionalList(in *policy.Input) bool { return in.Optional && in.Type == policy.TypeList }

func inputType(in *policy.Input) []string {
	switch {
	case isOptionalBool(in):
		return memoryType(policy.TypeText, []string{"true", "false", leftOut})
	case in.Optional && len(in.Values) > 0:
		return memoryType(in.Type, append(slices.Clone(in.Values), leftOut))
	case in.Optional && in.Type == policy.TypeInt:
		return memoryType(policy.TypeText, nil)
	}
	return memoryType(in.Type, in.Values)
}

// inputDescription tells the model how to fill the field for an input's part.
func inputDescription(s *spec.Spec, in *policy.Input, part int) string {
	about := cmp.Or(in.About, "The "+inWords(in.Name)+".")
	var form, absent string
	switch {
	case in.Record != "":
		about = cmp.Or(in.About, s.Record(in.Record).About, about)
		if parts := s.Record(in.Record).Parts; len(parts) > 1 {
			about = sentences(about, "Only its "+inWords(parts[part])+".")
		}
		about = sentences(about, keepZeros)
		if part > 0 {
			return about
		}
		if in.Provenance.OnFile != nil {
			form = "If the caller asks for the one on file and does not state it, write " + onFile + "."
		}
	case in.Type == policy.TypeText && len(in.Values) == 0:
		form = keepZeros
	case in.Type == policy.TypeInt:
		form = "A whole number, in digits."
	case in.Type == policy.TypeDecimal:
		form = "Only digits and a point, such as 1250.50, whatever the caller's language."
	case in.Type == policy.TypeDate:
		form = "As YYYY-MM-DD."
	}
	if in.Optional {
		absent = "If the caller leaves it out, write " + leftOut + "."
	}
	if isOptionalList(in) {
		absent = "If the caller leaves it out, give an empty list."
	}
	return sentences(about, form, absent)
}
