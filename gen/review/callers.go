package review

import (
	"cmp"
	"slices"

	"disclosegen/guard/policy"
	"disclosegen/spec/reach"
)

// caller is a row of the first table: all that some callers get, and each way to be one of them.
type caller struct {
	reach.State // The furthest state of the row's first way.
	number      int
	role        *policy.Role // nil if they act as themselves
	ways        []*way
	hears, does []gain
}

// gain is something that a caller can hear or do. Its id is unique.
type gain struct {
	id           string
	what, limits text
}

// key is the same for two gains of the same thing under the same limits.
func (g gain) key() string { return g.id + "\n" + g.limits.String() }

func (g gain) equal(other gain) bool { return g.key() == other.key() }

// The signed pages list at most so many things in a cell.
const mostHeard, mostDone = 24, 12

func (v *view) findCallers() (callers []*caller) {
	for _, role := range slices.Concat([]*policy.Role{nil}, v.Roles) {
		var found []*caller
		for _, w := range v.ways {
			c := v.callerBy(w, role)
			if c == nil {
				continue
			}
			if i := slices.IndexFunc(found, c.getsSameAs); i >= 0 {
				found[i].ways = append(found[i].ways, w)
			} else {
				found = append(found, c)
			}
		}
		slices.SortStableFunc(found, func(a, b *caller) int {
			return cmp.Or(compareBools(a.Verified, b.Verified), progress(a.State, b.State))
		})
		callers = append(callers, found...)
	}
	for i, c := range callers {
		c.number, c.ways = i+1, easiest(c.ways, anyWay)
	}
	return callers
}

// callerBy returns nil if the way does not lead to the role.
func (v *view) callerBy(w *way, role *policy.Role) *caller {
	c := &caller{State: w.best, role: role, ways: []*way{w}}
	if role != nil {
		acting, possible := reach.Take(v.Policy, w.best, reach.Step{Move: reach.ActsFor, Role: role.Name})
		if !possible {
			return nil
		}
		acting.Approved = w.best.Approved // They can choose the person first, and approve a request afterwards.
		c.State = acting
	}
	c.hears, c.does = v.heardIn(c.State), v.doneIn(c.State)
	if role == nil && w.canLock {
		c.does = append(c.does, gain{id: "lock", what: plain("lock the customer out of phone checks, by failing them")})
	}
	if role == nil && v.Handoff != nil {
		c.does = append(c.does, gain{id: "person", what: plain("speak to your staff")})
	}
	return c
}

func (c *caller) getsSameAs(other *caller) bool {
	return slices.EqualFunc(c.hears, other.hears, gain.equal) && slices.EqualFunc(c.does, other.does, gain.equal)
}

func (v *view) writeCallers(doc *document) {
	doc.paragraph(sentences(
		claim("plus-row-1", "Every caller gets what is in row 1. Apart from that, each row is complete in itself."),
		plain("Bold marks what the rows above do not get."),
		when(v.NameField() != nil, phrase("Whoever fakes the customer's caller ID counts as having their phone%.", v.unlessCaught())),
		phrase("To find the customer, the agent asks for %: % That is not a secret.", v.identifier, allOf(each(v.IdentifierQuestions(), func(q *policy.Question) text { return v.said(q.Ask) }))),
	))
	t := newTable("Who", "Can hear", "Can do")
	t.class = "callers"
	var above map[string]bool
	for i, c := range v.callers {
		if i == 0 || c.role != v.callers[i-1].role {
			above = map[string]bool{}
		}
		hears, does, nothing := c.hears, c.does, plain("Nothing")
		if anyone := v.callers[0]; c != anyone && c.role == nil {
			hears, does, nothing = besides(hears, anyone.hears), besides(does, anyone.does), plain("Nothing more")
		}
		heard := firstFew(newFirst(hears, above), mostHeard, fieldsSection)
		done := firstFew(newFirst(does, above), mostDone, requestsSection)
		t.row(
			tagged("caller "+number(c.number).String(), v.describe(c)),
			tagged("hears", capital(joined(heard, "; ", "; ")).or(nothing)),
			tagged("does", bulleted(each(done, capital)).or(nothing)),
		)
	}
	doc.table(t)
	doc.paragraph(aside(phrase("The checks are in %, each fact is in %, and each request is in %.", checksSection.link(), fieldsSection.link(), requestsSection.link())))
}

// besides returns the gains that are not among some others.
func besides(gains, others []gain) []gain {
	keys := map[string]bool{}
	for _, g := range others {
		keys[g.key()] = true
	}
	return slices.DeleteFunc(slices.Clone(gains), func(g gain) bool { return keys[g.key()] })
}

// newFirst puts in bold, and first, the gains that are not among those above. It adds them there.
func newFirst(gains []gain, above map[string]bool) []text {
	var fresh, old []text
	for _, g := range gains {
		if above[g.key()] {
			old = append(old, tagged(g.id, sentences(g.what, g.limits)))
		} else {
			fresh = append(fresh, tagged(g.id, sentences(strong(g.what), g.limits)))
		}
		above[g.key()] = true
	}
	return append(fresh, old...)
}

// numberedWays gives a row's number and any role, and a line for each way to be one of its callers.
func (c *caller) numberedWays(needs [][]reach.Step, need func(reach.Step) text) text {
	ways := each(merge(needs), func(one choices) text {
		return anyoneWith(one, func(step reach.Step) text { return strong(need(step)) })
	})
	if c.role != nil {
		ways[0] = phrase("% %", strong(claim("role "+c.role.Name, "as %:", plain(roleLabel(c.role)))), ways[0])
	}
	ways[0] = phrase("% %", strong(phrase("%.", number(c.number))), capital(ways[0]))
	for i := 1; i < len(ways); i++ {
		ways[i] = phrase("Or %", ways[i])
	}
	return lines(ways...)
}

func (v *view) describe(c *caller) text {
	if c.role != nil {
		return lines(c.numberedWays(ownNeedsOf(c.ways), v.ownNeed),
			aside(plain("The checks are those of their own account. The row shows what they then get for a person whom your systems let them act for.")))
	}
	var perRequest []text
	for _, f := range v.Factors {
		if f.PerAction && slices.ContainsFunc(c.ways, func(w *way) bool { return w.takes(passes(f)) }) {
			perRequest = append(perRequest, claim("one-request-each", "Each request that needs % must be approved with a new one.", theFactor(f)))
		}
	}
	needsYes := !c.Verified && slices.ContainsFunc(c.ways, func(w *way) bool { return w.takes(hasPhone) })
	return lines(c.numberedWays(needsOf(c.ways), v.need), aside(sentences(
		when(needsYes, plain("On that phone, they need only say yes when asked if they are the customer.")),
		sentences(perRequest...))))
}

// doneIn returns the requests that a caller can have done.
func (v *view) doneIn(s reach.State) (does []gain) {
	for _, a := range v.actions {
		if a.allows(s, nil) {
			limits := sentences(a.inputLimits(s), a.stoppingRows(s), when(s.Blind(a.Action) && a.SearchesRecords(), claim("untold", "They are not told if it worked.")))
			does = append(does, gain{"action " + a.Name, plain(a.label()), sentences(a.section.mark(), aside(limits))})
		}
	}
	return does
}

// inputLimits says which values a caller may use for each record.
func (a *action) inputLimits(s reach.State) text {
	var limits []text
	for _, in := range a.Inputs {
		var allowed, barred []text
		for _, p := range provenancesOf(in) {
			c := a.from(in, p)
			if predicate := tagged(c.id(), c.predicate()); a.allows(s, c) {
				allowed = append(allowed, predicate)
			} else {
				barred = append(barred, predicate)
			}
		}
		if in.Record == "" {
			continue
		}
		subject := tagged("input "+in.Name, theInput(in))
		switch c := a.from(in, stated); {
		case a.allows(s, c) && len(allowed) == 1 && a.saves(in):
			limits = append(limits, claim("only-if", "% that they give must be %.", capital(subject), tagged(c.id(), plain("new"))))
		case !a.allows(s, c) || len(allowed) == 1:
			format := "Only if % %."
			if s.Blind(a.Action) && !in.Optional {
				format = "Only if they state %, and it %."
			}
			limits = append(limits, claim("only-if", format, subject, joined(allowed, ", ", ", or ")))
		case barred != nil || !a.saves(in):
			limits = append(limits,
				claim("even-if", "% can be one that %.", capital(subject), tagged(c.id(), c.predicate())),
				when(barred != nil, claim("not-if", "But the request is refused if % %.", subject, joined(barred, ", ", ", or "))))
		}
	}
	return sentences(limits...)
}

// stoppingRows tells the when rows that stop a caller, less those that a broader one or a limit on an input covers.
func (a *action) stoppingRows(s reach.State) text {
	stopping := slices.DeleteFunc(slices.Clone(a.circumstances), func(c circumstance) bool {
		return c.when == nil || a.allows(s, &c) || !a.allows(s, a.butFor(&c))
	})
	var limits []text
	for _, c := range stopping {
		if !slices.ContainsFunc(stopping, func(other circumstance) bool {
			return slices.Contains(c.implied, other.index) && !slices.Contains(other.implied, c.index)
		}) {
			clause := a.briefly(c.when)
			if slices.ContainsFunc(c.when.Test.Subjects(), func(subject policy.Subject) bool { return subject.Field != "" }) {
				clause = c.clause // A reader would not guess that a blank field stops the request too.
			}
			limits = append(limits, claim("not-if", "Not if %.", tagged(c.id(), clause)))
		}
	}
	return sentences(limits...)
}
