package check

import (
	"maps"
	"slices"
	"strings"

	"disclosegen/internal/prose"
	"disclosegen/spec"
	"disclosegen/spec/words"
	"disclosegen/templates/guard/policy"
)

func (c *checker) checkTranslation() {
	if words.IsEnglish(c.Language) || c.Language == "" {
		return
	}
	report := func(at path, lack string, missing []string, advice string) {
		if !c.Written(at...) {
			at = path{"language"}
		}
		c.findings = append(c.findings, spec.RuleUntranslated.At(c.At(at...),
			"%s %s, so callers would hear English though the language is %s; write %s", lack, prose.Or(missing), c.Language, advice))
	}
	var lines []string
	for _, line := range policy.Lines {
		if !c.Written("script", string(line)) && c.scriptCanSay(line) {
			lines = append(lines, string(line))
		}
	}
	if lines != nil {
		report(path{"script"}, "script has no", lines, "each line")
	}
	if missing := c.missingWords(); len(missing) > 0 {
		report(path{"words"}, "words has no", missing, "each, since none is built in")
	}
	for _, a := range c.Actions {
		var unasked []string
		for _, in := range a.Inputs {
			if !c.Written("actions", a.Name, "inputs", in.Name, "ask") {
				unasked = append(unasked, in.Name)
			}
		}
		if unasked != nil {
			report(path{"actions", a.Name, "inputs", unasked[0]}, "actions."+a.Name+" has no ask for", unasked, "a question for each input")
		}
	}
}

// scriptCanSay reports whether any call can hear a line of the script.
func (c *checker) scriptCanSay(line policy.Line) bool {
	switch {
	case line == policy.LineConfirm || line == policy.LineRepeat:
		return c.NameField() != nil
	case line == policy.LineRefused || !slices.Contains(policy.ActionLines, line):
		return true
	}
	return slices.ContainsFunc(c.Actions, func(a *policy.Action) bool { return a.CanSay(line) && c.usesScript(a, line) })
}

// usesScript reports whether the action has no such line of its own, or has one
// that gives way to the script's when a value is missing.
func (c *checker) usesScript(a *policy.Action, line policy.Line) bool {
	// Rasa says pending by itself when the gate does not answer, and has no inputs to hand.
	withoutInputs := line == policy.LineStepUpRequired || line == policy.LinePending
	return !c.Written("actions", a.Name, "say", string(line)) || slices.ContainsFunc(namesIn(a.Say[line]), func(name string) bool {
		return c.Field(name) != nil || a.Return(name) != nil && line == policy.LineOK || a.Input(name) != nil && withoutInputs
	})
}

// namesIn returns what the texts' placeholders name: {address.city} names address.
func namesIn(texts ...policy.Text) (names []string) {
	for _, text := range texts {
		for _, placeholder := range text.Placeholders() {
			name, _, _ := strings.Cut(placeholder, ".")
			names = append(names, name)
		}
	}
	return names
}

// missingWords lists the words that can be said, and are neither built in nor written.
func (c *checker) missingWords() []string {
	_, lacking := words.For(c.Language)
	sayable := c.sayableWords()
	return slices.DeleteFunc(lacking, func(word string) bool {
		said, known := sayable[word]
		return known && !said || c.Written("words", word)
	})
}

// sayableWords tells, of the words that only some specs say, whether this one can.
func (c *checker) sayableWords() map[string]bool {
	var reference, none, onFile bool
	spoken := map[policy.Type]bool{}
	for _, f := range c.Fields {
		spoken[f.Type] = spoken[f.Type] || f.Speak != policy.Never
	}
	for _, a := range c.Actions {
		reference = reference || a.Irreversible && (c.usesScript(a, policy.LineOK) || c.usesScript(a, policy.LineDuplicate))
		for _, r := range a.Returns {
			spoken[r.Type] = true
		}
		for _, in := range c.spokenInputs(a) {
			spoken[in.Type] = true
			none = none || in.Optional
			if r := c.Record(in.Record); r != nil {
				none = none || len(r.Match) < len(r.Parts)
				onFile = onFile || !c.Written("records", r.Name, "on_file")
			}
		}
	}
	return map[string]bool{
		"reference": reference, "on_file": onFile,
		"and": spoken[policy.TypeList], "none": spoken[policy.TypeList] || none,
		"decimal_mark": spoken[policy.TypeDecimal], "group_mark": spoken[policy.TypeDecimal],
		"date": spoken[policy.TypeDate], "months": spoken[policy.TypeDate],
	}
}

// spokenInputs returns the inputs that one of the action's lines can say.
func (c *checker) spokenInputs(a *policy.Action) []*policy.Input {
	if a.Irreversible && c.usesScript(a, policy.LineReadBack) {
		return a.Inputs
	}
	texts := slices.Collect(maps.Values(a.Say))
	for _, decline := range a.Declines {
		texts = append(texts, decline.Say)
	}
	names := namesIn(texts...)
	return slices.DeleteFunc(slices.Clone(a.Inputs), func(in *policy.Input) bool { return !slices.Contains(names, in.Name) })
}
