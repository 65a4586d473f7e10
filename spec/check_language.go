package spec

import (
	"cmp"
	"slices"

	"disclosegen/internal/prose"
)

func (c *checker) checkTranslation() {
	if c.isEnglish() || c.Language == "" {
		return
	}
	const consequence = "so callers would hear English though the language is %s; write"
	var lines []string
	for _, line := range Lines {
		if c.Script[line].Default && c.canSay(line) {
			lines = append(lines, string(line))
		}
	}
	if lines != nil {
		c.report(ruleUntranslated, c.keyOrLanguage("script"), "script has no %s, "+consequence+" each line", prose.Or(lines), c.Language)
	}
	if words := c.missingWords(); words != nil {
		c.report(ruleUntranslated, c.keyOrLanguage("words"), "words has no %s, "+consequence+" each, since none is built in", prose.Or(words), c.Language)
	}
	for _, a := range c.Actions {
		unasked := slices.DeleteFunc(slices.Clone(a.Inputs), func(in *Input) bool { return !in.Ask.Default })
		if len(unasked) > 0 {
			c.report(ruleUntranslated, unasked[0].Pos, "actions.%s has no ask for %s, "+consequence+" a question for each input", a.Name, prose.Or(namesOf(unasked)), c.Language)
		}
	}
}

func (c *checker) keyOrLanguage(key string) Pos {
	return cmp.Or(c.source.Member(key), c.at("language")).Pos
}

// canSay reports whether any call can hear a line of the script.
func (s *Spec) canSay(line Line) bool {
	switch {
	case line == LineConfirm || line == LineRepeat:
		return s.NameField() != nil
	case line == LineRefused || !slices.Contains(ActionLines, line):
		return true
	}
	return slices.ContainsFunc(s.Actions, func(a *Action) bool { return a.CanSay(line) && a.usesScript(line) })
}

// CanSay reports whether a request for the action can lead to one of the ActionLines.
func (a *Action) CanSay(line Line) bool {
	switch line {
	case LineReadBack, LineDuplicate, LinePending:
		return a.Irreversible
	case LineCoolingOff: // also said, with no cooling_off, of a record that is dated in the future
		return slices.ContainsFunc(a.Inputs, func(in *Input) bool { return in.OnFile != nil })
	case LineStepUpRequired:
		return a.Tier == nil || a.Tier.Rank > 0 || len(a.When) > 0 ||
			slices.ContainsFunc(a.Inputs, func(in *Input) bool { return in.Record != nil })
	}
	return true
}

// usesScript reports whether the action has no such line of its own, or has one
// that gives way to the script's when a value is missing.
func (a *Action) usesScript(line Line) bool {
	own, written := a.Say[line]
	// Rasa says pending by itself when the gate does not answer, and has no inputs to hand.
	withoutInputs := line == LineStepUpRequired || line == LinePending
	return !written || slices.ContainsFunc(own.Segments, func(s Segment) bool {
		return s.Field != nil || s.Return != nil || s.Input != nil && withoutInputs
	})
}

// missingWords lists the words that can be said, and are neither built in nor written.
func (c *checker) missingWords() []string {
	if _, builtIn := builtinWords(c.Language); builtIn {
		return nil
	}
	needed := map[string]bool{"anything_else": true, "cancelled": true, "still_there": true, "cannot_help": true, "resume": true, "goodbye": true}
	spoken := map[Type]bool{}
	for _, f := range c.Fields {
		spoken[f.Type] = spoken[f.Type] || f.Speak != c.Never
	}
	for _, a := range c.Actions {
		needed[reference] = needed[reference] || a.Irreversible && (a.usesScript(LineOK) || a.usesScript(LineDuplicate))
		for _, r := range a.Returns {
			spoken[r.Type] = true
		}
		for _, in := range a.spokenInputs() {
			spoken[in.Type] = true
			needed["none"] = needed["none"] || in.Optional
			if in.Record != nil {
				needed["none"] = needed["none"] || slices.ContainsFunc(in.Record.Parts, func(p *Part) bool { return !p.Match })
				needed[onFile] = needed[onFile] || c.at("records", in.Record.Name).Member(onFile) == nil
			}
		}
	}
	for typ, words := range map[Type][]string{
		TypeBool: {"yes", "no"}, TypeList: {"and", "none"}, TypeDecimal: {"decimal_mark", "group_mark"}, TypeDate: {"date", "months"},
	} {
		for _, word := range words {
			needed[word] = needed[word] || spoken[typ]
		}
	}
	var missing []string
	for _, word := range wordKeys {
		if needed[word] && c.at("words").Member(word) == nil {
			missing = append(missing, word)
		}
	}
	return missing
}

// spokenInputs returns the inputs that one of the action's lines can say.
func (a *Action) spokenInputs() []*Input {
	if a.Irreversible && a.usesScript(LineReadBack) {
		return a.Inputs
	}
	var segments []Segment
	for _, t := range a.Say {
		segments = append(segments, t.Segments...)
	}
	for _, decline := range a.Declines {
		segments = append(segments, decline.Say.Segments...)
	}
	return slices.DeleteFunc(slices.Clone(a.Inputs), func(in *Input) bool {
		return !slices.ContainsFunc(segments, func(s Segment) bool { return s.Input == in })
	})
}
