package check

import (
	"slices"
	"strings"

	"disclosegen/guard/policy"
	"disclosegen/internal/prose"
	"disclosegen/spec"
)

func (c *checker) checkTranslation() {
	if c.English() || c.Language == "" {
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
	if missing := c.untranslatedExits(); missing != nil {
		report(path{"exits"}, "exits has no say for", missing, "each line, such as exits: "+missing[0]+": say: ..., or set that exit to false")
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
		if unlabelled := c.unlabelled(a); unlabelled != nil {
			c.report(spec.RuleUntranslated, actionPath(a), "has no label for %s, and a name cannot be said in %s, so the read-back would not say what is meant; write each label, or say: read_back",
				prose.Or(unlabelled), c.Language)
		}
	}
}

// unlabelled lists what an action's default read-back has no words for. An action with no
// label at all is read back by its values alone, which will not do for one that may have none.
func (c *checker) unlabelled(a *policy.Action) (names []string) {
	written := func(keys ...string) bool { return c.Written(actionPath(a, keys...)...) }
	if !written("label") {
		names = []string{"the action"}
	}
	for _, in := range a.Inputs {
		if !written("inputs", in.Name, "label") {
			names = append(names, in.Name)
		}
	}
	if !a.Irreversible || written("say", string(policy.LineReadBack)) || len(names) > len(a.Inputs) && !a.Protective {
		return nil
	}
	return names
}

// scriptCanSay reports whether any call can hear a line of the script.
func (c *checker) scriptCanSay(line policy.Line) bool {
	switch {
	case line == policy.LineConfirm || line == policy.LineRepeat:
		return c.NameField() != nil
	case line == policy.LineIdentify:
		return !c.Written("identifier", "parts")
	case line == policy.LineRefused || !slices.Contains(policy.ActionLines, line):
		return true
	}
	return slices.ContainsFunc(c.Actions, func(a *policy.Action) bool { return a.CanSay(line) && c.usesScript(a, line) })
}

// usesScript reports whether the action has no such line of its own, or has one
// that gives way to the script's when a value is missing.
func (c *checker) usesScript(a *policy.Action, line policy.Line) bool {
	if line == policy.LinePending {
		return true // a relay says it by itself when the gate does not answer
	}
	withoutInputs := line == policy.LineStepUpRequired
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
