package review

import (
	"slices"
	"strings"

	"disclosegen/guard"
	"disclosegen/guard/policy"
	"disclosegen/spec/reach"
)

// finding is one way round an action's rules: who can take it, and what it is about.
type finding struct {
	action    *action
	who, what text // The id of what is that of an input, a when row or a factor.
}

// A risk has at most so many sentences, and so many names in each. The annex marks every request that it concerns.
const mostInRisk = 6

// actionRisk has one sentence for the findings that can share one. The sentence may use {who} and {what}, which
// those findings have in common, and it lists them as {requests} or, each with its own what, as {details}.
func (v *view) actionRisk(id string, find func(*action) []finding, sentence string, explanation ...text) risk {
	var groups [][]finding
	var actions []*action
	places := map[string]int{}
	for _, a := range v.actions {
		found := find(a)
		for _, f := range found {
			key := strings.NewReplacer("{who}", f.who.String(), "{what}", f.what.String()).Replace(sentence)
			if _, known := places[key]; !known {
				places[key], groups = len(groups), append(groups, nil)
			}
			groups[places[key]] = append(groups[places[key]], f)
		}
		if len(found) > 0 {
			actions = append(actions, a)
		}
	}
	told := each(groups, func(group []finding) text { return tagged("finding", capital(tellFindings(sentence, group))) })
	if len(told) > mostInRisk {
		told = append(told[:mostInRisk], claim("more", "More are marked in %.", requestsSection.link()))
	}
	if len(told) == 0 {
		return risk{}
	}
	r := newRisk(true, id, told[0], append(told[1:], explanation...)...)
	r.actions = actions
	return r
}

func tellFindings(sentence string, group []finding) text {
	request := func(f finding) text { return tagged(f.what.id, sentences(f.action.named(), f.action.section.mark())) }
	detail := func(f finding) text { return phrase("% in %", text{parts: f.what.parts}, request(f)) }
	values := map[string]text{
		"who": group[0].who, "what": {parts: group[0].what.parts},
		"requests": anyOf(firstFew(each(group, request), mostInRisk, requestsSection)),
		"details":  anyOf(firstFew(each(group, detail), mostInRisk, requestsSection)),
	}
	var parts []text
	for rest := sentence; rest != ""; {
		words, name, _ := strings.Cut(rest, "{")
		name, rest, _ = strings.Cut(name, "}")
		parts = append(parts, plain(words), values[name])
	}
	return text{parts: present(parts)}
}

func (a *action) findIf(applies bool, who, what text) []finding {
	if !applies {
		return nil
	}
	return []finding{{a, who, what}}
}

// eachInput has a finding for each input in which some caller can find a gap.
func (v *view) eachInput(name func(*policy.Input) text, gap func(*action, *policy.Input, reach.State) bool) func(*action) []finding {
	return func(a *action) (found []finding) {
		for _, in := range a.Inputs {
			if who := v.whoCan(func(s reach.State) bool { return gap(a, in, s) }); !who.empty() {
				found = append(found, finding{a, who, tagged("input "+in.Name, name(in))})
			}
		}
		return found
	}
}

// itsRecord names the kind of record, unless the input has a label. Its own name may be no noun, as with "to".
func itsRecord(in *policy.Input) text { return indefinite(called(in.Label, in.Record)) }

func (v *view) unchecked(id string, irreversible bool) risk {
	return v.actionRisk(id, func(a *action) []finding {
		who := v.whoCan(func(s reach.State) bool { return !s.Verified && a.allows(s, nil) })
		return a.findIf(!a.Protective && a.Irreversible == irreversible && !who.empty(), who, text{})
	}, "{who} can {requests}.", plain("No secret is asked for."), when(irreversible, plain("It cannot be undone.")))
}

func (v *view) protectiveRequest() risk {
	return v.actionRisk("protective", func(a *action) []finding {
		who := v.whoCan(func(s reach.State) bool { return a.allows(s, nil) })
		return a.findIf(a.Protective && !who.empty(), who, text{})
	}, "{who} can {requests}, with no check.",
		claim("protective-when-closed", "The request is meant to protect the customer, so it works even in a lock-out, or for a caller who says that they are someone else."))
}

func (v *view) avoidableWait() risk {
	return v.actionRisk("avoidable-wait", v.eachInput(itsRecord, func(a *action, in *policy.Input, s reach.State) bool {
		return in.CoolingOff() > 0 && s.HasCustomer() && a.allows(s, a.from(in, stated))
	}), "{who} can {requests} at once, with {what} that is not on file.",
		plain("The agent refuses details that were put on file recently, but not new ones that the caller gives."))
}

// newRecordTrusted leaves out a record that no caller can supply, such as a card or an appointment.
func (v *view) newRecordTrusted() risk {
	saved := map[string]bool{}
	for _, a := range v.actions {
		for _, name := range a.Saves {
			saved[a.Input(name).Record] = true
		}
	}
	return v.actionRisk("new-record-trusted", v.eachInput(itsRecord, func(a *action, in *policy.Input, s reach.State) bool {
		if in.Provenance.OnFile == nil || in.CoolingOff() > 0 || a.Protective || in.Provenance.Stated == nil && !saved[in.Record] {
			return false
		}
		newIsStopped := !a.allows(s, a.from(in, stated)) || reach.DodgedBySaving(a.scope, in, s.RequestTier()) != nil
		return newIsStopped && a.allows(s, a.justAdded(in))
	}), "{who} can {requests} with {what} that was put on file minutes ago.", plain("There is no waiting period."))
}

// justAdded returns the circumstance in which an input's record was put on file a minute ago.
func (a *action) justAdded(in *policy.Input) *circumstance {
	added := *a.from(in, onFile)
	for row, w := range a.When {
		if a.scope.Implies(reach.JustAdded(in.Record), w.Test) {
			added.implied = append(slices.Clip(added.implied), row)
		}
	}
	return &added
}

// codeRedirected is about the factors that only a cooling-off keeps from a weaker caller.
func (v *view) codeRedirected() risk {
	return v.actionRisk("code-redirected", func(a *action) (found []finding) {
		for _, f := range v.Factors {
			if f.SentTo == nil || f.SentTo.CoolingOff == 0 || !v.canTry(f) {
				continue
			}
			who := v.whoCan(func(s reach.State) bool {
				return s.HasCustomer() && s.RequestTier() < f.Grants && slices.ContainsFunc(a.Inputs, func(in *policy.Input) bool {
					return a.saves(in) && in.Record == f.SentTo.Record && a.allows(s, a.from(in, stated))
				})
			})
			found = append(found, a.findIf(!who.empty(), who, tagged("target "+f.Name, phrase("% % later", theFactor(f), duration(f.SentTo.CoolingOff))))...)
		}
		return found
	}, "{who} can {requests}, and so receive {what}.", plain("Nothing stops that unless the customer notices in time."))
}

// testableRecord leaves out those that the caller could hear anyway.
func (v *view) testableRecord() risk {
	return v.actionRisk("testable-record", v.eachInput(theInput, func(a *action, in *policy.Input, s reach.State) bool {
		return in.Provenance.OnFile != nil && s.Stage < v.Record(in.Record).Speak && a.testsGuess(s, in)
	}), "{who} can test guesses at {details}.", plain("The reply shows whether a guess matches your records."))
}

func (v *view) quoteProbes() risk {
	return v.actionRisk("quote-probes", func(a *action) []finding {
		who := v.whoCan(a.getsQuote)
		return a.findIf(!who.empty(), who, text{})
	}, "{who} can ask to {requests}, hear what your systems answer, and then say no.",
		claim("quote-limit", "That may show a price, or whether some details are right. Each customer gets % such answers in %.", number(guard.MaxQuotes), duration(guard.QuoteWindow)))
}

// testsGuess reports whether a right guess at a record can get another reply than a wrong one. That can be so
// short of the tier for one on file: a wrong guess needs more, or is refused since it is only enough to look for.
func (a *action) testsGuess(s reach.State, in *policy.Input) bool {
	r := a.scope.Policy.Record(in.Record)
	foundByPart := slices.ContainsFunc(r.Parts, func(part string) bool { return !slices.Contains(r.Match, part) && !slices.Contains(r.Optional, part) })
	return a.showsFile(s, in) || a.tellsApart(s, a.from(in, onFile), a.from(in, stated)) ||
		foundByPart && s.HasCustomer() && a.hearsVerdict(s, a.Tier) && a.answers(s)
}

// splittableLimit leaves the max of a whole number to repeatableMax.
func (v *view) splittableLimit() risk {
	return v.actionRisk("splittable-limit", v.eachInput(theInput, func(a *action, in *policy.Input, s reach.State) bool {
		if !in.Type.Numeric() || a.Totalled()[in.Name] > 0 || !a.allows(s, nil) {
			return false
		}
		subject := policy.Subject{Input: in.Name}
		huge := policy.Case{subject: in.Type.Parse("999999999")}
		return in.Max != "" && in.Type != policy.TypeInt || slices.ContainsFunc(a.circumstances, func(c circumstance) bool {
			return c.when != nil && slices.Contains(c.when.Test.Subjects(), subject) && c.when.Test.Holds(huge.Facts) && !a.allows(s, &c)
		})
	}), "{who} can ask to {requests} several times, each time within the limit on {what}.",
		plain("The agent keeps no total. So if the requests add up, as payments do, the caller gets round the limit."))
}

// repeatableMax is worded with care, because a whole number may add up, as tickets do, or may not, as with a day of the month.
// It leaves out a reversible action, of which unmarkedRequest says more.
func (v *view) repeatableMax() risk {
	return v.actionRisk("repeatable-max", v.eachInput(theInput, func(a *action, in *policy.Input, s reach.State) bool {
		return a.Irreversible && in.Type == policy.TypeInt && in.Max != "" && a.Totalled()[in.Name] == 0 && a.allows(s, nil)
	}), "{who} can {requests} several times, with {what} up to its limit each time.", plain("That matters only if those numbers add up to something."))
}

func (v *view) rewordedRequest() risk {
	return v.actionRisk("reworded-request", v.eachInput(theInput, func(a *action, in *policy.Input, s reach.State) bool {
		switch {
		case !a.Irreversible || a.Protective:
			return false
		case in.Record != "":
			r := v.Record(in.Record)
			return slices.ContainsFunc(r.Match, func(part string) bool { return isFreeWords(r.Types[part]) }) && a.allows(s, a.from(in, stated))
		}
		return isFreeWords(in.Form) && a.allows(s, nil)
	}), "a request can be done twice, if the caller asks again and uses other words for {details}.", plain("The agent first tells them of the earlier request."))
}

// isFreeWords reports whether one value can be said in words that the runtime takes for another.
func isFreeWords(form policy.Form) bool { return form.Type == policy.TypeList || !form.Typed() }

// unmarkedRequest leaves out an action that only tells the caller something, or only protects them.
func (v *view) unmarkedRequest() risk {
	return v.actionRisk("unmarked-request", func(a *action) []finding {
		who := v.whoCan(func(s reach.State) bool { return a.allows(s, nil) })
		return a.findIf(!a.Irreversible && !a.Protective && (len(a.Returns) == 0 || len(a.Saves) > 0) && !who.empty(), who, text{})
	}, "a caller can {requests} any number of times.", plain("The agent does not look for an earlier one, and need not read it back."))
}

func (v *view) inferableField() risk {
	return v.actionRisk("inferable-field", func(a *action) (found []finding) {
		for _, c := range a.circumstances {
			if c.when == nil {
				continue
			}
			who := v.whoCan(func(s reach.State) bool {
				unheard := slices.ContainsFunc(c.when.Test.Subjects(), func(subject policy.Subject) bool {
					f := v.Field(subject.Field)
					return f != nil && f.InProfile() && (!hearsField(s, f) || f.Unless != nil)
				})
				hearsNotice := c.when.Notice != "" && a.answers(s) && a.allows(s, &c)
				return unheard && s.HasCustomer() && (hearsNotice || a.tellsApart(s, a.butFor(&c), &c))
			})
			found = append(found, a.findIf(!who.empty(), who, tagged(c.id(), a.briefly(c.when)))...)
		}
		return found
	}, "{who} can work out whether {what}, by asking to {requests}.", plain("The agent does not say so, but its reply is different."))
}

// tellsApart reports whether a caller gets another reply in one circumstance than in another.
func (a *action) tellsApart(s reach.State, one, other *circumstance) bool {
	if !a.answers(s) {
		return false
	}
	first, second := a.decide(s, one), a.decide(s, other)
	return first.Ruling != second.Ruling || first.Ruling == policy.StepUp && first.Needs != second.Needs || a.ownLine(first) != a.ownLine(second)
}

// ownLine returns the line of the when row that holds a request up, if there is one.
func (a *action) ownLine(v policy.Verdict) policy.Text {
	if v.Basis != policy.ByWhen || v.Ruling == policy.Allow {
		return ""
	}
	return a.When[v.Index].Say
}
