package policy

import (
	"slices"
	"strings"
)

// LineOf returns the words that an action says for one of the ActionLines: its own,
// or else the script's, with the inputs before a read-back and the reference after an irreversible result.
func (p *Policy) LineOf(a *Action, line Line) Text {
	if own, ok := a.Say[line]; ok {
		return own
	}
	if line == LineReadBack {
		return Text(strings.TrimSpace(string(p.Summary(a, nil) + " " + p.Script[line])))
	}
	if a.Irreversible && (line == LineOK || line == LineDuplicate) {
		return p.ScriptLine(a, line) + " " + p.Words.Reference
	}
	return p.ScriptLine(a, line)
}

// CanSay reports whether a request for the action can lead to one of the ActionLines.
func (a *Action) CanSay(line Line) bool {
	switch line {
	case LineReadBack: // A record that the runtime proposes, or that the caller is unsure of, is read back too.
		return a.Irreversible || a.SearchesRecords()
	case LineDuplicate, LinePending:
		return a.Irreversible
	case LineNoted:
		return a.Protective
	case LineCoolingOff: // also said, with no cooling_off, of a record that is dated in the future
		return a.SearchesRecords()
	case LineStepUpRequired:
		return a.Tier > 0 || len(a.When) > 0 || slices.ContainsFunc(a.Inputs, func(in *Input) bool { return in.Record != "" })
	}
	return true
}
