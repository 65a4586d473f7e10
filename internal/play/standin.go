package play

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"disclosegen/guard/hear"
	"disclosegen/guard/policy"
	"disclosegen/guard/talk"
	"disclosegen/internal/transcript"
)

// standIn does the model's work when there is none. It passes on an answer as it was
// typed, and asks the person what any other words mean.
type standIn struct {
	*session
}

type object = map[string]any

func toolCall(name string, arguments object) []transcript.Line {
	written, _ := json.Marshal(arguments) // plain values cannot fail
	return []transcript.Line{{Kind: transcript.ModelCalls, Text: name + " " + string(written)}}
}

func (s *standIn) respond(ctx context.Context) ([]transcript.Line, error) {
	words, expects := s.Reply.Model.Text, s.Reply.Expects
	switch {
	case words == "":
		return s.tellFields(ctx)
	case s.answered(), expects != talk.ExpectsFactor && expects != talk.ExpectsIdentifier && expects != talk.ExpectsInput:
		return s.pick()
	}
	open, err := s.talk.Open(ctx, s.Call)
	if err != nil || expects != talk.ExpectsInput || open.Action == "" || open.Part != "" {
		return toolCall(talk.ToolAnswer, object{"meaning": "value", "value": words}), err
	}
	v, err := s.argument(s.Policy.Action(open.Action).Input(open.About), words)
	return toolCall(open.Action, object{open.About: v}), err
}

// answered reports whether the runtime has heard an answer in this turn, so that only a further clause is left.
func (s *standIn) answered() bool {
	for _, d := range s.decisions {
		if d.Event == "verify" || d.Event == "identify" || d.Event == "answer" {
			return true
		}
	}
	return false
}

type choice struct {
	name, about string
	action      *policy.Action
	lines       []transcript.Line
}

func (s *standIn) choices() (all []choice) {
	means := func(name, about string) {
		all = append(all, choice{name: name, about: about, lines: meaning(name)})
	}
	for _, a := range s.Policy.Actions {
		all = append(all, choice{name: a.Name, about: a.About, action: a})
	}
	for _, f := range s.Policy.Fields {
		if f.Speak != policy.Never {
			all = append(all, choice{name: f.Name, about: cmp.Or(f.About, "Hear this field."), lines: toolCall(talk.ToolField, object{"field": f.Name})})
		}
	}
	all = append(all, choice{name: "person", about: "Speak to a person.", lines: toolCall(talk.ToolPerson, object{})})
	if len(s.Policy.Roles) > 0 {
		all = append(all, choice{name: "act_for", about: "Ask about another person.", lines: toolCall(talk.ToolActFor, object{})})
	}
	means("someone_else", "The caller is not the customer.")
	if s.Reply.Expects != "" && !s.answered() {
		means("yes", "A yes to the open question.")
		means("no", "A no to the open question.")
	}
	return all
}

func (s *standIn) pick() ([]transcript.Line, error) {
	choices := s.choices()
	s.print("  There is no model, so say what those words ask for:")
	for i, c := range choices {
		s.print("  %3d  %-24s %s", i+1, c.name, c.about)
	}
	for {
		typed, err := s.ask("  number or name (Enter for none): ")
		if err != nil || typed == "" {
			return []transcript.Line{{Kind: transcript.ModelSays}}, err
		}
		i := slices.IndexFunc(choices, func(c choice) bool { return strings.EqualFold(strings.ReplaceAll(typed, " ", "_"), c.name) })
		if n, err := strconv.Atoi(typed); err == nil {
			i = n - 1
		}
		switch {
		case i < 0 || i >= len(choices):
			s.print("  That is not on the list.")
		case choices[i].action != nil:
			return s.request(choices[i].action)
		default:
			return choices[i].lines, nil
		}
	}
}

func (s *standIn) request(a *policy.Action) ([]transcript.Line, error) {
	arguments := object{}
	for _, in := range a.Inputs {
		typed, err := s.askInput(in)
		if typed != "" {
			arguments[in.Name], err = s.argument(in, typed)
		}
		if err != nil {
			return nil, err
		}
	}
	return toolCall(a.Name, arguments), nil
}

// askInput asks until it gets nothing, or a value in the written form that a model would give.
func (s *standIn) askInput(in *policy.Input) (string, error) {
	for {
		typed, err := s.ask(fmt.Sprintf("  %s (Enter to let the agent ask): ", in.Name))
		if err != nil || typed == "" || in.Hint() == "" || in.Value(typed) != nil {
			return typed, err
		}
		s.print("  Write it as a model would. %s", in.Hint())
	}
}

// argument reads a list's items, or a record's parts, from between commas. If there are too few parts, it asks which is which.
func (s *standIn) argument(in *policy.Input, typed string) (any, error) {
	p, pieces := s.Policy, strings.Split(strings.TrimSuffix(typed, "."), ",")
	record := p.Record(in.Record)
	switch {
	case in.Type == policy.TypeList:
		return strings.Split(strings.ReplaceAll(typed, ", ", ","), ","), nil
	case record != nil && hear.New(p.Language, p.Words.Yes, p.Words.No).Meaning(typed) == hear.OnFile:
		return object{"on_file": true}, nil
	case record == nil || len(record.Parts) == 1:
		return typed, nil
	}
	names, parts := record.Parts, object{}
	if in.Provenance.Stated == nil && len(pieces) < len(names) {
		names = record.Match // which is enough to find it
	}
	if extra := len(pieces) - len(names); extra > 0 { // as in "Flat 2, 14 Wexley Row"
		pieces = append([]string{strings.Join(pieces[:extra+1], ",")}, pieces[extra+1:]...)
	}
	for i, name := range names {
		if len(pieces) == len(names) {
			parts[name] = strings.TrimSpace(pieces[i])
		} else if part, err := s.ask(fmt.Sprintf("  Which of those words are the %s? (Enter for none): ", name)); err != nil {
			return nil, err
		} else if part != "" {
			parts[name] = part
		}
	}
	return parts, nil
}
