package golang

import (
	"cmp"
	"slices"
	"strings"

	"disclosegen/guard/policy"
)

// The reading of what a caller hears.

// words fills in a text as it is heard at a stage, from own and then from the fields.
// It returns "" if a value is missing, since the caller then hears some other line.
func (r *reading) words(text policy.Text, stage policy.StageID, c testCase, own map[string]string) string {
	var pairs []string
	for _, name := range text.Placeholders() {
		v, isOwn := own[name]
		if f := r.Field(name); !isOwn && f != nil && f.Speak <= stage && r.givesOut(f, c) {
			v = r.spokenHeld(f.Form, r.field(c, name))
		}
		if v == "" {
			return ""
		}
		pairs = append(pairs, name, v)
	}
	if pairs == nil {
		return string(text)
	}
	return text.With(pairs...)
}

func (r *reading) line(text policy.Text, stage policy.StageID) string {
	return r.words(text, stage, testCase{}, nil)
}

// actionLine returns the words for a verdict, or for the read-back, or "" if they are not worked out here.
func (r *reading) actionLine(a *policy.Action, c testCase, v verdict, held policy.Tier) string {
	c = r.at(a, c, held)
	text := cmp.Or(v.say, a.Say[policy.Line(v.result)])
	switch {
	case v.result == "declined":
		text = c.decline.Say
	case v.result == "duplicate" && a.Repeatable: // the built-in words say when it was done
		return ""
	case text == "":
		c.role = "" // the script speaks of the caller
		return r.words(r.ScriptLine(a, policy.Line(v.result)), r.stageAt(held), c, nil)
	}
	own := map[string]string{}
	if a.Irreversible && (v.result == "ok" || v.result == "duplicate") {
		own["reference"] = "REF-1"
	}
	for n, out := range a.Returns {
		if v.result == "ok" {
			own[out.Name] = r.spokenHeld(policy.Form{Type: callersType(out), BySign: out.BySign}, r.returned(out, n))
		}
	}
	for _, q := range a.Quote {
		own[q.Name] = r.spokenHeld(q.Form, r.quoteValue(a, q.Name, c))
	}
	for _, in := range a.Inputs {
		switch given := r.input(in, c); {
		case !r.toldAt(held, a.Tier), v.result == "step_up_required" && v.needs == a.Tier, given == "": // inputs are not echoed yet
			own[in.Name] = ""
		case in.Record == "":
			own[in.Name] = r.spoken(in.Type, given)
		default:
			r.sayRecord(own, a, in, c, held)
		}
	}
	return r.words(text, r.stageAt(held), c, own)
}

// sayRecord adds the words for a record input: its label if the caller may hear that, or else their own.
func (r *reading) sayRecord(own map[string]string, a *policy.Action, in *policy.Input, c testCase, held policy.Tier) {
	record, given, row := r.Record(in.Record), r.input(in, c), in.Provenance.OnFile
	switch {
	case row != nil && r.toldAt(held, max(a.Tier, row.Tier)) && r.stageAt(held) >= record.Speak && r.isOnFile(in, c) && r.mayUse(a, c) && !r.blind(a, held):
		stored := r.stored(record, c)
		own[in.Name] = r.label(record, stored)
		for i, part := range record.Parts {
			if slices.Contains(record.Label.Placeholders(), part) && stored[i] != "" && own[in.Name] != "" {
				own[in.Name+"."+part] = r.spoken(record.Types[part].Type, stored[i])
			}
		}
		return
	case given == theOneOnFile:
		own[in.Name] = record.OnFile
		return
	}
	parts, inLabel := strings.Split(given, itemSeparator), record.Label.Placeholders()
	var said []string
	labelled := true
	for i, part := range record.Parts {
		if parts[i] != "" {
			own[in.Name+"."+part] = r.spoken(record.Types[part].Type, parts[i])
			said = append(said, r.partName(record, i)+own[in.Name+"."+part])
			labelled = labelled && slices.Contains(inLabel, part)
		}
	}
	own[in.Name] = strings.Join(said, ", ")
	if labelled {
		own[in.Name] = r.label(record, parts)
	}
}

// partName returns what is said before a stated part. Only digits that are next to other digits have their name said.
func (r *reading) partName(record *policy.Record, i int) string {
	inDigits := written(record.Parts, func(part string) string { return only(record.Types[part].Type == policy.TypeDigits, "d") })
	neighbours := inDigits[max(0, i-1):min(len(inDigits), i+2)]
	isNamed := r.English() && inDigits[i] != "" && len(strings.Join(neighbours, "")) > 1
	return only(isNamed, strings.ReplaceAll(record.Parts[i], "_", " ")+" ")
}

func (r *reading) label(record *policy.Record, parts []string) string {
	own := map[string]string{}
	for i, part := range record.Parts {
		own[part] = ""
		if parts[i] != "" {
			own[part] = r.spoken(record.Types[part].Type, parts[i])
		}
	}
	return r.words(record.Label, policy.Always, testCase{}, own)
}

// returned is the nth return as a caller gets it. The backend returns the record on file and, for many, another.
func (r *reading) returned(out *policy.Return, n int) string {
	if out.Record == "" {
		return samples(out.Form, out.Name, n)[0]
	}
	record := r.Record(out.Record)
	return r.label(record, r.stored(record, testCase{})) + only(out.Many, itemSeparator+r.label(record, statedRecord(record)))
}
