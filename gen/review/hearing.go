package review

import (
	"maps"
	"slices"
	"strings"

	"disclosegen/guard/policy"
	"disclosegen/spec/reach"
)

// heardIn returns all that a caller can hear. For someone who acts for another, that is what they hear of that person.
func (v *view) heardIn(s reach.State) (hears []gain) {
	add := func(applies bool, id string, what, limits text) {
		if applies {
			hears = append(hears, gain{id, what, limits})
		}
	}
	add(s.Role == "" && s.Stage >= v.ServiceFrom, "service", phrase("that they have reached %", plain(v.Service)), text{})
	for i, stage := range v.Stages {
		add(s.Role == "" && s.Stage >= policy.StageID(i) && stage.Notice != "", "notice "+stage.Name, plain("the notice"), v.said(firstWords(stage.Notice)))
	}
	for _, f := range v.Fields {
		add(hearsField(s, f), "field "+f.Name, fieldAsHeard(f), when(f.Unless != nil, phrase("(not if %)", v.brieflyAny(f.Unless))))
	}
	for _, r := range v.Records {
		add(v.hearsLabel(s, r), "record "+r.Name, phrase("each % on file", plain(recordLabel(r.Name))), phrase("(as %)", labelOf(r)))
	}
	for _, a := range v.actions {
		told := a.told()
		add(len(told) > 0 && a.allows(s, nil), "returns "+a.Name, allOf(told), phrase("(from %)", a.named()))
		quoted := a.quoted(a.saysQuoted)
		add(!quoted.empty() && a.getsQuote(s), "quote "+a.Name, quoted, phrase("(quoted for %)", a.named()))
	}
	add(v.hearsOfEarlier(s), "earlier", plain("the date and reference of an earlier request"), plain("(if they ask for the same again)"))
	add(len(s.InRoles(v.Policy)) > 0, "people", plain("the names of those whom the customer may act for"), text{})
	return hears
}

// firstWords is enough of a line to find it among the words that must be said.
func firstWords(line policy.Text) policy.Text {
	const most = 6
	if words := strings.Fields(string(line)); len(words) > most {
		return policy.Text(strings.TrimRight(strings.Join(words[:most], " "), ",.") + "…")
	}
	return line
}

// fieldAsHeard explains the label of a yes or no, since that is seldom a noun.
func fieldAsHeard(f *policy.Field) text {
	if f.Type == policy.TypeBool {
		return phrase("% (yes or no)", plain(fieldLabel(f)))
	}
	return plain(fieldLabel(f))
}

func hearsField(s reach.State, f *policy.Field) bool {
	return s.Stage >= f.Speak && (f.InProfile() && s.Holds(f.Roles) || !f.InProfile() && s.Role == "")
}

// hearsLabel reports whether some request would read out a record of this kind.
func (v *view) hearsLabel(s reach.State, r *policy.Record) bool {
	return s.Stage >= r.Speak && s.Holds(r.Roles) && slices.ContainsFunc(v.actions, func(a *action) bool {
		offers := slices.ContainsFunc(a.Inputs, func(in *policy.Input) bool { return in.Record == r.Name && a.showsFile(s, in) })
		return offers || slices.ContainsFunc(a.Returns, func(ret *policy.Return) bool { return ret.Record == r.Name }) && a.allows(s, nil)
	})
}

func (v *view) hearsOfEarlier(s reach.State) bool {
	return slices.ContainsFunc(v.actions, func(a *action) bool { return a.Irreversible && !s.Blind(a.Action) && a.allows(s, nil) })
}

// getsQuote reports whether the backend is asked for a quote. That comes before any approval that the request needs.
func (a *action) getsQuote(s reach.State) bool {
	verdict := a.decide(s, nil)
	return a.Quoted && a.answers(s) && (verdict.Ruling == policy.Allow || verdict.Ruling == policy.StepUp && a.hearsVerdict(s, verdict.Needs))
}

// quoted names the values of the quote that pass a test.
func (a *action) quoted(test func(*policy.QuoteValue) bool) text {
	return allOf(present(each(a.Quote, func(q *policy.QuoteValue) text {
		return when(test(q), tagged("quoted "+q.Name, plain(quoteLabel(q))))
	})))
}

// saysQuoted reports whether any of the action's lines says a value of its quote. A caller hears it in no other way.
func (a *action) saysQuoted(q *policy.QuoteValue) bool {
	all := []policy.Text{a.Notice, a.scope.Policy.LineOf(a.Action, policy.LineReadBack)}
	all = slices.AppendSeq(all, maps.Values(a.Say))
	for _, w := range a.When {
		all = append(all, w.Notice, w.Say)
	}
	return slices.ContainsFunc(all, func(line policy.Text) bool { return slices.Contains(line.Placeholders(), q.Name) })
}

// told returns what an action gives back, but for records, which are told by their labels.
func (a *action) told() []text {
	return present(each(a.Returns, func(r *policy.Return) text { return when(r.Record == "", returnLabel(r)) }))
}

// labelOf quotes what a record is called. Its placeholders are its own parts, and never fields.
func labelOf(r *policy.Record) text {
	return quoteLine(r.Label, func(part string) string { return partLabel(r, part) })
}
