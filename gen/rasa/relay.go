package rasa

import (
	"io/fs"
	"slices"
	"strings"

	"disclosegen/gen"
	"disclosegen/guard/policy"
	"disclosegen/guard/talk"
	"disclosegen/spec"
	"disclosegen/templates"
)

// relayFiles returns the Python, and the one file of the relay that differs between specs.
func relayFiles(s *spec.Spec) ([]gen.File, error) {
	w := newFile()
	w.line("# The spec's names, for the relay. The rules are in the gate.")
	relayNames(w, s)
	relayTools(w, s)
	files := []gen.File{w.file("lib/disclosure/names.yml")}
	err := fs.WalkDir(templates.Rasa, "rasa", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		source, err := templates.Rasa.ReadFile(path)
		w := newFile()
		w.Write(source)
		files = append(files, w.file(strings.TrimPrefix(path, "rasa/")))
		return err
	})
	return files, err
}

func relayNames(w *writer, s *spec.Spec) {
	var stages, facts []string
	for _, stage := range s.Stages[1:] {
		stages = append(stages, stage.Name)
	}
	w.linef("stage: [%s]", quoteAll(stages))
	w.linef("tier: [%s]", quoteAll(s.Tiers))
	w.line("preconditions:")
	for _, p := range Preconditions(s) {
		w.linef("  %s: {%s: %s}", scalar(p.Name), p.kind, quote(p.goal))
	}

	w.line("# The field that fills each entry of project memory, and with which of its forms.")
	w.line("memory: {")
	for _, f := range s.Fields {
		if f.Memory == policy.Never {
			continue
		}
		form := "value"
		if f.Type.Base() == policy.TypeDecimal || f.Type.Chronological() {
			form = "spoken"
		}
		w.linef("  %s: [%s, %s],", scalar(f.Name), quote(f.Name), form)
		if spokenAs := SpokenField(f); spokenAs != f.Name {
			w.linef("  %s: [%s, spoken],", spokenAs, quote(f.Name))
		}
		if f.IsFact() {
			facts = append(facts, f.Name)
		}
	}
	w.line("}")
	w.linef("facts: [%s] # about the call, so kept after closing", quoteAll(facts))
}

// rasaTools are the names of Rasa's own tools. An action with one is offered
// under a prefix, which the relay takes off.
var rasaTools = []string{
	"activate", "cancel", "cannot_help", "complete", "correct", "hangup", "listen",
	"resolve_tool_confirmation", "search_knowledge", "set_fields",
}

func relayTools(w *writer, s *spec.Spec) {
	w.line("tools:")
	for _, tool := range talk.Tools(s.Policy) {
		if tool.Name == talk.ToolNeed { // a skill's precondition asks for this
			continue
		}
		if slices.Contains(rasaTools, tool.Name) {
			tool.Name = Prefix + "do_" + tool.Name
		}
		w.line("  - name: " + quote(tool.Name))
		w.line("    description: " + quote(tool.Description))
		w.member("    ", "parameters", tool.Parameters)
	}
}
