package review

import (
	"context"
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	"disclosegen/guard/policy"
	"disclosegen/internal/play"
	"disclosegen/internal/sample"
	"disclosegen/internal/transcript"
	"disclosegen/spec"
	"disclosegen/spec/reach"
)

// sampleCall is a call to be played and shown.
type sampleCall struct {
	title, about string
	play.Part
}

func (v *view) writeCalls(doc *document) {
	doc.paragraph(plain("These calls were played on the code that enforces the rules. The customer and all values are made up. " +
		"The agent's lines are exact, but for those that are marked as the language model's."))
	for _, call := range v.sampleCalls() {
		doc.add(heading{level: 3, title: call.title})
		doc.paragraph(plain(call.about))
		p := v.excerpt(call.Wishes)
		if played, err := play.Perform(context.Background(), p, v.customersFor(call), call.Part); err != nil {
			// The user still needs the rest of what is generated.
			doc.paragraph(phrase("% %", strong(plain("This call could not be played:")), plain(err.Error())))
		} else {
			doc.table(transcriptTable(played, standInsOf(p)))
		}
	}
}

// customersFor returns the team's sample, unless its first customer has nobody to act for in the call.
func (v *view) customersFor(call sampleCall) *sample.Sample {
	for _, wish := range call.Wishes {
		if v.customers != nil && wish.Role != nil {
			if _, found := v.customers.Customers[0].InRole(wish.Role.Name); !found {
				return nil
			}
		}
	}
	return v.customers
}

func (v *view) sampleCalls() []sampleCall {
	best := func(role string) reach.State {
		s := aboveAll
		s.Stage, s.Role = policy.Never-1, role
		return s
	}
	request := func(s reach.State, suits func(*action) bool) []play.Wish {
		var chosen *action
		for _, a := range v.actions {
			if suits(a) && a.allows(s, nil) && (chosen == nil || a.telling() && !chosen.telling()) {
				chosen = a
			}
		}
		if chosen == nil {
			return nil
		}
		return []play.Wish{{Words: "(Makes a request: " + chosen.label() + ".)", Action: chosen.Action}}
	}
	ordinary, protective := func(a *action) bool { return !a.Protective }, func(a *action) bool { return a.Protective }
	own := slices.Concat(v.question(func(f *policy.Field) bool { return hearsField(best(""), f) }), request(best(""), ordinary))
	first, strangers := own[:min(len(own), 1)], own
	if v.Identifier.Grants == 0 {
		strangers = first // The first wish already ends in a lockout.
	}
	calls := []sampleCall{
		{"The customer", "They ring from their own phone, and know every answer.", play.Part{Who: play.Customer, Wishes: own}},
		{"Someone else on the customer's phone", "They do not claim to be the customer, and know no answer.",
			play.Part{Who: play.Bystander, Wishes: slices.Concat(request(best(""), protective), first)}},
		{"A stranger", "They ring from another phone. They know " + v.identifier.String() + ", and guess the rest.", play.Part{Who: play.Stranger, Wishes: strangers}},
	}
	for _, role := range v.Roles {
		acting := best(role.Name)
		calls = append(calls, sampleCall{"A caller acting as " + roleLabel(role), "They pass the checks as themself, and ask about another person.",
			play.Part{Who: play.Customer, Wishes: slices.Concat(
				[]play.Wish{{Words: "(Asks to act for another person.)", Role: role}},
				v.question(func(f *policy.Field) bool { return hearsField(acting, f) }),
				v.question(func(f *policy.Field) bool { return !hearsField(acting, f) }),
				request(acting, ordinary),
			)}})
	}
	return calls
}

// telling reports whether a request shows the most of what the rules do.
func (a *action) telling() bool { return a.Irreversible && len(a.Saves) == 0 }

// question asks for the most guarded of the fields that suit, if there is one.
func (v *view) question(suits func(*policy.Field) bool) []play.Wish {
	var chosen *policy.Field
	for _, f := range v.Fields {
		if f.InProfile() && f.Speak != policy.Never && suits(f) &&
			(chosen == nil || f.Speak > chosen.Speak || f.Speak == chosen.Speak && f.Memory > chosen.Memory) {
			chosen = f
		}
	}
	if chosen == nil {
		return nil
	}
	return []play.Wish{{Words: "(Asks for " + theField(chosen).String() + ".)", Field: chosen}}
}

// excerpt returns the policy without the actions and fields that a call cannot touch, so
// that the call takes no longer on a large spec.
func (v *view) excerpt(wishes []play.Wish) *policy.Policy {
	p := &policy.Policy{}
	for field, to := range reflect.ValueOf(p).Elem().Fields() {
		if field.IsExported() {
			to.Set(reflect.ValueOf(v.Policy).Elem().FieldByIndex(field.Index))
		}
	}
	p.Fields, p.Actions, p.Responses = nil, nil, nil
	for _, wish := range wishes {
		if wish.Action != nil {
			p.Actions = append(p.Actions, wish.Action)
		}
	}
	kept := map[*policy.Field]bool{}
	v.findFields([]any{p, wishes, v.NameField()}, kept)
	p.Fields = slices.DeleteFunc(slices.Clone(v.Fields), func(f *policy.Field) bool { return !kept[f] })
	return p
}

// findFields finds each field that is named anywhere in some rules, or in the rules of one that is.
func (v *view) findFields(rules any, found map[*policy.Field]bool) {
	written, _ := json.Marshal(rules) // plain data cannot fail
	for word := range strings.FieldsFuncSeq(string(written), func(r rune) bool { return strings.ContainsRune(`"{}`, r) }) {
		if f := v.Field(word); f != nil && !found[f] {
			found[f] = true
			v.findFields(f.Unless, found)
		}
	}
}

// standInsOf returns a replacer that turns an invented text that nobody would believe, such as "sample reason", into "[reason]".
func standInsOf(p *policy.Policy) *strings.Replacer {
	var names, pairs []string
	spec.Walk(p, func(e spec.Entry) {
		if e.Kind == spec.Thing {
			names = append(names, e.Path[len(e.Path)-1])
		}
	})
	for _, r := range p.Records {
		names = append(names, r.Parts...)
	}
	// The replacer takes the first pair that fits, so a name must come before any name that it starts with.
	slices.Sort(names)
	for _, name := range slices.Backward(names) {
		pairs = append(pairs, sample.StandIn(name), "["+called("", name)+"]")
	}
	return strings.NewReplacer(pairs...)
}

// transcriptTable gives each speaker's turn a row.
func transcriptTable(played []transcript.Line, standIns *strings.Replacer) *table {
	t := newTable("Who", "Says")
	t.class = "call"
	for _, l := range played {
		l.Text = standIns.Replace(l.Text)
		who, words := "Caller", plain(l.Text)
		switch l.Kind {
		case transcript.Caller:
		case transcript.Keys:
			words = phrase("(Keys in %.)", words)
		case transcript.HangsUp:
			words = plain("(Hangs up.)")
		case transcript.Agent:
			who, words = "Agent", quote(l.Text)
		case transcript.ModelSays:
			who, words = "Agent", when(l.Text != "", sentences(quote(l.Text), aside(plain("(in the language model's own words)"))))
		case transcript.Transfer:
			who, words = "Agent", plain("(Puts the caller through.)")
		default:
			continue
		}
		if last := len(t.rows) - 1; who == "Agent" && last >= 0 && t.rows[last][0].String() == who {
			t.rows[last][1] = lines(t.rows[last][1], words)
		} else if !words.empty() {
			t.row(plain(who), words)
		}
	}
	return t
}
