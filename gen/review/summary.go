package review

import (
	"slices"
	"strconv"

	"disclosegen/guard/policy"
	"disclosegen/spec/reach"
)

func (v *view) writeCallers(doc *document) {
	t := newTable("Caller", "Can hear", "Can do")
	hear, do := column{}, column{}
	for _, c := range v.callers.all {
		who, note := v.describe(c)
		t.row(lines(strong(phrase("%. %", c.label(), who)), aside(note)), hear.cell(c, v.newlyHeard(c)), do.cell(c, v.newlyDone(c)))
	}
	doc.table(t)
	doc.paragraph(phrase("The identifier is what the caller gives when asked % Callers also hear the agent's questions and fixed lines. Those hold no other value, but can give one away: see the risks below.",
		allOf(each(v.IdentifierQuestions(), func(q *policy.Question) text { return v.said(q.Ask) }))))
}

func (c *caller) label() text { return plain(strconv.Itoa(c.number)) }

// column maps each caller to the nearest one, of them and their bases, whose cell
// in the column lists something. That is nil if none does.
type column map[*caller]*caller

func (col column) cell(c *caller, gains []text) text {
	shown := col[c.base]
	if col[c] = c; len(gains) == 0 {
		col[c] = shown
	}
	switch {
	case col[c] == nil:
		return plain("Nothing")
	case shown == nil:
		return bulleted(gains)
	case len(gains) == 0:
		return aside(phrase("The same as caller %", shown.label()))
	}
	return lines(aside(phrase("As caller %, and also:", shown.label())), bulleted(gains))
}

func (v *view) describe(c *caller) (who, note text) {
	switch all := &v.callers; {
	case c == all.stranger:
		return plain("A stranger"), sentences(
			when(all.honest == nil, plain("On any phone, even the customer's.")),
			when(all.honest != nil, plain("On another phone.")),
			when(all.informed == nil, plain("May know the identifier.")),
			when(all.informed != nil, plain("Does not know the identifier.")))
	case c == all.honest:
		return plain("Someone else on the customer's phone"), plain("Does not claim to be the customer. Learns that the number is a customer's.")
	case c == all.liar:
		return plain("Anyone on that phone who claims to be the customer"), plain("Says yes to the name question, truly or not.")
	case c == all.informed:
		return plain("Anyone who knows the identifier"), plain("On any phone. Learns that it is a customer's.")
	case c.self != nil:
		role := v.Roles[slices.IndexFunc(v.Roles, func(r *policy.Role) bool { return r.Name == c.Role })]
		return phrase("Caller %, acting as %", c.self.label(), plain(roleLabel(role))), plain("This row is about the person acted for.")
	}
	return phrase("Anyone who passes %", allOf(each(c.factors, theFactor))), sentences(
		when(c.anyPhone, plain("On any phone, with the identifier.")),
		when(!c.anyPhone, plain("Only on the customer's phone.")),
		when(c.factor().PerAction, plain("Each pass covers one request.")))
}

// newlyDone tells what a caller can do and their base cannot, one action at a time.
func (v *view) newlyDone(c *caller) []text {
	var actions []text
	for _, a := range v.actions {
		switch {
		case !a.allows(c.State, nil):
		case c.base == nil || !a.allows(c.base.State, nil):
			blind := when(c.Blind(a.Action) && a.SearchesRecords(), phrase("Needs the customer's %. Is not told the outcome.", v.pointers()))
			actions = append(actions, lines(title(a.label()), aside(sentences(a.onlyIf(c.State), a.notIf(c.State), blind))))
		default:
			if more := a.clauses(func(k *circumstance) bool { return a.allows(c.State, k) && !a.allows(c.base.State, k) }); len(more) > 0 {
				actions = append(actions, lines(title(a.label()), aside(sentences(sentenceEach("Even if %.", more), a.notIf(c.State)))))
			}
		}
	}
	return present(append(firstFew(actions, actionsTitle), when(c == v.callers.stranger && v.Handoff != nil, plain("Be put through to a person"))))
}

// pointers names what can tell whom a protective request is for.
func (v *view) pointers() text {
	return phrase("%identifier", when(v.NameField() != nil, plain("phone or ")))
}

// onlyIf tells which provenances are open to a caller, of each input that has one that is not.
func (a *action) onlyIf(s reach.State) text {
	limited := map[*policy.Input]bool{}
	for _, c := range a.circumstances {
		limited[c.input] = limited[c.input] || !a.allows(s, &c)
	}
	return sentenceEach("Only if %.", a.clauses(func(c *circumstance) bool { return c.when == nil && limited[c.input] && a.allows(s, c) }))
}

// notIf tells the when rows that stop a caller, less those that a broader one covers.
func (a *action) notIf(s reach.State) text {
	stopping := slices.DeleteFunc(slices.Clone(a.circumstances), func(c circumstance) bool { return c.when == nil || a.allows(s, &c) })
	var clauses []text
	for _, c := range stopping {
		if !slices.ContainsFunc(stopping, func(other circumstance) bool {
			return slices.Contains(c.implied, other.index) && !slices.Contains(other.implied, c.index)
		}) {
			clauses = append(clauses, a.briefly(c.when))
		}
	}
	return sentenceEach("Not if %.", clauses)
}

// clauses tells the chosen circumstances, with those of one input in one clause.
func (a *action) clauses(chosen func(*circumstance) bool) []text {
	var clauses []text
	var previous *policy.Input
	for _, c := range a.circumstances {
		switch last := len(clauses) - 1; {
		case !chosen(&c):
			continue
		case c.input != nil && c.input == previous:
			clauses[last] = phrase("%, or %", clauses[last], c.predicate())
		default:
			clauses = append(clauses, c.clause)
		}
		previous = c.input
	}
	return clauses
}
